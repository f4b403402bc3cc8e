//! Reading a PNG as a map: its shades of grey, or its colours by a legend.

use std::collections::BTreeMap;

use super::{Raster, ReadOptions};
use crate::base::{Error, Limits, Result, words};

/// Red, green and blue, in 16 bits each.
type Color = [u16; 3];

/// Enough to tell a scale of colours from a few classes.
const MOST_CLASSES: usize = 16;

struct Image {
    columns: usize,
    rows: usize,
    /// None where it is fully transparent.
    pixels: Vec<Option<Color>>,
}

pub fn read(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Raster> {
    let image = decode(name, bytes, limits)?;
    let cells = if options.legend.is_empty() {
        warnings.extend(lost_colors(name, &image));
        let [black, white] = options.span;
        let value = |color| black + (white - black) * (f64::from(total(color)) / 3.0) / 65535.0;
        image.pixels.iter().map(|pixel| pixel.map_or(f64::NAN, value)).collect()
    } else {
        by_legend(name, &image, &options.legend)?
    };
    Ok(Raster { columns: image.columns, rows: image.rows, cells, ..Raster::default() })
}

fn decode(name: &str, bytes: &[u8], limits: &Limits) -> Result<Image> {
    let damaged = |error: png::DecodingError| Error::new(format!("`{name}` cannot be read: {error}"));
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
    if columns as u64 * rows as u64 > limits.cells {
        let message = format!("`{name}` has more than {} cells", words::grouped(limits.cells));
        return Err(Error::new(message).over_limit("cells", limits.cells));
    }

    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let (channels, width) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let color = |pixel: &[u8]| {
        let level =
            |channel| u16::from_be_bytes([pixel[channel * width], pixel[channel * width + width - 1]]);
        let is_transparent = channels % 2 == 0 && level(channels - 1) == 0;
        (!is_transparent).then(|| if channels < 3 { [0; 3] } else { [0, 1, 2] }.map(level))
    };
    Ok(Image { columns, rows, pixels: samples.chunks_exact(channels * width).map(color).collect() })
}

fn total(color: Color) -> u32 {
    color.into_iter().map(u32::from).sum()
}

fn eight_bits(color: Color) -> [u8; 3] {
    color.map(|level| level.to_be_bytes()[0])
}

fn hex(color: Color) -> String {
    words::hex_color(eight_bits(color))
}

fn by_legend(name: &str, image: &Image, legend: &[([u8; 3], f64)]) -> Result<Vec<f64>> {
    let values: BTreeMap<[u8; 3], f64> = legend.iter().copied().collect();
    let value = |(index, pixel): (usize, &Option<Color>)| {
        let Some(color) = *pixel else { return Ok(f64::NAN) };
        values.get(&eight_bits(color)).copied().ok_or_else(|| {
            let (x, y) = (index % image.columns, index / image.columns);
            Error::new(format!("the `legend` has no \"{}\", which `{name}` has at [{x}, {y}]", hex(color)))
                .note("add that colour, or if it is a blend of two, draw the map with no smoothing")
        })
    };
    image.pixels.iter().enumerate().map(value).collect()
}

/// The mean of the channels merges some colours, and puts others in an order that nobody meant.
fn lost_colors(name: &str, image: &Image) -> Option<Error> {
    let is_grey = |&[red, green, blue]: &Color| red == green && green == blue;
    if image.pixels.iter().flatten().all(is_grey) {
        return None;
    }
    let by_classes = "give each colour its value, as in legend: { \"#ff0000\": 1, \"#00ff00\": 2 }";
    let mut seen: BTreeMap<u32, Color> = BTreeMap::new();
    let mut merged = None;
    for &color in image.pixels.iter().flatten() {
        let earlier = *seen.entry(total(color)).or_insert(color);
        merged = merged.or((earlier != color).then_some([earlier, color]));
    }
    let message = match merged.map(|pair| pair.map(hex)) {
        Some([first, second]) => {
            format!("different colours of `{name}` have merged: {first} and {second} give one value")
        }
        None if seen.len() > 2 => format!("`{name}` is in colour, and only its brightness is read"),
        None => return None,
    };
    let warning = Error::new(message).note("a colour counts as the mean of its red, green and blue");
    Some(warning.note(if seen.len() > MOST_CLASSES {
        "save it in shades of grey; in Matplotlib, pass cmap=\"gray\""
    } else {
        by_classes
    }))
}
