//! What one agent does in a tick, and what is done to it, as the probes of `rewrite/probes.rs` report it.

use std::sync::Arc;

use super::host::Actor;
use crate::base::{Row, Stream, Value};
use crate::space::Occupants;
use crate::world::{RowStore, World};

/// A longer turn is cut short.
const MOST_STEPS: usize = 5000;
const MOST_VALUES: usize = 24;
const MOST_DRAWS: usize = 24;
const MOST_MEMBERS: usize = 500;

/// A script as Lua names it, and a line of it.
pub type Place = (Arc<str>, usize);

/// One run of a line.
#[derive(Default)]
pub struct Step {
    pub phase: &'static str,
    pub place: Place,
    /// Each with its label.
    pub values: Vec<(String, String)>,
    pub draws: Vec<f64>,
    pub agents: Vec<u64>,
    pub cells: Vec<u32>,
}

pub struct Change {
    pub phase: &'static str,
    pub field: String,
    /// Before, and after.
    pub values: [Value; 2],
    /// Whose turn it was: a species and an id.
    pub by: Option<(usize, u64)>,
    pub place: Option<Place>,
    /// How many steps had begun.
    pub steps_before: usize,
}

#[derive(Default)]
pub struct Tracer {
    /// 0 while only breakpoints are looked for.
    pub id: u64,
    pub phase: &'static str,
    pub species: Option<usize>,
    pub steps: Vec<Step>,
    pub is_cut_short: bool,
    pub changes: Vec<Change>,
    /// The first breakpoint that was reached, and whose turn it was.
    pub hit: Option<(Place, Option<u64>)>,

    /// It holds for one task.
    row: Option<Row>,
    /// `alive`, `pos`, `vel`, `species`, and then the declared fields.
    held: Vec<Value>,
    /// The last probe of this turn, and whose the turn is.
    last: Option<(Place, Actor)>,
    is_recording: bool,
    /// As it was at the last probe.
    stream: Option<Stream>,
}

/// The row that is being changed in a simultaneous step, and where its copy is.
pub type Buffered<'a> = Option<(Row, &'a RowStore, Row)>;

impl Tracer {
    pub fn of(id: u64, world: &World) -> Self {
        let mut tracer = Self { id, ..Self::default() };
        tracer.between_tasks(world);
        tracer.changes.clear();
        tracer
    }

    /// Rows may move between tasks, and the engine makes changes of its own.
    pub fn between_tasks(&mut self, world: &World) {
        self.end_turn(world, None);
        self.row = None;
    }

    pub fn end_turn(&mut self, world: &World, buffered: Buffered<'_>) {
        self.look_for_changes(world, buffered);
        (self.last, self.stream, self.is_recording) = (None, None, false);
    }

    /// A probe has been reached. Says whether its values are wanted.
    pub fn pass(
        &mut self,
        (world, buffered): (&World, Buffered<'_>),
        (actor, stream): (Actor, &Stream),
        (script, line): (&[u8], usize),
        begins_line: bool,
    ) -> bool {
        self.look_for_changes(world, buffered);
        let known = self.last.as_ref().map(|((name, _), _)| name).filter(|name| name.as_bytes() == script);
        let place = (known.cloned().unwrap_or_else(|| String::from_utf8_lossy(script).into()), line);
        let is_new = begins_line || self.last.as_ref().is_none_or(|(last, _)| *last != place);
        self.note_draws(stream);

        self.is_recording = matches!(actor, Actor::Agent(row) if Some(row) == self.row);
        if self.is_recording && is_new {
            self.is_cut_short |= self.steps.len() == MOST_STEPS;
            if !self.is_cut_short {
                self.steps.push(Step { phase: self.phase, place: place.clone(), ..Step::default() });
            }
        }
        self.is_recording &= !self.is_cut_short;
        self.stream = self.is_recording.then(|| stream.clone());
        self.last = Some((place, actor));
        self.is_recording
    }

    /// Gives the present step the draws since the last probe.
    pub fn note_draws(&mut self, now: &Stream) {
        if let (Some(stream), Some(step)) = (&mut self.stream, self.steps.last_mut()) {
            while stream != now && step.draws.len() < MOST_DRAWS {
                step.draws.push(stream.unit());
            }
        }
    }

    fn step(&mut self) -> Option<&mut Step> {
        self.steps.last_mut().filter(|_| self.is_recording)
    }

    pub fn add_value(&mut self, label: &str, text: &str) {
        let value = (label.to_owned(), text.to_owned());
        if let Some(step) = self.step().filter(|step| step.values.len() < MOST_VALUES)
            && !step.values.contains(&value)
        {
            step.values.push(value);
        }
    }

    /// Notes agents, by their rows, or cells that the present step has found.
    pub fn add_members(&mut self, world: &World, members: &[u32], are_cells: bool) {
        let own = self.id;
        let Some(step) = self.step() else { return };
        for &member in members.iter().take(MOST_MEMBERS) {
            if are_cells {
                add_once(&mut step.cells, member);
            } else if world.agents.id(member) != own {
                add_once(&mut step.agents, world.agents.id(member));
            }
        }
    }

    fn look_for_changes(&mut self, world: &World, buffered: Buffered<'_>) {
        if self.row.is_none() && (1..world.agents.next_id()).contains(&self.id) {
            self.row = world.agents.find_even_if_dead(self.id);
        }
        let (store, row): (&RowStore, Row) = match (self.row, buffered) {
            (Some(row), None) => (&world.agents, row),
            (Some(row), Some((changing, store, copy))) if row == changing => (store, copy),
            // The world does not show a simultaneous step's changes until all have made theirs.
            _ => return,
        };
        let (header, record) = (store.header(row), store.record(row));
        let species = usize::from(header.species);
        let former = self.species.replace(species).filter(|&former| former != species);
        let fields = &world.blueprint.species[species].layout.fields;
        let own =
            [Value::Boolean(header.alive != 0), Value::Vec(header.position), Value::Vec(header.velocity)];
        let name = Value::Text(world.blueprint.species[species].name.as_str().into());
        let values = own.into_iter().chain([name]).chain(fields.iter().map(|field| record.get(field)));
        if let Some(former) = former {
            // What it has kept is compared with what it had.
            let (had, layout) = (self.held.split_off(4), &world.blueprint.species[former].layout);
            let before = |name: &str| layout.position(name).map_or(Value::Nil, |index| had[index].clone());
            self.held.extend(fields.iter().map(|field| before(&field.name)));
        }
        if self.held.is_empty() {
            self.held = values.collect();
            // It has just been born.
            self.held[0] = Value::Boolean(false);
            return self.look_for_changes(world, buffered);
        }

        let names = ["alive", "pos", "vel", "species"]
            .into_iter()
            .chain(fields.iter().map(|field| field.name.as_str()));
        for ((held, value), name) in self.held.iter_mut().zip(values).zip(names) {
            if !is_same(held, &value) && self.changes.len() < MOST_STEPS {
                let by = self.last.as_ref().and_then(|(_, actor)| match *actor {
                    Actor::Agent(row) => Some((world.agents.species(row), world.agents.id(row))),
                    _ => None,
                });
                self.changes.push(Change {
                    phase: self.phase,
                    field: name.to_owned(),
                    values: [std::mem::replace(held, value.clone()), value],
                    by,
                    place: self.last.as_ref().map(|(place, _)| place.clone()),
                    steps_before: self.steps.len(),
                });
            }
        }
    }
}

/// A list that is still shared need not be gone through.
fn is_same(held: &Value, value: &Value) -> bool {
    match (held, value) {
        (Value::List(held), Value::List(items)) if std::ptr::eq(&**held, &**items) => true,
        (Value::Map(held), Value::Map(entries)) if std::ptr::eq(&**held, &**entries) => true,
        _ => held == value,
    }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if items.len() < MOST_MEMBERS && !items.contains(&item) {
        items.push(item);
    }
}
