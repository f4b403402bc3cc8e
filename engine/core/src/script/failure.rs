//! Turning what Lua says went wrong into an error that points into the user's file.

use mlua::Table;

use super::program::Program;
use crate::base::{Error, Limits, Site, Source, warnings, words};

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
    let advice = syntax_advice(cause, &code_of(&site.text));
    Error::new(format!("syntax error: {cause}")).at(site).note(advice)
}

/// A line without its comment, and with nothing inside its quotes.
fn code_of(line: &str) -> String {
    let (mut code, mut quote) = (String::new(), None);
    let mut letters = line.chars();
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None, '-') if letters.as_str().starts_with('-') => break,
            (None, '"' | '\'') => quote = Some(letter),
            (None, _) => code.push(letter),
            (Some(_), '\\') => drop(letters.next()),
            (Some(opening), _) => quote = quote.filter(|_| letter != opening),
        }
    }
    code
}

fn syntax_advice(cause: &str, code: &str) -> &'static str {
    let has = |pieces: &[&str]| pieces.iter().any(|piece| code.contains(piece));
    let has_word = |word| find_word(code, word).next().is_some();
    let is_a_test = ["if", "elseif", "while", "until", "return", "and", "or"].into_iter().any(has_word);
    match () {
        _ if has(&["\u{a0}"]) => "this line has a no-break space: type an ordinary one",
        _ if has(&["“", "”", "‘", "’"]) => "this line has curly quotes: type straight ones",
        _ if has(&["!="]) => "Lua writes \"not equal\" as ~=",
        _ if has(&["==="]) => "Lua compares with ==",
        _ if has(&["=<", "=>"]) => "Lua writes these comparisons as <= and >=",
        _ if has(&["+=", "-=", "*=", "/=", "++"]) => "Lua has no += or -=: write x = x + 1",
        _ if has(&["&&", "||"]) => "Lua writes && as `and`, and || as `or`",
        _ if has(&["!"]) => "Lua writes ! as `not`",
        _ if has(&["**"]) => "Lua writes a power as x ^ 2",
        _ if code.trim_start().starts_with(['#', '/']) => "a comment in Lua begins with --",
        _ if has(&["//"]) => "a comment begins with --, and whole division is math.floor(a / b)",
        _ if has_word("elif") || has_word("elsif") => "Lua writes this as `elseif`",
        _ if cause.ends_with("near `=`") && is_a_test && !cause.contains("`}` expected") => {
            "a single = assigns: to compare, write =="
        }
        _ if cause.ends_with("near `==`") => "== compares: to assign, write a single =",
        _ if cause.contains("`then` expected") => "a condition ends with `then`, as in if x > 0 then",
        _ if cause.contains("`do` expected") => "a loop's head ends with `do`, as in for i = 1, 3 do",
        _ if cause.contains("`}` expected") => {
            "look for a missing comma after the entry before this one, or an `end` too many"
        }
        _ if cause.contains("`end` expected")
            || cause.ends_with("near `,`")
            || cause.ends_with("near `}`") =>
        {
            "each `function`, `if`, `for` and `while` needs its own `end`, and \"else if\" is one word: `elseif`"
        }
        _ => "the mistake is here or just before",
    }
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
        .or_else(|| program.reason_for(message))
        .unwrap_or_else(|| reworded(message, limits));
    if let Some(word) = report.get::<Option<mlua::LuaString>>("word")? {
        error = error.suggest(&word.to_string_lossy(), report.get::<Vec<String>>("choices")?);
    }
    if let Some(hint) = report.get::<Option<mlua::LuaString>>("hint")? {
        error = error.with_hint(words::printable(&hint.to_string_lossy()));
    }
    if let Some(note) = report.get::<Option<mlua::LuaString>>("note")? {
        error = error.note(note.to_string_lossy());
    }
    if report.get::<bool>("is_warning")? {
        error = warnings::as_error(error);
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
        ("'struct link *'", "a link"),
        ("'struct group *'", "a group"),
        ("'struct filtered_group *'", "a group"),
        ("'struct data_table'", "a table of the scenario"),
        ("'struct data_row'", "a row of a table"),
        ("'struct list'", "a list"),
        ("'struct map'", "a map"),
        ("cdata", "an agent, vec, cell, group, list or map"),
        ("'", "`"),
    ] {
        text = text.replace(inner, plain);
    }
    let about_nil = text.starts_with("attempt to index") && text.contains("nil");
    let calls_a_field = text.starts_with("attempt to call method") && !text.contains("nil");
    let error = Error::new(text);
    if about_nil {
        error.note("a search that finds nobody gives nil, so test for it first: if other then ... end")
    } else if calls_a_field {
        error.note("a field hides any built-in method of the same name: give the field another")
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
