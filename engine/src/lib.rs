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
mod genetics;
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
    pub use crate::cli::main;
    pub use crate::scenario::{built_in_scenarios, json_schema};
    pub use crate::scene::{LayerImage, Scene, SpeciesLook, Sprite};
    pub use crate::schema::{Color, Shape};
    pub use crate::session::Watcher;
    pub use crate::space::{Edges, SpaceKind};
}
