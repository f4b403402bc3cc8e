//! Reading OBJ.

use std::cell::RefCell;

use glam::Vec3;

use super::{Beside, Mesh, Outcome, Vertex, srgb};
use crate::base::Source;

pub fn read(text: &str, beside: Beside<'_>, mesh: &mut Mesh) -> Outcome {
    let (beside, left_out) = (RefCell::new(beside), RefCell::new(Vec::new()));
    // With its materials missing, it takes the agent's colour.
    let materials = |path: &std::path::Path| {
        let bytes = beside.borrow_mut()(&path.to_string_lossy()).map_err(|error| {
            left_out.borrow_mut().push(format!("its colours: {}", error.message()));
            tobj::LoadError::OpenFileFailed
        })?;
        tobj::load_mtl_buf(&mut Source::decode("", &bytes).text.as_bytes())
    };
    let (parts, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, materials)
        .map_err(|error| error.to_string())?;
    let materials = materials.unwrap_or_default();
    for part in parts.into_iter().map(|part| part.mesh) {
        let diffuse =
            part.material_id.and_then(|id| materials.get(id)?.diffuse).map(|color| srgb(color.into()));
        let triple = |all: &[f32], index: usize| all.get(3 * index..3 * index + 3).map(Vec3::from_slice);
        let corner = |index| Vertex {
            position: triple(&part.positions, index).unwrap_or_default().into(),
            normal: triple(&part.normals, index).unwrap_or_default().into(),
            color: triple(&part.vertex_color, index).or(diffuse).map(Into::into),
        };
        mesh.add((0..part.positions.len() / 3).map(corner).collect(), &part.indices)?;
    }
    Ok(left_out.into_inner())
}
