//! Neighbours on a board that wraps.

/// The coordinates before and after `i`, on a ring of `n`.
pub fn beside(i: usize, n: usize) -> (usize, usize) {
    (if i == 0 { n - 1 } else { i - 1 }, if i + 1 == n { 0 } else { i + 1 })
}

/// The steps to a cell's eight neighbours.
pub const STEPS: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The cell that a step leads to, on a wrapping board of `n` by `n`.
pub fn shifted(cell: usize, (dx, dy): (i32, i32), n: usize) -> usize {
    let line = |c: usize, step: i32| (c as i32 + step).rem_euclid(n as i32) as usize;
    line(cell / n, dy) * n + line(cell % n, dx)
}
