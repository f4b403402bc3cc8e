//! A set of cells that gives its nth member quickly, however few are left.

const FAN_OUT: usize = 16;

#[derive(Clone, Debug)]
pub struct Vacancies {
    bits: Vec<u64>,
    /// Members in each word of `bits`, then in each run of `FAN_OUT` words, and so on up to one.
    counts: Vec<Vec<u32>>,
}

impl Vacancies {
    pub fn new(cell_count: usize, is_vacant: impl Fn(usize) -> bool) -> Self {
        let mut bits = vec![0u64; cell_count.div_ceil(64)];
        for cell in 0..cell_count {
            bits[cell / 64] |= u64::from(is_vacant(cell)) << (cell % 64);
        }
        let mut counts = vec![bits.iter().map(|word| word.count_ones()).collect::<Vec<_>>()];
        while let Some(level) = counts.last().filter(|level| level.len() > 1) {
            counts.push(level.chunks(FAN_OUT).map(|run| run.iter().sum()).collect());
        }
        Self { bits, counts }
    }

    pub fn len(&self) -> usize {
        self.counts.last().map_or(0, |top| top[0] as usize)
    }

    /// Adds a cell that is not in the set, or removes one that is.
    pub fn toggle(&mut self, cell: usize) {
        let mut index = cell / 64;
        self.bits[index] ^= 1 << (cell % 64);
        let change = if self.bits[index] >> (cell % 64) & 1 == 1 { 1 } else { -1 };
        for level in &mut self.counts {
            level[index] = level[index].wrapping_add_signed(change);
            index /= FAN_OUT;
        }
    }

    /// The member with `rank` members before it. `rank` must be less than `len`.
    pub fn nth(&self, rank: usize) -> u32 {
        let (mut rank, mut index) = (rank as u32, 0);
        for level in self.counts.iter().rev() {
            index *= FAN_OUT;
            while rank >= level[index] {
                rank -= level[index];
                index += 1;
            }
        }
        let word = (0..rank).fold(self.bits[index], |word, _| word & (word - 1));
        index as u32 * 64 + word.trailing_zeros()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_match_a_plain_list_after_changes() {
        for cell_count in [1, 63, 64, 65, 1024, 20_000] {
            let mut vacant: Vec<bool> = (0..cell_count).map(|cell| cell % 7 == 3).collect();
            let mut set = Vacancies::new(cell_count, |cell| vacant[cell]);
            for cell in (0..cell_count).step_by(5) {
                vacant[cell] ^= true;
                set.toggle(cell);
            }
            let expected: Vec<u32> = (0..cell_count as u32).filter(|&c| vacant[c as usize]).collect();
            assert_eq!((0..set.len()).map(|rank| set.nth(rank)).collect::<Vec<_>>(), expected);
        }
    }
}
