//! Which agents and cells have changed in this phase, for tallies and lookups to catch up with.
//!
//! Lua tells of each write to a field or a cell that is watched. Births and deaths are read off the world's own lists.

use super::Groups;
use super::listing::Listing;
use crate::base::{Row, SpeciesId};
use crate::schema::FieldType;
use crate::space::{Kind, Occupants};
use crate::world::{Accessor, HEADER_WORDS, Header, World};

/// Fields whose slots are this far apart are watched together.
pub const WATCHED_SLOTS: usize = 64;

/// What Lua must tell of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watched {
    /// A bit for each.
    slots: u64,
    pub cells: bool,
    /// Changes to `pos` and `vel`.
    pub moves: bool,
}

impl Watched {
    pub fn slots(self) -> [bool; WATCHED_SLOTS] {
        std::array::from_fn(|slot| self.slots >> slot & 1 == 1)
    }
}

/// The position and the velocity, which open a row.
const MOTION_WORDS: usize = 6;
const MOST_WRITES: usize = 1 << 22;

#[derive(Debug, Default)]
pub(super) struct Writes {
    rows: Vec<Row>,
    /// How many came before those, with one more for each time that they were forgotten.
    forgotten: usize,
    cells: Vec<u32>,
    /// Those who have become another species, each with the one that it left.
    departures: Vec<(Row, SpeciesId)>,
    is_wanted: bool,
    watched: Watched,
    watches_more: bool,
}

/// How many writes, deaths, departures and births something has taken in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Seen {
    writes: usize,
    deaths: usize,
    departures: usize,
    next_id: u64,
}

impl Seen {
    #[inline]
    pub fn now(world: &World, writes: &Writes) -> Self {
        Self {
            writes: writes.rows.len(),
            deaths: world.agents.dead().len(),
            departures: writes.departures.len(),
            next_id: world.agents.next_id(),
        }
    }

    /// Whether nobody was born or became another species between the two.
    #[inline]
    pub fn has_same_rosters(self, other: Self) -> bool {
        (self.next_id, self.departures) == (other.next_id, other.departures)
    }

    /// How many of [`Self::changes`] there are.
    pub fn count_changes(self, world: &World, writes: &Writes) -> usize {
        let now = Self::now(world, writes);
        now.writes + now.deaths + now.departures - (self.writes + self.deaths + self.departures)
    }

    /// Those who have been written to, died, joined a species or left one since, each with that species.
    pub fn changes<'a>(
        self,
        world: &'a World,
        writes: &'a Writes,
    ) -> impl Iterator<Item = (Row, SpeciesId)> + use<'a> {
        let changed = writes.rows[self.writes..].iter().chain(&world.agents.dead()[self.deaths..]);
        let departed = writes.departures[self.departures..].iter().copied();
        changed.map(|&row| (row, world.agents.species(row))).chain(departed)
    }

    /// Those of them who are or were of a kind, after its newborns.
    pub fn changes_to<'a>(
        self,
        world: &'a World,
        writes: &'a Writes,
        kind: &'a Kind,
    ) -> impl Iterator<Item = Row> + use<'a> {
        let newborns =
            kind.species().iter().flat_map(move |&species| world.agents.born_since(species, self.next_id));
        let changed = self.changes(world, writes).filter(|&(_, species)| kind.contains(species));
        newborns.chain(changed.map(|(row, _)| row))
    }
}

impl Writes {
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    pub fn watch_cells(&mut self) {
        self.watches_more |= !std::mem::replace(&mut self.watched.cells, true);
    }

    /// Says whether it can: some attributes change unseen.
    pub fn watch(&mut self, world: &World, kind: &Kind, attributes: impl IntoIterator<Item = usize>) -> bool {
        let add = |slots, attribute: usize| {
            let accessor = world.blueprint.catalog.attributes[attribute].accessor(Some(kind));
            if matches!(accessor, Accessor::Number(..MOTION_WORDS) | Accessor::Vec(..MOTION_WORDS)) {
                self.watches_more |= !std::mem::replace(&mut self.watched.moves, true);
            }
            Some(slots | slots_of(world, kind, attribute)?)
        };
        let Some(slots) = attributes.into_iter().try_fold(0, add) else { return false };
        self.watches_more |= slots & !self.watched.slots != 0;
        self.watched.slots |= slots;
        self.is_wanted = true;
        true
    }
}

pub(super) fn can_watch(world: &World, kind: &Kind, attribute: usize) -> bool {
    slots_of(world, kind, attribute).is_some()
}

fn slots_of(world: &World, kind: &Kind, attribute: usize) -> Option<u64> {
    const ID_WORD: usize = std::mem::offset_of!(Header, id) / size_of::<f64>();
    let accessors = &world.blueprint.catalog.attributes[attribute].of_species;
    let bit = |slot: usize| 1 << (slot % WATCHED_SLOTS);
    kind.species().iter().try_fold(0, |slots, &species| match accessors[species] {
        Accessor::Number(word) | Accessor::Boolean(word) | Accessor::Vec(word) if word >= HEADER_WORDS => {
            Some(slots | bit(word - HEADER_WORDS))
        }
        Accessor::Wide(FieldType::Number | FieldType::Boolean | FieldType::Vec, slot)
        | Accessor::Other(FieldType::Ref, slot) => Some(slots | bit(slot)),
        // Moves are watched apart, the engine makes every change to a text, and the rest cannot change in a phase.
        Accessor::Number(..MOTION_WORDS | ID_WORD)
        | Accessor::Vec(_)
        | Accessor::Other(FieldType::Text, _)
        | Accessor::Missing
        | Accessor::Age
        | Accessor::Generation
        | Accessor::SpeciesName => Some(slots),
        _ => None,
    })
}

impl Groups {
    /// A field of an agent has been changed.
    #[inline(always)]
    pub fn note_write(&mut self, row: Row) {
        if self.writes.rows.len() > MOST_WRITES {
            self.forget_writes();
        } else if self.writes.is_wanted {
            self.writes.rows.push(row);
        }
    }

    #[inline(always)]
    pub fn note_move(&mut self, row: Row) {
        if self.writes.watched.moves {
            self.note_write(row);
        }
    }

    /// An agent has just become another species.
    pub fn note_species_change(&mut self, world: &World, row: Row, former: SpeciesId) {
        self.has_species_changed = true;
        self.rosters.note_joiner(world, row);
        self.note_write(row);
        if self.writes.is_wanted {
            self.writes.departures.push((row, former));
        }
    }

    /// A cell's layer has been changed.
    #[inline(always)]
    pub fn note_cell_write(&mut self, cell: u32) {
        if self.writes.cells.len() > MOST_WRITES {
            self.forget_writes();
        } else if self.writes.watched.cells {
            self.writes.cells.push(cell);
        }
    }

    /// Watches a field of every species that has it, if it can, and gives the count of writes so far.
    pub fn watch_field(&mut self, world: &World, attribute: usize) -> Option<usize> {
        let anyone = &self.kinds[world.blueprint.catalog.anyone()];
        self.writes.watch(world, anyone, [attribute]).then(|| self.writes.forgotten + self.writes.rows.len())
    }

    /// The count of writes, if all since an earlier count were to agents from an id on.
    pub fn writes_if_only_to_newborns(&self, world: &World, earlier: usize, first_id: u64) -> Option<usize> {
        let since = self.writes.rows.get(earlier.checked_sub(self.writes.forgotten)?..)?;
        since.iter().all(|&row| world.agents.id(row) >= first_id).then_some(earlier + since.len())
    }

    /// And with them all that depends on them.
    pub(super) fn forget_writes(&mut self) {
        self.tallies.clear();
        self.lookups.clear();
        self.spans.clear();
        self.rosters.clear();
        self.listings.iter_mut().for_each(Listing::miss_writes);
        self.writes.forgotten += self.writes.rows.len() + 1;
        self.writes.rows.clear();
        self.writes.departures.clear();
        self.cell_tallies.clear();
        self.cell_lookups.clear();
        self.leaders.clear();
        self.moments.clear();
        self.packs.clear();
        self.crowds.last_for = None;
        self.writes.cells.clear();
        (self.writes.is_wanted, self.writes.watched) = (false, Watched::default());
    }

    /// What is watched, if that is more than when this was last asked.
    #[inline(always)]
    pub fn newly_watched(&mut self) -> Option<Watched> {
        self.writes.watches_more.then(|| {
            self.writes.watches_more = false;
            self.writes.watched
        })
    }
}
