//! The sounds that scripts can raise. Only the editor plays them.

use std::sync::Arc;

use crate::base::{Error, Result, Source};

/// The editor synthesises each of these.
pub const BUILT_IN_SOUNDS: [&str; 12] =
    ["pop", "munch", "chime", "sour", "chirp", "cry", "thud", "zap", "fanfare", "lament", "wind", "music"];

/// A sound that scripts can raise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// What scripts call it.
    pub name: String,
    /// The file's name and contents, unless it is built in.
    pub file: Option<(String, Arc<[u8]>)>,
}

impl Sound {
    pub(crate) fn read(name: &str, source: &Source) -> Result<Self> {
        let bytes = source.bytes();
        let is_mp3 = matches!(bytes[..], [0xFF, 0xE0..=0xFF, ..]);
        if !is_mp3 && ![&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|mark| bytes.starts_with(mark)) {
            return Err(Error::new(format!("`{}` is not a sound that can be played", source.name))
                .note("save it as WAV, Ogg Vorbis, FLAC or MP3"));
        }
        Ok(Self { name: name.to_owned(), file: Some((source.name.clone(), bytes.into())) })
    }
}

/// A sound that a script has raised.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// A place among the model's sounds.
    pub sound: usize,
    /// With none, it is heard alike everywhere.
    pub place: Option<[f64; 3]>,
}
