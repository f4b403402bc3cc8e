//! The structs that Lua reads and writes in place, and their declarations in C.

use std::alloc::Layout;
use std::mem::offset_of;
use std::ptr;

use crate::base::{Error, Row, Stream, Value};
use crate::query::{Cursor, WATCHED_SLOTS, Watched};
use crate::space::{NOBODY, Node, Upkeep};
use crate::world::{Header, MOST_LAYERS};

#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Loading = 0,
    ReadWrite = 1,
    Simultaneous = 2,
    ReadOnly = 3,
}

impl Mode {
    /// Why a script may not do this now.
    #[cold]
    pub fn refusal(self, action: &str) -> Error {
        match self {
            Self::Loading | Self::ReadWrite => {
                Error::new("there is no world, and no chance, while a script is loading")
                    .note("move this into a callback such as `init` or `step`")
            }
            Self::Simultaneous => Error::new(format!("a simultaneous step cannot {action}"))
                .note("there an agent may change only itself; do this in `interact`, which runs afterwards"),
            Self::ReadOnly => {
                Error::new(format!("a metric, a layer's rule, a look or a display cannot {action}"))
                    .note("it may only read the world")
            }
        }
    }
}

/// What Lua reads without a call.
///
/// Lua writes through `rows`, `wide_words`, `own`, `state`, `layers`, `changes` and `upkeep` only in
/// [`Mode::ReadWrite`], where the world is borrowed exclusively. It also writes through `own` in
/// [`Mode::Simultaneous`], where that leads into the write buffer.
#[repr(C)]
pub struct Shared {
    pub rows: *const f64,
    /// The row of `own_row`. In a simultaneous step, its private copy.
    pub own: *const f64,
    pub state: *const f64,
    /// The texts, lists and maps of the agents, of the private copy and of the world. Lua only reads them, but for
    /// a number in a list or a map that nothing else shares.
    pub heap: *const Value,
    pub own_heap: *const Value,
    pub state_heap: *const Value,
    /// The fields of wide species.
    pub wide_words: *const f64,
    pub wide_heap: *const Value,
    pub layers: [*const f64; MOST_LAYERS],
    /// By species, how many are alive.
    pub living: *const usize,
    /// By species, on a board. Lua reads it only in [`Mode::ReadWrite`].
    pub upkeep: *const Upkeep,
    /// The rows of a [`RowQueue`](super::row_queue::RowQueue), their streams, and by species, who acts.
    pub queued: *const Row,
    pub streams: *const Stream,
    pub acts: *const bool,
    /// The place in that queue after the present turn, and how far Lua may begin turns by itself: see `lua/queue.lua`.
    pub next_queued: u32,
    pub queue_end: u32,
    pub turns_taken: u64,
    /// A group that Lua has only noted: see `lua/cellmates.lua`.
    pub cellmates: Cellmates,
    /// The members of the loops over groups, and how far each loop has come.
    pub listed: *mut u32,
    pub cursors: *mut Cursor,
    pub cursor_count: u32,
    /// By a field's slot, round and round: whether the engine must be told of a change to it.
    pub watched: [bool; WATCHED_SLOTS],
    /// The same for any layer.
    pub watches_cells: bool,
    /// The same for `pos` and `vel`.
    pub watches_moves: bool,
    /// By layer: whether it may have changed since a path was last asked for.
    pub written_layers: [bool; MOST_LAYERS],
    /// A group whose size is `cached_count` while `changes` is `cached_at`. Lua then need not make a call, across
    /// which LuaJIT would have to allocate every vec in hand.
    pub cached_group: usize,
    pub cached_at: u64,
    pub changes: *const u64,
    /// What a call gives besides its one number.
    pub text: *const u8,
    pub text_length: f64,
    pub out: [f64; 4],
    pub tick: f64,
    /// Within a timer, the exact time at which it fell due.
    pub time: f64,
    /// Differs from one turn to the next.
    pub turn: f64,
    /// What this turn draws from. `lua/native.lua` moves it on too.
    pub stream: Stream,
    pub cached_count: u32,
    /// Where the last key was found in a map. The next is often there, or just after.
    pub last_entry: u32,
    /// How many of the spare tables this turn has taken, and how many are fit to take: see `lua/sequences.lua`.
    pub tables_taken: u32,
    pub tables_kept: u32,
    pub fuel: i32,
    /// What each turn begins with.
    pub fuel_budget: i32,
    /// Whether this turn may have left the engine something to clear.
    pub has_called: i32,
    /// Written after the calls that leave nothing, and never read: see `native.ok`.
    pub fence: i32,
    pub row_count: u32,
    pub buffered_row: Row,
    /// The species whose turn it is.
    pub species: u32,
    pub mode: Mode,
    /// Whose turn it is, if an agent's. Lua uses it as that agent's handle.
    pub own_row: Row,
}

/// Those of a kind who stand on the asker's own cell.
#[repr(C)]
pub struct Cellmates {
    /// The one in which it was noted.
    pub turn: f64,
    pub cell: u32,
    pub kind: u32,
    pub asker: Row,
    /// The handle of their group in the engine, or 0 until a call has needed that.
    pub group: u32,
}

impl Cellmates {
    /// What Lua holds for them. No turn can make so many other groups.
    pub const HANDLE: usize = i32::MAX as usize;
}

impl Shared {
    pub const NO_WORLD: Self = Self {
        rows: ptr::null(),
        own: ptr::null(),
        state: ptr::null(),
        heap: ptr::null(),
        own_heap: ptr::null(),
        state_heap: ptr::null(),
        wide_words: ptr::null(),
        wide_heap: ptr::null(),
        layers: [ptr::null(); MOST_LAYERS],
        living: ptr::null(),
        upkeep: ptr::null(),
        queued: ptr::null(),
        acts: ptr::null(),
        next_queued: 0,
        queue_end: 0,
        streams: ptr::null(),
        turns_taken: 0,
        cellmates: Cellmates { turn: -1.0, cell: 0, kind: 0, asker: NOBODY, group: 0 },
        listed: ptr::null_mut(),
        cursors: ptr::null_mut(),
        cursor_count: 0,
        watched: [false; WATCHED_SLOTS],
        watches_cells: false,
        watches_moves: false,
        written_layers: [true; MOST_LAYERS],
        cached_group: 0,
        cached_at: 0,
        changes: ptr::null(),
        text: ptr::null(),
        text_length: 0.0,
        out: [0.0; 4],
        tick: 0.0,
        time: 0.0,
        turn: 0.0,
        stream: Stream::UNSEEDED,
        cached_count: 0,
        last_entry: 0,
        tables_taken: 0,
        tables_kept: 0,
        fuel: 0,
        fuel_budget: 0,
        has_called: 0,
        fence: 0,
        row_count: 0,
        buffered_row: NOBODY,
        species: 0,
        mode: Mode::Loading,
        own_row: NOBODY,
    };

    /// Whether a row is the one that a simultaneous step is writing a private copy of.
    #[inline(always)]
    pub fn is_buffered(&self, row: Row) -> bool {
        row == self.buffered_row && row != NOBODY
    }

    #[cold]
    pub fn watch(&mut self, watched: Watched) {
        (self.watched, self.watches_cells, self.watches_moves) =
            (watched.slots(), watched.cells, watched.moves);
    }
}

/// A field of a Rust struct, as C declares it.
pub struct Member {
    pub declaration: &'static str,
    pub offset: usize,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test compares it with LuaJIT's"))]
    pub size: usize,
}

fn size_of_field<S, T>(_: fn(&S) -> &T) -> usize {
    size_of::<T>()
}

/// The members of a struct, in Rust's order. It does not compile unless every field is given.
macro_rules! members {
    ($type:ident { $($field:ident: $declaration:literal),* $(,)? }) => {{
        let _ = |$type { $($field: _),* }: $type| ();
        let mut members = vec![$(Member {
            declaration: $declaration,
            offset: offset_of!($type, $field),
            size: size_of_field(|whole: &$type| &whole.$field),
        }),*];
        members.sort_by_key(|member| member.offset);
        members
    }};
}

/// Those of `struct shared`.
pub fn shared_members() -> Vec<Member> {
    members!(Shared {
        rows: "struct row *rows",
        own: "struct row *own",
        state: "double *state",
        heap: "struct value *heap",
        own_heap: "struct value *own_heap",
        state_heap: "struct value *state_heap",
        wide_words: "double *wide_words",
        wide_heap: "struct value *wide_heap",
        layers: "double *layers[64]",
        living: "int64_t *living",
        upkeep: "struct upkeep *upkeep",
        queued: "int32_t *queued",
        acts: "uint8_t *acts",
        next_queued: "int32_t next_queued",
        queue_end: "int32_t queue_end",
        streams: "uint64_t *streams",
        turns_taken: "uint64_t turns_taken",
        cellmates: "struct cellmates cellmates",
        listed: "int32_t *listed",
        cursors: "struct cursor *cursors",
        cursor_count: "int32_t cursor_count",
        watched: "uint8_t watched[64]",
        watches_cells: "uint8_t watches_cells",
        watches_moves: "uint8_t watches_moves",
        written_layers: "uint8_t written_layers[64]",
        cached_group: "struct group *cached_group",
        cached_at: "uint64_t cached_at",
        changes: "uint64_t *changes",
        text: "const char *text",
        text_length: "double text_length",
        out: "double x, y, z, w",
        tick: "double tick",
        time: "double time",
        turn: "double turn",
        stream: "uint64_t stream",
        cached_count: "int32_t cached_count",
        last_entry: "int32_t last_entry",
        tables_taken: "int32_t tables_taken",
        tables_kept: "int32_t tables_kept",
        fuel: "int32_t fuel",
        fuel_budget: "int32_t fuel_budget",
        has_called: "int32_t has_called",
        fence: "int32_t fence",
        row_count: "int32_t row_count",
        buffered_row: "int32_t buffered_row",
        species: "int32_t species",
        mode: "int32_t mode",
        own_row: "int32_t own_row",
    })
}

/// Those of `struct row` that come before the declared fields.
pub fn header_members() -> Vec<Member> {
    members!(Header {
        position: "double x, y, z",
        velocity: "double vx, vy, vz",
        id: "double id",
        born: "double born",
        generation: "uint32_t generation",
        species: "uint16_t species",
        alive: "uint16_t alive",
    })
}

/// Those of `struct cursor`.
pub fn cursor_members() -> Vec<Member> {
    members!(Cursor {
        start: "int32_t start",
        next: "int32_t next",
        end: "int32_t stop",
        sort: "int32_t sort",
        kind: "int32_t kind",
        unlisted: "int32_t unlisted",
        opened_at: "uint64_t opened_at",
    })
}

/// Those of `struct cellmates`.
pub fn cellmates_members() -> Vec<Member> {
    members!(Cellmates {
        turn: "double turn",
        cell: "int32_t cell",
        kind: "int32_t kind",
        asker: "int32_t asker",
        group: "int32_t group",
    })
}

/// Those of `struct upkeep`.
pub fn upkeep_members() -> Vec<Member> {
    members!(Upkeep {
        nodes: "struct node *nodes",
        counts: "int32_t *counts",
        occupants: "int32_t *occupants",
        present: "uint8_t *present",
        taken: "uint8_t *taken",
        clearances: "uint8_t *clearances",
        keeps_more: "uint8_t keeps_more"
    })
}

/// Those of `struct node`.
pub fn node_members() -> Vec<Member> {
    members!(Node { next: "int32_t next", previous: "int32_t previous" })
}

/// `struct shared` and what it leads to, in C. It is padded to hold a `whole` that begins with it.
pub fn declarations(whole: Layout) -> String {
    let parts = [
        ("cursor", cursor_members()),
        ("node", node_members()),
        ("upkeep", upkeep_members()),
        ("cellmates", cellmates_members()),
    ];
    let parts = parts.map(|(name, members)| format!("struct {name} {{ {} }};", c_body(&members))).concat();
    let (shared, rest) = (c_body(&shared_members()), whole.size() - size_of::<Shared>());
    let alignment = whole.align();
    format!(
        "{parts} struct shared {{ {shared} uint64_t rest[{}]; }} __attribute__((aligned({alignment})));",
        rest.div_ceil(8)
    )
}

/// What stands between the braces of a C struct.
pub fn c_body(members: &[Member]) -> String {
    members.iter().flat_map(|member| [member.declaration, ";"]).collect()
}
