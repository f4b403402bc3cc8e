//! What ten times the size costs, in models where that was once far more than ten times.

use std::path::Path;

use crate::process::{self, in_turn, model_folder, run_command, verdict};
use crate::{Result, table};

/// A folder of tests/benchmarks/growth, and flags in which each `#` is nothing for the small size and 0 for the large.
const CASES: [(&str, &str); 31] = [
    ("after-die-off", "--set species.a.count=10000#"),
    ("count-by-value", "--set species.a.count=5000#"),
    ("mean-and-richest", "--set species.a.count=5000#"),
    ("rank-and-median", "--set species.a.count=2500#"),
    ("sum-of-the-richer", "--set species.a.count=2500#"),
    ("richer-of-a-sex", "--set species.a.count=2500#"),
    ("housing", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("narrow-band", "--set species.a.count=2500#"),
    ("count-by-position", "--set species.a.count=2500#"),
    ("mean-of-cells", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("own-cells", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("leaders", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("mean-field", "--set species.a.count=2500#"),
    ("first-found", "--set species.a.count=5000#"),
    ("first-that-passes", "--set species.a.count=5000#"),
    ("roulette", "--set species.a.count=5000#"),
    ("nearest-seven", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("becoming", "--set species.a.count=2500#"),
    ("pick-by-function", "--set species.a.count=5000#"),
    ("sample-by-function", "--set species.a.count=5000#"),
    ("large-map", "--set species.a.count=5000#"),
    ("long-queue", "--set species.a.count=5000#"),
    ("near-by-filter", "--set species.a.count=2500# --set world.size=[100#,100]"),
    ("memory-of-games", "--set species.a.count=2000#"),
    ("list-append-simultaneous", "--ticks 2000#"),
    ("moving-clump", "--set species.a.count=2500#"),
    ("nearest-far-patch", "--set species.a.count=4000# --set species.b.count=400#"),
    ("nearest-far-patch", "--set species.a.count=4000# --set species.b.count=400# --set world.space=grid"),
    ("nearest-well-mixed", "--set species.a.count=1500#"),
    ("next-is-quadratic", "--set params.n=3000#"),
    ("random-cell", "--set species.a.count=2500# --set world.size=[100#,100]"),
];

pub fn measure(runs: u64) -> Result<String> {
    let faunarium = process::program("faunarium")?;
    let mut rows = Vec::new();
    let mut add = |title: &str, [small, large]: [&Path; 2], flags: &str| -> Result<()> {
        eprintln!("timing {title}");
        let command = |folder, zero| {
            run_command(&faunarium, folder, &format!("--threads 1 {}", flags.replace('#', zero)))
        };
        let [small, large] =
            in_turn([command(small, ""), command(large, "0")], runs)?.map(|run| run.milliseconds);
        let cells = [format!("{small:.0}"), format!("{large:.0}"), format!("{:.1}", large / small)];
        rows.push([&[title.to_owned()], &cells[..], &[verdict("15", large <= 15.0 * small)]].concat());
        Ok(())
    };
    for (name, flags) in CASES {
        let title = if flags.ends_with("grid") { format!("{name}, on a grid") } else { name.to_owned() };
        add(&title, [&model_folder("growth").join(name); 2].map(|folder| &**folder), flags)?;
    }
    for (title, write, size) in [
        ("many-branches", many_branches as fn(&Path, usize) -> _, 4),
        ("many-fields", many_fields, 50),
        ("many-species", many_species, 100),
        ("one-wide-species", one_wide_species, 100),
    ] {
        let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
        write(small.path(), size).and(write(large.path(), 10 * size))?;
        add(title, [small.path(), large.path()], "--ticks 20")?;
    }
    Ok(table::render(&["case", "ms", "at ten times the size", "ratio", "target"], 1, &rows))
}

fn many_branches(folder: &Path, count: usize) -> std::io::Result<()> {
    let step = "if me:chance(0.4) then me.n = me.n + 1 else me.n = me.n / 2 end\n".repeat(count);
    std::fs::write(
        folder.join("a.lua"),
        format!("return species {{ state = {{ n = 0 }}, step = function(me)\n{step}end }}"),
    )?;
    std::fs::write(folder.join("scenario.yaml"), "species: { a: { count: 50000 } }")
}

fn many_fields(folder: &Path, count: usize) -> std::io::Result<()> {
    let fields: String = (0..count).map(|n| format!("f{n} = 0, ")).collect();
    let step: String = (0..count).map(|n| format!("me.f{n} = me.f{n} + 1\n")).collect();
    std::fs::write(
        folder.join("a.lua"),
        format!("return species {{ state = {{ {fields} }}, step = function(me)\n{step}end }}"),
    )?;
    std::fs::write(folder.join("scenario.yaml"), "species: { a: { count: 100 } }")
}

fn many_species(folder: &Path, count: usize) -> std::io::Result<()> {
    let species: String = (0..count).map(|n| format!("  s{n}: {{ script: a.lua, count: 10 }}\n")).collect();
    std::fs::write(
        folder.join("a.lua"),
        "return species { state = { n = 0 }, step = function(me) me:wander() end }",
    )?;
    std::fs::write(
        folder.join("scenario.yaml"),
        format!("world: {{ size: [200, 200] }}\nspecies:\n{species}"),
    )
}

/// A queen's fields should cost her ants nothing.
fn one_wide_species(folder: &Path, count: usize) -> std::io::Result<()> {
    let fields: String = (0..count).map(|n| format!("f{n} = 0, ")).collect();
    std::fs::write(folder.join("queen.lua"), format!("return species {{ state = {{ {fields} }} }}"))?;
    std::fs::write(folder.join("ant.lua"), "return species { state = { energy = 1 } }")?;
    std::fs::write(folder.join("scenario.yaml"), "species: { ant: { count: 250000 }, queen: { count: 1 } }")
}
