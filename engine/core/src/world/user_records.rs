//! The rows that scripts add to tables of their own with `world.record`. No script can read them.

use smol_str::SmolStr;

/// One row of a table of the user's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UserRecord {
    /// The table's name, which is fit to be a file's.
    pub table: SmolStr,
    /// Ticks completed when it was made.
    pub tick: u64,
    pub(crate) cells: Vec<(SmolStr, RecordCell)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RecordCell {
    Number(f64),
    Boolean(bool),
    Text(SmolStr),
    /// Its id.
    Agent(u64),
}

impl UserRecord {
    /// Whether a table's name could be a file's on any system.
    pub(crate) fn is_fit_name(name: &str) -> bool {
        let is_fit = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
        (1..=60).contains(&name.len()) && name.chars().all(is_fit) && !name.starts_with('-')
    }

    pub(crate) fn bytes(&self) -> usize {
        let text = |cell: &RecordCell| if let RecordCell::Text(text) = cell { text.len() } else { 0 };
        let cell = |(name, cell): &(SmolStr, RecordCell)| {
            size_of::<(SmolStr, RecordCell)>() + name.len() + text(cell)
        };
        size_of::<Self>() + self.cells.iter().map(cell).sum::<usize>()
    }
}

/// Those of the last tick, and any that commands have made since, which count as the next tick's.
#[derive(Clone, Debug, Default)]
pub struct UserRecords {
    pub all: Vec<UserRecord>,
    /// How many of them are the last tick's.
    pub finished: usize,
}

impl UserRecords {
    pub fn of_last_tick(&self) -> &[UserRecord] {
        &self.all[..self.finished]
    }

    pub fn begin_tick(&mut self) {
        self.all.drain(..std::mem::take(&mut self.finished));
    }

    pub fn end_tick(&mut self) {
        self.finished = self.all.len();
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(UserRecord::bytes).sum()
    }
}
