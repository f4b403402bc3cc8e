//! Reading `sounds`.

use super::{Loader, Request};
use crate::base::Result;
use crate::formats::yaml::At;
use crate::schema::{BUILT_IN_SOUNDS, Sound, SoundExtent};

/// Every built-in sound, then the scenario's own. One with a built-in's name takes its place.
pub fn resolve(at: &At<'_>, loader: &mut Loader<'_>) -> Result<Vec<Sound>> {
    let mut sounds: Vec<Sound> =
        BUILT_IN_SOUNDS.iter().map(|&name| Sound { name: name.into(), file: None }).collect();
    for (name, entry) in at.entries()? {
        let file = entry.text()?.ok_or_else(|| entry.wrong("the name of a sound file"))?;
        let source = loader.fetch(Request::Asset { name: file.to_owned(), from: String::new() });
        let sound =
            source.and_then(|source| Sound::read(name, &source)).map_err(|error| error.at(entry.site()))?;
        // No sound changes a run, so one that is broken does not stop it.
        if let Err(warning) = sound.check(SoundExtent::Start) {
            entry.warn(warning);
        }
        match sounds.iter_mut().find(|known| known.name == name) {
            Some(built_in) => *built_in = sound,
            None => sounds.push(sound),
        }
    }
    Ok(sounds)
}
