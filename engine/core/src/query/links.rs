//! Groups that come from a network: an agent's neighbours in it, and its links.

use super::{GroupId, Groups, Members, Viewpoint};
use crate::base::{Result, Row, Stream};
use crate::graph::Direction;
use crate::space::{NOBODY, SearchResult};
use crate::world::{LinkRef, World};

/// So many blind tries of a link come before a pass over all.
const TRIES: usize = 32;

pub(super) fn all(world: &World, network: usize) -> impl Iterator<Item = u32> {
    world.links[network].graph.slots().map(move |slot| LinkRef { network, slot }.code())
}

impl Groups {
    /// Those that the viewpoint's asker is linked to now.
    #[inline]
    pub fn linked(
        &mut self,
        world: &World,
        view: Viewpoint,
        network: usize,
        direction: Direction,
    ) -> Result<GroupId> {
        let (anyone, start) = (
            self.create(Members::Agents(world.blueprint.catalog.anyone()), Some(view))?,
            self.room_for_list()?,
        );
        world.links[network].graph.add_neighbors(view.asker, direction, &mut self.listed);
        self.work += self.listed.len() - start;
        self.group_from(anyone, start)
    }

    pub fn links_of(
        &mut self,
        world: &World,
        row: Row,
        network: usize,
        direction: Direction,
    ) -> Result<GroupId> {
        let (all, start) = (self.create(Members::Links(network), None)?, self.room_for_list()?);
        let links = world.links[network].graph.links_of(row, direction);
        self.listed.extend(links.map(|link| LinkRef { network, slot: link.slot }.code()));
        self.work += self.listed.len() - start;
        self.group_from(all, start)
    }

    /// A pick that does not list all of a network's links, if one can be had.
    #[inline(never)]
    pub(super) fn random_of_all_links(
        &mut self,
        world: &World,
        id: GroupId,
        network: usize,
        stream: &mut Stream,
    ) -> Option<u32> {
        let (group, graph) = (self.groups[id], &world.links[network].graph);
        let tries = if group.listed.is_none() && graph.link_count() > 0 { TRIES } else { 0 };
        let mut tried = (0..tries)
            .map(|_| LinkRef { network, slot: graph.nth_slot(stream.below(graph.link_count())) }.code());
        tried.find(|&index| {
            group.filter == NOBODY
                || self.passes(world, id, SearchResult { index, ..SearchResult::default() })
        })
    }
}
