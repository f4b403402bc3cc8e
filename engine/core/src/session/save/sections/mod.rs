//! The sections of a saved run. New state gets a new section, and a line in `WORLD`.
//!
//! A checksum proves no good intent, so restoring checks all that the engine later takes for granted.

mod agents;
mod history;
mod links;
mod records;
mod timers;
mod user_records;
mod value;
mod world;

use std::sync::Arc;

use agents::Agents;
pub use history::History;
use links::Links;
use records::{Keys, Lineage, Log};
use timers::Timers;
use user_records::UserRecords;
use world::{Clock, Dormant, Layers, Settings, State, Stopped, Terrain};

use super::archive::{Checked, Reader, Section, Writer};
use crate::world::{Blueprint, World};

/// Whole numbers that Lua holds exactly, with room to count on.
const GREATEST_COUNT: u64 = 1 << 52;

/// In the order in which they are restored.
const WORLD: [Codec; 14] = [
    Codec::of::<Clock>(),
    Codec::of::<Agents>(),
    Codec::of::<Layers>(),
    Codec::of::<Settings>(),
    Codec::of::<State>(),
    Codec::of::<Dormant>(),
    Codec::of::<Keys>(),
    Codec::of::<Log>(),
    Codec::of::<Lineage>(),
    Codec::of::<Terrain>(),
    Codec::of::<Stopped>(),
    Codec::of::<Links>(),
    Codec::of::<Timers>(),
    Codec::of::<UserRecords>(),
];

/// A section that holds a part of the world.
trait WorldSection: Section {
    fn capture(world: &World) -> Self;
    fn restore(self, world: &mut World) -> Checked<()>;
}

struct Codec {
    name: &'static str,
    version: u32,
    write: fn(&World, &mut Writer) -> postcard::Result<()>,
    read: fn(&Reader<'_>, &mut World) -> Checked<()>,
}

impl Codec {
    const fn of<S: WorldSection>() -> Self {
        Self {
            name: S::NAME,
            version: S::VERSION,
            write: |world, writer| writer.add(&S::capture(world)),
            read: |reader, world| reader.read::<S>()?.restore(world),
        }
    }
}

pub fn write(history: &History, world: &World) -> postcard::Result<Vec<u8>> {
    let mut writer = Writer::default();
    writer.add(history)?;
    WORLD.iter().try_for_each(|codec| (codec.write)(world, &mut writer))?;
    writer.finish()
}

pub fn open(format: u32, contents: &[u8]) -> Checked<Reader<'_>> {
    let reader = if format <= 2 { unnamed_sections(format, contents)? } else { Reader::new(contents)? };
    let mut known = vec![(History::NAME, History::VERSION)];
    known.extend(WORLD.iter().map(|codec| (codec.name, codec.version)));
    reader.refuse_unknown(&known).map(|()| reader)
}

pub fn read_world(reader: &Reader<'_>, blueprint: Arc<Blueprint>) -> Checked<World> {
    let mut world = World::new(blueprint, 0);
    WORLD.iter().try_for_each(|codec| (codec.read)(reader, &mut world)).map(|()| world)
}

/// Formats 1 and 2 are version 1 of these sections, one after another with no names.
fn unnamed_sections(format: u32, contents: &[u8]) -> Checked<Reader<'_>> {
    let in_order = [
        Reader::split_off::<History>,
        Reader::split_off::<Clock>,
        Reader::split_off::<Agents>,
        Reader::split_off::<Layers>,
        Reader::split_off::<Settings>,
        Reader::split_off::<State>,
        Reader::split_off::<Dormant>,
        // Format 1 ends here.
        Reader::split_off::<Keys>,
        Reader::split_off::<Log>,
        Reader::split_off::<Lineage>,
    ];
    let count = if format == 1 { 7 } else { in_order.len() };
    let mut reader = Reader::default();
    in_order[..count].iter().try_fold(contents, |rest, split_off| split_off(&mut reader, rest))?;
    Ok(reader)
}
