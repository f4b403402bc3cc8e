//! Maths that gives the same bits on every system. Here NaN is an answer, not a failure.
//!
//! Adding 0 takes the sign from a zero: `unsigned` in `lua/guards.lua` says why.

use crate::base::Result;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

type Unary = fn(f64) -> f64;

pub const UNARY: [(&str, Unary); 13] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log2", libm::log2),
    ("log10", libm::log10),
];

lua_calls!(
    fn unary(_: &mut Host, _: &mut WorldRef, function: u32, x: f64) -> Result<f64> {
        Ok(UNARY[function as usize].1(x))
    }

    fn pow(host: &mut Host, _: &mut WorldRef, base: f64, exponent: f64) -> Result<f64> {
        Ok(host.powers.answer([base, exponent].map(f64::to_bits), || libm::pow(base + 0.0, exponent)))
    }

    fn atan2(_: &mut Host, _: &mut WorldRef, y: f64, x: f64) -> Result<f64> {
        Ok(libm::atan2(y + 0.0, x + 0.0))
    }
);
