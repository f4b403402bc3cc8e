//! How a scenario asks to be shown and played. None of it changes a run.

use crate::scenario::{Backdrop, CameraKind, ClassTool, Click, ScreenItem, WindowAction, WindowOptions};
use crate::schema::{Color, DeclaredKey, Keys};
use crate::world::Blueprint;

/// A scenario's `window`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// Ticks a second.
    pub speed: Option<f64>,
    /// The tick at which playing pauses.
    pub pause_at: Option<u64>,
    /// The colour of the ground where there is no layer.
    pub ground: Option<Color>,
    /// What a click on an empty place does.
    pub click: Click,
    /// The camera of a 3D world.
    pub camera: CameraKind,
    /// The species that the camera follows, by its place in the model.
    pub follow: Option<usize>,
    /// From the camera to what it follows.
    pub distance: Option<f64>,
    /// Metrics that share a plot, by their places in the model.
    pub plots: Vec<Vec<usize>>,
    /// What is drawn behind a flat world.
    pub backdrop: Option<Backdrop>,
    /// What a class sees beside the world, from top to bottom.
    pub screen: Vec<ScreenItem>,
    /// What a class may use.
    pub tools: Vec<ClassTool>,
    /// Whether it opens on the class's screen, with only those tools.
    pub is_for_class: bool,
}

/// A key, or the four arrows, that a model uses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// As [`Command::Key`](crate::Command::Key) takes them: one name, or those of the four arrows.
    pub names: Vec<&'static str>,
    /// What a script says that it does.
    pub doc: String,
    /// Set if it is for the window, and no script hears it.
    pub action: Option<WindowAction>,
}

impl Window {
    pub(super) fn of(options: &WindowOptions) -> Self {
        Self {
            speed: options.speed,
            pause_at: options.pause_at,
            ground: options.ground,
            click: options.click,
            camera: options.camera,
            follow: options.follow,
            distance: options.distance,
            plots: options.plots.clone(),
            backdrop: options.backdrop,
            screen: options.screen.clone(),
            tools: options.tools.clone().unwrap_or(vec![ClassTool::Select, ClassTool::Rewind]),
            is_for_class: options.is_for_class,
        }
    }
}

impl Key {
    pub(super) fn all(blueprint: &Blueprint, window: &WindowOptions) -> Vec<Self> {
        let key = |keys: Keys, doc, action| Self { names: keys.names().collect(), doc, action };
        let declared = blueprint
            .keys()
            .into_iter()
            .filter(|key| !key.is_hidden)
            .map(|DeclaredKey { keys, doc, .. }| key(keys, doc, None));
        let bound = window.keys.iter().map(|&(keys, action)| key(keys, String::new(), Some(action)));
        declared.chain(bound).collect()
    }
}
