//! The strips or tiles of one image, decoded straight into a map's cells.

use tiff::tags::Tag;

use super::decompress::{self, JPEG, NONE, WITH_PREDICTORS};
use super::directory::Directory;
use super::samples::{Format, Samples};
use crate::base::Contents;

/// Fewer cells are read sooner than a thread starts.
const CELLS_FOR_A_THREAD: usize = 1 << 20;

/// A strip or tile may be this large whatever the size of the image, in bytes.
const ORDINARY_BLOCK: usize = 64 << 20;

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

    /// Calls `store` with each stretch of a band's values, and the cells that they are for. A block that a sparse
    /// file leaves out holds `blank`.
    pub fn decode(
        &self,
        band: usize,
        blank: f64,
        cells: &mut [f64],
        store: impl Fn(&[f64], &mut [f64]) + Sync,
    ) -> Decoded<()> {
        let block_bytes = self.row_bytes().saturating_mul(self.block[1]);
        if block_bytes > ORDINARY_BLOCK.max(16 * cells.len()) {
            return Err(Fault::Unsupported("has strips or tiles that are too large".to_owned()));
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(cells.len() / CELLS_FOR_A_THREAD).max(1);
        let share = self.rows.div_ceil(self.block[1]).div_ceil(threads);

        let work = |(first, cells): (usize, &mut [f64])| {
            let mut buffers = Buffers::default();
            let mut block_rows = (first..).zip(cells.chunks_mut(self.block[1] * self.columns));
            block_rows.try_for_each(|(down, cells)| {
                self.decode_across(band, down, blank, cells, &store, &mut buffers)
            })
        };
        let mut jobs = (0..).step_by(share).zip(cells.chunks_mut(share * self.block[1] * self.columns));
        let outcome = std::thread::scope(|scope| {
            let own = jobs.next()?;
            let others: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
            work(own)?;
            others.into_iter().try_for_each(|thread| thread.join().ok()?)
        });
        outcome.ok_or(Fault::Damaged)
    }

    fn row_bytes(&self) -> usize {
        (self.block[0] * self.samples.interleaved * self.samples.bits).div_ceil(8)
    }

    /// Decodes one strip, or one row of tiles.
    fn decode_across(
        &self,
        band: usize,
        down: usize,
        blank: f64,
        cells: &mut [f64],
        store: &impl Fn(&[f64], &mut [f64]),
        buffers: &mut Buffers,
    ) -> Option<()> {
        let (plane, sample) = (band / self.samples.interleaved, band % self.samples.interleaved);
        let across = self.columns.div_ceil(self.block[0]);
        let first = (plane * self.rows.div_ceil(self.block[1]) + down) * across;

        for (index, left) in (first..).zip((0..self.columns).step_by(self.block[0])) {
            let width = self.block[0].min(self.columns - left);
            let is_stored = self.load(index, cells.len() / self.columns, buffers)?;
            buffers.values.clear();
            buffers.values.resize(width, blank);

            let rows = buffers.block.chunks_exact_mut(self.row_bytes());
            for (row, cells) in rows.zip(cells.chunks_exact_mut(self.columns)) {
                if is_stored {
                    self.samples.restore(row, &mut buffers.spare);
                    self.samples.convert(row, sample, &mut buffers.values);
                }
                store(&buffers.values, &mut cells[left..left + width]);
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
