//! Dates and times of day, as people and programs spell them. There are no time zones or leap seconds.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::Date;

/// Seconds in a day.
pub const DAY: i64 = 86_400;
/// The calendar repeats after 400 years, which lets a run go on past the year 9999.
const CYCLE_YEARS: i64 = 400;
const CYCLE_DAYS: i64 = 146_097;
const EPOCH: Date = Date::constant(1970, 1, 1);
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Seconds since 1970 began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub i64);

/// A moment as the calendar has it.
#[derive(Clone, Copy, Debug)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub day_of_year: i64,
    /// Monday is 1.
    pub weekday: i64,
    pub second_of_day: i64,
}

/// Which comes first in `03/04/2020`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Moment {
    /// The start of a day, if there is such a day.
    pub fn of_date(year: i64, month: i64, day: i64) -> Option<Self> {
        let cycles = (year - 1970).div_euclid(CYCLE_YEARS);
        let near_year = (year - cycles * CYCLE_YEARS) as i16;
        let date = Date::new(near_year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Some(Self(cycles.checked_mul(CYCLE_DAYS * DAY)?.checked_add(date.duration_since(EPOCH).as_secs())?))
    }

    /// From days since 1970, which is how a table holds it.
    pub fn of_days(days: f64) -> Self {
        Self((days * DAY as f64).round() as i64)
    }

    pub fn days(self) -> f64 {
        self.0 as f64 / DAY as f64
    }

    pub fn civil(self) -> Civil {
        let days = self.0.div_euclid(DAY);
        let date = EPOCH.saturating_add(SignedDuration::from_secs(days.rem_euclid(CYCLE_DAYS) * DAY));
        Civil {
            year: i64::from(date.year()) + days.div_euclid(CYCLE_DAYS) * CYCLE_YEARS,
            month: date.month().into(),
            day: date.day().into(),
            day_of_year: date.day_of_year().into(),
            weekday: date.weekday().to_monday_one_offset().into(),
            second_of_day: self.0.rem_euclid(DAY),
        }
    }

    /// The same day of another month, or that month's last.
    pub fn months_later(self, months: i64) -> Self {
        let Civil { year, month, day, second_of_day, .. } = self.civil();
        let months = (year * 12 + month - 1).saturating_add(months);
        let on = |day| Self::of_date(months.div_euclid(12), months.rem_euclid(12) + 1, day);
        let midnight = (day.min(28)..=day).rev().find_map(on).map_or(i64::MAX, |midnight| midnight.0);
        Self(midnight.saturating_add(second_of_day))
    }

    /// ISO 8601.
    pub fn text(self, with_time: bool) -> String {
        let Civil { year, month, day, second_of_day: second, .. } = self.civil();
        let date = format!("{year:04}-{month:02}-{day:02}");
        match with_time {
            true => format!("{date}T{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60),
            false => date,
        }
    }

    /// A date that can mean only one day.
    pub fn parse(text: &str) -> Option<Self> {
        match Self::readings(text) {
            [Some(one), Some(other)] if one != other => None,
            [one, other] => one.or(other),
        }
    }

    /// What a text means if the day comes first, and if the month does.
    pub fn readings(text: &str) -> [Option<Self>; 2] {
        let Some((parts, seconds)) = split_time(text).and_then(|(date, time)| Some((parts(date)?, time)))
        else {
            return [None; 2];
        };
        let at = |year, month, day| Some(Self(Self::of_date(year, month, day)?.0 + seconds));
        use Part::{Month, Small, Year};
        let only = match parts {
            [Some(Small(one)), Some(Small(other)), Some(Year(year))] => {
                return [at(year, other, one), at(year, one, other)];
            }
            [Some(Year(year)), Some(Small(month) | Month(month)), Some(Small(day))]
            | [Some(Small(day)), Some(Month(month)), Some(Year(year))]
            | [Some(Month(month)), Some(Small(day)), Some(Year(year))] => at(year, month, day),
            [Some(Month(month)), Some(Year(year)), None] => at(year, month, 1),
            // `2020.10` is a number, and `2010-11` may be a winter, so only a time column takes those for months.
            _ => None,
        };
        [only; 2]
    }

    /// As [`Self::parse`], where a date is surely meant: also `2020`, `2020-03` and `20200301`.
    pub fn parse_loosely(text: &str) -> Option<Self> {
        let number = |range: std::ops::Range<usize>| digits(text.get(range)?);
        Self::parse(text).or_else(|| match text.len() {
            4 => Self::of_date(number(0..4)?, 1, 1),
            7 if matches!(text.as_bytes()[4], b'-' | b'/') => Self::of_date(number(0..4)?, number(5..7)?, 1),
            8 => Self::of_date(number(0..4)?, number(4..6)?, number(6..8)?),
            10 | 12 => {
                let (hour, minute) = (number(8..10)?, number(10..12).or((text.len() == 10).then_some(0))?);
                let midnight = Self::of_date(number(0..4)?, number(4..6)?, number(6..8)?)?;
                (hour < 24 && minute < 60).then_some(Self(midnight.0 + 3600 * hour + 60 * minute))
            }
            _ => None,
        })
    }
}

/// With its time of day, unless that is midnight.
impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text(self.0 % DAY != 0))
    }
}

/// The month and the day in `1 March`, `March 1` or `03-01`.
pub fn day_of_any_year(text: &str) -> Option<[i64; 2]> {
    let [month, day] = match parts(text)? {
        [Some(Part::Month(month)), Some(Part::Small(day)), None]
        | [Some(Part::Small(day)), Some(Part::Month(month)), None] => [month, day],
        [Some(Part::Small(month)), Some(Part::Small(day)), None] if text.contains('-') => [month, day],
        _ => return None,
    };
    Moment::of_date(2000, month, day).map(|_| [month, day])
}

#[derive(Clone, Copy)]
enum Part {
    Year(i64),
    /// By its name.
    Month(i64),
    Small(i64),
}

fn digits(text: &str) -> Option<i64> {
    let add = |number: i64, digit: u8| digit.is_ascii_digit().then(|| number * 10 + i64::from(digit - b'0'));
    if (1..=9).contains(&text.len()) { text.bytes().try_fold(0, add) } else { None }
}

fn parts(text: &str) -> Option<[Option<Part>; 3]> {
    let mut parts = [None; 3];
    let words = text.split(['-', '/', '.', ' ', ',']).filter(|word| !word.is_empty());
    for (index, word) in words.enumerate() {
        *parts.get_mut(index)? = Some(part(word)?);
    }
    Some(parts)
}

fn part(word: &str) -> Option<Part> {
    match (digits(word), word.len()) {
        (Some(year), 4) => return Some(Part::Year(year)),
        (Some(number), length) => return (length <= 2).then_some(Part::Small(number)),
        (None, _) => {}
    }
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|end| digits(word.strip_suffix(end)?));
    let begins = |month: &&str| month.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let month = MONTHS.iter().position(begins).filter(|_| word.len() >= 3);
    ordinal.map(Part::Small).or(month.map(|month| Part::Month(month as i64 + 1)))
}

/// The date, and the seconds since its midnight. A zone is passed over: the clock's own time is kept.
fn split_time(text: &str) -> Option<(&str, i64)> {
    let Some((before, after)) = text.split_once(':') else { return Some((text, 0)) };
    let (date, hour) = before.rsplit_once([' ', 'T'])?;
    let end = after.find(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter));
    let (clock, suffix) = after.split_at(end.unwrap_or(after.len()));
    let (minute, second) = clock.split_once(':').unwrap_or((clock, "0"));
    let (hour, minute, second) = (digits(hour)?, digits(minute)?, digits(second.split('.').next()?)?);
    let hour = match suffix.trim_start() {
        "AM" | "am" if hour <= 12 => hour % 12,
        "PM" | "pm" if hour <= 12 => hour % 12 + 12,
        "" | "Z" | "UTC" | "GMT" => hour,
        zone if zone.starts_with(['+', '-']) && zone.len() <= 6 => hour,
        _ => return None,
    };
    let seconds = hour * 3600 + minute * 60 + second;
    (minute < 60 && second < 60 && seconds <= DAY).then_some((date, seconds))
}
