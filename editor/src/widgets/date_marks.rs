//! The marks of an axis of dates: the ticks at which a round year, month, day or time begins.

use faunarium::model::Calendar;

/// A year, a month, a day, an hour, a minute and a second.
type Date = [u64; 6];

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// What each part of a date starts at.
const FIRST: Date = [0, 1, 1, 0, 0, 0];
/// For each part of a date, the steps that are round, from the longest.
const STEPS: [&[u64]; 6] = [
    &[1_000_000, 100_000, 10_000, 5000, 2000, 1000, 500, 200, 100, 50, 20, 10, 5, 2, 1],
    &[6, 3, 2, 1],
    &[15, 10, 5, 2, 1],
    &[12, 6, 3, 1],
    &[30, 10, 5, 1],
    &[30, 10, 5, 1],
];
const DAY: usize = 2;

/// A date as the window writes it.
pub fn date_in_words(calendar: &Calendar, tick: u64) -> String {
    let text = calendar.date_text(tick).replace('T', " ");
    text.strip_suffix(":00").unwrap_or(&text).to_owned()
}

/// As many as there can be, up to `most`, each with its name.
pub fn date_marks(calendar: &Calendar, ticks: [u64; 2], most: usize) -> Vec<(u64, String)> {
    let mut best = Vec::new();
    for (part, step) in (0..).zip(STEPS).flat_map(|(part, steps)| steps.iter().map(move |&step| (part, step)))
    {
        let marks: Vec<u64> = period_starts(calendar, ticks, part, step).take(most + 1).collect();
        if marks.len() > most {
            break;
        } else if marks.len() > best.len() {
            best = marks.into_iter().map(|tick| (tick, name(date(calendar, tick), part))).collect();
        }
    }
    best
}

fn date(calendar: &Calendar, tick: u64) -> Date {
    let mut date = FIRST;
    let text = calendar.date_text(tick);
    for (part, digits) in date.iter_mut().zip(text.split(['-', 'T', ':'])) {
        *part = digits.parse().unwrap_or(*part);
    }
    date
}

/// When the period of so many years, months or whatever that holds a date began.
fn period_of(mut date: Date, part: usize, step: u64) -> Date {
    // The end of a month is too short for a period of its own.
    let last = if part == DAY && step > 1 { 30 - step } else { u64::MAX };
    date[part] = ((date[part] - FIRST[part]) / step * step).min(last) + FIRST[part];
    date[part + 1..].copy_from_slice(&FIRST[part + 1..]);
    date
}

fn period_starts(
    calendar: &Calendar,
    [first, last]: [u64; 2],
    part: usize,
    step: u64,
) -> impl Iterator<Item = u64> {
    let period = move |tick| period_of(date(calendar, tick), part, step);
    let next = move |&from: &u64| {
        let present = period(from);
        let (mut within, mut beyond) = (from, Some(last).filter(|&last| period(last) > present)?);
        while within + 1 < beyond {
            let middle = within.midpoint(beyond);
            if period(middle) > present { beyond = middle } else { within = middle }
        }
        Some(beyond)
    };
    let starts_a_period = period(first) == date(calendar, first);
    std::iter::successors(Some(first), next).skip(usize::from(!starts_a_period))
}

fn name([year, month, day, hour, minute, second]: Date, part: usize) -> String {
    let month = MONTHS[(month as usize + 11) % 12];
    match part {
        0 => year.to_string(),
        1 => format!("{month} {year}"),
        _ if part == DAY || hour + minute + second == 0 => format!("{day} {month}"),
        5 => format!("{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{hour:02}:{minute:02}"),
    }
}

#[cfg(test)]
mod tests {
    use faunarium::Options;
    use faunarium::model::Model;

    use super::*;

    fn marks(calendar: &str, last: u64, most: usize) -> String {
        let file = tempfile::NamedTempFile::with_suffix(".yaml").unwrap();
        std::fs::write(&file, format!("calendar: {{ {calendar} }}")).unwrap();
        let calendar = Model::open(&file, &Options::new()).unwrap().calendar.unwrap();
        let marks = date_marks(&calendar, [0, last], most).into_iter();
        marks.map(|(tick, name)| format!("{tick}: {name}")).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn marks_fall_where_years_months_days_and_hours_begin() {
        assert_eq!(marks("start: 2020-01-01", 1000, 4), "0: 2020, 366: 2021, 731: 2022");
        assert_eq!(marks("start: 2020-01-20", 80, 3), "12: Feb 2020, 41: Mar 2020, 72: Apr 2020");
        assert_eq!(marks("start: 2021-01-01", 50, 4), "0: 1 Jan, 15: 16 Jan, 31: 1 Feb, 46: 16 Feb");
        assert_eq!(marks("start: 2021-01-01 18:00, tick: 1 hour", 20, 2), "6: 2 Jan, 18: 12:00");
        assert_eq!(marks("start: 1995-01-01, tick: 1 month", 300, 3), "60: 2000, 180: 2010, 300: 2020");
    }
}
