//! Ecologia beside another build of the command, as whole processes.

use std::path::Path;

use crate::process::{self, Timed, in_turn, run_command};
use crate::{Result, table};

pub fn measure(other: &Path, runs: u64) -> Result<String> {
    let programs = [process::program("faunarium")?, std::path::absolute(other)?];
    // Away from this checkout, each runs the scenario that it has built in.
    let elsewhere = tempfile::tempdir()?;
    let commands = programs.map(|program| {
        let mut command = run_command(&program, Path::new("ecologia"), "--ticks 500 --threads 1");
        command.current_dir(&elsewhere);
        command
    });
    let [ours, theirs] = in_turn(commands, runs)?;
    let hash_of =
        |run: &Timed| serde_json::from_str(&run.output).map(|json: serde_json::Value| json["hash"].clone());
    let row = vec![
        "ecologia".to_owned(),
        format!("{:.0}", ours.milliseconds),
        format!("{:.0}", theirs.milliseconds),
        format!("{:.2}", theirs.milliseconds / ours.milliseconds),
        if hash_of(&ours)? == hash_of(&theirs)? { "same" } else { "DIFFERENT" }.to_owned(),
    ];
    Ok(table::render(&["model", "this build, ms", "the other, ms", "gain", "hashes"], 1, &[row]))
}
