//! Decompressing one strip or tile.

use std::io::Cursor;

use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

pub const NONE: u64 = 1;
const LZW: u64 = 5;
pub const JPEG: u64 = 7;

/// LZW, Deflate under both its numbers, and Zstandard.
pub const WITH_PREDICTORS: [u64; 4] = [LZW, 8, 32946, 50000];
const PACK_BITS: u64 = 32773;

/// What to call a compression that cannot be read.
pub fn unsupported(compression: u64) -> Option<String> {
    let name = match compression {
        NONE | JPEG | PACK_BITS => return None,
        _ if WITH_PREDICTORS.contains(&compression) => return None,
        2..=4 => "CCITT fax",
        34887 => "LERC",
        34925 => "LZMA",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => return Some(format!("method {compression}")),
    };
    Some(name.to_owned())
}

/// Fills `bytes`. The `tiff` crate is given the data as a file of its own: one grey row of that length.
pub fn decompress(compression: u64, data: &[u8], jpeg_tables: &[u8], bytes: &mut [u8]) -> Option<()> {
    if compression == LZW {
        return super::lzw::decode(data, bytes);
    }
    // The tables and the data are each a JPEG stream, so the marks between them go.
    let parts = match jpeg_tables.len().checked_sub(2) {
        Some(length) if compression == JPEG => [&jpeg_tables[..length], data.get(2..)?],
        _ => [&[], data],
    };
    let data_length = parts[0].len() + parts[1].len();
    let tags = [
        (Tag::ImageWidth, bytes.len()),
        (Tag::ImageLength, 1),
        (Tag::BitsPerSample, 8),
        (Tag::Compression, compression as usize),
        (Tag::PhotometricInterpretation, 1),
        (Tag::StripOffsets, 8),
        (Tag::StripByteCounts, data_length),
    ];

    let mut file = Vec::with_capacity(data_length + 128);
    file.extend(b"II*\0");
    file.extend(u32::try_from(8 + data_length).ok()?.to_le_bytes());
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend((tags.len() as u16).to_le_bytes());
    for (tag, value) in tags {
        let kind = if value > u16::MAX.into() { 4 } else { 3 };
        file.extend([tag.to_u16(), kind, 1, 0].into_iter().flat_map(u16::to_le_bytes));
        file.extend(u32::try_from(value).ok()?.to_le_bytes());
    }
    file.extend([0; 4]);

    Decoder::new(Cursor::new(file)).ok()?.with_limits(Limits::unlimited()).read_chunk_bytes(0, bytes).ok()
}
