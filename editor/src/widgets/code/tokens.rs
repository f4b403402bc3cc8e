//! Telling the parts of Lua, and of YAML, apart in order to colour them.

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Keyword,
    Text,
    Number,
    /// A function that is called, or a key of YAML.
    Name,
    Comment,
    Plain,
}

/// Pieces that join up to the whole text.
pub fn tokens(mut rest: &str, is_lua: bool) -> Vec<(Token, &str)> {
    let mut all: Vec<(Token, &str)> = Vec::new();
    while !rest.is_empty() {
        let after_word = all.last().is_some_and(|(_, piece)| !piece.ends_with(char::is_whitespace));
        let (token, length) = next(rest, is_lua, after_word);
        all.push((token, &rest[..length]));
        rest = &rest[length..];
    }
    all
}

/// Each piece but for spaces and comments, with the byte at which it starts.
pub fn code_pieces(text: &str, is_lua: bool) -> Vec<(&str, usize)> {
    let mut end = 0;
    let placed = tokens(text, is_lua).into_iter().filter_map(|(token, piece)| {
        end += piece.len();
        (token != Token::Comment && !piece.trim().is_empty()).then_some((piece, end - piece.len()))
    });
    placed.collect()
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn next(text: &str, is_lua: bool, after_word: bool) -> (Token, usize) {
    let until = |stop: &dyn Fn(char) -> bool| text.find(stop).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or(' ');
    if is_lua && text.starts_with("--") {
        return (
            Token::Comment,
            long_bracket(&text[2..]).map_or(until(&|letter| letter == '\n'), |length| length + 2),
        );
    }
    match first {
        '#' if !is_lua && !after_word => (Token::Comment, until(&|letter| letter == '\n')),
        '[' if is_lua && let Some(length) = long_bracket(text) => (Token::Text, length),
        '"' | '\'' if is_lua || !after_word || first == '"' => (Token::Text, quoted(text, first)),
        '0'..='9' => (Token::Number, until(&|letter| !is_name_letter(letter) && letter != '.')),
        _ if is_name_letter(first) => {
            let length = until(&|letter| !is_name_letter(letter));
            let follows = if is_lua {
                text[length..].trim_start_matches(' ').starts_with(['(', '{'])
            } else {
                text[length..].starts_with(':')
            };
            match (is_lua && KEYWORDS.contains(&&text[..length]), follows) {
                (true, _) => (Token::Keyword, length),
                (false, true) => (Token::Name, length),
                (false, false) => (Token::Plain, length),
            }
        }
        _ if first.is_whitespace() => (Token::Plain, until(&|letter| !letter.is_whitespace())),
        _ => (Token::Plain, first.len_utf8()),
    }
}

/// The length of `[==[ ... ]==]`, if the text opens so.
fn long_bracket(text: &str) -> Option<usize> {
    let signs = text.strip_prefix('[')?;
    let level = signs.len() - signs.trim_start_matches('=').len();
    let closing = signs[level..].starts_with('[').then(|| format!("]{}]", "=".repeat(level)))?;
    Some(text.find(&closing).map_or(text.len(), |start| start + closing.len()))
}

fn quoted(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let ends = |&(_, letter): &(usize, char)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = letter == '\\' && !was_escaped;
        !was_escaped && (letter == quote || letter == '\n')
    };
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(end, _)| end + 1)
}

#[cfg(test)]
mod tests {
    use super::Token::*;
    use super::*;

    #[test]
    fn long_strings_comments_and_escapes_end_where_lua_ends_them() {
        let code = "local é = [=[a]]b]=] --[[x\ny]] f(\"\\\"end\", 1.5) -- if";
        let all = tokens(code, true);
        assert_eq!(all.iter().map(|(_, piece)| *piece).collect::<String>(), code);
        let marked: Vec<_> = all.into_iter().filter(|(token, _)| *token != Plain).collect();
        let expected = [
            (Keyword, "local"),
            (Text, "[=[a]]b]=]"),
            (Comment, "--[[x\ny]]"),
            (Name, "f"),
            (Text, "\"\\\"end\""),
            (Number, "1.5"),
            (Comment, "-- if"),
        ];
        assert_eq!(marked, expected);
    }
}
