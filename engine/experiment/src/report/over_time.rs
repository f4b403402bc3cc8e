//! The chart of a sweep's series.

use std::collections::{BTreeMap, BTreeSet};

use faunarium_base::{Result, words};

use super::groupings::{Grouping, MOST_CURVES, add_each, label, level_name, metrics_of};
use super::statistics::Moments;
use crate::design::Design;
use crate::plan::Plan;
use crate::results::{Folder, SERIES, tick_column};

/// A curve for each setting if they are few, and otherwise for some values of the first factor.
struct Curves<'a> {
    design: &'a Design,
    is_by_setting: bool,
    /// How many there could be, and the settings or levels that have one.
    count: u64,
    shown: Vec<u64>,
}

impl<'a> Curves<'a> {
    fn new(design: &'a Design) -> Self {
        let is_by_setting = design.settings() <= MOST_CURVES || design.factors.is_empty();
        let count = if is_by_setting { design.settings() } else { design.factors[0].levels.count() };
        let most = count.min(MOST_CURVES);
        let shown = (0..most).map(|curve| curve * (count - 1) / (most - 1).max(1)).collect();
        Self { design, is_by_setting, count, shown }
    }

    fn is_pooled(&self) -> bool {
        self.is_by_setting && self.count > MOST_CURVES
    }

    fn names(&self) -> Vec<String> {
        let name = |&curve: &u64| match self.is_by_setting {
            true => label(&self.design.paths(), self.design.values(curve)),
            false => level_name(&self.design.factors[0], curve),
        };
        if self.is_pooled() { vec![String::new()] } else { self.shown.iter().map(name).collect() }
    }

    fn of(&self, run: u64) -> Option<usize> {
        let setting = self.design.place(run).0;
        let group = if self.is_by_setting { setting } else { self.design.levels_of(setting)[0] };
        if self.is_pooled() { Some(0) } else { self.shown.iter().position(|&curve| curve == group) }
    }
}

struct Row {
    run: u64,
    curve: usize,
    tick: u64,
    metrics: Vec<Option<f64>>,
}

/// By curve and tick, the runs that ended there: the tick, then each metric.
type Endings = BTreeMap<(usize, u64), Vec<Moments>>;

/// The mean at each tick of the runs that `counts` accepts.
///
/// A run that stopped early stays at its last values. Left out, it would leave the mean of the survivors.
pub(super) fn over_time(plan: &Plan, folder: &Folder, counts: impl Fn(u64) -> bool) -> Result<Grouping> {
    let curves = Curves::new(&plan.design);
    let mut grouping = Grouping::new("tick", curves.names(), "Over time");
    let mut endings = Endings::new();
    let mut end = |row: Row| {
        let fresh = || vec![Moments::default(); row.metrics.len() + 1];
        let ending = endings.entry((row.curve, row.tick)).or_insert_with(fresh);
        add_each(ending, [Some(row.tick as f64)].iter().chain(&row.metrics));
    };
    let (mut first, mut previous) = (None, None::<Row>);
    for cells in folder.rows_of(SERIES)? {
        let cells = cells?;
        let number = |column: usize| cells.get(column)?.parse::<u64>().ok();
        let Some((run, tick)) = number(0).and_then(|run| run.checked_sub(1)).zip(number(tick_column(plan)))
        else {
            continue;
        };
        first.get_or_insert(tick);
        let Some(curve) = counts(run).then(|| curves.of(run)).flatten() else { continue };
        match previous.replace(Row { run, curve, tick, metrics: metrics_of(plan, &cells) }) {
            Some(row) if row.run == run => {
                grouping.add(row.curve, row.tick as i64, row.tick as f64, &row.metrics)
            }
            Some(row) => end(row),
            None => {}
        }
    }
    previous.into_iter().for_each(end);

    let first = first.unwrap_or(0);
    let last = endings.keys().map(|&(_, tick)| tick).max().unwrap_or(first);
    let ticks = plan.design.series_ticks(first).take_while(|&tick| tick < last).chain([last]);
    carry_on(&mut grouping, &endings, &ticks.collect());
    if curves.is_pooled() || curves.count < plan.design.settings() {
        grouping.caption += ", with all other values pooled";
    }
    let stopped: u64 =
        endings.iter().filter(|((_, tick), _)| *tick < last).map(|(_, all)| all[0].count).sum();
    if stopped > 0 {
        let stopped = words::counted(stopped, "run");
        grouping.caption += &format!(". {stopped} stopped early: each is carried on at its last value");
    }
    Ok(grouping)
}

/// Adds to each point the runs that had ended by its tick.
fn carry_on(grouping: &mut Grouping, endings: &Endings, ticks: &BTreeSet<u64>) {
    let merge = |all: &mut [Moments], more: &[Moments]| {
        all.iter_mut().zip(more).for_each(|(all, more)| all.merge(more))
    };
    let Some(width) = endings.values().next().map(Vec::len) else { return };
    for curve in 0..grouping.names.len() {
        let mut to_come = endings.range((curve, 0)..=(curve, u64::MAX)).peekable();
        let mut ended = vec![Moments::default(); width];
        for &tick in ticks {
            while let Some((_, ending)) = to_come.next_if(|((_, end), _)| *end <= tick) {
                merge(&mut ended, ending);
            }
            let point =
                grouping.groups.entry((curve, tick as i64)).or_insert(vec![Moments::default(); width]);
            point[0].add(tick as f64);
            merge(&mut point[1..], &ended[1..]);
        }
    }
}
