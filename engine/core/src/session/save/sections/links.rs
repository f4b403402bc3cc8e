//! The section of the networks' links.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::WorldSection;
use super::value::{Value, require_fields};
use crate::base::Stream;
use crate::schema::Field;
use crate::session::save::archive::{Checked, Fault, Section, require};
use crate::space::Occupants;
use crate::world::World;

#[derive(Default, Serialize, Deserialize)]
pub struct Links(Vec<Network>);

#[derive(Serialize, Deserialize)]
struct Network {
    name: String,
    /// The ids of each link's ends, oldest first.
    ends: Vec<[u64; 2]>,
    /// Each with a value for each link.
    fields: Vec<(String, Vec<Value>)>,
}

impl Section for Links {
    const NAME: &str = "links";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for Links {
    fn capture(world: &World) -> Self {
        let networks = world.blueprint.networks.iter().zip(&world.links).map(|(network, links)| {
            let column = |field: &Field| {
                let values = links.graph.slots().map(|slot| Value::capture(&links.record(slot).get(field)));
                (field.name.clone(), values.collect())
            };
            let ids = |slot| links.graph.ends(slot).map(|row| world.agents.id(row));
            Network {
                name: network.name.clone(),
                ends: links.graph.slots().map(ids).collect(),
                fields: network.layout.fields.iter().map(column).collect(),
            }
        });
        Self(networks.collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let declared = world.blueprint.networks.iter().map(|network| &network.name);
        require(
            declared.eq(self.0.iter().map(|network| &network.name)),
            "its networks are not its scenario's",
        )?;
        self.0.into_iter().enumerate().try_for_each(|(index, network)| network.restore(world, index))
    }
}

impl Network {
    fn restore(self, world: &mut World, index: usize) -> Checked<()> {
        let blueprint = world.blueprint.clone();
        let declared = &blueprint.networks[index];
        require_fields(&declared.layout, &self.fields)?;

        let mut seen = HashSet::with_capacity(self.ends.len());
        for &[from, to] in &self.ends {
            let is_new = seen.insert(if declared.is_directed || from < to { [from, to] } else { [to, from] });
            let rows = world.agents.find(from).zip(world.agents.find(to)).filter(|_| is_new && from != to);
            // Whatever is drawn for its fields is replaced below.
            world.add_link(
                index,
                rows.ok_or(Fault::Damaged("a link is impossible"))?.into(),
                &mut Stream::from_seed(0),
            );
        }

        for (field, (_, column)) in declared.layout.fields.iter().zip(self.fields) {
            require(column.len() == self.ends.len(), "a field lacks values")?;
            for (slot, value) in (0..).zip(column) {
                world.links[index].record_mut(slot).set(field, value.restore_for(field, &world.agents)?);
            }
        }
        Ok(())
    }
}
