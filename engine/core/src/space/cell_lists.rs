//! For each cell of a board, a circular linked list of the agents on it.

use crate::base::{Row, memory};

/// A circular list is entered and left without a branch, however crowded its cell.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    next: u32,
    previous: u32,
}

#[derive(Clone, Debug)]
pub struct CellLists {
    /// The cells' own links, then one for each row.
    nodes: Vec<Node>,
    cell_count: u32,
}

impl CellLists {
    pub fn new(cell_count: u32) -> Self {
        let nodes = (0..cell_count).map(|cell| Node { next: cell, previous: cell });
        Self { nodes: memory::with_huge_pages(nodes, 2 * cell_count as usize), cell_count }
    }

    #[inline(always)]
    pub fn insert(&mut self, row: Row, cell: u32) {
        let node = self.cell_count + row;
        if node as usize >= self.nodes.len() {
            self.grow(node);
        }
        let next = std::mem::replace(&mut self.nodes[cell as usize].next, node);
        self.nodes[node as usize] = Node { next, previous: cell };
        self.nodes[next as usize].previous = node;
    }

    #[cold]
    fn grow(&mut self, last: u32) {
        memory::resize(&mut self.nodes, last as usize + 1, Node::default());
    }

    #[inline]
    pub fn remove(&mut self, row: Row) {
        let Node { next, previous } = self.nodes[(self.cell_count + row) as usize];
        self.nodes[previous as usize].next = next;
        self.nodes[next as usize].previous = previous;
    }

    #[inline(always)]
    pub fn prefetch_cell(&self, cell: usize) {
        memory::prefetch(&self.nodes, cell);
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: Row) {
        memory::prefetch(&self.nodes, (self.cell_count + row) as usize);
    }

    #[inline(always)]
    pub fn is_occupied(&self, cell: u32) -> bool {
        self.nodes[cell as usize].next != cell
    }

    #[inline(always)]
    pub fn first(&self, cell: u32) -> Option<Row> {
        self.nodes[cell as usize].next.checked_sub(self.cell_count)
    }

    /// In an order that depends on how they came.
    #[inline]
    pub fn on(&self, cell: u32) -> impl Iterator<Item = Row> {
        let mut node = self.nodes[cell as usize].next;
        std::iter::from_fn(move || {
            let row = node.checked_sub(self.cell_count)?;
            node = self.nodes[node as usize].next;
            Some(row)
        })
    }
}
