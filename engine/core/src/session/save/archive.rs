//! The contents of a saved run: a list of named sections, each with a version of its own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Why a saved run's contents cannot be used.
#[derive(Debug)]
pub enum Fault {
    /// What is wrong with it.
    Damaged(&'static str),
    /// A section that this release does not know, or not at this version.
    Newer { name: String, version: u32 },
}

pub type Checked<T> = Result<T, Fault>;

pub const UNREADABLE: Fault = Fault::Damaged("its contents cannot be read");

pub fn require(holds: bool, otherwise: &'static str) -> Checked<()> {
    holds.then_some(()).ok_or(Fault::Damaged(otherwise))
}

/// One part of a saved run, in postcard's encoding.
///
/// That goes by position, so a released version never changes. To change one, raise `VERSION`, keep the old
/// type, and convert from it in `decode`.
pub trait Section: Serialize + DeserializeOwned {
    const NAME: &str;
    const VERSION: u32 = 1;

    /// `version` is from 1 to `VERSION`.
    fn decode(_version: u32, bytes: &[u8]) -> Checked<Self> {
        postcard::from_bytes(bytes).map_err(|_| UNREADABLE)
    }

    /// What stands for it in a file from before there was such a section.
    fn absent() -> Option<Self> {
        None
    }
}

#[derive(Default)]
pub struct Writer(Vec<(&'static str, u32, Vec<u8>)>);

impl Writer {
    pub fn add<S: Section>(&mut self, section: &S) -> postcard::Result<()> {
        self.0.push((S::NAME, S::VERSION, postcard::to_stdvec(section)?));
        Ok(())
    }

    pub fn finish(self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&self.0)
    }
}

/// Each section's version and bytes, by name.
#[derive(Default)]
pub struct Reader<'a>(BTreeMap<&'a str, (u32, &'a [u8])>);

impl<'a> Reader<'a> {
    pub fn new(contents: &'a [u8]) -> Checked<Self> {
        let listed: Vec<(&str, u32, &[u8])> = postcard::from_bytes(contents).map_err(|_| UNREADABLE)?;
        let mut reader = Self::default();
        for (name, version, bytes) in listed {
            require(version > 0, "a section has no version")?;
            require(reader.0.insert(name, (version, bytes)).is_none(), "it has a section twice")?;
        }
        Ok(reader)
    }

    /// Enters version 1 of a section that `contents` begins with, and gives what follows it.
    pub fn split_off<S: Section>(&mut self, contents: &'a [u8]) -> Checked<&'a [u8]> {
        let (_, rest) = postcard::take_from_bytes::<S>(contents).map_err(|_| UNREADABLE)?;
        self.0.insert(S::NAME, (1, &contents[..contents.len() - rest.len()]));
        Ok(rest)
    }

    /// Refuses any section but those `known`, which come with their newest versions.
    pub fn refuse_unknown(&self, known: &[(&str, u32)]) -> Checked<()> {
        for (&name, &(version, _)) in &self.0 {
            if !known.iter().any(|&(same, newest)| same == name && version <= newest) {
                return Err(Fault::Newer { name: name.to_owned(), version });
            }
        }
        Ok(())
    }

    pub fn read<S: Section>(&self) -> Checked<S> {
        match self.0.get(S::NAME) {
            Some(&(version, bytes)) => S::decode(version, bytes),
            None => S::absent().ok_or(Fault::Damaged("it lacks a section")),
        }
    }
}
