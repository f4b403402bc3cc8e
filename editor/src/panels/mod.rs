//! The parts of the window. A panel reads a view and queues actions; it never has the session.

mod about;
mod choice_colors;
mod console;
mod experiments;
mod family;
mod figures;
mod form;
mod genes;
mod genome;
mod inspector;
mod labels;
mod log;
mod parameters;
mod pauses;
mod plots;
mod profile;
mod records;
mod reference;
mod restart;
mod scenario;
mod screen;
mod scripts;
mod species;
mod tables;
mod ties;
mod trace;
mod world;

pub use form::{open_section, quantities};
pub use labels::param_label;

use crate::context::{Pane, Panel};
use crate::gpu::Gpu;

macro_rules! panels {
    ($($pane:ident: $field:ident,)*) => {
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
    Trace: trace,
    Pauses: pauses,
    Screen: screen,
    Tables: tables,
}
