//! Whether a table with rows for tick after tick is a resumed run's own.
//!
//! A file holds no seed or hash, so some of its rows are compared with what the saved run gives there.

use faunarium_base::Result;
use faunarium_formats::Column;

use super::stored::{Row, StoredTable, text, whole};
use super::table::{Save, Verdict};
use crate::{Options, Session};

/// Of one tick's rows, this many are compared.
pub const MOST_COMPARED: usize = 200;

/// The first of the rows that a session gives at its tick.
pub struct Sample {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// How many it gives in all.
    pub count: usize,
}

/// The rows that a file has for one tick.
struct Block {
    tick: u64,
    rows: Vec<Row>,
    count: usize,
}

/// The blocks that can tell whose a file is.
#[derive(Default)]
struct Blocks {
    first: Option<Block>,
    /// The last before the resumed tick, and the ticks since the one before it.
    last: Option<Block>,
    spacing: u64,
    /// The first from that tick on.
    next: Option<Block>,
}

impl Blocks {
    fn add(&mut self, tick: u64, row: Row, resumed: u64) {
        let fresh = || Block { tick, rows: Vec::new(), count: 0 };
        if tick < resumed
            && let Some(earlier) = self.last.take_if(|last| last.tick != tick)
        {
            self.spacing = tick.saturating_sub(earlier.tick);
            self.first.get_or_insert(earlier);
        }
        let block = if tick < resumed { &mut self.last } else { &mut self.next }.get_or_insert_with(fresh);
        if block.tick == tick {
            block.count += 1;
            block.rows.extend((block.count <= MOST_COMPARED).then_some(row));
        }
    }
}

pub struct Series<'a> {
    /// The ticks from one block to the next.
    pub every: u64,
    pub sample: &'a dyn Fn(&mut Session) -> Result<Sample>,
}

impl Series<'_> {
    pub fn resume(
        &self,
        stored: &mut StoredTable,
        session: &mut Session,
        save: &Save<'_>,
    ) -> Result<Verdict> {
        let (resumed, mut blocks) = (session.tick(), Blocks::default());
        let kept = stored.rows_before(resumed, |row| {
            let tick = whole(&row[0])?;
            blocks.add(tick, row, resumed);
            Some(tick)
        })?;
        let Some(last) = &blocks.last else { return Ok(Verdict::Overwrite) };

        let goes_on = blocks.next.as_ref().is_some_and(|next| self.leads_to(next, stored, session, save));
        if !goes_on {
            match self.repeat_until(last, blocks.first.as_ref(), stored, save) {
                None => return Ok(Verdict::Foreign),
                Some(count) if count > last.count => return Err(stored.has_a_gap(resumed)),
                Some(_) => {}
            }
        }
        let is_short = last.tick.saturating_add(self.every.max(blocks.spacing)) < resumed;
        // A world with nobody in it gives no rows.
        if is_short && blocks.next.is_none() && (self.sample)(session)?.count > 0 {
            return Err(stored.has_a_gap(resumed));
        }
        Ok(Verdict::Keep(kept))
    }

    /// Whether the saved run goes on to give this block, with this command's changes or with none.
    fn leads_to(&self, next: &Block, stored: &StoredTable, session: &mut Session, save: &Save<'_>) -> bool {
        let in_a_copy = |options: &Options| {
            let mut copy = Session::open(save.path, options).ok()?;
            self.compare(next, stored, &mut copy)
        };
        let is_due = next.tick == session.tick();
        // Any further, and it is quicker to repeat the run.
        let is_near = next.tick - session.tick() <= session.tick();
        is_due && self.compare(next, stored, session).is_some()
            || !is_due && is_near && in_a_copy(&save.as_resumed).is_some()
            || is_near && in_a_copy(&save.as_saved).is_some()
    }

    /// Repeats the saved run as far as a block. Another run's file mostly differs at its first.
    fn repeat_until(
        &self,
        last: &Block,
        first: Option<&Block>,
        stored: &StoredTable,
        save: &Save<'_>,
    ) -> Option<usize> {
        let mut copy = Session::open(save.path, &save.as_saved).ok()?;
        copy.rewind(first.unwrap_or(last).tick).ok()?;
        if let Some(first) = first {
            self.compare(first, stored, &mut copy)?;
        }
        self.compare(last, stored, &mut copy)
    }

    /// Runs a session on to a block's tick. If its rows begin with the block's, gives how many it has.
    fn compare(&self, block: &Block, stored: &StoredTable, session: &mut Session) -> Option<usize> {
        while session.tick() < block.tick {
            session.step().ok()?;
        }
        let sample = (self.sample)(session).ok()?;
        let place = |column: &Column| stored.headings.iter().position(|heading| *heading == column.name);
        let places: Vec<usize> = sample.columns.iter().map(place).collect::<Option<_>>()?;
        let agrees = |(found, given): (&Row, &Row)| {
            places.iter().zip(given).all(|(&place, cell)| is_alike(text(&found[place]), text(cell)))
        };
        (block.count <= sample.count && block.rows.iter().zip(&sample.rows).all(agrees))
            .then_some(sample.count)
    }
}

/// Another program may have spelt a number otherwise.
fn is_alike(found: &str, given: &str) -> bool {
    let has_parts = given.starts_with(['[', '{']);
    // The first release lost some of what vecs, lists and maps hold, so those cannot tell.
    found == given || has_parts || found.parse::<f64>().is_ok_and(|number| given.parse() == Ok(number))
}
