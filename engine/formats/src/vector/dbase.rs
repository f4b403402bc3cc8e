//! Reading the dBASE table that holds a shapefile's attributes.
//!
//! The `dbase` crate passes over deleted rows, after which rows and shapes no longer pair up, and it reads
//! some numbers in 32 bits.

use shapefile::dbase::encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::base::{Error, Result, Value};

/// The size of the header, and of each field's description.
const BLOCK: usize = 32;
const END_OF_FIELDS: u8 = 0x0D;
const DELETED: u8 = b'*';

pub struct Attributes {
    pub fields: Vec<String>,
    /// None is a row that has been deleted.
    pub rows: Vec<Option<Vec<(usize, Value)>>>,
}

/// `code_page` is the text of the .cpg file.
pub fn read(name: &str, bytes: &[u8], code_page: Option<&str>) -> Result<Attributes> {
    let damaged = || Error::new(format!("`{name}` is cut short, or is not a dBASE table"));
    let header = bytes.get(..BLOCK).ok_or_else(damaged)?;
    let whole = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let [count, start, width] = [4..8, 8..10, 10..12].map(|part| whole(&header[part]));
    let encoding = encoding(name, code_page, header[29])?;

    let described = bytes.get(BLOCK..start).ok_or_else(damaged)?.chunks_exact(BLOCK);
    let described: Vec<&[u8]> = described.take_while(|field| field[0] != END_OF_FIELDS).collect();
    let fields: Vec<String> = described.iter().map(|field| text(&field[..11], encoding)).collect();
    let used: usize = described.iter().map(|field| usize::from(field[16])).sum();
    let body = bytes[start..].get(..count * width).filter(|_| used < width).ok_or_else(damaged)?;

    let read_row = |(row, bytes): (usize, &[u8])| {
        if bytes[0] == DELETED {
            return Ok(None);
        }
        let mut rest = &bytes[1..];
        let mut values = Vec::new();
        for (index, field) in described.iter().enumerate() {
            let cell = text(rest.split_off(..usize::from(field[16])).unwrap_or_default(), encoding);
            let value = value(field[11], &cell).ok_or_else(|| {
                Error::new(format!(
                    "row {} of `{name}` has `{cell}` for the number `{}`",
                    row + 1,
                    fields[index]
                ))
            })?;
            values.extend((value != Value::Nil).then_some((index, value)));
        }
        Ok(Some(values))
    };
    let rows = body.chunks_exact(width).enumerate().map(read_row).collect::<Result<_>>()?;
    Ok(Attributes { fields, rows })
}

/// None where nothing says.
fn encoding(name: &str, code_page: Option<&str>, language: u8) -> Result<Option<&'static Encoding>> {
    let by_language = match language {
        0x13 => "932",
        0x4D => "936",
        0x4E => "949",
        0x4F => "950",
        0x26 | 0x65 => "866",
        0xC8 => "1250",
        0xC9 => "1251",
        0xCA => "1254",
        0xCB => "1253",
        0xCC => "1257",
        _ => "",
    };
    let written = code_page.map(str::trim).filter(|page| !page.is_empty()).unwrap_or(by_language);
    let page = written.to_lowercase();
    let label =
        match page.trim_start_matches("ansi").trim_start_matches("oem").trim_start_matches("cp").trim() {
            "" | "system" => return Ok(None),
            "65001" => "utf-8".into(),
            "866" => "ibm866".into(),
            "932" => "shift_jis".into(),
            "936" => "gbk".into(),
            "949" => "euc-kr".into(),
            "950" => "big5".into(),
            page if page.starts_with("8859") => {
                format!("iso-8859-{}", page[4..].trim_start_matches(['-', '_']))
            }
            page if page.parse::<u16>().is_ok() => format!("windows-{page}"),
            page => page.into(),
        };
    Encoding::for_label(label.as_bytes()).map(Some).ok_or_else(|| {
        Error::new(format!("the .cpg file of `{name}` names the encoding `{written}`, which is not known"))
            .note("save the layer again as UTF-8")
    })
}

fn text(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
    let usual = || if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.unwrap_or_else(usual).decode_without_bom_handling(bytes).0.into_owned()
}

/// None if it should be a number, and is not.
fn value(kind: u8, cell: &str) -> Option<Value> {
    Some(match (kind, cell) {
        (_, "") | (b'D', "00000000" | "0") => Value::Nil,
        (b'N' | b'F', _) if cell.starts_with('*') => Value::Nil,
        (b'N' | b'F', _) => match cell.replace(',', ".").parse::<f64>().ok()? {
            number if number.is_nan() => Value::Nil,
            number => Value::Number(number),
        },
        (b'L', "T" | "t" | "Y" | "y") => Value::Boolean(true),
        (b'L', "F" | "f" | "N" | "n") => Value::Boolean(false),
        (b'D', _) if cell.len() == 8 && cell.is_ascii() => {
            Value::Text(format!("{}-{}-{}", &cell[..4], &cell[4..6], &cell[6..]).into())
        }
        (b'C' | b'D', _) => Value::Text(cell.into()),
        _ => Value::Nil,
    })
}
