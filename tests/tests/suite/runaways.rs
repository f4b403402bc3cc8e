//! Work burns fuel in proportion, and what a script stores counts against the limit on memory.

use faunarium::{ErrorKind, Options};
use faunarium_tests::Sketch;

use crate::assert_says;

/// Each turn of the loop is worth thousands of steps, so the fuel must run out long before a count of turns would.
#[test]
fn a_costly_turn_burns_much_fuel() {
    let long_table = format!("local _ = {{ {} }}", "1, ".repeat(30_000));
    for (before, turn) in [
        ("local t = {} for i = 1, 2e4 do t[i] = i end for i = 1, 2e4 do t[i] = nil end", "next(t)"),
        ("local t = {} for i = 1, 2e4 do t[i] = i end while table.remove(t) do end", "pairs(t)"),
        (
            "local t = {} for i = 1, 2e4 do t[i] = i end for i = 1, 2e4 do rawset(t, i, nil) end",
            "me.items = t",
        ),
        ("me.word = ('x'):rep(1e5)", "local _ = me.word"),
        ("me.items = { ('x'):rep(1e5) }", "local _ = me.items[1]"),
        ("for i = 1, 2000 do me.notes['k' .. i] = i end", "pairs(me.notes)"),
        (
            "for i = 1, 2000 do me.notes['k' .. i] = i end",
            "me.notes.k5x = not me.notes.k5x or nil next(me.notes)",
        ),
        ("local a, b = ('x'):rep(1e5) .. 'a', ('x'):rep(1e5) .. 'b'", "local _ = a < b"),
        ("local pattern = ('x'):rep(1e5)", "string.find('', pattern)"),
        ("local kinds = {} for i = 1, 5000 do kinds[i] = 'a' end", "me:nearby(kinds)"),
        ("", "unpack({}, 1, 5000)"),
        ("local g = world.agents() for _ = 1, 500 do g = g:where('n', '>=', 0) end", "g:count()"),
        ("local g = world.agents() for _ = 1, 500 do g = g:where('n', '>=', 0) end", "g:random()"),
        ("", "me:reproduce():die()"),
        ("", &long_table),
    ] {
        let body = format!(
            "state = {{ n = 0, word = '', items = list(), notes = map() }}, genes = {{ brain = gene(0, {{ length = 1000 }}) }},
            step = function(me) {before} for _ = 1, 2e4 do {turn} end error('it went on') end"
        );
        let sketch = Sketch::new("world: { space: none }\nspecies: { a: { count: 20 } }").species("a", &body);
        let error = sketch.open_with(Options::new().limit("fuel=500000")).session.step().unwrap_err();
        assert!(
            error.message().contains("did not finish"),
            "{before} {}: {error}",
            &turn[..turn.len().min(40)]
        );
    }
}

#[test]
fn whatever_a_script_stores_counts_against_memory() {
    let wide: String = (0..300).map(|number| format!("f{number} = 0, ")).collect();
    let zeros = "local ZEROS = {} for i = 1, 10000 do ZEROS[i] = 0 end";
    for body in [
        "state = { big = list(ZEROS) }, step = function(me) me:reproduce() me.big[1] = 1 end",
        "state = { big = map(ZEROS) }, step = function(me) me:reproduce() me.big[1] = 1 end",
        "state = { big = list(ZEROS) }, update = 'simultaneous', step = function(me) me.big[1] = 1 end,
         interact = function(me) me:reproduce() end",
        "genes = { brain = gene(0, { length = 5000, sd = 1 }) }, step = function(me) me:reproduce() end",
        &format!("state = {{ {wide} }}, step = function(me) me:reproduce() end"),
        "step = function(me) for _ = 1, 2e5 do me:nearby() end end",
        "step = function() for _ = 1, 5000 do world.cells():shuffled() end end",
        "step = function(me) for _ = 1, 2e4 do me:log(('x'):rep(900)) end end",
        "state = { big = list() }, step = function(me)
           local text, all = ('x'):rep(1e6), {} for i = 1, 20 do all[i] = text end me.big = all end",
    ] {
        let sketch = Sketch::new("world: { size: [40, 40] }\nspecies: { a: { count: 1 } }")
            .with("model/a.lua", format!("{zeros} return species {{ {body} }}"));
        let mut trial = sketch.open_with(Options::new().limit("memory=8").history(0));
        let error = (0..14).try_for_each(|_| trial.session.step()).expect_err(body);
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        assert_says(&error, &["8 MiB", "--limit memory="]);
    }
}

#[test]
fn a_list_that_is_shared_counts_once() {
    let script = "local ZEROS = {} for i = 1, 10000 do ZEROS[i] = 0 end
        return species { state = { big = list(ZEROS), own = list() }, step = function(me) me.own = { 1, 2, 3 } end }";
    let sketch = Sketch::new("species: { a: { count: 5000 } }").with("model/a.lua", script);
    assert_eq!(sketch.open_with(Options::new().limit("memory=8")).run(10).session.tick(), 10);
}

#[test]
fn large_texts_that_are_thrown_away_do_not_fill_the_memory() {
    let sketch = Sketch::new("species: { a: { count: 1 } }").species(
        "a",
        "state = { n = 0 }, step = function(me) me.n = me.n + #string.rep('x', 1e6 + world.tick) end",
    );
    let mut trial = sketch.open_with(faunarium::Options::new().limit("memory=16"));
    assert_eq!(trial.run(200).numbers("n"), [200e6 + 199.0 * 100.0]);
}
