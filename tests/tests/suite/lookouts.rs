//! Where many look out for a rare species on a board, Lua tells with no call that none is near. `--no-jit` asks.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::assert_says;

fn meadow(board: &str, hawk: &str, mouse: &str) -> Sketch {
    let species = "species: { hawk: { count: 4 }, mouse: { count: 500 } }";
    Sketch::new(&format!("seed: 1\nworld: {{ {board} }}\n{species}"))
        .species("hawk", &format!("step = function(me) {hawk} end"))
        .species("mouse", &format!("step = function(me) {mouse} end"))
}

#[test]
fn a_hawk_is_seen_just_when_it_is_in_sight_however_it_came_there() {
    let hawk = "local way = math.random(5)
        if way == 1 then me:move_to(world.random_place())
        elseif way == 2 then me:swap(me:nearest('mouse'))
        elseif way == 3 then for _ = 1, 90 do me:wander() end
        else for _ = 1, 4 do me:move(world.random_step()) end end
        if world.count('hawk') > 4 then me:die() end";
    let mouse = "local sight, least = 1 + math.random(12) / 2, math.huge
        for hawk in world.agents('hawk'):each() do least = math.min(least, me:distance(hawk)) end
        local seen = me:nearest('hawk', sight)
        assert(seen and me:distance(seen) == least and least <= sight or not seen and least > sight)
        me:wander()
        if me:chance(0.002) then me:become('hawk') elseif me:chance(0.002) then world.spawn('hawk') end";
    for board in
        ["edges: wall", "edges: wrap, capacity: 1", "neighbors: 4, capacity: 1", "space: hex, edges: wrap"]
    {
        meadow(&format!("size: [70, 60], {board}"), hawk, mouse).open().run(40);
    }
}

#[test]
fn looking_out_burns_the_same_fuel_with_no_call_though_hawks_become_common() {
    let mouse = "for turn = 1, 1e9 do
          me:nearest('hawk', 4 - turn % 4)
          if turn % 8 == 0 and turn < 800 then world.spawn('hawk', { at = vec((me.x + 30) % 70, me.y) }) end
          print()
        end";
    let sketch = meadow("size: [70, 60]", "", mouse);
    let reports = [true, false].map(|jit| {
        let mut trial = sketch.open_with(Options::new().jit(jit).limit("fuel=20000000"));
        assert_says(&trial.session.step().unwrap_err(), &["did not finish"]);
        trial.lines().len()
    });
    assert!(reports[0] == reports[1] && reports[1] > 4000, "{reports:?}");
}
