//! `--log`: a row for each entry of the event log.

use std::collections::VecDeque;

use faunarium_base::{Error, Result, words};
use faunarium_core::cells::{id_cell, text_cell, whole_cell};
use faunarium_formats::CellType::{Text, Whole};
use faunarium_formats::Column;

use super::stored::{Row, StoredTable, text, whole};
use super::table::{Save, Table, Verdict};
use super::table_file::TableFile;
use crate::Session;
use crate::model::Calendar;
use crate::state::LogEntry;

/// Of the entries that a saved run remembers, the last so many are looked for in the file.
const MOST_COMPARED: usize = 1000;

pub struct LogTable {
    seen: u64,
    /// Those that the engine dropped before they could be written.
    lost: u64,
    calendar: Option<Calendar>,
}

impl LogTable {
    pub fn new(session: &Session) -> Self {
        let log = session.state().log();
        let of_this_tick = log.since(0).filter(|entry| entry.tick >= session.tick()).count() as u64;
        Self {
            seen: if session.tick() == 0 { 0 } else { log.written().saturating_sub(of_this_tick) },
            lost: 0,
            calendar: None,
        }
    }
}

impl Table for LogTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        self.calendar = session.model().calendar;
        let columns = LogEntry::COLUMNS.into_iter().zip([Whole, Whole, Whole, Text]);
        columns
            .chain(self.calendar.map(|_| ("date", Text)))
            .map(|(name, kind)| Column::new(name, kind))
            .collect()
    }

    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()> {
        let log = session.state().log();
        let seen = std::mem::replace(&mut self.seen, log.written());
        self.lost += log.written().saturating_sub(seen) - log.since(seen).count() as u64;
        file.begin()?;
        for entry in log.since(seen) {
            let mut row = row(entry);
            row.extend(self.calendar.map(|calendar| Some(calendar.date_text(entry.tick))));
            file.write(&row)?;
        }
        Ok(())
    }

    fn resume(&self, stored: &mut StoredTable, session: &mut Session, _: &Save<'_>) -> Result<Verdict> {
        if !stored.begins_with(&LogEntry::COLUMNS) {
            return Ok(Verdict::Foreign);
        }
        let (resumed, mut found) = (session.tick(), VecDeque::new());
        let kept = stored.rows_before(resumed, |row| {
            let tick = whole(&row[0])?;
            if tick < resumed {
                found.truncate(MOST_COMPARED);
                found.push_front(row);
            }
            Some(tick)
        })?;
        if kept.rows == 0 {
            return Ok(Verdict::Overwrite);
        }

        // Both are newest first.
        let mut remembered: Vec<_> =
            session.state().log().since(0).filter(|entry| entry.tick < resumed).collect();
        remembered.reverse();
        let ends_at = |start: usize| {
            let agrees = |(entry, found): (&&LogEntry, &Row)| {
                row(entry).iter().zip(found).all(|(a, b)| text(a) == text(b))
            };
            remembered[start..].iter().zip(&found).all(agrees)
        };
        match (0..remembered.len()).find(|&start| ends_at(start)) {
            Some(0) if kept.rows <= self.seen => Ok(Verdict::Keep(kept)),
            Some(1..) => Err(stored.has_a_gap(resumed)),
            _ => Ok(Verdict::Foreign),
        }
    }

    fn warning(&self) -> Option<Error> {
        (self.lost > 0).then(|| {
            Error::new(format!("the log lacks {}", words::counted(self.lost, "line")))
                .note("a tick that logs very many keeps only its last; log less in each tick")
        })
    }
}

fn row(entry: &LogEntry) -> Row {
    let [agent, other] = entry.agents.map(id_cell);
    vec![whole_cell(entry.tick), agent, other, text_cell(&entry.text)]
}
