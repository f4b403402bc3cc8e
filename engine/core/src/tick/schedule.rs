//! The order in which agents take their turns in one tick.

use super::Behavior;
use crate::base::{Purpose, Result, Row, SpeciesId, Stream};
use crate::query::Reader;
use crate::schema::{Callback, Species, Update};
use crate::space::Occupants;
use crate::world::{Header, World};

/// Agents that go one after another.
struct Round {
    /// Their species, if the order goes species by species.
    species: Option<SpeciesId>,
    rows: Vec<Row>,
}

pub struct Schedule {
    rounds: Vec<Round>,
    /// Those who have any of these get a turn.
    callbacks: Vec<Callback>,
    stream: Stream,
    /// Agents from this id on appeared after the last round was drawn up.
    next_id: u64,
}

impl Schedule {
    pub fn new(world: &World) -> Self {
        let callbacks = vec![Callback::Step, Callback::Interact, Callback::Touch];
        Self::drawn_up(world, callbacks, world.key(Purpose::Order).stream(0))
    }

    /// Each phase has an order of its own.
    pub fn for_phase(world: &World, phase: usize) -> Self {
        let stream = world.key(Purpose::Order).with(u64::MAX).stream(phase as u64);
        Self::drawn_up(world, vec![Callback::Phase(phase)], stream)
    }

    fn drawn_up(world: &World, callbacks: Vec<Callback>, stream: Stream) -> Self {
        let mut schedule = Self { rounds: Vec::new(), callbacks, stream, next_id: world.agents.next_id() };
        schedule.rounds = schedule.make_rounds(world, |species, rows| add_actors(world, species, rows));
        schedule
    }

    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.rounds.iter().flat_map(|round| &round.rows).copied()
    }

    pub fn run(&mut self, world: &mut World, behavior: &mut impl Behavior, callback: Callback) -> Result<()> {
        let mut current = 0;
        while let Some(round) = self.rounds.get(current) {
            let all = &world.blueprint.species;
            let species = round.species.map_or(&all[..], |only| &all[only..=only]);
            if species.iter().any(|species| takes_turns(species, callback)) {
                behavior.take_turns(world, callback, round.species, &round.rows)?;
            }
            current += 1;
            if world.blueprint.order.newborns_act_at_once {
                self.admit_newborns(world, current);
            }
        }
        Ok(())
    }

    /// Puts newborns after the rest of their species, or next if its turn is past.
    fn admit_newborns(&mut self, world: &World, next: usize) {
        let (agents, first_id) = (&world.agents, self.next_id);
        self.next_id = agents.next_id();
        let rounds = self.make_rounds(world, |species, rows| {
            let members = agents.members(species);
            rows.extend(&members[members.partition_point(|&row| agents.id(row) < first_id)..]);
        });
        for round in rounds {
            let ahead = self.rounds[next..].partition_point(|other| other.species <= round.species);
            self.rounds.insert(next + ahead, round);
        }
    }

    fn make_rounds(&mut self, world: &World, add: impl Fn(SpeciesId, &mut Vec<Row>)) -> Vec<Round> {
        let blueprint = &*world.blueprint;
        let mut rounds: Vec<Round> = Vec::new();
        for (id, species) in blueprint.species.iter().enumerate() {
            if !self.callbacks.iter().any(|&callback| takes_turns(species, callback)) {
                continue;
            }
            if blueprint.order.by_species || rounds.is_empty() {
                rounds.push(Round { species: blueprint.order.by_species.then_some(id), rows: Vec::new() });
            }
            if let Some(round) = rounds.last_mut() {
                add(id, &mut round.rows);
            }
        }
        rounds.retain(|round| !round.rows.is_empty());
        for round in &mut rounds {
            self.stream.shuffle(&mut round.rows);
            sort(world, &mut round.rows);
        }
        rounds
    }
}

/// Whether a species runs this callback one agent at a time.
pub fn takes_turns(species: &Species, callback: Callback) -> bool {
    species.has(callback) && (callback != Callback::Step || species.update == Update::Sequential)
}

/// Adds the members of a species that act in this tick.
fn add_actors(world: &World, species: SpeciesId, rows: &mut Vec<Row>) {
    let (agents, now) = (&world.agents, world.tick as f64);
    let members = agents.members(species);
    let is_older = |&row: &Row| agents.are_in_order_of_birth() && agents.header(row).born < now;
    let (older, new) = members.split_at(members.partition_point(is_older));
    rows.extend_from_slice(older);
    rows.extend(new.iter().filter(|&&row| is_ready(world, agents.header(row))));
}

/// Those placed before the agents' turn act at once, but those born then follow the usual rule.
#[inline]
pub fn is_ready(world: &World, agent: &Header) -> bool {
    agent.born < world.tick as f64 || agent.generation == 0 || world.blueprint.order.newborns_act_at_once
}

/// Sorts by the scenario's keys, keeping the shuffled order among equals.
fn sort(world: &World, rows: &mut [Row]) {
    let catalog = &world.blueprint.catalog;
    for key in world.blueprint.order.keys.iter().rev() {
        let reader = Reader::new(world, key.attribute, Some(&catalog.kinds[catalog.anyone()]));
        let mut ranked = reader.map_rows(rows, |row, number| match number {
            missing if missing.is_nan() => (f64::INFINITY, row),
            value if key.descending => (0.0 - value, row),
            value => (0.0 + value, row),
        });
        if !sort_by_counting(&ranked, rows) {
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            rows.iter_mut().zip(ranked).for_each(|(row, ranked)| *row = ranked.1);
        }
    }
}

/// The same in linear time, if the ranks are whole and close together, as ages are. Says whether they were.
fn sort_by_counting(ranked: &[(f64, Row)], rows: &mut [Row]) -> bool {
    let (mut least, mut most, mut are_whole) = (i16::MAX, i16::MIN, true);
    let mut as_whole = |&(rank, _): &(f64, Row)| {
        let whole = rank as i16;
        (least, most, are_whole) =
            (least.min(whole), most.max(whole), are_whole & (f64::from(whole) == rank));
        whole
    };
    let wholes: Vec<i16> = ranked.iter().map(&mut as_whole).collect();
    let bin = |whole: i16| usize::from(whole.abs_diff(least));
    if !are_whole || bin(most) > 4 * rows.len() {
        return false;
    }
    let mut starts = vec![0_u32; bin(most) + 2];
    wholes.iter().for_each(|&whole| starts[bin(whole) + 1] += 1);
    (1..starts.len()).for_each(|later| starts[later] += starts[later - 1]);
    for (whole, &(_, row)) in wholes.into_iter().zip(ranked) {
        rows[starts[bin(whole)] as usize] = row;
        starts[bin(whole)] += 1;
    }
    true
}
