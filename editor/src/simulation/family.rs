//! The tree of first parents, laid out to be drawn.

use std::collections::HashMap;

use faunarium::state::{Life, Lineage};

use super::ancestry::shuffled;
use crate::context::{FamilyTree, Lane};

/// Of many living, it shows those whose ids have the lowest hashes, so that the sample changes little as they come and go.
pub fn family_tree(
    lineage: &Lineage,
    species: &str,
    most: usize,
    selection: &[u64],
    tick: u64,
) -> FamilyTree {
    let is_living = |life: &&Life| life.death.is_none() && lineage.name(life.species) == species;
    let mut living: Vec<&Life> = lineage.lives().iter().filter(is_living).collect();
    let count = living.len();
    living.sort_by_cached_key(|life| (selection.first() != Some(&life.id), shuffled(life.id)));
    living.truncate(most);
    living.sort_by_key(|life| life.id);

    let mut lanes = Vec::new();
    let mut lane_of = HashMap::new();
    for leaf in living {
        let mut lane = Lane { id: leaf.id, from_tick: leaf.born, parent: None };
        for life in std::iter::successors(Some(leaf), |life| lineage.get(life.parents[0])) {
            lane.parent = lane_of.get(&life.id).copied();
            if lane.parent.is_some() {
                break;
            }
            lane.from_tick = life.born;
            lane_of.insert(life.id, lanes.len());
        }
        lanes.push(lane);
    }
    FamilyTree { species: species.to_owned(), lanes: without_crossings(&lanes), living: count, tick }
}

/// Puts each lane straight after its parent, the latest to part from it first.
fn without_crossings(lanes: &[Lane]) -> Vec<Lane> {
    let children = |parent: Option<usize>| {
        let mut own: Vec<usize> = (0..lanes.len()).filter(|&index| lanes[index].parent == parent).collect();
        own.sort_by_key(|&index| lanes[index].from_tick);
        own
    };
    let mut ordered = Vec::new();
    let mut waiting: Vec<_> = children(None).into_iter().map(|root| (root, None)).collect();
    while let Some((index, parent)) = waiting.pop() {
        waiting.extend(children(Some(index)).into_iter().map(|child| (child, Some(ordered.len()))));
        ordered.push(Lane { parent, ..lanes[index] });
    }
    ordered
}
