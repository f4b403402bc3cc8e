//! Joining the runs' files into one of each table.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path};

use super::choice::Output;
use super::recorder::run_column;
use super::run_files::{Heading, RunFiles};
use crate::errors::unwritable;
use faunarium_base::random::fresh_seed;
use faunarium_base::{Error, Result, file_names};
use faunarium_formats::{Cell, Column, write_table};

/// What all the runs have of one table.
struct Joined {
    /// In the order in which they first appear.
    columns: Vec<Column>,
    places: HashMap<String, usize>,
    /// Each way in which runs have laid their rows out, as the place of each cell.
    layouts: Vec<Vec<usize>>,
    /// Those that have it, each with its layout.
    runs: Vec<(u64, usize)>,
}

/// The runs' files are then removed. Another process may be doing the same.
pub fn join(output: &Output, results: &Path, runs: u64) -> Result<()> {
    let files = RunFiles::new(results);
    if files.joined().is_none() {
        let outcome = write_tables(output, results, &files, runs);
        outcome.or_else(|error| files.joined().map(drop).ok_or(error))?;
    }
    // What cannot be removed does no harm. `shards` goes only if it is empty.
    std::fs::remove_dir_all(files.folder()).ok();
    std::fs::remove_dir(results.join("shards")).ok();
    Ok(())
}

fn write_tables(output: &Output, results: &Path, files: &RunFiles, runs: u64) -> Result<()> {
    let mut tables = BTreeMap::<String, Joined>::new();
    for run in 0..runs {
        for (table, headings) in files.headings(run)? {
            tables.entry(table).or_insert_with(Joined::new).add(run, headings);
        }
    }
    let mut names = Vec::<String>::new();
    for (table, joined) in &tables {
        let name = output.file_of(table);
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::new(format!("`{name}` is no name for a file within the results")));
        }
        file_names::require_usable(&results.join(&name))?;
        if let Some(other) = names.iter().find(|other| file_names::are_one(Path::new(other), name.as_ref())) {
            return Err(Error::new(format!("`{other}` and `{name}` are one file on this system"))
                .note("give the tables names that differ in more than letter case, or merge on Linux"));
        }
        // A table whose rows could not all be read must not take the place of a whole one.
        let draft = files.folder().join(output.file_of(&format!("joining-{}", fresh_seed())));
        joined.write(table, files, &draft)?;
        let path = results.join(&name);
        std::fs::create_dir_all(path.parent().unwrap_or(results))
            .and_then(|()| std::fs::rename(&draft, &path))
            .map_err(unwritable(&path))?;
        names.push(name);
    }
    files.note_joined(&names)
}

impl Joined {
    fn new() -> Self {
        Self { columns: vec![run_column()], places: HashMap::new(), layouts: Vec::new(), runs: Vec::new() }
    }

    fn add(&mut self, run: u64, headings: Vec<Heading>) {
        let layout: Vec<usize> = headings.into_iter().map(|Heading(column)| self.place_of(column)).collect();
        if self.layouts.last() != Some(&layout) {
            self.layouts.push(layout);
        }
        self.runs.push((run, self.layouts.len() - 1));
    }

    fn place_of(&mut self, column: Column) -> usize {
        let place = *self.places.entry(column.name.clone()).or_insert(self.columns.len());
        match self.columns.get_mut(place) {
            Some(known) => known.kind = known.kind.widened(column.kind),
            None => self.columns.push(column),
        }
        place
    }

    fn write(&self, table: &str, files: &RunFiles, path: &Path) -> Result<()> {
        let rows_of = |&(run, layout): &(u64, usize)| {
            let (rows, error) = files
                .rows(run, table)
                .map_or_else(|error| (None, Some(Err(error))), |rows| (Some(rows), None));
            rows.into_iter().flatten().chain(error).map(move |cells| Ok(self.row(run, layout, cells?)))
        };
        let mut outcome = Ok(());
        let rows = self.runs.iter().flat_map(rows_of);
        write_table(
            path,
            &self.columns,
            rows.map_while(|row| row.map_err(|error| outcome = Err(error)).ok()),
        )?;
        outcome
    }

    fn row(&self, run: u64, layout: usize, cells: Vec<Cell>) -> Vec<Cell> {
        let mut row = vec![None; self.columns.len()];
        row[0] = Some((run + 1).to_string());
        for (&place, cell) in self.layouts[layout].iter().zip(cells) {
            row[place] = cell;
        }
        row
    }
}
