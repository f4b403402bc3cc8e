//! Finding the cells that a shape covers.

use std::ops::Range;

use super::shape::{Point, Shape, crossing, sides};

/// Cells that are 1 wide, from (0, 0), and numbered row by row.
///
/// Each method gives runs of cells within one row. Runs may overlap.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    pub columns: usize,
    pub rows: usize,
}

impl Canvas {
    /// The cells whose centres lie in a polygon, and those that a line or a point touches.
    pub fn burn(self, shape: &Shape, paint: &mut impl FnMut(Range<usize>)) {
        shape.polygons.iter().for_each(|rings| self.fill(rings, paint));
        self.burn_lines_and_points(shape, paint);
    }

    pub fn burn_lines_and_points(self, shape: &Shape, paint: &mut impl FnMut(Range<usize>)) {
        for ends in shape.lines.iter().flat_map(|line| line.windows(2)) {
            self.stroke([ends[0], ends[1]], paint);
        }
        shape.points.iter().for_each(|&point| self.stroke([point; 2], paint));
    }

    /// The cells that the sides of its polygons touch.
    pub fn burn_sides(self, shape: &Shape, paint: &mut impl FnMut(Range<usize>)) {
        shape.polygons.iter().flat_map(|rings| sides(rings)).for_each(|side| self.stroke(side, paint));
    }

    fn fill(self, rings: &[Vec<Point>], paint: &mut impl FnMut(Range<usize>)) {
        let rows_of = |[from, to]: [Point; 2]| touched(from[1], to[1], self.rows);
        let mut waiting: Vec<_> = sides(rings).map(|side| (rows_of(side), side)).collect();
        waiting.retain(|(rows, _)| !rows.is_empty());
        waiting.sort_by_key(|(rows, _)| std::cmp::Reverse(rows.start));
        let first = waiting.last().map_or(self.rows, |(rows, _)| rows.start);

        let mut active = Vec::new();
        let mut columns = Vec::new();
        for row in first..self.rows {
            let arriving = waiting.partition_point(|(rows, _)| rows.start > row);
            active.extend(waiting.drain(arriving..));
            active.retain(|(rows, _)| rows.end > row);
            if active.is_empty() && waiting.is_empty() {
                break;
            }

            let crossings = active.iter().filter_map(|&(_, side)| crossing(side, row as f64 + 0.5));
            columns.clear();
            columns.extend(crossings.map(|x| ((x - 0.5).ceil() as usize).min(self.columns)));
            columns.sort_unstable();
            columns.chunks_exact(2).for_each(|ends| self.paint_row(row, ends[0]..ends[1], paint));
        }
    }

    fn stroke(self, [from, to]: [Point; 2], paint: &mut impl FnMut(Range<usize>)) {
        let x_at = |y: f64| {
            let share = ((y - from[1]) / (to[1] - from[1])).clamp(0.0, 1.0);
            if share == 1.0 { to[0] } else { from[0] + share * (to[0] - from[0]) }
        };
        for row in touched(from[1], to[1], self.rows) {
            let [enters, leaves] = match from[1] == to[1] {
                true => [from[0], to[0]],
                false => [row as f64, row as f64 + 1.0].map(x_at),
            };
            self.paint_row(row, touched(enters, leaves, self.columns), paint);
        }
    }

    fn paint_row(self, row: usize, columns: Range<usize>, paint: &mut impl FnMut(Range<usize>)) {
        if !columns.is_empty() {
            paint(row * self.columns + columns.start..row * self.columns + columns.end);
        }
    }
}

/// The rows or columns from one coordinate to another. The far edge belongs to the last.
fn touched(one: f64, other: f64, count: usize) -> Range<usize> {
    let [low, high] = [one.min(other), one.max(other)];
    if high < 0.0 || low > count as f64 {
        return 0..0;
    }
    (low as usize).min(count - 1)..(high as usize).min(count - 1) + 1
}
