//! The pairs of agents whose bodies overlap.

use crate::base::{Purpose, Row};
use crate::schema::Callback;
use crate::space::{NOBODY, Occupants, Search, SearchResults};
use crate::world::World;

/// Finds each agent's contacts when its turn comes, since an earlier touch may kill or move it.
#[derive(Debug)]
pub struct Contacts {
    /// Those that have `touch`, in order.
    touchers: Vec<Row>,
    /// By row, the place in `touchers`.
    turn_of: Vec<u32>,
    begun: usize,
    found: SearchResults,
    partners: Vec<Row>,
}

impl Contacts {
    pub fn new(world: &World, order: impl Iterator<Item = Row>) -> Self {
        let touches = |row: &Row| world.blueprint.species[world.agents.species(*row)].has(Callback::Touch);
        let touchers: Vec<Row> = order.filter(touches).collect();
        let mut turn_of = vec![NOBODY; world.agents.row_count()];
        for (turn, &row) in (0..).zip(&touchers) {
            turn_of[row as usize] = turn;
        }
        Self { touchers, turn_of, begun: 0, found: SearchResults::default(), partners: Vec::new() }
    }

    /// The next agent to call `touch` on, and whom it touches.
    pub fn next(&mut self, world: &World) -> Option<(Row, Row)> {
        loop {
            while let Some(other) = self.partners.pop() {
                let me = self.touchers[self.begun - 1];
                // It may have become a species that does not touch.
                let touches = world.blueprint.species[world.agents.species(me)].has(Callback::Touch);
                if touches && overlap(world, me, other) {
                    return Some((me, other));
                }
            }
            let me = *self.touchers.get(self.begun)?;
            self.begun += 1;
            if world.agents.is_alive(me) {
                self.find_partners(world, me);
            }
        }
    }

    fn find_partners(&mut self, world: &World, me: Row) {
        let (agents, blueprint) = (&world.agents, &*world.blueprint);
        for (species, kind) in blueprint.species.iter().zip(blueprint.catalog.kinds.values()) {
            let radius = radius(world, me) + species.body.radius;
            let search = Search { origin: agents.position(me), radius, kind, asker: me };
            world.index().find(agents, &search, &mut self.found);
        }
        let has_had_its_turn =
            |row: Row| self.turn_of.get(row as usize).is_some_and(|&turn| (turn as usize) < self.begun);
        self.partners.extend(self.found.indexes().iter().filter(|&&row| !has_had_its_turn(row)));
        self.found.clear();
        world.key(Purpose::Order).stream(agents.id(me)).shuffle(&mut self.partners);
    }
}

fn radius(world: &World, row: Row) -> f64 {
    world.blueprint.species[world.agents.species(row)].body.radius
}

fn overlap(world: &World, first: Row, second: Row) -> bool {
    let agents = &world.agents;
    let apart = world.geometry().way(agents.position(first), agents.position(second), second);
    agents.is_alive(first)
        && agents.is_alive(second)
        && apart.distance_squared.sqrt() < radius(world, first) + radius(world, second)
}
