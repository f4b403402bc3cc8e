//! For each cell of a board, a ring of the agents on it.

use crate::base::{Row, memory};

/// A ring is entered and left without a branch, however crowded its cell.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    next: u32,
    previous: u32,
}

#[derive(Clone, Debug)]
pub struct Rings {
    /// The cells' own links, then one for each row.
    links: Vec<Link>,
    cell_count: u32,
}

impl Rings {
    pub fn new(cell_count: u32) -> Self {
        let links = (0..cell_count).map(|cell| Link { next: cell, previous: cell });
        Self { links: memory::with_huge_pages(links, 2 * cell_count as usize), cell_count }
    }

    #[inline(always)]
    pub fn insert(&mut self, row: Row, cell: u32) {
        let link = self.cell_count + row;
        if link as usize >= self.links.len() {
            self.grow(link);
        }
        let next = std::mem::replace(&mut self.links[cell as usize].next, link);
        self.links[link as usize] = Link { next, previous: cell };
        self.links[next as usize].previous = link;
    }

    #[cold]
    fn grow(&mut self, last: u32) {
        memory::resize(&mut self.links, last as usize + 1, Link::default());
    }

    #[inline]
    pub fn remove(&mut self, row: Row) {
        let Link { next, previous } = self.links[(self.cell_count + row) as usize];
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
    }

    #[inline(always)]
    pub fn anticipate_cell(&self, cell: usize) {
        memory::prefetch(&self.links, cell);
    }

    #[inline(always)]
    pub fn anticipate_row(&self, row: Row) {
        memory::prefetch(&self.links, (self.cell_count + row) as usize);
    }

    /// In an order that depends on how they came.
    #[inline]
    pub fn on(&self, cell: u32) -> impl Iterator<Item = Row> {
        let mut link = self.links[cell as usize].next;
        std::iter::from_fn(move || {
            let row = link.checked_sub(self.cell_count)?;
            link = self.links[link as usize].next;
            Some(row)
        })
    }
}
