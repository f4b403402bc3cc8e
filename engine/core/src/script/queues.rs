//! Long lists whose first items keep being taken or added.
//!
//! A list is an array, so each such change moves all after it. After a few, the items move to a deque until the
//! task ends, or in a simultaneous step the turn, and the field holds an empty list meanwhile.

use std::collections::{BTreeMap, VecDeque};

use super::map_changes::Place;
use crate::base::{Items, Row, Value};

/// Moving fewer items is as quick as noting a change.
pub const FEWEST_MOVED: usize = 256;
/// A deque is slower to read, so a list that is only trimmed now and then stays in place.
const CHANGES_BEFORE_MOVING: u32 = 16;

#[derive(Default)]
pub struct Queues {
    costly_changes: BTreeMap<Place, u32>,
    moved: BTreeMap<Place, VecDeque<Value>>,
}

impl Queues {
    #[inline(always)]
    pub fn get(&self, place: Place) -> Option<&VecDeque<Value>> {
        self.moved.get(&place)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, place: Place) -> Option<&mut VecDeque<Value>> {
        self.moved.get_mut(&place)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.costly_changes.is_empty()
    }

    /// Notes a change that moved many items, and says whether that list has had enough of them.
    pub fn note_costly_change(&mut self, place: Place) -> bool {
        let count = self.costly_changes.entry(place).or_default();
        *count += 1;
        *count >= CHANGES_BEFORE_MOVING
    }

    pub fn insert(&mut self, place: Place, items: Items<Value>) {
        self.moved.insert(place, items.into_iter().collect());
    }

    pub fn discard(&mut self, place: Place) {
        self.moved.remove(&place);
    }

    /// Gives up those of some rows, each as the list that its field should hold.
    pub fn take(&mut self, [first, last]: [Row; 2]) -> impl Iterator<Item = (Place, Value)> {
        let places = (first, 0)..=(last, u32::MAX);
        self.costly_changes.extract_if(places.clone(), |_, _| true).for_each(drop);
        let taken = self.moved.extract_if(places, |_, _| true);
        taken.map(|(place, items)| (place, Value::List(items.into_iter().collect())))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.moved.values().flatten()
    }
}
