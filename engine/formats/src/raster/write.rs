//! Writing a raster, in the format that a file's extension names.

use super::{Raster, USUAL_NO_DATA, geotiff};
use crate::base::{Error, Result, words};

pub const EXTENSIONS: [&str; 5] = ["tif", "tiff", "asc", "csv", "png"];

/// `extension` is one of [`EXTENSIONS`]. `span` holds the values of a PNG's black and white.
pub fn write(raster: &Raster, extension: &str, span: [f64; 2]) -> Result<Vec<u8>> {
    match extension {
        "tif" | "tiff" => geotiff::write(raster),
        "png" => png(raster, span),
        "csv" => Ok(lines(raster, ",", "NA").into()),
        _ => Ok(esri(raster).into()),
    }
}

fn lines(raster: &Raster, separator: &str, no_data: &str) -> String {
    let cell = |value: &f64| if value.is_nan() { no_data.to_owned() } else { words::number(*value) };
    let rows = raster.cells.chunks(raster.columns);
    rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator) + "\n").collect()
}

fn esri(raster: &Raster) -> String {
    let mut no_data = raster
        .no_data
        .filter(|value| value.abs() < 1e30 || raster.bands.is_none() && !value.is_nan())
        .unwrap_or(USUAL_NO_DATA);
    if raster.cells.contains(&no_data) {
        no_data = 2.0 * raster.cells.iter().copied().fold(USUAL_NO_DATA, f64::min).floor();
    }
    let no_data = words::number(no_data);

    let mut text = format!("ncols {}\nnrows {}\n", raster.columns, raster.rows);
    for (key, value) in raster.georeference.iter().flat_map(|place| &place.lines) {
        text += &format!("{key} {}\n", words::number(*value));
    }
    text + &format!("NODATA_value {no_data}\n") + &lines(raster, " ", &no_data)
}

/// In 16 bits of grey, on the scale by which a PNG is read.
fn png(raster: &Raster, [black, white]: [f64; 2]) -> Result<Vec<u8>> {
    let pixel = |value: &f64| {
        let grey = ((value - black) / (white - black) * 65535.0).round() as u16;
        let opacity = if value.is_nan() { 0 } else { u16::MAX };
        [grey, opacity]
    };
    let pixels: Vec<u8> = raster.cells.iter().flat_map(pixel).flat_map(u16::to_be_bytes).collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, raster.columns as u32, raster.rows as u32);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.map(|()| bytes).map_err(|error| Error::new(format!("the picture cannot be encoded: {error}")))
}
