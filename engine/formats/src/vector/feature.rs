//! What a vector file holds.

use super::shape::Shape;
use crate::base::Value;

/// One layer of a file.
#[derive(Debug)]
pub struct Vector {
    /// The names of its attributes.
    pub fields: Vec<String>,
    pub features: Vec<Feature>,
    pub system: System,
}

#[derive(Debug)]
pub struct Feature {
    /// Its place in the file, from 1.
    pub number: usize,
    pub shape: Shape,
    /// Those that are not empty, each with the number of its field.
    pub values: Vec<(usize, Value)>,
}

/// What a file says of its coordinate reference system.
#[derive(Debug)]
pub enum System {
    /// A code such as EPSG:32633, or WKT.
    Named(String),
    /// GeoJSON that names none is in longitude and latitude.
    Implied,
    /// With the reason, in words.
    Unknown(String),
}

impl Feature {
    pub fn value(&self, field: usize) -> Option<&Value> {
        self.values.iter().find(|(known, _)| *known == field).map(|(_, value)| value)
    }
}
