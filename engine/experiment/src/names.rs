//! Names in an experiment's file that can be checked only once the model is open.

use faunarium_base::{Error, Result, Site};
use faunarium_formats::yaml::At;

#[derive(Clone)]
pub struct Named {
    pub text: String,
    pub site: Site,
}

impl Named {
    /// Its place among the choices. `refusal` is as in "the model has no metric".
    pub fn position(&self, choices: &[impl AsRef<str>], refusal: &str) -> Result<usize> {
        choices.iter().position(|choice| choice.as_ref() == self.text).ok_or_else(|| {
            Error::new(format!("{refusal} `{}`", self.text))
                .at(self.site.clone())
                .suggest(&self.text, choices)
        })
    }
}

pub fn name(at: &At<'_>) -> Result<Option<Named>> {
    Ok(at.label()?.map(|text| Named { text, site: at.site() }))
}

/// Of a key that holds one or several.
pub fn names(at: &At<'_>) -> Result<Vec<Named>> {
    at.one_or_many().iter().map(|item| name(item)?.ok_or_else(|| item.wrong("a name"))).collect()
}
