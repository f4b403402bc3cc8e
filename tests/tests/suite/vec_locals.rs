//! A local that may hold a vec carries it as three numbers, and no script can tell.

use faunarium_tests::{ask, refusal};

use crate::assert_says;

#[test]
fn it_holds_whatever_it_was_last_given() {
    for (code, printed) in [
        ("local v = vec(1, 2, 3) v = v * 2 print(v.x, v.y, v.z, type(v) == type(vec(0, 0)))", "2 4 6 true"),
        (
            "local v = vec(1, 2) v = 7 print(v + 1) v = nil print(not v) v = vec(3, 4) print(v:length())",
            "8; true; 5",
        ),
        ("local v = vec(1, 2) v = false print(v == false, v == nil)", "true false"),
        ("local a, b = vec(1, 0), vec(2, 0) a, b = b, a print(a.x, b.x)", "2 1"),
        ("local a, t = vec(1, 0), {} t.k, a = a.x, -a print(t.k, a.x)", "1 -1"),
        ("local a = vec(1, 0) a, a = a * 2, a * 2 print(a.x)", "2"),
        ("local a, a = vec(1, 0), vec(2, 0) print(a.x)", "2"),
        ("local a = vec(1, 0) do local a = a + vec(1, 0) a = a * 2 print(a.x) end print(a.x)", "4; 1"),
        ("local a, b = unpack { vec(1, 0), vec(2, 0) }; a = a + b; print(a.x)", "3"),
        ("local a = vec(0, 0) repeat local b = a + vec(1, 0) a = b * 1 until b.x == 3 print(a.x)", "3"),
        (
            "local a = vec(0, 0) for i = 1, 4 do if i == 2 then goto on end a = a + vec(i, 0) ::on:: end print(a.x)",
            "8",
        ),
        ("local a = vec(1, 0) local function grow() a = a * 3 end grow() print(a.x)", "3"),
        ("local a = vec(1, 0) local function x() return a.x end a = a * 3 print(x())", "3"),
        ("local pos = { vec(1, 0) } local all = pos all.n = 2 print(all.n, #all)", "2 1"),
        ("local a = vec(1, 0) a = {} (print)(#a)", "0"),
        ("local a = vec(1, 0) print(rawequal(a, a))", "true"),
    ] {
        assert_eq!(ask("space: none", code), printed, "{code}");
    }
}

#[test]
fn sums_in_a_long_loop_with_branches_and_searches_are_right() {
    let code = "local dot, odd, even = put(1, 1), vec(0, 0), vec(0, 0, 1)
        put(3, 1)
        for n = 1, 2000 do
          local way = dot:nearby('dot', 5):sum('offset') * n
          if dot:nearby('dot', 5):count() == n % 2 then odd = odd + way else even = even - way end
        end
        print(odd.x, even.x, even.z)";
    // The odd numbers add up to 1000 squared, and the even ones to 1000 more.
    assert_eq!(ask("space: continuous, size: [20, 20]", code), "2000000 -2002000 1");
}

#[test]
fn an_error_still_names_it() {
    let world = "space: continuous, size: [20, 20]";
    for mistake in ["print(2 * centre)", "print(centre.x)"] {
        let code = format!("local centre = put(1, 1):nearby('dot', 5):mean('offset')\n{mistake}");
        assert_says(&refusal(world, &code), &["centre", "nil", mistake]);
        assert!(refusal(world, &code).lines().next().unwrap().contains("centre"));
    }
}

#[test]
fn a_function_may_have_as_many_as_it_may_have_other_locals() {
    for count in [20, 30, 150] {
        let locals: String =
            (1..=count).map(|n| format!("local v{n} = vec({n}, 0) sum = sum + v{n}.x\n")).collect();
        let printed = ask("space: none", &format!("local sum = 0 {locals} print(sum)"));
        assert_eq!(printed, (count * (count + 1) / 2).to_string());
    }
}
