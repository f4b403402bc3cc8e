//! Bounds that turn a runaway model into a quick, clear error.

use crate::error::HIGHEST_LIMIT;
use crate::{Error, Result, words};

/// The bounds of the sandbox. `Options::limit` changes them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Loop turns and function calls in one callback, on top of a share for the world's size.
    pub fuel: u64,
    /// Mebibytes for one Lua VM, and again for the lists, maps and text that agents hold.
    pub memory: u64,
    /// Agents at one time.
    pub agents: u64,
    /// Cells in the world.
    pub cells: u64,
    /// Mebibytes in one scenario, script or map.
    pub file: u64,
    /// How deeply YAML may nest.
    pub nesting: u64,
    /// Values that YAML aliases may expand to.
    pub aliases: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 20_000_000,
            memory: 1024,
            agents: 5_000_000,
            cells: 25_000_000,
            file: 64,
            nesting: 32,
            aliases: 1_000_000,
        }
    }
}

impl Limits {
    /// The `memory` limit, in bytes.
    pub fn memory_bytes(&self) -> usize {
        (self.memory as usize) << 20
    }

    /// The YAML reader recurses, so this is bounded by the stack.
    const DEEPEST: u64 = 128;

    /// Applies `NAME=NUMBER`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let mut limits = [
            ("fuel", &mut self.fuel),
            ("memory", &mut self.memory),
            ("agents", &mut self.agents),
            ("cells", &mut self.cells),
            ("file", &mut self.file),
            ("nesting", &mut self.nesting),
            ("aliases", &mut self.aliases),
        ];
        let names = limits.each_ref().map(|(name, _)| *name);
        let Some((_, limit)) = limits.iter_mut().find(|(known, _)| *known == name) else {
            return Err(Error::new(format!("there is no limit `{name}`")).suggest(name, names));
        };
        let highest = if name == "nesting" { Self::DEEPEST } else { HIGHEST_LIMIT };
        match value.replace([',', '_'], "").parse::<f64>() {
            Ok(value) if (1.0..=highest as f64).contains(&value) => **limit = value as u64,
            _ => {
                let highest = words::grouped(highest);
                let message = format!("the limit `{name}` must be a number from 1 to {highest}");
                return Err(Error::new(message).note(format!("write --limit {name}=NUMBER")));
            }
        }
        Ok(())
    }
}
