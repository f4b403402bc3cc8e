//! The edits that were made to the running world, so that they can be undone, redone or kept.

use std::collections::BTreeMap;

use faunarium::{Change, Command, Error, Session, Value};
use serde_json::Value as Json;

use crate::context::Start;

/// A species' name, and an item of its `agents`.
type PlacedAgent = (String, Json);

fn placed_agent(session: &Session, id: u64) -> Option<PlacedAgent> {
    session.agent(id).map(|agent| (agent.species().to_owned(), agent.as_start()))
}

/// A layer's cells as a scenario's `values`.
fn layer_rows(cells: &[f64], columns: usize) -> Json {
    let row =
        |cells: &[f64]| cells.iter().map(|&cell| Value::Number(shortened(cell)).json()).collect::<Json>();
    cells.chunks(columns).map(row).collect()
}

/// No data becomes 0, and digits beyond the sixth would only swell the file.
fn shortened(value: f64) -> f64 {
    if value.is_nan() {
        0.0
    } else if value.fract() == 0.0 {
        value
    } else {
        format!("{value:.5e}").parse().unwrap_or(value)
    }
}

#[derive(Default)]
pub struct Edit {
    /// None while it is undone.
    pub first_change: Option<Change>,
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
        edit.first_change = edit.first_change.take().or_else(|| session.last_change());
        edit.commands.push((session.tick(), command));
        edit
    }

    fn standing(&self) -> impl Iterator<Item = &Edit> {
        self.0.values().filter(|edit| edit.first_change.is_some())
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
        let model = session.model();
        let mut agents: Vec<(String, Vec<_>)> =
            model.species.iter().map(|species| (species.name.clone(), Vec::new())).collect();
        for (name, entry) in placed.into_values().flatten() {
            if let Some(species) = model.species_named(&name) {
                agents[species].1.push(entry.clone());
            }
        }
        let state = session.state();
        let kept = model.layers.iter().map(|layer| &layer.name).filter(|name| whole || is_painted(name));
        let layers = kept
            .filter_map(|name| {
                Some((name.clone(), layer_rows(&state.layer(name).ok()?, model.space.columns)))
            })
            .collect();
        Start { whole, agents, layers }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_layer_is_written_in_rows_to_six_digits() {
        let cells = [1.0, 2.0 / 3.0, f64::NAN, 12_345_678.0];
        assert_eq!(layer_rows(&cells, 2), json!([[1, 0.666667], [0, 12_345_678]]));
    }
}
