//! Keeps the small blocks that Lua frees, and hands them out again.
//!
//! A vec that lives across an engine call is a real allocation, so a step can make several. Every
//! block still comes from mlua's allocator, which keeps the count for the memory limit.
#![allow(unsafe_code, reason = "Lua's allocator is a C function over raw blocks")]

use std::ffi::c_void;
use std::ptr;

use mlua::ffi::{lua_Alloc, lua_State, lua_getallocf, lua_setallocf};

/// Blocks of 8, 16 and so on up to 512 bytes are kept.
const GRAIN: usize = 8;
const SIZES: usize = 64;
/// Of each size, no more room is made beyond this.
const MOST_BYTES_KEPT: usize = 4 << 20;
/// Fewer are taken in any order, which was the quicker in a small flock.
const FEWEST_BYTES_SORTED: usize = 2 << 20;

pub struct BlockCache {
    state: *mut lua_State,
    inner: lua_Alloc,
    inner_data: *mut c_void,
    spare: [Spare; SIZES],
}

/// The free blocks of one size. Many are handed out in order of address, which the processor can fetch ahead:
/// as Lua fills them, and again as its collector walks them.
#[derive(Default)]
struct Spare {
    ready: Vec<*mut c_void>,
    freed: Vec<*mut c_void>,
}

impl Spare {
    fn take_freed(&mut self, size: usize) -> Option<*mut c_void> {
        std::mem::swap(&mut self.ready, &mut self.freed);
        if self.ready.len() * size >= FEWEST_BYTES_SORTED {
            // They come back in long runs, which a stable sort only merges.
            self.ready.sort();
        }
        self.ready.pop()
    }
}

impl BlockCache {
    /// # Safety
    /// The cache must be dropped before `lua` is, and used on one thread at a time.
    pub unsafe fn new(lua: &mlua::Lua) -> Self {
        let (state, mut inner_data) = (lua.current_thread().state(), ptr::null_mut());
        // SAFETY: `state` is the main thread of a live VM.
        let inner = unsafe { lua_getallocf(state, &raw mut inner_data) };
        Self { state, inner, inner_data, spare: std::array::from_fn(|_| Spare::default()) }
    }

    /// Runs Lua with the cache in front of mlua's allocator. It cannot stay there, because mlua
    /// knows its own state only by finding its own allocator.
    pub fn during<T>(&mut self, run: impl FnOnce() -> T) -> T {
        struct Restore(*mut lua_State, lua_Alloc, *mut c_void);
        impl Drop for Restore {
            fn drop(&mut self) {
                // SAFETY: every block that Lua holds came from this allocator in the first place.
                unsafe { lua_setallocf(self.0, self.1, self.2) };
            }
        }
        let _restore = Restore(self.state, self.inner, self.inner_data);
        // SAFETY: the VM outlives the cache, and `_restore` takes this pointer away before the borrow ends.
        unsafe { lua_setallocf(self.state, allocate, ptr::from_mut(self).cast()) };
        run()
    }

    #[inline]
    fn spare(&mut self, size: usize) -> Option<&mut Spare> {
        self.spare.get_mut((size / GRAIN).wrapping_sub(1)).filter(|_| size.is_multiple_of(GRAIN))
    }
}

unsafe extern "C" fn allocate(
    cache: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: `during` set this pointer, and holds the only borrow of the cache.
    let cache = unsafe { &mut *cache.cast::<BlockCache>() };
    // The usual cases make no call, and so have no registers to save.
    if block.is_null() {
        if let Some(block) = cache.spare(size).and_then(|spare| spare.ready.pop()) {
            return block;
        }
    } else if size == 0
        && let Some(Spare { freed, .. }) = cache.spare(old_size)
        && freed.len() < freed.capacity()
    {
        freed.push(block);
        return ptr::null_mut();
    }
    // SAFETY: these are Lua's own arguments.
    unsafe { allocate_otherwise(cache, block, old_size, size) }
}

#[inline(never)]
unsafe extern "C" fn allocate_otherwise(
    cache: &mut BlockCache,
    block: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    if block.is_null() {
        if let Some(block) = cache.spare(size).and_then(|spare| spare.take_freed(size)) {
            return block;
        }
    } else if size == 0
        && let Some(Spare { ready, freed }) = cache.spare(old_size)
        && (ready.len() + freed.len()) * old_size < MOST_BYTES_KEPT
    {
        freed.push(block);
        return ptr::null_mut();
    }
    // SAFETY: these are Lua's own arguments, and a kept block has exactly the size that it was made with.
    unsafe { (cache.inner)(cache.inner_data, block, old_size, size) }
}

impl Drop for BlockCache {
    fn drop(&mut self) {
        for (index, spare) in self.spare.iter().enumerate() {
            for &block in spare.ready.iter().chain(&spare.freed) {
                // SAFETY: Lua gave the block up, it has this size, and the VM is still there.
                unsafe { (self.inner)(self.inner_data, block, (index + 1) * GRAIN, 0) };
            }
        }
    }
}
