//! A value for each cell, stored only where it is used, so that a small search of a large world is cheap.

use glam::{IVec2, UVec2};

use super::Lattice;

const TILE_BITS: u32 = 8;
const TILE: usize = 1 << TILE_BITS;

#[derive(Debug)]
pub struct Tiles<T> {
    /// A tile is 2 to these powers wide and high.
    bits: UVec2,
    across: usize,
    /// For each tile of the world, 1 more than its place among those stored, or 0.
    slots: Vec<u32>,
    /// The top left cell of each that is stored.
    corners: Vec<IVec2>,
    values: Vec<T>,
    blank: T,
}

impl<T: Copy> Tiles<T> {
    pub fn new(lattice: &Lattice, blank: T) -> Self {
        let size = IVec2::new(lattice.columns, lattice.rows).as_uvec2();
        // Square, unless the world is too narrow for that.
        let narrow = size.min_element().next_power_of_two().ilog2().min(TILE_BITS / 2);
        let bits = match size.x < size.y {
            true => UVec2::new(narrow, TILE_BITS - narrow),
            false => UVec2::new(TILE_BITS - narrow, narrow),
        };
        let tiles = ((size - 1) >> bits) + 1;
        let slots = vec![0; tiles.x as usize * tiles.y as usize];
        Self { bits, across: tiles.x as usize, slots, corners: Vec::new(), values: Vec::new(), blank }
    }

    /// A cell's tile, and its place within that.
    #[inline]
    fn locate(&self, at: IVec2) -> (usize, usize) {
        let tile = at.as_uvec2() >> self.bits;
        let within = at.as_uvec2() - (tile << self.bits);
        (tile.y as usize * self.across + tile.x as usize, (within.y << self.bits.x | within.x) as usize)
    }

    #[inline]
    pub fn get(&self, at: IVec2) -> T {
        let (tile, within) = self.locate(at);
        self.slots[tile].checked_sub(1).map_or(self.blank, |slot| self.values[slot as usize * TILE + within])
    }

    #[inline]
    pub fn get_mut(&mut self, at: IVec2) -> &mut T {
        let (tile, within) = self.locate(at);
        if self.slots[tile] == 0 {
            self.store(tile, at);
        }
        &mut self.values[(self.slots[tile] - 1) as usize * TILE + within]
    }

    #[cold]
    fn store(&mut self, tile: usize, at: IVec2) {
        self.corners.push(at >> self.bits << self.bits);
        self.slots[tile] = self.corners.len() as u32;
        self.values.resize(self.values.len() + TILE, self.blank);
    }

    pub fn is_stored(&self, at: IVec2) -> bool {
        self.slots[self.locate(at).0] != 0
    }

    /// The top left cells of the stored tiles, oldest first.
    pub fn corners(&self) -> &[IVec2] {
        &self.corners
    }

    /// The cells of the tile that has this corner.
    pub fn cells(&self, lattice: &Lattice, corner: IVec2) -> impl Iterator<Item = IVec2> + use<T> {
        let end = (corner + (IVec2::ONE << self.bits)).min(IVec2::new(lattice.columns, lattice.rows));
        (corner.y..end.y).flat_map(move |y| (corner.x..end.x).map(move |x| IVec2::new(x, y)))
    }

    /// Whether every cell of the stored tiles passes a test, given its number and its value.
    pub fn all(&self, lattice: &Lattice, test: impl Fn(u32, T) -> bool) -> bool {
        self.corners.iter().zip(self.values.chunks_exact(TILE)).all(|(&corner, tile)| {
            let mut lines = (corner.y..lattice.rows).zip(tile.chunks_exact(1 << self.bits.x));
            lines.all(|(y, line)| {
                let cells = lattice.cell(corner.with_y(y))..lattice.cell(IVec2::new(lattice.columns, y));
                cells.zip(line).all(|(cell, &value)| test(cell, value))
            })
        })
    }

    /// How many cells have room.
    pub fn capacity(&self) -> usize {
        self.values.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + self.values.capacity() * size_of::<T>()
    }
}
