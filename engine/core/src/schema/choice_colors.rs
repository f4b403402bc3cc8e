//! A look whose colour follows the choices of a field.

use super::{Color, Field, Layout, Look, parse_color};
use crate::base::{Error, Result};

/// Okabe and Ito's colours, which stay apart for colour-blind eyes.
pub const PALETTE: [Color; 7] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [240, 228, 66],
    [0, 114, 178],
];

impl Look {
    /// Takes what `color` says: a colour, or else the name of a field that has choices.
    pub fn set_color(&mut self, text: &str, layout: &Layout) -> Result<()> {
        (self.color, self.color_field, self.varying.color) = (None, None, false);
        match (parse_color(text), layout.position(text)) {
            (Ok(color), _) => self.color = Some(color),
            (Err(_), Some(index)) => {
                self.legend = self.legend_for(&layout.fields[index])?;
                self.color_field = Some(index);
            }
            (Err(error), None) => {
                let names: Vec<&str> = layout.names().collect();
                return Err(match crate::base::words::closest(text, &names) {
                    Some(near) => error.note(format!("to follow the choices of a field, write `{near}`")),
                    None => error,
                });
            }
        }
        Ok(())
    }

    /// A colour for each choice in turn: from `legend` by name, else from `colors` in order, else the usual one.
    fn legend_for(&self, field: &Field) -> Result<Vec<(String, Color)>> {
        let names = field.categories().map(|choices| choices.names()).ok_or_else(|| {
            Error::new(format!("`{}` has no choices for a colour to follow", field.name))
                .note("declare them, as in field(\"well\", { choices = { \"well\", \"sick\" } }), or give a function")
        })?;
        // A scenario may choose another field than the script did.
        let is_for_this = self.legend.iter().any(|(name, _)| names.contains(name));
        if let Some((stray, _)) = self.legend.iter().find(|(name, _)| is_for_this && !names.contains(name)) {
            let error =
                Error::new(format!("the legend has `{stray}`, which is not a choice of `{}`", field.name));
            return Err(error.suggest(stray, &names));
        }
        let color = |(index, name): (usize, String)| {
            let named = self.legend.iter().find(|(known, _)| *known == name).map(|entry| entry.1);
            (name, named.or(self.colors.get(index).copied()).unwrap_or_else(|| usual_color(index)))
        };
        Ok(names.into_iter().enumerate().map(color).collect())
    }
}

/// The palette, then its paler shades, then its darker.
fn usual_color(index: usize) -> Color {
    // Blue comes first, as the first choice is most often the state in which nothing has happened.
    let order = [1, 0, 2, 3, 4, 5, 6];
    PALETTE[order[index % order.len()]].map(|part| match index / PALETTE.len() % 3 {
        0 => part,
        1 => 128 + part / 2,
        _ => part / 2,
    })
}
