//! An SVG or PNG image that can be drawn at any size.

use std::fmt;

use resvg::tiny_skia::{FilterQuality, IntSize, Pixmap, PixmapPaint, Transform};
use resvg::usvg;

use crate::base::{Error, Result, Source, file_kind};

const PNG_MARK: &[u8] = b"\x89PNG\r\n\x1a\n";
/// What [`Source::binary`] begins a PNG's text with.
const PNG_AS_TEXT: &str = "data:image/png;base64,";
const LONGEST_SIDE: u32 = 4096;
const ADVICE: &str = "save it again as a PNG or a plain SVG";

/// An SVG or PNG image that can be drawn at any size.
pub struct Picture {
    /// The same for two pictures with the same contents.
    pub key: u64,
    art: Art,
}

enum Art {
    Vector(Box<usvg::Tree>),
    Pixels(Pixmap),
}

impl Picture {
    /// A picture's file as the text that [`Self::read`] takes.
    pub(crate) fn source(name: String, bytes: &[u8]) -> Result<Source> {
        if bytes.starts_with(PNG_MARK) {
            return Ok(Source::binary(name, "image/png", bytes));
        }
        match file_kind::of_binary(&name, bytes) {
            Some(kind) => Err(file_kind::mismatch(&name, kind, "a PNG or an SVG").note(ADVICE)),
            None => Ok(Source::decode(name, bytes)),
        }
    }

    /// A warning if an SVG has parts that are not drawn.
    pub(crate) fn parts_left_out(source: &Source) -> Option<Error> {
        let has =
            |tag: &str| [' ', '>', '\n'].iter().any(|end| source.text.contains(&format!("<{tag}{end}")));
        let (part, advice) = match (has("image"), has("text")) {
            (true, _) => ("a picture within it", "save the whole as a PNG"),
            (_, true) => ("text", "turn the text into paths, or save the whole as a PNG"),
            _ => return None,
        };
        Some(Error::new(format!("the image `{}` has {part}, which is not drawn", source.name)).note(advice))
    }

    /// Reads an SVG, or a PNG as a model keeps it.
    pub fn read(source: &Source) -> Result<Self> {
        let art = match source.text.strip_prefix(PNG_AS_TEXT) {
            Some(_) => pixels(&source.bytes()),
            None if source.text.trim_start().starts_with('<') => vector(&source.text),
            None => Err("it is neither PNG nor SVG".into()),
        };
        let art = art.map_err(|cause| {
            Error::new(format!("the image `{}` cannot be read: {cause}", source.name)).note(ADVICE)
        })?;
        Ok(Self { key: xxhash_rust::xxh3::xxh3_64(source.text.as_bytes()), art })
    }

    /// The picture in the middle of a square, as premultiplied RGBA, row by row.
    pub fn rgba(&self, side: u32) -> Vec<u8> {
        self.pixmap(side).map(Pixmap::take).unwrap_or_default()
    }

    fn pixmap(&self, side: u32) -> Option<Pixmap> {
        let mut square = Pixmap::new(side, side)?;
        let fitted = |width: f32, height: f32| {
            let (side, scale) = (side as f32, side as f32 / width.max(height));
            Transform::from_scale(scale, scale)
                .post_translate((side - width * scale) / 2.0, (side - height * scale) / 2.0)
        };
        match &self.art {
            Art::Vector(tree) => {
                resvg::render(tree, fitted(tree.size().width(), tree.size().height()), &mut square.as_mut());
            }
            Art::Pixels(original) => {
                // Shrinking by more than half at once would skip pixels.
                let mut smaller = None;
                while let Some(half) = halved(smaller.as_ref().unwrap_or(original), side) {
                    smaller = Some(half);
                }
                let image = smaller.as_ref().unwrap_or(original);
                // Pixel art stays crisp.
                let is_magnified = image.width().max(image.height()) * 3 <= side;
                let quality = if is_magnified { FilterQuality::Nearest } else { FilterQuality::Bilinear };
                let paint = PixmapPaint { quality, ..PixmapPaint::default() };
                let placing = fitted(image.width() as f32, image.height() as f32);
                square.draw_pixmap(0, 0, image.as_ref(), &paint, placing, None);
            }
        }
        Some(square)
    }
}

fn halved(image: &Pixmap, least_side: u32) -> Option<Pixmap> {
    if image.width().max(image.height()) < 2 * least_side {
        return None;
    }
    let size = IntSize::from_wh(image.width().div_ceil(2), image.height().div_ceil(2))?;
    let mut half = Pixmap::new(size.width(), size.height())?;
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    half.draw_pixmap(0, 0, image.as_ref(), &paint, Transform::from_scale(0.5, 0.5), None);
    Some(half)
}

fn pixels(bytes: &[u8]) -> std::result::Result<Art, String> {
    // The header's size is checked first, since decoding makes room for all of it.
    let side = |start: usize| Some(u32::from_be_bytes(*bytes.get(start..)?.first_chunk()?));
    if side(16).max(side(20)) > Some(LONGEST_SIDE) {
        return Err(format!("it is more than {LONGEST_SIDE} pixels across"));
    }
    Pixmap::decode_png(bytes).map(Art::Pixels).map_err(|error| error.to_string())
}

fn vector(text: &str) -> std::result::Result<Art, String> {
    // An SVG may not bring in other files: a model reaches nothing outside its folders.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = usvg::Tree::from_str(text, &usvg::Options::default(), &usvg::Resolvers { image_href });
    tree.map(|tree| Art::Vector(Box::new(tree))).map_err(|error| error.to_string())
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({:x})", self.key)
    }
}
