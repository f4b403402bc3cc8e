//! The border between Lua's compiled code and the engine.
//!
//! A VM owns one [`Context`]. While Lua runs, nothing in Rust holds a reference to it, and each
//! call from Lua borrows it for that call alone. No call runs Lua, so calls never nest.
#![allow(unsafe_code, reason = "LuaJIT's FFI calls C functions with raw pointers")]

use std::alloc::Layout;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use mlua::{Lua, LuaOptions, StdLib};

use super::allocator::BlockCache;
use super::host::Host;
use super::shared::{self, Cellmates, Mode};
use crate::base::{Error, Result};
use crate::world::World;

/// What a VM may do to the world while it runs.
pub enum Access<'a> {
    /// There is no world yet.
    Loading,
    ReadWrite(&'a mut World),
    /// An agent may change only itself.
    Simultaneous(&'a World),
    ReadOnly(&'a World),
}

/// The world, for as long as [`Bridge::lend`] runs.
pub struct WorldRef {
    world: *const World,
    mode: Mode,
}

impl WorldRef {
    const NONE: Self = Self { world: ptr::null(), mode: Mode::Loading };

    #[inline]
    pub fn read(&self) -> Result<&World> {
        // SAFETY: the pointer is null except within `lend`, which holds a borrow of the world.
        unsafe { self.world.as_ref() }.ok_or_else(|| self.mode.refusal(""))
    }

    /// `action` says, for the error, what the script tried: "kill".
    #[inline]
    pub fn write(&mut self, action: &str) -> Result<&mut World> {
        if self.mode != Mode::ReadWrite {
            return Err(self.mode.refusal(action));
        }
        // SAFETY: the mode is `ReadWrite` only while `lend` holds an exclusive borrow, which the pointer came from.
        Ok(unsafe { &mut *self.world.cast_mut() })
    }
}

/// The host comes first, so that Lua sees its shared part at this address.
#[repr(C)]
pub struct Context {
    host: Host,
    world_ref: WorldRef,
}

/// A Lua state and the context that it calls into.
pub struct Bridge {
    /// Before `lua`, so that it is dropped first.
    cache: BlockCache,
    pub lua: Lua,
    /// It lies within a C struct that Lua holds, where a JIT trace reaches any member with one instruction.
    context: NonNull<Context>,
}

/// The key of that struct in Lua's registry.
const SHARED: &str = "shared";

// SAFETY: the bridge alone owns the context and the cache. Their raw pointers lead into it, or into a
// world that is lent for one call on one thread.
unsafe impl Send for Bridge {}

impl Bridge {
    pub fn new(host: Host) -> mlua::Result<Self> {
        let libraries = StdLib::ALL_SAFE | StdLib::FFI | StdLib::DEBUG | StdLib::JIT;
        // SAFETY: `ffi` and `debug` are for the prelude. Scripts get an environment without them.
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::new()) };
        let make = "local ffi = require('ffi') ffi.cdef(...) return ffi.new('struct shared')";
        let room: mlua::Value = lua.load(make).call(shared::declarations(Layout::new::<Context>()))?;
        let context = NonNull::new(room.to_pointer().cast_mut().cast::<Context>())
            .ok_or_else(|| mlua::Error::runtime("a C struct has no address"))?;
        lua.set_named_registry_value(SHARED, room)?;
        // SAFETY: the struct has a context's size and alignment. Lua never moves it, and keeps it until it closes.
        unsafe { context.write(Context { host, world_ref: WorldRef::NONE }) };
        // SAFETY: the bridge owns both, and drops the cache first.
        let cache = unsafe { BlockCache::new(&lua) };
        Ok(Self { cache, lua, context })
    }

    /// The context, as Lua's `struct shared`.
    pub fn shared(&self) -> mlua::Result<mlua::Value> {
        self.lua.named_registry_value(SHARED)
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
        // SAFETY: Lua is not running yet, and this borrow ends before it does.
        let Context { host, world_ref } = unsafe { self.context.as_mut() };
        *world_ref = match access {
            Access::Loading => WorldRef::NONE,
            Access::ReadWrite(world) => {
                host.expose_mut(world);
                WorldRef { world: ptr::from_mut(world), mode: Mode::ReadWrite }
            }
            Access::Simultaneous(world) => {
                host.expose(world);
                WorldRef { world, mode: Mode::Simultaneous }
            }
            Access::ReadOnly(world) => {
                host.expose(world);
                WorldRef { world, mode: Mode::ReadOnly }
            }
        };
        host.shared.changes = World::changes_ptr(world_ref.world);
        host.enter(world_ref.read().ok(), world_ref.mode);

        let _loan = Loan(self.context);
        self.cache.during(run)
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        // SAFETY: Lua is closed after this, which calls nothing: there are no finalisers.
        unsafe { self.context.drop_in_place() };
    }
}

/// Runs one call. A failure, even a panic, is kept in the host and reaches Lua as NaN.
#[inline(always)]
pub(super) fn run_call(
    context: *mut Context,
    call: impl FnOnce(&mut Host, &mut WorldRef) -> Result<f64>,
) -> f64 {
    // SAFETY: the prelude passes the address of what `Bridge::shared` gave it, and scripts see neither.
    let Context { host, world_ref } = unsafe { &mut *context };
    match catch_unwind(AssertUnwindSafe(|| call(host, world_ref))) {
        Ok(Ok(answer)) => answer,
        Ok(Err(error)) => host.fail(error),
        Err(_) => host.fail(
            Error::new("the engine failed here").note("this is a fault in Faunarium: please report it"),
        ),
    }
}

/// What a call can take from Lua.
pub trait CType {
    const NAME: &str;

    /// The same value, unless it stands for another.
    #[inline(always)]
    fn resolved(self, _: &mut Host, _: &WorldRef) -> Result<Self>
    where
        Self: Sized,
    {
        Ok(self)
    }
}

impl CType for u32 {
    /// Signed, which Lua converts to faster. -1 stands for nobody.
    const NAME: &str = "int32_t";
}

impl CType for f64 {
    const NAME: &str = "double";
}

impl CType for usize {
    /// A group, which Lua holds as a number cast to a pointer.
    const NAME: &str = "void *";

    #[inline(always)]
    fn resolved(self, host: &mut Host, world_ref: &WorldRef) -> Result<Self> {
        if self == Cellmates::HANDLE { host.cellmates(world_ref.read()?) } else { Ok(self) }
    }
}

impl CType for [u8] {
    const NAME: &str = "const char *, int32_t";
}

/// One entry in the table of calls.
pub struct Call {
    pub name: &'static str,
    /// Their C types, after the context.
    pub parameters: &'static [&'static str],
    pub address: *mut c_void,
}

impl Call {
    /// As a member of `struct calls`.
    pub fn declaration(&self) -> String {
        let parameters = [&["struct context *"], self.parameters].concat().join(", ");
        format!("double (*{})({parameters});", self.name)
    }
}

/// Defines functions that the prelude can call as `C.name(ctx, ...)`, and an `exports()` that lists them.
///
/// The C function and its declaration are both made from the Rust signature. After the host and the world,
/// each parameter is a [`CType`], but for one that may be `&[u8]`: Lua passes that as a string and its length.
/// Invoke it with round brackets, so that rustfmt formats what is inside.
macro_rules! lua_calls {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident(
            $host:tt: &mut Host,
            $world:tt: &mut WorldRef
            $(, $argument:ident: $($number:ident)? $(&[$byte:ident])?)* $(,)?
        ) -> Result<f64> $body:block
    )*) => {
        $(
            $(#[$attribute])*
            #[allow(clippy::too_many_arguments, reason = "the FFI is fast only with plain numbers")]
            fn $name(
                $host: &mut Host,
                $world: &mut WorldRef
                $(, $argument: $($number)? $(&[$byte])?)*
            ) -> Result<f64> $body
        )*

        #[allow(unsafe_code, reason = "a Lua string arrives as a pointer and a length")]
        pub fn exports() -> Vec<$crate::script::ffi::Call> {
            use $crate::script::ffi;
            vec![$({
                extern "C" fn $name(
                    context: *mut ffi::Context
                    $($(, $argument: $number)? $(, $argument: *const $byte, length: u32)?)*
                ) -> f64 {
                    $($(
                        // SAFETY: the prelude passes a string and its own length, which outlive the call.
                        let $argument: &[$byte] = unsafe { std::slice::from_raw_parts($argument, length as usize) };
                    )?)*
                    ffi::run_call(context, |host, world| {
                        $($(let $argument = <$number as ffi::CType>::resolved($argument, host, world)?;)?)*
                        self::$name(host, world $(, $argument)*)
                    })
                }
                ffi::Call {
                    name: stringify!($name),
                    parameters: &[$($(<$number as ffi::CType>::NAME)? $(<[$byte] as ffi::CType>::NAME)?),*],
                    address: $name as *mut _,
                }
            }),*]
        }
    };
}
pub(super) use lua_calls;
