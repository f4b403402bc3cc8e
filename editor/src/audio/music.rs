//! The built-in music: sixteen bars in D major, in three time, for harp, strings and flute.

use kira::sound::static_sound::StaticSoundData;

use super::instruments::{FLUTE, HARP, Note, Recording, STRINGS};

const BEAT: f32 = 0.72;
const BAR: f32 = 3.0 * BEAT;
const MAJOR: f32 = 4.0;
const MINOR: f32 = 3.0;

/// Each bar's root and third, then its tune: pitches, with their lengths in beats.
const BARS: [(f32, f32, &[[f32; 2]]); 16] = [
    (50.0, MAJOR, &[]),
    (43.0, MAJOR, &[]),
    (50.0, MAJOR, &[[78.0, 2.0], [81.0, 1.0]]),
    (45.0, MAJOR, &[[76.0, 3.0]]),
    (47.0, MINOR, &[[74.0, 1.5], [76.0, 0.5], [78.0, 1.0]]),
    (43.0, MAJOR, &[[71.0, 2.0], [74.0, 1.0]]),
    (52.0, MINOR, &[[79.0, 1.5], [78.0, 0.5], [76.0, 1.0]]),
    (45.0, MAJOR, &[[76.0, 3.0]]),
    (43.0, MAJOR, &[[83.0, 2.0], [81.0, 0.5], [79.0, 0.5]]),
    (50.0, MAJOR, &[[81.0, 2.0], [78.0, 1.0]]),
    (52.0, MINOR, &[[79.0, 1.0], [83.0, 1.0], [86.0, 1.0]]),
    (42.0, MINOR, &[[85.0, 2.0], [81.0, 1.0]]),
    (47.0, MINOR, &[[83.0, 1.5], [78.0, 0.5], [74.0, 1.0]]),
    (43.0, MAJOR, &[[79.0, 2.0], [78.0, 1.0]]),
    (45.0, MAJOR, &[[76.0, 1.5], [78.0, 0.5], [73.0, 1.0]]),
    (50.0, MAJOR, &[[74.0, 3.0]]),
];

pub fn compose() -> StaticSoundData {
    let mut recording = Recording::new(BAR * BARS.len() as f32);
    for (bar, (root, third, tune)) in (0u8..).zip(BARS) {
        let mut start = f32::from(bar) * BAR;
        for (step, above) in (0u8..).map(f32::from).zip([0.0, 7.0, 12.0, 12.0 + third, 19.0, 12.0 + third]) {
            recording.play(
                HARP,
                Note {
                    loudness: 0.5 - 0.03 * step,
                    side: 0.1 * step - 0.45,
                    ..Note::new(start + step * BEAT / 2.0, 2.0, root + above)
                },
            );
        }
        for (above, side) in [(0.0, 0.0), (12.0 + third, 0.5), (19.0, -0.5)] {
            recording.play(
                STRINGS,
                Note { loudness: 0.12, attack: 0.9, side, ..Note::new(start, 1.45 * BAR, root + above) },
            );
        }
        for &[pitch, beats] in tune {
            recording.play(
                FLUTE,
                Note {
                    loudness: 0.3,
                    attack: 0.07,
                    side: 0.25,
                    ..Note::new(start, 1.1 * beats * BEAT, pitch)
                },
            );
            start += beats * BEAT;
        }
    }
    recording.echo(0.75 * BEAT);
    recording.finish(0.5)
}
