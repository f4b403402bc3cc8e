//! A sheet of an Excel or OpenDocument workbook as CSV, so that titles, gaps and types are found as in any table.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, Range, Reader, SheetVisible};

use crate::base::{Error, Result, Source, words};
use crate::dates::Moment;
use crate::delimited::quoted;

/// Each line is the row of that number.
pub fn as_text(name: &str, bytes: &[u8], sheet: Option<&str>, warnings: &mut Vec<Error>) -> Result<Source> {
    let outcome = catch_unwind(AssertUnwindSafe(|| cells(name, bytes, sheet, warnings)));
    let range = outcome.map_err(|_| unreadable(name, &"it is damaged"))??;

    let mut text = "\n".repeat(range.start().map_or(0, |(row, _)| row as usize));
    for row in range.rows() {
        text += &row.iter().map(cell_text).collect::<Vec<_>>().join(",");
        text.push('\n');
    }
    Ok(Source { name: name.to_owned(), text })
}

fn cells(name: &str, bytes: &[u8], sheet: Option<&str>, warnings: &mut Vec<Error>) -> Result<Range<Data>> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|error| unreadable(name, &error))?;
    if let Some(sheet) = sheet {
        let names = workbook.sheet_names();
        if !names.iter().any(|known| known == sheet) {
            return Err(Error::new(format!("`{name}` has no sheet `{sheet}`")).suggest(sheet, names));
        }
        return workbook.worksheet_range(sheet).map_err(|error| unreadable(name, &error));
    }

    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut filled = names
        .iter()
        .map(|sheet| (sheet, workbook.worksheet_range(sheet)))
        .filter(|(_, range)| !range.as_ref().is_ok_and(Range::is_empty));
    let (first, range) = filled.next().ok_or_else(|| Error::new(format!("`{name}` is empty")))?;
    warnings.extend(filled.next().map(|(second, _)| {
        Error::new(format!("the sheet `{first}` of `{name}` is read, and not `{second}`"))
            .note(format!("say which is meant, as in `sheet: {first}`"))
    }));
    range.map_err(|error| unreadable(name, &error))
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::Float(number) => words::number(*number),
        // A time with no date is held as a part of day 0.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = Moment::of_days(time.as_f64()).0;
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            let seconds = 3600 * i64::from(hour) + 60 * i64::from(minute) + i64::from(second);
            let midnight = Moment::of_date(year.into(), month.into(), day.into());
            let moment = midnight.map(|midnight| Moment(midnight.0 + seconds + i64::from(milli >= 500)));
            moment.map_or_else(|| format!("{year}-{month}-{day}"), |moment| moment.to_string())
        }
        // With no breaks within cells, messages can name the sheet's rows.
        Data::String(text) => quoted(&text.trim().lines().collect::<Vec<_>>().join(" ")),
        other => other.to_string(),
    }
}

fn unreadable(name: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::new(format!("`{name}` cannot be read as an Excel workbook: {cause}"))
        .note("save it again as .xlsx with no password, or as CSV")
}
