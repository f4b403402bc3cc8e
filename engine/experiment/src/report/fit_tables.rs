//! `accepted.csv` and `estimates.csv`.

use faunarium_base::{Result, words};
use faunarium_formats::{CellType, Column, parquet};

use super::fit_summary::{Estimate, FitSummary};
use crate::fit::posterior::Accepted;
use crate::plan::Plan;
use crate::results::{ACCEPTED, ESTIMATES, Folder, identity_cells, series_columns, tick_column};

pub fn write(plan: &Plan, fit: &FitSummary, folder: &Folder) -> Result<()> {
    let mut columns = series_columns(plan);
    columns.truncate(tick_column(plan));
    columns.push(Column::new("round", CellType::Whole));
    columns.extend(["distance", "weight"].map(|name| Column::new(name, CellType::Number)));
    let accepted = |accepted: &Accepted| {
        let mut cells = identity_cells(plan, accepted.run);
        cells.push((plan.design.round_of(accepted.run) + 1).to_string());
        cells.extend([accepted.distance, accepted.weight].map(words::number));
        cells
    };
    let headings: Vec<&str> = columns.iter().map(|column| column.name.as_str()).collect();
    folder.write_csv(ACCEPTED, &headings, fit.accepted_runs().iter().map(accepted))?;
    let table = folder.path().join(ACCEPTED);
    parquet::from_csv(&table, &table.with_extension("parquet"), &columns)?;

    let estimate = |estimate: &Estimate| {
        let mut cells = vec![words::as_text(&estimate.path).into_owned()];
        cells.extend([estimate.median, estimate.low, estimate.high].map(words::number));
        cells
    };
    folder.write_csv(ESTIMATES, &["path", "median", "low", "high"], fit.estimates.iter().map(estimate))
}
