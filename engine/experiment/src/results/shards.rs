//! A shard's file: a line of JSON that names it, then one for each of its runs in order.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Folder, Record, Sink, open_alone, whole_lines};
use crate::errors::{unreadable, unwritable};
use crate::plan::Plan;
use faunarium_base::{Error, Result};

/// Records that are read at a time. No file stays open, since there may be thousands.
const BATCH: u64 = 64;

/// Every `count`th run, from the `index`th on. The first index is 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which of the shards it is.
    pub index: u64,
    /// How many there are.
    pub count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    pub(crate) fn all(count: u64) -> impl Iterator<Item = Self> {
        (1..=count).map(move |index| Self { index, count })
    }

    pub(crate) fn share_of(self, runs: u64) -> u64 {
        runs.saturating_sub(self.index - 1).div_ceil(self.count)
    }

    pub(crate) fn run_at(self, position: u64) -> u64 {
        position * self.count + self.index - 1
    }

    fn is_possible(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= 1 << 20
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        shard.filter(|shard| shard.is_possible()).ok_or("write it as I/N, with I from 1 to N, as in 3/16")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[derive(Serialize, Deserialize)]
struct Heading {
    experiment: String,
    shard: Shard,
}

/// What a shard's file holds, up to any line that was cut short.
struct ShardFile {
    path: PathBuf,
    shard: Shard,
    done: u64,
    /// Where its first record that has not been read begins, and where its last ends.
    bytes: [u64; 2],
    read: VecDeque<Record>,
}

impl ShardFile {
    /// None if not even its heading was written.
    fn survey(plan: &Plan, path: &Path, file: &File) -> Result<Option<Self>> {
        let (mut heading, mut first, mut is_foreign) = (None::<Heading>, 0, false);
        let (lines, end) = whole_lines(file, |number, line| match &heading {
            None => {
                (heading, first) = (serde_json::from_slice(line).ok(), line.len() as u64);
                is_foreign = heading
                    .as_ref()
                    .is_none_or(|heading| heading.experiment != plan.id || !heading.shard.is_possible());
                !is_foreign
            }
            Some(Heading { shard, .. }) => serde_json::from_slice::<Record>(line)
                .is_ok_and(|record| record.run == shard.run_at(number - 1) && record.run < plan.runs),
        })
        .map_err(|error| unreadable(path, error))?;
        if is_foreign {
            return Err(Error::new(format!("`{}` is a shard of another experiment", path.display()))
                .note("move it away; nothing was changed"));
        }
        Ok(heading.map(|Heading { shard, .. }| Self {
            path: path.to_owned(),
            shard,
            done: lines - 1,
            bytes: [first, end],
            read: VecDeque::new(),
        }))
    }

    fn holds(&self, run: u64) -> bool {
        run % self.shard.count == self.shard.index - 1 && run / self.shard.count < self.done
    }

    fn next(&mut self) -> Result<Record> {
        if self.read.is_empty() {
            let mut file = File::open(&self.path).map_err(|error| unreadable(&self.path, error))?;
            let read = file.seek(SeekFrom::Start(self.bytes[0])).and_then(|_| {
                whole_lines(&file, |number, line| {
                    number < BATCH
                        && serde_json::from_slice(line).map(|record| self.read.push_back(record)).is_ok()
                })
            });
            self.bytes[0] += read.map_err(|error| unreadable(&self.path, error))?.1;
        }
        self.read.pop_front().ok_or_else(|| unreadable(&self.path, "it changed while it was being read"))
    }
}

pub struct ShardWriter {
    path: PathBuf,
    file: File,
    waiting: Vec<u8>,
}

impl ShardWriter {
    /// Also gives how many runs it holds.
    pub fn resume(plan: &Plan, folder: &Folder, shard: Shard) -> Result<(Self, u64)> {
        let shards = folder.path().join("shards");
        let path = shards.join(format!("{}-of-{}.jsonl", shard.index, shard.count));
        let file =
            std::fs::create_dir_all(&shards).map_err(unwritable(&shards)).and_then(|()| open_alone(&path))?;
        let held = ShardFile::survey(plan, &path, &file)?.filter(|held| held.shard == shard);
        file.set_len(held.as_ref().map_or(0, |held| held.bytes[1])).map_err(unwritable(&path))?;
        let mut writer = Self { path, file, waiting: Vec::new() };
        held.is_none().then(|| writer.append(&Heading { experiment: plan.id.clone(), shard }));
        Ok((writer, held.map_or(0, |held| held.done)))
    }

    fn append(&mut self, line: &impl Serialize) {
        self.waiting.extend(serde_json::to_vec(line).unwrap_or_default().into_iter().chain([b'\n']));
    }
}

impl Sink for ShardWriter {
    fn add(&mut self, record: &Record) {
        self.append(record);
    }

    fn flush(&mut self) -> Result<()> {
        self.file.write_all(&std::mem::take(&mut self.waiting)).map_err(unwritable(&self.path))
    }
}

/// Every shard's file in a folder. They need not all be of one division.
pub struct Shards(Vec<ShardFile>);

impl Shards {
    pub fn open(plan: &Plan, folder: &Folder) -> Result<Self> {
        let entries = folder.path().join("shards").read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
            .collect();
        paths.sort();
        let survey = |path: &PathBuf| {
            ShardFile::survey(plan, path, &File::open(path).map_err(|error| unreadable(path, error))?)
        };
        paths.iter().filter_map(|path| survey(path).transpose()).collect::<Result<_>>().map(Self)
    }

    pub fn missing(&self, runs: u64) -> Vec<u64> {
        let mut is_held = vec![false; runs as usize];
        self.0
            .iter()
            .flat_map(|held| (0..held.done).map(|position| held.shard.run_at(position)))
            .for_each(|run| is_held[run as usize] = true);
        (0..runs).filter(|&run| !is_held[run as usize]).collect()
    }

    /// Those of a division into `count` that are not whole.
    pub fn lacking(&self, count: u64, runs: u64) -> Vec<Shard> {
        let done = |shard: Shard| {
            self.0.iter().filter(|held| held.shard == shard).map(|held| held.done).max().unwrap_or(0)
        };
        Shard::all(count).filter(|&shard| done(shard) < shard.share_of(runs)).collect()
    }

    /// The same, for the division that the files are of.
    pub fn unfinished(&self, runs: u64) -> Vec<Shard> {
        self.lacking(self.0.iter().map(|held| held.shard.count).max().unwrap_or(1), runs)
    }

    /// Runs must be taken in order.
    pub fn take(&mut self, run: u64) -> Result<Record> {
        let mut copies = self
            .0
            .iter_mut()
            .filter(|held| held.holds(run))
            .map(ShardFile::next)
            .collect::<Result<Vec<_>>>()?;
        match copies.iter().all(|copy| copy.hash == copies[0].hash) {
            true => copies.pop().ok_or_else(|| Error::new(format!("run {} is missing", run + 1))),
            false => Err(Error::new(format!("two shards disagree about run {}", run + 1))
                .note("remove the shards of one division")),
        }
    }
}
