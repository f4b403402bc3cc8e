//! The few cells round one, and who stands on them, without the ways to them.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::CellIndex;
use crate::space::cell_lists::CellLists;
use crate::space::{NOBODY, Occupants, Search, board_coordinates};

/// Room for the cells round one, or for the rows on them.
pub type Few = [u32; 32];

impl CellIndex {
    /// Visits the cells within reach in the order of `Lattice::around`, if they are few.
    #[inline(always)]
    fn visit_few(&self, center: IVec2, reach: i32, mut visit: impl FnMut(u32)) -> Option<()> {
        let (lattice, stencil) = (&self.lattice, self.stencil_for_row(center.y, reach)?);
        if stencil.steps.len() > Few::default().len() {
            return None;
        }
        if lattice.is_inland(center, reach) {
            let own = lattice.cell(center);
            for &shift in stencil.ways.indexes() {
                visit(own.wrapping_add(shift));
            }
        } else {
            let mut cells = Few::default();
            let count = self.cells_by_an_edge(center, reach, &mut cells)?;
            for &cell in &cells[..count] {
                visit(cell);
            }
        }
        Some(())
    }

    #[inline(never)]
    fn cells_by_an_edge(&self, center: IVec2, reach: i32, cells: &mut Few) -> Option<usize> {
        let (lattice, mut count) = (&self.lattice, 0);
        lattice.contains(center).then_some(())?;
        lattice.runs(center, reach, |row, columns| {
            for column in columns {
                cells[count] = lattice.cell(IVec2::new(column, row));
                count += 1;
            }
        });
        Some(count)
    }

    /// Fills `kept` from the cells within reach, if they are few. `pick` gives something, and whether to keep it.
    #[inline(always)]
    pub fn pick_few(
        &self,
        center: IVec2,
        reach: i32,
        kept: &mut Few,
        pick: impl Fn(u32) -> (u32, bool),
    ) -> Option<usize> {
        let mut count = 0;
        self.visit_few(
            center,
            reach,
            #[inline(always)]
            |cell| {
                // Write each and keep some: a branch here would be a coin toss to the processor.
                let (picked, is_kept) = pick(cell);
                kept[count % kept.len()] = picked;
                count += usize::from(is_kept);
            },
        )?;
        Some(count)
    }

    /// Fills `cells` with the neighbours of one that have room, and gives how many they are.
    pub fn neighbors_with_room(&self, agents: &impl Occupants, from: IVec2, cells: &mut Few) -> usize {
        let own = self.lattice.cell(from);
        let counts = (self.capacity != u32::MAX).then(|| self.everyone.counts(self, agents));
        let has_room = |cell| counts.is_none_or(|counts| counts.on(cell as usize) < self.capacity);
        self.pick_few(from, 1, cells, |cell| (cell, (cell != own) & has_room(cell))).unwrap_or(0)
    }

    /// The rows that [`Self::find`] finds, if they and the cells are few.
    #[inline(always)]
    pub fn find_few(&self, agents: &impl Occupants, search: &Search<'_>, rows: &mut Few) -> Option<usize> {
        let (center, reach) = (board_coordinates(search.origin), self.lattice.reach(search.radius));
        if let &[only] = search.kind.species()
            && let CellLists::Single(occupants) = self.by_species[only].lists(self, agents)
        {
            let (occupants, asker) = (&occupants[..], search.asker);
            return self.pick_few(center, reach, rows, |cell| {
                let row = occupants[cell as usize];
                (row, (row != asker) & (row != NOBODY))
            });
        }
        self.find_few_in_lists(agents, search, (center, reach), rows)
    }

    #[inline(always)]
    fn find_few_in_lists(
        &self,
        agents: &impl Occupants,
        search: &Search<'_>,
        (center, reach): (IVec2, i32),
        rows: &mut Few,
    ) -> Option<usize> {
        let (lists, is_mixed) = self.lists_of(agents, search.kind);
        let (mut occupied, mut count) = (Few::default(), 0);
        let cell_count =
            self.pick_few(center, reach, &mut occupied, |cell| (cell, lists.is_occupied(cell)))?;
        for &cell in &occupied[..cell_count] {
            let first = count;
            for row in lists.on(cell) {
                *rows.get_mut(count)? = row;
                count += usize::from(
                    (row != search.asker) & (!is_mixed || search.kind.contains(agents.species(row))),
                );
            }
            match &mut rows[first..count] {
                [] | [_] => {}
                [a, b] => (*a, *b) = select_unpredictable(agents.id(*a) < agents.id(*b), (*a, *b), (*b, *a)),
                sharers => sharers.sort_unstable_by_key(|&row| agents.id(row)),
            }
        }
        Some(count)
    }
}
