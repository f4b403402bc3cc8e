//! The geometry of one feature.

/// x and then y. A height is dropped as it is read.
pub type Point = [f64; 2];

/// Any mix of points, lines and polygons.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub points: Vec<Point>,
    pub lines: Vec<Vec<Point>>,
    /// Each is a list of rings. It covers what an odd number of them enclose, whichever way they turn.
    pub polygons: Vec<Vec<Vec<Point>>>,
}

impl Shape {
    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        let paths = self.lines.iter().chain(self.polygons.iter().flatten());
        self.points.iter().chain(paths.flatten()).copied()
    }

    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let paths = self.lines.iter_mut().chain(self.polygons.iter_mut().flatten());
        self.points.iter_mut().chain(paths.flatten())
    }

    pub fn extend(&mut self, other: Self) {
        self.points.extend(other.points);
        self.lines.extend(other.lines);
        self.polygons.extend(other.polygons);
    }

    /// A point that stands for it and lies on it. None if it is empty.
    pub fn middle(&self) -> Option<Point> {
        let inside = greatest(self.polygons.iter().filter_map(|rings| widest_span(rings)));
        inside
            .or_else(|| greatest(self.lines.iter().filter_map(|line| halfway(line))))
            .or_else(|| self.vertices().next())
    }
}

/// The lowest and the highest corner.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<[Point; 2]> {
    let widened = |[low, high]: [Point; 2], [[x, y], _]: [Point; 2]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    };
    points.into_iter().map(|point| [point; 2]).reduce(widened)
}

/// The sides of a polygon, whether or not its rings repeat their first points.
pub(super) fn sides(rings: &[Vec<Point>]) -> impl Iterator<Item = [Point; 2]> {
    rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]))
}

/// Where a side meets a level line. Only its lower end counts, so that a corner is crossed once.
pub(super) fn crossing([from, to]: [Point; 2], y: f64) -> Option<f64> {
    // Neighbours go along their common side in opposite directions, and must round alike.
    let [low, high] = if from[1] <= to[1] { [from, to] } else { [to, from] };
    (low[1] <= y && y < high[1]).then(|| low[0] + (y - low[1]) / (high[1] - low[1]) * (high[0] - low[0]))
}

fn greatest(sized: impl Iterator<Item = (f64, Point)>) -> Option<Point> {
    sized.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
}

/// The width and the middle of the widest stretch that lies inside, halfway up. A centroid may lie in a hole.
fn widest_span(rings: &[Vec<Point>]) -> Option<(f64, Point)> {
    let [low, high] = bounds(rings.first()?.iter().copied())?;
    let y = low[1].midpoint(high[1]);
    let mut crossings: Vec<f64> = sides(rings).filter_map(|side| crossing(side, y)).collect();
    crossings.sort_by(f64::total_cmp);

    let spans = crossings.chunks_exact(2).map(|ends| (ends[1] - ends[0], [ends[0].midpoint(ends[1]), y]));
    spans.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// A line's length, and the point halfway along it.
fn halfway(line: &[Point]) -> Option<(f64, Point)> {
    let length_of = |ends: &[Point]| {
        let [across, up] = [0, 1].map(|axis| ends[1][axis] - ends[0][axis]);
        (across * across + up * up).sqrt()
    };
    let length: f64 = line.windows(2).map(length_of).sum();

    let mut left = length / 2.0;
    for ends in line.windows(2) {
        let step = length_of(ends);
        if step > left {
            return Some((
                length,
                [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * left / step),
            ));
        }
        left -= step;
    }
    None
}
