//! Reading one layer of a GeoPackage, which is an SQLite database.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::feature::{Feature, System, Vector};
use super::shape::Shape;
use super::wkb::{self, Flaw};
use crate::base::{Error, Result, Value, file_kind, words};

const SIGNATURE: &[u8] = b"SQLite format 3\0";
/// The bytes of the header that say whether there is a write-ahead log.
const JOURNAL_MODE: std::ops::Range<usize> = 18..20;

struct Layer {
    table: String,
    geometry_column: String,
    system: i64,
}

struct Package<'a> {
    name: &'a str,
    database: Connection,
}

pub fn read(name: &str, bytes: Vec<u8>, wanted: Option<&str>) -> Result<Vector> {
    let package = Package::open(name, bytes)?;
    let layer = chosen(name, package.layers()?, wanted)?;
    package.read(&layer)
}

/// Those of shapes. A damaged GeoPackage has none.
pub fn layer_names(bytes: Vec<u8>) -> Vec<String> {
    let layers = Package::open("", bytes).and_then(|package| package.layers());
    layers.unwrap_or_default().into_iter().map(|layer| layer.table).collect()
}

fn chosen(name: &str, mut layers: Vec<Layer>, wanted: Option<&str>) -> Result<Layer> {
    let names: Vec<&str> = layers.iter().map(|layer| layer.table.as_str()).collect();
    let index = match (wanted, names.len()) {
        (_, 0) => {
            return Err(Error::new(format!("`{name}` has no layer of shapes"))
                .note("if it holds a raster, export that as a GeoTIFF"));
        }
        (None, 1) => 0,
        (None, _) => {
            return Err(Error::new(format!("`{name}` has several layers"))
                .note(format!("name one of {} as `layer`", words::quoted_list(&names))));
        }
        (Some(wanted), _) => names
            .iter()
            .position(|known| *known == wanted)
            .ok_or_else(|| Error::new(format!("`{name}` has no layer `{wanted}`")).suggest(wanted, &names))?,
    };
    Ok(layers.swap_remove(index))
}

fn damaged(name: &str, cause: &rusqlite::Error) -> Error {
    Error::new(format!("`{name}` is cut short, or is not a GeoPackage: {cause}"))
}

impl<'a> Package<'a> {
    fn open(name: &'a str, mut bytes: Vec<u8>) -> Result<Self> {
        if !bytes.starts_with(SIGNATURE) || bytes.len() < JOURNAL_MODE.end {
            return Err(match file_kind::of_binary("", &bytes) {
                Some(kind) => file_kind::mismatch(name, kind, "a GeoPackage"),
                None => Error::new(format!("`{name}` is not a GeoPackage")),
            });
        }
        // QGIS turns that log on, and a database in memory can have none.
        bytes[JOURNAL_MODE].fill(1);

        let mut database = Connection::open_in_memory().map_err(|cause| damaged(name, &cause))?;
        database
            .deserialize_read_exact("main", &bytes[..], bytes.len(), true)
            .map_err(|cause| damaged(name, &cause))?;
        Ok(Self { name, database })
    }

    fn rows<T>(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let all =
            || self.database.prepare(query)?.query_map(parameters, read)?.collect::<rusqlite::Result<_>>();
        all().map_err(|cause| damaged(self.name, &cause))
    }

    /// A view is a query, which might never end, so only tables are read.
    fn has_table(&self, table: &str) -> Result<bool> {
        let query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1 COLLATE NOCASE";
        Ok(!self.rows(query, [table], |_| Ok(()))?.is_empty())
    }

    fn layers(&self) -> Result<Vec<Layer>> {
        if !self.has_table("gpkg_geometry_columns")? {
            return Ok(Vec::new());
        }
        self.rows("SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns", [], |row| {
            Ok(Layer { table: row.get(0)?, geometry_column: row.get(1)?, system: row.get(2)? })
        })
    }

    fn system(&self, layer: &Layer) -> Result<System> {
        let unknown = System::Unknown(format!("its layer `{}` was saved with none", layer.table));
        if layer.system <= 0 || !self.has_table("gpkg_spatial_ref_sys")? {
            return Ok(unknown);
        }
        let query = "SELECT organization, organization_coordsys_id, definition FROM gpkg_spatial_ref_sys WHERE srs_id = ?1";
        let found: Vec<(String, i64, String)> = self.rows(query, [layer.system], |row| row.try_into())?;
        Ok(match found.into_iter().next() {
            Some((authority, code, _)) if authority.eq_ignore_ascii_case("EPSG") => {
                System::Named(format!("EPSG:{code}"))
            }
            Some((.., text)) if !text.to_lowercase().contains("undefined") => System::Named(text),
            _ => unknown,
        })
    }

    fn read(&self, layer: &Layer) -> Result<Vector> {
        if !self.has_table(&layer.table)? {
            return Err(Error::new(format!("the layer `{}` of `{}` is not a table", layer.table, self.name))
                .note("if it is a view, export it as a layer of its own"));
        }
        let query =
            "SELECT name, type = 'BOOLEAN' FROM pragma_table_info(?1) WHERE name != ?2 COLLATE NOCASE";
        let described: Vec<(String, bool)> =
            self.rows(query, [&layer.table, &layer.geometry_column], |row| row.try_into())?;
        let (fields, are_truths): (Vec<String>, Vec<bool>) = described.into_iter().unzip();

        let quoted = |name: &String| format!("\"{}\"", name.replace('"', "\"\""));
        let columns: Vec<String> = fields.iter().chain([&layer.geometry_column]).map(quoted).collect();
        let query = format!("SELECT {} FROM {} NOT INDEXED", columns.join(", "), quoted(&layer.table));
        let rows = self.rows(&query, [], |row| {
            let mut values = Vec::new();
            for (index, &is_truth) in are_truths.iter().enumerate() {
                values.extend(value(row.get_ref(index)?, is_truth).map(|value| (index, value)));
            }
            let shape = match row.get_ref(fields.len())? {
                ValueRef::Null => Ok(Shape::default()),
                ValueRef::Blob(blob) => wkb::read(blob),
                _ => Err(Flaw::Damaged),
            };
            Ok((shape, values))
        })?;

        let features = (1..).zip(rows).map(|(number, (shape, values))| {
            Ok(Feature { number, shape: shape.map_err(|flaw| self.flawed(number, &flaw))?, values })
        });
        Ok(Vector { fields, features: features.collect::<Result<_>>()?, system: self.system(layer)? })
    }

    fn flawed(&self, number: usize, flaw: &Flaw) -> Error {
        match flaw {
            Flaw::Damaged => Error::new(format!("feature {number} of `{}` has a damaged shape", self.name)),
            Flaw::Curved => {
                Error::new(format!("feature {number} of `{}` is a curve or a surface", self.name))
                    .note("make straight lines of it with ogr2ogr -nlt CONVERT_TO_LINEAR")
            }
        }
    }
}

fn value(stored: ValueRef<'_>, is_truth: bool) -> Option<Value> {
    match stored {
        ValueRef::Integer(whole) if is_truth => Some(Value::Boolean(whole != 0)),
        ValueRef::Integer(whole) => Some(Value::Number(whole as f64)),
        ValueRef::Real(number) => Some(Value::Number(number)),
        ValueRef::Text(text) => Some(Value::Text(String::from_utf8_lossy(text).as_ref().into())),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}
