//! Finding out all about what is selected.

use std::collections::{BTreeMap, VecDeque};

use faunarium::model::Model;
use faunarium::state::{Life, Lineage, Link};
use faunarium::{Agent, Session};

use crate::context::{AgentDetails, Inspection, Kinship, LinkDetails, Relative, ViewQuery};

const MAX_TRAILS: usize = 50;
const TRAIL_TICKS: usize = 150;
const MAX_RELATIVES: usize = 40;
const MAX_LINKS: usize = 200;
const MAX_TIMERS: usize = 12;

#[derive(Default)]
pub struct Trails(BTreeMap<u64, VecDeque<(u64, [f64; 3])>>);

impl Trails {
    pub fn follow(&mut self, session: &Session, selection: &[u64]) {
        let followed = &selection[..selection.len().min(MAX_TRAILS)];
        let tick = session.tick();
        self.0.retain(|id, _| followed.contains(id));
        for &id in followed {
            let trail = self.0.entry(id).or_default();
            while trail.pop_back_if(|(then, _)| *then >= tick).is_some() {}
            if trail.back().is_some_and(|(then, _)| then + 1 < tick) && session.agent(id).is_some() {
                trail.clear();
            }
            trail.extend(session.agent(id).map(|agent| (tick, agent.pos())));
            trail.drain(..trail.len().saturating_sub(TRAIL_TICKS));
        }
    }
}

pub fn inspect(session: &Session, query: &ViewQuery, trails: &Trails) -> Inspection {
    let agent = query.selection.iter().find_map(|&id| details(session, &session.agent(id)?));
    let subject = agent.as_ref().map(|agent| agent.id).or(query.selection.first().copied());
    Inspection {
        kinship: subject
            .zip(session.state().lineage())
            .and_then(|(id, lineage)| kinship(&session.model(), lineage, id)),
        agent,
        cell_values: query.cell.map(|cell| cell_values(session, cell)).unwrap_or_default(),
        trails: trails.0.values().map(|trail| trail.iter().map(|&(_, place)| place).collect()).collect(),
    }
}

/// Each layer's value in a cell.
fn cell_values(session: &Session, cell: usize) -> Vec<f64> {
    let value = |name: &str| session.state().layer(name).ok()?.get(cell).copied();
    session.model().layers.iter().filter_map(|layer| value(&layer.name)).collect()
}

fn details(session: &Session, agent: &Agent<'_>) -> Option<AgentDetails> {
    let model = session.model();
    let species = model.species_named(agent.species())?;
    let fields = &model.species[species].fields;
    Some(AgentDetails {
        id: agent.id(),
        species,
        position: agent.pos(),
        velocity: agent.vel(),
        age: agent.age(),
        generation: agent.generation(),
        values: fields.iter().map(|field| agent.value(&field.name).unwrap_or_default()).collect(),
        genome: agent.genome(),
        links: agent.links().take(MAX_LINKS).filter_map(|link| link_details(&model, link)).collect(),
        link_count: agent.links().count(),
        timers: timers(agent),
    })
}

fn link_details(model: &Model, link: Link<'_>) -> Option<LinkDetails> {
    let network = model.networks.iter().position(|network| network.name == link.network())?;
    let values =
        model.networks[network].fields.iter().map(|field| link.value(&field.name).unwrap_or_default());
    Some(LinkDetails { network, ends: link.ends(), values: values.collect() })
}

fn timers(agent: &Agent<'_>) -> Vec<(f64, String)> {
    let mut timers: Vec<(f64, &str)> = agent.timers().collect();
    timers.sort_by(|a, b| a.0.total_cmp(&b.0));
    timers.into_iter().take(MAX_TIMERS).map(|(time, method)| (time, method.to_owned())).collect()
}

fn kinship(model: &Model, lineage: &Lineage, id: u64) -> Option<Kinship> {
    let label = |name: &str| model.species_named(name).map_or(name, |id| &model.species[id].label).to_owned();
    let relative = |life: &Life| Relative {
        id: life.id,
        species: label(lineage.name(life.species)),
        death: life.death.map(|(tick, cause)| (tick, lineage.name(cause).to_owned())),
    };
    let life = lineage.get(id)?;
    let parent = |id| lineage.get(id).map_or(Relative { id, species: String::new(), death: None }, relative);
    let children: Vec<&Life> = lineage.children(id).take(life.offspring as usize).collect();
    Some(Kinship {
        own: relative(life),
        born: life.born,
        parents: life.parents.into_iter().filter(|&id| id != 0).map(parent).collect(),
        offspring: life.offspring,
        children: children[children.len().saturating_sub(MAX_RELATIVES)..]
            .iter()
            .map(|life| relative(life))
            .collect(),
    })
}
