//! The items of a list or the entries of a map.

use std::ops::Deref;

use ecow::EcoVec;

/// A shorter list moves its items sooner than it would keep a gap.
const FEWEST_FOR_A_GAP: usize = 64;
/// Making a gap copies all, which takes a longer one to repay.
const FEWEST_TO_MAKE_A_GAP: usize = 256;

/// An array that is shared until it changes, and that is quick to change at either end.
///
/// Lua reads it in place, where it is one load nearer than an `Arc<Vec>`.
#[repr(C)]
#[derive(Clone)]
pub struct Items<T> {
    /// The gap, which holds defaults, and then the items.
    all: EcoVec<T>,
    gap: usize,
}

impl<T> Items<T> {
    pub const fn new() -> Self {
        Self { all: EcoVec::new(), gap: 0 }
    }

    #[inline]
    pub fn is_unique(&mut self) -> bool {
        self.all.is_unique()
    }

    /// How many items move when one is inserted or removed at a place.
    #[inline]
    pub fn moved_by_a_change_at(&self, index: usize) -> usize {
        if self.is_near_the_front(index) { index } else { self.len() - index }
    }

    #[inline]
    fn is_near_the_front(&self, index: usize) -> bool {
        self.len() >= FEWEST_FOR_A_GAP && index < self.len() / 2
    }
}

impl<T: Clone + Default> Items<T> {
    #[inline]
    pub fn make_mut(&mut self) -> &mut [T] {
        &mut self.all.make_mut()[self.gap..]
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.all.push(item);
    }

    #[inline]
    pub fn insert(&mut self, index: usize, item: T) {
        if !self.is_near_the_front(index) || self.gap == 0 && self.len() < FEWEST_TO_MAKE_A_GAP {
            return self.all.insert(self.gap + index, item);
        }
        if self.gap == 0 {
            self.set_gap(self.len() / 2);
        }
        self.gap -= 1;
        let front = &mut self.make_mut()[..=index];
        front[0] = item;
        front.rotate_left(1);
    }

    pub fn remove(&mut self, index: usize) -> T {
        let removed = if self.is_near_the_front(index) {
            let front = &mut self.make_mut()[..=index];
            front.rotate_right(1);
            let removed = std::mem::take(&mut front[0]);
            self.gap += 1;
            removed
        } else {
            self.all.remove(self.gap + index)
        };
        if self.gap > self.len() {
            self.set_gap(0);
        }
        removed
    }

    pub fn retain(&mut self, keeps: impl Fn(&T) -> bool) {
        *self = self.iter().filter(|item| keeps(item)).cloned().collect();
    }

    #[cold]
    fn set_gap(&mut self, gap: usize) {
        let mut all = EcoVec::with_capacity(gap + self.len());
        all.extend(std::iter::repeat_n(T::default(), gap));
        all.extend_from_slice(self);
        *self = Self { all, gap };
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.all[self.gap..]
    }
}

impl<T> Default for Items<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: PartialEq> PartialEq for Items<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Items<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}

impl<T: Clone> From<Vec<T>> for Items<T> {
    fn from(items: Vec<T>) -> Self {
        Self { all: items.into(), gap: 0 }
    }
}

impl<T: Clone> From<&[T]> for Items<T> {
    fn from(items: &[T]) -> Self {
        Self { all: items.into(), gap: 0 }
    }
}

impl<T: Clone, const N: usize> From<[T; N]> for Items<T> {
    fn from(items: [T; N]) -> Self {
        Self { all: items.into(), gap: 0 }
    }
}

impl<T: Clone> FromIterator<T> for Items<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { all: items.into_iter().collect(), gap: 0 }
    }
}

impl<T: Clone> Extend<T> for Items<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.all.extend(items);
    }
}

impl<T: Clone> IntoIterator for Items<T> {
    type Item = T;
    type IntoIter = std::iter::Skip<ecow::vec::IntoIter<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.all.into_iter().skip(self.gap)
    }
}

impl<'a, T> IntoIterator for &'a Items<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stream;

    #[test]
    fn they_are_what_a_vec_holds_through_any_changes_and_a_copy_stays_as_it_was() {
        let (mut stream, mut items, mut plain) = (Stream::from_seed(1), Items::new(), Vec::new());
        let mut copies = (items.clone(), plain.clone());
        for turn in 1..20_000 {
            // It grows and shrinks by turns, mostly at the ends.
            let grows = plain.is_empty() || stream.chance(if turn / 1000 % 2 == 0 { 0.7 } else { 0.3 });
            let last = plain.len() - usize::from(!grows);
            let index = [0, 0, last, stream.below(last + 1)][stream.below(4)];
            if grows {
                items.insert(index, turn);
                plain.insert(index, turn);
            } else {
                assert_eq!(items.remove(index), plain.remove(index));
            }
            assert!(*items == *plain && *copies.0 == *copies.1 && items.gap <= items.len());
            if turn % 100 == 0 {
                copies = (items.clone(), items.clone().into_iter().collect());
            }
        }
    }
}
