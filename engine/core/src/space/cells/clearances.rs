//! Where nobody of a rare species is near, for when many look out for it in each tick.

use glam::IVec2;

use crate::space::Lattice;

/// It lasts until the end of a tick, and takes no note of those who leave.
#[derive(Clone, Debug)]
pub struct Clearances {
    /// By cell, a radius within which nobody stands. It is `reach` or 0.
    pub radii: Vec<u8>,
    reach: u8,
    /// How many more may come to a cell before the species is no longer rare.
    arrivals_left: usize,
}

impl Clearances {
    pub fn new(lattice: &Lattice, reach: u8, members: usize, cells: impl Iterator<Item = u32>) -> Self {
        let area = (2 * usize::from(reach) + 1).pow(2);
        let arrivals_left = ((lattice.cell_count() - 1) / area).saturating_sub(members);
        let radius = if members * area < lattice.cell_count() { reach } else { 0 };
        let mut clearances = Self { radii: vec![radius; lattice.cell_count()], reach: radius, arrivals_left };
        cells.for_each(|cell| clearances.mark(lattice, lattice.coordinates(cell)));
        clearances
    }

    #[inline(never)]
    pub fn record_arrival(&mut self, lattice: &Lattice, cell: u32) {
        if self.arrivals_left > 0 {
            self.arrivals_left -= 1;
            self.mark(lattice, lattice.coordinates(cell));
        } else if std::mem::take(&mut self.reach) > 0 {
            self.radii.fill(0);
        }
    }

    fn mark(&mut self, lattice: &Lattice, center: IVec2) {
        lattice.runs(center, self.reach.into(), |row, columns| {
            self.radii[lattice.cell(IVec2::new(columns.start, row)) as usize..][..columns.len()].fill(0);
        });
    }
}
