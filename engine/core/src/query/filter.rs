//! Narrowing a group without a Lua function.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::ranking::ordered_bits;
use super::reader::attribute_name;
use super::tally::Condition;
use super::{GroupId, Groups, Members};
use crate::base::{Error, Result, Value};
use crate::schema::FieldType;
use crate::space::NOBODY;
use crate::world::{Accessor, World};

/// Which of less, equal and greater pass, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison(pub u8);

impl Comparison {
    pub const LESS: Self = Self(0b001);
    pub const GREATER: Self = Self(0b100);
    pub const EQUAL: Self = Self(0b010);
    pub const UNEQUAL: Self = Self(0b101);
    pub const AT_MOST: Self = Self(0b011);
    pub const AT_LEAST: Self = Self(0b110);
    pub const NAMED: [(&str, Self); 7] = [
        ("==", Self::EQUAL),
        ("~=", Self::UNEQUAL),
        ("!=", Self::UNEQUAL),
        ("<=", Self::AT_MOST),
        (">=", Self::AT_LEAST),
        ("<", Self::LESS),
        (">", Self::GREATER),
    ];

    /// The numbers that compare so with one. None for `~=`.
    #[inline(always)]
    pub fn range(self, number: f64) -> Option<RangeInclusive<f64>> {
        Some(match self {
            Self::LESS => f64::NEG_INFINITY..=number.next_down(),
            Self::AT_MOST => f64::NEG_INFINITY..=number,
            Self::EQUAL => number..=number,
            Self::AT_LEAST => number..=f64::INFINITY,
            Self::GREATER => number.next_up()..=f64::INFINITY,
            _ => return None,
        })
    }

    /// The same as the least and the greatest [`ordered_bits`].
    pub(super) fn ordered_range(self, number: f64) -> (i64, i64) {
        let (bits, gap) = (ordered_bits(number), i64::from(!self.holds(0.0, 0.0)));
        let low = if self.holds(-1.0, 0.0) { i64::MIN } else { bits + gap };
        let high = if self.holds(1.0, 0.0) { i64::MAX } else { bits - gap };
        (low, high)
    }

    /// Nothing holds of NaN.
    #[inline]
    pub fn holds(self, left: f64, right: f64) -> bool {
        // By whether it is at most and at least the other: neither, less, greater, equal.
        let by_outcome =
            (self.0 & Self::LESS.0) << 1 | self.0 & Self::GREATER.0 | (self.0 & Self::EQUAL.0) << 2;
        u32::from(by_outcome) >> (u32::from(left <= right) + 2 * u32::from(left >= right)) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Number {
        attribute: usize,
        comparison: Comparison,
        number: f64,
    },
    /// `value` is one of `Groups::values`.
    Equality {
        attribute: usize,
        equal: bool,
        value: usize,
    },
    /// A cell with nobody on it.
    Empty,
}

#[derive(Clone, Debug)]
pub(super) struct Filter {
    pub test: Test,
    pub previous: u32,
    /// How many tests the chain up to here is worth, not counting one.
    weight: usize,
}

impl Filter {
    /// What the chain costs on so many members, beyond looking at them.
    #[inline]
    pub(super) fn work(&self, members: usize) -> usize {
        self.weight * (2 + members / 4)
    }
}

impl Groups {
    /// The members whose attribute compares so with a value. Those without the attribute are left out.
    #[inline(never)]
    pub fn compare(
        &mut self,
        world: &World,
        group: GroupId,
        attribute: usize,
        comparison: Comparison,
        value: Value,
    ) -> Result<GroupId> {
        let kind = self.attribute_type(world, group, attribute)?;
        match (kind, value) {
            (_, Value::Number(number)) if kind.is_ordered() => {
                self.narrow(group, Test::Number { attribute, comparison, number })
            }
            (_, value) => {
                let test = equality(
                    attribute_name(world, attribute),
                    kind,
                    attribute,
                    comparison,
                    value,
                    &mut self.values,
                )?;
                self.narrow(group, test)
            }
        }
    }

    /// The same for the usual case, with no `Value` to be copied about.
    #[inline(always)]
    pub fn compare_number(
        &mut self,
        world: &World,
        group: GroupId,
        attribute: usize,
        comparison: Comparison,
        number: f64,
    ) -> Result<GroupId> {
        match self.attribute_type(world, group, attribute)? {
            kind if kind.is_ordered() => self.narrow(group, Test::Number { attribute, comparison, number }),
            _ => self.compare(world, group, attribute, comparison, Value::Number(number)),
        }
    }

    #[inline(always)]
    pub fn empty_cells(&mut self, world: &World, group: GroupId) -> Result<GroupId> {
        if self.members(group) != Members::Cells || !world.geometry().is_board() {
            return Err(Error::new("`vacant` picks among the cells of a grid or hex world")
                .note("to see whether a group has nobody in it, test group:count() == 0"));
        }
        self.narrow(group, Test::Empty)
    }

    #[inline(always)]
    fn narrow(&mut self, group: GroupId, test: Test) -> Result<GroupId> {
        let (previous, filter) = (self.groups[group].filter, self.filters.len() as u32);
        let mut weight = self.filters.get(previous as usize).map_or(0, |previous| previous.weight + 1);
        if let Test::Equality { value, .. } = test {
            let bytes = self.values[value].heap_bytes();
            self.value_bytes += bytes;
            self.require_within(self.value_bytes, "filters")?;
            weight += bytes / 64;
        }
        self.filters.push(Filter { test, previous, weight });
        let narrowed = self.copy(group)?;
        self.groups[narrowed].filter = filter;
        Ok(narrowed)
    }

    /// The layer, comparison and number of a group of cells that has no other filter.
    #[inline]
    pub(super) fn only_test_of_a_layer(
        &self,
        world: &World,
        group: GroupId,
    ) -> Option<(usize, Comparison, f64)> {
        let filter = self
            .filters
            .get(self.groups[group].filter as usize)
            .filter(|filter| filter.previous == NOBODY)?;
        let (Test::Number { attribute, comparison, number }, Members::Cells) =
            (filter.test, self.members(group))
        else {
            return None;
        };
        let Accessor::Layer(layer) = world.blueprint.catalog.attributes[attribute].of_cells else {
            return None;
        };
        Some((layer, comparison, number))
    }

    /// From the last to the first.
    pub(super) fn filters_of(&self, group: GroupId) -> impl Iterator<Item = &Filter> {
        let last = self.filters.get(self.groups[group].filter as usize);
        std::iter::successors(last, |filter| self.filters.get(filter.previous as usize))
    }

    pub(super) fn is_all_vacant_cells(&self, group: GroupId) -> bool {
        self.is_all_cells(group) && self.filters_of(group).all(|filter| matches!(filter.test, Test::Empty))
    }

    pub(super) fn asks_for_vacancy(&self, group: GroupId) -> bool {
        self.filters_of(group).any(|filter| matches!(filter.test, Test::Empty))
    }

    /// A group's other filters.
    pub(super) fn conditions(&self, group: GroupId) -> impl Iterator<Item = Condition> {
        self.filters_of(group).filter_map(|filter| match filter.test {
            Test::Number { attribute, comparison, number } => {
                Some((attribute, comparison, Value::Number(number)))
            }
            Test::Equality { attribute, equal, value } => Some((
                attribute,
                if equal { Comparison::EQUAL } else { Comparison::UNEQUAL },
                self.values[value].clone(),
            )),
            Test::Empty => None,
        })
    }

    /// The attributes that those compare with a number in some ways, each once.
    pub(super) fn tested_attributes(
        &self,
        group: GroupId,
        suits: fn(Comparison) -> bool,
    ) -> SmallVec<[usize; 4]> {
        let tests = self
            .conditions(group)
            .filter(|(_, comparison, value)| suits(*comparison) && value.number().is_some());
        let mut attributes: SmallVec<_> = tests.map(|(attribute, ..)| attribute).collect();
        attributes.sort_unstable();
        attributes.dedup();
        attributes
    }

    /// Whether some conditions are what a group has. Making them to compare would take longer than most questions do.
    #[inline]
    pub(super) fn has_conditions(&self, group: GroupId, conditions: &[Condition]) -> bool {
        let mut filters = self.filters_of(group).filter(|filter| !matches!(filter.test, Test::Empty));
        let is_next = |(tested, wanted, held): &Condition| match filters.next().map(|filter| filter.test) {
            Some(Test::Number { attribute, comparison, number }) => {
                (attribute, comparison, Some(number)) == (*tested, *wanted, held.number())
            }
            Some(Test::Equality { attribute, equal, value }) => {
                (attribute, equal) == (*tested, *wanted == Comparison::EQUAL) && self.values[value] == *held
            }
            _ => false,
        };
        conditions.iter().all(is_next) && filters.next().is_none()
    }
}

fn equality(
    name: &str,
    kind: FieldType,
    attribute: usize,
    comparison: Comparison,
    value: Value,
    values: &mut Vec<Value>,
) -> Result<Test> {
    let held = kind.described();
    if FieldType::of(&value) != kind {
        let given = value.described();
        return Err(Error::new(format!("`{name}` holds {held}, which cannot be compared with {given}")));
    }
    if ![Comparison::EQUAL, Comparison::UNEQUAL].contains(&comparison) {
        return Err(Error::new(format!("`{name}` holds {held}, which has no order")).note("use == or ~="));
    }
    Ok(match value {
        Value::Boolean(truth) => Test::Number { attribute, comparison, number: truth.into() },
        value => {
            values.push(value);
            Test::Equality { attribute, equal: comparison == Comparison::EQUAL, value: values.len() - 1 }
        }
    })
}
