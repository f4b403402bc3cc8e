//! The text of a user's file, and places in it.

use std::io::Read;
use std::ops::Range;
use std::sync::LazyLock;

use base64::engine::{self, Engine as _, general_purpose};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) static BASE_64: LazyLock<engine::Simd> =
    LazyLock::new(|| engine::Simd::standard(general_purpose::PAD));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) static BASE_64: LazyLock<engine::GeneralPurpose> = LazyLock::new(|| general_purpose::STANDARD);

/// The bytes that are encoded at a time. Base 64 takes them in threes.
const PART: u64 = 3 << 14;

/// The text of one of a model's files.
// Saves hold this by position: change nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Source {
    /// How messages name the file.
    pub name: String,
    /// With Unix line ends. For a file that is not text, see [`Self::bytes`].
    pub text: String,
}

/// A stretch of one line, with what is needed to show it.
#[derive(Clone, Debug)]
pub struct Site {
    /// How messages name the file.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The whole line.
    pub text: String,
    /// The bytes of the line that are meant.
    pub span: Range<usize>,
}

impl Source {
    /// What the names of embedded files begin with.
    pub const BUILT_IN: &str = "built-in/";

    /// Whether it ships inside the program.
    pub fn is_built_in(&self) -> bool {
        self.name.starts_with(Self::BUILT_IN)
    }

    /// A file that is not text. A model's files are all kept as text, so this is in base 64.
    pub fn binary(name: String, media_type: &str, bytes: &[u8]) -> Self {
        Self { name, text: format!("data:{media_type};base64,{}", BASE_64.encode(bytes)) }
    }

    /// The same for a file that may be large, which is then never in memory twice.
    pub fn read_binary(name: String, mut file: impl Read, size: usize) -> std::io::Result<Self> {
        let mut text = String::from("data:;base64,");
        text.reserve_exact(size.div_ceil(3) * 4);
        let mut part = Vec::with_capacity(PART as usize);
        while file.by_ref().take(PART).read_to_end(&mut part)? > 0 {
            text += &BASE_64.encode(&part);
            part.clear();
        }
        Ok(Self { name, text })
    }

    /// The file's contents, whether or not it is [`Self::binary`].
    pub fn bytes(&self) -> Vec<u8> {
        let encoded = self.text.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        encoded
            .and_then(|(_, encoded)| BASE_64.decode(encoded).ok())
            .unwrap_or_else(|| self.text.clone().into())
    }

    /// Reads text however an editor saved it: UTF-8, UTF-16 or Windows-1252, with any line ends.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, _) = encoding_of(bytes).decode_with_bom_removal(bytes);
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") }
    }

    /// Text in the encoding, and with the mark and line ends, of a file's earlier contents.
    pub fn encode_like(text: &str, earlier: &[u8]) -> Vec<u8> {
        let encoding = encoding_of(earlier);
        let has_returns = encoding.decode_with_bom_removal(earlier).0.contains("\r\n");
        let mark = if Encoding::for_bom(earlier).is_some() { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', if has_returns { "\r\n" } else { "\n" }));
        match encoding.encode(&text) {
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            (bytes, _, false) => bytes.into_owned(),
            // Windows-1252 lacks a letter that has been typed since.
            (_, _, true) => text.clone().into_bytes(),
        }
    }

    /// A whole line, counted from 1, without its indentation.
    pub fn line(&self, line: usize) -> Site {
        let (line, text) = (1..=line.max(1)).zip(self.text.lines()).last().unwrap_or((1, ""));
        let end = text.trim_end().len();
        Site {
            file: self.name.clone(),
            line,
            text: text.to_owned(),
            span: (text.len() - text.trim_start().len()).min(end)..end,
        }
    }

    /// `length` characters from a column, both counted from 1, cut at the end of the line.
    pub fn stretch(&self, line: usize, column: usize, length: usize) -> Site {
        let mut site = self.line(line);
        let byte = |index| {
            let mut starts = site.text.char_indices().map(|(start, _)| start);
            starts.nth(index).unwrap_or(site.text.len())
        };
        let start = column.saturating_sub(1);
        site.span = byte(start)..byte(start + length.max(1));
        site
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        (None, _) => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let clean = "name: Café\nticks: 3\n";
        let windows = clean.replace('\n', "\r\n");
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            [b"\xEF\xBB\xBF", windows.as_bytes()].concat(),
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            little,
            big,
            b"name: Caf\xE9\r\nticks: 3\r\n".to_vec(),
        ] {
            assert_eq!(Source::encode_like(clean, &bytes), bytes);
            assert_eq!(Source::decode("f", &bytes).text, clean);
        }
        assert_eq!(Source::decode("f", b"a\rb").text, "a\nb");
    }
}
