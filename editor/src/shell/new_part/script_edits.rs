//! The two changes that a dialog makes to a species' script.

use crate::widgets::code_pieces;

/// Multiplies each `p.PARAM` by a factor.
pub fn scaled(code: &str, param: &str, factor: &str) -> String {
    let words = code_pieces(code, true);
    let mut text = code.to_owned();
    for five in words.windows(5).rev() {
        let [(before, _), ("p", start), (".", _), (name, at), (after, _)] = *five else { continue };
        if name != param || before == "." {
            continue;
        }
        let binds_tighter = ["/", "%", "^"].contains(&before) || after == "^";
        let product = format!("p.{param} * {factor}");
        text.replace_range(
            start..at + name.len(),
            &if binds_tighter { format!("({product})") } else { product },
        );
    }
    text
}

/// None if the script does not write its own `species { ... }`.
pub fn with_gene(code: &str, name: &str) -> Option<String> {
    let words = code_pieces(code, true);
    let gene = format!("{name} = gene(1, {{ min = 0, max = 2, sd = 0.05 }})");
    let line_end = if code.contains("\r\n") { "\r\n" } else { "\n" };
    let after = |pattern: &[&str]| {
        let found = words.windows(pattern.len()).find(|run| run.iter().map(|word| &word.0).eq(pattern));
        found.and_then(|run| run.last()).map(|(word, start)| start + word.len())
    };
    let (at, added) = match after(&["genes", "=", "{"]) {
        Some(at) if code[at..].starts_with(line_end) => (at, format!("{line_end}    {gene},")),
        Some(at) => (at, format!(" {gene},")),
        None if after(&["genes", "="]).is_some() => return None,
        None => (
            after(&["species", "{"]).or(after(&["species", "(", "{"]))?,
            format!("{line_end}  genes = {{ {gene} }},"),
        ),
    };
    Some(format!("{}{added}{}", &code[..at], &code[at..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_keeps_the_meaning_of_what_is_around_it() {
        let code = "f(1 - p.a, 1 / p.a, p.a ^ 2, q.p.a, p.ab, \"p.a\") -- p.a";
        assert_eq!(
            scaled(code, "a", "k"),
            "f(1 - p.a * k, 1 / (p.a * k), (p.a * k) ^ 2, q.p.a, p.ab, \"p.a\") -- p.a"
        );
    }

    #[test]
    fn a_gene_joins_those_that_there_are() {
        let gene = "g = gene(1, { min = 0, max = 2, sd = 0.05 })";
        assert_eq!(
            with_gene("return species { genes = { h = 1 } }", "g").unwrap(),
            format!("return species {{ genes = {{ {gene}, h = 1 }} }}")
        );
        assert_eq!(
            with_gene("-- genes = {\nreturn species {\n}", "g").unwrap(),
            format!("-- genes = {{\nreturn species {{\n  genes = {{ {gene} }},\n}}")
        );
        assert_eq!(with_gene("return animal {}", "g"), None);
    }
}
