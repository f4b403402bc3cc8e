//! The page's HTML. Users' text stays text in it.

use faunarium_base::words::{escaped, printable};
use faunarium_core::model::{File, FileKind};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

const TEMPLATE: &str = include_str!("web/page.html");
const STYLE: &str = include_str!("web/page.css");
/// Each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("web/dom.js"),
    include_str!("web/data.js"),
    include_str!("web/drawing.js"),
    include_str!("web/world.js"),
    include_str!("web/legend.js"),
    include_str!("web/inspector.js"),
    include_str!("web/plots.js"),
    include_str!("web/choices.js"),
    include_str!("web/player.js"),
];
/// Of one file. A scenario can list thousands of agents.
const MOST_LETTERS: usize = 60_000;

/// `blocks` are in base 64.
pub fn page<'a>(
    title: &str,
    readme: Option<&str>,
    sources: &str,
    blocks: impl Iterator<Item = &'a str>,
) -> String {
    let script = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String = script.flat_map(|line| [line, "\n"]).collect();
    let data: String =
        blocks.flat_map(|block| ["<script type=\"text/plain\">", block, "</script>\n"]).collect();
    let about = readme.map(|text| format!("<section id=\"about\">\n{}</section>", html_of(text, title)));
    let to_about = readme.map_or("", |_| "<a href=\"#about\">Read about it</a>");

    // In one pass, so that nothing in a user's text is taken for a gap.
    let mut pieces = TEMPLATE.split("<!--");
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for (gap, rest) in pieces.filter_map(|piece| piece.split_once("-->")) {
        page += &match gap {
            "title" => escaped(title),
            "style" => format!("<style>\n{STYLE}</style>"),
            "to about" => to_about.to_owned(),
            "about" => about.clone().unwrap_or_default(),
            "sources" => sources.to_owned(),
            "data" => format!("{data}<script type=\"module\">\n{script}</script>"),
            _ => unreachable!("the template has no other gap"),
        };
        page += rest;
    }
    page
}

/// The scenario and the scripts.
pub fn sources(files: &[File]) -> String {
    let is_code =
        |file: &&File| matches!(file.kind, FileKind::Scenario | FileKind::Script | FileKind::Module);
    let listing = |file: &File| {
        let start: String = file.source.text.chars().take(MOST_LETTERS).collect();
        let cut = if start.len() < file.source.text.len() {
            "<p class=\"note\">The rest is in the saved run.</p>"
        } else {
            ""
        };
        let (name, code) = (escaped(&file.local_path.to_string_lossy()), escaped(&start));
        format!(
            "<details><summary>{name}</summary><pre tabindex=\"0\"><code>{code}</code></pre>{cut}</details>\n"
        )
    };
    files.iter().filter(is_code).map(listing).collect()
}

/// HTML in it becomes text, but for comments, and a picture its description. A link stays only if it leads to the web.
fn html_of(markdown: &str, title: &str) -> String {
    let markdown = printable(markdown);
    let mut events =
        Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).peekable();
    let mut heading = String::new();
    if matches!(events.peek(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))) {
        for event in events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))) {
            if let Event::Text(text) | Event::Code(text) = event {
                heading += &text;
            }
        }
    }
    if heading.is_empty() || heading == title {
        heading = "About the model".into();
    }
    let lower =
        |level: HeadingLevel| HeadingLevel::try_from((level as usize + 1).max(3)).unwrap_or(HeadingLevel::H6);
    let (mut is_link_kept, mut is_in_comment) = (false, false);
    let safe = events.filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => {
            Some(Event::Text(without_comments(&text, &mut is_in_comment).into()))
        }
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_link_kept = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
            is_link_kept.then_some(event)
        }
        Event::End(TagEnd::Link) => std::mem::take(&mut is_link_kept).then_some(event),
        Event::Start(Tag::Heading { level, id, classes, attrs }) => {
            Some(Event::Start(Tag::Heading { level: lower(level), id, classes, attrs }))
        }
        Event::End(TagEnd::Heading(level)) => Some(Event::End(TagEnd::Heading(lower(level)))),
        other => Some(other),
    });
    let mut html = format!("<h2>{}</h2>\n", escaped(&heading));
    pulldown_cmark::html::push_html(&mut html, safe);
    html
}

/// A teacher may keep the answers in one. A block of HTML comes line by line.
fn without_comments(mut html: &str, is_in_comment: &mut bool) -> String {
    let mut kept = String::new();
    loop {
        let parts = html.split_once(if *is_in_comment { "-->" } else { "<!--" });
        if !*is_in_comment {
            kept += parts.map_or(html, |(before, _)| before);
        }
        let Some((_, rest)) = parts else { return kept };
        (html, *is_in_comment) = (rest, !*is_in_comment);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_readme_can_run_and_fetch_nothing() {
        let readme = "# Title\n\n## Part\n\n[a](javascript:x()) [b](https://b.org) ![c](c.png) <img src=d>\n\n<script>e</script>";
        let expected = "<h2>About the model</h2>\n<h3>Part</h3>\n<p>a <a href=\"https://b.org\">b</a> c &lt;img src=d&gt;</p>\n\
            <p>&lt;script&gt;e&lt;/script&gt;</p>\n";
        assert_eq!(html_of(readme, "Title"), expected);
    }

    #[test]
    fn a_readme_keeps_its_own_heading_and_hides_its_comments() {
        let readme = "# A *lesson* & more\n\nWhy<!-- 42 -->?\n\n<!--\nIt is\n\n42\n--> So";
        assert_eq!(html_of(readme, "Ants"), "<h2>A lesson &amp; more</h2>\n<p>Why?</p>\n<p> So</p>\n");
    }
}
