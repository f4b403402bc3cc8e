//! Writing a layer as an ESRI ASCII grid, a CSV table or a PNG.

use std::path::PathBuf;

use crate::base::AtomicFile;
use crate::base::{Error, Result, words};
use crate::world::{Layer, World};

const USUAL_NO_DATA: f64 = -9999.0;

/// What `--layer NAME=FILE` asks for.
pub struct LayerFile {
    name: String,
    pub path: PathBuf,
    ending: String,
}

impl LayerFile {
    pub fn parse(request: &str, world: &World) -> Result<Self> {
        let (name, path) = request.split_once('=').ok_or_else(|| {
            Error::new("--layer needs a name and a file").note("write it as --layer grass=grass.asc")
        })?;
        let path = PathBuf::from(path);
        let file = Self {
            name: name.to_owned(),
            ending: path.extension().unwrap_or_default().to_string_lossy().to_lowercase(),
            path,
        };
        if !["asc", "csv", "png"].contains(&file.ending.as_str()) {
            return Err(Error::new(format!("a layer cannot be written as `{}`", file.path.display()))
                .note("end its name with .asc, .csv or .png"));
        }
        file.contents(world).and(AtomicFile::new(&file.path)).map(|_| file)
    }

    pub fn write(&self, world: &World) -> Result<()> {
        AtomicFile::new(&self.path)?.write(&self.contents(world).map_err(Error::while_running)?)
    }

    fn contents(&self, world: &World) -> Result<Vec<u8>> {
        let index = world
            .blueprint
            .layer_named(&self.name)
            .ok_or_else(|| world.blueprint.no_attribute(&self.name, None))?;
        let (layer, cells, columns) =
            (&world.blueprint.layers[index], &world.layers[index], world.geometry().lattice.columns as usize);
        let lines = |separator: &str, blank: &str| {
            let cell = |value: &f64| if value.is_nan() { blank.to_owned() } else { words::number(*value) };
            cells
                .chunks(columns)
                .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator) + "\n")
                .collect::<String>()
        };
        match self.ending.as_str() {
            "png" => png(layer, cells, columns),
            "csv" => Ok(lines(",", "NA").into()),
            _ => {
                let usual =
                    [("xllcorner", 0.0), ("yllcorner", 0.0), ("cellsize", world.geometry().cell_size)]
                        .map(|(key, value)| (key.to_owned(), value));
                let placing = layer
                    .grid
                    .as_ref()
                    .map(|grid| &grid.placing[..])
                    .filter(|placing| !placing.is_empty())
                    .unwrap_or(&usual);
                let mut no_data = layer
                    .grid
                    .as_ref()
                    .and_then(|grid| grid.no_data)
                    .filter(|value| !value.is_nan())
                    .unwrap_or(USUAL_NO_DATA);
                if cells.contains(&no_data) {
                    no_data = 2.0 * cells.iter().copied().fold(USUAL_NO_DATA, f64::min).floor();
                }
                let placing: String =
                    placing.iter().map(|(key, value)| format!("{key} {}\n", words::number(*value))).collect();
                let (rows, no_data) = (cells.len() / columns, words::number(no_data));
                Ok(format!(
                    "ncols {columns}\nnrows {rows}\n{placing}NODATA_value {no_data}\n{}",
                    lines(" ", &no_data)
                )
                .into())
            }
        }
    }
}

/// In 16 bits of grey, on the scale by which a PNG is read.
fn png(layer: &Layer, cells: &[f64], columns: usize) -> Result<Vec<u8>> {
    let [black, white] = [(layer.min, 0.0), (layer.max, 1.0)]
        .map(|(bound, usual)| if bound.is_finite() { bound } else { usual });
    if cells.iter().any(|&value| value < black || value > white) {
        return Err(Error::new(format!("the layer `{}` has values that a PNG cannot hold", layer.name))
            .note("give it a `min` and a `max`, or write .asc or .csv"));
    }
    let pixel = |value: &f64| {
        [
            ((value - black) / (white - black) * 65535.0).round() as u16,
            if value.is_nan() { 0 } else { u16::MAX },
        ]
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns as u32, (cells.len() / columns) as u32);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    let pixels: Vec<u8> = cells.iter().flat_map(pixel).flat_map(u16::to_be_bytes).collect();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.map(|()| bytes).map_err(|error| Error::new(format!("the picture cannot be encoded: {error}")))
}
