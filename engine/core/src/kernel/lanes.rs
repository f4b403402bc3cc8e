//! Each operation's loop over a block of cells, written so that it becomes vector instructions.

use super::{Binary, Draw, Unary};
use crate::base::Stream;
use crate::base::memo::Memo;

#[inline(always)]
pub fn mask(holds: bool) -> f64 {
    f64::from_bits(u64::from(holds).wrapping_neg())
}

#[inline(always)]
pub fn is_set(mask: f64) -> bool {
    mask.is_sign_negative()
}

#[inline(always)]
fn map(out: &mut [f64], a: &[f64], mut function: impl FnMut(f64) -> f64) {
    for (out, &a) in out.iter_mut().zip(a) {
        *out = function(a);
    }
}

/// A number for each cell, or one for all, which then stays in a register.
pub trait Operand: Copy {
    /// With its length known, a loop needs no checks.
    fn cut(self, length: usize) -> Self;
    fn at(self, lane: usize) -> f64;
}

impl Operand for &[f64] {
    #[inline(always)]
    fn cut(self, length: usize) -> Self {
        &self[..length]
    }

    #[inline(always)]
    fn at(self, lane: usize) -> f64 {
        self[lane]
    }
}

impl Operand for f64 {
    #[inline(always)]
    fn cut(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn at(self, _: usize) -> f64 {
        self
    }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "with `enumerate`, a check of the bounds stays in the loop")]
fn zip(out: &mut [f64], a: impl Operand, b: impl Operand, function: impl Fn(f64, f64) -> f64) {
    let (a, b) = (a.cut(out.len()), b.cut(out.len()));
    for lane in 0..out.len() {
        out[lane] = function(a.at(lane), b.at(lane));
    }
}

#[inline(always)]
pub fn unary(operation: Unary, out: &mut [f64], a: &[f64], memo: &mut Memo) {
    match operation {
        Unary::Negate => map(out, a, |a| -a),
        Unary::Abs => map(out, a, f64::abs),
        Unary::Floor => map(out, a, f64::floor),
        Unary::Ceil => map(out, a, f64::ceil),
        Unary::Sqrt => map(out, a, f64::sqrt),
        Unary::Not => map(out, a, |a| f64::from_bits(!a.to_bits())),
        Unary::Call(function) => {
            map(out, a, |a| memo.answer([a.to_bits(), function as usize as u64], || function(a)))
        }
    }
}

#[inline(always)]
pub fn binary(operation: Binary, out: &mut [f64], a: impl Operand, b: impl Operand) {
    match operation {
        Binary::Add => zip(out, a, b, |a, b| a + b),
        Binary::Subtract => zip(out, a, b, |a, b| a - b),
        Binary::Multiply => zip(out, a, b, |a, b| a * b),
        // A zero has no sign, as in scripts.
        Binary::Divide => zip(out, a, b, |a, b| a / (b + 0.0)),
        Binary::Power => zip(out, a, b, |a, b| if b == 2.0 { a * a } else { libm::pow(a + 0.0, b) }),
        // As LuaJIT's, which give the second if neither is less.
        Binary::Min => zip(out, a, b, |a, b| if a < b { a } else { b }),
        Binary::Max => zip(out, a, b, |a, b| if a > b { a } else { b }),
        Binary::Less => zip(out, a, b, |a, b| mask(a < b)),
        Binary::AtMost => zip(out, a, b, |a, b| mask(a <= b)),
        Binary::Equal => zip(out, a, b, |a, b| mask(a == b)),
        Binary::And => zip(out, a, b, |a, b| f64::from_bits(a.to_bits() & b.to_bits())),
        Binary::Or => zip(out, a, b, |a, b| f64::from_bits(a.to_bits() | b.to_bits())),
    }
}

#[inline(always)]
pub fn select(out: &mut [f64], [masks, within, outside]: [&[f64]; 3]) {
    for (((out, mask), within), outside) in out.iter_mut().zip(masks).zip(within).zip(outside) {
        *out = f64::from_bits(mask.to_bits() & within.to_bits() | !mask.to_bits() & outside.to_bits());
    }
}

#[inline(always)]
pub fn select_constant(out: &mut [f64], masks: &[f64], [within, outside]: [f64; 2]) {
    let difference = within.to_bits() ^ outside.to_bits();
    map(out, masks, |mask| f64::from_bits(mask.to_bits() & difference ^ outside.to_bits()));
}

#[inline(always)]
pub fn sum(out: &mut [f64], [a, b, c, d, e]: [&[f64]; 5]) {
    for (((((out, a), b), c), d), e) in out.iter_mut().zip(a).zip(b).zip(c).zip(d).zip(e) {
        *out = a + b + c + d + e;
    }
}

#[inline(always)]
pub fn draw(kind: Draw, out: &mut [f64], masks: &[f64], streams: &mut [Stream]) {
    let lanes = out.iter_mut().zip(masks).zip(streams);
    match kind {
        Draw::Unit => {
            for ((out, &mask), stream) in lanes {
                let mut advanced = stream.clone();
                *out = advanced.unit();
                *stream = if is_set(mask) { advanced } else { stream.clone() };
            }
        }
        Draw::Below(count) => lanes
            .filter(|((_, mask), _)| is_set(**mask))
            .for_each(|((out, _), stream)| *out = stream.below(count) as f64),
        Draw::Normal => lanes
            .filter(|((_, mask), _)| is_set(**mask))
            .for_each(|((out, _), stream)| *out = stream.normal()),
    }
}
