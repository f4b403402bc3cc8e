//! Where a run's time goes, and which lines LuaJIT leaves to its interpreter.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use mlua::Table;

use super::program::Program;
use crate::base::{Site, SpeciesId};

/// Times the turns of one VM, by species.
#[derive(Default)]
pub struct TurnTimer {
    running: Option<(SpeciesId, Instant)>,
    spent: Vec<Spent>,
}

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub time: Duration,
    pub turns: u64,
}

impl TurnTimer {
    /// Ends the turn that was running, and begins one of this species, if any.
    pub fn begin(&mut self, species: Option<SpeciesId>) {
        let now = Instant::now();
        if let Some((ended, began)) = self.running {
            self.spent.resize(self.spent.len().max(ended + 1), Spent::default());
            self.spent[ended].time += now - began;
            self.spent[ended].turns += 1;
        }
        self.running = species.map(|species| (species, now));
    }
}

#[derive(Default)]
pub struct Phase {
    pub time: Duration,
    /// Added up over all threads.
    pub by_species: IndexMap<SpeciesId, Spent>,
}

#[derive(Default)]
pub struct Profile {
    pub phases: IndexMap<&'static str, Phase>,
    /// Samples taken while a script was running, and those of them that were in the interpreter.
    pub samples: u64,
    pub interpreted: u64,
    /// The lines that were in the interpreter, with their samples.
    pub slow_lines: Vec<(Site, u64)>,
    /// The lines that LuaJIT would not compile, with how often it gave up there.
    pub obstacles: Vec<(Site, u64)>,
    /// How often LuaJIT threw all its compiled code away.
    pub flushes: u64,
}

impl Profile {
    pub(super) fn add<'a>(
        &mut self,
        phase: &'static str,
        time: Duration,
        timers: impl Iterator<Item = &'a mut TurnTimer>,
    ) {
        let phase = self.phases.entry(phase).or_default();
        phase.time += time;
        let all_spent = timers.flat_map(|timer| timer.spent.drain(..).enumerate());
        for (species, spent) in all_spent.filter(|(_, spent)| spent.turns > 0) {
            let total = phase.by_species.entry(species).or_default();
            total.time += spent.time;
            total.turns += spent.turns;
        }
    }

    /// Reads what `lua/sampler.lua` gives.
    pub(super) fn read_samples(&mut self, samples: &Table, program: &Program) -> mlua::Result<()> {
        self.slow_lines = counted_lines(&samples.get("slow_lines")?, program)?;
        self.obstacles = counted_lines(&samples.get("obstacles")?, program)?;
        self.samples = samples.get("samples")?;
        self.interpreted = samples.get("interpreted")?;
        self.flushes = samples.get("flushes")?;
        Ok(())
    }
}

/// Reads counts under keys such as "sheep.lua:9", and puts the highest first.
fn counted_lines(counts: &Table, program: &Program) -> mlua::Result<Vec<(Site, u64)>> {
    let mut lines = Vec::new();
    for pair in counts.pairs::<String, u64>() {
        let (position, count) = pair?;
        lines.extend(site_of(&position, program).map(|site| (site, count)));
    }
    lines.sort_by_key(|(site, count)| (std::cmp::Reverse(*count), site.file.clone(), site.line));
    Ok(lines)
}

fn site_of(position: &str, program: &Program) -> Option<Site> {
    let (chunk, line) = position.rsplit_once(':')?;
    Some(program.source_named(chunk)?.line(line.parse().ok()?))
}
