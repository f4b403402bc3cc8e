//! Every metric, and the mean of every gene, at each tick of a run and of its branches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use faunarium::{Error, Session};

use super::ancestry::Ancestry;
use super::genes::AveragedGene;
use crate::context::{Future, Series};

/// Beyond this many rows, every other one goes.
const MAX_ROWS: usize = 100_000;
/// Enough for the widest plot.
const PLOTTED_POINTS: u64 = 700;

/// A value for each column that there was then. NaN is no value, as with the mean of nobody.
type Row = Arc<[f64]>;

#[derive(Clone, Default)]
struct Branch {
    rows: BTreeMap<u64, Row>,
    /// Rows are kept for multiples of 2 to this power, and for the latest tick.
    thinning: u32,
    /// Branches are counted from 0, in the order in which they began.
    number: usize,
    name: Option<String>,
    /// With none, it is compared until another is left.
    is_compared: Option<bool>,
    ancestry: Ancestry,
}

#[derive(Default)]
pub struct History {
    /// Every name that has been recorded, in the order of the rows.
    columns: Vec<String>,
    present: Branch,
    /// As the session's branches are, the oldest first.
    branches: Vec<Branch>,
    branches_made: usize,
    /// The tables that scripts have written records in, on any branch.
    pub record_tables: BTreeSet<String>,
}

impl History {
    /// Records the session's present: these metrics, then the means of these genes, and anything further.
    pub fn measure(
        &mut self,
        session: &mut Session,
        names: &[String],
        averaged: &[AveragedGene],
        further: Option<(&str, Option<f64>)>,
    ) -> Result<(), Error> {
        for record in session.state().records() {
            if !self.record_tables.contains(record.table.as_str()) {
                self.record_tables.insert(record.table.to_string());
            }
        }
        let values = session.metrics()?;
        let means = averaged.iter().map(|gene| (gene.series_name.as_str(), gene.mean(session.state())));
        let counts = super::choice_counts::measure(&session.model(), session.state());
        let others =
            means.chain(counts.iter().map(|(name, count)| (name.as_str(), Some(*count)))).chain(further);
        self.record(session.tick(), names.iter().map(String::as_str).zip(values).chain(others));
        self.present.ancestry.sample(session);
        Ok(())
    }

    /// The same for a session that runs one of the branches.
    pub fn measure_branch(&mut self, branch: usize, session: &mut Session) -> Result<(), Error> {
        let model = session.model();
        std::mem::swap(&mut self.present, &mut self.branches[branch]);
        let outcome = self.measure(session, &model.metrics, &AveragedGene::all(&model), None);
        std::mem::swap(&mut self.present, &mut self.branches[branch]);
        outcome
    }

    /// This history, carried on by a later one that has no branches.
    pub fn followed_by(mut self, later: &Self) -> Self {
        self.present.ancestry.follow_with(&later.present.ancestry);
        self.record_tables.extend(later.record_tables.iter().cloned());
        for (tick, row) in later.rows() {
            self.record(tick, later.columns.iter().map(String::as_str).zip(row.iter().copied().map(Some)));
        }
        self
    }

    pub fn record<'a>(&mut self, tick: u64, values: impl Iterator<Item = (&'a str, Option<f64>)>) {
        let mut row = vec![f64::NAN; self.columns.len()];
        for (usual, (name, value)) in values.enumerate() {
            let known = self.columns.get(usual).filter(|known| *known == name).map(|_| usual);
            let column = known.or_else(|| self.column(name)).unwrap_or_else(|| {
                self.columns.push(name.to_owned());
                row.push(f64::NAN);
                row.len() - 1
            });
            row[column] = value.filter(|value| value.is_finite()).unwrap_or(f64::NAN);
        }
        let Branch { rows, thinning, .. } = &mut self.present;
        if let Some(before) = tick.checked_sub(1).filter(|before| before.trailing_zeros() < *thinning) {
            rows.remove(&before);
        }
        rows.insert(tick, row.into());
        if rows.len() > MAX_ROWS {
            *thinning += 1;
            rows.retain(|&kept, _| kept.trailing_zeros() >= *thinning || kept == tick);
        }
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|known| known == name)
    }

    /// Sets aside what comes after a tick. `kept` is how many branches the session now has.
    pub fn branch(&mut self, tick: u64, kept: usize) {
        self.branches.push(self.present.clone());
        self.branches.drain(..self.branches.len().saturating_sub(kept));
        self.branches_made += 1;
        self.present.rows.split_off(&(tick + 1));
        self.present.ancestry.forget_from(tick);
        (self.present.number, self.present.name, self.present.is_compared) = (self.branches_made, None, None);
    }

    /// With no branch, that of the present course.
    pub fn name(&self, branch: Option<usize>) -> String {
        let Branch { name, number, .. } =
            branch.and_then(|index| self.branches.get(index)).unwrap_or(&self.present);
        name.clone().unwrap_or_else(|| format!("future {}", number + 1))
    }

    pub fn has_named_futures(&self) -> bool {
        !self.branches.is_empty()
            && self.branches.iter().chain([&self.present]).any(|branch| branch.name.is_some())
    }

    pub fn set_name(&mut self, branch: Option<usize>, name: String) {
        let branch = branch.and_then(|index| self.branches.get_mut(index)).unwrap_or(&mut self.present);
        branch.name = Some(name).filter(|name| !name.trim().is_empty());
        // Nobody names what they do not mean to look at.
        branch.is_compared.get_or_insert(true);
    }

    pub fn compare(&mut self, branch: usize, is_compared: bool) {
        if let Some(branch) = self.branches.get_mut(branch) {
            branch.is_compared = Some(is_compared);
        }
    }

    /// The branches that are drawn with the present one.
    pub fn compared(&self) -> Vec<usize> {
        let count = self.branches.len();
        let wanted = |&index: &usize| self.branches[index].is_compared.unwrap_or(index + 1 == count);
        let mut compared: Vec<usize> = (0..count).filter(wanted).collect();
        compared.split_off(compared.len().saturating_sub(Future::MAX_COMPARED))
    }

    pub fn last_tick(&self, branch: Option<usize>) -> u64 {
        let branch = branch.and_then(|index| self.branches.get(index)).unwrap_or(&self.present);
        branch.rows.keys().next_back().copied().unwrap_or(0)
    }

    pub fn ancestry(&self) -> &Ancestry {
        &self.present.ancestry
    }

    pub fn switch_to(&mut self, branch: usize) {
        if let Some(branch) = self.branches.get_mut(branch) {
            std::mem::swap(branch, &mut self.present);
            branch.is_compared = Some(true);
        }
    }

    /// The ticks on show: `span` of them that hold the present, or all.
    pub fn range(&self, now: u64, span: Option<u64>) -> [u64; 2] {
        let branches =
            || self.compared().into_iter().map(|index| &self.branches[index]).chain([&self.present]);
        let first = branches()
            .filter_map(|branch| branch.rows.keys().next())
            .min()
            .map_or(now, |&first| first.min(now));
        let last = branches()
            .filter_map(|branch| branch.rows.keys().next_back())
            .max()
            .map_or(now, |&last| last.max(now));
        span.map_or([first, last], |span| {
            let end = last.min((now + span / 2).max(first + span));
            [first.max(end.saturating_sub(span)), end]
        })
    }

    pub fn series<'a>(&self, names: impl Iterator<Item = &'a str>, now: u64, range: [u64; 2]) -> Vec<Series> {
        let present = self.present.sample(range);
        // The past that the two share is drawn once.
        let is_shared = |(tick, row): &(u64, &Row)| {
            self.present
                .rows
                .get(tick)
                .is_some_and(|own| own.iter().zip(row.iter()).all(|(a, b)| a.to_bits() == b.to_bits()))
        };
        let own_rows = |index: usize| {
            let mut rows = self.branches[index].sample(range);
            let parting = rows.iter().position(|row| !is_shared(row));
            rows.split_off(parting.map_or(rows.len(), |first| first.saturating_sub(1)))
        };
        let futures: Vec<_> = self.compared().into_iter().map(own_rows).collect();
        let series = |name: &str| {
            let column = self.column(name);
            let value = |row: &Row| column.and_then(|column| row.get(column).copied()).unwrap_or(f64::NAN);
            let points =
                |rows: &[(u64, &Row)]| rows.iter().map(|(tick, row)| [*tick as f64, value(row)]).collect();
            let latest = self.present.rows.range(..=now).next_back().map(|(_, row)| value(row));
            Series {
                name: name.to_owned(),
                points: points(&present),
                futures: futures.iter().map(|rows| points(rows)).collect(),
                value: latest.filter(|value| !value.is_nan()),
            }
        };
        names.map(series).collect()
    }

    /// A column's value at each tick that has one. With no branch, on the present course.
    pub fn values(&self, branch: Option<usize>, name: &str) -> BTreeMap<u64, f64> {
        let rows = &branch.map_or(&self.present, |index| &self.branches[index]).rows;
        let column = self.column(name);
        rows.iter().filter_map(|(&tick, row)| Some((tick, *row.get(column?)?))).collect()
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    pub fn rows(&self) -> impl Iterator<Item = (u64, &[f64])> {
        self.present.rows.iter().map(|(&tick, row)| (tick, &row[..]))
    }
}

impl Branch {
    /// Rows at round ticks, so that the lines hold still as the range grows, and the last.
    fn sample(&self, [first, last]: [u64; 2]) -> Vec<(u64, &Row)> {
        let stride = ((last - first) / PLOTTED_POINTS + 1).next_power_of_two();
        let mut rows = Vec::new();
        let mut from = first;
        while let Some((&tick, row)) = (from <= last).then(|| self.rows.range(from..=last).next()).flatten() {
            rows.push((tick, row));
            from = (tick + 1).next_multiple_of(stride);
        }
        let end = self.rows.range(first..=last).next_back().map(|(&tick, row)| (tick, row));
        rows.extend(end.filter(|end| rows.last().is_some_and(|kept: &(u64, _)| kept.0 != end.0)));
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(history: &History, name: &str, now: u64) -> Series {
        history.series([name].into_iter(), now, history.range(now, None)).remove(0)
    }

    #[test]
    fn a_long_run_is_thinned_but_keeps_both_ends() {
        let mut history = History::default();
        let last = 3 * MAX_ROWS as u64 + 1;
        for tick in 0..=last {
            history.record(tick, [("sheep", Some(tick as f64))].into_iter());
        }
        assert!(history.rows().count() <= MAX_ROWS);
        let points = series(&history, "sheep", last).points;
        assert!(
            points.len() as u64 <= PLOTTED_POINTS + 2 && points.iter().all(|[tick, value]| tick == value)
        );
        assert_eq!([points[0][0], points[points.len() - 1][0]], [0.0, last as f64]);
    }

    #[test]
    fn a_metric_keeps_its_past_when_another_is_added_before_it() {
        let mut history = History::default();
        history.record(0, [("grass", Some(9.0))].into_iter());
        history.record(1, [("fox", Some(3.0)), ("grass", Some(7.0))].into_iter());
        assert_eq!(series(&history, "grass", 1).points, [[0.0, 9.0], [1.0, 7.0]]);
        assert!(series(&history, "fox", 1).points[0][1].is_nan());
    }

    #[test]
    fn the_old_future_starts_where_the_two_part() {
        let mut history = History::default();
        for tick in 0..=4 {
            history.record(tick, [("n", Some(1.0))].into_iter());
        }
        history.branch(2, 1);
        history.record(3, [("n", Some(5.0))].into_iter());
        let Series { points, futures, .. } = series(&history, "n", 3);
        assert_eq!((points.len(), futures), (4, vec![vec![[2.0, 1.0], [3.0, 1.0], [4.0, 1.0]]]));
    }
}
