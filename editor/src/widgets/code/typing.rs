//! Help with typing: indenting, and commenting out.

use std::ops::Range;

use super::tokens::is_name_letter;

pub const INDENT: &str = "  ";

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

/// The whole lines that a range of bytes touches. One that it only reaches the start of is left out.
pub fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let last =
        if range.end > range.start && text[..range.end].ends_with('\n') { range.end - 1 } else { range.end };
    let start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
    start..text[last..].find('\n').map_or(text.len(), |length| last + length)
}

pub fn indented(lines: &str, is_deeper: bool) -> String {
    let moved = |line: &str| match is_deeper {
        true if line.trim().is_empty() => line.to_owned(),
        true => format!("{INDENT}{line}"),
        false => {
            [INDENT, " ", "\t"].iter().find_map(|indent| line.strip_prefix(indent)).unwrap_or(line).to_owned()
        }
    };
    lines.split_inclusive('\n').map(moved).collect()
}

/// Comments lines out, or if they all are, brings them back.
pub fn with_comments_toggled(lines: &str, is_lua: bool) -> String {
    let sign = if is_lua { "--" } else { "#" };
    let written = || lines.lines().filter(|line| !line.trim().is_empty());
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let least_depth = written().map(depth).min().unwrap_or(0);
    let are_comments = written().all(|line| line[depth(line)..].starts_with(sign));
    let toggled = |line: &str| {
        if line.trim().is_empty() {
            return line.to_owned();
        } else if !are_comments {
            return format!("{}{sign} {}", &line[..least_depth], &line[least_depth..]);
        }
        let code = &line[depth(line) + sign.len()..];
        format!("{}{}", &line[..depth(line)], code.strip_prefix(' ').unwrap_or(code))
    };
    lines.split_inclusive('\n').map(toggled).collect()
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
    fn comments_go_on_at_one_depth_and_come_off_again() {
        let code = "  if a then\r\n\r\n    b() -- é\r\n  end";
        let commented = with_comments_toggled(code, true);
        assert_eq!(commented, "  -- if a then\r\n\r\n  --   b() -- é\r\n  -- end");
        assert_eq!(with_comments_toggled(&commented, true), code);
        assert_eq!(indented(&indented(code, true), false), code);
        assert_eq!([whole_lines("ab\ncd\nef", 1..6), whole_lines("ab\ncd\nef", 6..6)], [0..5, 6..8]);
    }
}
