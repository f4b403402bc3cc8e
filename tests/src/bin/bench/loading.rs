//! Loading a table of a million rows beside pandas, and a 5,000 x 5,000 GeoTIFF beside rasterio.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use faunarium::{Options, Session};

use crate::process::{peak_memory, verdict};
use crate::{Result, python, table};

const MEBIBYTE: f64 = (1 << 20) as f64;

struct Case {
    label: &'static str,
    /// What peers/loading.py calls it.
    name: &'static str,
    scenario: &'static str,
}

const CASES: [Case; 4] = [
    Case { label: "CSV", name: "csv", scenario: "tables: { t: { file: weather.csv } }" },
    Case {
        label: "CSV, by key and time",
        name: "indexed",
        scenario: "calendar: { start: 2020-01-01 }\ntables: { t: { file: weather.csv, key: station, time: date } }",
    },
    Case { label: "Parquet", name: "parquet", scenario: "tables: { t: { file: weather.parquet } }" },
    Case { label: "GeoTIFF", name: "geotiff", scenario: "layers: { height: { file: height.tif } }" },
];

/// Prints the milliseconds that a scenario takes to open, and this process's peak memory in bytes.
pub fn load(scenario: &Path) -> Result<()> {
    let began = Instant::now();
    let _session = Session::open(scenario, &Options::new().seed(1).threads(1))?;
    let milliseconds = began.elapsed().as_secs_f64() * 1e3;
    peak_memory().map(|bytes| println!("{milliseconds} {bytes}"))
}

pub fn measure(runs: u64) -> Result<String> {
    let (interpreter, folder) = (python::interpreter()?, tempfile::tempdir()?);
    let peer = |task: &str| {
        let mut command = Command::new(&interpreter);
        command.arg(python::peer_file("loading.py")).arg(task).current_dir(folder.path());
        command
    };
    output_of(&mut peer("write"))?;
    let [_, idle_bytes] = two_numbers(&mut loader(folder.path(), "name: idle")?)?;

    let mut rows = Vec::new();
    for case in CASES {
        eprintln!("loading {}", case.label);
        let (mut ours, mut theirs, mut used, mut value_bytes) = (f64::INFINITY, f64::INFINITY, 0.0, 0.0);
        for _ in 0..runs {
            let [milliseconds, peak] = two_numbers(&mut loader(folder.path(), case.scenario)?)?;
            ours = ours.min(milliseconds);
            used = f64::max(used, peak - idle_bytes);

            let [milliseconds, values] = two_numbers(&mut peer(case.name))?;
            theirs = theirs.min(milliseconds);
            value_bytes = values * size_of::<f64>() as f64;
        }
        rows.push(vec![
            case.label.to_owned(),
            format!("{ours:.0}"),
            format!("{theirs:.0}"),
            format!("{:.2}", ours / theirs),
            verdict("1", ours <= theirs),
            format!("{:.0}", used / MEBIBYTE),
            format!("{:.0}", value_bytes / MEBIBYTE),
            format!("{:.2}", used / value_bytes),
            verdict("2", used <= 2.0 * value_bytes),
        ]);
    }
    let headings = [
        "file",
        "Faunarium, ms",
        "Python, ms",
        "ratio",
        "target",
        "peak, MiB",
        "values, MiB",
        "ratio",
        "target",
    ];
    Ok(table::render(&headings, 1, &rows))
}

/// A process of its own, so that its peak memory is this scenario's.
fn loader(folder: &Path, scenario: &str) -> Result<Command> {
    let path = folder.join("scenario.yaml");
    std::fs::write(&path, scenario)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--load").arg(path);
    Ok(command)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn two_numbers(command: &mut Command) -> Result<[f64; 2]> {
    let output = output_of(command)?;
    let (first, second) = output.trim().split_once(' ').ok_or("two numbers were not printed")?;
    Ok([first.parse()?, second.parse()?])
}
