//! The edits that were made to the running world, so that they can be undone, redone or kept.

use std::collections::BTreeMap;

use faunarium::internal::Mark;
use faunarium::{Command, Error, Session};
use serde_json::Value as Json;

use crate::context::Start;

/// A species' name, and an item of its `agents`.
type PlacedAgent = (String, Json);

fn placed_agent(session: &Session, id: u64) -> Option<PlacedAgent> {
    Some((session.agent(id)?.species().to_owned(), session.as_start(id)?))
}

#[derive(Default)]
pub struct Edit {
    /// Its first change. None while it is undone.
    pub mark: Option<Mark>,
    /// Each command that worked, with its tick.
    pub commands: Vec<(u64, Command)>,
    /// Each agent that it placed, or that had been placed and it changed, as that then stood.
    pub placed: BTreeMap<u64, Option<PlacedAgent>>,
}

#[derive(Default)]
pub struct EditLog(pub BTreeMap<u64, Edit>);

impl EditLog {
    pub fn apply(&mut self, session: &mut Session, id: u64, command: Command) -> Result<(), Error> {
        let touched = match command {
            Command::Edit { id, .. } | Command::Kill { id } => {
                Some(id).filter(|id| self.standing().any(|edit| edit.placed.contains_key(id)))
            }
            _ => None,
        };
        let agent = session.command(command.clone())?.or(touched);
        self.note(session, id, command)
            .placed
            .extend(agent.map(|agent| (agent, placed_agent(session, agent))));
        Ok(())
    }

    /// Enters a command that the session has just recorded.
    pub fn note(&mut self, session: &Session, id: u64, command: Command) -> &mut Edit {
        let edit = self.0.entry(id).or_default();
        edit.mark = edit.mark.take().or_else(|| session.last_change());
        edit.commands.push((session.tick(), command));
        edit
    }

    fn standing(&self) -> impl Iterator<Item = &Edit> {
        self.0.values().filter(|edit| edit.mark.is_some())
    }

    /// The whole world, or the agents that were placed and the layers that were painted.
    pub fn capture(&self, session: &Session, whole: bool) -> Start {
        let placed: BTreeMap<u64, Option<PlacedAgent>> = match whole {
            true => session.agents().map(|agent| (agent.id(), placed_agent(session, agent.id()))).collect(),
            false => self.standing().flat_map(|edit| edit.placed.clone()).collect(),
        };
        let is_painted = |name: &str| {
            let mut commands = self.standing().flat_map(|edit| &edit.commands);
            commands.any(|(_, command)| matches!(command, Command::Paint { layer, .. } if layer == name))
        };
        let blueprint = session.blueprint();
        let mut agents: Vec<(String, Vec<_>)> =
            blueprint.species.iter().map(|species| (species.name.clone(), Vec::new())).collect();
        for (name, entry) in placed.into_values().flatten() {
            if let Some(species) = blueprint.species_named(&name) {
                agents[species].1.push(entry.clone());
            }
        }
        let layers =
            blueprint.layers.iter().enumerate().filter(|(_, layer)| whole || is_painted(&layer.name));
        Start {
            whole,
            agents,
            layers: layers.map(|(index, layer)| (layer.name.clone(), session.layer_rows(index))).collect(),
        }
    }
}
