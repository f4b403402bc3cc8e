//! Reading `window`: how a scenario would like to be shown. None of it changes a run.

use super::document::At;
use super::looks;
use super::spec::{self, Click, WindowAction};
use crate::base::{Error, Result};
use crate::schema::{Color, Keys};
use crate::world::Blueprint;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WindowWishes {
    /// Ticks a second.
    pub speed: Option<f64>,
    pub pause_at: Option<u64>,
    pub ground: Option<Color>,
    pub click: Click,
    pub keys: Vec<(Keys, WindowAction)>,
}

pub fn resolve(spec: &spec::Scenario, at: &At<'_>, blueprint: &Blueprint) -> Result<WindowWishes> {
    let Some(window) = &spec.window else { return Ok(WindowWishes::default()) };
    let key = |(name, action): (&String, &WindowAction)| {
        let site = at.key("keys").key(name).key_site();
        let keys = Keys::named(name).map_err(|error| error.at(site.clone()))?;
        if keys.meets(blueprint.declared_keys()) {
            return Err(Error::new(format!("a script uses the key `{name}` already"))
                .at(site)
                .hint("choose another"));
        }
        Ok((keys, *action))
    };
    Ok(WindowWishes {
        speed: at.key("speed").number_that(|speed| speed >= 0.01, "ticks a second, 0.01 or more")?,
        pause_at: window.pause_at,
        ground: looks::color(&at.key("ground"))?,
        click: window.click.unwrap_or_default(),
        keys: window.keys.iter().flatten().map(key).collect::<Result<_>>()?,
    })
}
