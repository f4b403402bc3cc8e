//! The part of a landscape that is in sight.

use faunarium::model::Landscape;

use super::forest::Forest;
use super::grass::Grass;
use super::terrain::Terrain;
use crate::gpu::Detail;
use crate::view3d::camera::PerspectiveCamera;

pub struct Scenery {
    pub landscape: Landscape,
    pub terrain: Terrain,
    pub forest: Forest,
    pub grass: Grass,
}

impl Scenery {
    pub fn new(landscape: Landscape) -> Self {
        Self { landscape, terrain: Terrain::default(), forest: Forest::default(), grass: Grass::default() }
    }

    pub fn update(&mut self, camera: &PerspectiveCamera, detail: &Detail) {
        self.terrain.update(&self.landscape, camera, detail);
        self.forest.update(&self.landscape, camera, detail);
        self.grass.update(&self.landscape, camera, detail);
    }
}
