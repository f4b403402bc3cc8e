//! The maps that a layer starts from and follows.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Calendar, Span};
use crate::base::{Limits, Result, Source, memory};
use crate::formats::dates::Moment;
use crate::formats::raster::{self, Georeference, Grid, Raster, ReadOptions, Resampling};

/// A layer keeps up to this many cells of its maps. Beyond that it makes each again whenever it is needed.
pub const MOST_KEPT_CELLS: usize = 4_000_000;

/// How a map is read from its file.
#[derive(Clone, Debug, PartialEq)]
pub struct MapRecipe {
    pub file: Arc<Source>,
    pub options: ReadOptions,
    pub limits: Limits,
}

/// A map that has been read once, and so is known to be sound.
#[derive(Debug)]
pub struct LayerMap {
    /// Its cells are here only if there is no recipe.
    pub raster: Raster,
    recipe: Option<MapRecipe>,
    /// What has yet to put it on the world's grid.
    resampling: Option<(Resampling, Grid)>,
    /// The world's cells as first made, until a world takes them. So a large map is in memory only once.
    unclaimed: Mutex<Option<Vec<f64>>>,
}

impl PartialEq for LayerMap {
    fn eq(&self, other: &Self) -> bool {
        (&self.raster, &self.recipe, &self.resampling) == (&other.raster, &other.recipe, &other.resampling)
    }
}

/// A map that is on the world's grid, and whose cells are kept.
impl From<Raster> for LayerMap {
    fn from(raster: Raster) -> Self {
        Self::on_demand(raster, None, None, None)
    }
}

impl LayerMap {
    /// With a recipe, the raster's cells are dropped. `made` spares the first making.
    pub fn on_demand(
        mut raster: Raster,
        recipe: Option<MapRecipe>,
        resampling: Option<(Resampling, Grid)>,
        made: Option<Vec<f64>>,
    ) -> Self {
        if recipe.is_some() {
            raster.cells = Vec::new();
        }
        Self { raster, recipe, resampling, unclaimed: Mutex::new(made) }
    }

    /// Where its file says that it lies, if the world uses it as it is.
    pub fn own_place(&self) -> Option<&Georeference> {
        self.raster.georeference.as_ref().filter(|_| self.resampling.is_none())
    }

    /// On the world's grid.
    pub fn cells(&self) -> Vec<f64> {
        let unclaimed = self.unclaimed.lock().unwrap_or_else(PoisonError::into_inner).take();
        unclaimed.unwrap_or_else(|| self.make().expect("this was done when the model was loaded"))
    }

    fn make(&self) -> Result<Vec<f64>> {
        let raster = match &self.recipe {
            Some(MapRecipe { file, options, limits }) => {
                let cells = raster::read(file, options, limits, &mut Vec::new())?.cells;
                Cow::Owned(Raster { cells, ..self.raster.clone() })
            }
            None => Cow::Borrowed(&self.raster),
        };
        match (&self.resampling, raster) {
            (Some((method, grid)), raster) => raster::resample(&raster, grid, *method),
            (None, Cow::Owned(raster)) => Ok(raster.cells),
            (None, Cow::Borrowed(kept)) => {
                Ok(memory::with_huge_pages(kept.cells.iter().copied(), kept.cells.len()))
            }
        }
    }
}

/// The maps that take the place of a layer's values as time passes.
#[derive(Clone, Debug, Default)]
pub struct MapSeries {
    /// Each with when it begins. Those rise, from the start of the run or before.
    pub maps: Vec<(Moment, Arc<LayerMap>)>,
    /// When each tick is. None if the layer follows no series.
    pub clock: Option<Calendar>,
    /// How long after the first map they all begin again.
    pub period: Option<Span>,
}

impl MapSeries {
    /// The map that is in force at a tick.
    pub fn at(&self, tick: u64) -> Option<&Arc<LayerMap>> {
        self.turn(tick).map(|(_, index)| &self.maps[index].1)
    }

    /// The same, if it has begun since the tick before.
    pub fn beginning_at(&self, tick: u64) -> Option<&Arc<LayerMap>> {
        self.at(tick).filter(|_| self.turn(tick) != self.turn(tick.saturating_sub(1)))
    }

    /// How often the series has begun again, and which of its maps is in force.
    fn turn(&self, tick: u64) -> Option<(i64, usize)> {
        let now = self.clock?.moment(tick.try_into().unwrap_or(i64::MAX));
        let repeats = |first: Moment| self.period.map(|period| Calendar::new(first, period));
        let round = repeats(self.maps.first()?.0).map_or(0, |repeats| repeats.last_by(now));
        let has_begun = |first| repeats(first).map_or(first, |repeats| repeats.moment(round)) <= now;
        Some((round, self.maps.partition_point(|&(first, _)| has_begun(first)).checked_sub(1)?))
    }
}
