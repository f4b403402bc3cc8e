//! What a board's index keeps for each species, as Lua reads it to move an agent or look at a cell with no call.

use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use super::clearances::Clearances;
use crate::base::Row;
use crate::space::cell_counts::CellCounts;
use crate::space::cell_lists::{CellLists, Node};

/// `script/shared.rs` declares it to Lua. It is atomic since any thread's search may build a part of the index.
#[repr(C)]
#[derive(Debug, Default)]
pub struct Upkeep {
    /// The species' own lists and counts, where a cell holds several. Each is null until it is built.
    pub nodes: AtomicPtr<Node>,
    pub counts: AtomicPtr<u32>,
    /// The same where a cell holds only one, and there, everyone's counts too.
    pub occupants: AtomicPtr<Row>,
    pub present: AtomicPtr<u8>,
    pub taken: AtomicPtr<u8>,
    /// Null unless the species has [`Clearances`]. Lua only reads them.
    pub clearances: AtomicPtr<u8>,
    /// Whether anything besides its lists and counts must hear of a move.
    pub keeps_more: AtomicBool,
}

impl Upkeep {
    /// Called whenever the lists may have moved.
    #[inline(always)]
    pub(super) fn follow_lists(&self, lists: &mut CellLists) {
        match lists {
            CellLists::Many { nodes, .. } => self.nodes.store(nodes.as_mut_ptr(), Ordering::Relaxed),
            CellLists::Single(rows) => self.occupants.store(rows.as_mut_ptr(), Ordering::Relaxed),
        }
    }

    pub(super) fn follow_counts(&self, counts: &mut CellCounts) {
        match counts {
            CellCounts::Many(counts) => self.counts.store(counts.as_mut_ptr(), Ordering::Relaxed),
            CellCounts::Single(counts) => self.present.store(counts.as_mut_ptr(), Ordering::Relaxed),
        }
    }

    pub(super) fn follow_everyones_counts(&self, counts: &mut CellCounts) {
        match counts {
            CellCounts::Many(_) => self.keep_more(),
            CellCounts::Single(counts) => self.taken.store(counts.as_mut_ptr(), Ordering::Relaxed),
        }
    }

    pub(super) fn follow_clearances(&self, clearances: Option<&mut Clearances>) {
        let radii = clearances.map_or(std::ptr::null_mut(), |clearances| clearances.radii.as_mut_ptr());
        self.clearances.store(radii, Ordering::Relaxed);
    }

    pub(super) fn keep_more(&self) {
        self.keeps_more.store(true, Ordering::Relaxed);
    }
}
