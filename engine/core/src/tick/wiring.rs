//! Making the links that networks start with.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::node_matching::agents_for_nodes;
use crate::base::{Purpose, Result, Row, Stream, Value};
use crate::graph::{Generator, pairs_by_chance};
use crate::query::Reader;
use crate::space::{Occupants, Search, SearchResult, SearchResults};
use crate::world::{NetworkFile, Wiring, World};

/// Makes the first links of some networks, which have none yet.
pub fn wire(world: &mut World, networks: &[usize]) -> Result<()> {
    let blueprint = world.blueprint.clone();
    for &index in networks {
        let network = &blueprint.networks[index];
        let Some(start) = &network.start else { continue };
        let mut stream = world.key(Purpose::Placement).with(u64::MAX).stream(index as u64);
        wire_one(world, index, start, &mut stream).map_err(|error| error.at(network.site.clone()))?;
    }
    Ok(())
}

fn wire_one(world: &mut World, network: usize, start: &Wiring, stream: &mut Stream) -> Result<()> {
    let (nodes, is_directed) = (world.nodes(network), world.blueprint.networks[network].is_directed);
    let pairs = match *start {
        Wiring::Generated(generator) => {
            world.require_room_for_links(network, generator.link_count(nodes.len(), is_directed))?;
            let mut pairs = generator.pairs(nodes.len(), is_directed, stream)?;
            pairs.as_flattened_mut().iter_mut().for_each(|node| *node = nodes[*node as usize]);
            pairs
        }
        Wiring::Nearby(radius) => nearby(world, network, &nodes, radius)?,
        Wiring::Blocks { attribute, within, between } => {
            blocks(world, network, &nodes, attribute, [within, between], stream)?
        }
        Wiring::File(ref file) => return from_file(world, network, &nodes, file, stream),
    };
    add_all(world, network, &pairs, stream);
    Ok(())
}

fn add_all(world: &mut World, network: usize, pairs: &[[Row; 2]], stream: &mut Stream) {
    Arc::make_mut(&mut world.links[network].graph).reserve(pairs, world.agents.row_count());
    pairs.iter().for_each(|&ends| _ = world.add_link(network, ends, stream));
}

fn nearby(world: &World, network: usize, nodes: &[Row], radius: f64) -> Result<Vec<[Row; 2]>> {
    let (agents, declared) = (&world.agents, &world.blueprint.networks[network]);
    let kind = &world.blueprint.catalog.kinds[declared.among];
    let (mut pairs, mut found) = (Vec::new(), SearchResults::default());
    for &asker in nodes {
        found.clear();
        world.index().find(
            agents,
            &Search { origin: agents.position(asker), radius, kind, asker },
            &mut found,
        );
        let others = found
            .indexes()
            .iter()
            .filter(|&&other| declared.is_directed || agents.id(other) > agents.id(asker));
        pairs.extend(others.map(|&other| [asker, other]));
        world.require_room_for_links(network, pairs.len() as f64)?;
    }
    Ok(pairs)
}

fn blocks(
    world: &World,
    network: usize,
    nodes: &[Row],
    attribute: usize,
    [within, between]: [f64; 2],
    stream: &mut Stream,
) -> Result<Vec<[Row; 2]>> {
    let declared = &world.blueprint.networks[network];
    let reader = Reader::new(world, attribute, Some(&world.blueprint.catalog.kinds[declared.among]));
    let label = |&index: &Row| reader.value(&SearchResult { index, ..SearchResult::default() }).to_string();
    let labels: Vec<String> = nodes.iter().map(label).collect();
    let mut blocks = BTreeMap::<&str, Vec<Row>>::new();
    labels.iter().zip(nodes).for_each(|(label, &row)| blocks.entry(label).or_default().push(row));

    let expected = |size, chance| Generator::Chance(chance).link_count(size, declared.is_directed);
    let inner: f64 = blocks.values().map(|block| expected(block.len(), within)).sum();
    world.require_room_for_links(network, inner + expected(nodes.len(), between))?;

    let mut pairs = Vec::new();
    for block in blocks.values() {
        let drawn = pairs_by_chance(block.len(), within, declared.is_directed, stream);
        pairs.extend(drawn.map(|pair| pair.map(|node| block[node as usize])));
    }
    let drawn = pairs_by_chance(nodes.len(), between, declared.is_directed, stream);
    let across = drawn.filter(|&[from, to]| labels[from as usize] != labels[to as usize]);
    pairs.extend(across.map(|pair| pair.map(|node| nodes[node as usize])));
    Ok(pairs)
}

fn from_file(
    world: &mut World,
    network: usize,
    nodes: &[Row],
    file: &NetworkFile,
    stream: &mut Stream,
) -> Result<()> {
    world.require_room_for_links(network, file.kept.len() as f64)?;
    let rows = agents_for_nodes(world, nodes, file)?;
    let pairs: Vec<[Row; 2]> =
        file.kept.iter().map(|&edge| file.graph.edges[edge].map(|node| rows[node as usize])).collect();
    add_all(world, network, &pairs, stream);
    for (field, values) in world.blueprint.networks[network].layout.fields.iter().zip(&file.values) {
        for (slot, &edge) in (0..).zip(&file.kept) {
            if let Some(value) = values.get(edge).filter(|value| **value != Value::Nil) {
                world.links[network].record_mut(slot).set(field, value.clone());
            }
        }
    }
    Ok(())
}
