//! Births, deaths and inheritance.

use faunarium_tests::{Sketch, ask, refusal};

use crate::{assert_near, assert_says};

#[test]
fn a_death_skips_nobody_s_turn() {
    let mut trial = Sketch::new("species: { mayfly: { count: 10 } }")
        .species("mayfly", "step = function(me) me:die() end")
        .open();
    assert_eq!((trial.run(2).session.agent_steps(), trial.metric("mayfly")), (10, 0.0));
}

#[test]
fn of_two_that_kill_each_other_one_survives() {
    let sketch = Sketch::new("species: { duellist: { count: 2 } }")
        .species("duellist", "step = function(me) me:kill(me:nearest()) end");
    let mut trial = sketch.open();
    assert_eq!((trial.run(1).session.agent_steps(), trial.metric("duellist")), (1, 1.0));
}

#[test]
fn one_sheep_feeds_only_one_wolf() {
    let sketch = Sketch::new("species: { wolf: { count: 2 }, sheep: { count: 1 } }")
        .species("sheep", "state = { worth = 20 }")
        .species(
            "wolf",
            "state = { gained = 0, prey = ref() },
        init = function(me) me.prey = me:nearest('sheep') end,
        step = function(me) if me:kill(me.prey) then me.gained = me.gained + me.prey.worth end end",
        );
    assert_eq!(sketch.open().run(3).numbers("gained").iter().sum::<f64>(), 20.0);
}

#[test]
fn a_kept_reference_says_dead_and_never_means_a_newborn() {
    let sketch =
        Sketch::new("species: { keeper: { count: 1 }, fly: }").species("fly", "state = { n = 7 }").species(
            "keeper",
            "state = { first = ref(), also = ref(), all = list() },
        step = function(me)
          local fly = world.spawn('fly')
          if not me.first then me.first, me.also = fly, fly end
          table.insert(me.all, fly)
          local living = 0
          for _, kept in ipairs(me.all) do living = living + (kept.alive and 1 or 0) end
          print(me.first.alive, me.first == fly, me.first.id, me.first == me.also, living)
          fly:die()
        end",
        );
    assert_eq!(
        sketch.open().run(3).printed(),
        "true true 2 true 1; false false 2 true 1; false false 2 true 1"
    );
}

#[test]
fn the_dead_are_readable_for_the_tick_and_do_nothing() {
    let code = "local me, other = put(1, 1), put(1, 1) me.n = 3 me:die()
        print(me.alive, me.n, me:move(vec(1, 0)), me:wander(), me:kill(other), other:kill(me), me:reproduce(), me:take('food', 1), me.pos)
        print(other:nearest(), other:nearby(nil, 1):count(), world.count(), other:sense('food'))";
    assert_eq!(ask("size: [5, 5]", code), "false 3 false false false false nil 0 (1, 1); nil 0 1 2");
    let later = Sketch::new("species: { fly: { count: 2 } }").species(
        "fly",
        "state = { n = 0, prey = ref() },
        step = function(me) if me.prey then print(me.prey.n) end me.prey = me:nearest() me:kill(me.prey) end",
    );
    assert_says(&later.failure(), &["`n` cannot be used", "died in an earlier tick", "test `.alive`"]);
}

#[test]
fn a_child_appears_with_its_parent_or_beside_it_or_not_at_all() {
    let code = "local me = put(0, 0) me.n = 5
        local child = me:reproduce() print(child.pos, child.n, child.generation, child.age)
        print(me:reproduce(), me:reproduce { at = vec(-1, 0) }, me:reproduce { at = child })
        local far = child:reproduce { at = vec(3, 0), mate = me, n = 2 } print(far.pos, far.generation, far.n)";
    assert_eq!(ask("size: [4, 1], edges: wall, capacity: 1", code), "(1, 0) 0 1 0; nil nil nil; (3, 0) 2 2");
    assert_eq!(ask("size: [4, 1]", "print(put(2, 0):reproduce().pos)"), "(2, 0)");
    assert_says(&refusal("size: [4, 1]", "put(0, 0):reproduce { mat = 1 }"), &["a dot has no field `mat`"]);
}

#[test]
fn init_and_born_each_run_once_and_given_values_win() {
    let sketch = Sketch::new("species: { ant: { state: { n: 2 }, agents: [{ n: 30 }], count: 1 } }").species(
        "ant",
        "params = { gift = 100 }, state = { n = 1 },
        init = function(me) print('init', me.n, world.count()) me.n = me.n * 2 end,
        born = function(me, parent, p) me.n = me.n + parent.n + p.gift end,
        step = function(me) if me.id == 1 then me:reproduce() world.spawn('ant', { n = 9 }) end end",
    );
    let mut trial = sketch.open();
    assert_eq!(trial.run(1).numbers("n"), [30.0, 4.0, 132.0, 9.0]);
    assert_eq!(trial.printed(), "init 2 2; init 2 2; init 2 4");
}

#[test]
fn newborns_act_next_tick_unless_the_scenario_says_the_same() {
    let turns = |more: &str| {
        Sketch::new(&format!("species: {{ cell: {{ count: 1 }} }}\n{more}"))
            .species("cell", "step = function(me) print(me.generation .. '@' .. world.tick .. '/' .. me.age) if me.generation < 2 and world.tick == 0 then me:reproduce() end end")
            .open()
            .run(1)
            .printed()
    };
    assert_eq!(turns(""), "0@0/0");
    assert_eq!(turns("newborns: same_tick"), "0@0/0; 1@0/0; 2@0/0");
}

#[test]
fn genes_are_inherited_from_either_parent_and_mutate_within_bounds() {
    let sketch = Sketch::new("rules: rules.lua\nspecies: { bug: { agents: [{ plain: 1, hue: red }, { plain: 3, hue: blue }] } }")
        .species(
            "bug",
            "genes = { plain = 0, hue = 'green', steps = gene(0, { min = 0, step = 2, rate = 0.5 }), size = gene(10, { sd = 3 }) }",
        )
        .rules("setup = function()
            local mother, father = unpack(world.agents():list())
            assert(mother:reproduce().hue == 'red')
            for _ = 1, 20000 do mother:reproduce { mate = father } end
          end");
    let trial = sketch.open();
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    assert_near(mean(trial.numbers("plain")), 2.0, 0.03);
    // A quarter step up by 2; those that step down are held at the bound.
    assert_near(mean(trial.numbers("steps")), 0.5, 0.025);
    assert_near(mean(trial.numbers("size").iter().map(|size| (size - 10.0).powi(2)).collect()), 9.0, 0.36);
}
