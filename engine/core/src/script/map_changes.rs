//! Changes to large maps that wait until a task ends, or the map is gone through.
//!
//! A map is a sorted array, so each new or removed key moves all between it and the nearer end. Made together, they take one pass.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::base::{Items, Row, Value};

/// Moving fewer entries is as quick as noting a change.
pub const FEWEST_MOVED: usize = 256;
/// One pass costs about as much as so many changes made singly.
const CHANGES_BEFORE_WAITING: u32 = 16;

/// Each entry takes a line of it.
const MOST_IN_CACHE: usize = 8192;

/// A row, and a slot among its heap values.
pub type Place = (Row, u32);

struct Key(Value);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key_order(&other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

/// Those of one map.
#[derive(Default)]
pub struct MapChanges {
    made_singly: u32,
    added: BTreeMap<Key, Value>,
    /// Entries that stay in the map for now, with nil as their value.
    removed: usize,
}

impl MapChanges {
    pub fn added(&self, key: Value) -> Option<&Value> {
        self.added.get(&Key(key))
    }

    pub fn added_mut(&mut self, key: Value) -> Option<&mut Value> {
        self.added.get_mut(&Key(key))
    }

    /// The size that a map of so many entries has with them.
    pub fn size(&self, entries: usize) -> usize {
        entries + self.added.len() - self.removed
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.added.iter().flat_map(|(key, value)| [&key.0, value])
    }

    pub fn apply(self, map: &mut Value) {
        if let Value::Map(entries) = map {
            self.apply_to(entries);
        }
    }

    fn apply_to(self, entries: &mut Items<(Value, Value)>) {
        if self.removed > 0 {
            entries.retain(|entry| entry.1 != Value::Nil);
        }
        if !self.added.is_empty() {
            entries.extend(self.added.into_iter().map(|(key, value)| (key.0, value)));
            // A stable sort only merges the two runs.
            entries.make_mut().sort_by(|a, b| a.0.key_order(&b.0));
        }
    }
}

/// Gives a key a value, or removes it if that is nil. Returns how many entries that moved.
/// `waiting` is None if the change cannot wait.
pub fn set(
    entries: &mut Items<(Value, Value)>,
    (key, value): (Value, Value),
    waiting: Option<(&mut BTreeMap<Place, MapChanges>, Place)>,
) -> usize {
    let index = count_before(entries, |entry| entry.0.key_order(&key).is_lt());
    let is_there = entries.get(index).is_some_and(|entry| entry.0.key_order(&key).is_eq());
    let found = if is_there { Ok(index) } else { Err(index) };
    let is_removal = value == Value::Nil;
    let moved = match found {
        Ok(index) | Err(index) if found.is_ok() == is_removal => entries.moved_by_a_change_at(index),
        _ => 0,
    };
    let changes = waiting.and_then(|(all, place)| match moved >= FEWEST_MOVED {
        true => Some(all.entry(place).or_default()),
        false => all.get_mut(&place),
    });
    match changes {
        Some(changes) if changes.made_singly == CHANGES_BEFORE_WAITING => {
            match found {
                Ok(index) => {
                    let old = std::mem::replace(&mut entries.make_mut()[index].1, value);
                    changes.removed =
                        changes.removed + usize::from(is_removal) - usize::from(old == Value::Nil);
                }
                Err(_) if is_removal => _ = changes.added.remove(&Key(key)),
                Err(_) => _ = changes.added.insert(Key(key), value),
            }
            return 0;
        }
        Some(changes) => changes.made_singly += u32::from(moved >= FEWEST_MOVED),
        None => {}
    }
    match found {
        Ok(index) if is_removal => _ = entries.remove(index),
        Ok(index) => entries.make_mut()[index].1 = value,
        Err(_) if is_removal => {}
        Err(index) => entries.insert(index, (key, value)),
    }
    moved
}

/// As `partition_point`, but quicker if the answer is about `near`, as it is where agents' maps have similar keys.
#[inline(always)]
pub fn count_from<T>(entries: &[T], near: usize, is_before: impl Fn(&T) -> bool) -> usize {
    const WINDOW: usize = 15;
    let first = near.saturating_sub(WINDOW / 2).min(entries.len().saturating_sub(WINDOW));
    if let Some(window) = entries[first..].first_chunk::<WINDOW>() {
        let passed = |places: [usize; 3]| {
            places.map(|place| usize::from(is_before(&window[place]))).iter().sum::<usize>()
        };
        let quarter = 4 * passed([3, 7, 11]);
        let count = first + quarter + passed([quarter, quarter + 1, quarter + 2]);
        if ((count > first) | (first == 0)) & ((count < first + WINDOW) | (count == entries.len())) {
            return count;
        }
    }
    count_before(entries, is_before)
}

/// As `partition_point`, but quicker beyond the cache.
#[inline(always)]
fn count_before<T>(entries: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    if entries.len() <= MOST_IN_CACHE {
        entries.partition_point(is_before)
    } else {
        count_by_quarters(entries, is_before)
    }
}

/// Three entries are fetched as soon as one is.
#[inline(never)]
fn count_by_quarters<T>(entries: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let (mut first, mut length) = (0, entries.len());
    while length >= 4 {
        let quarter = length / 4;
        let passed = [1, 2, 3].map(|part| usize::from(is_before(&entries[first + part * quarter])));
        first += quarter * passed.iter().sum::<usize>();
        length -= 3 * quarter;
    }
    first + entries[first..first + length].iter().filter(|entry| is_before(entry)).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_search_from_anywhere_finds_every_place() {
        for length in 0..50 {
            let entries: Vec<usize> = (0..length).collect();
            for (wanted, near) in (0..=length).flat_map(|wanted| (0..60).map(move |near| (wanted, near))) {
                assert_eq!(super::count_from(&entries, near, |&entry| entry < wanted), wanted);
            }
        }
    }

    #[test]
    fn a_search_by_quarters_finds_every_place() {
        for length in 0..300 {
            let entries: Vec<usize> = (0..length).collect();
            for wanted in 0..=length {
                assert_eq!(super::count_by_quarters(&entries, |&entry| entry < wanted), wanted);
            }
        }
    }
}
