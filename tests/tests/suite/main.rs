//! Every test that uses Faunarium as its users do. They share one program, which links faster.

mod api;
mod assets;
mod becoming;
mod brains;
mod calendar;
mod chance;
mod choices;
mod class_screens;
mod closures;
mod command;
mod conditions;
mod conversions;
mod crowds;
mod diploids;
mod distributions;
mod docs;
mod earth;
mod edges;
mod errors;
mod experiments;
mod fields;
mod filters;
mod fitting;
mod flock;
mod foreign_files;
mod fuzz;
mod games;
mod genes;
mod group_orders;
mod groups;
mod hex_moves;
mod hints;
mod history;
mod in_place;
mod kept_answers;
mod kept_weights;
mod kernels;
mod known_results;
mod landscapes;
mod layers;
mod libraries;
mod life;
mod limits_and_results;
mod lineage;
mod lookouts;
mod lookups;
mod loops;
mod lua;
mod lua_hints;
mod map_exports;
mod maps;
mod misuse;
mod moments;
mod movement;
mod networks;
mod newcomers;
mod open_boards;
mod outcomes;
mod outputs;
mod pages;
mod paths;
mod phases;
mod pictures;
mod plugins;
mod population_genetics;
mod profile;
mod random_models;
mod rasters;
mod records;
mod reference;
mod released;
mod reload;
mod repeating;
mod resumed_tables;
mod resuming_with_changes;
mod round_trips;
mod runaways;
mod sandbox;
mod saves;
mod scenarios;
mod searches;
mod selections;
mod shaped_output;
mod shards;
mod sight;
mod single_cells;
mod slips;
mod space;
mod space_properties;
mod spans;
mod spatial_sort;
mod species_tests;
mod starting_age;
mod steering;
mod sweep_results;
mod systems;
mod table_files;
mod table_layout;
mod tables;
mod timers;
mod traces;
mod turns;
mod vec_locals;
mod vectors;
mod watch;
mod worlds;
mod yaml_edits;

/// Checks that a report holds each of these pieces.
#[track_caller]
fn assert_says(report: &impl ToString, pieces: &[&str]) {
    let report = report.to_string();
    for piece in pieces {
        assert!(report.contains(piece), "`{piece}` is missing from:\n{report}");
    }
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// The numbers in what a script printed.
fn numbers(printed: &str) -> Vec<f64> {
    printed.split([' ', ';']).filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

fn runs_alike_without_jit(sketch: &faunarium_tests::Sketch, ticks: u64) -> bool {
    let hash = |jit| sketch.open_with(faunarium::Options::new().jit(jit)).run(ticks).session.hash();
    hash(true) == hash(false)
}

/// Lua that counts others by a loop over everyone.
const COUNT_WITHIN: &str = "local function count_within(kind, place, radius)
      local count = 0
      for other in world.agents(kind):each() do
        if other ~= place and other:distance(place) <= radius then count = count + 1 end
      end
      return count
    end";

/// A process times the lines of one profile at a time, so tests that make one take turns.
fn profilers_turn() -> std::sync::MutexGuard<'static, ()> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
