//! Questions after a limit that differs for each asker agree with a plain loop in Lua, and take no pass each.

use faunarium::Options;
use faunarium_tests::{Sketch, ask};

use crate::{assert_near, numbers};

/// Compares a group's answers about `m` with those from a loop over `all`. It gives the group's best.
const CHECK: &str = "local function check(group, all, suits)
      local members, sum, least, most = {}, 0, nil, nil
      for it in all:each() do
        if suits(it) then
          members[#members + 1], sum = it, sum + it.m
          least, most = math.min(least or it.m, it.m), math.max(most or it.m, it.m)
        end
      end
      assert(group:count() == #members and group:sum('m') == sum)
      assert(group:mean('m') == (#members > 0 and sum / #members or nil))
      assert(group:min('m') == least and group:max('m') == most)
      local best, worst, drawn, listed = group:max_by('m'), group:min_by('m'), group:random(), group:list()
      assert((best and best.m) == most and (worst and worst.m) == least and #listed == #members)
      assert(#members == 0 and not drawn or suits(drawn) and suits(best) and suits(worst))
      for place, it in ipairs(members) do assert(listed[place] == it) end
      return best
    end";

#[test]
fn those_about_agents_follow_every_change() {
    let questions = [
        (
            "where('n', '>=', me.n - 3):where('n', '<', me.n + me.m)",
            "it.n >= me.n - 3 and it.n < me.n + me.m",
        ),
        ("where('sex', '==', me.sex):where('n', '>', me.n)", "it.sex == me.sex and it.n > me.n"),
        ("where('n', '<=', me.n - 150):where('m', '>', 4)", "it.n <= me.n - 150 and it.m > 4"),
        ("where('n', '~=', 7):where('n', '>=', me.n)", "it.n ~= 7 and it.n >= me.n"),
    ];
    let meddle = "if best and me:chance(0.3) then best.m = 1
        elseif best and me:chance(0.1) then me:kill(best)
        elseif me:chance(0.1) then me:reproduce().n = 99
        elseif me:chance(0.1) then me:become('b') end";
    for (filters, test) in questions {
        for (update, more) in [("sequential", meddle), ("simultaneous", "")] {
            let body = format!(
                "update = '{update}', state = {{ n = 0, m = 1, sex = 'f' }}, step = function(me) {CHECK}
                  local best = check(me:nearby():{filters}, world.agents(), function(it) return it ~= me and {test} end)
                  me.n, me.m, me.sex = math.random(-99, 99), math.random(20), me:chance(0.5) and 'f' or 'm'
                  {more}
                end"
            );
            let sketch = Sketch::new("species: { a: { count: 250 }, b: { count: 50, script: a } }");
            sketch.species("a", &body).open().run(4);
        }
    }
}

fn town(update: &str, filters: &str, test: &str, more: &str) -> Sketch {
    let body = format!(
        "update = '{update}', state = {{ budget = 0, m = 0 }}, step = function(me) {CHECK}
          me.budget = math.random(0, 999)
          local function is_vacant(cell) return cell.rock == 0 and not cell:occupant() end
          local best = check(world.cells():{filters}, world.cells(), function(it) return {test} end)
          me.m = best and best.id or -1
          {more}
        end"
    );
    Sketch::new(
        "seed: 1
world: { size: [40, 30], capacity: 1, obstacles: rock }
layers: { rent: {}, m: {}, rock: {} }
rules: rules.lua
species: { a: { count: 300 }, b: { count: 50, script: a } }",
    )
    .species("a", &body)
    .rules(
        "setup = function()
          for cell in world.cells():each() do
            cell.rent, cell.m = math.random(0, 999), math.random(9)
            if not cell:occupant() and math.random() < 0.1 then cell.rock = 1 end
          end
        end",
    )
}

const ABOUT_CELLS: [(&str, &str); 5] = [
    ("where('rent', '<=', me.budget)", "it.rent <= me.budget"),
    (
        "where('rent', '>', me.budget):where('rent', '<', me.budget + 3)",
        "it.rent > me.budget and it.rent < me.budget + 3",
    ),
    ("vacant()", "is_vacant(it)"),
    ("vacant():where('rent', '<', me.budget / 99)", "is_vacant(it) and it.rent < me.budget / 99"),
    ("where('x', '>=', me.x):where('m', '<', 5):vacant()", "is_vacant(it) and it.x >= me.x and it.m < 5"),
];

#[test]
fn those_about_cells_follow_writes_and_who_comes_and_goes() {
    let meddle = "local change = math.random(9)
        if best and change <= 2 then me:move_to(best)
        elseif best and change == 3 then best.m, best.rent = math.random(9), math.random(0, 999)
        elseif change == 4 then me:move(world.random_step()) me:wander()
        elseif change == 5 then me:reproduce { at = world.random_vacant_cell() }
        elseif change == 6 then me:wander() me:die()
        elseif change == 7 then me:become('b') me:deposit('rent', 1)
        elseif me.id % 100 == 0 then for cell in me:cells(9):each() do cell.m = math.random(9) end end";
    for (filters, test) in ABOUT_CELLS {
        town("sequential", filters, test, meddle).open().run(2);
    }
}

#[test]
fn those_about_cells_in_a_simultaneous_step_get_the_same_answers_on_any_threads() {
    for (filters, test) in ABOUT_CELLS {
        let sketch = town("simultaneous", filters, test, "");
        let [one, two] =
            [1, 2].map(|threads| sketch.open_with(Options::new().threads(threads)).run(2).session.hash());
        assert_eq!(one, two, "{filters}");
    }
}

#[test]
fn they_are_right_while_too_much_changes_for_anything_to_be_kept() {
    let body = format!(
        "state = {{ n = 0, m = 1 }}, step = function(me) {CHECK}
          check(world.agents():where('n', '>', me.n), world.agents(), function(it) return it.n > me.n end)
          for other in world.agents():sample(me.id % 90 < 3 and 40 or 1):each() do other.n = math.random(99) end
        end"
    );
    Sketch::new("species: { a: { count: 600 } }").species("a", &body).open().run(2);
}

#[test]
fn a_draw_or_a_tie_falls_to_each_alike() {
    // Four cells pass the first filters, and three the second. No limit is asked for twice.
    let code = "local drawn, tied = { 0, 0, 0, 0 }, { 0, 0, 0, 0 }
        for round = 1, 12000 do
          local east = world.cells():where('y', '>', 198):where('x', '>', 195 + round / 20000)
          local cell = east:random()
          drawn[cell.x - 195] = drawn[cell.x - 195] + 1
          cell = world.cells():where('x', '>', 198):where('y', '<', 2 + round / 20000):max_by('x')
          tied[cell.y + 1] = tied[cell.y + 1] + 1
        end
        print(drawn[1], drawn[2], drawn[3], drawn[4], tied[1], tied[2], tied[3])";
    let seen = numbers(&ask("size: [200, 200]", code));
    // Four standard errors are 190 and 207.
    seen[..4].iter().for_each(|&count| assert_near(count, 3000.0, 190.0));
    seen[4..].iter().for_each(|&count| assert_near(count, 4000.0, 207.0));
}

/// A pass for each question would be 400 million members, far more than a callback's fuel.
fn total_of(term: &str) -> String {
    let setup = format!(
        "setup = function()
          for dot in world.agents():each() do dot.n, dot.is_odd = dot.id, dot.id % 2 == 1 end
          for dot in world.agents():each() do dot:move_to(vec(199, 99)) end
          for cell in world.cells():each() do cell.rent = cell.y * 200 + cell.x + 1 end
          local total = 0
          for dot in world.agents():each() do
            local poorer = world.agents():where('n', '<', dot.n)
            local cheaper = world.cells():where('rent', '<', dot.n)
            total = total + {term}
          end
          print(total)
        end"
    );
    Sketch::new("world: { size: [200, 100] }\nlayers: { rent: {} }\nrules: rules.lua\nspecies: { a: { count: 20000 } }")
        .species("a", "state = { n = 1, is_odd = false }")
        .rules(&setup)
        .open()
        .printed()
}

#[test]
fn none_burns_a_pass_each() {
    // The sum of the first n - 1 triangular numbers is (n - 1) n (n + 1) / 6, and of the first n - 1 numbers, (n - 1) n / 2.
    for (term, total) in [
        ("poorer:sum('n') + (poorer:max('n') or 0) - (poorer:max_by('n') or { n = 0 }).n", "1333333330000"),
        (
            "poorer:where('is_odd', '==', true):count() + poorer:where('is_odd', '==', false):count()",
            "199990000",
        ),
        ("cheaper:sum('rent')", "1333333330000"),
        ("cheaper:count()", "199990000"),
        ("(cheaper:vacant():max_by('rent') or { rent = 0 }).rent", "199990000"),
        ("(cheaper:where('rent', '>', dot.n - 2):random() or { rent = 0 }).rent", "199990000"),
        ("#cheaper:where('rent', '>', dot.n - 2):list()", "19999"),
    ] {
        assert_eq!(total_of(term), total, "{term}");
    }
}
