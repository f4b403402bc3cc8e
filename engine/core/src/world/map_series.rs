//! Bringing in the maps of layers that follow a series.

use super::World;

impl World {
    /// Replaces each layer whose series has a map for the tick that has just been reached.
    pub fn take_due_maps(&mut self) {
        for (layer, values) in self.blueprint.layers.iter().zip(&mut self.layers) {
            if let Some(map) = layer.series.beginning_at(self.tick) {
                *values = layer.values_of(map);
            }
        }
    }

    /// Gives a new world the maps that are in force at a tick.
    pub(super) fn take_maps_of(&mut self, tick: u64) {
        for (layer, values) in self.blueprint.layers.iter().zip(&mut self.layers) {
            if let Some(map) = layer.series.at(tick) {
                *values = layer.values_of(map);
            }
        }
    }
}
