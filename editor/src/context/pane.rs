//! The panels by name, so that one can ask for another without importing it.

use serde::{Deserialize, Serialize};

macro_rules! panes {
    ($($pane:ident),* $(,)?) => {
        /// A panel, by the name on its tab. Layouts are saved with these names.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Pane {
            $($pane,)*
        }

        impl Pane {
            pub const ALL: [Self; [$(Self::$pane),*].len()] = [$(Self::$pane),*];
        }
    };
}

panes! {
    World,
    About,
    Species,
    Parameters,
    Inspector,
    Plots,
    Log,
    Scenario,
    Scripts,
    Console,
    Reference,
    Profile,
    Genome,
    Genes,
    Family,
    Experiments,
    Trace,
    Pauses,
    Screen,
    Tables,
}
