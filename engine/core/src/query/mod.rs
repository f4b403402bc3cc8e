//! Groups of agents, cells or links: described cheaply, and searched only when asked a question.

mod aggregate;
mod bands;
mod cell_lookup;
mod cell_tally;
mod crowds;
mod cursor;
mod distance;
mod few;
mod filter;
mod first_steps;
mod forest;
mod including;
mod leaders;
mod links;
mod listing;
mod lookup;
mod min_tree;
mod moments;
mod nearest;
mod packs;
mod patience;
mod prefetch;
mod ranking;
mod reader;
mod roster;
mod sampling;
mod scores;
mod selection;
mod sieve;
mod spans;
mod sum_tree;
mod summary_tree;
mod tally;
mod unlisted;
mod within;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use aggregate::{Extreme, Total};
pub use cursor::Cursor;
pub use filter::Comparison;
pub use reader::Reader;
pub use scores::Scores;
pub use writes::{WATCHED_SLOTS, Watched};

use crate::base::{Error, Limits, Result, Value, Vec3};
use crate::schema::Update;
use crate::space::{Few, Kind, NOBODY, Occupants, Search, SearchResult, SearchResults, SpaceKind};
use crate::world::{Accessor, Attribute, Blueprint, Catalog, LinkRef, World};

/// A group's number. It holds until the arena is cleared.
pub type GroupId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Members {
    /// Agents of the kind with this number.
    Agents(usize),
    Cells,
    /// Links of the network with this number, each as its code.
    Links(usize),
}

impl Members {
    #[inline]
    pub fn kind(self, kinds: &[Kind]) -> Option<&Kind> {
        match self {
            Self::Agents(kind) => Some(&kinds[kind]),
            Self::Cells | Self::Links(_) => None,
        }
    }

    /// How an attribute is read from the first sort of member that has it.
    #[inline(always)]
    pub fn accessor<'a>(self, attribute: &'a Attribute, kinds: &[Kind]) -> &'a Accessor {
        match self {
            Self::Links(network) => attribute.link_accessor(network),
            _ => attribute.accessor(self.kind(kinds)),
        }
    }

    #[cold]
    pub fn no_attribute(self, name: &str, blueprint: &Blueprint, kinds: &[Kind]) -> Error {
        match self {
            Self::Links(network) => blueprint.no_link_field(name, network),
            _ => blueprint.no_attribute(name, self.kind(kinds)),
        }
    }

    /// Whether one that was listed is still there.
    #[inline(always)]
    fn holds(self, world: &World, kinds: &[Kind], index: u32) -> bool {
        match self {
            Self::Agents(kind) => {
                world.agents.is_alive(index) && kinds[kind].contains(world.agents.species(index))
            }
            Self::Cells => true,
            Self::Links(_) => world.has_link(LinkRef::of_code(index)),
        }
    }

    /// Most often none can have, and then no member's row need be read.
    #[inline(always)]
    fn may_have_left(self, world: &World, has_species_changed: bool) -> bool {
        match self {
            Self::Agents(_) => has_species_changed || !world.agents.dead().is_empty(),
            Self::Cells => false,
            Self::Links(_) => true,
        }
    }
}

/// Where a group is seen from.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub origin: Vec3,
    pub radius: f64,
    /// The row or the cell that is left out.
    pub asker: u32,
}

impl Viewpoint {
    #[inline(always)]
    fn search<'a>(&self, kind: &'a Kind) -> Search<'a> {
        Search { origin: self.origin, radius: self.radius, kind, asker: self.asker }
    }

    #[cold]
    fn reaches(&self, world: &World, place: Vec3) -> bool {
        world.geometry().way(self.origin, place, 0).distance_squared.sqrt() <= self.radius
    }
}

#[derive(Clone, Copy, Debug)]
struct Group {
    members: Members,
    /// None for a group of the whole world.
    view: Option<Viewpoint>,
    /// Members picked already, as a stretch of `Groups::listed`.
    listed: Option<(u32, u32)>,
    /// The last of a chain in `Groups::filters`.
    filter: u32,
    /// The group without its filters. Groups that share it share one search.
    base: u32,
    /// The group that its members were picked from, if they were.
    source: u32,
    /// Whether a Lua filter picked them.
    is_filtered: bool,
    /// Whether its search found a crowd, when a loop over it was last begun.
    was_crowd: bool,
}

impl Group {
    #[inline(always)]
    fn way_to(&self, world: &World, index: u32) -> SearchResult {
        let geometry = world.geometry();
        match (&self.view, self.members) {
            (None, _) | (_, Members::Links(_)) => SearchResult { index, ..SearchResult::default() },
            _ if geometry.kind == SpaceKind::None => SearchResult { index, ..SearchResult::default() },
            (Some(view), Members::Agents(_)) => {
                geometry.way(view.origin, world.agents.position(index), index)
            }
            (Some(view), Members::Cells) => {
                geometry.way(view.origin, geometry.place_of(index).with_z(view.origin.z), index)
            }
        }
    }
}

/// The groups of one callback.
#[derive(Debug, Default)]
pub struct Groups {
    kinds: Arc<[Kind]>,
    groups: Vec<Group>,
    filters: Vec<filter::Filter>,
    /// What filters compare with, if not numbers.
    values: Vec<Value>,
    value_bytes: usize,
    listed: Vec<u32>,
    cursors: Vec<cursor::Cursor>,
    unlisted: Vec<unlisted::Unlisted>,
    /// By species, how many of its first members have been found dead in this phase.
    leading_dead: Vec<usize>,
    found: SearchResults,
    /// The base, radius and state of the world that `found` is for.
    found_for: Option<(u32, f64, u64)>,
    /// The same for a second search, so that a group and what a Lua filter left of it do not drive each other out.
    spare: SearchResults,
    spare_for: Option<(u32, f64, u64)>,
    kept: SearchResults,
    few: Few,
    crowds: crowds::Crowds,
    packs: Vec<packs::Pack>,
    /// Stays empty.
    none: SearchResults,
    /// What the last members were found to be worth.
    pub scores: Scores,
    /// By row, where Lua keeps each agent's handle. It is only for fetching ahead.
    pub handles: Vec<usize>,
    /// Members looked at, for the caller to charge as fuel.
    pub work: usize,
    /// Those looked at in searches for the nearest that went far.
    far_work: usize,
    tallies: Vec<tally::Tally>,
    cell_tallies: Vec<cell_tally::CellTally>,
    /// By layer.
    cell_lookups: BTreeMap<usize, cell_lookup::CellLookup>,
    moments: Vec<moments::Moments>,
    leaders: Vec<leaders::Leaders>,
    listings: Vec<listing::Listing>,
    /// By kind and attribute.
    lookups: BTreeMap<(usize, usize), lookup::Lookup>,
    /// Whether the last pass over everyone or all cells with filters left only a few.
    do_few_pass: bool,
    spans: Vec<spans::Spans>,
    rosters: roster::Rosters,
    writes: writes::Writes,
    /// Whether this phase's turns all come here, in order. Only then may an answer depend on what was asked before.
    is_sequential: bool,
    is_simultaneous: bool,
    /// Whether any agent has become another species in this phase.
    has_species_changed: bool,
    limits: Limits,
    most_groups: usize,
}

/// What a group counts for against the `memory` limit, with its filter or its loop.
const GROUP_BYTES: usize = 128;

impl Groups {
    pub fn new(catalog: &Catalog, limits: Limits) -> Self {
        let most_groups = limits.memory_bytes() / GROUP_BYTES;
        Self { kinds: catalog.numbered_kinds.clone(), limits, most_groups, ..Self::default() }
    }

    #[inline(always)]
    pub fn holds_no_values(&self) -> bool {
        self.values.is_empty()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.groups.clear();
        self.listed.clear();
        self.cursors.clear();
        self.unlisted.clear();
        (self.found_for, self.spare_for, self.crowds.last_for) = (None, None, None);
        self.filters.clear();
        if !self.values.is_empty() {
            self.values.clear();
            self.value_bytes = 0;
        }
    }

    /// Drops all that is remembered from one turn to the next, since the world may have changed unseen.
    ///
    /// `update` is none where the world can only be read.
    pub fn forget_world(&mut self, update: Option<Update>) {
        (self.far_work, self.has_species_changed, self.crowds.need_ways) = (0, false, false);
        self.is_sequential = update == Some(Update::Sequential);
        self.is_simultaneous = update == Some(Update::Simultaneous);
        self.do_few_pass = false;
        self.leading_dead.clear();
        self.listings.clear();
        self.forget_writes();
    }

    /// The number of the kind that holds both.
    pub fn union(&mut self, first: usize, second: usize) -> usize {
        let union = self.kinds[first].union(&self.kinds[second]);
        self.kinds.iter().position(|known| *known == union).unwrap_or_else(|| {
            self.kinds = self.kinds.iter().cloned().chain([union]).collect();
            self.kinds.len() - 1
        })
    }

    #[inline(always)]
    pub fn create(&mut self, members: Members, view: Option<Viewpoint>) -> Result<GroupId> {
        let base = self.groups.len() as u32;
        self.add(Group {
            members,
            view,
            listed: None,
            filter: NOBODY,
            base,
            source: NOBODY,
            is_filtered: false,
            was_crowd: false,
        })
    }

    /// The same group under a new number.
    #[inline(always)]
    pub fn copy(&mut self, group: GroupId) -> Result<GroupId> {
        self.add(self.groups[group])
    }

    #[inline]
    pub fn members(&self, group: GroupId) -> Members {
        self.groups[group].members
    }

    /// A group's members, found on a copy so that nothing that is remembered here changes.
    pub fn peek(&self, world: &World, group: GroupId) -> Vec<u32> {
        let mut copy = Self {
            kinds: self.kinds.clone(),
            groups: self.groups.clone(),
            filters: self.filters.clone(),
            values: self.values.clone(),
            listed: self.listed.clone(),
            most_groups: self.most_groups,
            ..Self::default()
        };
        copy.select(world, group).indexes().to_vec()
    }

    pub fn is_of_the_whole_world(&self, group: GroupId) -> bool {
        matches!(self.groups[group], Group { view: None, listed: None, filter: NOBODY, .. })
    }

    #[inline(always)]
    fn add(&mut self, group: Group) -> Result<GroupId> {
        if self.groups.len() > self.most_groups {
            return Err(too_many("groups", self.limits.memory));
        }
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    #[inline(always)]
    fn require_within(&self, bytes: usize, things: &str) -> Result<()> {
        if bytes > self.limits.memory_bytes() { Err(too_many(things, self.limits.memory)) } else { Ok(()) }
    }

    /// Whether a group is drawn from every cell of the world.
    #[inline]
    fn is_all_cells(&self, id: GroupId) -> bool {
        matches!(self.groups[id], Group { members: Members::Cells, view: None, listed: None, .. })
    }

    /// The search behind a group of agents that is seen from somewhere.
    #[inline(always)]
    fn search_of(&self, group: GroupId) -> Option<Search<'_>> {
        let Group { members: Members::Agents(kind), view: Some(ref view), listed: None, .. } =
            self.groups[group]
        else {
            return None;
        };
        Some(view.search(&self.kinds[kind]))
    }

    /// The row or the cell that a group leaves out.
    #[inline]
    fn asker(&self, id: GroupId) -> u32 {
        self.groups[id].view.as_ref().map_or(NOBODY, |view| view.asker)
    }

    #[inline]
    fn radius(&self, group: GroupId) -> f64 {
        self.groups[group].view.as_ref().map_or(f64::INFINITY, |view| view.radius)
    }

    /// One member, as a search from the group's viewpoint would give it.
    pub fn way_to(&self, world: &World, id: GroupId, index: u32) -> SearchResult {
        self.groups[id].way_to(world, index)
    }

    /// The kind and the asker of a group that distance does not limit.
    #[inline]
    fn unbounded(&self, world: &World, group: &Group) -> Option<(&Kind, u32)> {
        let (None, Members::Agents(kind)) = (group.listed, group.members) else { return None };
        let limited = |view: &Viewpoint| view.radius.is_finite() && world.geometry().kind != SpaceKind::None;
        let asker = group.view.as_ref().map_or(NOBODY, |view| view.asker);
        (!group.view.as_ref().is_some_and(limited)).then(|| (&self.kinds[kind], asker))
    }

    fn viewpoint(&self, group: GroupId) -> Result<Viewpoint> {
        self.groups[group].view.ok_or_else(|| {
            Error::new("a group of the whole world has no place to measure from")
                .note("ask an agent or a cell instead, as in me:nearby(kind)")
        })
    }
}

#[cold]
#[inline(never)]
fn too_many(things: &str, limit: u64) -> Error {
    Error::new(format!("one callback has made more than {limit} MiB of {things}"))
        .note("check for a loop that never ends, or move the work into a species' `step`")
        .over_limit("memory", limit)
}
