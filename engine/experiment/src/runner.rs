//! Making runs on one thread, with their scripts kept compiled from each to the next.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;

use super::Plan;
use super::plan::assignments;
use super::results::Record;
use crate::base::{Error, Result};
use crate::scenario::{flow, parse_value};
use crate::session::Tweak;
use crate::world::World;
use crate::{Options, Session};

/// Sessions that are kept, for settings that need a model of their own, and the size of world that is worth it.
const MOST_KEPT: usize = 16;
const LARGEST_KEPT: usize = 8 << 20;

pub struct Runner<'a> {
    plan: &'a Plan,
    options: &'a Options,
    /// For each varied path, how it is set in a model that is loaded, if it can be.
    tweaks: Vec<Option<Tweak>>,
    /// By the values that cannot be. With a saved run, each has the world to start from.
    kept: HashMap<String, (Session, Option<World>)>,
    last: String,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options) -> Self {
        Self { plan, options, tweaks: Vec::new(), kept: HashMap::new(), last: String::new() }
    }

    /// None if it was told to stop.
    pub fn run(&mut self, run: u64, stop: &AtomicBool) -> Option<Record> {
        let plan = self.plan;
        play(plan, run, self.start(run), stop)
    }

    fn key(&self, values: &[Json]) -> String {
        values
            .iter()
            .zip(&self.tweaks)
            .filter(|(_, tweak)| tweak.is_none())
            .map(|(value, _)| flow(value) + "\n")
            .collect()
    }

    fn start(&mut self, run: u64) -> Result<&mut Session> {
        let design = &self.plan.design;
        let (values, seed) = (design.values(design.place(run).0), design.seed_of(run));
        if !self.kept.contains_key(&self.key(&values)) {
            self.load(&values, seed)?;
        }
        let key = self.key(&values);
        let (session, first) = self.kept.get_mut(&key).ok_or_else(|| Error::new("the model was not kept"))?;
        let limits = session.world().blueprint.limits;
        if let Some(mut world) = first.clone() {
            for (path, value) in assignments(design, &values).iter().filter_map(|one| one.split_once('=')) {
                Arc::make_mut(&mut world.settings).set(
                    &world.blueprint,
                    path,
                    parse_value(value, &limits)?,
                )?;
            }
            world.seed = seed;
            session.continue_from(world);
        } else {
            // A value that replaces a species' script moves its parameters, so each model is asked anew.
            let tweaked = design
                .paths()
                .into_iter()
                .zip(&values)
                .zip(&self.tweaks)
                .filter(|(_, tweak)| tweak.is_some());
            let tweak = |((path, value), _)| {
                Ok(Tweak::named(&session.world().blueprint, path)
                    .zip(Some(parse_value(&flow(value), &limits)?)))
            };
            let tweaks = tweaked.map(tweak).collect::<Result<Vec<_>>>()?;
            session.restart_with(tweaks.into_iter().flatten(), seed)?;
        }
        Ok(session)
    }

    fn load(&mut self, values: &[Json], seed: u64) -> Result<()> {
        let is_crowded = self.kept.len() >= MOST_KEPT;
        self.kept.retain(|key, (session, _)| {
            *key != self.last || !(is_crowded || session.world().bytes() > LARGEST_KEPT)
        });
        let (design, is_resumed) = (&self.plan.design, self.plan.start.is_some());
        let options = if is_resumed { self.options.clone() } else { self.options.clone().seed(seed) };
        let session = self.plan.open_model(&assignments(design, values), &options)?;
        if self.kept.is_empty() {
            // A later assignment to what holds a path would undo it.
            let paths = design.paths();
            let is_held = |path: &str| paths.iter().any(|other| path.starts_with(&format!("{other}.")));
            self.tweaks = paths
                .iter()
                .map(|path| Tweak::named(&session.world().blueprint, path).filter(|_| !is_held(path)))
                .collect();
        }
        self.last = self.key(values);
        let first = is_resumed.then(|| session.world().clone());
        self.kept.insert(self.last.clone(), (session, first));
        Ok(())
    }
}

/// Runs a session to its end. None if it was told to stop.
pub fn play(plan: &Plan, run: u64, session: Result<&mut Session>, stop: &AtomicBool) -> Option<Record> {
    let mut record = Record { run, ..Record::default() };
    let outcome = session.and_then(|session| {
        let (names, first) = (session.metric_names(), session.tick());
        let columns: Vec<_> =
            plan.metrics.iter().map(|wanted| names.iter().position(|name| name == wanted)).collect();
        let measure = |session: &mut Session| {
            session.metrics().map(|values| columns.iter().map(|column| values[(*column)?]).collect())
        };
        loop {
            record.tick = session.tick();
            let is_over = plan.design.ticks == Some(record.tick - first)
                || (record.tick > first && session.stopped().is_some());
            if plan.design.series.is_some_and(|every| is_over || (record.tick - first).is_multiple_of(every))
            {
                record.series.push((record.tick, measure(session)?));
            }
            if is_over || stop.load(Ordering::Relaxed) {
                record.stopped = session.stopped().filter(|_| record.tick > first).map(str::to_owned);
                (record.metrics, record.hash) = (measure(session)?, Some(session.hash()));
                return Ok(is_over);
            }
            session.step()?;
        }
    });
    match outcome {
        Ok(is_over) => is_over.then_some(record),
        Err(error) => Some(Record { error: Some(error.in_one_line()), ..record }),
    }
}
