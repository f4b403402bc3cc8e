//! Reading what `look` declares.

use super::{Entry, positive};
use crate::base::{Error, Result};
use crate::schema::{Color, Image, Layout, Look, ModelName, Motion, Shape, Turn, Varying, parse_color};

const KEYS: [&str; 11] =
    ["shape", "image", "images", "turn", "tint", "color", "colors", "legend", "size", "model", "motion"];

pub fn read(entry: &Entry<'_>, layout: &Layout, warnings: &mut Vec<Error>) -> Result<Look> {
    entry.allow("part of a look", &KEYS)?;
    let varies = |key| entry.get(key).is_some_and(|part| part.function().is_ok());
    let fixed = |key| entry.get(key).filter(|_| !varies(key));
    let varying = Varying {
        shape: varies("shape"),
        image: varies("image"),
        color: varies("color"),
        size: varies("size"),
    };

    let listed_images = items(entry, "images")?;
    let mut look = Look {
        shape: Shape::default(),
        images: fixed("image").iter().chain(&listed_images).map(image).collect::<Result<_>>()?,
        turn: entry.read("turn", turn)?,
        model: entry.read("model", model)?,
        motion: entry.read("motion", motion)?,
        tint: entry.read("tint", Entry::truth)?.unwrap_or(false),
        color: None,
        color_field: None,
        colors: items(entry, "colors")?.iter().map(color).collect::<Result<_>>()?,
        legend: entry.read("legend", legend)?.unwrap_or_default(),
        size: fixed("size").as_ref().map(positive).transpose()?,
        varying,
    };

    if let Some(color) = fixed("color") {
        look.set_color(&color.text()?, layout).map_err(|error| error.at(color.site()))?;
    }
    if let Some(shape) = fixed("shape") {
        match Shape::parse(&shape.text()?) {
            Ok(known) => look.shape = known,
            Err(warning) => warnings.push(warning.at(shape.site())),
        }
    }
    if varying.image && look.images.is_empty() {
        return Err(entry
            .error("an `image` function needs `images`: the list of files that it chooses from")
            .note("as in images = { \"calm.svg\", \"angry.svg\" }"));
    }
    Ok(look)
}

/// The items of the list under a key, if there is one.
fn items<'a>(look: &Entry<'a>, key: &str) -> Result<Vec<Entry<'a>>> {
    let items = look.read(key, |list| list.list().map(|_| list.items().collect::<Vec<_>>()))?;
    Ok(items.unwrap_or_default())
}

fn color(entry: &Entry<'_>) -> Result<Color> {
    parse_color(&entry.text()?).map_err(|error| error.at(entry.site()))
}

fn legend(entry: &Entry<'_>) -> Result<Vec<(String, Color)>> {
    entry.entries()?.iter().map(|meaning| Ok((meaning.name().to_owned(), color(meaning)?))).collect()
}

fn image(entry: &Entry<'_>) -> Result<Image> {
    Ok(Image { name: entry.text()?, site: entry.site(), picture: None })
}

fn model(entry: &Entry<'_>) -> Result<ModelName> {
    Ok(ModelName { name: entry.text()?, site: entry.site(), mesh: None })
}

fn turn(entry: &Entry<'_>) -> Result<Turn> {
    match entry.text()?.as_str() {
        "flip" => Ok(Turn::Flip),
        "rotate" => Ok(Turn::Rotate),
        "none" => Ok(Turn::None),
        other => {
            Err(Error::new(format!("`turn` cannot be `{other}`")).suggest(other, ["flip", "rotate", "none"]))
        }
    }
}

fn motion(entry: &Entry<'_>) -> Result<Motion> {
    let name = entry.text()?;
    serde_json::from_value(name.as_str().into()).map_err(|_| {
        Error::new(format!("`motion` cannot be `{name}`")).suggest(&name, ["flap", "flutter", "swim", "none"])
    })
}
