//! A fit's part of the report.

use faunarium_base::words::{self, escaped};

use super::fit_plots::{self, Axis, BEST_RUNS};
use super::fit_summary::{Comparison, Estimate, FitSummary, estimates};
use super::html::{facts, note, section, table};
use crate::design::Span;
use crate::fit::observations::{Observations, Observed};
use crate::fit::posterior::Accepted;
use crate::fit::proposal::effective_size;
use crate::plan::Plan;
use crate::results::value_text;

/// Every pair of four parameters.
const MOST_PAIRS: usize = 6;

pub fn sections(plan: &Plan, fit: &FitSummary) -> String {
    let Some(observations) = plan.design.fit.as_ref().map(|fit| &fit.observations) else {
        return String::new();
    };
    let caution = |caution: &String| {
        format!("<p class=\"caution\">Note: {}.</p>\n", escaped(&caution.replace('`', "")))
    };
    let mut page = format!("<h2>Estimates</h2>\n{}", fit.cautions.iter().map(caution).collect::<String>());
    if fit.accepted == 0 {
        return page;
    }
    let prior = |estimate: &Estimate| plan.design.spans().iter().find(|span| span.path == estimate.path);
    let axes: Vec<Axis<'_>> =
        fit.estimates.iter().map(|estimate| Axis { estimate, prior: prior(estimate) }).collect();
    let accepted = fit.accepted_runs();

    page += &facts(&[
        ("Accepted runs", words::grouped(fit.accepted)),
        ("Effective sample size", words::rounded(fit.effective_size.round())),
        ("Tolerance", words::rounded(fit.tolerance)),
    ]);
    if !axes.is_empty() {
        page += &table(["Parameter", "Median", "95% interval", "Prior"], axes.iter().map(estimate_row));
    }
    let compared = |comparison: &Comparison| match observations.ticks.is_empty() {
        true => fit_plots::at_the_end(comparison, accepted),
        false => fit_plots::against_time(comparison, &fit.dates),
    };
    page +=
        &section("The best runs against the data", &fit.comparisons.iter().map(compared).collect::<String>());
    page += &note(&how_it_is_measured(plan, observations));
    if !axes.is_empty() {
        page += &section("Accepted parameters", &parameter_figures(&axes, accepted));
        page += &note(
            "A bar's height is its percentage of the weight. A dot is an accepted run, and its area is its weight.",
        );
    }
    if plan.rounds() > 1 {
        page += &rounds(plan, fit);
    }
    page + &best_runs(plan, accepted)
}

fn interval(estimate: &Estimate) -> String {
    estimate.rounded()[1..].join(" to ")
}

fn median(estimate: &Estimate) -> String {
    let [median, ..] = estimate.rounded();
    median
}

fn estimate_row(Axis { estimate, prior }: &Axis<'_>) -> Vec<String> {
    let described = |prior: &Span| {
        let kind = if prior.log { "log-uniform" } else { "uniform" };
        format!("{kind}, {} to {}", words::rounded(prior.from), words::rounded(prior.to))
    };
    let prior = prior.map_or("as listed".into(), described);
    vec![estimate.path.clone(), median(estimate), interval(estimate), prior]
}

fn how_it_is_measured(plan: &Plan, observations: &Observations) -> String {
    let described = |observed: &Observed| {
        let count = words::counted(observed.points.len() as u64, "value");
        format!("{} ({count}, in units of {})", plan.metrics[observed.metric], words::rounded(observed.scale))
    };
    let metrics: Vec<String> = observations.metrics.iter().map(described).collect();
    format!(
        "A run's distance is the root mean square of its differences from {}: {}.",
        observations.file,
        metrics.join(", ")
    )
}

fn parameter_figures(axes: &[Axis<'_>], accepted: &[Accepted]) -> String {
    let pairs =
        axes.iter().enumerate().flat_map(|(index, up)| axes[..index].iter().map(move |along| [along, up]));
    let pairs = pairs.take(MOST_PAIRS).map(|pair| fit_plots::pair(pair, accepted));
    axes.iter().map(|axis| fit_plots::distribution(axis, accepted)).chain(pairs).collect()
}

fn rounds(plan: &Plan, fit: &FitSummary) -> String {
    let row = |(round, accepted): (u64, &Vec<Accepted>)| {
        let mut cells = vec![(round + 1).to_string()];
        let Some(farthest) = accepted.last() else { return cells };
        let fresh = accepted.iter().filter(|accepted| plan.design.round_of(accepted.run) == round).count();
        let size = effective_size(accepted.iter().map(|run| run.weight));
        cells.extend([farthest.distance, fresh as f64, size.round()].map(words::rounded));
        let shown = |estimate: &Estimate| format!("{} ({})", median(estimate), interval(estimate));
        cells.extend(estimates(&plan.design, accepted).iter().map(shown));
        cells
    };
    let headings =
        ["Round", "Tolerance", "Newly accepted", "Effective size"].into_iter().chain(plan.design.paths());
    let advice = note("While the intervals still narrow from round to round, more rounds will sharpen them.");
    format!("<h2>By round</h2>\n{}{advice}", table(headings, (0..).zip(&fit.rounds).map(row)))
}

fn best_runs(plan: &Plan, accepted: &[Accepted]) -> String {
    let row = |accepted: &Accepted| {
        let mut cells = vec![(accepted.run + 1).to_string(), plan.seed(accepted.run).to_string()];
        cells.push(words::rounded(accepted.distance));
        let values = plan.values(accepted.run).into_iter();
        cells.extend(
            values.map(|(_, value)| value.as_f64().map_or_else(|| value_text(&value), words::rounded)),
        );
        cells
    };
    let headings = ["Run", "Seed", "Distance"].into_iter().chain(plan.design.paths());
    let rest = note("All the accepted runs are in accepted.csv, with their weights.");
    format!("<h2>The best runs</h2>\n{}{rest}", table(headings, accepted.iter().take(BEST_RUNS).map(row)))
}
