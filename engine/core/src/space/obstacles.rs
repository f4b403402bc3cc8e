//! Cells that nobody may enter or see through.

/// Which cells of a layer are obstacles: those that compare so with a number, and those with no data.
#[derive(Clone, Copy, Debug)]
pub struct Obstacles {
    pub layer: usize,
    pub threshold: f64,
    /// Whether a cell is open if its value is less than the threshold, equal to it, and greater.
    pub is_open: [bool; 3],
    /// Another layer, whose cells with no data are obstacles too.
    pub mask: Option<usize>,
}

/// The obstacles as they stand.
#[derive(Clone, Copy)]
pub struct ObstacleMap<'a> {
    pub test: &'a Obstacles,
    pub values: &'a [f64],
    /// Empty if there is none.
    pub mask: &'a [f64],
}

impl ObstacleMap<'_> {
    #[inline]
    pub fn blocks(&self, cell: u32) -> bool {
        let (value, threshold) = (self.values[cell as usize], self.test.threshold);
        let [less, equal, greater] = self.test.is_open;
        !(less & (value < threshold) | equal & (value == threshold) | greater & (value > threshold))
            || self.mask.get(cell as usize).is_some_and(|value| value.is_nan())
    }
}
