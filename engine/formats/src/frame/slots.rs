//! A hash table of numbers that stand for things which are kept elsewhere. It takes about 8 bytes for each.

const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Slots(Vec<u32>);

impl Slots {
    pub fn with_room_for(count: usize) -> Self {
        Self(vec![VACANT; (count + count / 2 + 1).next_power_of_two()])
    }

    pub fn has_room_for(&self, count: usize) -> bool {
        count + count / 2 < self.0.len()
    }

    #[inline]
    fn position(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> usize {
        let mask = self.0.len() - 1;
        let mut position = hash as usize & mask;
        while self.0[position] != VACANT && !is_wanted(self.0[position]) {
            position = (position + 1) & mask;
        }
        position
    }

    #[inline]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        Some(self.0[self.position(hash, is_wanted)]).filter(|&found| found != VACANT)
    }

    /// Gives the one that is like `new`, which is added if there is none. There must be room.
    #[inline]
    pub fn find_or_add(&mut self, hash: u64, new: u32, is_alike: impl Fn(u32) -> bool) -> u32 {
        let position = self.position(hash, is_alike);
        if self.0[position] == VACANT {
            self.0[position] = new;
        }
        self.0[position]
    }
}
