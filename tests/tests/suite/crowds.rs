//! Sums over a crowd of neighbours in a continuous world, which one search makes for all of an agent's questions.

use faunarium::Options;
use faunarium_tests::Sketch;

const WORLDS: [&str; 4] = [
    "size: [40, 40], edges: wrap",
    "size: [40, 40], edges: wall",
    "size: [40, 40], edges: [wrap, wall]",
    "size: [30, 30, 20], edges: wrap",
];

/// Birds and bats, of whom each sees from about 30 to 250. `asks` is their step, but for the move.
fn flock(world: &str, update: &str, asks: &str) -> Sketch {
    let body = format!(
        "tags = {{ 'flier' }}, update = '{update}',
        init = function(me) me.vel = world.random_direction() end,
        step = function(me)
          local pull = vec(0, 0)
          for _, kind in ipairs({{ 'bird', 'flier' }}) do
            local flock = me:nearby(kind, 8 + me.id % 7)
            {asks}
          end
          me.vel = (me.vel + pull / 500):unit()
          me:move(me.vel)
        end"
    );
    let scenario = format!(
        "world: {{ space: continuous, {world} }}\nspecies: {{ bird: {{ count: 400 }}, bat: {{ count: 150 }} }}"
    );
    Sketch::new(&scenario).species("bird", &body).species("bat", &body)
}

const SUMS: &str = "
    pull = pull + flock:sum('offset') + flock:mean_offset() * flock:count() + flock:sum('vel')
    for _, gap in ipairs({ 2, me.id % 3 + 1 }) do
      local near = flock:where('distance', '<', gap)
      pull = pull - near:sum('offset') * near:count()
    end";

#[test]
fn the_sums_are_those_of_a_loop_over_everyone() {
    let compare = "
        local near = flock:where('distance', '<=', 3)
        local asked = { flock:sum('offset'), flock:sum('vel'), near:sum('offset'), vec(flock:count(), near:count()) }
        local added = { vec(0, 0), vec(0, 0), vec(0, 0), vec(0, 0) }
        for other in world.agents(kind):each() do
          if other ~= me and me:distance(other) <= 8 + me.id % 7 then
            local inner = me:distance(other) <= 3 and 1 or 0
            local parts = { me:offset(other), other.vel, me:offset(other) * inner, vec(1, inner) }
            for index = 1, 4 do added[index] = added[index] + parts[index] end
          end
        end
        for index = 1, 4 do assert((asked[index] - added[index]):length() < 1e-10, index) end
        if asked[4].x >= 64 then print('crowd') end
        pull = pull + asked[1]";
    for world in WORLDS {
        let crowds = flock(world, "sequential", compare).open().run(2).lines().len();
        assert!((500..2100).contains(&crowds), "{world}: {crowds}");
    }
}

#[test]
fn what_else_is_asked_of_a_crowd_does_not_change_its_sums() {
    for world in WORLDS {
        let listed = "for _ in flock:each() do end";
        let places = |asks: &str| flock(world, "sequential", asks).open().run(5).session.hash();
        let alone = places(SUMS);
        assert_eq!(places(&format!("{listed} {SUMS}")), alone, "{world}");
        assert_eq!(places(&format!("{SUMS} {listed}")), alone, "{world}");
        assert_eq!(places(&format!("flock:count() {SUMS}")), alone, "{world}");
    }
}

#[test]
fn threads_and_the_compiler_do_not_change_them() {
    let sketch = flock(WORLDS[0], "simultaneous", SUMS);
    let hash = |options: Options| sketch.open_with(options.seed(1)).run(5).session.hash();
    assert_eq!(hash(Options::new().threads(1).jit(false)), hash(Options::new().threads(3)));
}
