//! Where on the earth a raster lies.

use crate::base::words;

/// Programs round a header's numbers differently, so maps agree if they are within this share of a cell.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    /// The lines of an ESRI grid's header that place it, as the file had them.
    pub(super) lines: Vec<(String, f64)>,
    /// The northern edge, where that is what was given. Working it out from the southern would round it.
    north: Option<f64>,
}

impl Georeference {
    /// For a world that lies nowhere in particular.
    pub fn at_origin(cell_size: f64) -> Self {
        let lines = [("xllcorner", 0.0), ("yllcorner", 0.0), ("cellsize", cell_size)];
        Self::from_header(lines.map(|(key, value)| (key.to_owned(), value)).into())
    }

    pub(super) fn from_header(lines: Vec<(String, f64)>) -> Self {
        Self { lines, north: None }
    }

    pub fn from_north_west([west, north]: [f64; 2], [width, height]: [f64; 2], rows: usize) -> Self {
        let corner = [("xllcorner", west), ("yllcorner", north - rows as f64 * height)];
        let is_square = (width / height - 1.0).abs() < 1e-15;
        let size = if is_square { vec![("cellsize", width)] } else { vec![("dx", width), ("dy", height)] };
        let lines = corner.into_iter().chain(size).map(|(key, value)| (key.to_owned(), value));
        Self { lines: lines.collect(), north: Some(north) }
    }

    pub(super) fn north_west(&self, rows: usize) -> [f64; 2] {
        let [west, south] = self.corner();
        [west, self.north.unwrap_or(south + rows as f64 * self.cell_size()[1])]
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.lines.iter().find(|(known, _)| known == key).map(|&(_, value)| value)
    }

    pub(super) fn cell_size(&self) -> [f64; 2] {
        ["dx", "dy"].map(|key| self.get(key).or(self.get("cellsize")).unwrap_or(1.0))
    }

    /// The south-west corner. A header may give the centre of that cell instead.
    fn corner(&self) -> [f64; 2] {
        let [width, height] = self.cell_size();
        [("xllcorner", "xllcenter", width), ("yllcorner", "yllcenter", height)].map(
            |(corner, center, size)| {
                self.get(corner).or(self.get(center).map(|center| center - size / 2.0)).unwrap_or(0.0)
            },
        )
    }

    /// In words, what keeps two maps of this many columns and rows from lining up.
    pub fn differences(&self, other: &Self, extent: [usize; 2]) -> Vec<String> {
        let size = self.cell_size();
        let differ = |ours: [f64; 2], theirs: [f64; 2], times: [usize; 2]| {
            (0..2).any(|axis| (ours[axis] - theirs[axis]).abs() * times[axis] as f64 > TOLERANCE * size[axis])
        };
        let shown = |part: f64| words::number((part * 1e8).round() / 1e8);
        let shown_place = |place: [f64; 2]| format!("({})", place.map(shown).join(", "));
        let shown_size = |size: [f64; 2]| match size.map(words::number) {
            [width, height] if width == height => width,
            sides => sides.join(" x "),
        };

        let mut differences = Vec::new();
        if differ(self.corner(), other.corner(), [1, 1]) {
            let [ours, theirs] = [self, other].map(|map| shown_place(map.corner()));
            differences.push(format!("their lower left corners are {ours} and {theirs}"));
        }
        if differ(size, other.cell_size(), extent) {
            let [ours, theirs] = [self, other].map(|map| shown_size(map.cell_size()));
            differences.push(format!("their cell sizes are {ours} and {theirs}"));
        }
        differences
    }
}
