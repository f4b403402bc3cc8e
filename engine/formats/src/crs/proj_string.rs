//! Between WKT 1 and PROJ strings. proj4wkt writes no WKT, and does not know ESRI's names for methods and parameters.

use proj4rs::Proj;

use super::wkt::Node;

/// PROJ's name for a projection, then GDAL's, then others'.
const METHODS: [(&str, &[&str]); 13] = [
    ("tmerc", &["Transverse_Mercator", "Gauss_Kruger"]),
    ("aea", &["Albers_Conic_Equal_Area", "Albers"]),
    ("lcc", &["Lambert_Conformal_Conic_2SP", "Lambert_Conformal_Conic_1SP", "Lambert_Conformal_Conic"]),
    ("laea", &["Lambert_Azimuthal_Equal_Area"]),
    ("merc", &["Mercator_1SP", "Mercator_2SP", "Mercator"]),
    ("sterea", &["Oblique_Stereographic", "Double_Stereographic"]),
    (
        "stere",
        &["Stereographic", "Polar_Stereographic", "Stereographic_North_Pole", "Stereographic_South_Pole"],
    ),
    ("aeqd", &["Azimuthal_Equidistant"]),
    ("cea", &["Cylindrical_Equal_Area"]),
    ("eqc", &["Equirectangular", "Equidistant_Cylindrical"]),
    ("moll", &["Mollweide"]),
    ("sinu", &["Sinusoidal"]),
    ("omerc", &["Hotine_Oblique_Mercator_Azimuth_Center"]),
];

const PARAMETERS: [(&str, &[&str]); 9] = [
    ("lat_0", &["latitude_of_origin", "latitude_of_center"]),
    ("lon_0", &["central_meridian", "longitude_of_center", "longitude_of_origin"]),
    ("lat_1", &["standard_parallel_1"]),
    ("lat_2", &["standard_parallel_2"]),
    ("k_0", &["scale_factor"]),
    ("x_0", &["false_easting"]),
    ("y_0", &["false_northing"]),
    ("alpha", &["azimuth"]),
    ("gamma", &["rectified_grid_angle"]),
];

/// The names of a datum's geographic system and of itself, by PROJ's name for it.
const DATUMS: [(&str, &str, &str); 2] =
    [("WGS84", "WGS 84", "WGS_1984"), ("NAD83", "NAD83", "North_American_Datum_1983")];

/// A projected system's method and parameters, by PROJ's names but in the system's own units.
pub fn projection(system: &Node<'_>) -> Option<(&'static str, Vec<(&'static str, f64)>)> {
    let look_up = |table: &[(&'static str, &[&str])], name: &str| {
        let is_known = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        table.iter().find(|(_, names)| is_known(names)).map(|&(key, _)| key)
    };
    let name = system.child("PROJECTION")?.name();
    let (method, is_polar) =
        (look_up(&METHODS, name)?, name.contains("Pol") && name.contains("Stereographic"));
    let parameter = |(name, value): (String, f64)| match look_up(&PARAMETERS, &name)? {
        "lat_1" if matches!(method, "merc" | "cea" | "eqc") => Some(("lat_ts", value)),
        "lat_0" | "lat_1" if is_polar => Some(("lat_ts", value)),
        key => Some((key, value)),
    };
    let mut parameters = system.parameters().map(parameter).collect::<Option<Vec<_>>>()?;

    let get = |key| parameters.iter().find(|(known, _)| *known == key).map(|&(_, value)| value);
    match (method, get("lat_0"), get("lat_1"), get("lat_ts")) {
        ("lcc", Some(origin), None, _) => parameters.push(("lat_1", origin)),
        ("stere", None, _, Some(parallel)) => parameters.push(("lat_0", 90_f64.copysign(parallel))),
        _ => {}
    }
    Some((method, parameters))
}

pub fn from_wkt(system: &Node<'_>) -> Option<String> {
    if let Some(extension) = system.child("EXTENSION").filter(|extension| extension.name() == "PROJ4") {
        return extension.values.get(1).map(|&text| text.to_owned());
    }
    let geographic = system.find("GEOGCS")?;
    let is_in_degrees = (geographic.linear_unit()?.to_degrees() - 1.0).abs() < 1e-9;
    let is_from_greenwich = geographic.child("PRIMEM").and_then(|meridian| meridian.number(1)) == Some(0.0);
    if !is_in_degrees || !is_from_greenwich {
        return None;
    }
    let datum = datum(geographic)?;
    if system.keyword == "GEOGCS" {
        return Some(format!("+proj=longlat {datum}"));
    }

    let ((method, parameters), unit) = (projection(system)?, system.linear_unit()?);
    let mut text = format!("+proj={method}");
    for (key, value) in parameters {
        text += &format!(" +{key}={}", if matches!(key, "x_0" | "y_0") { value * unit } else { value });
    }
    Some(format!("{text} {datum} +to_meter={unit}"))
}

fn datum(geographic: &Node<'_>) -> Option<String> {
    let listed = super::identify::listed_like(geographic).filter(|_| geographic.find("TOWGS84").is_none());
    if let Some(listed) = listed {
        return Some(listed.proj4.replace("+proj=longlat", "").trim().to_owned());
    }
    let spheroid = geographic.find("SPHEROID")?;
    let shape = match (spheroid.number(1)?, spheroid.number(2)?) {
        (radius, 0.0) => format!("+a={radius} +b={radius}"),
        (radius, flattening) => format!("+a={radius} +rf={flattening}"),
    };
    let shift = geographic.find("TOWGS84").map(|shift| format!(" +towgs84={}", shift.values.join(",")));
    Some(shape + &shift.unwrap_or_default())
}

fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_whitespace().find_map(|term| term.strip_prefix('+')?.strip_prefix(key)?.strip_prefix('='))
}

fn number(text: &str, key: &str) -> Option<f64> {
    value(text, key)?.parse().ok()
}

/// proj4rs passes over `k_0`, takes a wrong flattening from a polar radius, and takes a prime meridian's degrees for
/// radians. So each is put to it in another way.
pub fn to_proj(text: &str) -> proj4rs::errors::Result<Proj> {
    let mut text = text.replace("+k_0=", "+k=");
    let shape = value(&text, "ellps").or(value(&text, "datum"));
    let goes_by_pole = number(&text, "b").is_some() || matches!(shape, Some("clrk66" | "mod_airy" | "ire65"));
    let (_, flattening) = ellipsoid(&text);
    if goes_by_pole && flattening > 0.0 {
        text += &format!(" +rf={flattening}");
    }

    let proj = Proj::from_proj_string(&text)?;
    let Some(meridian) = value(&text, "pm").filter(|_| proj.from_greenwich() != 0.0) else { return Ok(proj) };
    if proj.is_latlong() {
        return Err(proj4rs::errors::Error::InvalidParameterValue("longitudes must be from Greenwich"));
    }
    let in_radians = format!("+pm={}", proj.from_greenwich().to_radians());
    Proj::from_proj_string(&text.replace(&format!("+pm={meridian}"), &in_radians))
}

pub fn to_wkt(text: &str) -> String {
    let geographic = geographic_wkt(text);
    let method = value(text, "proj").unwrap_or_default();
    if matches!(method, "longlat" | "latlong") {
        return geographic;
    }
    let unit = number(text, "to_meter").unwrap_or(match value(text, "units") {
        Some("km") => 1000.0,
        Some("ft") => 0.3048,
        Some("us-ft") => 1200.0 / 3937.0,
        _ => 1.0,
    });
    let unit_name = if unit == 1.0 { "metre" } else { "unknown" };
    let unit_wkt = format!("UNIT[\"{unit_name}\",{unit}]");

    match projection_wkt(&without_zone(text), unit) {
        Some(projection) => format!("PROJCS[\"unknown\",{geographic},{projection},{unit_wkt}]"),
        None => format!(
            "PROJCS[\"unknown\",{geographic},PROJECTION[\"custom_proj4\"],{unit_wkt},EXTENSION[\"PROJ4\",\"{text}\"]]"
        ),
    }
}

/// A UTM zone, as the transverse Mercator that it is.
fn without_zone(text: &str) -> String {
    let Some(zone) = number(text, "zone") else { return text.to_owned() };
    let northing = if text.contains("+south") { 10_000_000 } else { 0 };
    format!("+proj=tmerc +lat_0=0 +lon_0={} +k=0.9996 +x_0=500000 +y_0={northing}", 6.0 * zone - 183.0)
}

fn projection_wkt(text: &str, unit: f64) -> Option<String> {
    let method = value(text, "proj").filter(|_| !text.contains("+axis") && !text.contains("+pm"))?;
    let names = METHODS.iter().find(|(known, _)| *known == method)?.1;
    let name = match (method, number(text, "lat_2"), number(text, "lat_ts")) {
        ("lcc", None, _) | ("merc" | "stere", _, Some(_)) => names[1],
        ("omerc", ..) => return None,
        _ => names[0],
    };
    let has_center = matches!(method, "aea" | "laea" | "aeqd" | "sinu");

    let mut wkt = format!("PROJECTION[\"{name}\"]");
    for (key, names) in PARAMETERS {
        let given = match key {
            "lat_0" if name == "Polar_Stereographic" => number(text, "lat_ts"),
            "lat_1" if matches!(name, "Lambert_Conformal_Conic_1SP" | "Polar_Stereographic") => None,
            "lat_1" => number(text, key).or(number(text, "lat_ts")),
            "k_0" => number(text, key).or(number(text, "k")),
            "x_0" | "y_0" => Some(number(text, key).unwrap_or(0.0) / unit),
            _ => number(text, key),
        };
        let name = names[usize::from(has_center && matches!(key, "lat_0" | "lon_0"))];
        wkt.extend(given.map(|given| format!(",PARAMETER[\"{name}\",{given}]")));
    }
    Some(wkt)
}

fn geographic_wkt(text: &str) -> String {
    let datum = DATUMS.iter().find(|(key, ..)| value(text, "datum") == Some(key));
    let (name, datum) = datum.map_or(("unknown", "unknown"), |&(_, name, datum)| (name, datum));
    let (radius, flattening) = ellipsoid(text);
    let shift = value(text, "towgs84").map(|shift| format!(",TOWGS84[{shift}]")).unwrap_or_default();
    format!(
        "GEOGCS[\"{name}\",DATUM[\"{datum}\",SPHEROID[\"unknown\",{radius},{flattening}]{shift}],\
         PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]"
    )
}

/// The radius at the equator, and the inverse of the flattening, which is 0 for a sphere.
fn ellipsoid(text: &str) -> (f64, f64) {
    if let Some(radius) = number(text, "a").or(number(text, "R")) {
        let from_pole =
            number(text, "b").filter(|&polar| polar != radius).map(|polar| radius / (radius - polar));
        return (radius, number(text, "rf").or(from_pole).unwrap_or(0.0));
    }
    match value(text, "ellps").or(value(text, "datum")) {
        Some("GRS80" | "NAD83" | "GGRS87") => (6_378_137.0, 298.257_222_101),
        Some("clrk66" | "NAD27") => (6_378_206.4, 294.978_698_213_898),
        Some("clrk80") => (6_378_249.145, 293.4663),
        Some("airy" | "OSGB36") => (6_377_563.396, 299.324_964_6),
        Some("mod_airy" | "ire65") => (6_377_340.189, 299.324_937_365_482),
        Some("bessel" | "potsdam" | "hermannskogel") => (6_377_397.155, 299.152_812_8),
        Some("intl" | "nzgd49") => (6_378_388.0, 297.0),
        Some("krass") => (6_378_245.0, 298.3),
        Some("aust_SA") => (6_378_160.0, 298.25),
        Some("sphere") => (6_370_997.0, 0.0),
        _ => (6_378_137.0, 298.257_223_563),
    }
}
