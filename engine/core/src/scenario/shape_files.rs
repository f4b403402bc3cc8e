//! Reading the vector file that a layer, a region or a species names, and laying it over the world.

use super::condition::{Condition, Test, Typed};
use super::{Loader, Request};
use crate::base::{Error, ErrorKind, Result, Value, words};
use crate::formats::crs::{Crs, Projector};
use crate::formats::vector::{self, Feature, System, Vector};
use crate::formats::yaml::At;
use crate::query::Comparison;
use crate::space::{Geometry, SpaceKind};
use crate::world::Blueprint;

/// The keys that say how to read any vector file.
pub const KEYS: [&str; 3] = ["layer", "where", "crs"];
/// A shapefile keeps only so much of an attribute's name.
const SHORTENED_NAME: usize = 10;

/// The features of a file that pass its `where`.
pub struct ShapeFile<'a> {
    /// What has the `file` key.
    at: At<'a>,
    pub name: &'a str,
    pub vector: Vector,
}

/// Whether something has a `file` that holds shapes.
pub fn is_named_by(at: &At<'_>) -> bool {
    matches!(at.key("file").text(), Ok(Some(name)) if vector::is_vector(name))
}

/// Refuses these keys on something that has no vector file.
pub fn refuse_keys(at: &At<'_>, keys: &[&'static str]) -> Result<()> {
    let stray = keys.iter().map(|key| at.key(key)).find(At::is_present);
    stray.map_or(Ok(()), |key| {
        Err(key.error(format!(
            "`{}` goes with a `file` of shapes: GeoJSON, a shapefile or a GeoPackage",
            key.name
        )))
    })
}

/// The `crs` of the world, or of something that has a `file`.
pub fn written_crs(at: &At<'_>) -> Result<Option<Crs>> {
    let named = at.key("crs");
    let text = named.label().map_err(|_| named.wrong("a text such as EPSG:32633"))?;
    text.as_deref().map(Crs::parse).transpose().map_err(|error| error.at(named.site()))
}

fn require_space(at: &At<'_>, geometry: &Geometry) -> Result<()> {
    if geometry.kind == SpaceKind::None {
        return Err(at
            .key("file")
            .error("shapes need a world with a size")
            .note("give `world` a `size` in cells, or a `resolution` for the width of a cell"));
    }
    Ok(())
}

impl<'a> ShapeFile<'a> {
    /// Its shapes are in columns and rows, from the world's corner.
    pub fn read(at: &At<'a>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Self> {
        let mut file = Self::whole(at, loader)?;
        require_space(at, &blueprint.geometry)?;
        file.select()?;
        let frame = blueprint.map_frame.as_ref().ok_or_else(|| {
            file.error("this world has no place on the earth")
                .note("give it a map, or a `corner` and a `resolution`")
        })?;

        match (file.system(frame.crs.is_some())?, &frame.crs) {
            (Some(own), Some(wanted)) => file.project(&own, wanted)?,
            (Some(own), None) if own.is_geographic() => file.warn(
                Error::new(format!("`{}` is in degrees, and the world's system is not known", file.name))
                    .note(
                        "its coordinates are taken as they are; to have them projected, give `world` a `crs`",
                    ),
            ),
            _ => {}
        }
        for vertex in file.vector.features.iter_mut().flat_map(|feature| feature.shape.vertices_mut()) {
            *vertex = frame.map_to_cells(*vertex).map(snapped);
        }
        Ok(file)
    }

    /// All its features, in its own coordinates.
    pub fn whole(at: &At<'a>, loader: &mut Loader<'_>) -> Result<Self> {
        let named = at.key("file");
        let name = named.text()?.unwrap_or_default();
        let layer = at.key("layer").label()?;
        let mut fetch = |name: String| loader.fetch(Request::Asset { name, from: String::new() });
        let bytes = fetch(name.to_owned()).map_err(|error| error.at(named.site()))?.bytes();

        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut companion = |extension: &str| {
            for extension in [extension.to_owned(), extension.to_uppercase()] {
                match fetch(format!("{stem}.{extension}")) {
                    Err(missing) if missing.kind() == ErrorKind::Input => {}
                    found => return found.map(|file| Some(file.bytes())),
                }
            }
            Ok(None)
        };
        let vector = vector::read(name, bytes, layer.as_deref(), &mut companion);
        Ok(Self { at: *at, name, vector: vector.map_err(|error| error.at(named.site()))? })
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.at.key("file").error(message)
    }

    pub fn warn(&self, warning: Error) {
        self.at.key("file").warn(warning);
    }

    /// For shapes that all miss the world.
    pub fn lies_elsewhere(&self) -> Error {
        match self.vector.features.iter().any(|feature| feature.shape.vertices().next().is_some()) {
            true => Error::new(format!("the shapes of `{}` cover none of the world's cells", self.name))
                .note("check its system, and that x or longitude comes first; a polygon must cover a cell's centre"),
            false => Error::new(format!("no shapes are taken from `{}`", self.name))
                .note("it is empty, or none passes the `where`"),
        }
    }

    /// The number of an attribute. GIS programs change the case of names, and shapefiles cut them short.
    pub fn field(&self, name: &str) -> Option<usize> {
        let fields = &self.vector.fields;
        let is_shapefile = self.name.to_lowercase().ends_with(".shp");
        let short = name.get(..SHORTENED_NAME).filter(|_| is_shapefile).unwrap_or(name);
        let alike = || fields.iter().position(|known| known.eq_ignore_ascii_case(short));
        fields.iter().position(|known| known == name).or_else(alike)
    }

    pub fn require_field(&self, name: &str) -> Result<usize> {
        self.field(name).ok_or_else(|| {
            Error::new(format!("`{}` has no attribute `{name}`", self.name))
                .suggest(name, &self.vector.fields)
        })
    }

    /// Drops the features that fail the `where`.
    fn select(&mut self) -> Result<()> {
        for written in self.at.key("where").one_or_many() {
            let text = written.text().map_err(|_| written.wrong("a test, such as `age > 50`"))?;
            let condition = Condition::parse(text.unwrap_or_default(), &mut |typed| self.test(typed))
                .map_err(|error| error.at(written.site()))?;
            self.vector.features.retain(|feature| passes(feature, &condition));
        }
        Ok(())
    }

    fn test(&self, typed: Typed<'_>) -> Result<Test> {
        let subject = self.require_field(typed.name)?;
        let mut values = self.vector.features.iter().filter_map(|feature| feature.value(subject)).peekable();
        let holds_text = values.peek().is_some() && values.all(|value| matches!(value, Value::Text(_)));
        let value = if holds_text { Value::Text(typed.value.into()) } else { typed.plain_value() };

        let is_equality = [Comparison::EQUAL, Comparison::UNEQUAL].contains(&typed.comparison);
        if holds_text && !is_equality && typed.plain_value().number().is_some() {
            return Err(Error::new(format!("`{}` holds text in `{}`, not numbers", typed.name, self.name)));
        }
        Ok(Test { subject, comparison: typed.comparison, value, site: None })
    }

    /// None if it is not known, which is an error where it `is_needed`.
    pub fn system(&self, is_needed: bool) -> Result<Option<Crs>> {
        if let Some(written) = written_crs(&self.at)? {
            return Ok(Some(written));
        }
        let reason = match &self.vector.system {
            System::Named(text) => {
                let unread = |error: Error| {
                    self.error(format!("the system of `{}` cannot be used: {}", self.name, error.message()))
                        .note("name it beside `file`, as in crs: EPSG:32633")
                };
                return Crs::parse(text).map(Some).map_err(unread);
            }
            System::Unknown(reason) => reason.clone(),
            System::Implied => match self.vector.features.iter().find(|feature| !is_in_degrees(feature)) {
                None => return Ok(Some(Crs::wgs84())),
                Some(feature) => format!("feature {} is not in longitude and latitude", feature.number),
            },
        };
        let unknown = Error::new(format!("the system of `{}` is not known: {reason}", self.name))
            .note("name it beside `file`, as in crs: EPSG:32633");
        if is_needed {
            return Err(unknown.at(self.at.key("file").site()));
        }
        self.warn(unknown.note("its coordinates are taken as they are"));
        Ok(None)
    }

    /// A feature that the new system cannot reach, such as one on the far side of the earth, is left out.
    pub fn project(&mut self, from: &Crs, to: &Crs) -> Result<()> {
        if from.is_same_as(to) {
            return Ok(());
        }
        let projector = Projector::new(from, to).map_err(|error| error.at(self.at.key("file").site()))?;
        let mut lost = Vec::new();
        self.vector.features.retain_mut(|feature| {
            let moved = |vertex: &mut [f64; 2]| projector.try_project(*vertex).map(|point| *vertex = point);
            let is_reached = feature.shape.vertices_mut().try_for_each(moved).is_some();
            lost.extend((!is_reached).then_some(feature.number));
            is_reached
        });
        self.warn_of_left_out(&lost, &format!("cannot be projected into {}", to.name()));
        Ok(())
    }

    /// `fault` follows "feature 3 of `file`".
    pub fn warn_of_left_out(&self, numbers: &[usize], fault: &str) {
        let Some(first) = numbers.first() else { return };
        let warning = Error::new(format!("feature {first} of `{}` {fault}, and is left out", self.name));
        self.warn(match numbers.len() {
            1 => warning,
            count => {
                warning.note(format!("the same goes for {} in all", words::counted(count as u64, "feature")))
            }
        });
    }
}

/// Rounding must not put a point that is on a cell's side, or on the world's edge, just short of it.
fn snapped(cells: f64) -> f64 {
    if (cells - cells.round()).abs() < 1e-8 { cells.round() + 0.0 } else { cells }
}

fn is_in_degrees(feature: &Feature) -> bool {
    feature.shape.vertices().all(|[longitude, latitude]| longitude.abs() <= 360.0 && latitude.abs() <= 90.0)
}

fn passes(feature: &Feature, condition: &Condition) -> bool {
    match condition {
        Condition::All(parts) => parts.iter().all(|part| passes(feature, part)),
        Condition::Any(parts) => parts.iter().any(|part| passes(feature, part)),
        Condition::Within(_) => true,
        Condition::Test(test) => match (feature.value(test.subject), &test.value) {
            (None, _) => false,
            // Dates are text, which sorts as they do.
            (Some(Value::Text(held)), Value::Text(given)) => {
                test.comparison.holds(f64::from(held.cmp(given) as i8), 0.0)
            }
            (Some(held), given) => match held.quantity().zip(given.quantity()) {
                Some((held, given)) => test.comparison.holds(held, given),
                None => test.comparison == Comparison::UNEQUAL,
            },
        },
    }
}
