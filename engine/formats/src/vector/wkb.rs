//! Reading a GeoPackage's geometry: a short header, and then well-known binary.

use super::shape::{Point, Shape};

const DEEPEST_COLLECTION: usize = 16;

pub enum Flaw {
    Damaged,
    /// Arcs, or a 3D surface.
    Curved,
}

pub fn read(blob: &[u8]) -> Result<Shape, Flaw> {
    let [b'G', b'P', _, flags, ..] = *blob else { return Err(Flaw::Damaged) };
    let envelope = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7)).ok_or(Flaw::Damaged)?;
    let rest = blob.get(8 + envelope..).ok_or(Flaw::Damaged)?;

    let mut shape = Shape::default();
    Reader { rest, is_big_endian: false, ordinates: 2 }.geometry(&mut shape, 0)?;
    Ok(shape)
}

struct Reader<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
    /// Numbers to a point.
    ordinates: u32,
}

impl Reader<'_> {
    fn geometry(&mut self, shape: &mut Shape, depth: usize) -> Result<(), Flaw> {
        self.is_big_endian = self.bytes()? == [0];
        let code = self.whole()?;
        self.ordinates = match code / 1000 {
            0 => 2,
            1 | 2 => 3,
            3 => 4,
            // Older writers mark a height and a measure with the top bits.
            _ => 2 + (code >> 30).count_ones(),
        };
        match (code & 0x3FFF_FFFF) % 1000 {
            // An empty point is written as NaN.
            1 => shape.points.extend(Some(self.point()?).filter(|point| !point[0].is_nan())),
            2 => shape.lines.push(self.path()?),
            3 => shape.polygons.push(self.each(Self::path)?),
            4..=7 if depth < DEEPEST_COLLECTION => {
                self.each(|reader| reader.geometry(shape, depth + 1))?;
            }
            8..=17 => return Err(Flaw::Curved),
            _ => return Err(Flaw::Damaged),
        }
        Ok(())
    }

    fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Flaw>) -> Result<Vec<T>, Flaw> {
        (0..self.whole()?).map(|_| read(self)).collect()
    }

    fn path(&mut self) -> Result<Vec<Point>, Flaw> {
        self.each(Self::point)
    }

    fn point(&mut self) -> Result<Point, Flaw> {
        let point = [self.bytes()?, self.bytes()?].map(f64::from_le_bytes);
        for _ in 2..self.ordinates {
            self.bytes::<8>()?;
        }
        Ok(point)
    }

    fn whole(&mut self) -> Result<u32, Flaw> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// The least significant comes first.
    fn bytes<const COUNT: usize>(&mut self) -> Result<[u8; COUNT], Flaw> {
        let (&first, rest) = self.rest.split_first_chunk::<COUNT>().ok_or(Flaw::Damaged)?;
        self.rest = rest;
        let mut bytes = first;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}
