//! The tags of one image in a TIFF or BigTIFF file. The `tiff` crate refuses a text that is not UTF-8, as older
//! programs write them, and an image that does not say how it is coloured.

use std::collections::BTreeMap;

use tiff::tags::Tag;

use crate::base::Contents;

/// An image, its overviews and a mask for each come to fewer.
const MOST_IMAGES: usize = 64;

struct Entry {
    kind: u64,
    count: u64,
    /// Where its values are.
    start: u64,
}

pub struct Directory<'a> {
    pub file: Contents<'a>,
    pub is_big_endian: bool,
    /// Of an offset, in bytes.
    width: u64,
    entries: BTreeMap<u16, Entry>,
    next: u64,
}

impl<'a> Directory<'a> {
    pub fn first(file: Contents<'a>) -> Option<Self> {
        let head = file.part(0, 4)?;
        let width = if head.contains(&b'+') { 8 } else { 4 };
        let mut header =
            Self { file, is_big_endian: head[0] == b'M', width, entries: BTreeMap::new(), next: 0 };
        header.next = header.whole_at(width, width)?;
        header.following()
    }

    /// The images after this one. None if one is damaged.
    pub fn others(&self) -> Option<Vec<Self>> {
        let mut others: Vec<Self> = Vec::new();
        while others.last().unwrap_or(self).next > 0 && others.len() < MOST_IMAGES {
            others.push(others.last().unwrap_or(self).following()?);
        }
        Some(others)
    }

    fn following(&self) -> Option<Self> {
        let (start, width) = (Some(self.next).filter(|&start| start > 0)?, self.width);
        let count_width = if width == 8 { 8 } else { 2 };
        let count = self.whole_at(start, count_width).filter(|&count| count <= u16::MAX.into())?;
        let entry_start = |index: u64| start + count_width + index * (4 + 2 * width);

        let entries = (0..count).map(|index| self.entry_at(entry_start(index))).collect::<Option<_>>()?;
        Some(Self { entries, next: self.whole_at(entry_start(count), width).unwrap_or(0), ..*self })
    }

    fn entry_at(&self, at: u64) -> Option<(u16, Entry)> {
        let (kind, count) = (self.whole_at(at + 2, 2)?, self.whole_at(at + 4, self.width)?);
        let field = at + 4 + self.width;
        let length = count.saturating_mul(value_width(kind));
        let start = if length <= self.width { field } else { self.whole_at(field, self.width)? };
        // A tag that has been cut off must not pass for one that was never there.
        self.file.part(start.checked_add(length.saturating_sub(1))?, 1)?;
        Some((self.whole_at(at, 2)? as u16, Entry { kind, count, start }))
    }

    fn whole_at(&self, start: u64, width: u64) -> Option<u64> {
        self.file.part(start, width).map(|bytes| self.join(&bytes))
    }

    fn join(&self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }

    pub fn bytes(&self, tag: Tag) -> Option<Vec<u8>> {
        let entry = self.entries.get(&tag.to_u16())?;
        self.file.part(entry.start, entry.count.checked_mul(value_width(entry.kind))?)
    }

    /// Empty if the tag is absent.
    pub fn wholes(&self, tag: Tag) -> Vec<u64> {
        let width = self.entries.get(&tag.to_u16()).map_or(1, |entry| value_width(entry.kind));
        self.bytes(tag)
            .unwrap_or_default()
            .chunks_exact(width as usize)
            .map(|bytes| self.join(bytes))
            .collect()
    }

    pub fn whole(&self, tag: Tag) -> Option<u64> {
        self.wholes(tag).first().copied()
    }

    pub fn doubles(&self, tag: Tag) -> Vec<f64> {
        self.wholes(tag).into_iter().map(f64::from_bits).collect()
    }

    pub fn text(&self, tag: Tag) -> Option<String> {
        self.bytes(tag).map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
    }
}

/// In bytes, by the numbers that TIFF gives its types.
fn value_width(kind: u64) -> u64 {
    match kind {
        3 | 8 => 2,
        4 | 9 | 11 | 13 => 4,
        5 | 10 | 12 | 16..=18 => 8,
        _ => 1,
    }
}
