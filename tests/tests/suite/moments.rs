//! Means of vecs, variances and the nearest few, when each agent asks them of everyone.

use faunarium::Options;
use faunarium_tests::Sketch;

const STATE: &str = "state = { n = 0, v = vec(0, 0) }";

fn flock(edges: &str, update: &str, step: &str) -> Sketch {
    let init = "me.n, me.v, me.vel = 1e6 + math.random(), world.random_direction(), world.random_direction()";
    Sketch::new(&format!(
        "world: {{ space: continuous, size: [40, 40], edges: {edges} }}
species: {{ a: {{ count: 150 }}, b: {{ count: 70, script: a }} }}"
    ))
    .species(
        "a",
        &format!(
            "update = '{update}', {STATE}, init = function(me) {init} end, step = function(me) {step} end"
        ),
    )
}

const CHECK_SUMS: &str =
    "for _, group in ipairs { world.agents(), me:nearby(), me:nearby('b'):where('x', '<', 30) } do
      local v, vel, n = vec(0, 0), vec(0, 0), 0
      for _, other in ipairs(group:list()) do v, vel, n = v + other.v, vel + other.vel, n + other.n end
      assert((group:sum('v') - v):length() < 1e-9 and (group:mean('vel') - vel / #group):length() < 1e-9)
      assert(math.abs(group:sum('n') - n) < 1e-4)
    end";

#[test]
fn sums_of_vecs_follow_every_kind_of_change() {
    let step = format!(
        "{CHECK_SUMS}
        local other, way = me:nearby():random(), math.random(9)
        if way == 1 then other.vel = world.random_direction()
        elseif way == 2 then other.v = other.v * 2
        elseif way == 3 then other:steer(vec(1, 0))
        elseif way == 4 then other:turn(1)
        elseif way == 5 then other:face(me)
        elseif way == 6 then other:forward(25)
        elseif way == 7 then other:die()
        elseif way == 8 then me:reproduce().vel = vec(0, 3)
        else other:become(other.species == 'a' and 'b' or 'a') end"
    );
    for edges in ["wrap", "wall", "reflect"] {
        flock(edges, "sequential", &step).open().run(2);
    }
}

#[test]
fn the_way_to_everyones_centre_is_the_mean_of_the_shortest_ways() {
    let step = "for _, group in ipairs { me:nearby(), me:nearby():where('id', '>', 40) } do
          local sum = vec(0, 0)
          for other in group:each() do sum = sum + me:offset(other) end
          assert((group:sum('offset') - sum):length() < 1e-9 and (group:mean_offset() - sum / #group):length() < 1e-9)
        end
        me:wander()";
    for world in [
        "size: [12, 9]",
        "size: [12, 8], edges: [wall, wrap]",
        "space: hex, size: [12, 8]",
        "space: continuous, size: [12, 9, 5]",
        "space: continuous, size: [12, 9], edges: open",
    ] {
        for update in ["sequential", "simultaneous"] {
            let sketch = Sketch::new(&format!("world: {{ {world} }}\nspecies: {{ a: {{ count: 120 }} }}"));
            sketch
                .species("a", &format!("update = '{update}', step = function(me) {step} end"))
                .open()
                .run(2);
        }
    }
}

#[test]
fn a_field_named_offset_does_not_change_the_way_to_the_centre() {
    let step = "local sum = vec(0, 0) for other in me:nearby():each() do sum = sum + other.pos - me.pos end
        assert((me:nearby():mean_offset() - sum / 119):length() < 1e-9)";
    Sketch::new("world: { size: [9, 9], edges: wall }\nspecies: { a: { count: 120 } }")
        .species("a", &format!("state = {{ offset = vec(7, 7) }}, step = function(me) {step} end"))
        .open()
        .run(1);
}

#[test]
fn sums_that_leave_out_the_asker_are_the_same_on_any_threads() {
    let step =
        format!("{CHECK_SUMS} me.vel, me.n = me:nearby():mean('vel') + me.v, me:nearby():mean('n') + me.x");
    let sketch = flock("wrap", "simultaneous", &step);
    let hash = |threads| sketch.open_with(Options::new().seed(1).threads(threads)).run(3).session.hash();
    assert_eq!(hash(1), hash(3));
}

#[test]
fn a_variance_keeps_its_digits_as_the_members_draw_together_far_from_where_they_were() {
    let check = "for _, group in ipairs { world.agents(), me:nearby('a') } do
          local expected = group:variance(function(other) return other.n end)
          assert(math.abs(group:variance('n') - expected) <= 1e-9 * expected)
        end";
    for change in ["me.n = me.n + math.random()", "me.n = 5 + 1e-6 * math.random()", "me.n = 0.25"] {
        for update in ["sequential", "simultaneous"] {
            flock("wrap", update, &format!("{check} {change}")).open().run(2);
        }
    }
}

#[test]
fn the_nearest_by_distance_are_those_of_a_sorted_list() {
    let step = "for _, group in ipairs { me:nearby(), me:nearby('b'):where('x', '<', 9), me:nearby():where('x', '<', 0) } do
          local all = group:list()
          table.sort(all, function(a, b) return me:distance(a) < me:distance(b) end)
          assert(group:min_by('distance') == all[1] and group:min('distance') == (all[1] and me:distance(all[1])))
          local few = group:bottom(7, 'distance'):list()
          assert(#few == math.min(7, #all) and #group:bottom(0, 'distance') == 0)
          for rank, other in ipairs(few) do assert(other == all[rank]) end
        end
        me:wander()";
    flock("wrap", "sequential", step).open().run(2);
}

#[test]
fn asking_them_between_changes_burns_no_pass_each() {
    // A pass for each question would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          local all = world.agents()
          for dot in all:each() do
            dot.vel, dot.n = vec(1, 0), dot.id % 2
            assert(all:mean('vel').x == dot.id / 20000 and all:variance('n') > 0)
            assert(dot:nearby():mean_offset():length() < 9)
            assert(#dot:nearby():bottom(7, 'distance') == 7 and dot:nearby():min_by('distance') ~= dot)
          end
          print(math.round(all:variance('n') * 19999, 6))
        end";
    let sketch = Sketch::new(
        "world: { space: continuous, size: [200, 200] }\nrules: rules.lua\nspecies: { a: { count: 20000 } }",
    );
    assert_eq!(sketch.species("a", STATE).rules(setup).open().printed(), "5000");
}
