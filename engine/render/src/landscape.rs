//! A landscape from above, for the rasteriser.

use faunarium_core::model::Landscape;
use glam::{DVec2, DVec3, Vec3};

const WATER: Vec3 = Vec3::new(0.25, 0.47, 0.60);
const CROWN: Vec3 = Vec3::new(0.16, 0.33, 0.16);

pub fn color_from_above(landscape: &Landscape, at: DVec2) -> [u8; 4] {
    let land = landscape.land(at.into());
    let slope = DVec2::from(landscape.slope(at.into()));
    let lit = |color: Vec3, slope: DVec2| color * (1.0 + 0.5 * slope.element_sum() as f32).clamp(0.6, 1.3);
    let color = match landscape.trees_near(at.extend(-1e9).into(), 0.0).next() {
        Some(tree) => lit(CROWN, (DVec3::from(tree.foot).truncate() - at) / tree.radius * 0.6),
        None if land < landscape.params().water => WATER,
        None => lit(landscape.cover(at.into(), land, slope.length()).color.into(), slope),
    };
    color.extend(1.0).to_array().map(|part| (part * 255.0) as u8)
}
