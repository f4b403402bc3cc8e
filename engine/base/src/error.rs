//! The one error type, and how it is shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::Site;
use crate::words;

/// A longer list of choices would bury the error.
const MOST_CHOICES: usize = 20;

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, where, and what to do. `Display` gives the whole report.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    site: Option<Site>,
    hint: Option<String>,
    notes: Vec<String>,
    while_running: bool,
}

impl Error {
    /// The headline of the report.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file and line at fault, when there is one.
    pub fn location(&self) -> Option<(&str, usize)> {
        let site = self.0.site.as_ref()?;
        Some((&site.file, site.line))
    }

    /// The line at fault.
    pub fn quoted(&self) -> Option<&str> {
        self.0.site.as_ref().map(|site| site.text.as_str())
    }

    /// For a table's cell. It names no folder, so it is the same wherever the model was run.
    pub fn in_one_line(&self) -> String {
        let place = self
            .location()
            .map(|(file, line)| format!(" ({}:{line})", file.rsplit(['/', '\\']).next().unwrap_or(file)));
        let context =
            self.0.notes.first().filter(|note| note.contains("at tick ")).map(|note| format!("; {note}"));
        format!("{}{}{}", self.0.message, place.unwrap_or_default(), context.unwrap_or_default())
    }

    /// 1 if the model failed while running, 2 for bad input.
    pub fn exit_code(&self) -> u8 {
        if self.0.while_running { 1 } else { 2 }
    }

    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// Points at a place, unless the error already knows a closer one.
    pub fn at(mut self, site: impl Into<Option<Site>>) -> Self {
        self.0.site = self.0.site.take().or(site.into());
        self
    }

    /// Points at another place, in place of one in a file that the user never wrote.
    pub fn moved_from(mut self, file: &str, to: &Site) -> Self {
        if self.0.site.as_ref().is_none_or(|site| site.file == file) {
            self.0.site = Some(to.clone());
        }
        self
    }

    /// A few words shown under the place at fault.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says, ahead of the other notes, who was acting and when.
    pub fn context(mut self, context: String) -> Self {
        self.0.notes.insert(0, context);
        self
    }

    /// Offers the choice that `given` is probably a misspelling of, or else all of them.
    pub fn suggest<S: AsRef<str>>(self, given: &str, choices: impl IntoIterator<Item = S>) -> Self {
        let choices: Vec<S> = choices.into_iter().collect();
        let choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
        match words::closest(given, &choices) {
            Some(near) => self.with_hint(format!("did you mean `{near}`?")),
            None if choices.is_empty() || choices.len() > MOST_CHOICES => self,
            None => self.note(format!("the choices are {}", words::quoted_list(&choices))),
        }
    }

    pub fn while_running(mut self) -> Self {
        self.0.while_running = true;
        self
    }

    /// The report with colour codes, for a terminal.
    pub fn styled(&self) -> String {
        self.render(Level::ERROR, &Renderer::styled())
    }

    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING, &Renderer::plain())
    }

    fn render(&self, level: Level<'_>, renderer: &Renderer) -> String {
        let details = &*self.0;
        let remark = |text| Level::NOTE.no_name().message(text);
        let mut group = Group::with_title(level.primary_title(&details.message));
        match &details.site {
            Some(site) if !site.text.trim().is_empty() => {
                let mark = AnnotationKind::Primary.span(site.span.clone());
                let snippet = Snippet::source(&site.text).path(&site.file).line_start(site.line);
                group = group.element(snippet.annotation(mark.label(details.hint.as_deref())));
            }
            site => {
                let origin = |site| {
                    let Site { file, line, .. } = site;
                    Origin::path(file).line(line)
                };
                group =
                    group.elements(site.clone().map(origin)).elements(details.hint.as_deref().map(remark));
            }
        }
        renderer.render(&[group.elements(details.notes.iter().map(|note| remark(note)))])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Level::ERROR, &Renderer::plain()))
    }
}

impl std::error::Error for Error {}
