//! What a board's index keeps for each species, as Lua reads it to move an agent or look at a cell with no call.

use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use crate::space::cell_counts::CellCounts;
use crate::space::cell_lists::{CellLists, Node};

/// `script/shared.rs` declares it to Lua. It is atomic since any thread's search may build a part of the index.
#[repr(C)]
#[derive(Debug, Default)]
pub struct Upkeep {
    /// The species' own lists and counts. Each is null until it is built, and where a cell holds only one.
    pub nodes: AtomicPtr<Node>,
    pub counts: AtomicPtr<u32>,
    /// Whether anything besides those must hear of a move.
    pub keeps_more: AtomicBool,
}

impl Upkeep {
    /// Called whenever the lists may have moved.
    #[inline(always)]
    pub(super) fn follow_lists(&self, lists: &mut CellLists) {
        if let CellLists::Many { nodes, .. } = lists {
            self.nodes.store(nodes.as_mut_ptr(), Ordering::Relaxed);
        }
    }

    pub(super) fn follow_counts(&self, counts: &mut CellCounts) {
        if let CellCounts::Many(counts) = counts {
            self.counts.store(counts.as_mut_ptr(), Ordering::Relaxed);
        }
    }

    pub(super) fn keep_more(&self) {
        self.keeps_more.store(true, Ordering::Relaxed);
    }
}
