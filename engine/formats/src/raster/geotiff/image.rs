//! The strips or tiles of one image, decoded straight into a map's cells.

use std::sync::{Mutex, PoisonError};

use tiff::tags::Tag;

use super::decompress::{self, JPEG, NONE, WITH_PREDICTORS};
use super::directory::Directory;
use super::samples::{Format, Samples};
use crate::base::Contents;

/// Fewer cells are read sooner than a thread starts.
const CELLS_FOR_A_THREAD: usize = 1 << 20;

/// A strip or tile may be this large whatever the size of the image, in bytes.
const ORDINARY_BLOCK: usize = 256 << 20;

const YCBCR: u64 = 6;

pub enum Fault {
    Damaged,
    /// What the file is, as in "is compressed with LERC".
    Unsupported(String),
}

pub type Decoded<T> = Result<T, Fault>;

pub struct Image<'a> {
    file: Contents<'a>,
    pub columns: usize,
    pub rows: usize,
    pub bands: usize,
    pub samples: Samples,
    /// The columns and rows of a strip or tile.
    block: [usize; 2],
    starts: Vec<u64>,
    lengths: Vec<u64>,
    compression: u64,
    jpeg_tables: Vec<u8>,
    is_ycbcr: bool,
}

/// What one thread keeps from block to block.
#[derive(Default)]
struct Buffers {
    stored: Vec<u8>,
    block: Vec<u8>,
    spare: Vec<u8>,
    values: Vec<f64>,
}

/// The bands that one pass decodes, and what becomes of their numbers.
pub struct Wanted<'a, Store> {
    /// From 0.
    pub bands: &'a [usize],
    /// What a block holds that a sparse file leaves out.
    pub blank: f64,
    /// It is given a band, a stretch of its numbers, and the cells that those are for.
    pub store: Store,
}

/// The cells of each wanted band that lie in one strip, or in one row of tiles.
type Stripe<'a> = Vec<&'a mut [f64]>;

impl<'a> Image<'a> {
    pub fn of(directory: &Directory<'a>) -> Decoded<Self> {
        let size =
            |tag| directory.whole(tag).filter(|size| (1..1 << 32).contains(size)).map(|size| size as usize);
        let (columns, rows) = size(Tag::ImageWidth).zip(size(Tag::ImageLength)).ok_or(Fault::Damaged)?;
        let bands = size(Tag::SamplesPerPixel).unwrap_or(1).min(u16::MAX.into());
        let compression = directory.whole(Tag::Compression).unwrap_or(NONE);
        if let Some(name) = decompress::unsupported(compression) {
            return Err(Fault::Unsupported(format!("is compressed with {name}")));
        }
        let samples = samples(directory, bands, compression)?;
        let is_ycbcr = directory.whole(Tag::PhotometricInterpretation) == Some(YCBCR);
        if is_ycbcr && (compression != JPEG || (samples.interleaved, samples.bits) != (3, 8)) {
            return Err(Fault::Unsupported("holds its colours as YCbCr".to_owned()));
        }

        let (block, tags) = match size(Tag::TileWidth).zip(size(Tag::TileLength)) {
            Some(tile) => (tile.into(), [Tag::TileOffsets, Tag::TileByteCounts]),
            None => {
                let strip = [columns, size(Tag::RowsPerStrip).unwrap_or(rows).min(rows)];
                (strip, [Tag::StripOffsets, Tag::StripByteCounts])
            }
        };
        let [starts, lengths] = tags.map(|tag| directory.wholes(tag));
        let jpeg_tables = directory.bytes(Tag::JPEGTables).unwrap_or_default();
        let file = directory.file;
        Ok(Self {
            file,
            columns,
            rows,
            bands,
            samples,
            block,
            starts,
            lengths,
            compression,
            jpeg_tables,
            is_ycbcr,
        })
    }

    /// `maps` holds the cells of each wanted band. A block is decompressed once, however many of them it holds.
    pub fn decode(
        &self,
        wanted: &Wanted<'_, impl Fn(usize, &[f64], &mut [f64]) + Sync>,
        maps: &mut [Vec<f64>],
    ) -> Decoded<()> {
        let cells = self.columns * self.rows * maps.len();
        let block_rows = self.block[1].min(self.rows);
        if self.row_bytes().saturating_mul(block_rows) > ORDINARY_BLOCK.max(16 * cells) {
            return Err(Fault::Unsupported("has strips or tiles that are too large".to_owned()));
        }

        let mut parts: Vec<_> =
            maps.iter_mut().map(|map| map.chunks_mut(block_rows * self.columns)).collect();
        let stripes = (0..self.rows.div_ceil(block_rows))
            .map(|down| (down, parts.iter_mut().filter_map(Iterator::next).collect::<Stripe<'_>>()));
        let queue = Mutex::new(stripes);
        let work = || {
            let mut buffers = Buffers::default();
            std::iter::from_fn(|| queue.lock().unwrap_or_else(PoisonError::into_inner).next())
                .try_for_each(|(down, stripe)| self.decode_stripe(wanted, down, stripe, &mut buffers))
        };

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let outcome = std::thread::scope(|scope| {
            // If a thread cannot start, the others do its share.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..cores.min(cells / CELLS_FOR_A_THREAD)).filter_map(start).collect();
            let own = work();
            helpers.into_iter().map(|helper| helper.join().ok().flatten()).fold(own, Option::and)
        });
        outcome.ok_or(Fault::Damaged)
    }

    fn row_bytes(&self) -> usize {
        (self.block[0] * self.samples.interleaved * self.samples.bits).div_ceil(8)
    }

    fn decode_stripe(
        &self,
        wanted: &Wanted<'_, impl Fn(usize, &[f64], &mut [f64])>,
        down: usize,
        mut stripe: Stripe<'_>,
        buffers: &mut Buffers,
    ) -> Option<()> {
        let rows = stripe.first()?.len() / self.columns;
        let across = self.columns.div_ceil(self.block[0]);
        let together = if self.samples.interleaved == 1 { 1 } else { stripe.len() };

        for (bands, maps) in wanted.bands.chunks(together).zip(stripe.chunks_mut(together)) {
            let plane = bands[0] / self.samples.interleaved;
            let first = (plane * self.rows.div_ceil(self.block[1]) + down) * across;

            for (index, left) in (first..).zip((0..self.columns).step_by(self.block[0])) {
                let width = self.block[0].min(self.columns - left);
                let is_stored = self.load(index, rows, buffers)?;
                buffers.values.clear();
                buffers.values.resize(width, wanted.blank);

                for (row, bytes) in buffers.block.chunks_exact_mut(self.row_bytes()).enumerate() {
                    if is_stored {
                        self.samples.restore(bytes, &mut buffers.spare);
                    }
                    for (&band, cells) in bands.iter().zip(&mut *maps) {
                        if is_stored {
                            self.samples.convert(bytes, band % self.samples.interleaved, &mut buffers.values);
                        }
                        (wanted.store)(
                            band,
                            &buffers.values,
                            &mut cells[row * self.columns + left..][..width],
                        );
                    }
                }
            }
        }
        Some(())
    }

    /// Puts the first rows of a block in its buffer, and says whether the file holds that block.
    fn load(&self, index: usize, rows: usize, buffers: &mut Buffers) -> Option<bool> {
        let (start, length) = (*self.starts.get(index)?, *self.lengths.get(index)?);
        buffers.block.resize(rows * self.row_bytes(), 0);
        if length == 0 {
            return Some(false);
        }
        let stored = self.file.part_in(&mut buffers.stored, start, length)?;
        let block = &mut buffers.block[..];
        match self.compression {
            NONE => block.copy_from_slice(stored.get(..block.len())?),
            compression => decompress::decompress(compression, stored, &self.jpeg_tables, block)?,
        }
        if self.is_ycbcr {
            block.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = rgb(*pixel));
        }
        Some(true)
    }
}

fn samples(directory: &Directory<'_>, bands: usize, compression: u64) -> Decoded<Samples> {
    let format = match directory.whole(Tag::SampleFormat) {
        None | Some(1 | 4) => Format::Unsigned,
        Some(2) => Format::Signed,
        Some(3) => Format::Float,
        _ => return Err(Fault::Unsupported("holds complex numbers".to_owned())),
    };
    let predictor = directory.whole(Tag::Predictor).filter(|_| WITH_PREDICTORS.contains(&compression));
    let samples = Samples {
        format,
        bits: directory.whole(Tag::BitsPerSample).unwrap_or(1) as usize,
        interleaved: if directory.whole(Tag::PlanarConfiguration) == Some(2) { 1 } else { bands },
        predictor: predictor.unwrap_or(1),
        is_big_endian: directory.is_big_endian,
    };
    let unsupported = || Fault::Unsupported(format!("holds numbers of {} bits", samples.bits));
    samples.are_supported().then_some(samples).ok_or_else(unsupported)
}

/// As JPEG defines it.
fn rgb(pixel: [u8; 3]) -> [u8; 3] {
    let [luma, blue, red] = pixel.map(f64::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue].map(|tint| (luma + tint).round() as u8)
}
