//! The border between Lua's compiled code and the engine.
//!
//! A VM owns one [`Context`]. While Lua runs, nothing in Rust holds a reference to it, and each
//! call from Lua borrows it for that call alone. No call runs Lua, so calls never nest.
#![allow(unsafe_code, reason = "LuaJIT's FFI calls C functions with raw pointers")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use mlua::{Lua, LuaOptions, StdLib};

use super::allocator::BlockCache;
use super::calls::{cells, chance, groups, landscape, life, maths, motion, player, sound, turns, values};
use super::host::{Host, Mode};
use crate::base::{Error, Result};
use crate::world::World;

/// What a VM may do to the world while it runs.
pub enum Access<'a> {
    /// There is no world yet.
    Loading,
    Free(&'a mut World),
    /// A simultaneous step.
    OwnOnly(&'a World),
    ReadOnly(&'a World),
}

/// The world, for as long as [`Bridge::lend`] runs.
pub struct WorldRef {
    world: *mut World,
    mode: Mode,
}

impl WorldRef {
    const NONE: Self = Self { world: ptr::null_mut(), mode: Mode::Loading };

    #[inline]
    pub fn read(&self) -> Result<&World> {
        // SAFETY: the pointer is null except within `lend`, which holds a borrow of the world.
        unsafe { self.world.as_ref() }.ok_or_else(|| self.mode.refusal(""))
    }

    /// `action` says, for the error, what the script tried: "kill".
    #[inline]
    pub fn write(&mut self, action: &str) -> Result<&mut World> {
        if self.mode != Mode::Free {
            return Err(self.mode.refusal(action));
        }
        // SAFETY: the mode is `Free` only while `lend` holds an exclusive borrow of the world.
        Ok(unsafe { &mut *self.world })
    }
}

/// The host comes first, so that Lua sees its shared part at this address.
#[repr(C)]
struct Context {
    host: Host,
    world_ref: WorldRef,
}

/// A Lua state and the context that it calls into.
pub struct Bridge {
    /// Before `lua`, so that it is dropped first.
    cache: BlockCache,
    pub lua: Lua,
    context: NonNull<Context>,
}

// SAFETY: the bridge alone owns the context and the cache. Their raw pointers lead into it, or into a
// world that is lent for one call on one thread.
unsafe impl Send for Bridge {}

impl Bridge {
    pub fn new(host: Host) -> Self {
        let libraries = StdLib::ALL_SAFE | StdLib::FFI | StdLib::DEBUG | StdLib::JIT;
        // SAFETY: `ffi` and `debug` are for the prelude. Scripts get an environment without them.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::new()) };
        let context = Box::leak(Box::new(Context { host, world_ref: WorldRef::NONE }));
        // SAFETY: the bridge owns both, and drops the cache first.
        let cache = unsafe { BlockCache::new(&lua) };
        Self { cache, lua, context: context.into() }
    }

    pub fn address(&self) -> mlua::LightUserData {
        mlua::LightUserData(self.context.as_ptr().cast())
    }

    pub fn host(&mut self) -> &mut Host {
        // SAFETY: Lua calls the engine only within `lend`, which `&mut self` rules out here.
        unsafe { &mut self.context.as_mut().host }
    }

    /// Runs Lua with a world in reach.
    pub fn lend<T>(&mut self, access: Access<'_>, run: impl FnOnce() -> T) -> T {
        struct Loan(NonNull<Context>);
        impl Drop for Loan {
            fn drop(&mut self) {
                // SAFETY: Lua has returned, so no call is using the context.
                let context = unsafe { self.0.as_mut() };
                context.world_ref = WorldRef::NONE;
                context.host.leave();
            }
        }
        let (world, mode) = match access {
            Access::Loading => (ptr::null_mut(), Mode::Loading),
            Access::Free(world) => (ptr::from_mut(world), Mode::Free),
            Access::OwnOnly(world) => (ptr::from_ref(world).cast_mut(), Mode::OwnOnly),
            Access::ReadOnly(world) => (ptr::from_ref(world).cast_mut(), Mode::ReadOnly),
        };
        // SAFETY: Lua is not running yet, and this borrow ends before it does.
        let context = unsafe { self.context.as_mut() };
        context.world_ref = WorldRef { world, mode };
        context.host.enter(context.world_ref.read().ok(), mode);
        let _loan = Loan(self.context);
        self.cache.during(run)
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        // SAFETY: it came from a box. Closing Lua afterwards calls nothing: there are no finalisers.
        drop(unsafe { Box::from_raw(self.context.as_ptr()) });
    }
}

/// Runs one call. A failure, even a panic, is kept in the host and reaches Lua as NaN.
#[inline(always)]
fn answer(context: *mut Context, call: impl FnOnce(&mut Host, &mut WorldRef) -> Result<f64>) -> f64 {
    // SAFETY: the prelude passes the address that `Bridge::address` gave it, and scripts see neither.
    let Context { host, world_ref } = unsafe { &mut *context };
    match catch_unwind(AssertUnwindSafe(|| call(host, world_ref))) {
        Ok(Ok(answer)) => answer,
        Ok(Err(error)) => host.fail(error),
        Err(_) => host.fail(
            Error::new("the engine failed here").note("this is a fault in Faunarium: please report it"),
        ),
    }
}

trait CType {
    const NAME: &str;
}

impl CType for u32 {
    /// Signed, which Lua converts to faster. -1 stands for nobody.
    const NAME: &str = "int32_t";
}

impl CType for f64 {
    const NAME: &str = "double";
}

impl CType for usize {
    /// A group, which Lua holds as a pointer that leads nowhere.
    const NAME: &str = "void *";
}

/// Makes a C function of each call, and its declaration, so that the two cannot drift apart.
/// A name after `;` is a Lua string, passed as its bytes and its length.
macro_rules! calls {
    ($($module:ident { $($name:ident($($arg:ident: $type:ty),* $(; $text:ident)?))* })*) => {
        /// The fields of `struct calls`, and the addresses to put in them.
        pub fn calls() -> Vec<(String, mlua::LightUserData)> {
            vec![$($({
                extern "C" fn $name(context: *mut Context $(, $arg: $type)* $(, $text: *const u8, length: u32)?) -> f64 {
                    // SAFETY: the prelude passes a string and its own length, which outlive the call.
                    $(let $text = unsafe { std::slice::from_raw_parts($text, length as usize) };)?
                    answer(context, |host, world_ref| $module::$name(host, world_ref $(, $arg)* $(, $text)?))
                }
                let types = ["struct shared *" $(, <$type>::NAME)* $(, concat!("const char *", stringify!($text), ", int32_t"))?];
                let declaration = format!("double (*{})({});", stringify!($name), types.join(", "));
                (declaration, mlua::LightUserData($name as *mut _))
            },)*)*]
        }
    };
}

calls! {
    turns {
        next_turn()
        put(value: f64)
        out_of_fuel()
        refuse(; action)
        print(; line)
        stop(; reason)
    }
    life {
        spawn(species: u32, placed: u32, x: f64, y: f64, z: f64)
        reproduce(parent: u32, mate: u32, placed: u32, x: f64, y: f64, z: f64)
        die(row: u32; cause)
        kill(killer: u32, victim: u32; cause)
    }
    motion {
        move_by(row: u32, x: f64, y: f64, z: f64)
        move_to(row: u32, x: f64, y: f64, z: f64)
        move_along(row: u32, x: f64, y: f64, z: f64, sign: f64, length: f64)
        wander(row: u32)
        steer(row: u32, x: f64, y: f64, z: f64)
        way(row: u32, x: f64, y: f64, z: f64)
        heading(row: u32, x: f64, y: f64, z: f64)
    }
    cells {
        sense(row: u32, layer: u32)
        take(row: u32, layer: u32, amount: f64)
        deposit(row: u32, layer: u32, amount: f64)
        cell_at(x: f64, y: f64, z: f64)
        cell_beside(row: u32, x: f64, y: f64, z: f64)
        cell_place(cell: u32)
        cell_value(cell: u32, layer: u32)
        set_cell_value(cell: u32, layer: u32, value: f64)
        cell_has_room(cell: u32)
        random_vacant_cell()
    }
    groups {
        either(first: u32, second: u32)
        nearby(row: u32, kind: u32, radius: f64)
        near_cell(cell: u32, kind: u32, radius: f64)
        near_place(x: f64, y: f64, z: f64, kind: u32, radius: f64)
        everyone(kind: u32)
        cells_near(x: f64, y: f64, z: f64, radius: f64)
        all_cells()
        where_number(group: usize, attribute: u32, comparison: u32, number: f64)
        where_value(group: usize, attribute: u32, comparison: u32)
        empty(group: usize)
        copy(group: usize)
        including_self(group: usize)
        shuffled(group: usize)
        first_steps(group: usize)
        no_attribute(group: usize; name)
        count(group: usize)
        random(group: usize)
        weighted(group: usize, attribute: u32)
        nearest(group: usize)
        best(group: usize, attribute: u32, greatest: u32)
        extreme(group: usize, attribute: u32, greatest: u32)
        total(group: usize, attribute: u32)
        mean_offset(group: usize)

        quantile(group: usize, attribute: u32, share: f64)
        open(group: usize)
        open_ring(group: usize, inner: f64)
        advance(cursor: u32)
        span(cursor: u32)
        picked(group: usize, cursor: u32, end: u32)
    }
    values {
        push(tag: u32, x: f64, y: f64, z: f64; text)
        pack(count: u32, as_map: u32)
        fetch(row: u32, slot: u32)
        store(row: u32, slot: u32)
        store_gene(row: u32, field: u32)
        size(row: u32, slot: u32)
        item(row: u32, slot: u32, index: u32)
        key(row: u32, slot: u32, index: u32)
        set_item(row: u32, slot: u32, index: u32)
        insert_item(row: u32, slot: u32, index: u32)
        remove_item(row: u32, slot: u32, index: u32)
        lookup(row: u32, slot: u32)
        assign(row: u32, slot: u32)
        param(species: u32, index: u32)
        old_value()
    }
    chance {
        unit()
        below(count: f64)
        normal()
        direction()
        random_place()
        random_step()
    }
    player {
        key_held(keys: f64)
        key_pressed(keys: f64)
        key_named(; name)
        await_key()
        log(subject: u32, object: u32; text)
        color(; text)
        appear(color: f64, shade: f64, size: f64, figure: f64)
        show_text()
        show_banner()
        show_gauge(value: f64, most: f64, color: f64)
        show_bars(most: f64, color: f64)
        show_radar(x: f64, y: f64, range: f64, facing: f64)
        show_blip(x: f64, y: f64, color: f64, size: f64)
        show_scores(given: u32, score: f64)
        loop_sound(sound: u32, volume: f64, pitch: f64)
    }
    sound {
        sound_named(; name)
        sound(sound: u32, placed: u32, x: f64, y: f64, z: f64)
    }
    landscape {
        ground_height(x: f64, y: f64, z: f64)
        find_trees(x: f64, y: f64, z: f64, radius: f64)
        tree(number: u32)
    }
    maths {
        unary(function: u32, x: f64)
        pow(base: f64, exponent: f64)
        atan2(y: f64, x: f64)
    }
}
