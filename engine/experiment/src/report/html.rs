//! Pieces of a page, with users' text kept as text.

use faunarium_base::words::escaped;

fn tagged(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escaped(text.as_ref()))).collect()
}

pub fn table(
    headings: impl IntoIterator<Item = impl AsRef<str>>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let rows: String = rows.map(|cells| format!("<tr>{}</tr>\n", tagged("td", cells))).collect();
    format!(
        "<div class=\"table\"><table><thead><tr>{}</tr></thead><tbody>\n{rows}</tbody></table></div>\n",
        tagged("th", headings)
    )
}

pub fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escaped(text))
}

/// Each is a name and its value.
pub fn facts(facts: &[(&str, String)]) -> String {
    let fact = |(name, value): &(&str, String)| format!("<div><dt>{name}</dt><dd>{value}</dd></div>");
    format!("<dl>{}</dl>\n", facts.iter().map(fact).collect::<String>())
}

/// `key` has the style of each mark, and what it stands for.
pub fn figure(caption: &str, svg: &str, key: &[(String, &str)]) -> String {
    let entry =
        |(style, name): &(String, &str)| format!("<li><i style=\"{style}\"></i>{}</li>", escaped(name));
    let key: String = key.iter().map(entry).collect();
    format!("<figure><figcaption>{}</figcaption>{svg}<ul>{key}</ul></figure>\n", escaped(caption))
}

pub fn section(title: &str, figures: &str) -> String {
    format!("<h2>{}</h2>\n<section>\n{figures}</section>\n", escaped(title))
}
