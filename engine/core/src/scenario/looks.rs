//! Reading a species' `look`, and loading its images and model.

use std::sync::Arc;

use super::{Loader, Request, spec};
use crate::base::{Error, Result};
use crate::formats::yaml::At;
use crate::schema::{Color, Image, Look, Mesh, ModelName, Picture, Rgba, Shape, Species, parse_rgba};

pub fn rgba(at: &At<'_>) -> Result<Option<Rgba>> {
    if at.is_blank() {
        return Err(at
            .error("this colour is missing")
            .with_hint("put it in quotes: in YAML, # starts a comment"));
    }
    at.text()?.map(|text| parse_rgba(text).map_err(|error| error.at(at.site()))).transpose()
}

pub fn color(at: &At<'_>) -> Result<Option<Color>> {
    Ok(rgba(at)?.map(|[red, green, blue, _]| [red, green, blue]))
}

/// `script` is the name of the species' file, beside which its images are looked for first.
pub fn resolve(
    at: &At<'_>,
    Species { look, layout, .. }: &mut Species,
    script: &str,
    loader: &mut Loader<'_>,
    warnings: &mut Vec<Error>,
) -> Result<()> {
    let mut from = script;
    if let Some(name) = at.key("shape").text()? {
        look.shape = Shape::parse(name)
            .map_err(|warning| warnings.push(at.key("shape").locate(warning)))
            .unwrap_or_default();
        (look.varying.shape, look.varying.image, look.turn) = (false, false, None);
        look.images.clear();
        look.model = None;
    }
    if let Some(name) = at.key("image").text()? {
        look.images = vec![Image { name: name.to_owned(), site: at.key("image").site(), picture: None }];
        (look.varying.shape, look.varying.image, from) = (false, false, "");
    }
    if let Some(name) = at.key("color").text()?.filter(|name| layout.field(name).is_some()) {
        look.set_color(name, layout).map_err(|error| error.at(at.key("color").site()))?;
    } else if let Some(color) = color(&at.key("color"))? {
        (look.color, look.varying.color) = (Some(color), false);
        if look.color_field.take().is_some() {
            look.legend.clear();
        }
    }
    if let Some(size) = at.key("size").number_that(|size| size > 0.0, "a number above 0")? {
        (look.size, look.varying.size) = (Some(size), false);
    }
    if let Some(spec) = at.parse::<Option<spec::Look>>()? {
        (look.turn, look.tint) = (spec.turn.or(look.turn), spec.tint.unwrap_or(look.tint));
        look.motion = spec.motion.or(look.motion);
    }
    let named = at.key("model").text()?.map(|name| ModelName {
        name: name.to_owned(),
        site: at.key("model").site(),
        mesh: None,
    });
    let model_from = if named.is_some() { "" } else { script };
    look.model = named.or(look.model.take());
    load_files(look, [from, model_from], loader, warnings)
}

/// The images, and then the model, are each named by a script, or with no name, by the scenario.
pub fn load_files(
    look: &mut Look,
    [images_from, model_from]: [&str; 2],
    loader: &mut Loader<'_>,
    warnings: &mut Vec<Error>,
) -> Result<()> {
    for image in &mut look.images {
        let placed = |error: Error| error.at(image.site.clone());
        let request = Request::Image { name: image.name.clone(), from: images_from.to_owned() };
        let source = loader.fetch(request).map_err(placed)?;
        let picture = Picture::read(&source).map_err(placed)?;
        warnings.extend(Picture::parts_left_out(&source).map(placed));
        image.picture = Some(Arc::new(picture));
    }
    if let Some(model) = &mut look.model {
        let placed = |error: Error| error.at(model.site.clone());
        let (mesh, left_out) = mesh(&model.name, model_from, loader).map_err(placed)?;
        warnings.extend(left_out.into_iter().map(placed));
        model.mesh = Some(Arc::new(mesh));
    }
    Ok(())
}

fn mesh(name: &str, from: &str, loader: &mut Loader<'_>) -> Result<(Mesh, Vec<Error>)> {
    let mut fetch = |name: String| loader.fetch(Request::Asset { name, from: from.to_owned() });
    let folder = &name[..name.rfind('/').map_or(0, |end| end + 1)];
    Mesh::read(&*fetch(name.to_owned())?, &mut |beside| {
        Ok(fetch(format!("{folder}{}", beside.trim_start_matches("./")))?.bytes())
    })
}
