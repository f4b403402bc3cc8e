//! The parts of the window. A panel reads a view and queues actions; it never has the session.

mod about;
mod console;
mod experiments;
mod family;
mod form;
mod genes;
mod genome;
mod inspector;
mod log;
mod parameters;
mod plots;
mod profile;
mod reference;
mod scenario;
mod scripts;
mod species;
mod world;

use eframe::egui::Ui;
use serde::{Deserialize, Serialize};

use crate::project::{Action, Change, Desk};
use crate::shell::{Question, Want};
use crate::simulation::{Request, View};
use crate::view2d::Gpu;
use crate::widgets::picker;

pub trait Panel {
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>);
}

/// What a panel works with.
pub struct Bench<'a> {
    pub view: &'a View,
    /// Whether the view shows the effect of everything that has been asked for.
    pub is_caught_up: bool,
    pub desk: &'a mut Desk,
    pub actions: &'a mut Vec<Action>,
}

impl Bench<'_> {
    pub fn request(&mut self, request: Request) {
        self.actions.push(Action::Request(request));
    }

    pub fn edit(&mut self, label: impl Into<String>, change: Change) {
        self.actions.push(Action::Edit(label.into(), change));
    }

    /// Asks where to write something. `ending` follows the model's name in the suggestion.
    pub fn offer_file(&mut self, title: &'static str, ending: &str, contents: Vec<u8>) {
        self.actions.push(Action::Ask(Question::Path(Want::Write {
            title,
            ending: ending.into(),
            contents,
        })));
    }

    /// The number of the species that the desk has in hand.
    pub fn species(&self) -> Option<usize> {
        let blueprint = &self.view.model.blueprint;
        blueprint.species_named(&self.desk.species).or((!blueprint.species.is_empty()).then_some(0))
    }

    /// Lets the user take another species in hand. A genome that was chosen goes with the old one.
    pub fn pick_species(&mut self, ui: &mut Ui, label: &str) {
        let names: Vec<String> =
            self.view.model.blueprint.species.iter().map(|species| species.name.clone()).collect();
        let mut chosen = self.species().map(|id| names[id].clone()).unwrap_or_default();
        if picker(ui, label, &mut chosen, names.into_iter().map(|name| (name.clone(), name))) {
            (self.desk.species, self.desk.genome) = (chosen, None);
        }
    }
}

macro_rules! panels {
    ($($pane:ident: $field:ident,)*) => {
        /// A panel, by the name on its tab. Layouts are saved with these names.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Pane {
            World,
            $($pane,)*
        }

        impl Pane {
            pub const ALL: [Self; 1 + [$(Self::$pane),*].len()] = [Self::World, $(Self::$pane),*];
        }

        pub struct Panels {
            pub world: world::World,
            $(pub $field: $field::$pane,)*
        }

        impl Panels {
            pub fn new(gpu: Option<&Gpu>) -> Self {
                Self { world: world::World::new(gpu), $($field: Default::default(),)* }
            }

            pub fn get(&mut self, pane: Pane) -> &mut dyn Panel {
                match pane {
                    Pane::World => &mut self.world,
                    $(Pane::$pane => &mut self.$field,)*
                }
            }
        }
    };
}

panels! {
    About: about,
    Species: species,
    Parameters: parameters,
    Inspector: inspector,
    Plots: plots,
    Log: log,
    Scenario: scenario,
    Scripts: scripts,
    Console: console,
    Reference: reference,
    Profile: profile,
    Genome: genome,
    Genes: genes,
    Family: family,
    Experiments: experiments,
}
