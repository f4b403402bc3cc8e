//! Small helpers for writing messages.

/// The choice that `given` is most likely a misspelling of.
pub fn closest<'a>(given: &str, choices: &[&'a str]) -> Option<&'a str> {
    let given = given.to_lowercase();
    let allowed = given.chars().count().div_ceil(3).min(3);
    choices
        .iter()
        .map(|choice| (strsim::osa_distance(&given, &choice.to_lowercase()), *choice))
        .filter(|&(distance, _)| distance <= allowed && distance < given.chars().count())
        .min()
        .map(|(_, choice)| choice)
}

/// "`a`, `b` and `c`"
pub fn quoted_list(items: &[&str]) -> String {
    let quoted: Vec<String> = items.iter().map(|item| format!("`{item}`")).collect();
    match quoted.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// "a sheep", "an antelope"
pub fn a(noun: &str) -> String {
    let vowel = noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    format!("{} {noun}", if vowel { "an" } else { "a" })
}

/// A user's text without the control characters that could command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{FFFD}")
}

/// A user's text as it goes into a web page.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A colour as `#rrggbb`.
pub fn hex_color([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Keeps a spreadsheet from taking a user's text for a formula, by an apostrophe before it.
///
/// Text that already looks like the result gets one too, so that no two texts give the same cell.
pub fn as_text(text: &str) -> std::borrow::Cow<'_, str> {
    if looks_like_a_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`as_text`] was given.
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_a_formula(text)).unwrap_or(cell)
}

fn looks_like_a_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// An id for a table's cell, where nobody is nothing.
pub fn id_or_empty(id: u64) -> String {
    if id == 0 { String::new() } else { id.to_string() }
}

/// "1 tick", "1,200 ticks"
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// "12,345"
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Rising numbers, with those that follow each other joined, as in 3-7.
pub fn stretches(numbers: impl Iterator<Item = u64>) -> Vec<String> {
    let mut all: Vec<[u64; 2]> = Vec::new();
    for number in numbers {
        match all.last_mut() {
            Some([_, last]) if *last + 1 == number => *last = number,
            _ => all.push([number; 2]),
        }
    }
    all.iter()
        .map(|[first, last]| if first == last { first.to_string() } else { format!("{first}-{last}") })
        .collect()
}

/// The shortest text that reads back as the same number.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}

/// Four significant digits, or all of a whole number.
pub fn rounded(value: f64) -> String {
    let size = value.abs();
    if !value.is_finite() || size >= 1e15 || (value != 0.0 && size < 1e-4) {
        format!("{value:.3e}")
    } else if value.fract() == 0.0 || size >= 1000.0 {
        format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(size.round() as u64))
    } else {
        let text = format!("{value:.*}", (3.0 - size.log10().floor()) as usize);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

/// `a == b`. A state or a cause is a few letters, which a call to compare them would take longer over.
#[inline(always)]
pub fn is_same_text(a: &[u8], b: &[u8]) -> bool {
    fn have_same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    match a.len() {
        length if length != b.len() => false,
        4..8 => have_same_ends::<4>(a, b),
        8..=16 => have_same_ends::<8>(a, b),
        1 => a[0] == b[0],
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_misses_are_suggested() {
        let fields = ["age", "energy", "x"];
        assert_eq!(closest("enrgy", &fields), Some("energy"));
        assert_eq!(closest("Energy", &fields), Some("energy"));
        assert_eq!(closest("hunger", &fields), None);
        assert_eq!(closest("q", &fields), None);
    }

    #[test]
    fn numbers_are_short_and_exact() {
        assert_eq!(number(3.0), "3");
        assert_eq!(number(-0.0), "0");
        assert_eq!(number(1.5777777777770001), "1.5777777777770001");
        assert_eq!(number(1e-17), "1e-17");
        assert_eq!([0, 999, 1000, 12_003_045].map(grouped), ["0", "999", "1,000", "12,003,045"]);
    }
}
