//! The maps that a layer starts from and follows.

use std::sync::{Arc, Mutex, PoisonError};

use crate::base::{Limits, Result, Source, memory};
use crate::formats::crs::Crs;
use crate::formats::raster::{self, Grid, Raster, ReadOptions, Resampling};

/// A layer keeps up to this many cells of its maps. Beyond that it reads a file again whenever it is needed.
pub const MOST_KEPT_CELLS: usize = 4_000_000;

/// All that a map is made from.
#[derive(Clone, Debug, PartialEq)]
pub struct MapRecipe {
    pub file: Arc<Source>,
    pub options: ReadOptions,
    /// From a `.prj` file.
    pub crs: Option<Crs>,
    pub resampling: Option<(Resampling, Grid)>,
    pub limits: Limits,
}

impl MapRecipe {
    /// The map on its own grid.
    pub fn read(&self, warnings: &mut Vec<crate::base::Error>) -> Result<Raster> {
        let raster = raster::read(&self.file, &self.options, &self.limits, warnings)?;
        Ok(Raster { crs: raster.crs.or_else(|| self.crs.clone()), ..raster })
    }

    pub fn fit(&self, raster: Raster) -> Result<Raster> {
        match &self.resampling {
            Some((method, grid)) => raster::resample(&raster, grid, *method),
            None => Ok(raster),
        }
    }
}

/// A map that has been read once, and so is known to be sound.
#[derive(Debug)]
pub struct LayerMap {
    /// Its cells are here only if there is no recipe.
    pub raster: Raster,
    recipe: Option<MapRecipe>,
    /// The cells as first read, until a world takes them. So a large map is in memory only once.
    unclaimed: Mutex<Option<Vec<f64>>>,
}

impl PartialEq for LayerMap {
    fn eq(&self, other: &Self) -> bool {
        self.raster == other.raster && self.recipe == other.recipe
    }
}

/// A map whose cells are kept.
impl From<Raster> for LayerMap {
    fn from(raster: Raster) -> Self {
        Self { raster, recipe: None, unclaimed: Mutex::default() }
    }
}

impl LayerMap {
    /// A map that is read again when needed. `is_needed_next` spares the first time.
    pub fn reread(mut raster: Raster, recipe: MapRecipe, is_needed_next: bool) -> Self {
        let cells = Some(std::mem::take(&mut raster.cells)).filter(|_| is_needed_next);
        Self { raster, recipe: Some(recipe), unclaimed: Mutex::new(cells) }
    }

    pub fn cells(&self) -> Vec<f64> {
        let Some(recipe) = &self.recipe else {
            return memory::with_huge_pages(self.raster.cells.iter().copied(), self.raster.cells.len());
        };
        let unclaimed = self.unclaimed.lock().unwrap_or_else(PoisonError::into_inner).take();
        unclaimed.unwrap_or_else(|| {
            let raster = recipe.read(&mut Vec::new()).and_then(|raster| recipe.fit(raster));
            raster.expect("the same bytes were read when the model was loaded").cells
        })
    }
}

/// The maps that take the place of a layer's values as time passes.
#[derive(Clone, Debug, Default)]
pub struct MapSeries {
    /// Each with its tick. Those rise, from 0. It is empty if the layer follows no series.
    pub maps: Vec<(u64, Arc<LayerMap>)>,
    /// The ticks after which it begins again.
    pub period: Option<u64>,
}

impl MapSeries {
    /// The last at or before a tick, and whether it begins then.
    pub fn at(&self, tick: u64) -> Option<(&LayerMap, bool)> {
        let tick = self.period.map_or(tick, |period| tick % period);
        let (first, map) = self.maps[..self.maps.partition_point(|&(first, _)| first <= tick)].last()?;
        Some((map, *first == tick))
    }
}
