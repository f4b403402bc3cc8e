//! The links of each network, with their fields.

use std::sync::Arc;

use super::{Network, Record, RecordMut, World};
use crate::base::{Error, Result, Row, Stream, Value, words};
use crate::graph::{Direction, Graph, NetworkMeasure, Slot};
use crate::schema::{Digest, Field, FieldType};
use crate::space::Occupants;

pub const MOST_NETWORKS: usize = 32;
/// What a link with no fields counts for against the `memory` limit.
const LINK_BYTES: usize = 48;
/// So that a link's code fits in 31 bits.
const MOST_SLOTS: usize = i32::MAX as usize / MOST_NETWORKS - 1;

/// One link of one network, until the tick ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkRef {
    pub network: usize,
    pub slot: Slot,
}

impl LinkRef {
    /// What stands for it in a group, and in Lua.
    #[inline]
    pub fn code(self) -> u32 {
        self.slot * MOST_NETWORKS as u32 + self.network as u32
    }

    #[inline]
    pub fn of_code(code: u32) -> Self {
        Self { network: code as usize % MOST_NETWORKS, slot: code / MOST_NETWORKS as u32 }
    }
}

#[derive(Clone, Debug)]
pub struct Links {
    /// Checkpoints share it while it does not change.
    pub graph: Arc<Graph>,
    /// By slot.
    words: Vec<f64>,
    heap_values: Vec<Value>,
    width: usize,
    heap_width: usize,
}

impl Links {
    pub fn new(network: &Network) -> Self {
        Self {
            graph: Arc::new(Graph::new(network.is_directed)),
            words: Vec::new(),
            heap_values: Vec::new(),
            width: network.layout.words,
            heap_width: network.layout.heap_values,
        }
    }

    #[inline]
    pub fn record(&self, slot: Slot) -> Record<'_> {
        Record {
            words: &self.words[slot as usize * self.width..][..self.width],
            heap_values: &self.heap_values[slot as usize * self.heap_width..][..self.heap_width],
        }
    }

    #[inline]
    pub fn record_mut(&mut self, slot: Slot) -> RecordMut<'_> {
        RecordMut {
            words: &mut self.words[slot as usize * self.width..][..self.width],
            heap_values: &mut self.heap_values[slot as usize * self.heap_width..][..self.heap_width],
        }
    }

    pub fn heap_values(&self) -> &[Value] {
        &self.heap_values
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + size_of_val(&self.words[..]) + size_of_val(&self.heap_values[..])
    }

    /// Drops the removed links, once they are half of all.
    pub(super) fn compact(&mut self) {
        if self.graph.slot_count() <= 2 * self.graph.link_count() {
            return;
        }
        let records = || self.graph.slots().map(|slot| self.record(slot));
        let words = records().flat_map(|record| record.words).copied().collect();
        let heap_values = records().flat_map(|record| record.heap_values).cloned().collect();
        (self.words, self.heap_values) = (words, heap_values);
        Arc::make_mut(&mut self.graph).compact();
    }
}

impl World {
    /// Refuses links that would pass the limit on memory.
    pub fn require_room_for_links(&self, network: usize, more: f64) -> Result<()> {
        let (links, limits) = (&self.links[network], self.blueprint.limits);
        let each = LINK_BYTES + links.width * size_of::<f64>() + links.heap_width * size_of::<Value>();
        let most = (limits.memory_bytes() / each).min(MOST_SLOTS / 2);
        if links.graph.link_count() as f64 + more <= most as f64
            && links.graph.slot_count() < MOST_SLOTS.min(3 * most)
        {
            return Ok(());
        }
        let (name, most) = (&self.blueprint.networks[network].name, words::grouped(most as u64));
        Err(Error::new(format!("`{name}` would have more than {most} links"))
            .over_limit("memory", limits.memory))
    }

    /// Links two living agents that differ, or gives the link that they have.
    pub fn link(&mut self, network: usize, [from, to]: [Row; 2], stream: &mut Stream) -> Result<LinkRef> {
        if let Some(slot) = self.links[network].graph.find(from, to) {
            return Ok(LinkRef { network, slot });
        }
        self.require_room_for_links(network, 1.0)?;
        Ok(self.add_link(network, [from, to], stream))
    }

    /// The same for two that are not linked yet.
    pub fn add_link(&mut self, network: usize, [from, to]: [Row; 2], stream: &mut Stream) -> LinkRef {
        let links = &mut self.links[network];
        let slot = Arc::make_mut(&mut links.graph).add(from, to);
        links.words.resize(links.words.len() + links.width, 0.0);
        links.heap_values.resize(links.heap_values.len() + links.heap_width, Value::Nil);
        for field in &self.blueprint.networks[network].layout.fields {
            links.record_mut(slot).start(field, stream);
        }
        self.changes += 1;
        LinkRef { network, slot }
    }

    /// Says whether the link was there.
    pub fn unlink(&mut self, LinkRef { network, slot }: LinkRef) -> bool {
        let graph = &mut self.links[network].graph;
        let was_there = graph.contains(slot);
        if was_there {
            Arc::make_mut(graph).remove(slot);
            self.changes += 1;
        }
        was_there
    }

    #[inline(never)]
    pub(super) fn unlink_all(&mut self, row: Row) {
        for network in 0..self.links.len() {
            let slots: Vec<Slot> =
                self.links[network].graph.links_of(row, Direction::Any).map(|link| link.slot).collect();
            slots.into_iter().for_each(|slot| _ = self.unlink(LinkRef { network, slot }));
        }
    }

    #[inline]
    pub fn has_link(&self, link: LinkRef) -> bool {
        self.links[link.network].graph.contains(link.slot)
    }

    #[inline]
    pub fn link_ends(&self, link: LinkRef) -> [Row; 2] {
        self.links[link.network].graph.ends(link.slot)
    }

    #[inline]
    pub fn link_record(&self, link: LinkRef) -> Record<'_> {
        self.links[link.network].record(link.slot)
    }

    /// The distance between its ends.
    pub fn link_length(&self, link: LinkRef) -> f64 {
        let [from, to] = self.link_ends(link).map(|row| self.agents.position(row));
        self.geometry().way(from, to, 0).distance_squared.sqrt()
    }

    /// The living agents that a network is among, in order of id.
    pub fn nodes(&self, network: usize) -> Vec<Row> {
        let kind = &self.blueprint.catalog.kinds[self.blueprint.networks[network].among];
        let mut rows: Vec<Row> =
            kind.species().iter().flat_map(|&species| self.agents.living(species)).collect();
        rows.sort_by_key(|&row| self.agents.id(row));
        rows
    }

    pub fn measure_network(&self, network: usize, measure: NetworkMeasure) -> Result<Option<f64>> {
        let graph = &self.links[network].graph;
        let isolated = self.nodes(network).into_iter().filter(|&row| graph.degree(row, Direction::Any) == 0);
        graph.measure(measure, isolated.count())
    }

    pub(super) fn hash_links(&self, digest: &mut Digest) {
        for (network, links) in self.blueprint.networks.iter().zip(&self.links) {
            digest.text(&network.name);
            digest.whole(network.is_directed.into());
            network.layout.names().for_each(|name| digest.text(name));
            digest.whole(links.graph.link_count() as u64);
            for slot in links.graph.slots() {
                links.graph.ends(slot).into_iter().for_each(|row| digest.whole(self.agents.id(row)));
                network
                    .layout
                    .fields
                    .iter()
                    .for_each(|field| FieldType::hash(&links.record(slot).get(field), digest));
            }
        }
    }

    /// Takes over the links of a world with the same rows, by the names of networks and fields. Gives what was lost.
    pub(super) fn carry_links(&mut self, from: &World, stream: &mut Stream) -> Vec<String> {
        let (blueprint, mut notes) = (self.blueprint.clone(), Vec::new());
        for (old, links) in from.blueprint.networks.iter().zip(&from.links) {
            let name = &old.name;
            let Some(network) = blueprint.network_named(name) else {
                notes.push(format!("the network `{name}` has left the scenario, and its links with it"));
                continue;
            };
            let new = &blueprint.networks[network];
            if new.start != old.start {
                notes.push(format!("`{name}` keeps its links; its new start takes effect at a restart"));
            }
            let mut kept: Vec<[&Field; 2]> = Vec::new();
            for field in &old.layout.fields {
                match new.layout.field(&field.name).filter(|same| same.kind == field.kind) {
                    Some(same) => kept.push([field, same]),
                    None => {
                        notes.push(format!("the links of `{name}` lose their values of `{}`", field.name))
                    }
                }
            }

            let may_repeat = old.is_directed && !new.is_directed;
            for slot in links.graph.slots() {
                let ends = links.graph.ends(slot);
                let is_repeat = may_repeat && self.links[network].graph.find(ends[0], ends[1]).is_some();
                if !is_repeat && ends.iter().all(|&row| self.agents.is_alive(row)) {
                    let link = self.add_link(network, ends, stream);
                    for [old, new] in &kept {
                        self.links[network].record_mut(link.slot).set(new, links.record(slot).get(old));
                    }
                }
            }
        }
        notes
    }
}
