//! The dialogs that add a species, a layer, a slider, a gene, a plot or an event. Each works as it comes.

mod event;
mod form;
mod layer;
mod plot;
mod scaling;
mod script_edits;
mod species;

use eframe::egui::{Key, TextEdit, Ui};
use form::PartForm;
pub use form::{Subject, check_name, free_name};

use super::reply::Reply;
use crate::context::{Action, Pane, Part};
use crate::panels::open_section;
use crate::project::Project;
use crate::theme;
use crate::widgets::{confirm, hint, labelled, row};

pub struct NewPart {
    pub part: Part,
    name: String,
    form: Option<Box<dyn PartForm>>,
}

impl NewPart {
    pub fn new(part: Part) -> Self {
        Self { part, name: String::new(), form: None }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project, actions: &mut Vec<Action>) -> Reply {
        let tree = project.state.documents.tree();
        let Ok(tree) = &*tree else {
            actions.push(Action::Problem("Mend the scenario's text first.".into()));
            return Reply::Close;
        };
        let view = project.view();
        let subject =
            Subject { model: &view.model, documents: &project.state.documents, tree, tick: view.tick };
        let is_new = self.form.is_none();
        let form = self.form.get_or_insert_with(|| match self.part {
            Part::Species => Box::new(species::SpeciesForm::new(&subject)),
            Part::Layer => Box::new(layer::LayerForm::new(&subject)),
            Part::Slider => Box::new(scaling::ScalingForm::new(&subject, false)),
            Part::Gene => Box::new(scaling::ScalingForm::new(&subject, true)),
            Part::Plot => Box::new(plot::PlotForm::new(&subject)),
            Part::Event => Box::new(event::EventForm::new(&subject)),
        });

        hint(ui, self.part.help());
        let usual = form.usual_name(&subject);
        // Before any field has let go of the focus on this very key.
        let is_idle = ui.memory(|memory| memory.focused().is_none()) && !is_new;
        let mut is_entered = is_idle && ui.input(|input| input.key_pressed(Key::Enter));
        if let Some(usual) = &usual {
            let field = TextEdit::singleline(&mut self.name).hint_text(usual).desired_width(f32::INFINITY);
            let field = row(ui, "Name", None, |ui| labelled(ui.add(field), "Name"));
            is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            // A dialog's first frame only measures it.
            if is_new
                || ui.is_sizing_pass()
                || (ui.memory(|memory| memory.focused().is_none()) && self.name.is_empty() && !is_entered)
            {
                field.request_focus();
            }
        }
        form.show(ui, &subject);

        let typed = self.name.trim().replace(' ', "_");
        let name = if typed.is_empty() { usual.unwrap_or_default() } else { typed };
        let made = check_name(&name).and_then(|()| form.make(&name, &subject));
        if let Err(objection) = &made {
            ui.colored_label(theme::of(ui).error, objection);
        }
        match (confirm(ui, "Create") || is_entered, made) {
            (true, Ok((action, section))) => {
                open_section(ui, &section.iter().map(String::as_str).collect::<Vec<_>>());
                actions.push(action);
                actions.extend((self.part == Part::Plot).then_some(Action::Reveal(Pane::Plots)));
                Reply::Close
            }
            _ => Reply::Wait,
        }
    }
}
