//! Frames as few bytes: each number as its change from the frame before, like with like, and then deflated.

use std::collections::HashMap;
use std::io::Write;

use base64::Engine as _;
use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::frame::{Frame, Mark};

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    // Writing to memory cannot fail.
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default()
}

pub fn as_text(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// Each part after its length.
pub fn joined(parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut all = Vec::new();
    for part in parts.iter().map(AsRef::as_ref) {
        all.extend((part.len() as u32).to_le_bytes());
        all.extend(part);
    }
    all
}

/// Seven bits to a byte, with the sign lowest, so that a small number takes one.
fn push(bytes: &mut Vec<u8>, number: i32) {
    let mut rest = (number << 1 ^ number >> 31) as u32;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

/// The ground, the links, who is who, and then each column of the marks.
pub fn frames(frames: &[Frame]) -> Vec<u8> {
    let (mut ground, mut links, mut origins) = (Vec::new(), Vec::new(), Vec::new());
    let mut columns: [Vec<u8>; 9] = Default::default();
    for (index, frame) in frames.iter().enumerate() {
        let before = frames[..index].last().filter(|before| before.stage == frame.stage);
        let earlier = before.iter().flat_map(|before| &before.ground).chain(std::iter::repeat(&0));
        ground.extend(frame.ground.iter().zip(earlier).map(|(now, then)| now.wrapping_sub(*then)));
        push_links(&mut links, frame, before);
        push_marks(&mut origins, &mut columns, &frame.marks, before.map_or(&[], |before| &before.marks));
    }
    deflated(&joined(&[ground, links, origins].into_iter().chain(columns).collect::<Vec<_>>()))
}

/// A count of -1 stands for the same links as before.
fn push_links(bytes: &mut Vec<u8>, frame: &Frame, before: Option<&Frame>) {
    for (network, (_, links)) in frame.links.iter().enumerate() {
        if before.is_some_and(|before| before.links[network].1 == *links) {
            push(bytes, -1);
        } else {
            push(bytes, links.len() as i32);
            links.as_flattened().iter().for_each(|&end| push(bytes, end as i32));
        }
    }
}

/// An origin is how far the mark's place in the frame before lies beyond the last such place, or 0 for a new
/// agent. That one is told by its difference from the mark ahead of it.
fn push_marks(origins: &mut Vec<u8>, columns: &mut [Vec<u8>], marks: &[Mark], before: &[Mark]) {
    let places: HashMap<i32, i32> = before.iter().map(|mark| mark[0]).zip(0..).collect();
    let (mut last_place, mut ahead) = (-1, Mark::default());
    for mark in marks {
        let place = places.get(&mark[0]).copied();
        push(origins, place.map_or(0, |place| place - std::mem::replace(&mut last_place, place)));
        let like = place.map_or(ahead, |place| before[place as usize]);
        for (column, (now, then)) in columns.iter_mut().zip(mark.iter().zip(like)) {
            push(column, now.wrapping_sub(then));
        }
        ahead = *mark;
    }
}

/// For each frame, null or the fields that have changed.
pub fn fields(frames: &[Frame]) -> Vec<u8> {
    let mut before = None;
    let mut changes = |frame: &'_ Frame, index: usize| {
        let (fields, ids) = (frame.fields.as_ref()?, frame.ids_by_species());
        let earlier: Option<(usize, Vec<Vec<i32>>)> = before.replace((index, ids.clone()));
        let earlier = earlier.as_ref().filter(|(index, _)| frames[*index].stage == frame.stage);
        let earlier = earlier.and_then(|(index, ids)| Some((frames[*index].fields.as_ref()?, &ids[..])));
        Some(fields.changes(&ids, earlier))
    };
    let all: Vec<_> = frames.iter().zip(0..).map(|(frame, index)| changes(frame, index)).collect();
    deflated(&serde_json::to_vec(&all).unwrap_or_default())
}
