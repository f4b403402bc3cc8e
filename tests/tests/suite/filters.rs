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

fn among_thousands(setup: &str) -> String {
    Sketch::new("seed: 1\nrules: rules.lua\nspecies: { a: { count: 4000 } }")
        .species("a", "state = { picks = 0 }")
        .rules(&format!("setup = function() {setup} end"))
        .open()
        .printed()
}

#[test]
fn a_sample_after_a_function_tries_few_and_gives_each_who_passes_the_same_chance() {
    // 400 pass, and each is in one sample of 80. Over 4,000 samples its count has a variance of 50 x 79 / 80.
    let setup = "local tried = 0
        local tenths = world.agents():where(function(other) tried = tried + 1 return other.id % 10 == 0 end)
        for _ = 1, 4000 do
          local five = tenths:sample(5):list()
          assert(#five == 5)
          for place, other in ipairs(five) do
            assert(other.id % 10 == 0 and other ~= five[place % 5 + 1] and other ~= five[(place + 1) % 5 + 1])
            other.picks = other.picks + 1
          end
        end
        local is_few = tried < 4000 * 400
        print(is_few, tenths:mean('picks'), math.abs(tenths:variance('picks') / 49.4 - 1) < 0.25)";
    assert_eq!(among_thousands(setup), "true 50 true");
}

#[test]
fn a_sample_of_more_than_pass_a_function_is_all_of_them() {
    let setup = "local three = world.agents():where(function(other) return other.id % 1300 == 0 end)
        print(three:sample(5):sum('id'), three:sample(3):sum('id'), three:sample(0):count())";
    assert_eq!(among_thousands(setup), "7800 7800 0");
}

/// Were those who failed tried again, a sample would nearly always be had. With one chance each, 1 - 1/e are.
#[test]
fn a_sample_gives_each_one_chance_at_a_filter_that_draws() {
    let setup = "local had = 0
        for _ = 1, 1000 do
          had = had + world.agents():where(function() return math.random() < 1 / 4000 end):sample(1):count()
        end
        print(math.abs(had - 632) < 55)";
    assert_eq!(among_thousands(setup), "true");
}
