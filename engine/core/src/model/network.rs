//! A network as the scenario declares it.

use super::{Color, Field};
use crate::world::{self, Blueprint};

/// Links of one kind, between agents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    /// What scripts call it.
    pub name: String,
    /// What people read.
    pub label: String,
    /// Whether a link leads one way.
    pub is_directed: bool,
    /// The species that it starts among, as places in [`Model::species`](super::Model::species).
    pub among: Vec<usize>,
    /// Those of each link, in order of name.
    pub fields: Vec<Field>,
    /// The colour of its links. With none, the viewer chooses.
    pub color: Option<Color>,
    /// Whether it is drawn.
    pub visible: bool,
}

impl Network {
    pub(super) fn of(blueprint: &Blueprint, network: &world::Network) -> Self {
        Self {
            name: network.name.clone(),
            label: network.naming.label_for(&network.name),
            is_directed: network.is_directed,
            among: blueprint.catalog.kinds[network.among].species().to_vec(),
            fields: network.layout.fields.iter().map(Field::of).collect(),
            color: network.color,
            visible: network.is_visible,
        }
    }
}
