//! The engine's side of one VM: whose turn it is, and what that turn has made so far.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::calls::player::Appearance;
use super::profile::TurnTimer;
use crate::base::random::StreamKey;
use crate::base::{Error, Limits, Result, Row, Stream, Value, Vec3, words};
use crate::landscape::Tree;
use crate::query::Groups;
use crate::schema::{Heard, Shown};
use crate::space::{NOBODY, SpaceKind};
use crate::tick::Contacts;
use crate::world::{Header, LogEntry, RowStore, World, WriteBuffer};

#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Loading = 0,
    Free = 1,
    OwnOnly = 2,
    ReadOnly = 3,
}

impl Mode {
    /// Why a script may not do this now.
    #[cold]
    pub fn refusal(self, action: &str) -> Error {
        match self {
            Self::Loading | Self::Free => {
                Error::new("there is no world, and no chance, while a script is loading")
                    .note("move this into a callback such as `init` or `step`")
            }
            Self::OwnOnly => Error::new(format!("a simultaneous step cannot {action}"))
                .note("there an agent may change only itself; do this in `interact`, which runs afterwards"),
            Self::ReadOnly => {
                Error::new(format!("a metric, a layer's rule, a look or a display cannot {action}"))
                    .note("it may only read the world")
            }
        }
    }
}

/// What Lua reads without a call. `struct shared` in `lua/native.lua` mirrors it.
#[repr(C)]
pub struct Shared {
    pub rows: *mut f64,
    /// The row of `own_row`. In a simultaneous step, its private copy.
    pub own: *mut f64,
    pub state: *mut f64,
    /// The members of the loops over groups.
    pub listed: *mut u32,
    /// A group whose size is `count` while `changes` is `counted_at`. Lua then need not make a call, across
    /// which LuaJIT would have to allocate every vec in hand.
    pub counted: usize,
    pub counted_at: u64,
    pub changes: *const u64,
    /// What a call gives besides its one number.
    pub text: *const u8,
    pub text_length: f64,
    pub out: [f64; 4],
    pub tick: f64,
    pub count: u32,
    pub fuel: i32,
    pub row_count: u32,
    pub buffered_row: Row,
    /// The species whose turn it is.
    pub species: u32,
    pub mode: Mode,
    /// Whose turn it is, if an agent's. Lua uses it as that agent's handle.
    pub own_row: Row,
}

/// Whose turns are still to come.
#[derive(Default)]
pub enum Queue {
    #[default]
    Empty,
    /// `acts` says, by species, who has the callback.
    Rows {
        rows: Vec<Row>,
        acts: Vec<bool>,
    },
    /// The same, kept apart so that only a profile pays for timing.
    TimedRows {
        rows: Vec<Row>,
        acts: Vec<bool>,
    },
    /// Every row of the species that `acts` marks, which the threads take in blocks from `claimed` on.
    Parallel {
        acts: Vec<bool>,
        claimed: Arc<AtomicUsize>,
        block_end: usize,
    },
    /// The same on one thread, in a given order.
    Buffered(Vec<Row>),
    /// Living agents whose `display` is to run.
    Display(Vec<Row>),
    Contacts(Contacts),
    Cells {
        layer: usize,
    },
    /// Values of an earlier type, each with its holder.
    Conversions(Vec<(Row, Value)>),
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
    pub turns_taken: u64,
    pub actor: Actor,
    pub key: StreamKey,
    pub stream: Stream,
    pub groups: Groups,
    pub write_buffer: WriteBuffer,
    /// Values on their way from Lua.
    pub stack: Vec<Value>,

    /// Keep what Lua is reading alive: one value, and a list or map that it is copying.
    pub held: Value,
    pub container: Value,
    /// A layer's next values.
    pub results: Vec<f64>,
    /// Lines printed, each with the [`Self::turn`] that printed it.
    pub printed: Vec<(u64, String)>,
    pub printed_bytes: usize,
    /// The same for what a simultaneous step logs.
    pub logged: Vec<(u64, LogEntry)>,
    pub heard: Vec<Heard>,
    /// What the last search for trees found.
    pub trees: Vec<Tree>,
    pub shown: Vec<Shown>,
    pub appearances: Vec<Appearance>,
    pub fault: Option<Error>,
    /// Bytes put into lists, maps and text since they were last added up.
    pub unchecked_bytes: usize,
    /// Times turns, in a profile.
    pub timer: Option<TurnTimer>,
    fuel_budget: i32,
}

impl Host {
    pub fn new(limits: Limits) -> Self {
        let key = StreamKey::default();
        Self {
            shared: Shared {
                rows: ptr::null_mut(),
                own: ptr::null_mut(),
                state: ptr::null_mut(),
                listed: ptr::null_mut(),
                counted: 0,
                counted_at: 0,
                changes: ptr::null(),
                text: ptr::null(),
                text_length: 0.0,
                out: [0.0; 4],
                tick: 0.0,
                count: 0,
                fuel: 0,
                row_count: 0,
                buffered_row: NOBODY,
                species: 0,
                mode: Mode::Loading,
                own_row: NOBODY,
            },
            limits,
            queue: Queue::Empty,
            position: 0,
            turns_taken: 0,
            actor: Actor::Nobody,
            key,
            stream: key.stream(0),
            groups: Groups::default(),
            write_buffer: WriteBuffer::default(),
            stack: Vec::new(),

            held: Value::Nil,
            container: Value::Nil,
            results: Vec::new(),
            printed: Vec::new(),
            printed_bytes: 0,
            logged: Vec::new(),
            heard: Vec::new(),
            trees: Vec::new(),
            shown: Vec::new(),
            appearances: Vec::new(),
            fault: None,
            unchecked_bytes: 0,
            timer: None,
            fuel_budget: 0,
        }
    }

    /// Sets the work for the next run of Lua, and the family of streams that it draws from.
    pub fn prepare(&mut self, queue: Queue, key: StreamKey) {
        (self.queue, self.key, self.position, self.turns_taken) = (queue, key, 0, 0);
    }

    pub fn enter(&mut self, world: Option<&World>, mode: Mode) {
        // A callback may visit every agent or cell, so a larger world gives it more fuel.
        let mut size = 0;
        if let Some(world) = world {
            self.see_rows(world);
            self.shared.state = world.state_words.as_ptr().cast_mut();
            self.shared.changes = world.changes();
            self.shared.tick = world.tick as f64;
            let has_cells = world.geometry().kind != SpaceKind::Continuous || !world.layers.is_empty();
            size =
                world.agents.rows_in_use() + usize::from(has_cells) * world.geometry().lattice.cell_count();
        }
        self.fuel_budget = (self.limits.fuel + 100 * size as u64).min(i32::MAX as u64) as i32;
        self.shared.mode = mode;
        self.fault = None;
        self.begin_turn(Actor::Nobody, self.key.stream(0));
    }

    pub fn leave(&mut self) {
        self.shared.mode = Mode::Loading;
        (self.shared.row_count, self.shared.counted) = (0, 0);
        (self.shared.buffered_row, self.shared.own_row) = (NOBODY, NOBODY);
    }

    /// Called whenever the rows may have moved.
    #[inline]
    pub fn see_rows(&mut self, world: &World) {
        self.shared.rows = world.agents.address();
        self.shared.row_count = world.agents.row_count() as u32;
        self.shared.own = self.shared.rows.wrapping_add(self.shared.own_row as usize * world.agents.width());
    }

    #[inline]
    pub fn begin_turn(&mut self, actor: Actor, stream: Stream) {
        (self.actor, self.stream, self.shared.fuel) = (actor, stream, self.fuel_budget);
        self.groups.clear();
        self.shared.counted = 0;
        // It holds something only after a script has caught an error.
        if !self.stack.is_empty() {
            self.drop_leftovers();
        }
    }

    #[cold]
    fn drop_leftovers(&mut self) {
        self.stack.clear();
    }

    /// Puts the turns of a simultaneous step in an order that depends on neither threads nor storage.
    pub fn turn(&self, world: Option<&World>) -> u64 {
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
    pub fn give_vector(&mut self, vector: Vec3) {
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
        let fuel_budget = words::grouped(self.fuel_budget as u64);
        Error::new(format!("this code did not finish within {fuel_budget} steps"))
            .with_hint("does it ever end?")
            .over_limit("fuel", self.limits.fuel)
    }

    #[cold]
    pub fn fail(&mut self, error: Error) -> f64 {
        let message = self.fault.insert(error).message();
        (self.shared.text, self.shared.text_length) = (message.as_ptr(), message.len() as f64);
        f64::NAN
    }
}
