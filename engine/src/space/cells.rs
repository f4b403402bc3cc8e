//! Who stands on each cell of a board.

use std::sync::OnceLock;

use super::vacancies::Vacancies;
use super::{Geometry, Hit, Occupants, Search, square};
use crate::base::{Row, SpeciesId, Stream};

/// One link of a cell's ring. A ring is entered and left without a branch, however crowded.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    next: u32,
    previous: u32,
    /// For a cell, how many stand on it. For an agent, its species.
    tag: u32,
}

#[derive(Clone, Debug)]
pub struct CellIndex {
    /// The cells' own links, then one for each row.
    links: Vec<Link>,
    cell_count: u32,
    capacity: u32,
    // The rest is built when first asked for, so that models that never ask do not pay.
    /// For each species, how many stand on each cell.
    tallies: Vec<OnceLock<Vec<u32>>>,
    empty: OnceLock<Vacancies>,
    with_room: OnceLock<Vacancies>,
}

impl CellIndex {
    pub fn new(geometry: &Geometry, species_count: usize) -> Self {
        let cell_count = geometry.lattice.cell_count() as u32;
        Self {
            links: (0..cell_count).map(|cell| Link { next: cell, previous: cell, tag: 0 }).collect(),
            cell_count,
            capacity: geometry.capacity.unwrap_or(u32::MAX),
            tallies: vec![OnceLock::new(); species_count],
            empty: OnceLock::new(),
            with_room: OnceLock::new(),
        }
    }

    #[inline]
    pub fn crowd(&self, cell: u32) -> u32 {
        self.links[cell as usize].tag
    }

    #[inline]
    pub fn has_room(&self, cell: u32) -> bool {
        self.crowd(cell) < self.capacity
    }

    #[inline]
    pub fn insert(&mut self, row: Row, species: SpeciesId, cell: u32) {
        let link = self.cell_count + row;
        if link as usize >= self.links.len() {
            self.links.resize(link as usize + 1, Link::default());
        }
        let head = &mut self.links[cell as usize];
        let (next, others) = (head.next, head.tag);
        (head.next, head.tag) = (link, others + 1);
        self.links[next as usize].previous = link;
        self.links[link as usize] = Link { next, previous: cell, tag: species as u32 };
        self.note_change(species, cell, others, 1);
    }

    #[inline]
    pub fn remove(&mut self, row: Row, cell: u32) {
        let Link { next, previous, tag } = self.links[(self.cell_count + row) as usize];
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
        self.links[cell as usize].tag -= 1;
        self.note_change(tag as SpeciesId, cell, self.crowd(cell), -1);
    }

    /// `others` is how many stand on the cell besides the one who came or went.
    #[inline]
    fn note_change(&mut self, species: SpeciesId, cell: u32, others: u32, change: i32) {
        let cell = cell as usize;
        if let Some(tally) = self.tallies[species].get_mut() {
            tally[cell] = tally[cell].wrapping_add_signed(change);
        }
        if let Some(empty) = self.empty.get_mut().filter(|_| others == 0) {
            empty.toggle(cell);
        }
        if let Some(with_room) = self.with_room.get_mut().filter(|_| others + 1 == self.capacity) {
            with_room.toggle(cell);
        }
    }

    pub fn random_empty_cell(&self, stream: &mut Stream) -> Option<u32> {
        self.random_cell_below(1, &self.empty, stream)
    }

    pub fn random_cell_with_room(&self, stream: &mut Stream) -> Option<u32> {
        let set = if self.capacity == 1 { &self.empty } else { &self.with_room };
        self.random_cell_below(self.capacity, set, stream)
    }

    fn random_cell_below(&self, crowd: u32, set: &OnceLock<Vacancies>, stream: &mut Stream) -> Option<u32> {
        // A few blind tries are quicker on most boards, and as fair.
        let mut tries = (0..12).map(|_| stream.below(self.cell_count as usize) as u32);
        tries.find(|&cell| self.crowd(cell) < crowd).or_else(|| {
            let is_vacant = |cell| self.crowd(cell as u32) < crowd;
            let set = set.get_or_init(|| Vacancies::new(self.cell_count as usize, is_vacant));
            (set.len() > 0).then(|| set.nth(stream.below(set.len())))
        })
    }

    #[inline]
    fn occupants(&self, cell: u32) -> impl Iterator<Item = (Row, SpeciesId)> {
        let mut link = self.links[cell as usize].next;
        std::iter::from_fn(move || {
            let row = link.checked_sub(self.cell_count)?;
            let Link { next, tag, .. } = self.links[link as usize];
            link = next;
            Some((row, tag as SpeciesId))
        })
    }

    /// Adds the agents on each cell in reach, oldest first within a cell.
    #[inline]
    pub fn find(
        &self,
        geometry: &Geometry,
        agents: &impl Occupants,
        search: &Search<'_>,
        hits: &mut Vec<Hit>,
    ) {
        let (lattice, center) = (&geometry.lattice, square(search.origin));
        lattice.around(center, lattice.reach(search.radius), |at| {
            let first = hits.len();
            for (row, species) in self.occupants(lattice.cell(at)) {
                if search.kind.contains(species) && row != search.asker {
                    hits.push(geometry.board_way(center, at, row));
                }
            }
            if hits.len() > first + 1 {
                hits[first..].sort_unstable_by_key(|hit| agents.id(hit.index));
            }
        });
    }

    /// How many of a kind stand within reach, the asker among them, without visiting any.
    #[inline]
    pub fn count(&self, geometry: &Geometry, search: &Search<'_>) -> usize {
        let (lattice, center) = (&geometry.lattice, square(search.origin));
        let mut total = 0;
        for &species in search.kind.species() {
            let tally = self.tallies[species].get_or_init(|| self.tally(species));
            lattice.runs(center, lattice.reach(search.radius), |row, columns| {
                let start = (row * lattice.columns + columns.start) as usize;
                total += sum(&tally[start..], columns.len());
            });
        }
        total as usize
    }

    fn tally(&self, species: SpeciesId) -> Vec<u32> {
        let count = |cell| self.occupants(cell).filter(|&(_, of)| of == species).count() as u32;
        (0..self.cell_count).map(count).chain([0; LANES]).collect()
    }
}

const LANES: usize = 8;

/// The sum of the first `length` values. A short run is masked, so that it takes no loop.
#[inline]
fn sum(values: &[u32], length: usize) -> u32 {
    const MASKS: [u32; 2 * LANES] = {
        let mut masks = [0; 2 * LANES];
        let mut lane = 0;
        while lane < LANES {
            masks[lane] = u32::MAX;
            lane += 1;
        }
        masks
    };
    if length > LANES {
        return values[..length].iter().sum();
    }
    let masks = &MASKS[LANES - length..][..LANES];
    values[..LANES].iter().zip(masks).map(|(value, mask)| value & mask).sum()
}
