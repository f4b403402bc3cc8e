//! Writing a GeoTIFF: 64-bit floats, which hold every layer exactly, with NaN for no data.

use std::io::Cursor;

use tiff::TiffResult;
use tiff::encoder::colortype::Gray64Float;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

use super::geo_keys;
use crate::base::{Error, Result};
use crate::raster::Raster;

pub fn write(raster: &Raster) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    encode(raster, &mut file)
        .map_err(|error| Error::new(format!("the GeoTIFF cannot be encoded: {error}")))?;
    Ok(file.into_inner())
}

fn encode(raster: &Raster, file: &mut Cursor<Vec<u8>>) -> TiffResult<()> {
    let mut encoder = TiffEncoder::new(file)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = encoder.new_image::<Gray64Float>(raster.columns as u32, raster.rows as u32)?;
    let tags = image.encoder();

    if let Some(grid) = raster.grid() {
        let ([west, north], [width, height]) = (grid.north_west, grid.cell_size);
        tags.write_tag(Tag::ModelPixelScaleTag, &[width, height, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
    }
    if let Some((keys, citation)) = raster.crs.as_ref().map(geo_keys::encode) {
        tags.write_tag(Tag::GeoKeyDirectoryTag, &keys[..])?;
        citation.map_or(Ok(()), |text| tags.write_tag(Tag::GeoAsciiParamsTag, &text[..]))?;
    }
    tags.write_tag(Tag::GdalNodata, "nan")?;
    image.write_data(&raster.cells)
}
