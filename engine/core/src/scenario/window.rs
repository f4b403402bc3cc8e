//! Reading `window`: how a scenario would like to be shown. None of it changes a run.

use super::metrics::Metric;
use super::screen::{self, ScreenItem};
use super::spec::{self, Backdrop, CameraKind, ClassTool, Click, WindowAction};
use super::{looks, species_named};
use crate::base::{Error, Result};
use crate::formats::yaml::At;
use crate::schema::{Color, Keys};
use crate::world::Blueprint;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WindowOptions {
    /// Ticks a second.
    pub speed: Option<f64>,
    pub pause_at: Option<u64>,
    pub ground: Option<Color>,
    pub click: Click,
    pub camera: CameraKind,
    /// A species, by number.
    pub follow: Option<usize>,
    pub distance: Option<f64>,
    /// Metrics that share a plot, by number.
    pub plots: Vec<Vec<usize>>,
    pub keys: Vec<(Keys, WindowAction)>,
    pub backdrop: Option<Backdrop>,
    pub screen: Vec<ScreenItem>,
    pub tools: Option<Vec<ClassTool>>,
    pub is_for_class: bool,
}

pub fn resolve(
    spec: &spec::Scenario,
    at: &At<'_>,
    blueprint: &Blueprint,
    metrics: &[Metric],
) -> Result<WindowOptions> {
    let Some(window) = &spec.window else { return Ok(WindowOptions::default()) };
    let key = |(name, action): (&String, &WindowAction)| {
        let site = at.key("keys").key(name).key_site();
        let keys = Keys::named(name).map_err(|error| error.at(site.clone()))?;
        if keys.meets(blueprint.declared_keys()) {
            return Err(Error::new(format!("a script uses the key `{name}` already"))
                .at(site)
                .with_hint("choose another"));
        }
        Ok((keys, *action))
    };
    let plot = |at: &At<'_>| super::by_choice::metrics_named(at, metrics);
    let plots = at.key("plots").one_or_many().iter().map(plot).collect::<Result<_>>()?;
    Ok(WindowOptions {
        plots,
        backdrop: window.backdrop,
        screen: screen::resolve(&at.key("screen"), blueprint, metrics)?,
        tools: window.tools.clone(),
        is_for_class: window.class.unwrap_or(false),
        speed: at.key("speed").number_that(|speed| speed >= 0.01, "ticks a second, 0.01 or more")?,
        pause_at: window.pause_at,
        camera: window.camera.unwrap_or_default(),
        follow: window
            .follow
            .as_ref()
            .map(|name| species_named(name, blueprint).map_err(|error| error.at(at.key("follow").site())))
            .transpose()?,
        distance: at
            .key("distance")
            .number_that(|distance| (1e-3..=1e6).contains(&distance), "a distance above 0")?,
        ground: looks::color(&at.key("ground"))?,
        click: window.click.unwrap_or_default(),
        keys: window.keys.iter().flatten().map(key).collect::<Result<_>>()?,
    })
}
