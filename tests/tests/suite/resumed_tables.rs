//! A resumed run's tables are those of a run that never stopped.

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::stdout;
use crate::experiments::refusal;
use crate::outputs::{dividing, read, read_parquet, run};

const TABLES: [&str; 4] = ["metrics", "agents", "log", "pedigree"];

/// The flags for every table, each in a file such as `log.csv`.
fn tables(extension: &str) -> String {
    TABLES.map(|table| format!("--{table} {table}.{extension}")).join(" ") + " --agents-every 10"
}

/// Runs with every table as CSV, and gives their texts.
fn write(sketch: &Sketch, arguments: &str) -> [String; 4] {
    stdout(&run(sketch, &format!("{arguments} {}", tables("csv"))));
    TABLES.map(|table| read(sketch, &format!("{table}.csv")))
}

#[test]
fn however_often_it_is_resumed_and_wherever_a_kill_cut_it() {
    let sketch = dividing();
    let straight = write(&sketch, ". --ticks 100");
    for saved_at in [50, 55] {
        write(&sketch, &format!(". --ticks {saved_at} --save s.fauna"));
        let resume = format!("s.fauna --ticks {}", 100 - saved_at);
        assert_eq!(write(&sketch, &resume), straight);
        assert_eq!(write(&sketch, &resume), straight);
        for percent in [62, 71, 99] {
            for (table, text) in TABLES.iter().zip(&straight) {
                sketch.write(&format!("{table}.csv"), &text[..text.len() * percent / 100]);
            }
            assert_eq!(write(&sketch, &resume), straight, "{saved_at}, cut at {percent}%");
        }
    }
}

#[test]
fn as_parquet_too() {
    let sketch = dividing();
    let write = |arguments: &str| {
        stdout(&run(&sketch, &format!("{arguments} {}", tables("parquet"))));
        TABLES.map(|table| read_parquet(&sketch.path().join(format!("{table}.parquet"))))
    };
    let straight = write(". --ticks 60");
    write(". --ticks 25 --save s.fauna");
    assert_eq!(
        [write("s.fauna --ticks 35"), write("s.fauna --ticks 35")],
        [straight.clone(), straight.clone()]
    );

    // The first release wrote CSV under such names.
    self::write(&sketch, ". --ticks 25");
    for table in TABLES {
        sketch.write(&format!("{table}.parquet"), &read(&sketch, &format!("{table}.csv")));
    }
    assert_eq!(write("s.fauna --ticks 35"), straight);
}

#[test]
fn after_a_resume_that_went_another_way() {
    let sketch = dividing();
    let straight = write(&sketch, ". --ticks 60");
    write(&sketch, ". --ticks 25 --save s.fauna");
    assert_ne!(write(&sketch, "s.fauna --ticks 35 --seed 2 --set params.odds=0.5"), straight);
    assert_eq!(write(&sketch, "s.fauna --ticks 35"), straight);
}

#[test]
fn new_columns_are_added_and_old_ones_stay() {
    let sketch = dividing();
    let before = write(&sketch, ". --ticks 20 --save s.fauna");
    sketch.write_species("a", "genes = { bulk = 7, size = 1 }");
    for _ in 0..2 {
        let [metrics, agents, _, pedigree] =
            write(&sketch, "s.fauna --ticks 10 --scripts . --set metrics.k={count:\ta}");
        // The heading, and the rows from before tick 20.
        let widened = |text: &str, lines: usize, heading: &str| {
            let ends = [heading].into_iter().chain(std::iter::repeat(""));
            text.lines()
                .take(lines)
                .zip(ends)
                .map(|(line, end)| format!("{line},{end}\n"))
                .collect::<String>()
        };
        assert!(
            metrics.starts_with(&widened(&before[0], 21, "k")) && metrics.ends_with(",20\n"),
            "{metrics}"
        );
        assert!(
            agents.starts_with(&widened(&before[1], 41, "bulk")) && agents.ends_with(",1,,7\n"),
            "{agents}"
        );
        assert!(
            pedigree.starts_with(&widened(&before[3], before[3].lines().count() - 20, "bulk")),
            "{pedigree}"
        );
    }
}

#[test]
fn a_table_that_lacks_earlier_rows_or_is_damaged_is_refused() {
    let sketch = dividing();
    let whole = write(&sketch, ". --ticks 50 --save s.fauna");
    for (table, text) in TABLES.iter().zip(&whole) {
        let (name, half) = (format!("{table}.csv"), text.len() / 2);
        let second_line = text.find('\n').unwrap() + 1;
        let garbled = format!("{}junk\n{}", &text[..second_line], &text[second_line..]);
        for (damaged, reason) in [(&text[..half], "lacks rows from before tick 50"), (&garbled, "line 2")] {
            sketch.write(&name, damaged);
            let said = refusal(&run(&sketch, &format!("s.fauna {}", tables("csv"))), 2);
            assert_says(&said, &[&name, reason]);
            assert_eq!(read(&sketch, &name), damaged);
        }
        sketch.write(&name, text);
        assert_eq!(TABLES.map(|table| read(&sketch, &format!("{table}.csv"))), whole);
    }
    sketch.write("cut.parquet", "PAR1 and no more");
    assert_says(
        &refusal(&run(&sketch, "s.fauna --log cut.parquet"), 2),
        &["cut.parquet", "nothing was changed"],
    );
}

#[test]
fn line_ends_from_windows_do_no_harm() {
    let sketch = dividing();
    let straight = write(&sketch, ". --ticks 20")[0].clone();
    let early = write(&sketch, ". --ticks 10 --save s.fauna")[0].replace('\n', "\r\n");
    sketch.write("metrics.csv", &format!("\u{feff}{early}"));
    assert_eq!(write(&sketch, "s.fauna --ticks 10")[0].replace(['\r', '\u{feff}'], ""), straight);
}

#[test]
fn another_runs_table_is_set_aside_and_never_joined() {
    let sketch = dividing();
    write(&sketch, ". --ticks 25 --save s.fauna");
    TABLES.iter().for_each(|table| std::fs::remove_file(sketch.path().join(format!("{table}.csv"))).unwrap());
    let alone = write(&sketch, "s.fauna --ticks 10");
    for (other, suffix) in [(". --ticks 40 --seed 2", "old"), (". --ticks 22 --set params.odds=0.3", "old-2")]
    {
        let theirs = write(&sketch, other);
        assert_eq!(write(&sketch, "s.fauna --ticks 10"), alone);
        assert_eq!(TABLES.map(|table| read(&sketch, &format!("{table}.{suffix}.csv"))), theirs);
    }
    // Without --agents-every, the final agents would take the place of every tick's.
    let said = refusal(&run(&sketch, "s.fauna --agents agents.csv"), 0);
    assert_says(&said, &["warning", "agents.old-3.csv"]);
    assert_eq!(read(&sketch, "agents.old-3.csv"), alone[1]);
}

#[test]
fn a_metric_that_fails_costs_no_table_a_row() {
    let model = |limit: u32| {
        Sketch::new("seed: 1\nrules: rules.lua\nspecies: { a: { count: 5 } }\nmetrics: { m: { call: m } }")
            .species("a", "step = function(me) me:log('goes') me:reproduce() me:die() end")
            .rules(&format!("functions = {{ m = function() assert(world.tick < {limit}) return 1 end }}"))
    };
    let (broken, fixed) = (model(10), model(99));
    refusal(&run(&broken, &format!(". --ticks 20 --save s.fauna {}", tables("csv"))), 1);
    let resumed = write(&broken, &format!("s.fauna --ticks 10 --scripts {}", fixed.path().display()));
    assert_eq!(resumed, write(&fixed, ". --ticks 20"));
}

#[test]
fn a_pedigree_from_a_save_with_no_lineage_says_what_it_lacks() {
    let sketch = dividing();
    stdout(&run(&sketch, ". --ticks 20 --save s.fauna"));
    assert_says(&refusal(&run(&sketch, "s.fauna --pedigree p.csv"), 0), &["warning", "no lineage"]);
}
