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
    pub runs: u64,
    pub by_species: IndexMap<SpeciesId, Spent>,
}

pub struct LineMeasures {
    pub site: Site,
    pub samples: u64,
    /// Those of them that were in the interpreter.
    pub interpreted: u64,
    pub runs: u64,
    pub obstacle: Option<Obstacle>,
}

/// Why LuaJIT gave up at a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Closure,
    Length,
}

#[derive(Default)]
pub struct Profile {
    pub phases: IndexMap<&'static str, Phase>,
    /// Of all the time, in scripts or not.
    pub samples: u64,
    /// Those in LuaJIT's collector and its compiler, which belong to no line.
    pub collecting: u64,
    pub compiling: u64,
    /// The costliest first.
    pub lines: Vec<LineMeasures>,
    /// Layers' rules that could not be translated: each one's name, what stood in the way, and where.
    pub untranslated: Vec<(String, String, Option<Site>)>,
    /// The names of the others.
    pub translated: Vec<String>,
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
        phase.runs += 1;
        let all_spent = timers.flat_map(|timer| timer.spent.drain(..).enumerate());
        for (species, spent) in all_spent.filter(|(_, spent)| spent.turns > 0) {
            let total = phase.by_species.entry(species).or_default();
            total.time += spent.time;
            total.turns += spent.turns;
        }
    }

    /// Reads what `lua/sampler.lua` gives.
    pub(super) fn read_samples(&mut self, samples: &Table, program: &Program) -> mlua::Result<()> {
        for pair in samples.get::<Table>("lines")?.pairs::<String, Table>() {
            let line = pair?.1;
            let Some(source) = program.source_named(&line.get::<String>("chunk")?) else { continue };
            let obstacle = line.get::<Option<String>>("obstacle")?;
            self.lines.push(LineMeasures {
                site: source.line(line.get("line")?),
                samples: line.get("samples")?,
                interpreted: line.get("interpreted")?,
                runs: line.get("runs")?,
                obstacle: obstacle
                    .map(|name| if name == "closure" { Obstacle::Closure } else { Obstacle::Length }),
            });
        }
        self.lines
            .sort_by_key(|line| (std::cmp::Reverse(line.samples), line.site.file.clone(), line.site.line));
        self.samples = samples.get("samples")?;
        self.collecting = samples.get("collecting")?;
        self.compiling = samples.get("compiling")?;
        self.flushes = samples.get("flushes")?;
        Ok(())
    }
}
