//! A user's 3D model, as coloured triangles.

mod from_gltf;
mod from_obj;

use std::fmt;

use glam::Vec3;

use crate::base::{Error, Result, Source, file_kind};

const MOST_TRIANGLES: usize = 200_000;

/// Gives the contents of a file that a model names, which lies beside it.
type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

/// The parts of a file that are not drawn, in words, or why none of it can be.
type Outcome = std::result::Result<Vec<String>, String>;

/// How a model moves as it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Motion {
    /// Its wings beat, and it banks and glides.
    Flap,
    /// Its wings open and close.
    Flutter,
    /// Its tail sways.
    Swim,
    /// It stays upright, and only turns.
    #[default]
    None,
}

/// A corner of a [`Mesh`]'s triangles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Vertex {
    /// From the mesh's centre.
    pub position: [f32; 3],
    /// Zero if the file has none.
    pub normal: [f32; 3],
    /// sRGB, from 0 to 1. With none, it takes the agent's colour.
    pub color: Option<[f32; 3]>,
}

/// A 3D model. It faces along x with z up, is centred, and is 1 across at its widest.
#[derive(Default)]
#[non_exhaustive]
pub struct Mesh {
    /// The same for two with the same contents.
    pub key: u64,
    /// The corners that its triangles share.
    pub vertices: Vec<Vertex>,
    /// Each by the places of its corners among the vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Also gives a warning for each part of the file that is left out.
    pub(crate) fn read(source: &Source, beside: Beside<'_>) -> Result<(Self, Vec<Error>)> {
        let (name, bytes) = (&source.name, source.bytes());
        let text = Source::decode("", &bytes).text;
        let mut mesh = Self::default();
        let outcome = match (bytes.starts_with(b"glTF"), text.trim_start().starts_with('{')) {
            (true, _) => from_gltf::read(&bytes, beside, &mut mesh),
            (_, true) => from_gltf::read(text.as_bytes(), beside, &mut mesh),
            _ => from_obj::read(&text, beside, &mut mesh),
        };
        let left_out = outcome.and_then(|left_out| mesh.fit().map(|()| left_out)).map_err(|cause| {
            let error = match file_kind::of(name, &bytes).filter(|_| !bytes.starts_with(b"glTF")) {
                Some(kind) => file_kind::mismatch(name, kind, "a glTF or OBJ model"),
                None => Error::new(format!("the model `{name}` cannot be read: {cause}")),
            };
            error.note("export it again as glTF (.glb or .gltf), with no compression, or as OBJ")
        })?;
        mesh.key = xxhash_rust::xxh3::xxh3_64(format!("{:?}{:?}", mesh.vertices, mesh.triangles).as_bytes());
        let warning = |part| Error::new(format!("the model `{name}` is drawn without {part}"));
        Ok((mesh, left_out.into_iter().map(warning).collect()))
    }

    /// `indices` count from the first of these corners.
    fn add(&mut self, corners: Vec<Vertex>, indices: &[u32]) -> std::result::Result<(), String> {
        if indices.iter().any(|&index| index as usize >= corners.len()) {
            return Err("a face names a corner that is not there".into());
        }
        if self.triangles.len() + indices.len() / 3 > MOST_TRIANGLES
            || self.vertices.len() > 3 * MOST_TRIANGLES
        {
            return Err(format!("it has more than {MOST_TRIANGLES} triangles"));
        }
        let first = self.vertices.len() as u32;
        self.triangles
            .extend(indices.chunks_exact(3).map(|face| [0, 1, 2].map(|corner| first + face[corner])));
        self.vertices.extend(corners);
        Ok(())
    }

    fn fit(&mut self) -> std::result::Result<(), String> {
        let positions = || self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let (low, high) = (positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max));
        let width = (high - low).max_element();
        if self.triangles.is_empty()
            || !width.is_normal()
            || !positions().all(|position| position.is_finite())
        {
            return Err("it has no faces".into());
        }
        // Both formats have y up and face along z.
        let ours = |theirs: Vec3| Vec3::new(theirs.z, -theirs.x, theirs.y);
        for corner in &mut self.vertices {
            corner.position = (ours(Vec3::from(corner.position) - (low + high) / 2.0) / width).into();
            corner.normal = ours(corner.normal.into()).normalize_or_zero().into();
        }
        Ok(())
    }
}

/// Both formats hold colours as linear light.
fn srgb(linear: Vec3) -> Vec3 {
    linear.clamp(Vec3::ZERO, Vec3::ONE).powf(1.0 / 2.2)
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({:x})", self.key)
    }
}
