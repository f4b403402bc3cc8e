//! The keys that a model can ask for.

use crate::base::{Error, Result};

/// A key's bit is its place here. Saves hold the bits: add new names at the end.
const NAMES: [&str; 44] = [
    "left",
    "right",
    "up",
    "down",
    "a",
    "b",
    "c",
    "d",
    "e",
    "f",
    "g",
    "h",
    "i",
    "j",
    "k",
    "l",
    "m",
    "n",
    "o",
    "p",
    "q",
    "r",
    "s",
    "t",
    "u",
    "v",
    "w",
    "x",
    "y",
    "z",
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "7",
    "8",
    "9",
    "space",
    "enter",
    "shift",
    "backspace",
];

/// A set of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(pub u64);

impl Keys {
    pub const ARROWS: Self = Self(0b1111);

    /// One key, in any case, or `arrows` for all four.
    pub fn named(name: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        match NAMES.iter().position(|known| *known == lower) {
            Some(bit) => Ok(Self(1 << bit)),
            None if lower == "arrows" => Ok(Self::ARROWS),
            None => Err(Error::new(format!("there is no key called `{name}`")).suggest(name, NAMES).note(
                "a key is a letter, a digit, left, right, up, down, arrows, space, enter, shift or backspace",
            )),
        }
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..).zip(NAMES).filter(move |(bit, _)| self.0 >> bit & 1 != 0).map(|(_, name)| name)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// A key, or the arrows, with what it does.
#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredKey {
    pub keys: Keys,
    pub doc: String,
    /// Events and tests can press it, but the window leaves it alone.
    pub is_hidden: bool,
}
