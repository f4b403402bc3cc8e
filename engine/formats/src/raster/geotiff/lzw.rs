//! TIFF's LZW. Measured numbers pack into very short strings, on which the `tiff` crate's decoder is twice as slow.

const CLEAR: usize = 256;
const END: usize = 257;
const CODES: usize = 4096;
/// A string up to this long is copied as one block of fixed size.
const SHORT: usize = 8;

/// Fills `bytes`. None if the data is damaged or ends too soon.
pub fn decode(data: &[u8], bytes: &mut [u8]) -> Option<()> {
    // Every string is a stretch of `text`, which is each byte once and then the output, with room to overshoot.
    let end = CLEAR + bytes.len();
    let mut text: Vec<u8> = (0..=u8::MAX).collect();
    text.resize(end + CODES, 0);
    let mut strings: [[u32; 2]; CODES] = std::array::from_fn(|code| [code as u32, 1]);
    let [mut bit, mut written, mut free] = [0, CLEAR, END + 1];
    u32::try_from(text.len()).ok()?;

    while written < end {
        let width = free.min(CODES - 1).ilog2() as usize + 1;
        let code = code_at(data, bit, width)?;
        bit += width;
        if code == CLEAR {
            free = END + 1;
            continue;
        } else if code == END || code >= free {
            return None;
        }

        let [start, length] = strings[code].map(|part| part as usize);
        if length <= SHORT && start + length <= written {
            text.copy_within(start..start + SHORT, written);
        } else {
            // The newest string ends with the byte that it begins with, which is not there until now.
            text.copy_within(start..start + length - 1, written);
            text[written + length - 1] = text[start + length - 1];
        }
        if free < CODES {
            strings[free] = [written as u32, length as u32 + 1];
            free += 1;
        }
        written += length;
    }
    bytes.copy_from_slice(&text[CLEAR..end]);
    Some(())
}

/// The highest bit comes first.
fn code_at(data: &[u8], bit: usize, width: usize) -> Option<usize> {
    let rest = data.get(bit / 8..)?;
    let word = match rest.first_chunk() {
        Some(&word) => word,
        None if bit + width > 8 * data.len() => return None,
        None => std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)),
    };
    Some((u32::from_be_bytes(word) << (bit % 8) >> (32 - width)) as usize)
}
