//! The built-in sounds.

use kira::sound::static_sound::StaticSoundData;

use super::instruments::{BELL, DRUM, FLUTE, HARP, Note, REED, Recording, Timbre};

fn played(timbre: Timbre, peak: f32, notes: impl IntoIterator<Item = Note> + Clone) -> StaticSoundData {
    let mut recording = Recording::new(
        notes.clone().into_iter().map(|note| note.start + note.length).fold(0.0, f32::max) + 0.01,
    );
    for note in notes {
        recording.play(timbre, note);
    }
    recording.finish(peak)
}

/// Notes one after another, each of which rings for `length`.
fn run(pitches: &[f32], gap: f32, length: f32) -> Vec<Note> {
    (0u8..).zip(pitches).map(|(number, &pitch)| Note::new(f32::from(number) * gap, length, pitch)).collect()
}

pub fn built_in(name: &str) -> Option<StaticSoundData> {
    Some(match name {
        "pop" => played(DRUM, 0.3, [Note::new(0.0, 0.12, 72.0).sliding_to(91.0)]),
        "chime" => played(BELL, 0.25, run(&[86.0, 93.0], 0.07, 0.7)),
        "sour" => played(
            REED,
            0.3,
            [Note::new(0.0, 0.35, 55.0).sliding_to(48.0), Note::new(0.0, 0.35, 55.7).sliding_to(48.9)],
        ),
        "chirp" => {
            played(FLUTE, 0.2, run(&[96.0, 98.0], 0.1, 0.07).into_iter().map(|note| note.sliding_to(103.0)))
        }
        "cry" => played(
            REED,
            0.3,
            [
                Note::new(0.0, 0.09, 84.0).sliding_to(91.0),
                Note { attack: 0.03, ..Note::new(0.05, 0.5, 91.0) }.sliding_to(80.0),
            ],
        ),
        "thud" => played(DRUM, 0.55, [Note::new(0.0, 0.25, 50.0).sliding_to(30.0)]),
        "zap" => played(
            REED,
            0.3,
            [0.0, 7.0].map(|above| Note::new(0.0, 0.6, 50.0 + above).sliding_to(86.0 + above)),
        ),
        "fanfare" => played(HARP, 0.45, run(&[62.0, 66.0, 69.0, 74.0, 78.0], 0.11, 1.4)),
        "lament" => played(HARP, 0.45, run(&[71.0, 69.0, 66.0, 62.0, 59.0, 47.0], 0.3, 1.8)),
        "munch" => {
            let mut recording = Recording::new(0.2);
            for bite in run(&[100.0, 94.0], 0.1, 0.06) {
                recording.hiss(bite.sliding_to(80.0));
            }
            recording.finish(0.3)
        }
        "wind" => {
            let mut recording = Recording::new(12.0);
            for (gust, [from, to]) in (0u8..).zip([
                [66.0, 74.0],
                [76.0, 68.0],
                [64.0, 71.0],
                [70.0, 79.0],
                [75.0, 65.0],
                [68.0, 72.0],
            ]) {
                recording
                    .hiss(Note { attack: 2.0, ..Note::new(2.0 * f32::from(gust), 6.0, from) }.sliding_to(to));
            }
            recording.finish(0.6)
        }
        "music" => super::music::compose(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_built_in_sound_is_audible_and_ends_where_it_began() {
        let model = faunarium::model::Model::open("life", &Default::default()).unwrap();
        assert!(!model.sounds.is_empty());
        for name in model.sounds.iter().map(|sound| &sound.name) {
            let samples: Vec<f32> =
                super::built_in(name).expect(name).frames.iter().map(|frame| frame.left).collect();
            let level =
                (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt();
            let steepest = samples.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max);
            assert!((0.02..0.3).contains(&level), "{name}: {level}");
            assert!((samples[0] - samples[samples.len() - 1]).abs() < steepest / 2.0, "{name} would click");
        }
    }
}
