//! A shard's file: a line of JSON that names it, then one for each of its runs in order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::growing_file::GrowingFile;
use super::{Folder, Record, Sink};
use crate::errors::{unreadable, unwritable};
use crate::output::run_files::RunFiles;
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

    /// Those of a division into `count` that these runs belong to.
    pub(crate) fn holding(runs: &[u64], count: u64) -> Vec<Self> {
        let indices: BTreeSet<u64> = runs.iter().map(|run| run % count + 1).collect();
        indices.into_iter().map(|index| Self { index, count }).collect()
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

/// What a shard's file holds, up to any line that was cut short, or whose run has lost its `output`.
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
    fn survey(plan: &Plan, folder: &Folder, path: &Path) -> Result<Option<Self>> {
        let run_files = plan.design.output.as_ref().map(|_| RunFiles::new(folder.path()));
        let is_whole = |run: u64| run < plan.runs && run_files.as_ref().is_none_or(|files| files.hold(run));
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let (mut heading, mut first, mut is_foreign) = (None::<Heading>, 0, false);
        let (lines, end) = whole_lines(&file, |number, line| match &heading {
            None => {
                (heading, first) = (serde_json::from_slice(line).ok(), line.len() as u64);
                is_foreign = heading
                    .as_ref()
                    .is_none_or(|heading| heading.experiment != plan.id || !heading.shard.is_possible());
                !is_foreign
            }
            Some(Heading { shard, .. }) => serde_json::from_slice::<Record>(line)
                .is_ok_and(|record| record.run == shard.run_at(number - 1) && is_whole(record.run)),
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

    /// Runs must be asked for in order.
    fn take(&mut self, run: u64) -> Result<Record> {
        loop {
            let record = self.next()?;
            if record.run == run {
                return Ok(record);
            }
        }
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

pub struct ShardWriter(GrowingFile);

impl ShardWriter {
    /// Also gives how many runs it holds.
    pub fn resume(plan: &Plan, folder: &Folder, shard: Shard) -> Result<(Self, u64)> {
        let shards = folder.path().join("shards");
        std::fs::create_dir_all(&shards).map_err(unwritable(&shards))?;
        let path = shards.join(format!("{}{}", shard.index, name_ending(shard.count)));
        let mut writer = Self(GrowingFile::open(&path)?);
        match ShardFile::survey(plan, folder, &path)? {
            None => {
                writer.append(&Heading { experiment: plan.id.clone(), shard });
                Ok((writer, 0))
            }
            Some(held) if held.shard == shard => {
                writer.0.keep(held.bytes[1]);
                Ok((writer, held.done))
            }
            Some(held) => Err(Error::new(format!("`{}` holds shard {}", path.display(), held.shard))
                .note("give it back its name; nothing was changed")),
        }
    }

    fn append(&mut self, line: &impl Serialize) {
        self.0.waiting.extend(serde_json::to_vec(line).unwrap_or_default().into_iter().chain([b'\n']));
    }
}

impl Sink for ShardWriter {
    fn add(&mut self, record: &Record) {
        self.append(record);
    }

    fn flush(&mut self) -> Result<()> {
        self.0.flush()
    }

    fn finish(&mut self) -> Result<()> {
        self.0.finish()
    }
}

fn name_ending(count: u64) -> String {
    format!("-of-{count}.jsonl")
}

/// By the count of a division and then by index, something of each shard.
type Divisions<T> = BTreeMap<u64, BTreeMap<u64, T>>;

/// How many runs each shard holds.
pub struct Holdings(Divisions<u64>);

impl Holdings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hold(&self, run: u64) -> bool {
        self.0
            .iter()
            .any(|(count, shards)| shards.get(&(run % count + 1)).is_some_and(|&done| run / count < done))
    }
}

/// The shards' files in a folder. They need not all be of one division.
pub struct Shards(Divisions<ShardFile>);

impl Shards {
    /// It leaves out the division into `except`.
    pub fn open(plan: &Plan, folder: &Folder, except: Option<u64>) -> Result<Self> {
        let entries = folder.path().join("shards").read_dir().into_iter().flatten().flatten();
        let is_wanted = |name: &str| {
            // macOS puts a hidden file beside each that it copies to another system.
            let is_shard = name.ends_with(".jsonl") && !name.starts_with('.');
            is_shard && except.is_none_or(|count| !name.ends_with(&name_ending(count)))
        };
        let wanted = entries.filter(|entry| is_wanted(&entry.file_name().to_string_lossy()));
        let paths: BTreeSet<PathBuf> = wanted.map(|entry| entry.path()).collect();

        let mut divisions = Divisions::<ShardFile>::new();
        for path in paths {
            let Some(file) = ShardFile::survey(plan, folder, &path)? else { continue };
            let division = divisions.entry(file.shard.count).or_default();
            if division.get(&file.shard.index).is_none_or(|copy| copy.done < file.done) {
                division.insert(file.shard.index, file);
            }
        }
        Ok(Self(divisions))
    }

    pub fn holdings(&self) -> Holdings {
        let done = |shards: &BTreeMap<u64, ShardFile>| {
            shards.iter().map(|(&index, file)| (index, file.done)).collect()
        };
        Holdings(self.0.iter().map(|(&count, shards)| (count, done(shards))).collect())
    }

    pub fn missing(&self, runs: Range<u64>) -> Vec<u64> {
        let holdings = self.holdings();
        runs.filter(|&run| !holdings.hold(run)).collect()
    }

    pub fn finest_division(&self) -> u64 {
        self.0.keys().copied().max().unwrap_or(1)
    }

    /// Runs must be taken in order.
    pub fn take(&mut self, run: u64) -> Result<Record> {
        let holders = self.0.iter_mut().filter_map(|(count, shards)| {
            shards.get_mut(&(run % count + 1)).filter(|file| run / count < file.done)
        });
        let mut copies = holders.map(|file| file.take(run)).collect::<Result<Vec<_>>>()?;
        match copies.iter().all(|copy| copy.hash == copies[0].hash) {
            true => copies.pop().ok_or_else(|| Error::new(format!("run {} is missing", run + 1))),
            false => Err(Error::new(format!("two shards disagree about run {}", run + 1))
                .note("remove the shards of one division")),
        }
    }
}

/// Visits each whole line for as long as `keep` says so. Gives how many it kept, and their bytes.
fn whole_lines(file: &File, mut keep: impl FnMut(u64, &[u8]) -> bool) -> std::io::Result<(u64, u64)> {
    let (mut reader, mut line, mut kept) = (BufReader::new(file), Vec::new(), (0, 0));
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") && keep(kept.0, &line) {
        kept = (kept.0 + 1, kept.1 + line.len() as u64);
        line.clear();
    }
    Ok(kept)
}
