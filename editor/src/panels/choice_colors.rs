//! The colours of lines that stand for the choices of a field: those that the world has for them.

use faunarium::model::{Color, Model};

use crate::theme;

/// For lines of these choices. `species` are those that are measured.
pub fn choice_colors(model: &Model, species: &[usize], field: &str, choices: &[String]) -> Vec<Color> {
    let looks = || species.iter().map(|&id| &model.species[id].look);
    let own = |choice: &String| {
        let following =
            looks().filter(|look| look.color_field.as_deref().is_none_or(|followed| followed == field));
        following.flat_map(|look| &look.legend).find(|(name, _)| name == choice).map(|&(_, color)| color)
    };
    let own: Vec<Option<Color>> = choices.iter().map(own).collect();
    own.iter().copied().collect::<Option<_>>().unwrap_or_else(|| theme::distinct_colors(&own))
}
