//! The engine's side of one VM: whose turn it is, and what that turn has made so far.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::group_handles::handle_of;
use super::map_changes::{MapChanges, Place};
use super::profile::TurnTimer;
use super::row_queue::RowQueue;
use super::shared::{Cellmates, Mode, Shared};
use super::tracer::{Buffered, Tracer};
use crate::base::memo::Memo;
use crate::base::random::StreamKey;
use crate::base::{Error, Limits, Result, Row, Stream, Value, Vec3, words};
use crate::kernel::Draft;
use crate::landscape::Tree;
use crate::query::{Groups, Members, Viewpoint, Watched};
use crate::schema::{Color, Heard, Shown, Update};
use crate::space::{NOBODY, Routes, SpaceKind};
use crate::tick::Contacts;
use crate::world::{Agents, Header, LogEntry, RowStore, Timer, UserRecord, World, WriteBuffer};

pub const MOST_FUEL_TO_KEEP_TABLES: i32 = 1000;

/// What a look's functions gave for one agent. What is missing stays as the species has it.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub color: Option<Color>,
    /// A place on the look's scale of colours.
    pub shade: Option<f64>,
    pub size: Option<f64>,
    /// A shape, or after the last of those, one of the look's images.
    pub figure: Option<usize>,
}

/// Whose turns are still to come.
#[derive(Default)]
pub enum Queue {
    #[default]
    Empty,
    Rows(RowQueue),
    /// The same, kept apart so that only a profile or a trace pays for watching each turn.
    TimedRows {
        rows: Vec<Row>,
        acts: Vec<bool>,
    },
    /// Every row of the species that `acts` marks, which the threads take in blocks from `claimed` on.
    Parallel {
        acts: Vec<bool>,
        /// The rows to look at, if not all.
        listed: Option<Arc<[Row]>>,
        claimed: Arc<AtomicUsize>,
        block_end: usize,
    },
    /// The same on one thread, in a given order.
    Buffered(Vec<Row>),
    /// Living agents whose `display` is to run.
    Display(Vec<Row>),
    Contacts(Contacts),
    Timers(DueTimers),
    /// From `position` up to `end`.
    Cells {
        layer: usize,
        end: usize,
    },
    /// Values of an earlier type, each with its holder.
    Conversions(Vec<(Row, Value)>),
}

/// The timers that one task runs.
pub struct DueTimers {
    pub before: f64,
    /// The one whose turn it is, with its serial number.
    pub current: Option<(u64, Timer)>,
    /// How many have run in all, and since time last went on.
    pub counts: [u64; 2],
}

impl DueTimers {
    pub fn before(time: f64) -> Self {
        Self { before: time, current: None, counts: [0; 2] }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Actor {
    #[default]
    Nobody,
    Agent(Row),
    Cell(u32),
}

#[repr(C)]
pub struct Host {
    pub shared: Shared,
    pub limits: Limits,
    pub queue: Queue,
    /// The place in the queue after the present turn.
    pub position: usize,
    pub actor: Actor,
    pub key: StreamKey,
    pub groups: Groups,
    pub routes: Routes,
    pub write_buffer: WriteBuffer,
    /// Values on their way from Lua.
    pub stack: Vec<Value>,
    /// The bytes of text that have been pushed since it was empty.
    pub stack_bytes: usize,
    pub map_changes: BTreeMap<Place, MapChanges>,
    /// What a scenario or a command gives the agent whose `init` is running.
    pub given: Vec<Value>,

    /// Keep what Lua is reading alive: one value, and a list or map that it is copying.
    pub returned_value: Value,
    pub returned_container: Value,
    /// Lists and maps that this turn has replaced, of whose records it may still hold views.
    pub retired: Vec<Value>,
    /// A layer's next values.
    pub rule_results: Vec<f64>,
    /// The kernel that a rule is being translated into.
    pub draft: Draft,
    /// Lines printed, each with the [`Self::turn_order`] that printed it.
    pub printed: Vec<(u64, String)>,
    pub printed_bytes: usize,
    /// The same for what a simultaneous step logs.
    pub logged: Vec<(u64, LogEntry)>,
    /// And for what it records.
    pub recorded: Vec<(u64, UserRecord)>,
    /// The bytes logged and recorded in this task.
    pub logged_bytes: usize,
    pub heard: Vec<Heard>,
    /// What the last search for trees found.
    pub trees: Vec<Tree>,
    pub shown: Vec<Shown>,
    pub appearances: Vec<Appearance>,
    pub call_error: Option<Error>,
    /// Bytes put into lists, maps and text since they were last added up.
    pub unchecked_bytes: usize,
    /// Times turns, in a profile.
    pub timer: Option<TurnTimer>,
    pub tracer: Option<Box<Tracer>>,
    pub powers: Memo,
}

impl Host {
    pub fn new(limits: Limits) -> Self {
        Self {
            shared: Shared::NO_WORLD,
            limits,
            queue: Queue::Empty,
            position: 0,
            actor: Actor::Nobody,
            key: StreamKey::default(),
            groups: Groups::default(),
            routes: Routes::default(),
            write_buffer: WriteBuffer::default(),
            stack: Vec::new(),
            stack_bytes: 0,
            map_changes: BTreeMap::new(),
            given: Vec::new(),

            returned_value: Value::Nil,
            returned_container: Value::Nil,
            retired: Vec::new(),
            rule_results: Vec::new(),
            draft: Draft::default(),
            printed: Vec::new(),
            printed_bytes: 0,
            logged: Vec::new(),
            recorded: Vec::new(),
            logged_bytes: 0,
            heard: Vec::new(),
            trees: Vec::new(),
            shown: Vec::new(),
            appearances: Vec::new(),
            call_error: None,
            unchecked_bytes: 0,
            timer: None,
            tracer: None,
            powers: Memo::default(),
        }
    }

    /// Sets the work for the next run of Lua, and the family of streams that it draws from.
    pub fn prepare(&mut self, queue: Queue, key: StreamKey) {
        self.queue = queue;
        self.key = key;
        self.position = 0;
        (self.shared.next_queued, self.shared.turns_taken) = (0, 0);
    }

    pub fn enter(&mut self, world: Option<&World>, mode: Mode) {
        // A callback may visit every agent or cell, so a larger world gives it more fuel.
        let mut size = 0;
        if let Some(world) = world {
            self.shared.tick = world.tick as f64;
            self.shared.time = world.time();
            let has_cells = world.geometry().kind != SpaceKind::Continuous || !world.layers.is_empty();
            let cells = if has_cells { world.geometry().lattice.cell_count() } else { 0 };
            size = world.agents.rows_in_use() + cells;
        }
        self.end_turn();
        self.shared.fuel_budget = (self.limits.fuel + 100 * size as u64).min(i32::MAX as u64) as i32;
        self.shared.fuel = self.shared.fuel_budget;
        self.shared.mode = mode;
        self.shared.has_called = 1;
        match &self.queue {
            Queue::Rows(queue) => queue.show(&mut self.shared),
            _ => self.shared.queue_end = 0,
        }
        self.call_error = None;
        self.logged_bytes = 0;
        self.groups.forget_world(match mode {
            Mode::ReadWrite => Some(Update::Sequential),
            Mode::Simultaneous => Some(Update::Simultaneous),
            Mode::Loading | Mode::ReadOnly => None,
        });
        self.shared.watch(Watched::default());
        self.shared.written_layers.fill(true);
        self.begin_turn(Actor::Nobody, self.key.stream(0));
    }

    pub fn leave(&mut self) {
        if let (Actor::Agent(row), Queue::Rows(_)) = (&mut self.actor, &self.queue) {
            // Lua may have begun the last turn.
            *row = self.shared.own_row;
        }
        self.shared.mode = Mode::Loading;
        self.shared.row_count = 0;
        self.shared.cached_group = 0;
        (self.shared.buffered_row, self.shared.own_row) = (NOBODY, NOBODY);
    }

    /// Shows Lua a world that it may only read.
    pub fn expose(&mut self, world: &World) {
        self.shared.state = world.state_words.as_ptr();
        self.shared.state_heap = world.state_heap_values.as_ptr();
        self.shared.layers.iter_mut().zip(&world.layers).for_each(|(shown, layer)| *shown = layer.as_ptr());
        self.point_at_rows(world.agents.as_ptr(), &world.agents);
    }

    /// Shows Lua a world that it may write to.
    pub fn expose_mut(&mut self, world: &mut World) {
        self.shared.state = world.state_words.as_mut_ptr();
        self.shared.state_heap = world.state_heap_values.as_ptr();
        self.shared
            .layers
            .iter_mut()
            .zip(&mut world.layers)
            .for_each(|(shown, layer)| *shown = layer.as_mut_ptr());
        self.shared.upkeep = world.index().upkeep(&world.agents).as_ptr();
        self.follow_rows(world);
    }

    /// Called whenever the rows may have moved.
    #[inline]
    pub fn follow_rows(&mut self, world: &mut World) {
        self.point_at_rows(world.agents.as_mut_ptr(), &world.agents);
        self.shared.wide_words = world.agents.wide_words_mut_ptr();
    }

    #[inline]
    fn point_at_rows(&mut self, rows: *const f64, agents: &Agents) {
        self.shared.rows = rows;
        self.shared.heap = agents.heap_ptr();
        self.shared.living = agents.counts().as_ptr();
        (self.shared.wide_words, self.shared.wide_heap) = agents.wide_ptrs();
        self.shared.row_count = agents.row_count() as u32;
        self.shared.own = rows.wrapping_add(self.shared.own_row as usize * agents.width());
    }

    /// Called whenever the members of loops may have moved.
    #[inline]
    pub fn follow_loops(&mut self) {
        (self.shared.listed, self.shared.cursors, self.shared.cursor_count) = self.groups.loops();
    }

    /// Called whenever more may be watched.
    #[inline(always)]
    pub fn follow_watched(&mut self) {
        if let Some(watched) = self.groups.newly_watched() {
            self.shared.watch(watched);
        }
    }

    #[inline(always)]
    pub fn begin_turn(&mut self, actor: Actor, stream: Stream) {
        self.actor = actor;
        self.shared.stream = stream;
        self.end_turn();
        (self.shared.fuel, self.shared.tables_taken) = (self.shared.fuel_budget, 0);
        self.shared.turn += 1.0;
        self.groups.clear();
        (self.shared.cached_group, self.shared.cursor_count) = (0, 0);
        if self.holds_values() {
            self.drop_leftovers();
        }
    }

    /// Whether the next turn can begin with nothing to drop.
    #[inline(always)]
    pub fn has_no_leftovers(&self) -> bool {
        !self.holds_values() && self.groups.holds_no_values()
    }

    /// The stack holds some only after a script has caught an error.
    #[inline(always)]
    fn holds_values(&self) -> bool {
        self.stack.len() | self.retired.len() != 0
    }

    /// A long turn may have grown its tables so far that emptying them would be slow.
    #[inline(always)]
    fn end_turn(&mut self) {
        if self.shared.fuel < self.shared.fuel_budget - MOST_FUEL_TO_KEEP_TABLES {
            self.shared.tables_kept = 0;
        }
    }

    #[cold]
    fn drop_leftovers(&mut self) {
        self.stack.clear();
        self.retired.clear();
    }

    /// The handle of the group that Lua has noted, which is made when a call first needs it.
    #[inline(never)]
    pub fn cellmates(&mut self, world: &World) -> Result<usize> {
        let Cellmates { cell, kind, asker, ref mut group, .. } = self.shared.cellmates;
        if *group == 0 {
            let view = Viewpoint { origin: world.geometry().place_of(cell), radius: 0.0, asker };
            *group = handle_of(self.groups.create(Members::Agents(kind as usize), Some(view))?);
        }
        Ok(*group as usize)
    }

    /// Gives the tracer, if there is one, the row that a simultaneous step is changing.
    pub fn with_tracer<T>(&mut self, work: impl FnOnce(&mut Tracer, Buffered<'_>) -> T) -> Option<T> {
        let (tracer, row) = (self.tracer.as_mut()?, self.shared.buffered_row);
        let buffered =
            (row != NOBODY).then(|| self.write_buffer.open_row()).map(|(store, copy)| (row, store, copy));
        Some(work(tracer, buffered))
    }

    /// Puts the turns of a simultaneous step in an order that depends on neither threads nor storage.
    pub fn turn_order(&self, world: Option<&World>) -> u64 {
        world
            .filter(|_| self.shared.buffered_row != NOBODY)
            .map_or(0, |world| world.agents.canonical_order(self.shared.buffered_row))
    }

    /// Where an agent is to be read from: its buffered copy if it has one, otherwise the world.
    #[inline]
    pub fn source<'a>(&'a self, world: &'a World, row: Row) -> (&'a RowStore, Row) {
        if row == self.shared.buffered_row { self.write_buffer.open_row() } else { (&world.agents, row) }
    }

    #[inline]
    pub fn header<'a>(&'a self, world: &'a World, row: Row) -> &'a Header {
        let (store, row) = self.source(world, row);
        store.header(row)
    }

    #[inline]
    pub fn return_vector(&mut self, vector: Vec3) {
        vector.write_to_slice(&mut self.shared.out);
    }

    /// Charges for work done in the engine, which costs less than the same in Lua.
    #[inline]
    pub fn burn(&mut self, work: usize) -> Result<()> {
        if work < 4 {
            return Ok(());
        }
        let left = i64::from(self.shared.fuel) - (work / 4) as i64;
        if left < 0 {
            self.shared.fuel = -1;
            return Err(self.out_of_fuel());
        }
        self.shared.fuel = left as i32;
        Ok(())
    }

    #[cold]
    pub fn out_of_fuel(&self) -> Error {
        let fuel_budget = words::grouped(self.shared.fuel_budget as u64);
        Error::new(format!("this code did not finish within {fuel_budget} steps"))
            .with_hint("does it ever end?")
            .over_limit("fuel", self.limits.fuel)
    }

    #[cold]
    pub fn fail(&mut self, error: Error) -> f64 {
        // With no fuel left, `pcall` passes the error on. If it could catch a limit, the limit would change the run.
        if error.kind() == crate::base::ErrorKind::Limit {
            self.shared.fuel = -1;
        }
        let message = self.call_error.insert(error).message();
        self.shared.text = message.as_ptr();
        self.shared.text_length = message.len() as f64;
        f64::NAN
    }
}
