//! What to write in place of a slow line.

use std::time::Duration;

use crate::script::{LineMeasures, Obstacle};

/// A line with a smaller share of the time is not worth changing.
const LEAST_SHARE: f64 = 0.05;
/// Fewer may all have fallen before the line was compiled, or on one slow run.
const LEAST_SAMPLES: u64 = 10;
/// Few calls take this long unless they go through many agents, cells or items.
const COSTLY: Duration = Duration::from_micros(1);
/// A sort of a handful takes this long.
const COSTLY_SORT: Duration = Duration::from_nanos(100);
/// A line that runs less often in a tick is not in an agent's step.
const FEW_RUNS: u64 = 4;

const LOOP_OVER_CELLS: &str =
    "if this loop only works out each cell's next value, a layer's `rule` does so many times faster";
const KEPT_CLOSURE: &str = "not compiled, since this function is a metamethod, or shares too much with the code around it: make it at the top of the file";
const COROUTINE: &str =
    "not compiled, since a coroutine is made here: a plain loop that fills a table is quicker";
const TOO_LONG: &str =
    "not compiled, since the code that leads here is too long for one stretch: put repeated lines in a loop";

const FILTER: &str = "the function runs for every member at each question: use group:where(field, op, value), or keep group:list()";
const SCORE: &str = "the function runs for every member at each question: keep its number in a field, and give the field's name";
const EVERYONE: &str = "this goes through everyone, or every cell, each time: ask once in `before_agents`, and keep the answer in `world.state`";
const EARLY_REMOVAL: &str = "removing an early item of a table moves all after it: remove the last, or keep the queue in a list field";
const BY_DISTANCE: &str =
    "this measures the way to every member: use me:nearest, or give the search a small radius";
const WEIGHTED_PICK: &str = "each pick weighs the whole list: draw all at once with world.sample(items, n, { weights = ..., replace = true })";
const NEW_KEY: &str = "a new key moves others in a map, and a simultaneous step copies a list or a map to change it: keep them to some hundreds of items, or mark cells in a layer";
const RADIUS: &str = "a search costs as much as it takes in: if it need not, give it a smaller radius";
const SORT: &str =
    "a sort compares each item many times: if only the first is wanted, a loop or group:min_by finds it";
const INTERPRETED: &str =
    "mostly not compiled: look here, and in what leads here, for `pcall`, `unpack`, coroutines and patterns";

/// A question that takes this long has gone through hundreds.
const VERY_COSTLY: Duration = Duration::from_micros(5);
const QUESTIONS: [&str; 10] = [
    ":bottom(",
    ":count(",
    ":max(",
    ":max_by(",
    ":mean(",
    ":min(",
    ":min_by(",
    ":quantile(",
    ":sum(",
    ":top(",
];

const SCORED_BY_A_FUNCTION: [&str; 6] =
    ["_by(function", ":max(function", ":mean(function", ":min(function", ":random(function", ":sum(function"];

/// What a costly line may hold, and what to write instead. The first that fits is taken.
const BY_TEXT: [(&[&str], &str); 2] = [
    (&["pairs("], "`pairs` first lists the keys in order: a list with `ipairs` is quicker"),
    (
        &["gsub(", "match(", "find(", "format(", "concat(", "sub(", ".."],
        "each new text is copied and hashed: keep a list of numbers or words in place of a long text",
    ),
];

pub fn for_line(
    line: &LineMeasures,
    share: f64,
    cost: Option<Duration>,
    runs_each_tick: u64,
) -> Option<&'static str> {
    let text = line.site.text.replace("ipairs(", "");
    let holds = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let is_interpreted = 2 * line.interpreted > line.samples;
    let cost = cost.unwrap_or_default();
    match line.obstacle {
        // LuaJIT also gives up where a block that made a function ends, which says nothing new.
        Some(Obstacle::Closure) if text.contains("coroutine.") => Some(COROUTINE),
        Some(Obstacle::Closure) if text.contains("function") => Some(KEPT_CLOSURE),
        Some(Obstacle::Length) if is_interpreted => Some(TOO_LONG),
        _ if share < LEAST_SHARE || line.samples < LEAST_SAMPLES => None,
        _ if is_interpreted => Some(INTERPRETED),
        _ if runs_each_tick < FEW_RUNS => holds(&["world.cells():each()"]).then_some(LOOP_OVER_CELLS),
        _ if cost >= COSTLY_SORT && holds(&["sort("]) => Some(SORT),
        _ if cost < COSTLY => None,
        _ if holds(&[":where(function"]) => Some(FILTER),
        _ if holds(&SCORED_BY_A_FUNCTION)
            && (cost >= VERY_COSTLY || holds(&["world.agents(", "world.cells("])) =>
        {
            Some(SCORE)
        }
        _ if cost >= VERY_COSTLY && holds(&["_by(\"distance\")", ", \"distance\")"]) => Some(BY_DISTANCE),
        _ if holds(&["world.pick("]) && text.contains(',') => Some(WEIGHTED_PICK),
        _ if cost >= VERY_COSTLY
            && (holds(&QUESTIONS) || holds(&["world.agents(", "world.cells("]))
            && !holds(&[":nearby(", "me:cells("]) =>
        {
            Some(EVERYONE)
        }
        // Only a long list or a large map costs so much, and only a field holds a map.
        _ if cost >= VERY_COSTLY && holds(&["remove("]) => Some(EARLY_REMOVAL),
        _ if cost >= VERY_COSTLY && is_store_in_a_field(&text) => Some(NEW_KEY),
        _ if holds(&[":nearby(", ":cells(", ":nearest("]) && !holds(&[", 1)", ":cells()", ":cells(1)"]) => {
            Some(RADIUS)
        }
        _ => BY_TEXT.iter().find(|(signs, _)| holds(signs)).map(|&(_, advice)| advice),
    }
}

/// Whether a line holds something like `me.seen[key] = value`.
fn is_store_in_a_field(line: &str) -> bool {
    let target = line.split_once("] = ").and_then(|(before, _)| before.split_once('['));
    target.and_then(|(holder, _)| holder.split_whitespace().last()).is_some_and(|holder| holder.contains('.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Site;

    #[test]
    fn a_costly_line_gets_the_advice_for_what_it_does_and_a_cheap_one_none() {
        let advice = |text: &str, nanoseconds| {
            let site = Site { file: "a.lua".into(), line: 1, text: text.into(), span: 0..0 };
            let line = LineMeasures { site, samples: 100, interpreted: 0, runs: 1000, obstacle: None };
            for_line(&line, 0.5, Some(Duration::from_nanos(nanoseconds)), 100)
        };
        for (text, fitting) in [
            ("local near = me:nearby():min_by(\"distance\")", BY_DISTANCE),
            ("local near = me:nearby():bottom(3, \"distance\")", BY_DISTANCE),
            ("local mother = world.pick(parents, \"fitness\")", WEIGHTED_PICK),
            ("local spread = world.agents():quantile(\"x\", 0.5)", EVERYONE),
            ("local n = me:nearby():where(function(other) return other.sick end):count()", FILTER),
            ("local mother = world.agents():random(function(it) return it.size ^ 2 end)", SCORE),
            ("local mate = males:random(function(male) return math.exp(male.size) end)", SCORE),
            ("table.sort(cells, is_lower)", SORT),
            ("for other in me:nearby(\"bird\", 12):each() do", RADIUS),
            ("local first = table.remove(queue, 1)", EARLY_REMOVAL),
            ("me.seen[key] = true", NEW_KEY),
        ] {
            assert_eq!(advice(text, 9000), Some(fitting), "{text}");
            assert_eq!(advice(text, 90), None, "{text}");
        }
        assert_eq!(advice("for other in me:nearby(\"bird\", 1):each() do", 9000), None);
        assert_eq!(advice("for _, item in ipairs(items) do seen[item] = true end", 9000), None);
    }
}
