//! Telling quickly whether a point lies in any of many polygons.

use super::shape::{Point, bounds, crossing, sides};

/// A side is listed in about this many bands.
const BANDS_FOR_A_SIDE: f64 = 4.0;

/// The polygons' sides, sorted into level bands.
#[derive(Debug, Default, PartialEq)]
pub struct PolygonIndex {
    corners: [Point; 2],
    /// Each side with the number of its polygon, in the order of those.
    bands: Vec<Vec<(usize, [Point; 2])>>,
}

impl PolygonIndex {
    pub fn new(polygons: &[Vec<Vec<Point>>]) -> Self {
        let sloping = || {
            let all = polygons.iter().enumerate();
            all.flat_map(|(polygon, rings)| sides(rings).map(move |side| (polygon, side)))
                .filter(|(_, [from, to])| from[1] != to[1])
        };
        let Some(corners) = bounds(sloping().flat_map(|(_, side)| side)) else { return Self::default() };
        let rise: f64 = sloping().map(|(_, [from, to])| (to[1] - from[1]).abs()).sum();
        let count = sloping().count();
        let wanted = BANDS_FOR_A_SIDE * count as f64 * (corners[1][1] - corners[0][1]) / rise;

        let mut index = Self { corners, bands: vec![Vec::new(); (wanted as usize).clamp(1, count)] };
        for (polygon, side) in sloping() {
            let [one, other] = side.map(|[_, y]| index.band(y));
            index.bands[one.min(other)..=one.max(other)]
                .iter_mut()
                .for_each(|band| band.push((polygon, side)));
        }
        index
    }

    fn band(&self, y: f64) -> usize {
        let [[_, low], [_, high]] = self.corners;
        (((y - low) / (high - low) * self.bands.len() as f64) as usize).min(self.bands.len() - 1)
    }

    /// It agrees with burning at the centre of every cell. `work` gains the sides that were tried.
    pub fn contains(&self, [x, y]: Point, work: &mut usize) -> bool {
        let [low, high] = self.corners;
        if !((low[0]..high[0]).contains(&x) && (low[1]..high[1]).contains(&y)) {
            return false;
        }
        let band = &self.bands[self.band(y)];
        *work += band.len();
        let is_passed = |(_, side): &&(usize, [Point; 2])| crossing(*side, y).is_some_and(|met| met <= x);
        band.chunk_by(|a, b| a.0 == b.0).any(|polygon| polygon.iter().filter(is_passed).count() % 2 == 1)
    }
}
