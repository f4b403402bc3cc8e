//! Saving the model's files, and making new ones.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::state::Project;
use crate::context::{
    Action, Addition, Change, Departure, Document, Pane, PathPurpose, Question, Request, Start, Tool,
};
use crate::storage::{copy_into, read_text};

const RULES: &str = "rules.lua";

impl Project {
    /// The model's folder. With none, the user is asked for one, and `then` waits for the copy.
    fn require_model_folder(&mut self, then: Action, follow_ups: &mut Vec<Action>) -> Option<PathBuf> {
        let model_folder = self.state.documents.model_folder().map(Path::to_owned);
        if model_folder.is_none() {
            self.after_moving = Some(then);
            follow_ups.push(Action::Ask(Question::Path(PathPurpose::OwnCopy)));
        }
        model_folder
    }

    pub fn move_to(&mut self, folder: PathBuf) {
        self.simulation
            .send(Request::MoveTo { folder, scenario: self.state.documents.scenario().text.clone() });
    }

    pub(super) fn save(&mut self, follow_ups: &mut Vec<Action>) -> Result<(), String> {
        let documents = &mut self.state.documents;
        if documents.model_folder().is_some() || !documents.all.iter().any(Document::is_untried) {
            return self.keep(follow_ups);
        }
        documents.all.iter_mut().for_each(Document::apply);
        self.needs_reload = true;
        self.saved_note = Some("The world runs with your change. \"Keep a copy\" saves it.".into());
        Ok(())
    }

    pub(super) fn keep(&mut self, follow_ups: &mut Vec<Action>) -> Result<(), String> {
        let Some(model_folder) = self.require_model_folder(Action::Save, follow_ups) else { return Ok(()) };
        let mut saved = Vec::new();
        for document in &mut self.state.documents.all {
            let was_unsaved = document.is_unsaved();
            document.save(&model_folder)?;
            // A conflict leaves it unsaved.
            if was_unsaved && !document.is_unsaved() {
                saved.push(document.title());
            }
        }
        self.needs_reload = true;
        self.saved_note = (!saved.is_empty()).then(|| format!("Saved {}", saved.join(", ")));
        Ok(())
    }

    pub(super) fn new_species(&mut self, name: String, script: &str, count: u32) -> Result<(), String> {
        self.add_species_script(&name, script)?;
        self.edit(format!("Add {name}"), Change::at(&["species", &name], Some(json!({ "count": count }))))
    }

    fn add_species_script(&mut self, name: &str, script: &str) -> Result<(), String> {
        let beside = PathBuf::from(format!("{name}.lua"));
        let key = Path::new("species").join(&beside);
        let folder = self.state.documents.model_folder();
        let paths = folder.map(|folder| [folder.join(&key), folder.join(&beside)]);
        if let Some(taken) = paths.into_iter().flatten().find(|path| path.exists()) {
            return Err(format!(
                "`{}` exists already. Add it in the Scenario panel, or choose another name.",
                taken.display()
            ));
        }
        self.state.documents.add_script(&key, script)?;
        self.state.open_document = key;
        self.state.tool = Tool::Select;
        self.awaited_species = Some(name.to_owned());
        Ok(())
    }

    pub(super) fn add_data(
        &mut self,
        addition: Box<Addition>,
        restarts: bool,
        follow_ups: &mut Vec<Action>,
    ) -> Result<(), String> {
        let again = Action::AddData { addition: addition.clone(), restarts };
        let Some(model_folder) = self.require_model_folder(again, follow_ups) else { return Ok(()) };
        let tree = Result::clone(&self.state.documents.tree())?;
        let [section, name] = addition.path();
        if let Some(script) = &addition.script {
            self.add_species_script(name, script)?;
        }
        let file = copy_into(&model_folder, &addition.data)?;
        self.edit(format!("Add {file}"), Change::Scenario(addition.edits(&file, &tree)))?;

        if section == "tables" {
            self.state.table = name.to_owned();
            follow_ups.push(Action::Reveal(Pane::Tables));
        }
        follow_ups.extend(restarts.then(|| Action::Leave(Departure::Restart { seed: self.view().seed })));
        Ok(())
    }

    pub(super) fn new_rules(&mut self, follow_ups: &mut Vec<Action>) -> Result<(), String> {
        let Some(model_folder) = self.require_model_folder(Action::NewRules, follow_ups) else {
            return Ok(());
        };
        let text = read_text(&model_folder.join(RULES));
        self.state
            .documents
            .add_script(RULES.as_ref(), text.as_deref().unwrap_or(include_str!("rules.lua")))?;
        self.state.open_document = RULES.into();
        self.edit("Add rules".into(), Change::at(&["rules"], Some(RULES.into())))
    }

    /// Writes agents and layers into the scenario's text.
    pub(super) fn write_start(&mut self, start: Start) -> Result<String, String> {
        let tree = Result::clone(&self.state.documents.tree())?;
        let agents: usize = start.agents.iter().map(|(_, agents)| agents.len()).sum();
        let layers = start.layers.len();
        if agents + layers == 0 && !start.whole {
            return Err("Nothing has been placed or painted since this run was opened. To keep all as it is, make the whole world the start.".into());
        }

        let change = start_as_change(start, &tree, self.view().model.space.size);
        self.edit("Change the start".into(), change)?;
        self.accept_start();
        self.saved_edits = self.undo.world_edits().collect();
        self.simulation.send(Request::ForgetPlaced);

        let agents = faunarium::text::counted(agents as u64, "agent");
        let layers = faunarium::text::counted(layers as u64, "layer");
        Ok(format!("Wrote {agents} and {layers} into the start. Save to keep them."))
    }

    /// A class has no files to keep: its sliders are for trying.
    pub fn unsaved_documents(&self) -> impl Iterator<Item = &Document> {
        self.state.documents.unsaved().filter(|_| !self.state.is_for_class)
    }

    /// Whether the running world has edits that neither a saved run nor the scenario's start holds.
    pub fn has_unsaved_edits(&self) -> bool {
        !self.state.is_for_class && self.undo.world_edits().any(|id| !self.saved_edits.contains(&id))
    }
}

/// `tree` is the scenario as it stands.
fn start_as_change(start: Start, tree: &Json, [width, height, _]: [f64; 3]) -> Change {
    let mut edits = Vec::new();
    let mut set = |path: &[&str], value: Option<Json>| {
        edits.push((path.iter().map(|&key| key.to_owned()).collect(), value))
    };
    if start.whole && tree.get("map").is_some() {
        // The map may be all that gives the world its size.
        let size = tree["world"].get("size").cloned().unwrap_or(json!([width as u64, height as u64]));
        set(&["world", "size"], Some(size));
        set(&["map"], None);
    }

    for (species, mut agents) in start.agents {
        if start.whole {
            set(&["species", &species, "count"], None);
        } else if agents.is_empty() {
            continue;
        } else {
            let earlier = tree["species"][&species]["agents"].as_array().cloned().unwrap_or_default();
            agents.splice(..0, earlier);
        }
        set(&["species", &species, "agents"], (!agents.is_empty()).then(|| agents.into()));
    }

    for (layer, rows) in start.layers {
        set(&["layers", &layer, "values"], Some(rows));
    }
    Change::Scenario(edits)
}
