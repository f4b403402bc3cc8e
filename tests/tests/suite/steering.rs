//! `steer` and `move_towards`. The forces are tested in species/tests/flock.
//! A dot has mass 4, a top speed of 2, and a greatest force of 1.

use faunarium_tests::{Sketch, ask};

const PLANE: &str = "space: continuous, size: [100, 100], edges: wall";

#[test]
fn steering_obeys_mass_limits_and_walls() {
    let code = "local me = put(50, 50) me:steer(vec(100, 0)) print(me.vel, me.pos)
        for _ = 1, 10 do me:steer(vec(100, 0)) end print(me.vel)
        me:move_to(vec(99.5, 50)) me.vel = vec(1, 1) print(me:steer(vec(0, 0)), me.pos, me.vel)";
    assert_eq!(ask(PLANE, code), "(0.25, 0) (50.25, 50); (2, 0); false (100, 51) (0, 1)");
}

#[test]
fn the_time_step_scales_steering_and_the_clock() {
    let sketch = Sketch::new("time_step: 0.5\nworld: { space: continuous, size: [9, 9, 9] }\nspecies: { a: { agents: [{ at: [0, 0, 0] }] } }")
        .species("a", "body = { max_speed = 9 }, step = function(me) me:steer(vec(0, 0, 2)) print(world.time, me.vel.z, me.z) end");
    assert_eq!(sketch.open().run(2).printed(), "0 1 0.5; 0.5 2 1.5");
}

#[test]
fn moving_towards_stops_on_arrival() {
    let code = "local me = put(10, 10) me:move_towards(vec(13, 14), 2.5) print(me.pos)
        me:move_towards(vec(13, 14), 9) print(me.pos) me:move_away(vec(13, 10)) print(me.pos)";
    assert_eq!(ask(PLANE, code), "(11.5, 12); (13, 14); (13, 15)");
}

#[test]
fn a_mistake_in_calling_the_library_is_shown_at_the_callers_line() {
    let script = "local steering = require('lib.steering')\nreturn species { step = function(me)\nme:steer(steering.seek(me, vec(1, 1)))\nend }";
    let sketch = faunarium_tests::Sketch::new(
        "world: { space: continuous, size: [9, 9] }\nspecies: { a: { count: 1 } }",
    );
    let report = sketch.with("model/a.lua", script).failure().to_string();
    crate::assert_says(&report, &["3 | me:steer(", "within built-in/species/lib/steering.lua"]);
}
