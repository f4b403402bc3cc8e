//! A stereo recording, and what can be played onto it.

use std::f32::consts::TAU;

use kira::sound::static_sound::StaticSoundData;
use kira::{Frame, Panning};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const RATE: f32 = 32_000.0;

/// Each partial's pitch against the note's, its strength, and how many times it halves in a second.
pub type Timbre = &'static [[f32; 3]];

pub const HARP: Timbre = &[[1.0, 1.0, 2.6], [2.0, 0.4, 4.5], [3.0, 0.16, 7.0], [4.0, 0.06, 11.0]];
pub const BELL: Timbre = &[[1.0, 1.0, 5.0], [2.76, 0.3, 10.0], [5.4, 0.1, 20.0]];
pub const FLUTE: Timbre = &[[1.0, 1.0, 0.3], [2.0, 0.16, 0.4], [3.0, 0.05, 0.6]];
pub const STRINGS: Timbre = &[[0.998, 0.6, 0.0], [1.002, 0.6, 0.0], [2.001, 0.2, 0.0], [2.997, 0.07, 0.0]];
pub const REED: Timbre = &[[1.0, 1.0, 2.0], [2.0, 0.5, 2.0], [3.0, 0.5, 3.0], [5.0, 0.25, 4.0]];
pub const DRUM: Timbre = &[[1.0, 1.0, 22.0], [1.6, 0.3, 40.0]];

/// Times are in seconds, and pitches are MIDI's: 69 is 440 Hz.
#[derive(Clone, Copy)]
pub struct Note {
    pub start: f32,
    pub length: f32,
    /// At its start and at its end.
    pub pitch: [f32; 2],
    pub loudness: f32,
    pub attack: f32,
    pub side: f32,
}

impl Note {
    pub fn new(start: f32, length: f32, pitch: f32) -> Self {
        Self { start, length, pitch: [pitch; 2], loudness: 1.0, attack: 0.004, side: 0.0 }
    }

    pub fn sliding_to(self, pitch: f32) -> Self {
        Self { pitch: [self.pitch[0], pitch], ..self }
    }

    /// Each frame's number and time, with an envelope that starts and ends at 0.
    fn frames(self) -> impl Iterator<Item = (usize, f32, f32)> {
        (0..(self.length * RATE) as usize).map(move |frame| {
            let time = frame as f32 / RATE;
            let envelope = (time / self.attack).min(1.0) * (3.0 * (1.0 - time / self.length)).min(1.0);
            ((self.start * RATE) as usize + frame, time, envelope * self.loudness)
        })
    }

    fn hertz(self, time: f32) -> f32 {
        440.0 * ((self.pitch[0] + (self.pitch[1] - self.pitch[0]) * time / self.length - 69.0) / 12.0).exp2()
    }
}

/// What runs past its end comes round to its start, so a loop has no seam.
pub struct Recording(Vec<Frame>);

impl Recording {
    pub fn new(seconds: f32) -> Self {
        Self(vec![Frame::ZERO; (seconds * RATE) as usize])
    }

    fn add(&mut self, frame: usize, sound: Frame) {
        let length = self.0.len();
        self.0[frame % length] += sound;
    }

    pub fn play(&mut self, timbre: Timbre, note: Note) {
        let sides = Frame::from_mono(1.0).panned(Panning(note.side));
        let mut partials: Vec<[f32; 4]> = timbre
            .iter()
            .map(|&[ratio, strength, decay]| [ratio, strength, (-decay / RATE).exp2(), 0.0])
            .collect();
        for (frame, time, envelope) in note.frames() {
            let step = note.hertz(time) / RATE;
            let mut sum = 0.0;
            for [ratio, strength, decay, phase] in &mut partials {
                sum += *strength * (*phase * TAU).sin();
                *strength *= *decay;
                *phase = (*phase + *ratio * step).fract();
            }
            self.add(frame, sides * (sum * envelope));
        }
    }

    /// Noise, without what lies much above the note's pitch.
    pub fn hiss(&mut self, note: Note) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(note.start.to_bits().into());
        let mut stages = [Frame::ZERO; 2];
        for (frame, time, envelope) in note.frames() {
            let openness = (TAU * note.hertz(time) / RATE).min(1.0);
            stages[0] +=
                (Frame::new(rng.random::<f32>() - 0.5, rng.random::<f32>() - 0.5) - stages[0]) * openness;
            stages[1] += (stages[0] - stages[1]) * openness;
            self.add(frame, stages[1] * (3.0 * envelope / openness.sqrt()));
        }
    }

    /// Adds echoes from alternate sides, for a sense of open air.
    pub fn echo(&mut self, delay: f32) {
        let dry = self.0.clone();
        for (repeat, strength) in [(1.0, 0.3), (2.07, 0.17), (3.19, 0.09)] {
            let swapped =
                |frame: &Frame| if repeat == 2.07 { *frame } else { Frame::new(frame.right, frame.left) };
            for (frame, sound) in dry.iter().enumerate() {
                self.add(frame + (delay * repeat * RATE) as usize, swapped(sound) * strength);
            }
        }
    }

    pub fn finish(self, peak: f32) -> StaticSoundData {
        let loudest = self.0.iter().map(|frame| frame.left.abs().max(frame.right.abs())).fold(1e-9, f32::max);
        let frames = self.0.into_iter().map(|frame| frame * (peak / loudest)).collect();
        StaticSoundData { sample_rate: RATE as u32, frames, settings: Default::default(), slice: None }
    }
}
