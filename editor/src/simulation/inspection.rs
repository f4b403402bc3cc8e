//! All about what is selected.

use std::collections::{BTreeMap, VecDeque};

use faunarium::internal::{Life, Lineage, Value};
use faunarium::{Agent, Session};

use super::Interest;

const MOST_TRAILS: usize = 50;
const TRAIL_TICKS: usize = 150;
const MOST_RELATIVES: usize = 40;

#[derive(Default)]
pub struct Inspection {
    /// The first of the selection that is alive.
    pub card: Option<Card>,
    /// The same agent, or with none alive, the first of the selection.
    pub kin: Option<Kin>,
    pub cell_values: Vec<f64>,
    /// Where each has been lately, the oldest place first.
    pub trails: Vec<Vec<[f64; 3]>>,
}

pub struct Card {
    pub id: u64,
    pub species: usize,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub age: u64,
    pub generation: u32,
    /// In the order of the species' fields.
    pub values: Vec<Value>,
    pub genome: String,
}

pub struct Kin {
    pub own: Relative,
    pub born: u64,
    pub parents: Vec<Relative>,
    pub offspring: u32,
    /// The latest of those that are still on record.
    pub children: Vec<Relative>,
}

pub struct Relative {
    pub id: u64,
    /// Empty if it is no longer on record.
    pub species: String,
    pub death: Option<(u64, String)>,
}

#[derive(Default)]
pub struct Trails(BTreeMap<u64, VecDeque<(u64, [f64; 3])>>);

impl Trails {
    pub fn follow(&mut self, session: &Session, selection: &[u64]) {
        let (followed, tick) = (&selection[..selection.len().min(MOST_TRAILS)], session.tick());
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

impl Inspection {
    pub fn of(session: &Session, interest: &Interest, trails: &Trails) -> Self {
        let card = interest.selection.iter().find_map(|&id| card(session, &session.agent(id)?));
        let subject = card.as_ref().map(|card| card.id).or(interest.selection.first().copied());
        Self {
            kin: subject.zip(session.lineage()).and_then(|(id, lineage)| kin(lineage, id)),
            card,
            cell_values: interest.cell.map(|cell| session.cell_values(cell)).unwrap_or_default(),
            trails: trails.0.values().map(|trail| trail.iter().map(|&(_, place)| place).collect()).collect(),
        }
    }
}

fn card(session: &Session, agent: &Agent<'_>) -> Option<Card> {
    let species = session.blueprint().species_named(agent.species())?;
    let fields = &session.blueprint().species[species].layout.fields;
    Some(Card {
        id: agent.id(),
        species,
        position: agent.pos(),
        velocity: agent.vel(),
        age: agent.age(),
        generation: agent.generation(),
        values: fields.iter().map(|field| agent.value(&field.name).unwrap_or_default()).collect(),
        genome: agent.genome(),
    })
}

fn kin(lineage: &Lineage, id: u64) -> Option<Kin> {
    let relative = |life: &Life| Relative {
        id: life.id,
        species: lineage.name(life.species).to_owned(),
        death: life.death.map(|(tick, cause)| (tick, lineage.name(cause).to_owned())),
    };
    let life = lineage.get(id)?;
    let parent = |id| lineage.get(id).map_or(Relative { id, species: String::new(), death: None }, relative);
    let children: Vec<&Life> = lineage.children(id).take(life.offspring as usize).collect();
    Some(Kin {
        own: relative(life),
        born: life.born,
        parents: life.parents.into_iter().filter(|&id| id != 0).map(parent).collect(),
        offspring: life.offspring,
        children: children[children.len().saturating_sub(MOST_RELATIVES)..]
            .iter()
            .map(|life| relative(life))
            .collect(),
    })
}
