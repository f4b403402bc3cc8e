//! The one error type, and how it is shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::Site;
use crate::words;

/// A longer list of choices would bury the error.
const MOST_CHOICES: usize = 20;
/// Keeps every count within the 32-bit indices that the engine uses.
pub(crate) const HIGHEST_LIMIT: u64 = 2_000_000_000;

/// What most of Faunarium's functions give.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, where, and what to do. `Display` gives the whole report.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// Who can put an error right, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scenario, a script's text, a saved run or an argument is wrong.
    #[default]
    Input,
    /// A script failed while the world was running.
    Script,
    /// The model passed a limit, which can be raised.
    Limit,
    /// A file could not be read or written.
    Io,
}

#[derive(Clone, Debug, Default)]
struct Details {
    kind: ErrorKind,
    message: String,
    site: Option<Site>,
    hint: Option<String>,
    notes: Vec<String>,
    while_running: bool,
}

/// Reading an error.
impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The headline of the report.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file and line at fault, when there is one.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.site().map(|site| (site.file.as_str(), site.line))
    }

    /// The same, with the line's text and the stretch of it that is at fault.
    pub fn site(&self) -> Option<&Site> {
        self.0.site.as_ref()
    }

    /// The likely fix, in a few words.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// What else the report says: who was acting and when, and longer advice.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// 1 if the model failed while running, 2 for bad input.
    pub fn exit_code(&self) -> u8 {
        if self.0.while_running { 1 } else { 2 }
    }
}

/// Making an error, for a program that reports its own in the same style.
impl Error {
    /// An error of bad input, with no place yet.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// An error of input or output.
    #[cold]
    pub fn io(message: impl Into<String>) -> Self {
        let mut error = Self::new(message);
        error.0.kind = ErrorKind::Io;
        error
    }

    /// Blames the limit `name`, which stands at `value`, and says how to raise it.
    pub fn over_limit(mut self, name: &str, value: u64) -> Self {
        self.0.kind = ErrorKind::Limit;
        let more = value.saturating_mul(4).min(HIGHEST_LIMIT);
        self.note(format!("if the model really needs more, raise the limit: --limit {name}={more}"))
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

    /// Forgets its place, which was in text that is no file.
    #[doc(hidden)]
    pub fn unplaced(mut self) -> Self {
        self.0.site = None;
        self
    }

    /// A few words shown under the place at fault.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds a line below the report.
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

    /// Says that the run had begun, so that the input as a whole is not to blame.
    pub fn while_running(mut self) -> Self {
        if self.0.kind == ErrorKind::Input {
            self.0.kind = ErrorKind::Script;
        }
        self.0.while_running = true;
        self
    }

    /// The report with colour codes, for a terminal.
    pub fn styled(&self) -> String {
        self.render(Level::ERROR, &Renderer::styled())
    }

    /// The report, headed as a warning.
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
