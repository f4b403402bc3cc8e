//! One of a scenario's `tables`, with what finds its rows by key and by time.

use std::collections::HashMap;
use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::formats::frame::{Cells, ColumnType, Frame, Slots};

#[derive(Debug)]
pub struct DataTable {
    pub name: String,
    /// As the scenario names it.
    pub file: String,
    pub frame: Frame,
    pub keys: Vec<KeyLevel>,
    /// The columns that `time` names.
    pub time_columns: Vec<usize>,
    pub timeline: Option<RowTimes>,
    /// Where time tells apart rows with one key: by the first of them, all of them in order of time.
    series: HashMap<u32, Vec<u32>>,
    /// Of its values, so that two spellings of a table have one.
    pub digest: u64,
}

/// Finds the first row that has given cells in one column of the key and all those before it.
#[derive(Debug)]
pub struct KeyLevel {
    pub column: usize,
    slots: Slots,
}

#[derive(Debug)]
pub struct RowTimes {
    /// For each row, the first tick that begins at or after its time, or -1 if that is before the start.
    ticks: Cells,
    /// The rows in order of time, unless the file has them so.
    order: Option<Vec<u32>>,
    /// The first two rows with one time.
    pub tie: Option<[usize; 2]>,
}

impl RowTimes {
    pub fn new(times: &Cells, tick_of: impl Fn(f64) -> f64) -> Self {
        let order = (!times.iter().is_sorted()).then(|| {
            let mut order: Vec<u32> = (0..times.count() as u32).collect();
            order.sort_by(|&a, &b| times.get(a as usize).total_cmp(&times.get(b as usize)));
            order
        });
        let mut all = Self { ticks: times.iter().map(tick_of).collect(), order, tie: None };
        let mut pairs = (1..times.count()).map(|place| [all.row(place - 1), all.row(place)]);
        all.tie = pairs.find(|&[one, other]| times.get(one) == times.get(other));
        all
    }

    /// The row at a place in the order of time.
    pub fn row(&self, place: usize) -> usize {
        self.order.as_ref().map_or(place, |order| order[place] as usize)
    }

    /// How many rows are at or before a tick.
    pub fn count_by(&self, tick: f64) -> usize {
        let (mut low, mut high) = (0, self.ticks.count());
        while low < high {
            let middle = low.midpoint(high);
            if self.ticks.get(self.row(middle)) <= tick { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The places of the rows whose time has come with this tick.
    pub fn places_at(&self, tick: u64) -> Range<usize> {
        self.count_by(tick as f64 - 1.0)..self.count_by(tick as f64)
    }

    pub fn present_row(&self, tick: u64) -> Option<usize> {
        self.count_by(tick as f64).checked_sub(1).map(|place| self.row(place))
    }
}

impl DataTable {
    pub fn new(name: &str, file: &str, frame: Frame, time: Option<(Vec<usize>, RowTimes)>) -> Self {
        let (time_columns, timeline) = time.unzip();
        Self {
            name: name.to_owned(),
            file: file.to_owned(),
            digest: digest(&frame, timeline.as_ref()),
            frame,
            keys: Vec::new(),
            time_columns: time_columns.unwrap_or_default(),
            timeline,
            series: HashMap::new(),
        }
    }

    /// No cell of the key may be empty. The error is two rows that nothing tells apart.
    pub fn index_by(&mut self, columns: &[usize], times: Option<&Cells>) -> Result<(), [usize; 2]> {
        let rows = self.frame.rows;
        self.keys =
            columns.iter().map(|&column| KeyLevel { column, slots: Slots::with_room_for(0) }).collect();
        self.digest = columns.iter().fold(self.digest, |seed, &column| mixed(seed, column as f64));
        let times = times.filter(|_| self.follows_time());
        for level in 0..columns.len() {
            let mut slots = Slots::with_room_for(self.most_keys(level));
            for row in 0..rows {
                let cell = self.cell(level, row);
                let is_alike = |other| self.matches(level, row, cell, other as usize);
                let first = slots.find_or_add(self.hash(level, row, cell), row as u32, is_alike);
                match times {
                    _ if first == row as u32 || level + 1 < columns.len() => {}
                    Some(_) => self.series.entry(first).or_insert_with(|| vec![first]).push(row as u32),
                    None => return Err([first as usize, row]),
                }
            }
            self.keys[level].slots = slots;
        }
        times.map_or(Ok(()), |times| self.sort_series(times))
    }

    /// At most how many keys differ, up to this column.
    fn most_keys(&self, level: usize) -> usize {
        let columns = self.keys[..=level].iter().map(|key| &self.frame.columns[key.column]);
        let counts = columns
            .map(|column| if column.kind == ColumnType::Text { column.texts.count() } else { usize::MAX });
        counts.fold(1, usize::saturating_mul).min(self.frame.rows)
    }

    fn sort_series(&mut self, times: &Cells) -> Result<(), [usize; 2]> {
        let time = |row: u32| times.get(row as usize);
        self.series.values_mut().for_each(|rows| rows.sort_by(|&a, &b| time(a).total_cmp(&time(b))));
        let pairs = self.series.values().flat_map(|rows| rows.windows(2));
        let ties = pairs.filter(|pair| time(pair[0]) == time(pair[1]));
        ties.map(|pair| [pair[0] as usize, pair[1] as usize]).min().map_or(Ok(()), Err)
    }

    /// Whether the row that a key finds depends on the present.
    pub fn follows_time(&self) -> bool {
        self.timeline.is_some() && self.keys.iter().all(|key| !self.time_columns.contains(&key.column))
    }

    fn cell(&self, level: usize, row: usize) -> f64 {
        self.frame.columns[self.keys[level].column].cells.get(row)
    }

    fn hash(&self, level: usize, like: usize, cell: f64) -> u64 {
        (0..level).map(|earlier| self.cell(earlier, like)).chain([cell]).fold(0, mixed)
    }

    fn matches(&self, level: usize, like: usize, cell: f64, row: usize) -> bool {
        self.cell(level, row) == cell
            && (0..level).all(|earlier| self.cell(earlier, row) == self.cell(earlier, like))
    }

    /// The row that has `cell` in this column of the key, and in the earlier ones what the row `like` has.
    pub fn find(&self, level: usize, like: usize, cell: f64, tick: u64) -> Option<usize> {
        let is_wanted = |row| self.matches(level, like, cell, row as usize);
        let first = self.keys[level].slots.find(self.hash(level, like, cell), is_wanted)?;
        let Some(timeline) =
            self.timeline.as_ref().filter(|_| level + 1 == self.keys.len() && self.follows_time())
        else {
            return Some(first as usize);
        };
        let rows = self.series.get(&first).map_or(std::slice::from_ref(&first), Vec::as_slice);
        let past = rows.partition_point(|&row| timeline.ticks.get(row as usize) <= tick as f64);
        rows[..past].last().map(|&row| row as usize)
    }
}

fn mixed(seed: u64, cell: f64) -> u64 {
    xxh3_64_with_seed(&(cell + 0.0).to_le_bytes(), seed)
}

fn digest(frame: &Frame, timeline: Option<&RowTimes>) -> u64 {
    let mut digest = Xxh3::new();
    for column in &frame.columns {
        for text in [&*column.name, column.kind.name()].into_iter().chain(column.texts.iter()) {
            digest.update(text.as_bytes());
            digest.update(&[0xFF]);
        }
    }
    for cells in frame.columns.iter().map(|column| &column.cells).chain(timeline.map(|times| &times.ticks)) {
        digest.update(match cells {
            Cells::Narrow(cells) => bytemuck::cast_slice(cells),
            Cells::Wide(cells) => bytemuck::cast_slice(cells),
        });
    }
    digest.digest()
}
