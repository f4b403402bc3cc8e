//! Keeping once what a reload has not changed. The timeline and its checkpoints hold on to every version.

use std::sync::Arc;

use crate::scenario::CompiledModel;
use crate::schema::Look;
use crate::world::Blueprint;

impl CompiledModel {
    /// For a model that has just been loaded, and that no world holds yet.
    pub(super) fn share_with(&mut self, old: &Self) {
        let files = Arc::get_mut(&mut self.version).and_then(|version| Arc::get_mut(&mut version.files));
        for (request, source) in files.into_iter().flatten() {
            share(source, old.version.files.get(request), PartialEq::eq);
        }
        if let Some(blueprint) = Arc::get_mut(&mut self.blueprint) {
            share_assets(blueprint, &old.blueprint);
        }
    }
}

fn share_assets(new: &mut Blueprint, old: &Blueprint) {
    for grid in new.layers.iter_mut().flat_map(|layer| &mut layer.grid) {
        share(grid, old.layers.iter().flat_map(|layer| &layer.grid), PartialEq::eq);
    }
    for (layer, before) in new.layers.iter_mut().zip(&old.layers) {
        for ((_, map), (_, earlier)) in layer.series.maps.iter_mut().zip(&before.series.maps) {
            share(map, [earlier], PartialEq::eq);
        }
    }
    for (_, bytes) in new.sounds.iter_mut().flat_map(|sound| &mut sound.file) {
        share(bytes, old.sounds.iter().flat_map(|sound| &sound.file).map(|(_, bytes)| bytes), PartialEq::eq);
    }
    for table in &mut new.tables {
        share(table, &old.tables, |a, b| (&a.name, &a.file, a.digest) == (&b.name, &b.file, b.digest));
    }
    for species in &mut new.species {
        if let Some(id) = old.species_named(&species.name) {
            share_look(&mut species.look, &old.species[id].look);
        }
    }
}

fn share_look(new: &mut Look, old: &Look) {
    for picture in new.images.iter_mut().flat_map(|image| &mut image.picture) {
        share(picture, old.images.iter().flat_map(|image| &image.picture), |a, b| a.key == b.key);
    }
    for mesh in new.model.iter_mut().flat_map(|model| &mut model.mesh) {
        share(mesh, old.model.iter().flat_map(|model| &model.mesh), |a, b| a.key == b.key);
    }
}

fn share<'a, T: ?Sized + 'a>(
    new: &mut Arc<T>,
    old: impl IntoIterator<Item = &'a Arc<T>>,
    is_same: fn(&T, &T) -> bool,
) {
    if let Some(same) = old.into_iter().find(|old| is_same(old, new)) {
        *new = same.clone();
    }
}
