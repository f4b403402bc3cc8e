//! A large simultaneous world sorts its storage by place, and nothing may show it.

use faunarium::{Options, Session};
use faunarium_tests::Sketch;

/// A field that is a list, which may name agents, keeps the rows where they are.
fn shoal(more_state: &str) -> Sketch {
    Sketch::new(
        "lineage: true\nworld: { space: continuous, size: [400, 400] }\nspecies: { fish: { count: 9000 } }",
    )
    .species(
        "fish",
        &format!(
            "update = 'simultaneous', state = {{ n = 0, word = '', pal = ref(), {more_state} }},
            step = function(me)
              if me.pal and me.pal.alive then me.n = me.n / 2 + me.pal.id + me.pal.x end
              local near = me:nearby(nil, 6)
              if me:chance(0.2) then me.pal, me.word = near:random(), 'w' .. me.n end
              me:move(near:mean_offset() / 4 + world.random_direction())
              if me:chance(0.0005) then print(me.id, me.word) me:log('left') me:die() end
              if world.tick == 40 and me.id % 1000 == 999 then error('too late') end
            end,
            interact = function(me) if me:chance(0.0005) then me:reproduce() end end"
        ),
    )
}

fn state(session: &Session) -> Vec<String> {
    let fields = |agent: faunarium::Agent<'_>| ["n", "word", "pal"].map(|field| agent.text(field));
    session.agents().map(|agent| format!("{} {:?} {:?}", agent.id(), agent.pos(), fields(agent))).collect()
}

#[test]
fn sorted_storage_gives_the_run_of_unsorted_storage() {
    let [sorted, unsorted] = [("", 3), ("unused = list()", 1)].map(|(more_state, threads)| {
        let mut trial = shoal(more_state).open_with(Options::new().seed(1).threads(threads));
        let printed = trial.run(40).lines();
        let (agents, tree) = (state(&trial.session), trial.session.family_tree());
        let error = trial.session.step().unwrap_err().to_string();
        crate::assert_says(&error, &["fish #999 "]);
        assert!(printed.len() > 100 && state(&trial.session) == agents);
        (printed, agents, tree)
    });
    assert!(sorted == unsorted);
}
