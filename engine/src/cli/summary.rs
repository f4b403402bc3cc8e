//! What a run says when it ends.

use std::time::Duration;

use serde_json::json;

use crate::{Error, Session, Value};
use faunarium_base::words;

pub struct Outcome {
    pub first_metrics: Vec<(String, Option<f64>)>,
    pub last_metrics: Vec<(String, Option<f64>)>,
    pub agent_steps: u64,
    pub setup: Duration,
    pub run: Duration,
    pub interrupted: bool,
    pub warnings: Vec<Error>,
}

pub fn as_json(session: &Session, outcome: &Outcome) -> String {
    let metric = |(name, value): &(String, Option<f64>)| {
        (name.clone(), value.map_or(Value::Nil, Value::Number).json())
    };
    json!({
        "tick": session.tick(),
        "seed": session.seed(),
        "hash": session.hash(),
        "metrics": outcome.last_metrics.iter().map(metric).collect::<serde_json::Map<_, _>>(),
        "agent_steps": outcome.agent_steps,
        "setup_seconds": outcome.setup.as_secs_f64(),
        "run_seconds": outcome.run.as_secs_f64(),
        "stopped": if outcome.interrupted { Some("interrupted") } else { session.stopped() },
        "warnings": outcome.warnings.iter().map(warning_as_json).collect::<Vec<_>>(),
    })
    .to_string()
}

fn warning_as_json(warning: &Error) -> serde_json::Value {
    let (file, line) = warning.location().unzip();
    json!({ "message": warning.message(), "file": file, "line": line, "report": warning.as_warning() })
}

pub fn as_text(session: &Session, outcome: &Outcome) -> String {
    let (name, tick) = (words::printable(session.name()), words::grouped(session.tick()));
    let ending = match (outcome.interrupted, session.stopped()) {
        (true, _) => format!("interrupted at tick {tick}"),
        (false, Some(reason)) => format!("stopped at tick {tick}: {}", words::printable(reason)),
        (false, None) => format!("ran to tick {tick}"),
    };
    let mut rows = vec![[String::new(), "start".into(), "end".into(), String::new()]];
    for (name, last) in &outcome.last_metrics {
        let first =
            outcome.first_metrics.iter().find(|(known, _)| known == name).and_then(|(_, value)| *value);
        rows.push([words::printable(name), rounded(first), rounded(*last), deaths(session, name)]);
    }
    let [names, firsts, lasts] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |[name, first, last, deaths]: &[String; 4]| {
        format!("  {name:names$}  {first:>firsts$}  {last:>lasts$}   {deaths}").trim_end().to_owned()
    };
    let table = rows.iter().map(line).collect::<Vec<_>>().join("\n");
    let (steps, seconds) = (words::grouped(outcome.agent_steps), outcome.run.as_secs_f64());
    format!(
        "{name} {ending}\n\n{table}\n\n{steps} agent steps in {seconds:.2} s, seed {}, hash {}",
        session.seed(),
        session.hash()
    )
}

/// "(120 eaten, 31 starved)"
fn deaths(session: &Session, species: &str) -> String {
    let mut causes: Vec<_> = session.state().deaths(species).into_iter().flatten().collect();
    causes.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    let causes: Vec<String> = causes
        .iter()
        .take(3)
        .map(|(cause, count)| format!("{} {}", words::grouped(*count), words::printable(cause)))
        .collect();
    if causes.is_empty() { String::new() } else { format!("({})", causes.join(", ")) }
}

fn rounded(value: Option<f64>) -> String {
    value.map_or("-".into(), words::rounded)
}
