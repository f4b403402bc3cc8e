//! Hints that make memory quicker to reach. None changes what it holds.
#![allow(unsafe_code, reason = "the hints are a processor instruction and a system call")]

/// Asks the processor to bring a value into its cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_address(items.as_ptr().wrapping_add(index).addr());
}

/// The same for the first few lines of the cache that some items fill.
#[inline(always)]
pub fn prefetch_first<T, const LINES: usize>(items: &[T]) {
    // The last is asked for again and again, since a loop of any other length would be mispredicted.
    let last = size_of_val(items).saturating_sub(1);
    (0..LINES).for_each(|line| prefetch_address(items.as_ptr().addr() + last.min(64 * line)));
}

/// The same for whatever lies at an address, if anything does.
#[inline(always)]
pub fn prefetch_address(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it ignores an address that leads nowhere.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(std::ptr::without_provenance(address), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A copy with room for `capacity` items, in huge pages where it is large and the system has them.
/// In a table that is read at random, finding the page otherwise takes as long as the reading.
pub fn with_huge_pages<T: Copy>(items: impl IntoIterator<Item = T>, capacity: usize) -> Vec<T> {
    let mut table = Vec::<T>::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (table.as_mut_ptr().cast::<u8>(), capacity * size_of::<T>());
        if bytes >= 2 * HUGE_PAGE {
            let skipped = start.align_offset(HUGE_PAGE).min(bytes);
            // SAFETY: the range lies within the table, and this advice leaves its contents alone.
            unsafe {
                libc::madvise(start.wrapping_add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE)
            };
        }
    }
    table.extend(items);
    table
}

/// `Vec::resize`, for a table that is kept by [`with_huge_pages`].
#[inline]
pub fn resize<T: Copy>(table: &mut Vec<T>, length: usize, value: T) {
    if length > table.capacity() {
        *table = with_huge_pages(table.iter().copied(), length.max(2 * table.len()));
    }
    table.resize(length, value);
}
