//! Reading glTF: its triangles and their plain colours.

use std::panic::{AssertUnwindSafe, catch_unwind};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use glam::{Mat4, Vec3};
use gltf::buffer::Source;
use gltf::mesh::Mode;

use super::{Beside, Mesh, Outcome, Vertex, srgb};

/// Nodes that name each other would never end.
const MOST_NODES: usize = 10_000;

/// How the names of extensions begin that change only what is not drawn here: textures, lights and finishes.
const HARMLESS_EXTENSIONS: [&str; 5] =
    ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_"];

pub fn read(bytes: &[u8], beside: Beside<'_>, mesh: &mut Mesh) -> Outcome {
    // The library panics at some damage that it does not check for.
    catch_unwind(AssertUnwindSafe(|| read_scene(bytes, beside, mesh))).unwrap_or(Err("it is damaged".into()))
}

fn parse(bytes: &[u8]) -> Result<gltf::Gltf, String> {
    let file = gltf::Gltf::from_slice_without_validation(bytes).map_err(|error| error.to_string())?;
    let is_harmless = |name: &&str| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
    if let Some(name) = file.extensions_required().find(|name| !is_harmless(name)) {
        return Err(format!("it needs the extension {}", crate::base::words::printable(name)));
    }
    let is_unused =
        |path: &str| ["extensionsRequired", "textures", "images"].iter().any(|start| path.starts_with(start));
    match gltf::Document::from_json(file.as_json().clone()) {
        Err(gltf::Error::Validation(faults)) => {
            match faults.iter().find(|(path, _)| !is_unused(path.as_str())) {
                Some((path, fault)) => Err(format!("{path}: {fault}")),
                None => Ok(file),
            }
        }
        outcome => outcome.map(|_| file).map_err(|error| error.to_string()),
    }
}

fn read_scene(bytes: &[u8], beside: Beside<'_>, mesh: &mut Mesh) -> Outcome {
    let file = parse(bytes)?;
    let contents = |buffer: gltf::Buffer<'_>| match buffer.source() {
        Source::Bin => Ok(file.blob.clone().unwrap_or_default()),
        Source::Uri(uri) => match uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            Some((_, encoded)) => BASE64_STANDARD.decode(encoded).map_err(|error| error.to_string()),
            None => beside(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
                .map_err(|error| error.message().to_owned()),
        },
    };
    let buffers = file.buffers().map(contents).collect::<Result<Vec<_>, _>>()?;
    let scene = file.default_scene().or(file.scenes().next());
    let mut waiting: Vec<_> =
        scene.iter().flat_map(|scene| scene.nodes()).map(|node| (node, Mat4::IDENTITY)).collect();
    let mut left_out = None;
    for _ in 0..MOST_NODES {
        let Some((node, above)) = waiting.pop() else { return Ok(left_out.into_iter().collect()) };
        let placing = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        waiting.extend(node.children().map(|child| (child, placing)));
        for part in node.mesh().iter().flat_map(|whole| whole.primitives()) {
            match part.mode() {
                Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => {
                    add_part(&part, &buffers, placing, mesh)?
                }
                _ => left_out = Some("its points and lines".to_owned()),
            }
        }
    }
    Err(format!("it has more than {MOST_NODES} nodes"))
}

fn add_part(
    part: &gltf::Primitive<'_>,
    buffers: &[Vec<u8>],
    placing: Mat4,
    mesh: &mut Mesh,
) -> Result<(), String> {
    const MOST: usize = 3 * super::MOST_TRIANGLES + 3;
    let reader = part.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let material = part.material().pbr_metallic_roughness();
    let is_plain = part.material().index().is_some() && material.base_color_texture().is_none();
    let base = is_plain.then(|| Vec3::from_slice(&material.base_color_factor()));
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgb_f32());
    let turning = placing.inverse().transpose();
    let corner = |position: [f32; 3]| Vertex {
        position: placing.transform_point3(position.into()).into(),
        normal: turning.transform_vector3(normals.next().unwrap_or_default().into()).into(),
        color: colors
            .next()
            .map(|own| Vec3::from(own) * base.unwrap_or(Vec3::ONE))
            .or(base)
            .map(|color| srgb(color).into()),
    };
    let corners: Vec<Vertex> =
        reader.read_positions().ok_or("its corners are missing")?.take(MOST).map(corner).collect();
    let indices: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().take(MOST).collect(),
        None => (0..corners.len() as u32).collect(),
    };
    let mut faces = triangles(part.mode(), &indices);
    // A mirror turns every face over.
    if placing.determinant() < 0.0 {
        faces.iter_mut().for_each(|face| face.swap(1, 2));
    }
    mesh.add(corners, faces.as_flattened())
}

/// With their corners in the order that the glTF specification gives.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let starts = 0..indices.len().saturating_sub(2);
    let places: Vec<[usize; 3]> = match mode {
        Mode::TriangleStrip => starts.map(|i| [i, i + 1 + i % 2, i + 2 - i % 2]).collect(),
        Mode::TriangleFan => starts.map(|i| [i + 1, i + 2, 0]).collect(),
        _ => starts.step_by(3).map(|i| [i, i + 1, i + 2]).collect(),
    };
    places.into_iter().map(|face| face.map(|place| indices[place])).collect()
}
