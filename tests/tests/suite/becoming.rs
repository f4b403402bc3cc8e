//! An agent that becomes another species.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

/// So many that the species' fields are kept apart from its rows.
fn padding() -> String {
    (0..12).map(|number| format!("pad{number} = vec({number}, 0), ")).collect()
}

#[test]
fn it_stays_itself() {
    for padding in [String::new(), padding()] {
        let sketch = Sketch::new("world: { size: [9, 9] }\nspecies: { tadpole: { agents: [{ at: [2, 3], age: 4 }] }, frog: }")
            .species("tadpole", "state = { energy = 1, tail = 2, kind = 0, meals = list(), mum = ref(), mood = 'meek' },
                genes = { size = gene(8) },
                step = function(me)
                  local child = me:reproduce({ mum = me })
                  me.energy, me.meals, me.vel = 7, { { food = 3 } }, vec(1, 0)
                  print(me:become('frog', { legs = 4, past = me.meals }), child.mum == me, child.mum.species)
                  print(me.id, me.age, me.pos, me.vel, me.energy, me.meals, me.past, me.kind, me.mood, me.size, me.legs, me:has('tail'))
                end")
            .species("frog", &format!("state = {{ {padding} legs = 0, energy = 50, kind = 'green', meals = list(), past = list(),
                mood = field('bold', {{ choices = {{ 'bold' }} }}) }}, genes = {{ size = gene(1, {{ max = 5 }}) }},
                init = function(me) me.energy = 0 end"));
        let mut trial = sketch.open_with(Options::new().seed(1).lineage(true));
        assert_eq!(
            trial.run(1).printed(),
            "true true frog; 1 4 (2, 3) (1, 0) 7 {{food = 3}} {{food = 3}} green bold 5 4 false"
        );
        assert_eq!((trial.metric("tadpole"), trial.metric("frog")), (1.0, 1.0));
        let lineage = trial.session.state().lineage().unwrap();
        let life = lineage.get(1).unwrap();
        assert_eq!((lineage.name(life.species), life.offspring, life.death), ("frog", 1, None));
    }
}

#[test]
fn loops_and_groups_pass_over_those_who_have_left() {
    let code = "local all = {} for i = 1, 6 do all[i] = put(i, 0) end
        local before, met = world.agents('dot'):shuffled(), 0
        for dot in world.agents('dot'):each() do
          met = met + 1 + dot.n
          if met == 1 then all[3]:become('mote') all[5]:become('mote') all[5]:become('dot') dot:become('mote') end
        end
        print(met, before:count(), before:sum('n'), world.agents('mote'):list(), world.agents('dot'):list())
        met = 0 for thing in world.agents('thing'):each() do met = met + 1 all[6]:become('mote') end
        all[2]:die() print(met, all[2]:become('mote'), world.count('mote'))";
    assert_eq!(
        ask("size: [9, 9]", code),
        "5 4 0 {mote #1, mote #3} {dot #2, dot #4, dot #5, dot #6}; 6 false 3"
    );
}

#[test]
fn a_view_from_before_is_refused() {
    for code in [
        "local items = me.items me:become('mote') print(#items)",
        "local notes = me.notes me:become('mote') notes.a = 1",
        "local record = me.items[1] me:become('mote') print(record.n)",
        "for _ in ipairs(me.items) do me:become('mote') end",
        "me:become('mote') me:become('dot', { items = { 1, 2 } }) for _ in ipairs(me.items) do me:become('mote') end",
    ] {
        let report = refusal("", &format!("local me = put(0, 0) me.items = {{ {{ n = 1 }}, 2 }} {code}"));
        assert_says(&report, &["before its agent became another species", "rules.lua:1"]);
    }
}

#[test]
fn mistakes_are_explained() {
    assert_says(&refusal("", "put(0, 0):become('mottes')"), &["did you mean `mote`"]);
    assert_says(&refusal("", "put(0, 0):become('mote', { n = 1 })"), &["a mote has no field `n`"]);
    let sketch = Sketch::new("species: { a: { count: 1, update: simultaneous }, b: }")
        .species("a", "step = function(me) me:become('b') end")
        .species("b", "");
    assert_says(&sketch.failure(), &["become another species", "interact"]);
}

#[test]
fn no_callback_runs_for_one_who_has_left_its_species() {
    for order in ["shuffled", "species"] {
        let scenario = format!(
            "order: {order}\nworld: {{ space: continuous, size: [1, 1] }}
species: {{ zombie: {{ count: 2 }}, human: {{ count: 9, agents: [{{ name: bob, hunger: 3 }}] }} }}"
        );
        let sketch = Sketch::new(&scenario)
            .species("zombie", "state = { hunger = 0, steps = 0 }, step = function(me)
                me.steps = me.steps + 1 local prey = me:nearest('human') if prey then prey:become('zombie') end end")
            .species("human", "state = { name = '', hunger = 0, steps = 0 },
                init = function(me) if me.name ~= nil and me:given().name then me:become('zombie') end end,
                step = function(me) me.steps, me.name = me.steps + 1, 'awake' end,
                interact = function(me) me.name = 'busy' end,
                touch = function(me) me.name = 'touched' me:become('zombie') end");
        let mut trial = sketch.open();
        assert_eq!(
            trial.session.agent(1).map(|bob| (bob.species(), bob.number("hunger"))),
            Some(("zombie", Some(3.0)))
        );
        assert!(trial.run(1).numbers("steps").iter().all(|&steps| steps <= 1.0));
        assert_eq!(trial.metric("zombie"), 12.0);
    }
}

/// Each answer of the engine's is checked against a plain pass over everyone.
const SHIFTER: &str = "step = function(me)
    me:wander()
    me.n = math.random(3)
    if me:chance(0.05) then me:reproduce() elseif me:chance(0.05) then return me:die() end
    local other = world.agents():random()
    if me:chance(0.3) then other:become(other.species == 'a' and 'b' or 'a') end
    if me.id % 4 ~= 0 then return end

    local count, equal, sum, near, least = 0, 0, 0, 0, math.huge
    for other in world.agents():each() do
      if other.species == 'a' then
        count, sum, equal = count + 1, sum + other.n, equal + (other.n == me.n and 1 or 0)
        if other ~= me then
          near, least = near + (me:distance(other) <= 3 and 1 or 0), math.min(least, me:distance(other))
        end
      end
    end
    for _ = 1, 20 do
      assert(world.count('a') == count and world.agents('a'):sum('n') == sum)
      assert(world.agents('a'):where('n', '==', me.n):count() == equal)
      assert(me:nearby('a', 3):count() == near and me:distance(me:nearest('a')) == least)
      assert(world.agents('b'):random('n').species == 'b' and me:nearby('b', 9):random().species == 'b')
    end
    local last = 0
    for other in world.agents('b'):each() do assert(other.id > last) last = other.id end
end";

#[test]
fn searches_tallies_and_saves_stay_true() {
    for world in
        ["size: [20, 20]", "space: hex, size: [20, 20], capacity: 2", "space: continuous, size: [20, 20]"]
    {
        let sketch = Sketch::new(&format!(
            "world: {{ {world} }}\nspecies: {{ a: {{ count: 120 }}, b: {{ count: 120 }} }}"
        ))
        .species("a", &format!("state = {{ n = 1, word = 'a' }}, {SHIFTER}"))
        .species("b", &format!("state = {{ {} n = 1 }}, {SHIFTER}", padding()));
        let (mut trial, save) = (sketch.open(), sketch.root().join("run.fauna"));
        trial.run(2).session.save(&save).unwrap();
        let mut resumed = Session::open(&save, &Options::new().jit(false)).unwrap();
        (0..2).for_each(|_| resumed.step().unwrap());
        assert_eq!(resumed.hash(), trial.run(2).session.hash(), "{world}");
    }
}

#[test]
fn a_trace_shows_the_change() {
    let sketch = Sketch::new("species: { a: { count: 1 }, b: }")
        .species("a", "state = { n = 1, z1 = 2, items = list({ { k = 1 } }) }, step = function(me)\nlocal items = me.items\nme:become('b')\nlocal same = items\nend")
        .species("b", "state = { n = 0, legs = 4 }");
    let trace = sketch.open().run(1).session.trace(1, 0).unwrap().to_string();
    assert_says(&trace, &["species: ", "legs: "]);
    assert!(!trace.contains(" n:"), "{trace}");
}

#[test]
fn a_gene_of_another_length_starts_afresh() {
    let sketch = Sketch::new("species: { a: { count: 1 }, b: }")
        .species("a", "genes = { same = gene({ 1, 2 }), other = gene({ 1, 2 }) }, step = function(me) me:become('b') print(me.same, me.other) end")
        .species("b", "genes = { same = gene({ 7, 8 }), other = gene({ 7, 8, 9 }) }");
    assert_eq!(sketch.open().run(1).printed(), "{1, 2} {7, 8, 9}");
}

#[test]
fn a_full_cell_refuses_it() {
    let sketch = Sketch::new("world: { size: [1, 1] }\nspecies: { a: { count: 2 }, b: { capacity: 1 } }")
        .species("a", "step = function(me) print(me:become('b')) end")
        .species("b", "");
    assert_eq!(sketch.open().run(1).lines(), ["true", "false"]);
}
