//! Faunarium simulates living worlds: species are Lua scripts, and scenarios are YAML.
//!
//! ```
//! use faunarium::{Options, Session};
//!
//! let options = Options::new().seed(1).set("species.wolf.count=0");
//! let mut session = Session::open("wolf-sheep", &options)?;
//! for _ in 0..10 {
//!     session.step()?;
//! }
//! assert_eq!(session.metric("wolf")?, Some(0.0));
//! # Ok::<(), faunarium::Error>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/history.md"))]
struct ManualExamples;

mod base;
mod cli;
mod experiment;
mod genetics;
mod landscape;
mod query;
mod scenario;
mod scene;
mod schema;
mod script;
mod session;
mod space;
mod tick;
mod world;

pub use base::Error;
pub use session::{Agent, Command, Options, Reloaded, Replay, Session, Timeline};

/// What only our own programs need. Any of it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::random::{Stream, fresh_seed};
    pub use crate::base::{AtomicFile, Source, Value, words};
    pub use crate::cli::{main, profile_report};
    pub use crate::experiment::{Figure as SweepFigure, Folder, Plan, Summary, Tally, finish, sweep};
    pub use crate::genetics::{Life, Lineage};
    pub use crate::landscape::{LandscapeParams, Landscape, TREE_KINDS, Tree};
    pub use crate::scenario::{
        CameraKind, Click, Genome, Listed, REFERENCE, ReferenceEntry, Template, WindowAction, WindowOptions,
        built_in_scenarios, edited_yaml, flow, json_schema, listing, new_model, read_yaml, reference_page,
    };
    pub use crate::scene::{
        Animation, BARE_GROUND, ColorKey, Framing, PALETTE, Raster, Rasteriser, SMALLEST_PICTURE, Scene,
        Sprite, Whereabouts,
    };
    pub use crate::schema::{
        BUILT_IN_SOUNDS, Color, DeclaredKey, Draw, Field, FieldType, Figure, Heard, Keys, Mesh, Motion,
        Param, Picture, Rgba, SHAPES, Shown, Sound, Species, Turn, USUAL_SCALE, parse_color,
    };
    pub use crate::session::{ChangeKind, FileKind, Mark, ModelFile, Snapshot, Watcher, is_save};
    pub use crate::space::{Edges, SpaceKind, Tiling};
    pub use crate::world::{Blueprint, LogEntry, Setting, Settings};
}
