//! Tables as CSV.

use faunarium::text;

/// Rows must be of one length.
pub fn table(mut rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.try_for_each(|row| writer.write_record(row)).map_err(|error| error.to_string())?;
    writer.into_inner().map_err(|error| error.to_string())
}

/// Empty where there is no value.
pub fn number_cell(value: Option<&f64>) -> String {
    value.filter(|value| !value.is_nan()).map_or(String::new(), |&value| text::number(value))
}
