//! What lies at the ends of an axis.

/// What happens at the edges of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edges {
    /// Opposite edges join.
    Wrap,
    /// Nothing leaves.
    Wall,
    /// No edges: a continuous world goes on for ever.
    Open,
    /// What would leave bounces back.
    Reflect,
    /// What leaves is lost: an agent dies.
    Absorb,
    /// They differ from one axis to another.
    #[serde(skip)]
    Mixed,
}

impl Edges {
    /// Whether the axis ends, so that there are no places beyond it.
    #[inline]
    pub(crate) fn is_closed(self) -> bool {
        !matches!(self, Self::Wrap | Self::Open)
    }
}

/// Brings a number into `0..length` by going round.
#[inline]
pub(super) fn wrap(value: f64, length: f64) -> f64 {
    if (0.0..length).contains(&value) {
        return value;
    }
    if length == 0.0 {
        return 0.0;
    }
    // A tiny negative value rounds up to `length` itself, which is the same place as 0.
    let wrapped = value.rem_euclid(length) + 0.0;
    if wrapped < length { wrapped } else { 0.0 }
}

/// Brings a number into `0..=length` by bouncing. Also says whether it ends up going the other way.
pub(super) fn mirror(value: f64, length: f64) -> (f64, bool) {
    let folded = value.abs() % (2.0 * length);
    if folded > length { (2.0 * length - folded, value > 0.0) } else { (folded, value < 0.0) }
}

/// The same for one of `count` cells. The mirror is the last one's outer side.
pub(super) fn mirror_cell(cell: f64, count: i32) -> (f64, bool) {
    let (centre, is_turned) = mirror(cell + 0.5, count.into());
    (centre.floor().min((count - 1).into()), is_turned)
}
