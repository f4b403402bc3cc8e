//! Pictures joined into a GIF that loops.

use faunarium_base::{Error, Result};

use crate::Frame;

/// NeuQuant's sampling: 1 is the slowest and best, 30 the quickest.
const QUANTISER_SPEED: i32 = 20;
const MOST_BYTES: usize = 1 << 30;

/// Frames joined into a GIF that loops.
pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    frames_per_second: f64,
    frames: u32,
}

fn failed(error: gif::EncodingError) -> Error {
    Error::new(format!("the animation cannot be encoded: {error}"))
}

impl Animation {
    /// One with no frames yet, whose frames will have this width and height. It can show from 0.01 to 50 a second.
    pub fn new([width, height]: [u32; 2], frames_per_second: f64) -> Result<Self> {
        // Viewers slow anything quicker than two hundredths of a second down to ten.
        if !(0.01..=50.0).contains(&frames_per_second) {
            return Err(Error::new(format!(
                "a GIF shows from 0.01 to 50 frames a second, not {frames_per_second}"
            )));
        }
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, frames_per_second, frames: 0 })
    }

    /// A delay is whole hundredths of a second. Each makes up for the rounding of the last, so the speed is exact.
    fn next_delay(&mut self) -> u16 {
        let end_of = |frames: u32| (100.0 * f64::from(frames) / self.frames_per_second).round();
        let delay = end_of(self.frames + 1) - end_of(self.frames);
        self.frames += 1;
        delay as u16
    }

    /// Adds a frame at the end.
    pub fn add(&mut self, picture: &Frame) -> Result<()> {
        if self.encoder.get_ref().len() > MOST_BYTES {
            return Err(Error::new("the animation has grown past a gigabyte")
                .note("make it smaller, or draw fewer ticks"));
        }
        let [width, height] = picture.size().map(|side| side as u16);
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, &mut picture.rgba().to_vec(), QUANTISER_SPEED);
        frame.delay = self.next_delay();
        self.encoder.write_frame(&frame).map_err(failed)
    }

    /// The contents of its file.
    pub fn gif(self) -> Result<Vec<u8>> {
        self.encoder.into_inner().map_err(failed)
    }
}
