//! The sounds that scripts can raise. Only the editor plays them.

use std::io::Cursor;
use std::sync::Arc;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::base::{Error, Result, Source, file_kind};

/// The editor synthesises each of these.
pub const BUILT_IN_SOUNDS: [&str; 12] =
    ["pop", "munch", "chime", "sour", "chirp", "cry", "thud", "zap", "fanfare", "lament", "wind", "music"];

const ADVICE: &str = "save it as WAV, Ogg Vorbis, FLAC or MP3, in mono or stereo";

/// A sound that scripts can raise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// What scripts call it.
    pub name: String,
    /// The file's name and contents, unless it is built in.
    pub file: Option<(String, Arc<[u8]>)>,
}

/// How much of a sound to decode.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Start,
    Whole,
}

impl Sound {
    pub(crate) fn read(name: &str, source: &Source) -> Result<Self> {
        let bytes = source.bytes();
        let is_mp3 = matches!(bytes[..], [0xFF, 0xE0..=0xFF, ..]);
        if !is_mp3 && ![&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"].iter().any(|mark| bytes.starts_with(mark)) {
            let error = match file_kind::of(&source.name, &bytes) {
                Some(kind) => file_kind::mismatch(&source.name, kind, "a sound that can be played"),
                None => Error::new(format!("`{}` is not a sound that can be played", source.name)),
            };
            return Err(error.note(ADVICE));
        }
        Ok(Self { name: name.to_owned(), file: Some((source.name.clone(), bytes.into())) })
    }

    /// Decodes its file as the editor would.
    pub(crate) fn check(&self, extent: Extent) -> Result<()> {
        let Some((name, bytes)) = &self.file else { return Ok(()) };
        decode(bytes.clone(), extent).map_err(|cause| {
            let is_played =
                |kind: &&str| ["WAV", "Ogg", "FLAC", "MP3"].iter().any(|known| kind.contains(known));
            let error = match file_kind::of_binary(name, bytes).filter(|kind| !is_played(kind)) {
                Some(kind) => file_kind::mismatch(name, kind, "a sound that can be played"),
                None => Error::new(format!("the sound `{name}` cannot be played: {cause}")),
            };
            error.note(ADVICE)
        })
    }
}

fn decode(bytes: Arc<[u8]>, extent: Extent) -> std::result::Result<(), &'static str> {
    const DAMAGED: &str = "it is damaged or cut short";
    const UNKNOWN_CODING: &str = "it is compressed in a way that is not read";

    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(|_| "it is damaged, or is not a sound")?;
    let track = reader.default_track(TrackType::Audio).ok_or(UNKNOWN_CODING)?;
    let (id, Some(CodecParameters::Audio(coding))) = (track.id, &track.codec_params) else {
        return Err(UNKNOWN_CODING);
    };
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(coding, &Default::default())
        .map_err(|_| UNKNOWN_CODING)?;

    let mut frames = 0;
    while (frames == 0 || extent == Extent::Whole)
        && let Some(packet) = reader.next_packet().map_err(|_| DAMAGED)?
    {
        if packet.track_id == id {
            let samples = decoder.decode(&packet).map_err(|_| DAMAGED)?;
            if samples.num_planes() > 2 {
                return Err("it has more than two channels");
            }
            frames += samples.frames();
        }
    }
    if frames == 0 { Err("it is empty") } else { Ok(()) }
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
