//! What a panel is, and what it is given.

use eframe::egui::Ui;
use faunarium::model::ClassTool;

use super::action::{Action, Change};
use super::question::{PathPurpose, Question};
use super::request::Request;
use super::state::EditorState;
use super::view::View;

pub trait Panel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>);

    /// Whether it has nothing to show, and so may give up its room.
    fn is_empty(&self, _: &PanelContext<'_>) -> bool {
        false
    }
}

/// What a panel works with.
pub struct PanelContext<'a> {
    pub view: &'a View,
    /// Whether the view shows the effect of everything that has been asked for.
    pub is_caught_up: bool,
    pub state: &'a mut EditorState,
    pub actions: &'a mut Vec<Action>,
}

impl PanelContext<'_> {
    pub fn request(&mut self, request: Request) {
        self.actions.push(Action::Request(request));
    }

    pub fn edit(&mut self, label: impl Into<String>, change: Change) {
        self.actions.push(Action::Edit(label.into(), change));
    }

    /// Asks where to write something. `ending` follows the model's name in the suggestion.
    pub fn offer_file(&mut self, title: &'static str, ending: &str, contents: Vec<u8>) {
        self.actions.push(Action::Ask(Question::Path(PathPurpose::Write {
            title,
            ending: ending.into(),
            contents,
        })));
    }

    /// A class may use only what the model's author has allowed.
    pub fn allows(&self, tool: ClassTool) -> bool {
        !self.state.is_for_class || self.view.model.window.tools.contains(&tool)
    }

    /// The number of the species that is chosen.
    pub fn species(&self) -> Option<usize> {
        let model = &self.view.model;
        model.species_named(&self.state.species).or((!model.species.is_empty()).then_some(0))
    }
}
