//! Seeded mutation of saves and scripts. `FAUNARIUM_FUZZ_ROUNDS` makes a longer run of it.

use faunarium::render::Scene;
use faunarium::{Options, Session};
use faunarium_tests::{Sketch, repository};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::saves::{fixture, seal, unseal};

fn config(usual_rounds: u32) -> Config {
    let cases = std::env::var("FAUNARIUM_FUZZ_ROUNDS").map_or(usual_rounds, |rounds| rounds.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

fn small() -> Options {
    Options::new()
        .limit("fuel=20000")
        .limit("agents=500")
        .limit("cells=10000")
        .limit("memory=32")
        .threads(1)
        .on_print(|_| {})
}

/// An error is a fine answer to nonsense, unless it is the engine's own.
#[track_caller]
fn assert_no_fault(outcome: Result<(), faunarium::Error>) {
    let report = outcome.err().map(|error| error.to_string()).unwrap_or_default();
    for fault in ["the engine failed", "could not be read", "Lua could not be run"] {
        assert!(!report.contains(fault), "{report}");
    }
}

/// Pieces of Lua, with those that the rewriter looks for and those that LuaJIT alone accepts.
const PIECES: [&str; 48] = [
    "^",
    "..",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ".",
    ":",
    ",",
    ";",
    "=",
    "-",
    "#",
    "not",
    "and",
    "...",
    "a",
    "t.b",
    "f()",
    "t[1]",
    "2",
    "0x1p4",
    "'é'",
    "[[\n]]",
    "--[==[ ]==]",
    "-- ..\n",
    "local",
    "return",
    "function",
    "end",
    "do",
    "while",
    "repeat",
    "until",
    "goto l",
    "::l::",
    "if",
    "then",
    "break",
    "for i = 1, 2 do",
    "!=",
    "+=",
    "é",
    "\\",
    "continue",
    "require 'lib.x'",
];

const PROGRAM: &str = "local a , t = 2 , { 3 , b = { } } local function f ( ... ) a = a + 1 return a , ... end
    function t . b . g ( x ) return f ( x ) end function t : m ( ) return self [ 1 ] end
    t [ 1 ] , a = a ^ 2 ^ - 1 , - f ( ) ^ 2 ; ( t ) . b . c = 'x' .. a .. t : m ( ) for i = 1 , 2 do if i == 1 then goto l end a = a + i ::l:: end
    repeat local z = f ( ) until z > 0 while a < 9 do a = a * a + 1 end return t . b . g ( a ) .. t . b . c";

proptest! {
    #![proptest_config(config(1500))]

    /// The checksum is put right, so that each change reaches the reader behind it.
    #[test]
    fn no_save_crashes_the_reader(format in 1..=3_u32, changes in prop::collection::vec((any::<prop::sample::Index>(), 0..5_u8, any::<u8>(), any::<bool>()), 1..4)) {
        let mut contents = unseal(&std::fs::read(fixture(format)).unwrap());
        for (index, how, byte, in_state) in changes {
            let from = if in_state { contents.len().saturating_sub(520) } else { 0 };
            let at = from + index.index(contents.len() - from);
            match how {
                0 => contents[at] = byte,
                1 => contents[at] = byte % 8,
                2 => contents[at] ^= 1 << (byte % 8),
                3 => drop(contents.remove(at)),
                _ => drop(contents.splice(at..at, std::iter::repeat_n(0xFF, usize::from(byte % 10)))),
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.fauna");
        std::fs::write(&path, seal(format, &contents)).unwrap();
        assert_no_fault(Session::open(&path, &small()).and_then(|mut session| {
            session.step().and(session.metrics())?;
            Scene::of(&mut session);
            assert!(session.agents().all(|agent| agent.age() <= session.tick()));
            session.save(&path)?;
            assert_eq!(Session::open(&path, &small()).unwrap().hash(), session.hash());
            session.rewind(session.tick().min(3))
        }));
    }

    /// A script that we accept must give what plain LuaJIT gives.
    #[test]
    fn rewriting_never_crashes_or_changes_a_script(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..4_u8, prop::sample::select(&PIECES[..])), 1..4), tight: bool) {
        let mut tokens: Vec<&str> = PROGRAM.split_whitespace().collect();
        for (index, how, piece) in changes {
            let at = index.index(tokens.len() - 1);
            match how {
                0 => tokens[at] = piece,
                1 => tokens.insert(at, piece),
                2 => tokens.swap(at, at + 1),
                _ => drop(tokens.splice(at + 1..at + 1, [["^", "..", "-", ","][piece.len() % 4], piece])),
            }
        }
        let mut code = tokens.join(" ");
        for sign in ["^", "(", ")", "=", ",", "["].iter().filter(|_| tight) {
            code = code.replace(&format!(" {sign} "), sign);
        }
        let code = format!("return tostring(((function(...) {code}\nend)()))");
        let sketch = Sketch::new("rules: rules.lua").rules(&format!("setup = function() print((function() {code} end)()) end"));
        match sketch.try_open(small()) {
            Ok(trial) => {
                let plain: String = mlua::Lua::new().load(&code).eval().unwrap();
                prop_assert!(plain == trial.printed() || plain.contains("0x"), "{code}");
            }
            // Only text that LuaJIT accepts, but not once it is rewritten, fails in LuaJIT's own quotes.
            Err(error) => {
                prop_assert!(error.location().is_some() && !error.message().contains(" near '"), "{code}\n{error}");
                assert_no_fault(Err(error));
            }
        }
    }

    #[test]
    fn no_scenario_crashes_the_loader(changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&["0", "-1", "1e99", "0.5", "[]", "{}", "~", "x", "[1, 2, 3]", "18446744073709551615", "''", "true"][..])), 1..3)) {
        let page = std::fs::read_to_string(repository().join("docs/scenarios.md")).unwrap();
        let block = |index| page.split("```").nth(index).unwrap().split_once('\n').unwrap().1;
        let mut scenario = block(1).to_owned();
        for (index, value) in changes {
            let starts: Vec<usize> = [": ", "[", ", "].iter().flat_map(|sign| scenario.match_indices(sign).map(|(at, sign)| at + sign.len())).collect();
            let start = *index.get(&starts);
            let length = scenario[start..].find([',', '\n', '}', ']']).unwrap_or(0);
            scenario.replace_range(start..start + length, value);
        }
        let sketch = Sketch::new(&scenario).with("model/rules.lua", block(3));
        assert_no_fault(sketch.try_open(small()).and_then(|mut trial| {
            Scene::of(&mut trial.session);
            trial.session.step().and(trial.session.metrics().map(drop))
        }));
    }
}

#[test]
fn scripts_that_nest_or_chain_without_end_are_refused_and_crash_nothing() {
    let nested =
        |open: &str, close: &str| format!("local a = {}1{}", open.repeat(50_000), close.repeat(50_000));
    let chained = |link: &str| format!("local a = {{}} a = a{}", link.repeat(50_000));
    for code in [
        nested("(", ")"),
        nested("{", "}"),
        nested("function() return ", " end"),
        nested("- ", ""),
        chained(" + a"),
        chained(" .. a"),
        chained(" ^ a"),
        chained(" + a()"),
        chained(" or {}"),
        chained(".a"),
        chained("()"),
    ] {
        let error = Sketch::new("rules: rules.lua").with("model/rules.lua", &code).failure();
        assert!(error.location().is_some() && error.to_string().len() < 5000, "{}", &code[..40]);
    }
}
