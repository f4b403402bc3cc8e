//! Narrowing a group without a Lua function.

use super::reader::column_name;
use super::{Group, GroupId, Groups, Members, Reader};
use crate::base::{Error, Result, Value};
use crate::schema::FieldType;
use crate::space::{Hit, Kind, squared_limit};
use crate::world::World;

/// Which of less, equal and greater pass, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison(pub u8);

impl Comparison {
    const GREATER: u8 = 0b100;
    const EQUAL: Self = Self(0b010);
    const UNEQUAL: Self = Self(0b101);
    pub const NAMED: [(&str, Self); 7] = [
        ("==", Self::EQUAL),
        ("~=", Self::UNEQUAL),
        ("!=", Self::UNEQUAL),
        ("<=", Self(0b011)),
        (">=", Self(0b110)),
        ("<", Self(0b001)),
        (">", Self(0b100)),
    ];

    /// Nothing holds of NaN.
    #[inline]
    pub fn holds(self, left: f64, right: f64) -> bool {
        let outcome = u8::from(left < right) | u8::from(left == right) << 1 | u8::from(left > right) << 2;
        outcome & self.0 != 0
    }
}

#[derive(Clone, Debug)]
pub enum Test {
    Number {
        column: usize,
        comparison: Comparison,
        number: f64,
    },
    Equality {
        column: usize,
        equal: bool,
        value: Value,
    },
    /// A cell with nobody on it.
    Empty,
}

#[derive(Debug)]
pub(super) struct Filter {
    test: Test,
    previous: u32,
}

impl Groups {
    /// The members whose column compares so with a value. Those without the column are left out.
    #[inline]
    pub fn compare(
        &mut self,
        world: &World,
        group: GroupId,
        column: usize,
        comparison: Comparison,
        value: Value,
    ) -> Result<GroupId> {
        let kind = self.column_type(world, group, column)?;
        let test = match (kind, value) {
            (FieldType::Number, Value::Number(number)) => Test::Number { column, comparison, number },
            (_, value) => equality(column_name(world, column), kind, column, comparison, value)?,
        };
        self.narrow(group, test)
    }

    pub fn empty_cells(&mut self, world: &World, group: GroupId) -> Result<GroupId> {
        if self.members(group) != Members::Cells || !world.geometry().is_board() {
            return Err(Error::new("`empty` picks among the cells of a grid or hex world")
                .note("to see whether a group has nobody in it, test group:count() == 0"));
        }
        self.narrow(group, Test::Empty)
    }

    #[inline]
    fn narrow(&mut self, group: GroupId, test: Test) -> Result<GroupId> {
        let group = self.groups[group];
        self.filters.push(Filter { test, previous: group.filter });
        self.add(Group { filter: self.filters.len() as u32 - 1, ..group })
    }

    /// Whether one member passes all of a group's filters.
    pub(super) fn passes(&mut self, world: &World, group: &Group, hit: Hit) -> bool {
        apply(world, &self.kinds, &self.filters, group, &[hit], &mut self.kept);
        !self.kept.is_empty()
    }
}

fn equality(
    name: &str,
    kind: FieldType,
    column: usize,
    comparison: Comparison,
    value: Value,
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
        Value::Boolean(truth) => Test::Number { column, comparison, number: truth.into() },
        value => Test::Equality { column, equal: comparison == Comparison::EQUAL, value },
    })
}

/// Fills `kept` with those of `found` that pass a group's filters.
pub(super) fn apply(
    world: &World,
    kinds: &[Kind],
    filters: &[Filter],
    group: &Group,
    found: &[Hit],
    kept: &mut Vec<Hit>,
) {
    let reader = |column| Reader::new(world, column, group.members.kind(kinds));
    let mut next = filters.get(group.filter as usize);
    kept.clear();
    match next {
        // The usual filter picks as it copies.
        Some(&Filter { test: Test::Number { column, comparison, number }, previous }) => {
            let reader = reader(column);
            if reader.is_distance()
                && comparison.0 & Comparison::GREATER == 0
                && comparison != Comparison::EQUAL
                && number > 0.0
            {
                // Nearer than something: no root need be taken.
                let limit =
                    squared_limit(if comparison.holds(number, number) { number } else { number.next_down() });
                kept.extend(found.iter().filter(|hit| hit.distance_squared <= limit));
            } else {
                // Write each and keep some: a branch here would be a coin toss to the processor.
                kept.extend_from_slice(found);
                let mut count = 0;
                reader.numbers(found, |hit, value| {
                    kept[count] = *hit;
                    count += usize::from(comparison.holds(value, number));
                });
                kept.truncate(count);
            }
            next = filters.get(previous as usize);
        }
        _ => kept.extend_from_slice(found),
    }
    while let Some(Filter { test, previous }) = next {
        match *test {
            Test::Number { column, comparison, number } => {
                let reader = reader(column);
                kept.retain(|hit| comparison.holds(reader.number(hit), number));
            }
            Test::Equality { column, equal, ref value } => {
                let reader = reader(column);
                kept.retain(|hit| reader.other(hit).is_some_and(|held| (held == *value) == equal));
            }
            Test::Empty => kept.retain(|hit| world.crowd(hit.index) == Some(0)),
        }
        next = filters.get(*previous as usize);
    }
}
