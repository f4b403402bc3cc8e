//! The columns of a table that Faunarium writes.

/// A cell as text, or none for no value.
pub type Cell = Option<String>;

/// What a column holds, in a format that says so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellType {
    /// 64-bit integers.
    Whole,
    /// 64-bit floats.
    Number,
    /// `true` and `false`.
    Boolean,
    /// Anything.
    Text,
}

impl CellType {
    /// The type that holds the cells of both.
    pub fn widened(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Whole | Self::Number, Self::Whole | Self::Number) => Self::Number,
            _ => Self::Text,
        }
    }
}

/// A column of a table of results.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// What it holds.
    pub kind: CellType,
}

impl Column {
    /// With this heading and type.
    pub fn new(name: impl Into<String>, kind: CellType) -> Self {
        Self { name: name.into(), kind }
    }
}
