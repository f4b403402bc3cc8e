//! Reading `layers`.

use super::document::At;
use super::{function, spec, species, starts};
use crate::base::{Error, Result, Value};
use crate::schema::{Color, Draw, FieldType, RulesDeclaration};
use crate::world::{Layer, Rates};

/// What a cell or a group of cells already answers to.
const RESERVED: [&str; 8] = ["", "id", "pos", "x", "y", "z", "distance", "offset"];
const MOST_LAYERS: usize = 64;

pub fn resolve(spec: &spec::Scenario, at: &At<'_>, rules: &RulesDeclaration) -> Result<Vec<Layer>> {
    if spec.layers.iter().flatten().count() > MOST_LAYERS {
        return Err(at.error(format!("a scenario can have at most {MOST_LAYERS} layers")));
    }
    let nothing = spec::Layer::default();
    spec.layers
        .iter()
        .flatten()
        .map(|(name, layer)| resolve_one(layer.as_ref().unwrap_or(&nothing), &at.key(name), rules))
        .collect()
}

fn resolve_one(spec: &spec::Layer, at: &At<'_>, rules: &RulesDeclaration) -> Result<Layer> {
    if RESERVED.contains(&at.name) {
        return Err(Error::new(format!("a layer cannot be called `{}`", at.name))
            .at(at.key_site())
            .hint("every cell has one already"));
    }
    let min = spec.min.unwrap_or(f64::NEG_INFINITY);
    let max = at.key("max").number_that(|max| max >= min, "no less than `min`")?.unwrap_or(f64::INFINITY);
    let share = |key| at.key(key).number_that(|share| (0.0..=1.0).contains(&share), "a share from 0 to 1");
    let initial = match at.key("initial") {
        given if given.is_present() => {
            let draw = starts::draw(&given, FieldType::Number, 2)?;
            // Lowering `max` alone should not be an error, so only the type is checked.
            draw.checked("initial", FieldType::Number, f64::NEG_INFINITY, f64::INFINITY)
                .map_err(|error| given.locate(error))?
        }
        _ => Draw::Fixed(Value::Number(0.0)),
    };
    Ok(Layer {
        name: at.name.to_owned(),
        initial,
        min,
        max,
        rates: Rates {
            regrow: at.key("regrow").number()?.unwrap_or(0.0),
            decay: share("decay")?.unwrap_or(0.0),
            diffuse: share("diffuse")?.unwrap_or(0.0),
        },
        rule: function(&at.key("rule"), rules)?,
        timing: spec.when.unwrap_or_default(),
        colors: colors(&at.key("colors"))?,
    })
}

fn colors(at: &At<'_>) -> Result<Option<[Color; 2]>> {
    match at.one_or_many()[..] {
        [] => Ok(None),
        [low, high] => Ok(species::color(&low)?.zip(species::color(&high)?).map(<[Color; 2]>::from)),
        _ => Err(at.wrong("two colours, for the lowest and the highest value")),
    }
}
