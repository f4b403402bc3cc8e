//! Least-cost paths, maps of distance, patches and gradients.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, ask, refusal};

use crate::{assert_near, assert_says, numbers};

const COLUMNS: i32 = 21;
const ROWS: i32 = 18;

/// A world's cells, worked out here from the manual alone.
struct Land {
    space: &'static str,
    wraps: [bool; 2],
    costs: Vec<f64>,
    rocks: Vec<f64>,
}

impl Land {
    fn cell(&self, x: i32, y: i32) -> Option<usize> {
        let along = |at: i32, count: i32, wraps: bool| {
            (wraps || (0..count).contains(&at)).then(|| at.rem_euclid(count))
        };
        Some((along(y, ROWS, self.wraps[1])? * COLUMNS + along(x, COLUMNS, self.wraps[0])?) as usize)
    }

    /// Each step that can be taken, with its length.
    fn steps(&self) -> Vec<(usize, usize, f64)> {
        let is_rock = |x, y| self.cell(x, y).is_none_or(|cell| self.rocks[cell] > 0.0);
        let mut steps = Vec::new();
        for (x, y) in (0..ROWS).flat_map(|y| (0..COLUMNS).map(move |x| (x, y))) {
            for (dx, dy) in (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))) {
                let rocks_beside = usize::from(is_rock(x + dx, y)) + usize::from(is_rock(x, y + dy));
                let length = match self.space {
                    "hex" if dy == 0 || dx == 0 || dx == 2 * (y % 2) - 1 => 1.0,
                    "continuous" if dx * dy == 0 => 2.0,
                    _ if dx * dy == 0 => 1.0,
                    "grid" if rocks_beside < 2 => 2.0_f64.sqrt(),
                    "continuous" if rocks_beside == 0 => 8.0_f64.sqrt(),
                    _ => continue,
                };
                if (dx, dy) != (0, 0) && !is_rock(x, y) && !is_rock(x + dx, y + dy) {
                    steps.push((self.cell(x, y).unwrap(), self.cell(x + dx, y + dy).unwrap(), length));
                }
            }
        }
        steps
    }

    /// Dijkstra's algorithm, with no heap.
    fn least_costs(&self, goals: &[usize], step_cost: impl Fn(usize, usize, f64) -> f64) -> Vec<f64> {
        let (steps, mut least) = (self.steps(), vec![f64::INFINITY; self.costs.len()]);
        goals.iter().for_each(|&goal| least[goal] = 0.0);
        let mut waiting: Vec<usize> = (0..least.len()).collect();
        while let Some(nearest) =
            (0..waiting.len()).min_by(|&a, &b| least[waiting[a]].total_cmp(&least[waiting[b]]))
        {
            let cell = waiting.swap_remove(nearest);
            for &(_, to, length) in steps.iter().filter(|step| step.0 == cell) {
                least[to] = least[to].min(least[cell] + step_cost(cell, to, length));
            }
        }
        least
    }

    fn weighted(&self) -> impl Fn(usize, usize, f64) -> f64 {
        |from, to, length| length * (self.costs[from] + self.costs[to]) / 2.0
    }
}

/// Runs `code` on a random landscape of every kind, with two open cells as `goals`.
fn on_every_land(code: &str, check: impl Fn(&Land, &mut Session, Vec<String>)) {
    let spaces = [
        ("grid", "size: [21, 18]"),
        ("four", "size: [21, 18], neighbors: 4"),
        ("hex", "space: hex, size: [21, 18]"),
        ("continuous", "space: continuous, size: [42, 36], cell_size: 2"),
    ];
    let edges = [
        ("wall", [false; 2]),
        ("wrap", [true; 2]),
        ("[wrap, absorb]", [true, false]),
        ("[reflect, wrap]", [false, true]),
    ];
    for ((space, world), seed) in spaces.into_iter().zip(1..) {
        for (edges, wraps) in edges {
            let scenario = format!(
                "world: {{ {world}, edges: {edges}, obstacles: rock }}\nrules: rules.lua\nspecies: {{ dot: }}
layers: {{ cost: {{ initial: {{ uniform: [0.1, 9] }} }}, rock: {{ initial: {{ chance: 0.25 }} }}, far: , steps: }}"
            );
            let setup = format!(
                "setup = function()
                  local cells = world.cells():list()
                  local goals = world.cells():where(function(cell) return cell.id == 30 or cell.id == 300 end)
                  for goal in goals:each() do goal.rock = 0 end
                  {code}
                end"
            );
            let mut trial =
                Sketch::new(&scenario).species("dot", "").rules(&setup).open_with(Options::new().seed(seed));
            let layer = |name| trial.session.state().layer(name).unwrap().to_vec();
            let (land, lines) =
                (Land { space, wraps, costs: layer("cost"), rocks: layer("rock") }, trial.lines());
            check(&land, &mut trial.session, lines);
        }
    }
}

#[track_caller]
fn assert_same_costs(found: &[f64], expected: &[f64], no_way: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(expected.iter().filter(|cost| cost.is_finite()).count() > 20);
    for (&found, &expected) in found.iter().zip(expected) {
        assert_near(found, if expected.is_finite() { expected } else { no_way }, 1e-9);
    }
}

#[test]
fn paths_cost_what_dijkstras_algorithm_finds() {
    let code = "for _, cell in ipairs(cells) do
          local ids = {}
          local path = world.path(cell, cells[301], 'cost')
          for _, step in ipairs(path and path:list() or {}) do ids[#ids + 1] = step.id end
          print(world.path_cost(cell, cells[301], 'cost') or -1, table.concat(ids, ' '))
        end";
    on_every_land(code, |land, _, lines| {
        let (expected, steps) = (land.least_costs(&[300], land.weighted()), land.steps());
        let lines: Vec<Vec<f64>> = lines.iter().map(|line| numbers(line)).collect();
        assert_same_costs(&lines.iter().map(|line| line[0]).collect::<Vec<_>>(), &expected, -1.0);

        let cost_of = |pair: &[f64]| {
            let is_it = |step: &&(usize, usize, f64)| [step.0 as f64, step.1 as f64] == pair;
            let &(from, to, length) =
                steps.iter().find(is_it).expect("a path takes only steps that can be taken");
            land.weighted()(from, to, length)
        };
        for (start, line) in lines.iter().enumerate().filter(|(_, line)| line[0] >= 0.0) {
            assert_eq!([line[1], line[line.len() - 1]], [start as f64, 300.0]);
            assert_near(line[1..].windows(2).map(cost_of).sum(), expected[start], 1e-9);
        }
    });
}

#[test]
fn a_map_holds_the_distance_to_the_nearest_member() {
    on_every_land("goals:map_distance('far', 'cost') goals:map_distance('steps')", |land, session, _| {
        let layer = |name| session.state().layer(name).unwrap().to_vec();
        assert_same_costs(&layer("far"), &land.least_costs(&[30, 300], land.weighted()), 1e100);
        let plain = |_, _, length| if land.space == "continuous" { length } else { 1.0 };
        assert_same_costs(&layer("steps"), &land.least_costs(&[30, 300], plain), 1e100);
    });
    let capped = "put(0, 0) world.agents():map_distance('food') print(world.cells():sum('food'))";
    assert_eq!(ask("size: [9, 1], edges: wall", capped), (1 + 2 + 3 + 4 + 5 * 4).to_string());
}

#[test]
fn whoever_navigates_pays_the_least_cost_and_arrives() {
    let code = "goals:map_distance('far', 'cost')
        for _, start in ipairs(cells) do
          for _, goal in ipairs({ cells[301], 'far' }) do
            local me, paid = world.spawn('dot', { at = start }), 0
            local from = me and me:cell()
            while me and me:navigate(goal, 'cost', world.space == 'continuous' and 0.7 or 1) do
              assert(me:sense('rock') == 0)
              paid = paid + me:offset(from):length() * (from.cost + me:sense('cost')) / 2
              from = me:cell()
            end
            local has_arrived = me and (goal == 'far' and me:sense('far') == 0 or me:distance(cells[301]) == 0)
            print(has_arrived and paid or -1)
          end
        end";
    on_every_land(code, |land, _, lines| {
        for (first, goals) in [&[300][..], &[30, 300]].into_iter().enumerate() {
            let paid: Vec<f64> = numbers(&lines.join(" ")).into_iter().skip(first).step_by(2).collect();
            let expected = land.least_costs(goals, land.weighted());
            if land.space == "continuous" {
                assert!(paid.iter().zip(&expected).all(|(&paid, cost)| (paid >= 0.0) == cost.is_finite()));
            } else {
                assert_same_costs(&paid, &expected, -1.0);
            }
        }
    });
}

#[test]
fn with_no_costs_a_path_is_as_long_as_the_distance_and_as_straight_as_it_can_be() {
    let code = "local me = put(3, 4)
        for cell in world.cells():each() do assert(world.path_cost(me, cell) == me:distance(cell)) end
        print(world.path(me, vec(8, 4)):mean('offset').y)";
    for world in ["size: [12, 10]", "size: [12, 10], neighbors: 4, edges: wall", "space: hex, size: [12, 10]"]
    {
        assert_eq!(ask(world, code), "0");
    }
}

#[test]
fn a_path_follows_every_change_to_the_land() {
    let sketch = Sketch::new(
        "world: { size: [40, 1], edges: wall, obstacles: rock }\nrules: rules.lua\nspecies: { dot: }
layers: { cost: { initial: 2, regrow: 1 }, rock: }",
    )
    .species("dot", "")
    .rules(
        "setup = function()
          local function show() print(world.path_cost(vec(0, 0), vec(39, 0), 'cost'), world.path_cost(vec(0, 0), vec(39, 0))) end
          local me = world.spawn('dot', { at = vec(20, 0) })
          show() me:cell().cost = 12 show() me:take('cost', 5) show() me:deposit('rock', 1) show() me:cell().rock = 0 show()
        end,
        after_tick = function() print(world.path_cost(vec(0, 0), vec(39, 0), 'cost')) end",
    );
    assert_eq!(sketch.open().run(2).printed(), "78 39; 88 39; 83 39; nil nil; 83 39; 122; 161");
}

#[test]
fn a_herd_shares_one_search() {
    // A callback has fuel for a few dozen searches of the whole map.
    let code = "local goal = vec(299, 299)
        for _ = 1, 1000 do assert(put(math.random(0, 20), math.random(0, 20)):navigate(goal, 'food')) end
        for y = 0, 299, 3 do for x = 0, 290, 30 do assert(world.path_cost(vec(x, y), vec(x + 4, y), 'food') == 8) end end
        print('done')";
    assert_eq!(ask("size: [300, 300], edges: wall", code), "done");
}

#[test]
fn searching_again_and_again_runs_out_of_fuel() {
    let endless = "for i = 1, 1e9 do world.path_cost(vec(0, 0), vec(99 - i % 2, 99), 'food') world.cell(vec(0, 0)).food = 1 + i % 3 end";
    let sketch = Sketch::new(
        "world: { size: [100, 100], edges: wall }\nlayers: { food: { initial: 1 } }\nrules: rules.lua",
    )
    .rules(&format!("setup = function() {endless} end"));
    assert_says(&sketch.try_open(Options::new().limit("fuel=100000")).err().unwrap(), &["did not finish"]);
}

#[test]
fn kept_searches_change_nothing_on_any_thread_count_or_after_a_rewind() {
    let sketch = Sketch::new(
        "world: { size: [40, 30], obstacles: rock }
layers: { cost: { initial: { integer: [1, 2] } }, rock: { initial: { chance: 0.2 } } }
species: { dot: { count: 3000 } }",
    )
    .species(
        "dot",
        "update = 'simultaneous', step = function(me) me:navigate(vec(me.id % 7 * 5, 9), 'cost') end,
        interact = function(me) if me:chance(0.0002) then me:cell().cost = math.random(9) end end",
    );
    let mut straight = sketch.open_with(Options::new().seed(1).threads(1));
    let mut rewound = sketch.open_with(Options::new().seed(1).threads(3).jit(false));
    rewound.run(9).session.rewind(4).unwrap();
    assert_eq!(straight.run(12).session.hash(), rewound.run(8).session.hash());
}

#[test]
fn searches_that_outgrow_their_room_give_the_same_answers() {
    let sketch = Sketch::new(
        "world: { size: [60, 60] }\nlayers: { cost: { initial: { integer: [1, 3] } } }\nspecies: { dot: { count: 150 } }",
    )
    .species("dot", "step = function(me) me:navigate(vec(me.id % 60, me.id % 7), 'cost') end");
    let hash = |options: Options| sketch.open_with(options.seed(1)).run(4).session.hash();
    assert_eq!(hash(Options::new().limit("memory=8")), hash(Options::new()));
}

#[test]
fn patches_are_joined_through_neighbours_and_round_edges() {
    let sizes = |world: &str, neighbors: &str| {
        let code = format!(
            "for y, row in ipairs({{ '##..#', '..#..', '.....', '#..##' }}) do
              for x = 1, 5 do world.cell(vec(x - 1, y - 1)).food = row:sub(x, x) == '#' and 1 or 0 end
            end
            for _, patch in ipairs(world.cells():where('food', '>', 0):patches({neighbors})) do print(patch:count()) end"
        );
        ask(&format!("size: [5, 4], {world}"), &code)
    };
    assert_eq!(sizes("edges: wall", ""), "3; 2; 1; 1");
    assert_eq!(sizes("edges: wall", "4"), "2; 2; 1; 1; 1");
    assert_eq!(sizes("edges: [wrap, wall]", ""), "4; 3");
    assert_eq!(sizes("edges: wrap, neighbors: 4", ""), "6; 1");
    assert_eq!(sizes("edges: wall, space: hex", ""), "2; 2; 1; 1; 1");
}

#[test]
fn the_gradient_of_a_plane_is_its_slope_in_every_cell() {
    let code = "local origin = put(0, 0)
        for cell in world.cells():each() do cell.food = origin:offset(cell):dot(vec(0.25, -0.5)) end
        for cell in world.cells():each() do assert((cell:gradient('food') - vec(0.25, -0.5)):length() < 1e-12) end
        print(origin:gradient('food') == origin:cell():gradient('food'))";
    for world in
        ["size: [6, 5]", "space: hex, size: [6, 5]", "space: continuous, size: [6, 5], cell_size: 0.5"]
    {
        assert_eq!(ask(&format!("{world}, edges: wall"), code), "true");
    }
    let ridge =
        "world.cell(vec(0, 0)).food = 5 print(put(1, 0):gradient('food'), put(3, 0):gradient('food'))";
    assert_eq!(ask("size: [4, 1], edges: [wrap, wall]", ridge), "(-1.5, 0) (1.5, 0)");
}

#[test]
fn mistakes_with_paths_are_explained() {
    for (code, pieces) in [
        (
            "world.cell(vec(2, 2)).food = 0 put(1, 1):navigate(vec(3, 3), 'food')",
            &["above 0", "`food` is 0 at (2, 2)", "`min`"][..],
        ),
        ("put(1, 1):navigate(vec(3, 3), 'fod')", &["no layer `fod`", "`food`"]),
        ("put(1, 1):navigate(vec(3, 3), 2)", &["me:navigate(goal, nil, distance)"]),
        ("world.path(vec(0, 0), 'food')", &["a place"]),
        ("world.cells():map_distance('food', 'food')", &["cannot fill `food`, which holds the costs"]),
        ("world.agents():patches()", &["a group of cells"]),
        ("world.cells():patches(6)", &["4 or 8"]),
    ] {
        assert_says(&refusal("size: [5, 5]", code), &[pieces, &["rules.lua:"]].concat());
    }
}

#[test]
fn sheep_cross_in_the_least_time() {
    let options = Options::new().seed(1).set("species.sheep.params.straying=0");
    let mut session = Session::open("corridors", &options).unwrap();
    let layer = |name| session.state().layer(name).unwrap().to_vec();
    let (costs, river) = (layer("cost"), layer("river"));

    // Bellman and Ford's way: improve every cell until none changes.
    let mut least = vec![f64::INFINITY; costs.len()];
    least[28 * 90 + 85] = 0.0;
    let open = |x: i32, y: i32| {
        ((0..90).contains(&x) && (0..56).contains(&y))
            .then(|| (y * 90 + x) as usize)
            .filter(|&cell| river[cell] == 0.0)
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (x, y, dx, dy) in
            (0..90 * 56 * 9).rev().map(|n| (n / 9 / 56, n / 9 % 56, n % 3 - 1, n % 9 / 3 - 1))
        {
            let (Some(cell), Some(other)) = (open(x, y), open(x + dx, y + dy)) else { continue };
            let through =
                least[other] + f64::from(dx * dx + dy * dy).sqrt() * (costs[cell] + costs[other]) / 2.0;
            if through < least[cell] && open(x + dx, y).or(open(x, y + dy)).is_some() {
                (least[cell], has_changed) = (through, true);
            }
        }
    }
    let homes: Vec<_> = session.agents().map(|agent| agent.pos()).skip(1).collect();
    (0..600).for_each(|_| session.step().unwrap());
    let times: Vec<f64> = session.agents().filter_map(|agent| agent.number("crossing_time")).collect();
    assert_eq!(times.len(), 80);
    for ([x, y, _], time) in homes.into_iter().zip(times) {
        assert_near(time, least[(y * 90.0 + x) as usize], 1e-6);
    }
}
