//! Telling when a slip keeps the nodes of a network's file from going by their numbers.

use std::ops::Range;

use crate::base::{Error, SpeciesId, Value, words};
use crate::schema::Draw;
use crate::world::{Blueprint, NetworkFile, Placement};

/// A warning if most nodes are the numbers of agents, but not all, so that they go in the file's order.
pub fn stray(file: &NetworkFile, among: usize, blueprint: &Blueprint) -> Option<Error> {
    let ids = founder_ids(blueprint, blueprint.catalog.kinds[among].species());
    let members: usize = ids.iter().map(ExactSizeIterator::len).sum();
    let numbers: Vec<Option<usize>> = file.graph.nodes.iter().map(|name| name.parse().ok()).collect();
    let first = usize::from(!numbers.contains(&Some(0)));

    let misfits = |fits: &dyn Fn(usize) -> bool| -> Vec<usize> {
        (0..numbers.len()).filter(|&node| !numbers[node].is_some_and(fits)).collect()
    };
    let as_ids = misfits(&|number| ids.iter().any(|ids| ids.contains(&number)));
    // With no agents yet, each node gets its own.
    let as_places = misfits(&|number| members == 0 || number - first < members);
    let misfits = if as_ids.len() < as_places.len() { as_ids } else { as_places };

    let node = *misfits.first().filter(|_| 2 * misfits.len() < numbers.len())?;
    let name = &file.graph.nodes[node];
    if file.key.is_some() || is_given(name, blueprint) {
        return None;
    }
    let message =
        format!("`{}` is no agent's number, so all nodes go in the file's order", words::printable(name));
    let advice =
        "correct it; or if these are names, give the network a `key`: the field that is to hold them";
    Some(Error::new(message).at(file.source.line(file.graph.node_lines[node])).note(advice))
}

/// Agents get their ids as they are placed: those with a place, the others that are listed, and the counts.
fn founder_ids(blueprint: &Blueprint, species: &[SpeciesId]) -> Vec<Range<usize>> {
    let placed =
        |placement: &Placement| placement.singles.iter().filter(|single| single.at.is_some()).count();
    let unplaced = |placement: &Placement| placement.singles.len() - placed(placement);
    let rounds: [&dyn Fn(&Placement) -> usize; 3] = [&placed, &unplaced, &|placement| placement.count];

    let (mut ids, mut next) = (Vec::new(), 1);
    for count in rounds {
        for placement in &blueprint.placements {
            let own = next..next + count(placement);
            next = own.end;
            ids.extend(species.contains(&placement.species).then_some(own));
        }
    }
    ids
}

/// Whether an agent starts with this text, and so the nodes go by name.
fn is_given(name: &str, blueprint: &Blueprint) -> bool {
    let singles = blueprint.placements.iter().flat_map(|placement| &placement.singles);
    let mut values = singles.flat_map(|single| &single.values);
    values.any(|(_, draw)| matches!(draw, Draw::Fixed(Value::Text(text)) if text.as_str() == name))
}
