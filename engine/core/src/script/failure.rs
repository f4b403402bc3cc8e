//! Turning what Lua says went wrong into an error that points into the user's file.

use mlua::Table;

use super::program::Program;
use crate::base::{Error, Limits, Site, Source, words};

/// Callers that are listed under an error.
const MOST_FRAMES: usize = 6;

/// A script and a line of it.
type Frame<'a> = (&'a Source, usize);

pub fn of_syntax(source: &Source, error: &mlua::Error) -> Error {
    let mlua::Error::SyntaxError { message, .. } = error else {
        return Error::new(format!("`{}` is not a Lua script: {error}", source.name));
    };
    let Some((_, line, cause)) = split_position(message) else {
        return Error::new(format!("`{}` is not a Lua script: {message}", source.name))
            .note("a script is plain text; compiled Lua is refused");
    };
    let cause = cause.replace("'<eof>'", "the end of the file").replace('\'', "`");
    let near = cause.rsplit_once(" near `").and_then(|(_, rest)| rest.strip_suffix('`'));
    let mut site = source.line(line);
    if let Some((start, near)) = near.and_then(|near| Some((site.text.find(near)?, near))) {
        site.span = start..start + near.len();
    }
    syntax_error(&cause, site)
}

pub fn syntax_error(cause: &str, site: Site) -> Error {
    let advice = if site.text.contains('\u{a0}') {
        "this line has a no-break space: type an ordinary one"
    } else if site.text.contains("!=") {
        "Lua writes \"not equal\" as ~="
    } else if ["+=", "-=", "*=", "/="].iter().any(|operator| site.text.contains(operator)) {
        "Lua has no += or -=: write x = x + 1"
    } else if ["&&", "||"].iter().any(|operator| site.text.contains(operator)) {
        "Lua writes && as `and`, and || as `or`"
    } else if cause.contains("`}` expected") {
        "look for a missing comma after the entry before this one, or an `end` too many"
    } else if cause.contains("`end` expected") || cause.ends_with("near `,`") || cause.ends_with("near `}`") {
        "each `function`, `if`, `for` and `while` needs its own `end`"
    } else {
        "the mistake is here or just before"
    };
    Error::new(format!("syntax error: {cause}")).at(site).note(advice)
}

/// Reads what `explain` in `lua/tasks.lua` gives. `call_error` is the last error of an engine call.
pub fn of_run(
    report: &Table,
    call_error: Option<Error>,
    program: &Program,
    limits: &Limits,
) -> mlua::Result<Error> {
    let raw = report.get::<mlua::LuaString>("message")?.to_string_lossy();
    let mut frames = Vec::new();
    for frame in report.get::<Vec<Table>>("frames")? {
        let line = frame.get::<i64>("line")?.max(1) as usize;
        frames.extend(program.source_named(&frame.get::<String>("chunk")?).map(|source| (source, line)));
    }
    let message = take_position(&raw, &mut frames, program);

    let mut error = call_error
        .filter(|call_error| call_error.message() == message)
        .unwrap_or_else(|| reworded(message, limits));
    if let Some(word) = report.get::<Option<mlua::LuaString>>("word")? {
        error = error.suggest(&word.to_string_lossy(), report.get::<Vec<String>>("choices")?);
    }
    if let Some(note) = report.get::<Option<String>>("note")? {
        error = error.note(note);
    }
    Ok(locate(error, frames))
}

/// Strips "sheep.lua:9: " from a message, and makes that the first frame.
fn take_position<'m, 'p>(message: &'m str, frames: &mut Vec<Frame<'p>>, program: &'p Program) -> &'m str {
    let Some((chunk, line, cause)) = split_position(message) else { return message };
    let Some(source) = program.source_named(chunk) else {
        let is_ours = chunk.starts_with("faunarium/") || chunk == "console";
        return if is_ours { cause } else { message };
    };
    match frames.iter().position(|&frame| frame == (source, line)) {
        // `error(message, 2)` blames the caller.
        Some(blamed) => drop(frames.drain(..blamed)),
        // A dead coroutine forgets the line of the function that failed, but the message has it.
        None => drop(frames.splice(..frames.len().min(1), [(source, line)])),
    }
    cause
}

/// Points an error at the first frame, and lists the callers.
fn locate(mut error: Error, mut frames: Vec<Frame<'_>>) -> Error {
    frames.dedup();
    // A built-in library fails because of what it was given, so the user's own line is the one to show.
    if let Some(own @ 1..) = frames.iter().position(|(source, _)| !source.is_built_in()) {
        error = error.note(format!("it failed within {}:{}", frames[0].0.name, frames[0].1));
        frames.drain(..own);
    }
    let site = frames.first().map(|&(source, line)| subject(source, line, error.message()));
    for (source, line) in frames.iter().skip(1).take(MOST_FRAMES) {
        error = error.note(format!("called from {}:{line}", source.name));
    }
    error.at(site)
}

pub fn out_of_memory(limits: &Limits) -> Error {
    Error::new(format!("the scripts have used more than {} MiB of memory", limits.memory))
        .over_limit("memory", limits.memory)
}

/// Splits "sheep.lua:9: cause".
fn split_position(message: &str) -> Option<(&str, usize, &str)> {
    let (chunk, rest) = message.split_once(':')?;
    let (line, cause) = rest.split_once(": ")?;
    Some((chunk, line.parse().ok()?, cause))
}

/// LuaJIT's own messages, in the user's terms.
fn reworded(message: &str, limits: &Limits) -> Error {
    if message == "not enough memory" {
        return out_of_memory(limits);
    }
    if message.starts_with("stack overflow") {
        return Error::new("functions have called each other too deeply")
            .with_hint("does the recursion ever end?");
    }
    if message.starts_with("size of C type is unknown") {
        return Error::new("a group or a cell has no numbered parts")
            .note("loop with `for other in group:each() do`, or use group:list()");
    }
    let mut text: String = words::printable(message).chars().take(2000).collect();
    if !["attempt to ", "bad argument ", "'for' ", "'struct "].iter().any(|start| text.starts_with(start)) {
        return Error::new(text);
    }
    for (inner, plain) in [
        ("'struct agent'", "an agent"),
        ("'struct vec'", "a vec"),
        ("'struct cell *'", "a cell"),
        ("'struct group *'", "a group"),
        ("'struct filtered_group *'", "a group"),
        ("'struct list'", "a list"),
        ("'struct map'", "a map"),
        ("cdata", "an agent, vec, cell or group"),
        ("'", "`"),
    ] {
        text = text.replace(inner, plain);
    }
    let about_nil = text.starts_with("attempt to index") && text.contains("nil");
    let error = Error::new(text);
    if about_nil {
        error.note("a search that finds nobody gives nil, so test for it first: if other then ... end")
    } else {
        error
    }
}

/// The place on a line of the first name that a message quotes, or else the whole line.
fn subject(source: &Source, line: usize, message: &str) -> Site {
    let mut site = source.line(line);
    let mut quoted = message.split('`').skip(1).step_by(2).filter(|word| !word.is_empty());
    let in_quotes = |word: &str| {
        ["\"", "'"]
            .iter()
            .find_map(|quote| site.text.find(&format!("{quote}{word}{quote}")))
            .map(|start| start + 1)
    };
    let find = |word| {
        in_quotes(word).or_else(|| find_word(&site.text, word).next()).map(|start| start..start + word.len())
    };
    if let Some(span) = quoted.find_map(find) {
        site.span = span;
    }
    site
}

/// Where a word stands whole in a line, outside any comment.
pub fn find_word<'a>(line: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let code = line.split("--").next().unwrap_or_default();
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_whole = move |&start: &usize| {
        !code[..start].ends_with(in_name) && !code[start + word.len()..].starts_with(in_name)
    };
    code.match_indices(word).map(|(start, _)| start).filter(is_whole)
}
