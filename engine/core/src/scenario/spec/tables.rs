//! The keys of `calendar` and of `tables`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Calendar {
    /// The date of tick 0, such as 2020-01-01, or 2020-01-01 06:00.
    #[schemars(with = "Option<String>")]
    start: Option<serde::de::IgnoredAny>,
    /// How long a tick is, such as 6 hours, 1 week, 1 month or 1 year. Left out: 1 day.
    #[schemars(with = "Option<String>")]
    tick: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// A CSV, TSV, Parquet or Excel file beside the scenario.
    pub file: Option<String>,
    /// The column, or a list of columns, by which scripts find a row.
    key: Option<super::Texts>,
    /// A column of dates or ticks, or a list of columns such as [year, month, day].
    time: Option<super::Texts>,
    /// What follows the table through time: a column for each path, as in { params.rain: rain }.
    set: Option<IndexMap<String, String>>,
    /// A workbook's sheet. Left out: the first.
    sheet: Option<super::PlainOr<String>>,
    /// Columns that are text whatever they look like, such as codes with leading zeros.
    text: Option<super::Texts>,
    /// Lines to leave out: so many at the top, or a list such as [1, 3, -1], where -1 is the last.
    #[schemars(with = "Option<super::Anything>")]
    skip: Option<serde::de::IgnoredAny>,
    /// A number that marks a gap, such as -999, or a list of them.
    #[schemars(with = "Option<super::Anything>")]
    no_data: Option<serde::de::IgnoredAny>,
    /// Which comes first in 03/04/2020, if the file does not show it.
    pub dates: Option<DateOrder>,
    /// The decimal mark, if the file does not show it.
    pub decimal: Option<DecimalMark>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    /// 03/04/2020 is 3 April.
    DayFirst,
    /// 03/04/2020 is 4 March.
    MonthFirst,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    /// 1.200 is a little over 1.
    Point,
    /// 1,200 is a little over 1.
    Comma,
}
