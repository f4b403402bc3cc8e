//! Every space against brute force, while agents move, die and are born within a tick.

use std::collections::{HashMap, VecDeque};

use faunarium::Options;
use faunarium_tests::Sketch;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Stirs the world, and after each change prints a search with everything needed to judge it.
const RULES: &str = r#"
after_tick = function()
  local function ids(group)
    local list = {}
    for other in group:each() do list[#list + 1] = other.id end
    return table.concat(list, ",")
  end
  local reach, drift = math.max(world.size.x, world.size.y), world.params.drift
  for agent in world.agents():each() do agent:move(vec(drift, -drift, drift)) end
  for _ = 1, 12 do
    for _ = 1, 6 do
      local agent, choice = world.agents():random(), math.random(5)
      if choice == 1 or not agent then world.spawn(math.random(2) == 1 and "a" or "b", { at = agent })
      elseif choice == 2 then agent:die()
      elseif choice == 3 then agent:wander()
      else agent:move(world.random_direction() * reach * math.random() ^ 3) end
    end
    local me, kind = world.agents():random(), ({ "a", "b", "both", false })[math.random(4)] or nil
    local radius = ({ 0, 1, 2, 3, math.random() * 9, math.random() * reach, reach * 3, math.huge })[math.random(8)]
    if me then
      local all, group = {}, me:nearby(kind, radius)
      for a in world.agents():each() do all[#all + 1] = string.format("%d,%s,%.17g,%.17g,%.17g", a.id, a.species, a.x, a.y, a.z) end
      local nearest, nearest_odd = group:nearest(), group:where(function(other) return other.id % 2 == 1 end):nearest()
      -- A filter function measures as the search does, whether or not it makes searches of its own.
      local half = math.min(radius, reach) / 2
      local close = group:where("distance", "<=", half)
      for _, sieve in ipairs({
        group:where(function(other) return me:distance(other) <= half end),
        group:where(function(other) return other:nearby(nil, 1):sum("age") >= 0 and me:distance(other.pos) <= half end),
      }) do
        assert(ids(sieve) == ids(close) and sieve:sum("offset") == close:sum("offset"))
      end
      assert(not nearest or me:distance(nearest) == group:min("distance"))
      print(table.concat(all, " "), "|", me.id, kind or "both", string.format("%.17g", radius), group:count(),
        nearest and nearest.id or 0, nearest_odd and nearest_odd.id or 0, "|", ids(group))
    end
  end
end"#;

#[derive(Clone, Debug)]
struct Space {
    kind: &'static str,
    size: Vec<f64>,
    edges: &'static str,
    extra: &'static str,
}

type Place = [f64; 3];

impl Space {
    /// The distance from one place to any other, worked out the plain way.
    fn distances_from(&self, from: Place) -> Box<dyn Fn(Place) -> f64 + '_> {
        match self.kind {
            "none" => Box::new(|_| 0.0),
            "continuous" => Box::new(move |to| {
                let along = |axis: usize| {
                    let (direct, size) = (to[axis] - from[axis], self.size[axis]);
                    let images = if self.edges == "wrap" {
                        vec![direct, direct - size, direct + size]
                    } else {
                        vec![direct]
                    };
                    images.into_iter().map(|part| part * part).fold(f64::INFINITY, f64::min)
                };
                (0..self.size.len()).map(along).sum::<f64>().sqrt()
            }),
            _ => {
                let steps = self.flood((from[0] as i32, from[1] as i32));
                Box::new(move |to| steps[&(to[0] as i32, to[1] as i32)])
            }
        }
    }

    /// Steps to every cell, by walking from neighbour to neighbour.
    fn flood(&self, start: (i32, i32)) -> HashMap<(i32, i32), f64> {
        let (width, height) = (self.size[0] as i32, self.size[1] as i32);
        let (mut steps, mut queue) = (HashMap::from([(start, 0.0)]), VecDeque::from([start]));
        while let Some((x, y)) = queue.pop_front() {
            let lean = if y % 2 == 0 { -1 } else { 1 };
            let diagonals = match self.kind {
                "hex" => vec![(lean, -1), (lean, 1)],
                _ if self.extra.contains("neighbors: 4") => vec![],
                _ => vec![(1, 1), (1, -1), (-1, 1), (-1, -1)],
            };
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().chain(diagonals) {
                let next = ((x + dx).rem_euclid(width), (y + dy).rem_euclid(height));
                if (self.edges == "wrap" || next == (x + dx, y + dy)) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&(x, y)] + 1.0);
                    queue.push_back(next);
                }
            }
        }
        steps
    }
}

fn spaces() -> impl Strategy<Value = Space> {
    let edges = || prop::sample::select(vec!["wrap", "wall"]);
    let extras = prop::sample::select(vec![
        "",
        "neighbors: 4",
        "capacity: 3",
        "capacity: 1",
        "neighbors: 4, capacity: 1",
    ]);
    let sides = |a: u32, b: u32| vec![a.into(), b.into()];
    let plane_edges = prop::sample::select(vec!["wrap", "wall", "open"]);
    prop_oneof![
        3 => (1..24_u32, 1..24_u32, edges(), extras).prop_map(move |(a, b, edges, extra)| Space { kind: "grid", size: sides(a, b), edges, extra }),
        2 => (1..24_u32, 1..12_u32, edges()).prop_map(move |(a, b, edges)| Space { kind: "hex", size: sides(a, 2 * b), edges, extra: "" }),
        5 => (prop::collection::vec(0.7..60.0, 2..=3), plane_edges).prop_map(|(size, edges)| Space { kind: "continuous", size, edges, extra: "" }),
        1 => Just(Space { kind: "none", size: vec![1.0, 1.0], edges: "wrap", extra: "" }),
    ]
}

fn judge(space: &Space, line: &str) {
    let [all, search, found] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    let agents: Vec<(&str, &str, Place)> = all
        .split(' ')
        .map(|agent| agent.split(',').collect::<Vec<_>>())
        .map(|parts| (parts[0], parts[1], [2, 3, 4].map(|part| parts[part].parse().unwrap())))
        .collect();
    let [me, kind, radius, count, nearest, nearest_odd] = search.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    let distance = space.distances_from(agents.iter().find(|agent| agent.0 == me).unwrap().2);
    let others = agents.iter().filter(|agent| agent.0 != me && (kind == "both" || agent.1 == kind));
    let expected: HashMap<&str, f64> = others
        .map(|agent| (agent.0, distance(agent.2)))
        .filter(|&(_, far)| far <= radius.parse().unwrap())
        .collect();

    let mut found: Vec<&str> = found.split(',').filter(|id| !id.is_empty()).collect();
    let mut ids: Vec<&str> = expected.keys().copied().collect();
    found.sort_unstable();
    ids.sort_unstable();
    assert_eq!(found, ids, "{search}");
    assert_eq!(count, ids.len().to_string(), "{search}");
    let least = |wanted: fn(&str) -> bool| {
        expected.iter().filter(|(id, _)| wanted(id)).map(|(_, &far)| far).reduce(f64::min)
    };
    assert_eq!(expected.get(nearest).copied(), least(|_| true), "{search}");
    assert_eq!(
        expected.get(nearest_odd).copied(),
        least(|id| id.parse::<u64>().unwrap() % 2 == 1),
        "{search}"
    );
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn searches_match_brute_force(space in spaces(), seed: u32, crowd in 1..150_usize, drift in -1e4..1e4_f64) {
        let Space { kind, size, edges, extra } = &space;
        let crowd = if extra.contains("capacity") { crowd.min((size[0] * size[1] * 0.7).ceil() as usize) } else { crowd };
        // A wall would gather everyone in one corner.
        let drift = if *edges == "wall" { drift / 1e4 } else { drift };
        let scenario = format!(
            "world: {{ space: {kind}, size: {size:?}, edges: {edges}, {extra} }}\nparams: {{ drift: {drift} }}\nrules: rules.lua\n\
             species: {{ a: {{ count: {crowd} }}, b: {{ script: a, count: {} }} }}",
            crowd / 10
        );
        let step = "update = 'simultaneous', step = function(me) me:wander() end";
        let sketch = Sketch::new(&scenario).species("a", &format!("tags = {{ 'both' }}, {step}")).rules(RULES);
        let lines = sketch.open_with(Options::new().seed(seed.into())).run(3).lines();
        prop_assert!(lines.len() > 10);
        lines.iter().for_each(|line| judge(&space, line));
    }
}
