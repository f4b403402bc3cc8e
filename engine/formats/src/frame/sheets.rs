//! The sheets that a workbook offers.

use std::io::Cursor;

use calamine::{Reader, SheetVisible};

/// Those that are not hidden. A damaged workbook has none.
pub fn sheet_names(bytes: &[u8]) -> Vec<String> {
    let read = || {
        let workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok()?;
        let visible =
            workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
        Some(visible.map(|sheet| sheet.name.clone()).collect())
    };
    std::panic::catch_unwind(read).ok().flatten().unwrap_or_default()
}
