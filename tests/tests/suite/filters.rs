//! A filter that is written as a closure is compiled as a function of its own, and must mean the same.

use faunarium::Options;
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

const BOARD: &str = "size: [9, 9]";
const DOTS: &str = "for n = 1, 6 do put(n, 0).n = n end local all = world.agents() ";

fn printed(code: &str) -> String {
    ask(BOARD, &format!("{DOTS}{code}"))
}

#[test]
fn a_filter_reads_the_locals_around_it() {
    let code = "local low, high = 1, 5
        local some = all:where(function(dot) return dot.n > low end):where('n', '~=', 3):where(function(dot)
          local low = high
          return dot.n < low and ('' .. dot.n ^ 2) ~= ''
        end)
        print(some:count(), some:sum('n'))
        for least = 4, 6 do print(all:where(function(dot) return dot.n >= least end):count()) end";
    assert_eq!(printed(code), "2 6; 3; 2; 1");
}

#[test]
fn a_filter_sees_a_local_change_and_can_change_one() {
    let code = "local least, seen = 1, 0
        local some = all:where(function(dot) seen = seen + 1 return dot.n > least end)
        least = 4
        print(some:count(), seen)";
    assert_eq!(printed(code), "2 6");
}

#[test]
fn filters_nest_and_may_read_many_locals() {
    let code = "local a, b, c, d, e, f, g = 1, 1, 1, 1, 1, 1, -2
        print(all:where(function(dot) return dot.n > a + b + c + d + e + f + g end):count())
        print(all:where(function(dot) return all:where(function(other) return other.n > dot.n end):count() == 2 end):sum('n'))";
    assert_eq!(printed(code), "2; 4");
}

#[test]
fn a_scripts_own_where_gets_a_working_function() {
    let code = "local step, own = 10, { where = function(self, test) return test(1), 'more' end }
        print(own:where(function(n) return n + step end))";
    assert_eq!(printed(code), "11 more");
}

#[test]
fn errors_keep_their_lines() {
    let filter = |body: &str| {
        format!("{DOTS}local k = 1\nall:where(function(dot)\n\n{body}\nend):count()\nerror('later')")
    };
    assert_says(&refusal(BOARD, &filter("return dot.nn > k")), &["rules.lua:4", "`nn`"]);
    assert_says(&refusal(BOARD, &filter("while true do end")), &["rules.lua:4", "did not finish"]);
    assert_says(&refusal(BOARD, &filter("return dot.n > k")), &["rules.lua:6", "later"]);
}

#[test]
fn a_step_with_a_filter_is_compiled() {
    let _turn = crate::profilers_turn();
    let sketch = Sketch::new("world: { size: [30, 30] }\nspecies: { a: { count: 2000 } }").species(
        "a",
        "state = { n = 0 }, step = function(me) me.n = me:nearby(nil, 1):where(function(other) return other.x > me.x end):count() end",
    );
    let interpreted = |jit, ticks| {
        let mut trial = sketch.open_with(Options::new().seed(1).threads(1).jit(jit));
        trial.run(ticks / 6).session.begin_profile().unwrap();
        trial.run(ticks).session.end_profile().unwrap().interpreted_share()
    };
    let (compiled, not_compiled) = (interpreted(true, 600), interpreted(false, 6));
    assert!(compiled < 0.25 && not_compiled > 0.25, "{compiled} and {not_compiled}");
}
