//! Those who have joined or left a species in this tick, and are not yet in or out of its list of members.
//!
//! The list is in order of id, so each change made singly would move half of it. They wait until it is read.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::base::Row;

#[derive(Clone, Debug, Default)]
pub struct Transfers {
    /// By id, the row of one who has joined, or none for one who has left.
    changes: BTreeMap<u64, Option<Row>>,
    /// Those who have joined, less those who have left.
    growth: isize,
    merged: OnceLock<Vec<Row>>,
}

impl Transfers {
    pub fn note(&mut self, members: &mut Vec<Row>, id: u64, joiner: Option<Row>) {
        self.adopt_merged(members);
        self.growth += if joiner.is_some() { 1 } else { -1 };
        // To come back undoes having left, and the other way round.
        if self.changes.remove(&id).is_none() {
            self.changes.insert(id, joiner);
        }
    }

    pub fn count(&self, members: &[Row]) -> usize {
        members.len().saturating_add_signed(self.growth)
    }

    /// The members as they now are.
    pub fn applied_to<'a>(&'a self, members: &'a [Row], id_of: impl Fn(Row) -> u64) -> &'a [Row] {
        if self.changes.is_empty() {
            return members;
        }
        self.merged.get_or_init(|| {
            let mut merged = Vec::with_capacity(self.count(members));
            let mut rest = members;
            for (&id, &joiner) in &self.changes {
                let (before, after) = rest.split_at(rest.partition_point(|&row| id_of(row) < id));
                merged.extend_from_slice(before);
                merged.extend(joiner);
                rest = &after[usize::from(joiner.is_none())..];
            }
            merged.extend_from_slice(rest);
            merged
        })
    }

    /// The length of the list, if reading it has taken a pass since the last change.
    pub fn merged_count(&self) -> usize {
        self.merged.get().map_or(0, Vec::len)
    }

    /// Called before the list changes, since what has been merged would then be out of date.
    pub fn adopt_merged(&mut self, members: &mut Vec<Row>) {
        if let Some(merged) = self.merged.take() {
            *members = merged;
            *self = Self::default();
        }
    }
}
