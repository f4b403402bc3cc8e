//! `report.html`, which needs nothing beside it, `sobol.csv`, and a fit's tables.

mod chart;
mod fit_page;
mod fit_plots;
mod fit_summary;
mod fit_tables;
mod groupings;
mod html;
mod over_time;
mod plot;
mod statistics;
mod summary;
mod svg;

pub use chart::{Chart, Curve};
pub use fit_summary::{Estimate, FitSummary};
pub use summary::Summary;

use super::design::Sample;
use super::results::value_text;
use crate::plan::Plan;
use crate::results::Folder;
use faunarium_base::Result;
use faunarium_base::words::{self, escaped};
use html::table;

const STYLE: &str = include_str!("report.css");

pub fn write(plan: &Plan, summary: &Summary, folder: &Folder) -> Result<()> {
    if !summary.sensitivities.is_empty() {
        let headings = [
            "metric",
            "given",
            "path",
            "first_order",
            "first_order_low",
            "first_order_high",
            "total",
            "total_low",
            "total_high",
        ];
        let rows = sobol_rows(plan, summary, words::number).map(|mut cells| {
            cells[..3].iter_mut().for_each(|cell| *cell = words::as_text(cell).into_owned());
            cells
        });
        folder.write_csv("sobol.csv", &headings, rows)?;
    }
    let name = escaped(&plan.name);
    let mut body = overview(plan, summary) + &failures(summary);
    if let Some(fit) = &summary.fit {
        fit_tables::write(plan, fit, folder)?;
        body += &fit_page::sections(plan, fit);
    }
    if !plan.design.is_in_rounds() {
        body.extend([charts(summary), settings(plan, summary), sensitivities(plan, summary)]);
    }
    let page = format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{name}</title><style>\n{STYLE}</style></head>\n<body><h1>{name}</h1>\n{body}\
         <footer>Made by Faunarium {} from <code>{}</code>. Experiment <code>{}</code>. To repeat its runs: <code>faunarium verify FOLDER</code></footer></body></html>\n",
        escaped(&plan.faunarium),
        escaped(&plan.scenario),
        escaped(&plan.id)
    );
    folder.write("report.html", page.as_bytes())
}

fn overview(plan: &Plan, summary: &Summary) -> String {
    let design = &plan.design;
    let kind = match design.sample {
        None => "Every combination",
        Some(Sample::Latin { .. }) => "Latin hypercube",
        Some(Sample::Sobol { .. }) => "Sobol",
        Some(Sample::Rows { .. }) => "Rows of a table",
        Some(Sample::Rounds { .. }) => "Approximate Bayesian computation",
    };
    let mut facts = vec![
        ("Runs", words::grouped(summary.runs)),
        ("Failed", words::grouped(summary.errors.values().map(|(count, _)| count).sum())),
        ("Settings", words::grouped(design.settings())),
        (
            "Replicates",
            format!("{}{}", words::grouped(design.replicates), if design.paired { ", paired" } else { "" }),
        ),
        ("Ticks", design.ticks.map_or("until it stops".into(), words::grouped)),
        ("Design", kind.into()),
    ];
    let mut reading = "Lines and dots are means. Bands and bars are their 95% intervals. A run that failed, or has no value for a metric, is left out.";
    if design.is_in_rounds() {
        facts.splice(2..4, [("Rounds", design.rounds().to_string())]);
        reading = "The first round is drawn from the priors, and each later one around the runs that were nearest to the data.";
    }
    let fixed = if design.set.is_empty() {
        String::new()
    } else {
        format!(" Every run has {}.", design.set.join(", "))
    };
    html::facts(&facts) + &html::note(&format!("{reading}{fixed}"))
}

fn failures(summary: &Summary) -> String {
    let rows = summary
        .errors
        .iter()
        .map(|(error, (count, first))| vec![error.clone(), words::grouped(*count), first.to_string()]);
    if summary.errors.is_empty() {
        String::new()
    } else {
        format!("<h2>Failed runs</h2>\n{}", table(["Error", "Runs", "First run"], rows))
    }
}

fn charts(summary: &Summary) -> String {
    let one = |chart: &Chart| {
        let named = chart.curves.iter().enumerate().filter(|(_, curve)| !curve.name.is_empty());
        let key = named.map(|(index, curve)| (format!("background:{}", plot::color(index)), &curve.name[..]));
        html::figure(&chart.caption, &svg::draw(chart), &key.collect::<Vec<_>>())
    };
    let section =
        |charts: &[Chart]| html::section(&charts[0].metric, &charts.iter().map(one).collect::<String>());
    summary.charts.chunk_by(|a, b| a.metric == b.metric).map(section).collect()
}

fn settings(plan: &Plan, summary: &Summary) -> String {
    let row = |(setting, metrics): (u64, &Vec<statistics::Moments>)| {
        let cell = |moments: &statistics::Moments| match (moments.count, moments.margin()) {
            (0, _) => String::new(),
            (_, None) if plan.design.replicates > 1 => format!("{} (1 run)", words::rounded(moments.mean)),
            (_, None) => words::rounded(moments.mean),
            (count, Some(margin)) => {
                let fewer =
                    if count < plan.design.replicates { format!(" ({count} runs)") } else { String::new() };
                format!("{} ± {}{fewer}", words::rounded(moments.mean), words::rounded(margin))
            }
        };
        let value =
            |value: &serde_json::Value| value.as_f64().map_or_else(|| value_text(value), words::rounded);
        [(setting + 1).to_string()]
            .into_iter()
            .chain(plan.design.values(setting).iter().map(value))
            .chain(metrics.iter().map(cell))
            .collect()
    };
    let headings =
        ["Setting"].into_iter().chain(plan.design.paths()).chain(plan.metrics.iter().map(String::as_str));
    let is_cut = (summary.table.len() as u64) < plan.design.settings();
    let note = if is_cut {
        format!("<p class=\"note\">The first {}. All are in runs.csv.</p>", summary.table.len())
    } else {
        String::new()
    };
    format!("<h2>By setting</h2>\n{note}{}", table(headings, (0..).zip(&summary.table).map(row)))
}

fn sobol_rows<'a>(
    plan: &'a Plan,
    summary: &'a Summary,
    number: fn(f64) -> String,
) -> impl Iterator<Item = Vec<String>> + 'a {
    summary.sensitivities.iter().flat_map(move |found| {
        let paths = plan.design.paths().split_off(plan.design.factors.len());
        paths.into_iter().zip(&found.indices).map(move |(path, indices)| {
            [found.metric.clone(), found.setting.clone(), path.to_owned()]
                .into_iter()
                .chain(indices.as_flattened().iter().map(|&index| number(index)))
                .collect()
        })
    })
}

fn sensitivities(plan: &Plan, summary: &Summary) -> String {
    let joined = |cells: Vec<String>| {
        let with_interval = |parts: &[String]| format!("{} ({} to {})", parts[0], parts[1], parts[2]);
        vec![
            [&cells[0][..], &cells[1]].join(if cells[1].is_empty() { "" } else { " at " }),
            cells[2].clone(),
            with_interval(&cells[3..]),
            with_interval(&cells[6..]),
        ]
    };
    let rows = sobol_rows(plan, summary, |index| format!("{index:.3}")).map(joined);
    if summary.sensitivities.is_empty() {
        String::new()
    } else {
        format!("<h2>Sobol indices</h2>\n{}", table(["Metric", "Path", "First order", "Total"], rows))
    }
}
