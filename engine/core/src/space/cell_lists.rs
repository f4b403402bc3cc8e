//! For each cell of a board, the agents on it.

use super::NOBODY;
use crate::base::{Row, memory};

/// A circular list is entered and left without a branch, however crowded its cell.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub next: u32,
    pub previous: u32,
}

#[derive(Clone, Debug)]
pub enum CellLists {
    /// Where a cell holds only one: its row, or nobody.
    Single(Vec<Row>),
    /// The cells' own links, then one for each row.
    Many { nodes: Vec<Node>, cell_count: u32 },
}

impl CellLists {
    pub fn new(cell_count: u32, capacity: u32) -> Self {
        if capacity == 1 {
            return Self::Single(memory::with_huge_pages(
                (0..cell_count).map(|_| NOBODY),
                cell_count as usize,
            ));
        }
        let nodes = (0..cell_count).map(|cell| Node { next: cell, previous: cell });
        Self::Many { nodes: memory::with_huge_pages(nodes, 2 * cell_count as usize), cell_count }
    }

    #[inline(always)]
    pub fn insert(&mut self, row: Row, cell: u32) {
        let (nodes, node) = match self {
            Self::Single(rows) => return rows[cell as usize] = row,
            Self::Many { nodes, cell_count } => (nodes, *cell_count + row),
        };
        if node as usize >= nodes.len() {
            grow(nodes, node);
        }
        let next = std::mem::replace(&mut nodes[cell as usize].next, node);
        nodes[node as usize] = Node { next, previous: cell };
        nodes[next as usize].previous = node;
    }

    #[inline(always)]
    pub fn remove(&mut self, row: Row, cell: u32) {
        match self {
            // In a swap, or among simultaneous moves, another may have come already.
            Self::Single(rows) if rows[cell as usize] != row => {}
            Self::Single(rows) => rows[cell as usize] = NOBODY,
            Self::Many { nodes, cell_count } => {
                let Node { next, previous } = nodes[(*cell_count + row) as usize];
                nodes[previous as usize].next = next;
                nodes[next as usize].previous = previous;
            }
        }
    }

    #[inline(always)]
    pub fn prefetch_cell(&self, cell: usize) {
        match self {
            Self::Single(rows) => memory::prefetch(rows, cell),
            Self::Many { nodes, .. } => memory::prefetch(nodes, cell),
        }
    }

    #[inline(always)]
    pub fn prefetch_row(&self, row: Row) {
        if let Self::Many { nodes, cell_count } = self {
            memory::prefetch(nodes, (cell_count + row) as usize);
        }
    }

    #[inline(always)]
    pub fn is_occupied(&self, cell: u32) -> bool {
        match self {
            Self::Single(rows) => rows[cell as usize] != NOBODY,
            Self::Many { nodes, .. } => nodes[cell as usize].next != cell,
        }
    }

    /// In an order that depends on how they came.
    #[inline(always)]
    pub fn on(&self, cell: u32) -> impl Iterator<Item = Row> {
        let row_of =
            |nodes: &[Node], cell_count: u32, node: u32| nodes[node as usize].next.checked_sub(cell_count);
        let first = match self {
            Self::Single(rows) => Some(rows[cell as usize]).filter(|&row| row != NOBODY),
            Self::Many { nodes, cell_count } => row_of(nodes, *cell_count, cell),
        };
        std::iter::successors(first, move |row| match self {
            Self::Single(_) => None,
            Self::Many { nodes, cell_count } => row_of(nodes, *cell_count, cell_count + row),
        })
    }
}

#[cold]
fn grow(nodes: &mut Vec<Node>, last: u32) {
    memory::resize(nodes, last as usize + 1, Node::default());
}
