//! Palettes, and scales of colour.

use faunarium_core::model::Color;
pub use faunarium_core::model::PALETTE;

/// A scale that stays in order for colour-blind eyes and in grey: five stops of viridis.
pub const USUAL_SCALE: [Color; 5] =
    [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

/// The colour `share` of the way from one to another.
pub fn blend<const N: usize>(from: [u8; N], to: [u8; N], share: f64) -> [u8; N] {
    std::array::from_fn(|part| {
        (f64::from(from[part]) * (1.0 - share) + f64::from(to[part]) * share + 0.5) as u8
    })
}

/// The colour at `share`, from 0 to 1, of a scale whose stops are evenly spaced.
pub fn on_scale<const N: usize>(stops: &[[u8; N]], share: f64) -> [u8; N] {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let first = place as usize;
    blend(stops[first], stops[(first + 1).min(stops.len() - 1)], place - first as f64)
}
