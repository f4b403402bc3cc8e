//! The keys by which a GeoTIFF names its coordinate system.

use tiff::tags::Tag;

use super::directory::Directory;
use crate::crs::Crs;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const DATUM: u16 = 2050;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const UNIT: u16 = 3076;
const UNIT_SIZE: u16 = 3077;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// How GDAL and ArcGIS store a system that the keys cannot describe.
const WKT_MARK: &str = "ESRI PE String = ";

const POLAR_STEREOGRAPHIC: u16 = 15;
const METHODS: [(u16, &str); 13] = [
    (1, "tmerc"),
    (7, "merc"),
    (8, "lcc"),
    (9, "lcc"),
    (10, "laea"),
    (11, "aea"),
    (12, "aeqd"),
    (14, "stere"),
    (POLAR_STEREOGRAPHIC, "stere"),
    (16, "sterea"),
    (17, "eqc"),
    (24, "sinu"),
    (28, "cea"),
];

/// Each of PROJ's parameters, and the keys that may hold it.
const PARAMETERS: [(&str, &[u16]); 7] = [
    ("lat_0", &[3081, 3085, 3089]),
    ("lon_0", &[3080, 3084, 3088, 3095]),
    ("lat_1", &[3078]),
    ("lat_2", &[3079]),
    ("k_0", &[3092, 3093]),
    ("x_0", &[3082, 3086, 3090]),
    ("y_0", &[3083, 3087, 3091]),
];
const ELLIPSOID: [(&str, u16); 3] = [("a", 2057), ("b", 2058), ("rf", 2059)];
const DATUM_SHIFT: u16 = 2062;

pub struct GeoKeys {
    /// Each is a key, the tag that holds its values, their number, and the first's index or the value itself.
    entries: Vec<[u64; 4]>,
    doubles: Vec<f64>,
    texts: Vec<u8>,
}

impl GeoKeys {
    pub fn of(directory: &Directory<'_>) -> Self {
        Self {
            entries: directory
                .wholes(Tag::GeoKeyDirectoryTag)
                .as_chunks()
                .0
                .iter()
                .skip(1)
                .copied()
                .collect(),
            doubles: directory.doubles(Tag::GeoDoubleParamsTag),
            texts: directory.bytes(Tag::GeoAsciiParamsTag).unwrap_or_default(),
        }
    }

    fn entry(&self, key: u16, tag: u16) -> Option<(usize, usize)> {
        let entry = self.entries.iter().find(|entry| entry[..2] == [key, tag].map(u64::from))?;
        Some((entry[3] as usize, entry[2] as usize))
    }

    /// None if it is absent, undefined or left to other keys.
    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|(code, _)| code as u16).filter(|code| ![0, USER_DEFINED].contains(code))
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        let (first, count) = self.entry(key, Tag::GeoDoubleParamsTag.to_u16())?;
        self.doubles.get(first..)?.get(..count)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key)?.first().copied()
    }

    fn text(&self, key: u16) -> Option<String> {
        let (first, count) = self.entry(key, Tag::GeoAsciiParamsTag.to_u16())?;
        Some(String::from_utf8_lossy(self.texts.get(first..)?.get(..count)?).into_owned())
    }

    /// Whether the file's coordinates are those of cells' centres.
    pub fn are_of_points(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    /// Whether the file means to name a system.
    pub fn name_a_system(&self) -> bool {
        self.code(MODEL_TYPE).is_some()
    }

    pub fn crs(&self) -> Option<Crs> {
        let cited = [PROJECTED_CITATION, CITATION]
            .into_iter()
            .find_map(|key| Crs::parse(self.text(key)?.split_once(WKT_MARK)?.1).ok());
        if let Some(code) = self.code(PROJECTED_SYSTEM) {
            return Crs::from_epsg(code.into()).or(cited).or_else(|| Some(Crs::unlisted(code)));
        }
        cited.or_else(|| match self.code(MODEL_TYPE)? {
            GEOGRAPHIC => self.listed_geographic().or_else(|| self.with_datum("+proj=longlat")),
            PROJECTED => self.with_datum(&format!("{} +to_meter={}", self.projection()?, self.unit())),
            _ => None,
        })
    }

    fn listed_geographic(&self) -> Option<Crs> {
        // A datum's code is 2000 above its geographic system's.
        let of_datum = || self.code(DATUM).filter(|code| (6200..7000).contains(code)).map(|code| code - 2000);
        Crs::from_epsg(self.code(GEOGRAPHIC_SYSTEM).or_else(of_datum)?.into())
    }

    fn with_datum(&self, projection: &str) -> Option<Crs> {
        if let Some(listed) = self.listed_geographic() {
            return Some(Crs::from_proj_string(&listed.proj_string()?.replace("+proj=longlat", projection)));
        }
        let mut text = projection.to_owned();
        for (name, key) in ELLIPSOID {
            text.extend(
                self.number(key).filter(|&value| value > 0.0).map(|value| format!(" +{name}={value}")),
            );
        }
        if let Some(shift) = self.numbers(DATUM_SHIFT) {
            text += &format!(" +towgs84={}", shift.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
        }
        text.contains("+a=").then(|| Crs::from_proj_string(&text))
    }

    fn unit(&self) -> f64 {
        match self.code(UNIT) {
            Some(9002) => 0.3048,
            Some(9003) => 1200.0 / 3937.0,
            Some(9036) => 1000.0,
            _ => self.number(UNIT_SIZE).unwrap_or(1.0),
        }
    }

    fn projection(&self) -> Option<String> {
        match self.code(PROJECTION) {
            Some(code @ 16001..=16060) => return Some(format!("+proj=utm +zone={}", code - 16000)),
            Some(code @ 16101..=16160) => return Some(format!("+proj=utm +zone={} +south", code - 16100)),
            _ => {}
        }
        let &(code, method) = METHODS.iter().find(|(code, _)| Some(*code) == self.code(METHOD))?;
        let mut text = format!("+proj={method}");
        for (name, keys) in PARAMETERS {
            let Some(value) = keys.iter().find_map(|&key| self.number(key)) else { continue };
            text += &match (name, code) {
                ("lat_0", POLAR_STEREOGRAPHIC) => {
                    format!(" +lat_0={} +lat_ts={value}", 90_f64.copysign(value))
                }
                ("lat_0", 9) => format!(" +lat_0={value} +lat_1={value}"),
                ("lat_1", _) if matches!(method, "merc" | "eqc" | "cea") => format!(" +lat_ts={value}"),
                ("x_0" | "y_0", _) => format!(" +{name}={}", value * self.unit()),
                _ => format!(" +{name}={value}"),
            };
        }
        Some(text)
    }
}

/// The directory of keys that names a system, and the text that it refers to.
pub fn encode(crs: &Crs) -> (Vec<u16>, Option<String>) {
    let code = crs.epsg();
    let citation =
        code.is_none().then(|| format!("{WKT_MARK}{}|", crs.wkt().replace(|c: char| !c.is_ascii(), "_")));
    let (model, system) = match code {
        Some(code) if crs.is_geographic() => (GEOGRAPHIC, [GEOGRAPHIC_SYSTEM, 0, 1, code]),
        Some(code) => (PROJECTED, [PROJECTED_SYSTEM, 0, 1, code]),
        None => {
            let length = citation.as_ref().map_or(0, String::len) as u16;
            (USER_DEFINED, [PROJECTED_CITATION, Tag::GeoAsciiParamsTag.to_u16(), length, 0])
        }
    };
    ([[1, 1, 0, 3], [MODEL_TYPE, 0, 1, model], [RASTER_TYPE, 0, 1, 1], system].concat(), citation)
}
