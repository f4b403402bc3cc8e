//! Sorting, sampling and splitting groups, and functions in place of fields.

use faunarium_tests::{ask, refusal};

use crate::{assert_near, assert_says, numbers};

const PLANE: &str = "space: continuous, size: [50, 50]";
/// Four dots with n = 2, 4, 1 and 9, and a mote, which has no `n`.
const CAST: &str = "for index, n in ipairs { 2, 4, 1, 9 } do local dot = put(index, 0) dot.n, dot.word, dot.flag = n, ('cadb'):sub(index, index), n > 1 end
    local mote, all, dots = put_mote(0, 0), world.agents(), world.agents('dot')
    local function ns(group) local list = {} for dot in group:each() do list[#list + 1] = dot.n end return table.concat(list, ',') end
    local function twice(other) return other:is('dot') and 2 * other.n or nil end ";

fn answer(code: &str) -> String {
    ask(PLANE, &format!("{CAST}{code}"))
}

#[test]
fn groups_are_put_in_order_by_a_field_or_a_function() {
    let code = "print(ns(all:sorted('n')), ns(all:sorted(twice, 'descending')), ns(all:sorted('word')))
        print(ns(all:top(2, 'n')), ns(all:bottom(9, twice)), all:top(0, 'n'):count(), ns(mote:nearby():bottom(2, 'distance')))
        print(ns(all:sorted('n'):where('n', '>', 1)), all:top(2, 'n'):mean('n'))";
    assert_eq!(answer(code), "1,2,4,9 9,4,2,1 4,9,2,1; 9,4 1,2,4,9 0 2,4; 2,4,9 6.5");
}

#[test]
fn a_function_serves_wherever_a_field_does() {
    let code = "print(all:sum(twice), all:mean(twice), all:min(twice), all:max(twice), all:quantile(twice, 0.5), all:min_by(twice).n, all:max_by(twice).n)
        print(all:variance('n') * 3, all:variance(twice) * 3, all:where(twice, '>=', 8):count(), all:where(twice, '~=', 8):count())
        print(dots:sum(function(dot) return dot.pos end), all:random(function(other) return other == mote end) == mote)
        print(all:sum(function(one) return one:nearby('dot', 1):sum(twice) end), mote:cells():sum(function(cell) return cell.food end))
        print(mote:nearby(nil, 0):mean(twice), mote:nearby(nil, 1):variance('n'), mote:nearby(nil, 0):max_by(twice))";
    assert_eq!(answer(code), "32 8 2 18 6 1 9; 38 152 2 3; (10, 0) true; 46 16; nil nil nil");
}

#[test]
fn any_and_all_take_what_where_takes() {
    let code = "local nobody = mote:nearby(nil, 0)
        print(all:any(), nobody:any(), dots:any('n', '>', 8), dots:any('n', '>', 9), dots:any('flag'), dots:any(function(dot) return dot.n == 4 end))
        print(dots:all('n', '>', 0), all:all('n', '>', 0), dots:all('flag'), nobody:all('flag'), dots:all(function(dot) return dot.n < 9 end), dots:all(twice, '<', 19))";
    assert_eq!(answer(code), "true false true false true true; true false false true false true");
}

#[test]
fn a_split_has_a_group_for_each_value() {
    let code = "for flag, part in pairs(all:split('flag')) do print(flag, ns(part)) end
        local by_parity = dots:split(function(dot) return dot.n % 2 end) print(ns(by_parity[0]), ns(by_parity[1]), all:split('species').mote:count())";
    assert_eq!(answer(code), "false 1; true 2,4,9; 2,4 1,9 1");
}

#[test]
fn a_sample_is_of_different_members_and_each_is_as_likely() {
    assert_eq!(
        answer(
            "print(ns(dots:sample(9):sorted('n')), dots:sample(0):count(), dots:sample(9, { replace = true }):count())"
        ),
        "1,2,4,9 0 9"
    );
    // Few of many are drawn one by one, and many from a list.
    for size in [3, 60] {
        let code = format!(
            "for _ = 1, 100 do put(0, 0) end local dots = world.agents('dot')
            for _ = 1, 2000 do local seen = {{}}
                for dot in dots:sample({size}):each() do assert(not seen[dot]) seen[dot], dot.n = true, dot.n + 1 end
            end print(dots:mean('n'), dots:variance('n'))"
        );
        let (share, found) = (f64::from(size) / 100.0, numbers(&ask(PLANE, &code)));
        assert_eq!(found[0], 2000.0 * share);
        assert_near(found[1] / (2000.0 * share * (1.0 - share)), 1.0, 0.45);
    }
}

/// With weights 2, 4, 1 and 9, the last comes first with chance 9/16, and second with 9/16 (2/14 + 4/12 + 1/15).
#[test]
fn weights_come_from_a_field_a_function_or_a_list() {
    for (crowd, weights) in [(0, "'n'"), (200, "'n'"), (0, "twice"), (0, "{ 2, 4, 1, 9 }")] {
        for (replace, second) in
            [(false, 9.0 / 16.0 * (2.0 / 14.0 + 4.0 / 12.0 + 1.0 / 15.0)), (true, 9.0 / 16.0)]
        {
            let code = format!(
                "for _ = 1, {crowd} do put(0, 0) end local hits = {{ 0, 0 }}
                for _ = 1, 4000 do for place, dot in ipairs(dots:sample(2, {{ weights = {weights}, replace = {replace} }}):list()) do
                    if dot.n == 9 then hits[place] = hits[place] + 1 end
                end end print(hits[1] / 4000, hits[2] / 4000)"
            );
            let found = numbers(&answer(&code));
            assert_near(found[0], 9.0 / 16.0, 0.03);
            assert_near(found[1], second, 0.03);
        }
    }
    assert_eq!(
        answer("for _ = 1, 200 do put(0, 0) end print(ns(dots:sample(6, { weights = 'n' }):sorted('n')))"),
        "1,2,4,9"
    );
}

#[test]
fn ties_in_an_order_fall_by_chance() {
    let code = "local wins = 0 for _ = 1, 900 do if dots:top(1, 'flag'):random().n == 2 then wins = wins + 1 end end print(wins)";
    assert_near(numbers(&answer(code))[0], 300.0, 50.0);
}

#[test]
fn mistakes_with_selections_are_explained() {
    for (code, piece) in [
        ("dots:top('n', 2)", "`top` needs a whole number"),
        ("dots:sorted('nn')", "did you mean `n`"),
        ("dots:sum(function(dot) return dot.word end)", "must return a number"),
        ("dots:sample(2, { weight = 'n' })", "did you mean `weights`"),
        ("dots:sample(2, { weights = { 1, 2 } })", "each of the group's 4 members"),
        ("dots:sample(2, { weights = function() return -1 end })", "cannot be negative"),
        ("dots:sample(1e12, { replace = true })", "--limit memory"),
        ("dots:split('pos')", "not by a vec"),
    ] {
        assert_says(&refusal(PLANE, &format!("{CAST}{code}")), &[piece, "rules.lua"]);
    }
}
