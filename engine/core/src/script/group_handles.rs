//! Lua holds a group as a number that is cast to a pointer.

use crate::query::GroupId;

/// A null pointer would equal nil. LuaJIT takes any value that is no pointer for 1, so that would equal them all.
const FIRST: usize = 2;

#[inline(always)]
pub fn handle_of(group: GroupId) -> u32 {
    (group + FIRST) as u32
}

#[inline(always)]
pub fn id_of(handle: usize) -> GroupId {
    handle - FIRST
}
