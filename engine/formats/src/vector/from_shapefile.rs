//! Reading a shapefile: its shapes, with the .dbf, .prj and .cpg files beside them.

use std::io::Cursor;
use std::path::Path;

use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape as Stored, ShapeReader};

use super::dbase;
use super::feature::{Feature, System, Vector};
use super::shape::{Point, Shape};
use crate::base::{Error, Result, Source, words};

pub fn read(
    name: &str,
    bytes: &[u8],
    companion: &mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Vector> {
    let shapes = shapes(name, bytes)?;
    let named = |extension| Path::new(name).with_extension(extension).display().to_string();
    let text = |bytes: Vec<u8>| Source::decode("", &bytes).text.trim().to_owned();

    let table = companion("dbf")?.ok_or_else(|| {
        Error::new(format!("there is no file `{}`, which holds the attributes of `{name}`", named("dbf")))
            .note("a shapefile is several files: keep its .shp, .dbf, .prj and .cpg together")
    })?;
    let attributes = dbase::read(&named("dbf"), &table, companion("cpg")?.map(text).as_deref())?;
    if attributes.rows.len() != shapes.len() {
        let shapes = words::counted(shapes.len() as u64, "shape");
        let rows = words::counted(attributes.rows.len() as u64, "row");
        return Err(Error::new(format!("`{name}` has {shapes}, but `{}` has {rows}", named("dbf")))
            .note("a spreadsheet may have changed the table; export the layer again"));
    }

    let system = match companion("prj")?.map(text) {
        None => System::Unknown(format!("there is no file `{}`", named("prj"))),
        Some(text) if text.is_empty() => System::Unknown(format!("`{}` is empty", named("prj"))),
        Some(text) => System::Named(text),
    };
    let paired = (1..).zip(shapes).zip(attributes.rows);
    let features =
        paired.filter_map(|((number, shape), values)| Some(Feature { number, shape, values: values? }));
    Ok(Vector { fields: attributes.fields, features: features.collect(), system })
}

fn shapes(name: &str, bytes: &[u8]) -> Result<Vec<Shape>> {
    let mut reader = ShapeReader::new(Cursor::new(bytes))
        .map_err(|_| Error::new(format!("`{name}` is cut short, or is not a shapefile")))?;
    let read = |(number, stored): (usize, std::result::Result<Stored, shapefile::Error>)| {
        let stored = stored.map_err(|cause| {
            Error::new(format!("feature {number} of `{name}` is damaged or cut short: {cause}"))
        })?;
        shape(stored).ok_or_else(|| {
            Error::new(format!("feature {number} of `{name}` is a 3D surface (a multipatch)"))
                .note("convert it with ogr2ogr -nlt MULTIPOLYGON")
        })
    };
    (1..).zip(reader.iter_shapes()).map(read).collect()
}

fn shape(stored: Stored) -> Option<Shape> {
    Some(match stored {
        Stored::NullShape => Shape::default(),
        Stored::Point(point) => points(&[point]),
        Stored::PointM(point) => points(&[point]),
        Stored::PointZ(point) => points(&[point]),
        Stored::Multipoint(many) => points(many.points()),
        Stored::MultipointM(many) => points(many.points()),
        Stored::MultipointZ(many) => points(many.points()),
        Stored::Polyline(line) => lines(line.parts()),
        Stored::PolylineM(line) => lines(line.parts()),
        Stored::PolylineZ(line) => lines(line.parts()),
        Stored::Polygon(area) => polygon(area.rings()),
        Stored::PolygonM(area) => polygon(area.rings()),
        Stored::PolygonZ(area) => polygon(area.rings()),
        Stored::Multipatch(_) => return None,
    })
}

fn flat(points: &[impl HasXY]) -> Vec<Point> {
    points.iter().map(|point| [point.x(), point.y()]).collect()
}

fn points(points: &[impl HasXY]) -> Shape {
    Shape { points: flat(points), ..Shape::default() }
}

fn lines<P: HasXY>(parts: &[Vec<P>]) -> Shape {
    Shape { lines: parts.iter().map(|part| flat(part)).collect(), ..Shape::default() }
}

/// The file does not say which ring a hole is in, so all are kept as one polygon.
fn polygon<P: HasXY>(rings: &[PolygonRing<P>]) -> Shape {
    Shape { polygons: vec![rings.iter().map(|ring| flat(ring.points())).collect()], ..Shape::default() }
}
