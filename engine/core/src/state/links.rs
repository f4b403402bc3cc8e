//! Reading links and timers from outside the engine.

use super::{Agent, State};
use crate::Value;
use crate::base::Result;
use crate::graph::Direction;
use crate::space::Occupants;
use crate::world::{LinkRef, World};

/// A link between two living agents.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    world: &'a World,
    link: LinkRef,
}

impl<'a> Link<'a> {
    /// The scenario's name for its network.
    pub fn network(&self) -> &'a str {
        &self.world.blueprint.networks[self.link.network].name
    }

    /// The ids of the agent that it is from, and of the one that it leads to.
    #[inline]
    pub fn ends(&self) -> [u64; 2] {
        self.world.link_ends(self.link).map(|row| self.world.agents.id(row))
    }

    /// One of its fields.
    pub fn value(&self, field: &str) -> Option<Value> {
        let field = self.world.blueprint.networks[self.link.network].layout.field(field)?;
        Some(Value::of(&self.world.link_record(self.link).get(field)))
    }
}

impl<'a> State<'a> {
    /// The links of a network, oldest first. One with no direction comes once.
    pub fn links(self, network: &str) -> Result<impl Iterator<Item = Link<'a>> + use<'a>> {
        let (world, network) = (self.world, self.world.blueprint.require_network(network)?);
        Ok(world.links[network]
            .graph
            .slots()
            .map(move |slot| Link { world, link: LinkRef { network, slot } }))
    }
}

impl<'a> Agent<'a> {
    /// Its links in every network, whichever way they lead.
    pub fn links(&self) -> impl Iterator<Item = Link<'a>> + use<'a> {
        let (world, row) = (self.world, self.row);
        world.links.iter().enumerate().flat_map(move |(network, links)| {
            let slots = links.graph.links_of(row, Direction::Any).map(|neighbor| neighbor.slot);
            slots.map(move |slot| Link { world, link: LinkRef { network, slot } })
        })
    }

    /// Its waiting timers: the time at which each falls due, and the method that it runs.
    pub fn timers(&self) -> impl Iterator<Item = (f64, &'a str)> + use<'a> {
        self.world.timers.of(self.id()).map(|timer| (timer.time, timer.method.as_str()))
    }
}
