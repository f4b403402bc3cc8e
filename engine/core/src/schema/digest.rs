//! Feeding numbers and text to the hash of a world.

use xxhash_rust::xxh3::Xxh3;

use crate::base::Vec3;

/// Gathers bytes into long runs, which hash several times faster than single numbers.
#[derive(Default)]
pub struct Digest {
    hasher: Xxh3,
    pending: Vec<u8>,
}

impl Digest {
    pub fn finish(mut self) -> u64 {
        self.hasher.update(&self.pending);
        self.hasher.digest()
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.pending.push(byte);
    }

    #[inline]
    pub fn whole(&mut self, number: u64) {
        if self.pending.len() >= 16 * 1024 {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
        self.pending.extend_from_slice(&number.to_le_bytes());
    }

    #[inline]
    pub fn number(&mut self, number: f64) {
        // Adding zero turns -0 into 0.
        self.whole((number + 0.0).to_bits());
    }

    /// The same as `number` for each, but with vector instructions.
    pub fn numbers(&mut self, numbers: &[f64]) {
        let mut bytes = [[0; 8]; 512];
        self.hasher.update(&self.pending);
        self.pending.clear();
        for part in numbers.chunks(bytes.len()) {
            for (bytes, number) in bytes.iter_mut().zip(part) {
                *bytes = (number + 0.0).to_le_bytes();
            }
            self.hasher.update(bytes[..part.len()].as_flattened());
        }
    }

    pub fn vector(&mut self, vector: Vec3) {
        vector.to_array().into_iter().for_each(|part| self.number(part));
    }

    pub fn text(&mut self, text: &str) {
        self.whole(text.len() as u64);
        self.pending.extend_from_slice(text.as_bytes());
    }
}
