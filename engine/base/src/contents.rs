//! Reading parts of a large file that is kept as a [`Source`], with no copy of the whole.

use base64::Engine;

use crate::Source;
use crate::source::BASE_64;

/// The bytes of a file, which may be held in base 64.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    held: &'a [u8],
    is_encoded: bool,
}

impl<'a> Contents<'a> {
    pub fn of(source: &'a Source) -> Self {
        let encoded = source.text.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        let held = encoded.map_or(&*source.text, |(_, encoded)| encoded).as_bytes();
        Self { held, is_encoded: encoded.is_some() }
    }

    /// None if the file ends too soon.
    pub fn part(self, start: u64, length: u64) -> Option<Vec<u8>> {
        self.part_in(&mut Vec::new(), start, length).map(<[u8]>::to_vec)
    }

    /// The same, in a buffer that can be used again.
    pub fn part_in(self, buffer: &mut Vec<u8>, start: u64, length: u64) -> Option<&[u8]> {
        let (start, length) = (usize::try_from(start).ok()?, usize::try_from(length).ok()?);
        let end = start.checked_add(length).filter(|&end| end <= self.held.len())?;
        if !self.is_encoded {
            self.held[start..end].clone_into(buffer);
            return Some(buffer);
        }
        // Three bytes are four letters.
        let letters = self.held.get(start / 3 * 4..end.div_ceil(3) * 4)?;
        buffer.resize(letters.len() / 4 * 3, 0);
        let decoded = BASE_64.decode_slice(letters, buffer).ok()?;
        buffer[..decoded].get(start % 3..start % 3 + length)
    }
}
