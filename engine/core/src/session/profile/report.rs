//! A profile as text.

use std::time::Duration;

use super::{Profile, ProfiledLine};
use crate::base::words;

const MOST_LINES: usize = 12;
const LEAST_SHARE: f64 = 0.01;
const NOTABLE_SHARE: f64 = 0.05;
const ENOUGH_SAMPLES: u64 = 50;
const LONGEST_TEXT: usize = 100;

pub fn text(profile: &Profile) -> String {
    let sections = [phases(profile), lines(profile), rules(profile), compiler(profile)];
    let sections = sections.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
    sections.collect::<Vec<_>>().join("\n")
}

fn phases(Profile { measurements: profile, blueprint, time }: &Profile) -> Vec<String> {
    let total = *time;
    let mut lines = vec![format!("Profile of {:.2} s, on one thread", total.as_secs_f64())];
    let row = |name: &str, time: Duration| {
        let share = 100.0 * time.as_secs_f64() / total.as_secs_f64().max(1e-9);
        format!("  {name:24} {:>9.1} ms {share:>5.1}%", time.as_secs_f64() * 1e3)
    };
    for (name, phase) in profile.phases.iter().filter(|(_, phase)| phase.time >= total / 1000) {
        lines.push(row(name, phase.time));
        for (&species, spent) in &phase.by_species {
            let name = format!("  {}", words::printable(&blueprint.species[species].name));
            let each = words::grouped((spent.time.as_nanos() / u128::from(spent.turns)) as u64);
            lines.push(format!(
                "{}   {}, {each} ns each",
                row(&name, spent.time),
                words::counted(spent.turns, "turn")
            ));
        }
    }
    lines.push(row(
        "output and the rest",
        total.saturating_sub(profile.phases.values().map(|phase| phase.time).sum()),
    ));
    lines
}

fn lines(profile: &Profile) -> Vec<String> {
    let all = profile.lines().into_iter().enumerate();
    let is_shown = |(rank, line): &(usize, ProfiledLine)| {
        *rank < MOST_LINES && line.share >= LEAST_SHARE || line.advice.is_some()
    };
    let shown: Vec<ProfiledLine> = all.filter(is_shown).map(|(_, line)| line).collect();
    let place = |line: &ProfiledLine| format!("{}:{}", line.file, line.line);
    let Some(width) = shown.iter().map(|line| place(line).chars().count()).max() else { return Vec::new() };

    let mut rows = vec!["   Time          Runs    ns each  Line".to_owned()];
    for line in &shown {
        let runs = if line.runs > 0 { words::grouped(line.runs) } else { String::new() };
        let cost = line.cost.map(|cost| words::grouped(cost.as_nanos() as u64)).unwrap_or_default();
        let mut text = words::printable(line.text.trim());
        if let Some((cut, _)) = text.char_indices().nth(LONGEST_TEXT) {
            text.replace_range(cut.., "…");
        }
        rows.push(format!(
            "  {:>4.0}% {runs:>13} {cost:>10}  {:width$}  {text}",
            100.0 * line.share,
            place(line)
        ));
        rows.extend(line.advice.map(|advice| format!("{:34}^ {advice}", "")));
    }
    rows
}

fn rules(profile: &Profile) -> Vec<String> {
    let rules = profile.measurements.untranslated.iter().map(|(name, obstacle, site)| {
        let place = site.as_ref().map(|site| format!(" at {}:{}", site.file, site.line)).unwrap_or_default();
        format!(
            "The rule `{}` runs a cell at a time, and not on whole rows, because of {obstacle}{place}.",
            words::printable(name)
        )
    });
    let translated = profile.measurements.translated.iter().map(|name| {
        format!("The rule `{}` runs on whole rows, so its lines are not timed apart.", words::printable(name))
    });
    rules.chain(translated).collect()
}

fn compiler(profile: &Profile) -> Vec<String> {
    let (samples, flushes) = (profile.measurements.samples, profile.measurements.flushes);
    if profile.measurements.lines.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!(
        "Scripts were in the interpreter in {:.0}% of their time.",
        100.0 * profile.interpreted_share()
    )];
    let apart = [
        (profile.measurements.collecting, "Freeing tables, texts and vecs", "make fewer in the inner loops"),
        (profile.measurements.compiling, "Compiling", "a longer run spends less of its time on that"),
    ];
    for (count, work, remark) in apart {
        let share = count as f64 / samples.max(1) as f64;
        if share >= NOTABLE_SHARE {
            lines.push(format!("{work} took {:.0}%, which no line shows: {remark}.", 100.0 * share));
        }
    }
    if flushes > 0 {
        lines.push(format!(
            "LuaJIT threw its compiled code away {}: split very long steps.",
            words::counted(flushes, "time")
        ));
    }
    if samples < ENOUGH_SAMPLES {
        lines.push(format!(
            "{} cannot show much: run for a second or more.",
            words::counted(samples, "sample")
        ));
    }
    lines
}
