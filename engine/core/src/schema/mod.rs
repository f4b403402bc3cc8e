//! What a script declares: fields, parameters, genes, body and look.

mod architecture;
mod choice_colors;
mod choices;
mod color;
mod digest;
mod display;
mod distribution;
mod draw;
mod field;
mod field_type;
mod gene;
mod keys;
mod look;
mod mesh;
mod naming;
mod param;
mod picture;
mod sound;

pub(crate) use architecture::MappedLocus;
pub use architecture::{Brain, DiploidGene, FEMALE, GeneticArchitecture, Locus, MALE, X};
pub use choice_colors::PALETTE;
pub use choices::Choices;
pub use color::{Color, Rgba, parse_color, parse_rgba};
pub(crate) use digest::Digest;
pub use display::Shown;
pub use distribution::{Distribution, FAMILIES, Family};
pub use draw::Draw;
pub use field::{Field, Layout, RESERVED_NAMES};
pub use field_type::FieldType;
pub(crate) use field_type::Storage;
pub use gene::{Gene, Mutation, Rate, Role};
pub use keys::{DeclaredKey, Keys};
pub use look::{Image, Look, ModelName, SHAPES, Shape, Turn, Varying};
pub use mesh::{Mesh, Motion, Vertex};
pub use naming::Naming;
pub use param::Param;
pub use picture::Picture;
pub use sound::{BUILT_IN_SOUNDS, Extent as SoundExtent, Heard, Sound};

/// How a species' `step` is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// One agent at a time, each seeing what earlier ones did.
    #[default]
    Sequential,
    /// On all cores. Each agent sees the others as they were, and changes only itself.
    Simultaneous,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub radius: f64,
    pub mass: f64,
    pub max_speed: f64,
    pub max_force: f64,
}

impl Default for Body {
    fn default() -> Self {
        Self { radius: 0.5, mass: 1.0, max_speed: 1.0, max_force: f64::INFINITY }
    }
}

/// The callbacks that the engine runs for one agent after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callback {
    Init,
    Step,
    Interact,
    Touch,
    /// One of the scenario's phases.
    Phase(usize),
}

impl Callback {
    pub const ALL: [Self; 4] = [Self::Init, Self::Step, Self::Interact, Self::Touch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Step => "step",
            Self::Interact => "interact",
            Self::Touch => "touch",
            Self::Phase(_) => "phases",
        }
    }
}

/// The callbacks of a rules script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Setup,
    BeforeTick,
    AfterTick,
    BeforeAgents,
}

impl Hook {
    pub const ALL: [Self; 4] = [Self::Setup, Self::BeforeTick, Self::AfterTick, Self::BeforeAgents];

    pub fn name(self) -> &'static str {
        ["setup", "before_tick", "after_tick", "before_agents"][self as usize]
    }
}

/// What a species' script declares, with the scenario's name for it and its overrides.
#[derive(Clone, Debug, Default)]
pub struct Species {
    pub name: String,
    pub naming: Naming,
    /// What a new agent's `vel` starts as, if not zero.
    pub velocity: Option<Draw>,
    pub look: Look,
    pub tags: Vec<String>,
    pub body: Body,
    pub params: Vec<Param>,
    pub layout: Layout,
    pub architecture: std::sync::Arc<GeneticArchitecture>,
    pub update: Update,
    pub callbacks: Vec<Callback>,
    /// The names under its `phases`, each with where it is written.
    pub phases: Vec<(String, crate::base::Site)>,
    pub keys: Vec<DeclaredKey>,
    pub has_display: bool,
    /// The spaces that its script is written for, by name. Empty if it does not say.
    pub spaces: Vec<String>,
}

impl Species {
    pub fn has(&self, callback: Callback) -> bool {
        self.callbacks.contains(&callback)
    }
}

/// What a scenario's rules script declares.
#[derive(Clone, Debug, Default)]
pub struct RulesDeclaration {
    pub layout: Layout,
    pub hooks: Vec<Hook>,
    pub functions: Vec<String>,
    pub keys: Vec<DeclaredKey>,
    pub has_display: bool,
}
