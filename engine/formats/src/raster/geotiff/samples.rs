//! From a row of a strip or tile to numbers.

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Unsigned,
    Signed,
    Float,
}

/// How a row's samples are stored.
#[derive(Clone, Copy)]
pub struct Samples {
    pub format: Format,
    pub bits: usize,
    /// Samples of one pixel that lie together.
    pub interleaved: usize,
    /// 2 for differences of samples, and 3 for differences of the bytes of floats.
    pub predictor: u64,
    pub is_big_endian: bool,
}

impl Samples {
    pub fn are_supported(self) -> bool {
        let is_whole_bytes = matches!(self.bits, 8 | 16 | 32 | 64);
        let is_known = match self.format {
            Format::Unsigned => is_whole_bytes || (1..32).contains(&self.bits) && self.bits != 24,
            Format::Signed => is_whole_bytes,
            Format::Float => is_whole_bytes && self.bits > 8,
        };
        is_known && (self.predictor == 1 || is_whole_bytes && self.predictor <= 3)
    }

    /// Undoes the predictor, and leaves whole samples with their lowest byte first.
    pub fn restore(self, row: &mut [u8], spare: &mut Vec<u8>) {
        let width = self.bits / 8;
        if self.predictor == 3 {
            accumulate::<1>(row, self.interleaved);
            row.clone_into(spare);
            return match width {
                2 => interleave::<2>(spare, row),
                4 => interleave::<4>(spare, row),
                8 => interleave::<8>(spare, row),
                _ => {}
            };
        }
        if self.is_big_endian && matches!(self.bits, 16 | 32 | 64) {
            row.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
        match (self.predictor, width) {
            (2, 1) => accumulate::<1>(row, self.interleaved),
            (2, 2) => accumulate::<2>(row, self.interleaved),
            (2, 4) => accumulate::<4>(row, self.interleaved),
            (2, 8) => accumulate::<8>(row, self.interleaved),
            _ => {}
        }
    }

    /// Reads one sample of each pixel of a restored row.
    pub fn convert(self, row: &[u8], sample: usize, values: &mut [f64]) {
        let picked = Picked { row, sample, interleaved: self.interleaved, values };
        match (self.format, self.bits) {
            (Format::Float, 16) => picked.each(|bytes| half(u16::from_le_bytes(bytes))),
            (Format::Float, 32) => picked.each(|bytes| f32::from_le_bytes(bytes).into()),
            (Format::Float, _) => picked.each(f64::from_le_bytes),
            (Format::Signed, 8) => picked.each(|bytes| i8::from_le_bytes(bytes).into()),
            (Format::Signed, 16) => picked.each(|bytes| i16::from_le_bytes(bytes).into()),
            (Format::Signed, 32) => picked.each(|bytes| i32::from_le_bytes(bytes).into()),
            (Format::Signed, _) => picked.each(|bytes| i64::from_le_bytes(bytes) as f64),
            (Format::Unsigned, 8) => picked.each(|bytes| u8::from_le_bytes(bytes).into()),
            (Format::Unsigned, 16) => picked.each(|bytes| u16::from_le_bytes(bytes).into()),
            (Format::Unsigned, 32) => picked.each(|bytes| u32::from_le_bytes(bytes).into()),
            (Format::Unsigned, 64) => picked.each(|bytes| u64::from_le_bytes(bytes) as f64),
            (Format::Unsigned, bits) => picked.packed(bits),
        }
    }
}

/// One band of a row, and where its numbers go.
struct Picked<'a> {
    row: &'a [u8],
    sample: usize,
    interleaved: usize,
    values: &'a mut [f64],
}

impl Picked<'_> {
    fn each<const WIDTH: usize>(self, number: impl Fn([u8; WIDTH]) -> f64) {
        let samples = self.row.as_chunks::<WIDTH>().0;
        let store = |(value, &bytes): (&mut f64, &[u8; WIDTH])| *value = number(bytes);
        // With no stride, the loop becomes vector instructions.
        match self.interleaved {
            1 => self.values.iter_mut().zip(samples).for_each(store),
            step => self.values.iter_mut().zip(samples[self.sample..].iter().step_by(step)).for_each(store),
        }
    }

    /// Samples that are not whole bytes, with the highest bit first.
    fn packed(self, bits: usize) {
        let bit = |index: usize| u32::from(self.row[index / 8] >> (7 - index % 8) & 1);
        for (pixel, value) in self.values.iter_mut().enumerate() {
            let first = (pixel * self.interleaved + self.sample) * bits;
            *value = (first..first + bits).fold(0, |number, index| number << 1 | bit(index)).into();
        }
    }
}

/// Turns differences between pixels into values.
fn accumulate<const WIDTH: usize>(row: &mut [u8], interleaved: usize) {
    let samples = row.as_chunks_mut::<WIDTH>().0;
    let add = |total: u64, sample: &mut [u8; WIDTH]| {
        let mut wide = [0; 8];
        wide[..WIDTH].copy_from_slice(sample);
        let total = total.wrapping_add(u64::from_le_bytes(wide));
        sample.copy_from_slice(&total.to_le_bytes()[..WIDTH]);
        total
    };
    if interleaved == 1 {
        samples.iter_mut().fold(0, add);
        return;
    }
    for first in 0..interleaved {
        samples[first..].iter_mut().step_by(interleaved).fold(0, add);
    }
}

/// The floating-point predictor stores all the highest bytes first.
fn interleave<const WIDTH: usize>(planes: &[u8], row: &mut [u8]) {
    let samples = row.as_chunks_mut::<WIDTH>().0;
    let count = samples.len();
    let planes: [&[u8]; WIDTH] = std::array::from_fn(|byte| &planes[(WIDTH - 1 - byte) * count..][..count]);
    for (index, sample) in samples.iter_mut().enumerate() {
        *sample = std::array::from_fn(|byte| planes[byte][index]);
    }
}

/// A float of 16 bits.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, f64::from(bits & 1023));
    let size = match exponent {
        0 => 2.0 * fraction,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * f64::from(1_u32 << exponent),
    } / f64::from(1 << 25);
    if bits >> 15 == 1 { -size } else { size }
}
