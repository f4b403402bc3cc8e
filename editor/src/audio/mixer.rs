//! Placing sounds around the listener, and mixing them without clipping.

use std::collections::HashMap;
use std::io::Cursor;
use std::time::Duration;

use faunarium::model::Sound;
use glam::{DVec3, Vec3};
use kira::backend::Backend;
use kira::effect::Effect;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Tween};

/// Events at once. Any more are left out.
const VOICES: usize = 32;
const MAX_LOOPS: usize = 8;
const CEILING: f32 = 0.9;
/// Seconds in which the limiter lets go.
const RELEASE: f32 = 0.25;
const FADE: Tween = Tween {
    duration: Duration::from_millis(150),
    start_time: kira::StartTime::Immediate,
    easing: kira::Easing::Linear,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listener {
    pub place: DVec3,
    pub right: Vec3,
    /// Within this distance a sound is at its loudest. Beyond, it falls off in proportion.
    pub reach: f32,
}

pub type Event = (usize, Option<[f64; 3]>);

/// What is to be heard from now on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cue {
    pub listener: Listener,
    /// Each sound that is played once, with its place if it has one.
    pub events: Vec<Event>,
    /// Each sound that goes on, with its volume and pitch.
    pub loops: Vec<(usize, f64, f64)>,
    pub volume: f32,
}

/// A model's sounds, by number. A built-in one is synthesised when it is first played.
#[derive(Default)]
pub struct SoundLibrary(Vec<(Sound, Option<StaticSoundData>)>);

impl SoundLibrary {
    /// Says what is wrong with each new file that cannot be played.
    pub fn load(&mut self, sounds: &[Sound]) -> Vec<String> {
        let mut old = std::mem::take(&mut self.0);
        let mut problems = Vec::new();
        for sound in sounds {
            let known = old.iter().position(|(known, _)| known == sound).map(|index| old.swap_remove(index));
            self.0.push(known.unwrap_or_else(|| {
                let decoded = sound.file.as_ref().and_then(|(name, bytes)| {
                    let decoded = StaticSoundData::from_cursor(Cursor::new(bytes.clone()));
                    decoded
                        .map_err(|error| {
                            problems
                                .push(format!("`{name}` cannot be played: {error}. Save it again as a WAV."))
                        })
                        .ok()
                });
                (sound.clone(), decoded.filter(|data| data.num_frames() > 0))
            }));
        }
        problems
    }

    fn get(&mut self, number: usize) -> Option<StaticSoundData> {
        let (sound, data) = self.0.get_mut(number)?;
        if data.is_none() && sound.file.is_none() {
            *data = super::synth::built_in(&sound.name);
        }
        data.clone()
    }
}

pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    loops: HashMap<usize, StaticSoundHandle>,
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend> Mixer<B> {
    pub fn new(backend_settings: B::Settings) -> Option<Self> {
        let main_track_builder = MainTrackBuilder::new()
            .sound_capacity(2 * VOICES)
            .with_built_effect(Box::new(Limiter { gain: 1.0 }));
        let settings = AudioManagerSettings {
            capacities: Default::default(),
            main_track_builder,
            internal_buffer_size: 128,
            backend_settings,
        };
        Some(Self { manager: AudioManager::new(settings).ok()?, loops: HashMap::new() })
    }

    pub fn is_silent(&mut self) -> bool {
        self.manager.main_track().num_sounds() == 0
    }

    pub fn play(&mut self, library: &mut SoundLibrary, cue: &Cue) {
        self.manager.main_track().set_volume(decibels(cue.volume), FADE);
        let loops = &cue.loops[..if cue.volume > 0.0 { cue.loops.len().min(MAX_LOOPS) } else { 0 }];
        for (_, mut ended) in
            self.loops.extract_if(|number, _| loops.iter().all(|wanted| wanted.0 != *number))
        {
            ended.stop(FADE);
        }
        for &(number, volume, pitch) in loops {
            if !self.loops.contains_key(&number) {
                let started = library
                    .get(number)
                    .and_then(|data| self.manager.play(data.loop_region(..).volume(Decibels::SILENCE)).ok());
                self.loops.extend(started.map(|handle| (number, handle)));
            }
            if let Some(handle) = self.loops.get_mut(&number) {
                handle.set_volume(decibels(volume as f32), FADE);
                handle.set_playback_rate(pitch, FADE);
            }
        }
        let mut events: Vec<_> =
            cue.events.iter().map(|&(sound, place)| (sound, cue.listener.volume_and_pan(place))).collect();
        events.sort_by(|(_, [a, _]), (_, [b, _])| b.total_cmp(a));
        let room = (VOICES + self.loops.len()).saturating_sub(self.manager.main_track().num_sounds());
        for (number, [loudness, side]) in events.into_iter().take(room) {
            let _ = library
                .get(number)
                .map(|data| self.manager.play(data.volume(decibels(loudness)).panning(side)));
        }
    }
}

impl Listener {
    /// How loud a sound is, and from -1 to 1, how far to the right.
    fn volume_and_pan(&self, place: Option<[f64; 3]>) -> [f32; 2] {
        let offset = place.map_or(Vec3::ZERO, |place| (DVec3::from(place) - self.place).as_vec3());
        let distance = offset.length().max(self.reach).max(1e-9);
        [if place.is_some() { self.reach / distance } else { 1.0 }, 0.9 * offset.dot(self.right) / distance]
            .map(|part| if part.is_finite() { part } else { 0.0 })
    }
}

/// Turns everything down at once when it would pass the ceiling, and back up slowly.
struct Limiter {
    gain: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], seconds: f64, _: &kira::info::Info<'_>) {
        for frame in frames {
            let allowed = CEILING / frame.left.abs().max(frame.right.abs());
            self.gain = (self.gain + (1.0 - self.gain) * seconds as f32 / RELEASE).min(allowed);
            *frame *= self.gain;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use kira::backend::Renderer;

    use super::*;

    const RATE: u32 = 44_100;

    struct Offline(Option<Renderer>);

    impl Backend for Offline {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            Ok((Self(None), RATE))
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
            self.0 = Some(renderer);
            Ok(())
        }
    }

    fn sound_in(file: &str, contents: Vec<u8>) -> Sound {
        let mut sound = faunarium::model::Model::open("life", &Default::default()).unwrap().sounds.remove(0);
        sound.file = Some((file.into(), contents.into()));
        sound
    }

    /// A second of a loud sine, as a user's WAV file.
    fn tone(hertz: u32) -> Sound {
        let samples = (0..RATE).flat_map(|n| {
            ((30_000.0 * (TAU * (hertz * n % RATE) as f32 / RATE as f32).sin()) as i16).to_le_bytes()
        });
        let numbers = [16, 0x0001_0001, RATE, 2 * RATE, 0x0010_0002].map(u32::to_le_bytes).concat();
        let header = [
            b"RIFF",
            &(36 + 2 * RATE).to_le_bytes()[..],
            b"WAVEfmt ",
            &numbers,
            b"data",
            &(2 * RATE).to_le_bytes(),
        ]
        .concat();
        sound_in("tone.wav", header.into_iter().chain(samples).collect())
    }

    /// The left and right channels, from 0.25 s after the last cue, for half a second.
    fn rendered(sounds: &[Sound], cues: &[Cue]) -> [Vec<f32>; 2] {
        let mut mixer = Mixer::<Offline>::new(()).unwrap();
        let mut library = SoundLibrary::default();
        assert!(library.load(sounds).is_empty());
        let mut samples = vec![0.0; 3 * RATE as usize / 2];
        for cue in cues {
            mixer.play(&mut library, cue);
            let renderer = mixer.manager.backend_mut().0.as_mut().unwrap();
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
            assert!(samples.iter().all(|sample| sample.abs() < 0.95), "it clips");
        }
        [0, 1].map(|side| samples[RATE as usize / 2 + side..].iter().step_by(2).copied().collect())
    }

    fn amplitude(samples: &[f32], hertz: u32) -> f32 {
        let turned = samples.iter().zip(0..).map(|(&sample, n)| {
            glam::Vec2::from_angle(TAU * (hertz * n % RATE) as f32 / RATE as f32) * sample
        });
        2.0 * turned.sum::<glam::Vec2>().length() / samples.len() as f32
    }

    fn cue(events: Vec<Event>) -> Cue {
        Cue {
            listener: Listener { place: DVec3::ZERO, right: Vec3::Y, reach: 10.0 },
            events,
            loops: Vec::new(),
            volume: 1.0,
        }
    }

    #[test]
    fn sixteen_events_and_two_loops_at_once_are_all_heard_alike_with_no_clipping() {
        let pitches: Vec<u32> = (0..18).map(|n| 300 + 106 * n + 2 * n * n).collect();
        let sounds: Vec<Sound> = pitches.iter().map(|&hertz| tone(hertz)).collect();
        let events = (0..16).map(|sound| (sound, Some([5.0, 0.0, 0.0]))).collect();
        let [left, _] =
            rendered(&sounds, &[Cue { loops: vec![(16, 1.0, 1.0), (17, 1.0, 1.0)], ..cue(events) }]);
        let levels: Vec<f32> = pitches.iter().map(|&hertz| amplitude(&left, hertz)).collect();
        assert!(
            levels.iter().all(|level| *level > 0.9 / 18.0 * 0.9 && (level / levels[0] - 1.0).abs() < 0.1),
            "{levels:?}"
        );
        assert!(amplitude(&left, 350) < levels[0] / 20.0, "what was not played is not heard");
    }

    #[test]
    fn a_sound_on_the_left_is_louder_on_the_left_and_fades_with_distance() {
        let heard_from =
            |place| rendered(&[tone(440)], &[cue(vec![(0, Some(place))])]).map(|side| amplitude(&side, 440));
        let ([left, right], [far_left, _], mirrored) =
            (heard_from([0.0, -20.0, 0.0]), heard_from([0.0, -80.0, 0.0]), heard_from([0.0, 20.0, 0.0]));
        assert!(left > 3.0 * right && (left / far_left - 4.0).abs() < 0.05);
        assert!((mirrored[0] - right).abs() < 1e-3 && (mirrored[1] - left).abs() < 1e-3);
    }

    #[test]
    fn a_loop_follows_its_pitch_and_ends_when_it_is_dropped_or_muted() {
        let looping = Cue { loops: vec![(0, 0.5, 1.5)], ..cue(Vec::new()) };
        let level =
            |last: Cue| amplitude(&rendered(&[tone(440)], &[looping.clone(), looping.clone(), last])[0], 660);
        assert!((level(looping.clone()) - 0.5 * 30_000.0 / 32_768.0).abs() < 0.01);
        assert_eq!([level(cue(Vec::new())), level(Cue { volume: 0.0, ..looping.clone() })], [0.0; 2]);
    }

    #[test]
    fn a_damaged_file_is_named_once() {
        let mut library = SoundLibrary::default();
        let sounds = [sound_in("a.wav", b"RIFF??".into())];
        assert!(
            library.load(&sounds)[0].contains("`a.wav` cannot be played") && library.load(&sounds).is_empty()
        );
    }
}
