//! An agent's turn as a list of rows, and the place in it that the user has stepped to.

use faunarium::{FieldChange, Site, Trace, TraceStep};

pub struct Turn {
    pub trace: Trace,
    /// In the order in which they happened.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy)]
pub enum Row {
    /// One of the trace's steps.
    Step(usize),
    /// One of its changes that someone else made.
    Change(usize),
}

/// A row to go to once the turn has been traced.
#[derive(Clone)]
pub enum Sought {
    Line(Site),
    Change(FieldChange),
}

#[derive(Default)]
pub struct TurnCursor {
    /// The agent and the tick that `row` belongs to.
    pub turn: (u64, u64),
    pub row: usize,
    pub sought: Option<Sought>,
}

impl Turn {
    /// Between the values of a row.
    pub const SEPARATOR: &str = "   ·   ";

    pub fn new(trace: Trace) -> Self {
        let is_own = |change: &FieldChange| change.by == Some(trace.agent) && change.steps_before > 0;
        let others = trace.changes.iter().enumerate().filter(|(_, change)| !is_own(change));
        let changes = others.map(|(index, change)| (change.steps_before, Row::Change(index)));
        let steps = (0..trace.steps.len()).map(|index| (index + 1, Row::Step(index)));
        let mut rows: Vec<(usize, Row)> = steps.chain(changes).collect();
        rows.sort_by_key(|&(steps_begun, _)| steps_begun);
        Self { rows: rows.into_iter().map(|(_, row)| row).collect(), trace }
    }

    pub fn step(&self, row: usize) -> Option<&TraceStep> {
        match *self.rows.get(row)? {
            Row::Step(index) => Some(&self.trace.steps[index]),
            Row::Change(_) => None,
        }
    }

    pub fn site(&self, row: usize) -> Option<&Site> {
        match *self.rows.get(row)? {
            Row::Step(index) => Some(&self.trace.steps[index].site),
            Row::Change(index) => self.trace.changes[index].site.as_ref(),
        }
    }

    /// What happened to the agent in a row.
    pub fn changes(&self, row: usize) -> Vec<&FieldChange> {
        let all = &self.trace.changes;
        match self.rows.get(row) {
            Some(&Row::Change(index)) => vec![&all[index]],
            Some(&Row::Step(index)) => {
                let first = all.partition_point(|change| change.steps_before <= index);
                let during = all[first..].iter().take_while(|change| change.steps_before == index + 1);
                during.filter(|change| change.by == Some(self.trace.agent)).collect()
            }
            None => Vec::new(),
        }
    }

    /// Whether a row's values do not tell of a change already, as they do when it is a plain assignment.
    pub fn is_unseen(&self, row: usize, change: &FieldChange) -> bool {
        let stored = format!(".{} ←", change.field);
        self.step(row).is_none_or(|step| step.values.iter().all(|value| !value.contains(&stored)))
    }

    /// The other agents that a row involves.
    pub fn agents(&self, row: usize) -> Vec<u64> {
        match self.step(row) {
            Some(step) => step.agents.clone(),
            None => self.changes(row).iter().filter_map(|change| change.by).collect(),
        }
    }

    /// A row's values and draws, on one line.
    pub fn values(&self, row: usize) -> String {
        let Some(step) = self.step(row) else {
            return self
                .changes(row)
                .iter()
                .map(|change| format!("{change}, by {}", change.author))
                .collect();
        };
        let draws: Vec<String> = step.draws.iter().map(|draw| format!("{draw:.3}")).collect();
        let drew = (!draws.is_empty()).then(|| format!("drew {}", draws.join(", ")));
        let parts: Vec<String> = step.values.iter().cloned().chain(drew).collect();
        faunarium::text::printable(&parts.join(Self::SEPARATOR))
    }

    pub fn find(&self, sought: &Sought) -> Option<usize> {
        let mut rows = 0..self.rows.len();
        match sought {
            Sought::Line(line) => rows.find(|&row| {
                self.site(row).is_some_and(|site| site.file == line.file && site.line == line.line)
            }),
            Sought::Change(wanted) => {
                rows.rfind(|&row| self.changes(row).iter().any(|change| change.field == wanted.field))
            }
        }
    }
}
