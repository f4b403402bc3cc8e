//! Reading what `look` and `keys` declare.

use super::declaration::positive;
use super::entry::Entry;
use crate::base::{Error, Result};
use crate::schema::{DeclaredKey, Image, Keys, Look, ModelName, Motion, Shape, Turn, Varying, parse_color};

pub fn look(entry: &Entry<'_>, warnings: &mut Vec<Error>) -> Result<Look> {
    entry.allow(
        "part of a look",
        &["shape", "image", "images", "turn", "tint", "color", "colors", "size", "model", "motion"],
    )?;
    let varies = |key| entry.get(key).is_some_and(|part| part.function().is_ok());
    let fixed = |key| entry.get(key).filter(|_| !varies(key));
    let varying = Varying {
        shape: varies("shape"),
        image: varies("image"),
        color: varies("color"),
        size: varies("size"),
    };
    let color = |color: &Entry<'_>| parse_color(&color.text()?).map_err(|error| error.at(color.site()));
    let items =
        |key| entry.read(key, |list| list.list().map(|_| list.items())).map(Option::unwrap_or_default);
    let image = |image: Entry<'_>| Ok(Image { name: image.text()?, site: image.site(), picture: None });
    let mut look = Look {
        shape: Shape::default(),
        images: fixed("image").into_iter().chain(items("images")?).map(image).collect::<Result<_>>()?,
        turn: entry.read("turn", turn)?,
        model: entry
            .read("model", |model| Ok(ModelName { name: model.text()?, site: model.site(), mesh: None }))?,
        motion: entry.read("motion", motion)?,
        tint: entry.read("tint", Entry::truth)?.unwrap_or(false),
        color: fixed("color").as_ref().map(color).transpose()?,
        colors: items("colors")?.iter().map(color).collect::<Result<_>>()?,
        size: fixed("size").as_ref().map(positive).transpose()?,
        varying,
    };
    if let Some(shape) = fixed("shape") {
        look.shape = Shape::parse(&shape.text()?)
            .map_err(|warning| warnings.push(warning.at(shape.site())))
            .unwrap_or_default();
    }
    if varying.image && look.images.is_empty() {
        return Err(entry
            .error("an `image` function needs `images`: the list of files that it chooses from")
            .note("as in images = { \"calm.svg\", \"angry.svg\" }"));
    }
    Ok(look)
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

pub fn keys(table: &Entry<'_>) -> Result<Vec<DeclaredKey>> {
    let key = |entry: &Entry<'_>| {
        let keys = Keys::named(entry.name()).map_err(|error| error.at(entry.site()))?;
        Ok(DeclaredKey {
            keys,
            doc: entry.text().map_err(|_| entry.wrong("a few words that say what it does"))?,
        })
    };
    let mut keys = table.entries()?.iter().map(key).collect::<Result<Vec<_>>>()?;
    keys.sort_by_key(|key| key.keys.0);
    Ok(keys)
}
