//! Finding where a run's time goes.

use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::base::{Result, Site, words};
use crate::script::Measurements;
use crate::world::Blueprint;

const MOST_LINES: usize = 8;
/// A line with a smaller share of the samples is only warming up.
const LEAST_SHARE: f64 = 0.02;
const LEAST_SAMPLES: u64 = 5;
const ENOUGH_SAMPLES: u64 = 50;
const WARM_UP_SHARE: f64 = 0.1;

/// What a line may hold, and what to write instead.
const ADVICE: [(&[&str], &str); 6] = [
    (
        &[":where(function"],
        "a function made here is never compiled: a filter is, if it makes no function and reads at most six outer locals, whose names are never assigned again; or use group:where(field, op, value)",
    ),
    (
        &["function"],
        "a function made here is never compiled: move it to the top of the file or into `methods`, and pass it what it needs",
    ),
    (
        &["pairs(", "next("],
        "`pairs` sorts its keys each time: use `ipairs` or a numeric loop, or make the table once at the top of the file",
    ),
    (&["sort("], "sorting is slow: use group:min_by, group:max_by or group:nearest"),
    (&["gsub(", "match(", "find(", "format("], "work on text is slow: keep numbers or plain words in fields"),
    (
        &["pcall(", "unpack(", "..."],
        "`pcall`, `unpack` and `...` compile badly: test for nil, and pass values by name",
    ),
];

/// The time that each phase and species took, and the lines that were not compiled.
pub struct Profile {
    measurements: Measurements,
    blueprint: Arc<Blueprint>,
}

impl Session {
    /// Starts to measure the ticks that follow.
    pub fn begin_profile(&mut self) -> Result<()> {
        self.compiled.scripts.begin_profile()
    }

    /// Stops measuring, and gives what was found.
    pub fn end_profile(&mut self) -> Result<Profile> {
        let measurements = self.compiled.scripts.end_profile()?;
        Ok(Profile { measurements, blueprint: self.world.blueprint.clone() })
    }
}

impl Profile {
    /// The share of the scripts' time, from 0 to 1, that was spent in LuaJIT's interpreter.
    pub fn interpreted_share(&self) -> f64 {
        self.measurements.interpreted as f64 / self.measurements.samples.max(1) as f64
    }

    /// The text that `--profile` prints, for ticks that took `total` in all.
    pub fn report(&self, total: Duration) -> String {
        report(&self.measurements, &self.blueprint, total)
    }
}

fn report(profile: &Measurements, blueprint: &Blueprint, total: Duration) -> String {
    let mut lines = vec![format!("Profile of {:.2} s", total.as_secs_f64())];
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
    lines.push(String::new());
    lines.extend(interpreter(profile));
    lines.join("\n") + "\n"
}

fn interpreter(profile: &Measurements) -> Vec<String> {
    let share = |count: u64| count as f64 / profile.samples.max(1) as f64;
    let samples = words::counted(profile.samples, "sample");
    let mut lines = vec![format!(
        "Scripts were in the interpreter in {:.0}% of {samples}.",
        100.0 * share(profile.interpreted)
    )];
    if profile.flushes > 0 {
        lines.push(format!(
            "LuaJIT threw its compiled code away {}: split very long steps.",
            words::counted(profile.flushes, "time")
        ));
    }
    let shown = |site: &Site| format!("{}:{}  {}", site.file, site.line, words::printable(site.text.trim()));
    let advice = |site: &Site| {
        ADVICE
            .iter()
            .find(|(signs, _)| signs.iter().any(|sign| site.text.replace("ipairs(", "").contains(sign)))
    };
    let slow: Vec<_> = profile
        .slow_lines
        .iter()
        .filter(|&&(_, count)| count >= LEAST_SAMPLES && share(count) >= LEAST_SHARE)
        .collect();
    for (site, count) in slow.iter().take(MOST_LINES) {
        lines.push(format!("  {:>3.0}%  {}", 100.0 * share(*count), shown(site)));
        // Making a function is dealt with below, where LuaJIT says which line makes it.
        lines.extend(
            advice(site)
                .filter(|_| !site.text.contains("function"))
                .map(|(_, advice)| format!("        {advice}")),
        );
    }
    if !profile.obstacles.is_empty() {
        lines.push("\nThese lines keep the code around them from being compiled:".into());
    }
    // LuaJIT also gives up where a block that made a function ends, which says nothing new.
    let makers: Vec<_> =
        profile.obstacles.iter().filter(|(site, _)| site.text.contains("function")).cloned().collect();
    for (site, _) in (if makers.is_empty() { &profile.obstacles } else { &makers }).iter().take(MOST_LINES) {
        let usual =
            "this ends, or is part of, code that makes a function: move that function to the top of the file";
        lines.push(format!(
            "  {}\n        {}",
            shown(site),
            advice(site).map_or(usual, |(_, advice)| advice)
        ));
    }
    if slow.is_empty() && profile.obstacles.is_empty() {
        let verdict = if profile.samples < ENOUGH_SAMPLES {
            "That is too few to judge by: run for a second or more."
        } else if share(profile.interpreted) > WARM_UP_SHARE {
            "No one line stands out. If a longer run does not lower this, split the step into smaller functions."
        } else {
            "The model is on the compiled path."
        };
        lines.push(verdict.into());
    }
    lines
}
