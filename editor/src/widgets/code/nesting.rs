//! Which brackets belong together, and which call the cursor is in.

use super::tokens::{Token, tokens};

/// Each bracket and comma outside strings and comments, with its place.
fn punctuation(text: &str, is_lua: bool) -> impl Iterator<Item = (usize, char)> {
    let mut place = 0;
    tokens(text, is_lua).into_iter().filter_map(move |(token, piece)| {
        place += piece.len();
        let sign = piece.chars().next().filter(|sign| token == Token::Plain && "()[]{},".contains(*sign))?;
        Some((place - 1, sign))
    })
}

/// The places of the bracket beside the cursor and of its partner.
pub fn bracket_pair(text: &str, cursor: usize, is_lua: bool) -> Option<[usize; 2]> {
    let is_bracket = |place: &usize| text.as_bytes().get(*place).is_some_and(|byte| b"()[]{}".contains(byte));
    let wanted = cursor.checked_sub(1).filter(is_bracket).or(Some(cursor).filter(is_bracket))?;
    let mut open = Vec::new();
    for (place, sign) in punctuation(text, is_lua).filter(|&(_, sign)| sign != ',') {
        if "([{".contains(sign) {
            open.push((place, sign));
        } else if let Some((start, opener)) = open.pop()
            && (start == wanted || place == wanted)
        {
            return matches!((opener, sign), ('(', ')') | ('[', ']') | ('{', '}')).then_some([start, place]);
        }
    }
    None
}

/// The place of the bracket of the call that this Lua ends in, and how many arguments are finished.
pub fn open_call(before: &str) -> Option<(usize, usize)> {
    let mut open: Vec<(usize, char, usize)> = Vec::new();
    for (place, sign) in punctuation(before, true) {
        match (sign, open.last_mut()) {
            ('(' | '[' | '{', _) => open.push((place, sign, 0)),
            (',', Some((.., commas))) => *commas += 1,
            (',', None) => {}
            _ => drop(open.pop()),
        }
    }
    open.into_iter().rfind(|&(_, sign, _)| sign == '(').map(|(place, _, commas)| (place, commas))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_inner_calls_are_passed_over() {
        let code = "f(g(1, 2), \")\", {3, 4}) -- )";
        assert_eq!([2, 23].map(|cursor| bracket_pair(code, cursor, true)), [Some([1, 22]); 2]);
        assert_eq!([bracket_pair(code, 7, true), bracket_pair("(]", 0, true)], [None; 2]);
        assert_eq!(
            [7, 11, 20, 23].map(|end| open_call(&code[..end])),
            [Some((3, 1)), Some((1, 1)), Some((1, 2)), None]
        );
    }
}
