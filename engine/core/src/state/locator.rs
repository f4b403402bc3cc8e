//! The coordinates that places have in GeoJSON.

use super::State;
use crate::base::Result;
use crate::formats::crs::{Crs, Projector};
use crate::space::MapFrame;

/// Turns places into longitude and latitude (WGS 84), from [`State::locator`].
///
/// In a world whose system is not known it gives the map's coordinates, and with no map, the place's x and y.
pub struct Locator {
    frame: Option<MapFrame>,
    projector: Option<Projector>,
}

impl Locator {
    /// None if the world's system does not reach the place.
    pub fn locate(&self, place: [f64; 3]) -> Option<[f64; 2]> {
        let point = self.frame.as_ref().map_or([place[0], place[1]], |frame| frame.to_map(place.into()));
        self.projector.as_ref().map_or(Some(point), |projector| projector.try_project(point))
    }

    /// Whether it gives longitude and latitude.
    pub fn is_on_the_earth(&self) -> bool {
        self.projector.is_some()
    }
}

impl State<'_> {
    /// What gives places their longitude and latitude.
    pub fn locator(self) -> Result<Locator> {
        let frame = self.world.blueprint.map_frame.clone();
        let crs = frame.as_ref().and_then(|frame| frame.crs.as_ref());
        let projector = crs.map(|crs| Projector::new(crs, &Crs::wgs84())).transpose()?;
        Ok(Locator { frame, projector })
    }
}
