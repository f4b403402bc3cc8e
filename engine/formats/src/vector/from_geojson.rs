//! Reading GeoJSON, as one object or a sequence of them.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::feature::{Feature, System, Vector};
use super::shape::{Point, Shape};
use crate::base::{Error, Result, Source, Value};

/// A file may be one long line, which an error should not quote.
const LONGEST_QUOTED: usize = 400;
/// What may come before each object of a sequence.
const RECORD_SEPARATOR: char = '\x1E';

/// Any object, as it is written.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `type`")]
struct Written {
    r#type: String,
    crs: Option<Json>,
    features: Option<Vec<Object>>,
    properties: Option<Json>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    #[serde(default)]
    coordinates: Json,
}

/// The features that an object stands for. It is made as soon as the object ends, so that an error has a line.
#[derive(Deserialize)]
#[serde(try_from = "Written")]
struct Object {
    crs: Option<Json>,
    features: Vec<(Shape, Map<String, Json>)>,
}

impl TryFrom<Written> for Object {
    type Error = String;

    fn try_from(written: Written) -> std::result::Result<Self, String> {
        let features = match written.r#type.as_str() {
            "FeatureCollection" => {
                let members = written.features.ok_or("a FeatureCollection has no `features`")?;
                members.into_iter().flat_map(|member| member.features).collect()
            }
            "Feature" => {
                let properties = match written.properties {
                    Some(Json::Object(properties)) => properties,
                    _ => Map::new(),
                };
                vec![(joined(written.geometry.map(|geometry| *geometry)), properties)]
            }
            "GeometryCollection" => vec![(joined(written.geometries.into_iter().flatten()), Map::new())],
            kind => vec![(shape(kind, &written.coordinates)?, Map::new())],
        };
        Ok(Self { crs: written.crs, features })
    }
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Vector> {
    let mut source = Source::decode(name, bytes);
    source.text = source.text.replace(RECORD_SEPARATOR, " ");
    if source.text.trim().is_empty() {
        return Err(Error::new(format!("`{name}` is empty")));
    }

    let mut fields = IndexSet::new();
    let mut features = Vec::new();
    let mut system = System::Implied;
    for object in serde_json::Deserializer::from_str(&source.text).into_iter::<Object>() {
        let object = object.map_err(|error| malformed(&source, &error))?;
        system = object.crs.as_ref().map_or(system, named_system);
        for (shape, properties) in object.features {
            let numbered =
                properties.into_iter().map(|(name, json)| (fields.insert_full(name).0, value(json)));
            let values = numbered.filter(|(_, value)| *value != Value::Nil).collect();
            features.push(Feature { number: features.len() + 1, shape, values });
        }
    }
    Ok(Vector { fields: fields.into_iter().collect(), features, system })
}

fn malformed(source: &Source, cause: &serde_json::Error) -> Error {
    let site = source.stretch(cause.line(), cause.column(), 1);
    Error::new(format!("`{}` cannot be read as GeoJSON: {cause}", source.name))
        .at((site.text.len() <= LONGEST_QUOTED).then_some(site))
}

/// The `crs` of the 2008 specification, which GDAL and QGIS still write for a projected layer.
fn named_system(crs: &Json) -> System {
    let properties = &crs["properties"];
    let Some(name) = properties["name"].as_str().or(crs.as_str()) else {
        return match properties["code"].as_u64() {
            Some(code) => System::Named(format!("EPSG:{code}")),
            None => System::Unknown("its `crs` has no name".into()),
        };
    };
    match name.rsplit([':', '/']).next() {
        Some("CRS84") => System::Named("EPSG:4326".into()),
        Some(code) if name.contains("EPSG") && code.parse::<u32>().is_ok() => {
            System::Named(format!("EPSG:{code}"))
        }
        _ => System::Named(name.into()),
    }
}

fn joined(geometries: impl IntoIterator<Item = Object>) -> Shape {
    let mut all = Shape::default();
    geometries.into_iter().flat_map(|geometry| geometry.features).for_each(|(shape, _)| all.extend(shape));
    all
}

fn shape(kind: &str, coordinates: &Json) -> std::result::Result<Shape, String> {
    let empty = Shape::default();
    let shape = match kind {
        "Point" if coordinates.as_array().is_some_and(Vec::is_empty) => Some(empty),
        "Point" => point(coordinates).map(|point| Shape { points: vec![point], ..empty }),
        "MultiPoint" => path(coordinates).map(|points| Shape { points, ..empty }),
        "LineString" => path(coordinates).map(|line| Shape { lines: vec![line], ..empty }),
        "MultiLineString" => paths(coordinates).map(|lines| Shape { lines, ..empty }),
        "Polygon" => paths(coordinates).map(|rings| Shape { polygons: vec![rings], ..empty }),
        "MultiPolygon" => each(coordinates, paths).map(|polygons| Shape { polygons, ..empty }),
        "Topology" => return Err("it is TopoJSON, which ogr2ogr can convert".into()),
        _ => return Err(format!("`{kind}` is no type of geometry")),
    };
    shape
        .ok_or_else(|| format!("the `coordinates` of a {kind} are not numbers, or not in the right brackets"))
}

fn each<T>(list: &Json, read: fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(read).collect()
}

fn point(json: &Json) -> Option<Point> {
    Some([json[0].as_f64()?, json[1].as_f64()?])
}

fn path(json: &Json) -> Option<Vec<Point>> {
    each(json, point)
}

fn paths(json: &Json) -> Option<Vec<Vec<Point>>> {
    each(json, path)
}

fn value(json: Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(truth) => Value::Boolean(truth),
        Json::Number(number) => number.as_f64().map_or(Value::Nil, Value::Number),
        Json::String(text) => Value::Text(text.into()),
        Json::Array(items) => Value::List(items.into_iter().map(value).collect::<Vec<_>>().into()),
        Json::Object(entries) => {
            let entries = entries.into_iter().filter(|(_, item)| !item.is_null());
            Value::map(entries.map(|(key, item)| (Value::Text(key.into()), value(item))).collect())
        }
    }
}
