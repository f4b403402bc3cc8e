//! Adding to `runs.csv` and `series.csv` as runs end.

use super::columns::{distance_of, heading_cells, run_cells, run_columns, series_cells, series_columns};
use super::growing_file::GrowingFile;
use super::survey::survey;
use super::{Folder, RUNS, Record, SERIES, Sink, history};
use crate::fit::posterior::Posterior;
use crate::plan::Plan;
use faunarium_base::Result;

fn append_rows(file: &mut GrowingFile, rows: impl IntoIterator<Item = Vec<String>>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut file.waiting);
    for row in rows {
        // Writing to memory cannot fail.
        writer.write_record(row).ok();
    }
}

pub struct Tables<'a> {
    plan: &'a Plan,
    runs: GrowingFile,
    series: Option<GrowingFile>,
    /// It draws each round of a fit as the one before is added.
    posterior: Option<Posterior<'a>>,
}

impl<'a> Tables<'a> {
    /// Also gives how many runs they hold.
    pub fn resume(plan: &'a Plan, folder: &Folder) -> Result<(Self, u64)> {
        let mut runs = GrowingFile::open(&folder.path().join(RUNS))?;
        let held = survey(plan, folder)?;
        let posterior = history::from_table(plan, folder, held.runs)?;
        let mut series =
            plan.design.has_series().then(|| GrowingFile::open(&folder.path().join(SERIES))).transpose()?;
        let files = [&mut runs].into_iter().chain(&mut series);
        for ((file, columns), bytes) in files.zip([run_columns(plan), series_columns(plan)]).zip(held.bytes) {
            file.keep(bytes);
            append_rows(file, (held.runs == 0).then(|| heading_cells(&columns)));
        }
        Ok((Self { plan, runs, series, posterior }, held.runs))
    }

    /// The series go first, so that a run that is in `runs.csv` is whole.
    fn files(&mut self) -> impl Iterator<Item = &mut GrowingFile> {
        self.series.iter_mut().chain([&mut self.runs])
    }
}

impl Sink for Tables<'_> {
    fn add(&mut self, record: &Record) {
        if let Some(series) = &mut self.series {
            append_rows(series, series_cells(self.plan, record));
        }
        append_rows(&mut self.runs, [run_cells(self.plan, record)]);
        if let Some(posterior) = &mut self.posterior {
            posterior.add(distance_of(self.plan, record));
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.files().try_for_each(GrowingFile::flush)
    }

    fn finish(&mut self) -> Result<()> {
        self.files().try_for_each(GrowingFile::finish)
    }
}
