//! What a board's index keeps for each species, as Lua reads it to move an agent or look at a cell with no call.

use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use crate::space::cell_lists::{CellLists, Node};

/// `script/shared.rs` declares it to Lua. It is atomic since any thread's search may build a part of the index.
#[repr(C)]
#[derive(Debug, Default)]
pub struct Upkeep {
    /// Those of the species' own lists. Null until they are built, and where a cell holds only one.
    pub nodes: AtomicPtr<Node>,
    /// Whether anything besides those must hear of a move.
    pub keeps_more: AtomicBool,
}

impl Upkeep {
    /// Called whenever the lists may have moved.
    #[inline(always)]
    pub(super) fn follow(&self, lists: &mut CellLists) {
        let nodes = match lists {
            CellLists::Single(_) => ptr::null_mut(),
            CellLists::Many { nodes, .. } => nodes.as_mut_ptr(),
        };
        self.nodes.store(nodes, Ordering::Relaxed);
    }

    pub(super) fn keep_more(&self) {
        self.keeps_more.store(true, Ordering::Relaxed);
    }
}
