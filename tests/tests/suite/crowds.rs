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

/// Each changes somebody's place, vec or species between two sums.
const CHANGES: [&str; 9] = [
    "other.vel = other.vel * -1",
    "other.wish = vec(me.id, 1, other.id % 2)",
    "me.wish = me.wish + vec(0.25, 0.5)",
    "other:move(vec(9, 0))",
    "other:steer(vec(1, 1))",
    "me:swap(other)",
    "if me:chance(0.1) then other:die() end",
    "if me:chance(0.1) then me:reproduce { wish = vec(5, 5) }.vel = vec(0, 3) end",
    "if me:chance(0.2) then other:become(other.species == 'bat' and 'bird' or 'bat') end",
];

fn changing_flock(change: &str, birds: u32) -> Sketch {
    let body = format!(
        "tags = {{ 'flier' }}, state = {{ wish = vec(1, 2) }},
        init = function(me) me.vel = world.random_direction() end,
        step = function(me)
          if me.id % 8 ~= 0 then return me:move(me.vel) end
          local kind, origin, radius = me.id % 3 == 0 and 'bird' or 'flier', me.pos, 6 + me.id % 13
          local flock = me:nearby(kind, radius)
          local function check()
            local count, vel, wish, offset = flock:count(), flock:sum('vel'), flock:sum('wish'), flock:sum('offset')
            me.wish = (me.wish + (vel + wish + offset) / 1000):unit()
            return count, vel, wish
          end
          for _ = 1, 2 do
            local count, vel, wish = check()
            local counted, vels, wishes = 0, vec(0, 0), vec(0, 0)
            local other
            for one in world.agents(kind):each() do
              if one ~= me and one:distance(origin) <= radius then
                counted, vels, wishes, other = counted + 1, vels + one.vel, wishes + one.wish, one
              end
            end
            assert(count == counted and (vel - vels):length() < 1e-9 and (wish - wishes):length() < 1e-7)
            if count >= 64 then print('crowd') end
            if other then {change} end
          end
        end"
    );
    let scenario = format!(
        "seed: 1\nworld: {{ space: continuous, {} }}\nspecies: {{ bird: {{ count: {birds} }}, bat: {{ count: 90 }} }}",
        WORLDS[0]
    );
    Sketch::new(&scenario).species("bird", &body).species("bat", &body)
}

/// Among 300, every crowd is much of its kind. Among 900, only the largest are.
#[test]
fn sums_of_vecs_follow_whatever_changes_between_them() {
    for (change, birds) in CHANGES.iter().flat_map(|change| [(change, 300), (change, 900)]) {
        let crowds = changing_flock(change, birds).open().run(3).lines().len();
        assert!(crowds > 100, "{change}: {crowds}");
    }
}

#[test]
fn a_sum_of_vecs_that_is_asked_twice_sees_a_write_between() {
    let asks = "
        local before, other = flock:sum('vel'), world.agents('bird'):where('id', '==', me.id % 400 + 1):random()
        local seen = other ~= me and me:distance(other) <= 8 + me.id % 7 and 1 or 0
        other.vel = other.vel + vec(0, 0, 2)
        assert((flock:sum('vel') - before - vec(0, 0, 2 * seen)):length() < 1e-10)
        other.vel = other.vel - vec(0, 0, 2)";
    flock(WORLDS[0], "sequential", asks).open().run(2);
}

/// A copy has not learnt where crowds are likely, and so searches in other ways.
#[test]
fn a_run_goes_on_the_same_from_a_save() {
    let comes_and_goes = "
        pull = pull + flock:sum('offset')
        if me:chance(0.1) then pull = pull + flock:sum('vel') end
        if me:chance(0.02) then me:reproduce().vel = me.vel * -1 end
        if me:chance(0.02) then me:become(me.species == 'bat' and 'bird' or 'bat') end";
    for (update, asks) in [("sequential", SUMS), ("simultaneous", SUMS), ("sequential", comes_and_goes)] {
        let folder = tempfile::tempdir().unwrap();
        let (mut whole, save) = (flock(WORLDS[0], update, asks).open(), folder.path().join("run.fauna"));
        whole.run(2).session.save(&save).unwrap();
        let mut resumed = faunarium::Session::open(&save, &Options::new()).unwrap();
        (0..2).for_each(|_| resumed.step().unwrap());
        assert_eq!(resumed.hash(), whole.run(2).session.hash(), "{update}: {asks}");
    }
}
