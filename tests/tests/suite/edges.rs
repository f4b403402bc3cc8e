//! Edges for each axis apart, and edges that reflect or absorb.

use faunarium::Options;
use faunarium::model::Edges;
use faunarium_tests::{Sketch, ask, refusal};

use crate::{assert_near, assert_says};

#[test]
fn each_axis_has_its_own_edges() {
    let code =
        "local me = put(0, 0) print(me:move(vec(-1, 0)), me:move(vec(0, -1)), me.pos, me:offset(vec(0, 5)))";
    assert_eq!(ask("size: [8, 6], edges: [wrap, wall]", code), "true false (7, 0) (1, 5)");
    assert_eq!(ask("size: [8, 6], edges: [wall, wrap]", code), "false true (0, 5) (0, 0)");
    assert_eq!(
        ask("space: continuous, size: [8, 6], edges: [open, wall]", code),
        "true false (-1, 0) (1, 5)"
    );

    let space = Sketch::new("world: { size: [8, 6], edges: [wrap, absorb] }").open().session.model().space;
    assert_eq!((space.edges, &space.axis_edges[..2]), (Edges::Mixed, &[Edges::Wrap, Edges::Absorb][..]));
    let same = Sketch::new("world: { size: [8, 6], edges: [wall, wall] }").open().session.model().space;
    assert_eq!(same.edges, Edges::Wall);
}

#[test]
fn searches_go_round_only_the_edges_that_wrap() {
    for (world, metric) in [
        ("size: [20, 14]", "math.max(x, y)"),
        ("size: [20, 14], neighbors: 4", "x + y"),
        ("space: hex, size: [20, 14]", "math.max(y, x + y / 2)"),
        ("space: continuous, size: [20, 14]", "math.sqrt(x * x + y * y)"),
    ] {
        for (edges, periods) in
            [("[wrap, wall]", "20, 1e9"), ("[reflect, wrap]", "1e9, 14"), ("absorb", "1e9, 1e9")]
        {
            let code = format!(
                "local across, down = {periods}
                local function apart(a, b)
                  local shift = world.space == 'hex' and (a.y % 2 - b.y % 2) / 2 or 0
                  local x, y = math.abs(a.x - b.x + shift), math.abs(a.y - b.y)
                  x, y = math.min(x, across - x), math.min(y, down - y)
                  return {metric}
                end
                for _ = 1, 200 do world.spawn('dot') end
                for _ = 1, 40 do world.spawn('mote') end
                for me in world.agents('mote'):each() do
                  local least = math.huge
                  for other in world.agents('dot'):each() do
                    assert(math.abs(me:distance(other) - apart(me, other)) < 1e-9)
                    least = math.min(least, me:distance(other))
                  end
                  assert(me:distance(me:nearest('dot')) == least)
                  for _, radius in ipairs({{ 1, 3, 9 }}) do
                    local function is_near(other) return apart(me, other) <= radius end
                    assert(me:nearby('dot', radius):count() == world.agents('dot'):where(is_near):count())
                    assert(#me:nearby('dot', radius):list() == world.agents('dot'):where(is_near):count())
                    assert(me:cells(radius):including_self():count() == world.cells():where(is_near):count())
                  end
                end
                print('agreed')"
            );
            assert_eq!(ask(&format!("{world}, edges: {edges}"), &code), "agreed");
        }
    }
}

#[test]
fn an_edge_that_reflects_mirrors_the_move_and_the_heading() {
    let code = "local me = put(9, 2) me.vel = vec(1, 0.5) print(me:move(vec(3, 1)), me.pos, me.vel)
        print(me:move(vec(-23, 0)), me.pos, me.vel)";
    let plane = "space: continuous, size: [10, 10], edges: reflect";
    assert_eq!(ask(plane, code), "true (8, 3) (-1, 0.5); true (5, 3) (-1, 0.5)");
    assert_eq!(ask("size: [10, 10], edges: reflect", code), "true (7, 3) (-1, 0.5); true (4, 3) (-1, 0.5)");

    let billiard =
        "local me = put(3, 0) me:face(math.pi / 4) me:forward(5) print(me.pos, math.deg(me.vel:angle()))";
    assert_eq!(ask("size: [5, 9], edges: reflect", billiard), "(1, 5) 135");
    let steered = "local me = put(9, 5) me.vel = vec(2, 0) print(me:steer(vec(0, 0)), me.pos, me.vel)";
    assert_eq!(ask(plane, steered), "true (9, 5) (-2, 0)");
}

#[test]
fn walkers_between_mirrors_spread_evenly() {
    for world in ["size: [4, 4]", "space: hex, size: [4, 4]", "space: continuous, size: [4, 4]"] {
        let scenario = format!("world: {{ {world}, edges: reflect }}\nspecies: {{ dot: {{ count: 8000 }} }}");
        let mut trial = Sketch::new(&scenario).species("dot", "step = function(me) me:wander() end").open();
        let places: Vec<_> = trial.run(20).session.agents().map(|agent| agent.pos()).collect();
        let in_corner = places.iter().filter(|[x, y, _]| *x < 1.0 && *y < 1.0).count();
        // Four standard deviations. Between walls, a grid's corner would hold 286.
        assert_near(in_corner as f64, 500.0, 87.0);
    }
}

#[test]
fn a_gambler_is_ruined_at_an_edge_that_absorbs() {
    // A walk from the middle of 9 cells lasts 5 * 5 steps on average, with a standard deviation of 20.
    for update in ["sequential", "simultaneous"] {
        let scenario = format!(
            "world: {{ size: [9, 1], neighbors: 4, edges: [absorb, wall] }}
species: {{ dot: {{ count: 4000, update: {update}, region: {{ from: [4, 0], to: [4, 0] }} }} }}"
        );
        let mut trial = Sketch::new(&scenario)
            .species("dot", "step = function(me) assert(me:wander() == me.alive) end")
            .open();
        let steps: f64 = 4000.0 + (0..400).map(|_| trial.run(1).metric("dot")).sum::<f64>();
        assert_near(steps / 4000.0, 25.0, 4.0 * 20.0 / 4000.0_f64.sqrt());
    }
    let code = "local me = put(9, 5) print(me:move(vec(1, 0)), me:move_to(vec(12, 7)), me.alive, me.pos)";
    assert_eq!(ask("space: continuous, size: [10, 10], edges: absorb", code), "true false false (10, 5)");
}

/// A layer that starts as a shape along x, after 10 ticks of diffusion.
fn diffused(world: &str, shape: &str) -> Vec<f64> {
    let sketch = Sketch::new(&format!(
        "world: {{ {world} }}\nrules: rules.lua\nlayers: {{ heat: {{ diffuse: 0.8 }} }}"
    ))
    .rules(&format!("setup = function() for cell in world.cells():each() do cell.heat = {shape} end end"));
    sketch.open().run(10).session.state().layer("heat").unwrap().to_vec()
}

#[test]
fn diffusion_keeps_the_modes_of_its_edges() {
    use std::f64::consts::PI;
    // Three of a cell's eight parts go each way along x, so a wave of number k shrinks by this in a tick.
    let shrinking = |k: f64| (1.0 - 0.8 * 0.75 * (1.0 - k.cos())).powi(10);
    for (cell, heat) in
        diffused("size: [9, 4], edges: [absorb, wrap]", "math.sin(math.pi * (cell.x + 1) / 10)")
            .into_iter()
            .enumerate()
    {
        assert_near(heat, shrinking(PI / 10.0) * (PI * (cell % 9 + 1) as f64 / 10.0).sin(), 1e-12);
    }
    for (cell, heat) in diffused("size: [9, 4], edges: reflect", "math.cos(math.pi * (cell.x + 0.5) / 9)")
        .into_iter()
        .enumerate()
    {
        assert_near(heat, shrinking(PI / 9.0) * (PI * ((cell % 9) as f64 + 0.5) / 9.0).cos(), 1e-12);
    }
    for edges in ["[wrap, reflect]", "[wall, wrap]", "[reflect, wall]"] {
        for space in ["grid", "hex"] {
            let heat =
                diffused(&format!("space: {space}, size: [5, 4], edges: {edges}"), "cell.id == 0 and 1 or 0");
            assert_near(heat.iter().sum(), 1.0, 1e-12);
        }
    }
}

#[test]
fn a_layers_rule_sees_round_only_the_edges_that_wrap() {
    let sketch = Sketch::new(
        "world: { size: [12, 12], edges: [wrap, absorb] }\nrules: rules.lua\nlayers: { n: { initial: 1, rule: around } }",
    )
    .rules("functions = { around = function(cell) return cell:cells():count() end }");
    for jit in [true, false] {
        let counts =
            sketch.open_with(Options::new().jit(jit)).run(1).session.state().layer("n").unwrap().to_vec();
        assert_eq!(counts, [vec![5.0; 12], vec![8.0; 120], vec![5.0; 12]].concat());
    }
}

#[test]
fn mistakes_with_edges_are_explained() {
    for (world, pieces) in [
        ("size: [4, 4], edges: [wrap, wal]", &["cannot be `wal`", "`wall`"][..]),
        ("size: [4, 4], edges: mixed", &["cannot be `mixed`"]),
        ("size: [4, 4], edges: { x: wrap }", &["[wrap, wall]"]),
        ("size: [4, 4], edges: [wrap, wall, wall]", &["two for x and y"]),
        ("space: continuous, size: [4, 4, 4], edges: [wrap, wall]", &["three for x, y and z"]),
        ("size: [4, 4], edges: [wrap, open]", &["only a continuous world can be open"]),
        ("space: hex, size: [4, 3], edges: [wall, wrap]", &["even number of rows"]),
    ] {
        assert_says(&refusal(world, ""), &[pieces, &["scenario.yaml:1"]].concat());
    }
}

#[test]
fn one_that_has_never_turned_bounces_too() {
    let sketch = faunarium_tests::Sketch::new(
        "world: { size: [3, 1], edges: reflect }\nspecies: { a: { agents: [{ at: [1, 0] }] } }",
    )
    .species("a", "step = function(me) me:forward() print(me.x) end");
    assert_eq!(sketch.open().run(4).lines(), ["2", "2", "1", "0"]);
}
