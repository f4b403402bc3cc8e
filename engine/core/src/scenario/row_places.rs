//! Where the rows of a table lie: which columns say so, and whether in cells, on the map or in degrees.

use super::{places, table_files};
use crate::base::{Error, Result, Vec3, words};
use crate::formats::crs::{Crs, Projector};
use crate::formats::frame::{ColumnType, Frame, RowSites, TypedColumn};
use crate::formats::yaml::At;
use crate::space::{Geometry, MapFrame, SpaceKind};
use crate::world::Blueprint;

type Headings = [&'static str; 2];
type Pair<'a> = [&'a TypedColumn; 2];

const PLAIN: [Headings; 1] = [["x", "y"]];
const CELLS: [Headings; 1] = [["cell_x", "cell_y"]];
/// As `--agents` writes them, beside `x` and `y`.
const OWN_MAP: [Headings; 1] = [["map_x", "map_y"]];
const SURVEYED: [Headings; 1] = [["easting", "northing"]];
/// The last two are Movebank's and GBIF's.
const DEGREES: [Headings; 6] = [
    ["lon", "lat"],
    ["long", "lat"],
    ["lng", "lat"],
    ["longitude", "latitude"],
    ["location-long", "location-lat"],
    ["decimalLongitude", "decimalLatitude"],
];
const PLACE_WORDS: [&str; 12] = [
    "lon",
    "long",
    "longitude",
    "lat",
    "latitude",
    "easting",
    "northing",
    "utm",
    "x",
    "xcor",
    "coord",
    "rechtswert",
];
/// The rows that are tried, to tell what `x` and `y` are in.
const ROWS_SAMPLED: usize = 1000;
/// The share of a cell by which two spellings of a place may differ.
const TOLERANCE: f64 = 0.01;

/// Every heading that may hold a part of a place.
pub fn headings() -> impl Iterator<Item = &'static str> {
    [&PLAIN[..], &CELLS, &OWN_MAP, &SURVEYED, &DEGREES].concat().into_iter().flatten().chain(["z"])
}

pub enum Place {
    At(Vec3),
    /// Its cells are empty.
    Unknown,
    /// Elsewhere on the earth.
    Outside,
}

enum Units<'a> {
    Cells,
    /// With what takes them to the map's system, if they are in another.
    Map(&'a MapFrame, Option<Box<Projector>>),
}

pub struct RowPlaces<'a> {
    pair: Pair<'a>,
    height: Option<&'a TypedColumn>,
    units: Units<'a>,
    geometry: &'a Geometry,
}

/// A table, and the species that names it.
struct Search<'a, 'b> {
    entry: At<'b>,
    table: &'a Frame,
    sites: &'a RowSites,
    geometry: &'a Geometry,
    /// Its `coordinates`, which stand for `x` and `y`, and hide every other pair.
    named: Option<Pair<'a>>,
}

impl<'a> RowPlaces<'a> {
    /// None if the table gives no places. `entry` is the species.
    pub fn find(
        entry: &At<'_>,
        table: &'a Frame,
        sites: &'a RowSites,
        blueprint: &'a Blueprint,
    ) -> Result<Option<Self>> {
        let geometry = &blueprint.geometry;
        let search = Search { entry: *entry, table, sites, geometry, named: named_pair(entry, table)? };
        let found = match (entry.key("crs").label()?, &blueprint.map_frame) {
            (Some(_), None) => {
                let error = entry.key("crs").error("this world has no place on the earth");
                return Err(error.note("give it a map, or a `corner` and a `resolution`"));
            }
            (Some(system), Some(map)) => Some(search.in_named_system(&system, map)?),
            (None, Some(map)) => search.on_earth(map)?,
            (None, None) if geometry.kind == SpaceKind::None => return Ok(None),
            (None, None) => search.pair(&[CELLS, PLAIN].concat()).map(|pair| (pair, Units::Cells)),
        };
        let Some((pair, units)) = found else { return search.explain_absence().map(|()| None) };

        let height = search.column("z").filter(|_| geometry.dimensions() == 3);
        pair.into_iter().chain(height).try_for_each(|column| search.require_numbers(column))?;
        Ok(Some(Self { pair, height, units, geometry }))
    }

    pub fn of(&self, row: usize) -> Result<Place> {
        let [x, y] = point(self.pair, row);
        let z = self.height.map_or(0.0, |column| column.cells.get(row));
        if x.is_nan() && y.is_nan() {
            return Ok(Place::Unknown);
        }
        if [x, y, z].iter().any(|part| !part.is_finite()) {
            return Err(Error::new("this row has only a part of its place")
                .note("fill it in; a row with no coordinates at all is placed at random"));
        }

        let place = match &self.units {
            Units::Cells => Some(Vec3::new(x, y, z)),
            Units::Map(map, projector) => projected([x, y], projector.as_deref())
                .and_then(|point| map.place_at(point, self.geometry))
                .map(|place| place.with_z(z)),
        };
        place.map_or(Ok(Place::Outside), |place| places::within(place, self.geometry).map(Place::At))
    }

    /// Whether they come from the field, where an empty cell is a fix that failed.
    pub fn are_on_earth(&self) -> bool {
        matches!(self.units, Units::Map(..))
    }

    /// For a table whose rows all miss the world.
    pub fn lies_elsewhere(&self, row: usize) -> Error {
        let [east, north] = self.pair.map(|column| &column.name);
        let [x, y] = point(self.pair, row).map(words::number);
        let error =
            Error::new(format!("no row lies in the world: `{east}` and `{north}` are {x} and {y} here"));
        let Units::Map(map, _) = self.units else { return error };
        error
            .note(span(map))
            .note("if the file has another system, name it beside `file`, as in crs: EPSG:32633")
            .note("the first is east or longitude, and the second north or latitude")
    }
}

impl<'a> Search<'a, '_> {
    fn column(&self, heading: &str) -> Option<&'a TypedColumn> {
        self.table.columns.iter().find(|column| column.name.eq_ignore_ascii_case(heading))
    }

    /// The first of these that the table has.
    fn pair(&self, choices: &[Headings]) -> Option<Pair<'a>> {
        if self.named.is_some() {
            return self.named.filter(|_| choices.contains(&PLAIN[0]));
        }
        choices.iter().find_map(|[x, y]| Some([self.column(x)?, self.column(y)?]))
    }

    fn error(&self, message: String) -> Error {
        self.entry.key("file").error(message)
    }

    fn in_named_system(&self, system: &str, map: &'a MapFrame) -> Result<(Pair<'a>, Units<'a>)> {
        let system = Crs::parse(system).map_err(|error| error.at(self.entry.key("crs").site()))?;
        let choices = match system.is_geographic() {
            true => [&DEGREES[..], &OWN_MAP, &PLAIN, &SURVEYED].concat(),
            false => [&OWN_MAP[..], &SURVEYED, &PLAIN, &DEGREES].concat(),
        };
        let pair = self.pair(&choices).ok_or_else(|| {
            self.error(format!("`{}` has no columns of coordinates", self.table.file))
                .note("head them `x` and `y`, `easting` and `northing`, or `lon` and `lat`")
        })?;
        Ok((pair, self.units_of(&system, map)?))
    }

    fn on_earth(&self, map: &'a MapFrame) -> Result<Option<(Pair<'a>, Units<'a>)>> {
        let (plain, degrees) = (self.pair(&PLAIN), self.pair(&DEGREES));
        let found = if let Some(pair) = self.pair(&CELLS) {
            (pair, Units::Cells)
        } else if let Some(pair) = self.pair(&OWN_MAP) {
            // Cells have lost nothing to rounding.
            let exact = plain.filter(|&cells| self.agree(cells, pair, map));
            exact.map_or((pair, Units::Map(map, None)), |cells| (cells, Units::Cells))
        } else if let Some(pair) = degrees.filter(|_| map.crs.is_some()) {
            (pair, self.units_of(&Crs::wgs84(), map)?)
        } else if let Some(pair) = self.pair(&SURVEYED) {
            (pair, Units::Map(map, None))
        } else if let Some(pair) = plain {
            (pair, self.likeliest_units(pair, map)?)
        } else if let Some(pair) = degrees {
            (pair, self.units_of(&Crs::wgs84(), map)?)
        } else {
            return Ok(None);
        };
        Ok(Some(found))
    }

    fn units_of(&self, system: &Crs, map: &'a MapFrame) -> Result<Units<'a>> {
        let named = self.entry.key("file");
        if map.crs.is_none() {
            named.warn(
                Error::new(format!(
                    "`{}` is in {}, and the world's system is not known",
                    self.table.file,
                    system.name()
                ))
                .note("its coordinates are taken as they are; to have them projected, give `world` a `crs`"),
            );
        }
        let projector = map.crs.as_ref().map(|wanted| Projector::new(system, wanted)).transpose();
        Ok(Units::Map(map, projector.map_err(|error| error.at(named.site()))?.map(Box::new)))
    }

    /// Whether each row's cell is its point on the map. If only some are, one of the two has been edited.
    fn agree(&self, cells: Pair<'_>, points: Pair<'_>, map: &MapFrame) -> bool {
        let agrees = |&row: &usize| {
            let [x, y] = point(cells, row);
            map.from_map(point(points, row)).distance(Vec3::new(x, y, 0.0))
                < TOLERANCE * self.geometry.cell_size
        };
        let Some(row) = (0..self.table.rows).find(|row| !agrees(row)) else { return true };
        if (0..self.table.rows).any(|row| agrees(&row)) {
            self.entry.warn(
                Error::new(
                    "this row's `x` and `y` are not the place at its `map_x` and `map_y`, which count",
                )
                .at(self.sites.site(row))
                .note("remove the pair of columns that is out of date"),
            );
        }
        false
    }

    /// Of cells, the map's coordinates and degrees, those that put most rows in the world.
    fn likeliest_units(&self, pair: Pair<'_>, map: &'a MapFrame) -> Result<Units<'a>> {
        let points =
            || (0..self.table.rows).step_by(1 + self.table.rows / ROWS_SAMPLED).map(|row| point(pair, row));
        let is_on_map = |point: &[f64; 2]| {
            let cells = map.map_to_cells(*point);
            (0..2).all(|axis| (0.0..=map.extent[axis] as f64).contains(&cells[axis]))
        };
        let is_cell = |&[x, y]: &[f64; 2]| {
            let place = Vec3::new(x, y, 0.0);
            is_on_map(&map.to_map(place)) && places::within(place, self.geometry).is_ok()
        };
        let projector = map.crs.as_ref().and_then(|wanted| Projector::new(&Crs::wgs84(), wanted).ok());

        let as_cells = points().filter(is_cell).count();
        let as_map = points().filter(is_on_map).count();
        let as_degrees =
            points().filter_map(|point| projector.as_ref()?.try_project(point)).filter(is_on_map).count();

        let on_earth = as_map.max(as_degrees);
        // A map that begins at 0, 0 holds the numbers of its cells as a matter of course.
        let begins_at_zero = map.map_to_cells([0.0, 0.0]).map(f64::round) == [0.0, map.extent[1] as f64];
        if on_earth == as_cells && on_earth > 0 && !begins_at_zero {
            return Err(self
                .error(format!(
                    "`x` and `y` in `{}` may be cells or coordinates on the earth",
                    self.table.file
                ))
                .note("head them `cell_x` and `cell_y`, `map_x` and `map_y`, or `lon` and `lat`"));
        }
        if on_earth == 0
            && as_cells == 0
            && points().flatten().any(|part| part.abs() > self.geometry.size.max_element())
        {
            return Ok(Units::Map(map, None));
        }
        Ok(match on_earth > as_cells {
            true => Units::Map(map, projector.filter(|_| as_degrees > as_map).map(Box::new)),
            false => Units::Cells,
        })
    }

    fn require_numbers(&self, column: &TypedColumn) -> Result<()> {
        if column.kind == ColumnType::Number {
            return Ok(());
        }
        let row = column.cells.iter().position(|cell| !cell.is_nan()).unwrap_or(0);
        let cell = words::printable(&column.shown(row));
        Err(Error::new(format!("`{cell}` under `{}` is no coordinate", column.name))
            .at(self.sites.site(row))
            .note("write a plain number; degrees have decimals, and a minus for west or south"))
    }

    /// Why a table that seems to have places gives none.
    fn explain_absence(&self) -> Result<()> {
        if PLAIN[0].iter().any(|axis| self.column(axis).is_some()) {
            return Err(self.error(format!("`{}` has only one of the columns `x` and `y`", self.table.file)));
        }
        let unused = headings().filter(|heading| *heading != "z").find_map(|heading| self.column(heading));
        let unused =
            unused.or_else(|| self.table.columns.iter().find(|column| suggests_a_place(&column.name)));
        if let Some(column) = unused {
            self.entry.key("file").warn(
                Error::new(format!("these agents are placed at random, and not by `{}`", column.name))
                    .note("a place is in `x` and `y`, or if the world has a place on the earth, in a pair such as `lon` and `lat`")
                    .note("name any other pair beside `file`, as in coordinates: [Lon_dd, Lat_dd]"),
            );
        }
        Ok(())
    }
}

fn named_pair<'a>(entry: &At<'_>, table: &'a Frame) -> Result<Option<Pair<'a>>> {
    let at = entry.key("coordinates");
    let column = |name: &String| -> Result<_> {
        Ok(&table.columns[table.require(name).map_err(|error| error.at(at.site()))?])
    };
    match &table_files::names(&at)?[..] {
        [] => Ok(None),
        [east, north] => Ok(Some([column(east)?, column(north)?])),
        _ => Err(at.wrong("two headings, east and then north, as in [Lon_dd, Lat_dd]")),
    }
}

/// Whether a heading has a word such as `lon` or `easting` in it.
fn suggests_a_place(heading: &str) -> bool {
    heading
        .to_lowercase()
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| PLACE_WORDS.contains(&word))
}

fn point(pair: Pair<'_>, row: usize) -> [f64; 2] {
    pair.map(|column| if column.kind == ColumnType::Number { column.cells.get(row) } else { f64::NAN })
}

fn projected(point: [f64; 2], projector: Option<&Projector>) -> Option<[f64; 2]> {
    projector.map_or(Some(point), |projector| projector.try_project(point))
}

fn span(map: &MapFrame) -> String {
    let [west, north] = map.north_west;
    let east = west + map.extent[0] as f64 * map.cell_size[0];
    let south = north - map.extent[1] as f64 * map.cell_size[1];
    let [west, south, east, north] =
        [west, south, east, north].map(|part| words::number((part * 1e6).round() / 1e6));
    format!("the world's map runs from [{west}, {south}] to [{east}, {north}]")
}
