//! Why an agent did what it did: a second run of one tick, on a copy of the world, with probes in the scripts.

use std::fmt;

use super::Session;
use super::timeline::Moment;
use crate::base::{Error, Result, Site, words};
use crate::script::{Probes, STORED, Tracer};
use crate::{Value, tick};

/// Ticks that are searched at first for a field's last change. Each further stretch is twice as long.
const FIRST_STRETCH: u64 = 8;

/// What one agent did in one tick, and what was done to it. Its `Display` is what `faunarium trace` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The agent's id.
    pub agent: u64,
    /// Its species' name.
    pub species: String,
    /// What `world.tick` was. The tick took the world from this one to the next.
    pub tick: u64,
    /// Each run of a line in its own turns, in order.
    pub steps: Vec<TraceStep>,
    /// Whether it took more steps than are kept.
    pub is_cut_short: bool,
    /// Each change to it, by anyone, in order.
    pub changes: Vec<FieldChange>,
    /// Why the tick did not finish.
    pub error: Option<Error>,
    /// The hash of the copy after the tick, which is that of the run itself.
    pub hash: String,
}

/// One run of one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TraceStep {
    /// The phase of the tick, such as `step` or `interact`.
    pub phase: &'static str,
    /// The line.
    pub site: Site,
    /// What it read, worked out and stored, each as text such as `me.energy = 4` or `prey ← sheep #7`.
    pub values: Vec<String>,
    /// The chance that it used, each draw from 0 to 1.
    pub draws: Vec<f64>,
    /// The other agents that it found or named.
    pub agents: Vec<u64>,
    /// The same for cells.
    pub cells: Vec<usize>,
}

/// A change to a field of an agent, or to its `alive`, `pos` or `vel`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FieldChange {
    /// As in [`Trace::tick`].
    pub tick: u64,
    /// The field's name.
    pub field: String,
    /// What it held.
    pub from: Value,
    /// What it holds.
    pub to: Value,
    /// The agent in whose turn it was made.
    pub by: Option<u64>,
    /// Who or what made it, in words: `wolf #3`, `the rules`, `an edit`.
    pub author: String,
    /// The line that made it.
    pub site: Option<Site>,
    /// How many of the trace's steps had begun. If the agent made it itself, the last of them did.
    pub steps_before: usize,
}

/// A line at which to pause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    /// The script, as errors name it.
    pub file: String,
    /// From 1. A statement within a function must start on it.
    pub line: usize,
    /// Lua that must be true there, such as `me.energy < 0`. Empty for always.
    pub condition: String,
}

/// Where a tick would reach a [`Breakpoint`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The line.
    pub site: Site,
    /// Whose turn it would be.
    pub agent: Option<u64>,
}

impl Session {
    /// Traces an agent through the tick that follows `tick`, which may be any that the run has reached.
    /// The run stays where it is, and is not changed.
    pub fn trace(&mut self, agent: u64, tick: u64) -> Result<Trace> {
        self.require_reached(tick)?;
        self.and_come_back(|session| {
            session.scrub(tick)?;
            session.trace_ahead(agent)
        })
    }

    /// The latest change to a field of an agent, up to the present. None if it has had none since it appeared.
    pub fn last_change_to(&mut self, agent: u64, field: &str) -> Result<Option<FieldChange>> {
        let (now, floor) = (self.now(), self.checkpoints.floor().map_or(0, |floor| floor.tick));
        self.and_come_back(|session| {
            let (mut end, mut stretch) = (now, FIRST_STRETCH);
            loop {
                let first = end.tick.saturating_sub(stretch).max(floor);
                session.rewind(first)?;
                let (start, is_born) = (session.now(), agent < session.world.agents.next_id());
                if let Some((before, values)) = session.find_last_change(agent, field, end)? {
                    return session.explain_change(agent, field, before, values).map(Some);
                } else if first == floor || !is_born {
                    return Ok(None);
                }
                (end, stretch) = (start, 2 * stretch);
            }
        })
    }

    /// The first of these that the next tick would reach. It runs on a copy, so the run is not changed.
    pub fn breakpoint_ahead(&mut self, breakpoints: &[Breakpoint]) -> Result<Option<Hit>> {
        let conditions = breakpoints.iter().map(|one| (one.file.clone(), one.line, one.condition.clone()));
        let probes = Probes::Breakpoints(conditions.collect());
        let (outcome, tracer, _) = self.and_come_back(|session| {
            session.scrub(session.tick())?;
            session.probe_ahead(probes, 0)
        })?;
        match tracer.hit {
            Some((place, agent)) => Ok(self.site_of(&place).map(|site| Hit { site, agent })),
            None => outcome.map(|()| None),
        }
    }

    /// Does work that may move through the run.
    fn and_come_back<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.require_whole()?;
        let _silence = self.scripts.silence();
        let here = self.checkpoint(false);
        let outcome = work(self);
        if here.version != self.compiled.version {
            self.compiled = self.load_version(&here.version)?;
        }
        (self.world, self.applied, self.failure) = (here.world, here.moment.applied, None);
        outcome
    }

    /// Gives how the tick went, what the probes found, and the hash after it.
    fn probe_ahead(&mut self, probes: Probes, agent: u64) -> Result<(Result<()>, Tracer, u64)> {
        let mut copy = self.world.clone();
        copy.stopped = None;
        let scripts = &mut self.compiled.scripts;
        let (outcome, tracer) =
            scripts.probed((&mut copy, probes, agent), |scripts, world| tick::advance(world, scripts))?;
        if agent != 0 && outcome.is_ok() && copy.stopped.is_none() {
            copy.stopped = self.compiled.reason_to_stop(&copy)?;
        }
        Ok((outcome.map_err(Error::while_running), tracer, if agent == 0 { 0 } else { copy.hash() }))
    }

    fn site_of(&self, (script, line): &(std::sync::Arc<str>, usize)) -> Option<Site> {
        Some(self.compiled.scripts.source_named(script)?.line(*line))
    }

    fn trace_ahead(&mut self, agent: u64) -> Result<Trace> {
        let (outcome, tracer, hash) = self.probe_ahead(Probes::Trace, agent)?;
        let (tick, all_species) = (self.tick(), &self.world.blueprint.species);
        let Some(species) = tracer.species else {
            let when =
                if agent < self.world.agents.next_id() { "has died before" } else { "is not yet born in" };
            return Err(Error::new(format!("agent #{agent} {when} tick {tick}")));
        };

        let steps = tracer.steps.into_iter().filter_map(|step| {
            let value = |(label, text): (String, String)| match label.strip_prefix(STORED) {
                Some(target) => format!("{target} ← {text}"),
                None => format!("{label} = {text}"),
            };
            Some(TraceStep {
                phase: step.phase,
                site: self.site_of(&step.place)?,
                values: step.values.into_iter().map(value).collect(),
                draws: step.draws,
                agents: step.agents,
                cells: step.cells.into_iter().map(|cell| cell as usize).collect(),
            })
        });
        let changes = tracer.changes.into_iter().map(|change| FieldChange {
            tick,
            field: change.field,
            from: Value::of(&change.values[0]),
            to: Value::of(&change.values[1]),
            by: change.by.map(|(_, id)| id),
            author: match change.by {
                Some((species, id)) => format!("{} #{id}", all_species[species].name),
                None if change.phase == "events" => "an event".into(),
                None => "the rules".into(),
            },
            site: change.place.and_then(|place| self.site_of(&place)),
            steps_before: change.steps_before,
        });
        Ok(Trace {
            agent,
            species: all_species[species].name.clone(),
            tick,
            steps: steps.collect(),
            is_cut_short: tracer.is_cut_short,
            changes: changes.collect(),
            error: outcome.err(),
            hash: format!("{hash:016x}"),
        })
    }

    fn value_of(&self, agent: u64, field: &str) -> Option<Value> {
        let found = self.agent(agent);
        match field {
            "alive" => Some(Value::Boolean(found.is_some())),
            "pos" => found.map(|agent| Value::Vec(agent.pos())),
            "vel" => found.map(|agent| Value::Vec(agent.vel())),
            _ => found?.value(field),
        }
    }

    /// Runs on to `end`, and gives the moment before the field last changed, with its values.
    fn find_last_change(
        &mut self,
        agent: u64,
        field: &str,
        end: Moment,
    ) -> Result<Option<(Moment, [Value; 2])>> {
        let (mut held, mut found) = (self.value_of(agent, field), None);
        while self.now() < end {
            let before = self.now();
            self.go_on()?;
            let value = self.value_of(agent, field);
            // The end of a life is no change to its other fields.
            if value != held && value.is_some() {
                found = Some((before, [&held, &value].map(|value| value.clone().unwrap_or_default())));
            }
            held = value;
        }
        Ok(found)
    }

    fn explain_change(
        &mut self,
        agent: u64,
        field: &str,
        before: Moment,
        [from, to]: [Value; 2],
    ) -> Result<FieldChange> {
        self.travel(before)?;
        let author = if self.timeline.due(before).is_some() {
            "an edit".to_owned()
        } else {
            let mut changes = self.trace_ahead(agent)?.changes;
            let last_to = |name: &str| changes.iter().rposition(|change| change.field == name);
            match (last_to(field), last_to("alive")) {
                (Some(index), _) => return Ok(changes.swap_remove(index)),
                (None, Some(birth)) => {
                    return Ok(FieldChange { field: field.into(), from, to, ..changes.swap_remove(birth) });
                }
                (None, None) => "the engine".to_owned(),
            }
        };
        Ok(FieldChange {
            tick: before.tick,
            field: field.into(),
            from,
            to,
            by: None,
            author,
            site: None,
            steps_before: 0,
        })
    }
}

impl fmt::Display for FieldChange {
    /// Such as `energy: 4 → 3`.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        let short = |value: &Value| {
            let mut text = words::printable(&match *value {
                Value::Number(number) => words::rounded(number),
                Value::Vec([x, y, 0.0]) => format!("({}, {})", words::rounded(x), words::rounded(y)),
                Value::Vec(parts) => format!("({})", parts.map(words::rounded).join(", ")),
                Value::Agent(id) => format!("#{id}"),
                Value::Nil => "nil".into(),
                _ => value.to_string(),
            });
            if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
                text.replace_range(cut.., "…");
            }
            text
        };
        match (self.field.as_str(), &self.to) {
            ("alive", Value::Boolean(true)) => write!(out, "born"),
            ("alive", _) => write!(out, "died"),
            (field, to) => write!(out, "{field}: {} → {}", short(&self.from), short(to)),
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |site: &Site| {
            format!("{}:{}", site.file.rsplit(['/', '\\']).next().unwrap_or_default(), site.line)
        };
        write!(out, "{} #{} in tick {}", words::printable(&self.species), self.agent, self.tick)?;
        let mut phase = "";
        for count in 0..=self.steps.len() {
            if let Some(step) = count.checked_sub(1).map(|index| &self.steps[index]) {
                if std::mem::replace(&mut phase, step.phase) != step.phase {
                    write!(out, "\n\n{phase}")?;
                }
                write!(out, "\n  {}  {}", place(&step.site), words::printable(step.site.text.trim()))?;
                step.values
                    .iter()
                    .try_for_each(|value| write!(out, "\n      {}", words::printable(value)))?;
                if !step.draws.is_empty() {
                    let draws: Vec<String> = step.draws.iter().map(|draw| format!("{draw:.3}")).collect();
                    write!(out, "\n      drew {}", draws.join(", "))?;
                }
                if !step.agents.is_empty() {
                    let ids: Vec<String> = step.agents.iter().map(|id| format!("#{id}")).collect();
                    write!(out, "\n      found {}", ids.join(", "))?;
                }
            }
            for change in self.changes.iter().filter(|change| change.steps_before == count) {
                if change.by == Some(self.agent) {
                    write!(out, "\n      * {change}")?;
                    continue;
                }
                phase = "";
                write!(out, "\n\n* {change}, by {}", words::printable(&change.author))?;
                if let Some(site) = &change.site {
                    write!(out, "\n  {}  {}", place(site), words::printable(site.text.trim()))?;
                }
            }
        }
        if self.steps.is_empty() {
            write!(out, "\n\nIt had no turn.")?;
        } else if self.is_cut_short {
            write!(out, "\n\nOnly its first {} steps are shown.", self.steps.len())?;
        }
        self.error.iter().try_for_each(|error| write!(out, "\n\n{error}"))
    }
}
