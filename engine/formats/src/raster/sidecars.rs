//! The files beside a map that say where it lies: a `.prj`, a world file, and GDAL's `.aux.xml`.

use std::path::{Path, PathBuf};

use quick_xml::escape::partial_escape;

use super::{Georeference, Grid, Raster};
use crate::base::{Error, Source, words};
use crate::crs::Crs;

/// The endings of pictures, each with that of its world file.
const WORLD_FILES: [(&str, &str); 3] = [("png", "pgw"), ("tif", "tfw"), ("tiff", "tfw")];

/// The x of the north-west corner, its change with a column and with a row, and then the same for y.
type Transform = [f64; 6];

/// Gives a raster the place and the system that its own file lacks. `fetch` gives a file by its name, if it is there.
pub fn read(
    raster: &mut Raster,
    name: &str,
    fetch: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
    warnings: &mut Vec<Error>,
) {
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let mut beside = |ending: &str| {
        let mut names =
            [ending.to_owned(), ending.to_uppercase()].into_iter().map(|end| format!("{stem}.{end}"));
        names.find_map(|name| Some(Source::decode(&name, &fetch(&name)?)))
    };
    let world_file = WORLD_FILES.iter().find(|(picture, _)| picture.eq_ignore_ascii_case(ending));
    let auxiliary = format!("{ending}.aux.xml");

    if let (None, Some((_, world_file))) = (&raster.georeference, world_file) {
        let from_gdal = beside(&auxiliary).and_then(|file| element(&file, "GeoTransform"));
        let found = from_gdal.map(|file| (numbers(&file.text), file)).or_else(|| {
            let file = beside(world_file).or_else(|| beside("wld"))?;
            Some((numbers(&file.text).map(of_world_file), file))
        });
        if let Some((transform, file)) = found {
            raster.georeference = transform.and_then(|transform| north_up(transform, raster.rows));
            if raster.georeference.is_none() {
                let warning =
                    Error::new(format!("`{}` gives no north-up grid, so `{name}` has no place", file.name));
                warnings.push(warning.note("give it one: gdalwarp FILE map.tif"));
            }
        }
    }

    if raster.georeference.is_some() && raster.crs.is_none() {
        let Some(file) = beside("prj").or_else(|| element(&beside(&auxiliary)?, "SRS")) else { return };
        raster.crs = Crs::parse(&file.text).ok();
        if raster.crs.is_none() {
            let warning = Error::new(format!(
                "`{}` is not understood, so `{name}` has no coordinate system",
                file.name
            ));
            warnings.push(warning.note("name it beside `file`, as in crs: EPSG:32633"));
        }
    }
}

/// The text of one element, under its file's name.
fn element(file: &Source, tag: &str) -> Option<Source> {
    let document = roxmltree::Document::parse(&file.text).ok()?;
    let text = document.root_element().children().find(|child| child.has_tag_name(tag))?.text()?;
    Some(Source { name: file.name.clone(), text: text.to_owned() })
}

/// Six numbers, with commas between them or as their decimal marks.
fn numbers(text: &str) -> Option<[f64; 6]> {
    let parts: Vec<&str> =
        if text.contains('\n') { text.split_whitespace().collect() } else { text.split(',').collect() };
    let number =
        |part: &&str| part.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    parts.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A world file places the centre of the first cell.
fn of_world_file([width, y_skew, x_skew, height, x, y]: [f64; 6]) -> Transform {
    [x - width / 2.0, width, x_skew, y - height / 2.0, y_skew, height]
}

fn north_up([west, width, x_skew, north, y_skew, height]: Transform, rows: usize) -> Option<Georeference> {
    let is_north_up = width > 0.0 && height < 0.0 && x_skew == 0.0 && y_skew == 0.0;
    is_north_up.then(|| Georeference::from_north_west([west, north], [width, -height], rows))
}

/// What goes beside a map that is written on a grid: each file, with what it holds.
pub fn write(grid: &Grid, file: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let ending = file.extension().unwrap_or_default().to_string_lossy();
    let sidecar = match ending.to_lowercase().as_str() {
        "asc" => grid.crs.as_ref().map(|crs| ("prj".to_owned(), crs.prj())),
        "png" => Some((format!("{ending}.aux.xml"), auxiliary(grid))),
        _ => None,
    };
    sidecar.map(|(ending, text)| (file.with_extension(ending), text.into())).into_iter().collect()
}

fn auxiliary(grid: &Grid) -> String {
    let ([west, north], [width, height]) = (grid.north_west, grid.cell_size);
    let transform = [west, width, 0.0, north, 0.0, -height].map(words::number).join(", ");
    let system = grid.crs.as_ref().map(|crs| format!("  <SRS>{}</SRS>\n", partial_escape(crs.prj())));
    format!(
        "<PAMDataset>\n{}  <GeoTransform>{transform}</GeoTransform>\n</PAMDataset>\n",
        system.unwrap_or_default()
    )
}
