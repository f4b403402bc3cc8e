//! A landscape from above, for the rasteriser.

use glam::{DVec2, Vec3};

use crate::landscape::Landscape;

const WATER: Vec3 = Vec3::new(0.25, 0.47, 0.60);
const CROWN: Vec3 = Vec3::new(0.16, 0.33, 0.16);

pub fn color_from_above(landscape: &Landscape, at: DVec2) -> [u8; 4] {
    let (land, slope) = (landscape.land(at), landscape.slope(at));
    let lit = |color: Vec3, slope: DVec2| color * (1.0 + 0.5 * slope.element_sum() as f32).clamp(0.6, 1.3);
    let color = match landscape.trees_near(at.extend(-1e9), 0.0).next() {
        Some(tree) => lit(CROWN, (tree.foot.truncate() - at) / tree.radius * 0.6),
        None if land < landscape.params.water => WATER,
        None => lit(landscape.cover(at, land, slope.length()).color.into(), slope),
    };
    color.extend(1.0).to_array().map(|part| (part * 255.0) as u8)
}
