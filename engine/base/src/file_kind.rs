//! Calling a file by its kind, so that one which cannot be read is not reported as garbled text.

use std::path::Path;

use crate::{Error, Result};

/// How a kind of file begins.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"BM", "a BMP image"),
    (b"8BPS", "a Photoshop image"),
    (b"II*\0", TIFF),
    (b"MM\0*", TIFF),
    (b"II+\0", TIFF),
    (b"MM\0+", TIFF),
    (b"\0\0\x27\x0A", "a shapefile"),
    (b"EHFA_HEADER_TAG", "an ERDAS Imagine raster"),
    (b"CDF", "a NetCDF file"),
    (b"\x89HDF", "an HDF5 or NetCDF file"),
    (b"GRIB", "a GRIB file"),
    (b"\x93NUMPY", "a NumPy array (.npy)"),
    (b"MATLAB", "a MATLAB file"),
    (b"PAR1", "a Parquet table"),
    (b"ARROW1", "an Arrow or Feather table"),
    (b"SQLite format 3", "an SQLite database"),
    (b"\xD0\xCF\x11\xE0", "an old Excel or Word file"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"BZh", "a bzip2 archive"),
    (b"\xFD7zXZ", "an xz archive"),
    (b"\x28\xB5\x2F\xFD", "a Zstandard archive"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"ID3", MP3),
    (b"\xFF\xFB", MP3),
    (b"\xFF\xF3", MP3),
    (b"\xFF\xE3", MP3),
    (b"\xFF\xF1", "an AAC sound"),
    (b"fLaC", "a FLAC sound"),
    (b"MThd", "a MIDI tune"),
    (b"\x1A\x45\xDF\xA3", "a WebM or Matroska video"),
    (b"glTF", "a glTF model"),
    (b"Kaydara FBX", "an FBX model"),
    (b"BLENDER", "a Blender project"),
    (b"\x89FAUNARIUM", "a saved run"),
];

/// Kinds with a mark further in, by where it starts. They come before the container that they share.
const INNER_MARKS: &[(usize, &[u8], &str)] = &[
    (8, b"WAVE", "a WAV sound"),
    (8, b"WEBP", "a WebP image"),
    (8, b"AVI ", "an AVI video"),
    (8, b"AIF", "an AIFF sound"),
    (4, b"ftypM4A", "an M4A sound"),
    (4, b"ftypavif", "an AVIF image"),
    (4, b"ftyphei", "an HEIC image"),
    (4, b"ftyp", "an MP4 video or sound"),
    (28, b"OpusHead", "an Opus sound"),
    (0, b"OggS", "an Ogg sound"),
];

/// Binary kinds that only their names tell apart, since they are archives or begin with their data.
const BINARY_EXTENSIONS: &[(&[&str], &str)] = &[
    (&["xlsx", "xlsm", "xlsb", "xls"], "an Excel workbook"),
    (&["ods"], "an OpenDocument spreadsheet"),
    (&["numbers"], "a Numbers spreadsheet"),
    (&["docx", "doc", "odt"], "a word processor's document"),
    (&["npz"], "a NumPy archive (.npz)"),
    (&["pkl", "pickle"], "a Python pickle"),
    (&["rds", "rda", "rdata"], "an R data file"),
    (&["gpkg"], "a GeoPackage"),
    (&["qgz"], "a QGIS project"),
    (&["kmz"], "a KMZ file"),
    (&["dbf"], "a shapefile's dBASE table"),
    (&["jp2"], "a JPEG 2000 image"),
    (&["bil", "flt", "adf", "gri", "sdat", "rst", "hgt"], "a binary raster"),
    (&["svgz"], "a compressed SVG image"),
    (&["blend"], "a Blender project"),
];

/// Kinds that are or may be text, and that nothing here reads but an importer.
const TEXT_EXTENSIONS: &[(&[&str], &str)] = &[
    (&["geojson"], "a GeoJSON file"),
    (&["kml", "gml"], "a vector map"),
    (&["vrt"], "a GDAL virtual raster"),
    (&["prj"], "a map's projection"),
    (&["xyz"], "a list of XYZ points"),
    (&["stl"], "an STL model"),
    (&["ply"], "a PLY model"),
    (&["fbx"], "an FBX model"),
    (&["dae"], "a COLLADA model"),
    (&["nlogo", "nlogox", "nlogo3d"], "a NetLogo model"),
    (&["py"], "a Python script"),
    (&["r"], "an R script"),
    (&["ipynb"], "a Jupyter notebook"),
    (&["html", "htm"], "a web page"),
    (&["toml"], "a TOML file"),
];

/// What is never meant as plain text, though it has no odd bytes.
const TEXT_SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"version https://git-lfs.", "a Git LFS pointer to a file that was not fetched"),
];

const TIFF: &str = "a TIFF or GeoTIFF image";
const MP3: &str = "an MP3 sound";

/// The kind of a file that is not plain text, as in "an Excel workbook".
pub fn of_binary(name: &str, bytes: &[u8]) -> Option<&'static str> {
    let by_start = |kinds: &[(&[u8], &'static str)]| {
        kinds.iter().find(|(start, _)| bytes.starts_with(start)).map(|&(_, kind)| kind)
    };
    if is_text(bytes) {
        return by_start(TEXT_SIGNATURES);
    }
    let is_marked = |&&(start, mark, _): &&(usize, &[u8], &str)| {
        bytes.get(start..).is_some_and(|rest| rest.starts_with(mark))
    };
    by_extension(name, BINARY_EXTENSIONS)
        .or_else(|| INNER_MARKS.iter().find(is_marked).map(|&(.., kind)| kind))
        .or_else(|| by_start(SIGNATURES))
        .or_else(|| by_start(TEXT_SIGNATURES))
}

/// The same, or else another program's text, by its name. Ask only once reading has failed.
pub fn of(name: &str, bytes: &[u8]) -> Option<&'static str> {
    of_binary(name, bytes).or_else(|| by_extension(name, TEXT_EXTENSIONS))
}

/// Refuses a file that should be text, and is known to be something else.
pub fn require_text(name: &str, bytes: &[u8]) -> Result<()> {
    of_binary(name, bytes).map_or(Ok(()), |kind| {
        Err(mismatch(name, kind, "plain text").note("save or export it as plain text, or name another file"))
    })
}

/// "`land.tif` is a TIFF or GeoTIFF image, not `wanted`"
pub fn mismatch(name: &str, kind: &str, wanted: &str) -> Error {
    Error::new(format!("`{name}` is {kind}, not {wanted}"))
}

/// A heading may well begin with `BM` or `PAR1`, so a signature counts only beside bytes that no text has.
fn is_text(bytes: &[u8]) -> bool {
    let is_odd = |letter: char| letter.is_ascii_control() && !"\t\n\r\x0C\x1A".contains(letter);
    !crate::Source::decode("", &bytes[..bytes.len().min(1024)]).text.contains(is_odd)
}

fn by_extension(name: &str, kinds: &[(&[&str], &'static str)]) -> Option<&'static str> {
    let extension = Path::new(name).extension()?.to_str()?.to_lowercase();
    kinds.iter().find(|(extensions, _)| extensions.contains(&extension.as_str())).map(|&(_, kind)| kind)
}
