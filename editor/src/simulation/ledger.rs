//! The edits that were made to the running world, so that they can be undone, redone or kept.

use std::collections::BTreeMap;

use faunarium::internal::Mark;
use faunarium::{Command, Error, Session};

use super::Start;

#[derive(Default)]
pub struct Edit {
    /// Its first change. None while it is undone.
    pub mark: Option<Mark>,
    /// Each command that worked, with its tick.
    pub commands: Vec<(u64, Command)>,
    pub placed: Vec<u64>,
}

#[derive(Default)]
pub struct Ledger(pub BTreeMap<u64, Edit>);

impl Ledger {
    pub fn apply(&mut self, session: &mut Session, id: u64, command: Command) -> Result<(), Error> {
        let placed = session.command(command.clone())?;
        self.note(session, id, command).placed.extend(placed);
        Ok(())
    }

    /// Enters a command that the session has just recorded.
    pub fn note(&mut self, session: &Session, id: u64, command: Command) -> &mut Edit {
        let edit = self.0.entry(id).or_default();
        edit.mark = edit.mark.take().or_else(|| session.last_change());
        edit.commands.push((session.tick(), command));
        edit
    }

    /// The whole world, or the agents that were placed and the layers that were painted.
    pub fn capture(&self, session: &Session, whole: bool) -> Start {
        let standing = || self.0.values().filter(|edit| edit.mark.is_some());
        let placed: std::collections::BTreeSet<u64> =
            standing().flat_map(|edit| edit.placed.iter().copied()).collect();
        let is_painted = |name: &str| {
            let mut commands = standing().flat_map(|edit| &edit.commands);
            commands.any(|(_, command)| matches!(command, Command::Paint { layer, .. } if layer == name))
        };
        let blueprint = session.blueprint();
        let mut agents: Vec<(String, Vec<_>)> =
            blueprint.species.iter().map(|species| (species.name.clone(), Vec::new())).collect();
        for agent in session.agents().filter(|agent| whole || placed.contains(&agent.id())) {
            if let Some(species) = blueprint.species_named(agent.species()) {
                agents[species].1.extend(session.as_start(agent.id()));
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
