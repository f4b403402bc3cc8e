//! `faunarium replay`

use std::path::Path;
use std::process::ExitCode;

use super::say;
use crate::{Options, Replay, Session};
use faunarium_base::{Result, words};

pub fn replay(file: &Path, as_json: bool, options: &Options) -> Result<ExitCode> {
    let Replay { ticks, commands, reloads, matched, mismatch, same_behavior, .. } =
        Session::replay(file, options)?;
    let verdict = match mismatch {
        None => format!("all {matched} hashes matched"),
        Some(tick) => format!("the hash at tick {tick} did NOT match, after {matched} that did"),
    };
    let caveat = if same_behavior {
        ""
    } else {
        "\nIt was made by a Faunarium that behaves differently, so it need not match."
    };
    say(&if as_json {
        let outcome = serde_json::json!({
            "ticks": ticks, "commands": commands, "reloads": reloads,
            "matched": matched, "mismatch": mismatch, "same_behavior": same_behavior,
        });
        outcome.to_string()
    } else {
        let [ticks, commands, reloads] =
            [(ticks, "tick"), (commands as u64, "command"), (reloads as u64, "reload")]
                .map(|(count, noun)| words::counted(count, noun));
        format!("Replayed {ticks} with {commands} and {reloads}: {verdict}.{caveat}")
    })?;
    Ok(if mismatch.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
