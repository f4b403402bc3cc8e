//! Help with typing Lua: indenting, and completing the API's names.

use faunarium::reference;

pub const INDENT: &str = "  ";

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// How a new line after this one is indented.
pub fn indent_after(line: &str, is_lua: bool) -> String {
    let code = line.split(if is_lua { "--" } else { "#" }).next().unwrap_or_default().trim_end();
    let words = || code.split(|letter| !is_name_letter(letter));
    let opens = match is_lua {
        true => {
            let begins_function = code.ends_with(')') && words().any(|word| word == "function");
            code.ends_with(['{', '('])
                || ["then", "do", "else", "repeat"].contains(&words().next_back().unwrap_or_default())
                || (begins_function && words().all(|word| word != "end"))
        }
        false => code.ends_with(':'),
    };
    format!("{}{}", &line[..line.len() - line.trim_start().len()], if opens { INDENT } else { "" })
}

/// Whether the last line of some Lua closes a block, and has yet to be moved left.
pub fn needs_outdent(before: &str) -> bool {
    let mut lines = before.rsplit('\n');
    let line = lines.next().unwrap_or_default();
    let earlier = lines.find(|line| !line.trim().is_empty());
    let first = line.trim_start().split(|letter| !is_name_letter(letter)).next().unwrap_or_default();
    let closes = line.trim_start().starts_with('}') || ["end", "else", "elseif", "until"].contains(&first);
    let indent = line.len() - line.trim_start().len();
    closes
        && line.starts_with(INDENT)
        && earlier.is_some_and(|earlier| indent_after(earlier, true).len() == indent)
}

/// What a name that has been begun after `:` or `world.` could become, each with the letters that it lacks.
pub fn completions(line: &str) -> Vec<(&'static reference::Entry, &'static str)> {
    let head = line.trim_end_matches(is_name_letter);
    let ends_with =
        |owner: &str| head.strip_suffix(owner).is_some_and(|rest| !rest.ends_with(is_name_letter));
    let owners: &[&str] = match () {
        () if line.contains("--") => &[],
        () if ends_with("world.") => &["world."],
        () if ends_with("me:") => &["me:"],
        () if head.ends_with(':') => &["group:", "me:", "cell:", "v:"],
        () => &[],
    };
    let complete = |owner: &str, entry: &'static reference::Entry| {
        let rest = entry.signature.strip_prefix(owner)?.strip_prefix(&line[head.len()..])?;
        Some((entry, rest.split_inclusive('(').next()?))
    };
    owners
        .iter()
        .flat_map(|owner| reference::entries().iter().filter_map(|entry| complete(owner, entry)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_indented_and_its_end_is_not() {
        for opener in ["  if a then", "  step = function(me, p) -- once", "  state = {", "  else"] {
            assert_eq!(indent_after(opener, true), "    ", "{opener}");
        }
        for plain in ["  if a then b() end", "  g:where(function(o) return o end)", "  undo", "  -- do"] {
            assert_eq!(indent_after(plain, true), "  ", "{plain}");
        }
        assert!(needs_outdent("  if a then\n    b()\n    end,") && needs_outdent("x = {\n  }"));
        assert!(!needs_outdent("  if a then\n    b()\n  end") && !needs_outdent("  a()\n  ending = 1"));
    }

    #[test]
    fn names_are_completed_from_the_reference() {
        let rests = |line| completions(line).into_iter().map(|found| found.1).collect::<Vec<_>>();
        assert_eq!(rests("  me:wan"), ["der("]);
        assert_eq!(rests("world.random_n"), ["ormal("]);
        assert_eq!(rests("me:nearby():max"), ["_by(", "("]);
        assert!(rests("-- me:wan").is_empty() && rests("wan").is_empty());
    }
}
