//! Going to where a name is declared.

use std::ops::Range;

use crate::context::{Action, Document, Pane, PanelContext};
use crate::widgets::{Vocabulary, code_pieces};

/// How a place declares a name. The later ones are the surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Declaration {
    /// `name = ...` in a table, or `name:` in the scenario.
    Key,
    /// `name = param(...)` and the like, or `function name`.
    Named,
    Local,
}

/// Each place that declares a name, by its byte.
fn declarations(text: &str, name: &str, is_lua: bool) -> Vec<(Declaration, usize)> {
    let words = code_pieces(text, is_lua);
    let word = |index: usize| words.get(index).map_or("", |&(word, _)| word);

    let kind = |index: usize| {
        let before = |count: usize| word(index.wrapping_sub(count));
        // Back over the other names of a list: `local a, b`, `for a, b` and `function(a, b`.
        let first = 1 + 2 * (0..).take_while(|pairs| before(1 + 2 * pairs) == ",").count();
        let is_argument =
            before(first) == "(" && [1, 2, 4].iter().any(|further| before(first + further) == "function");
        let is_set = word(index + 1) == "=" && word(index + 2) != "=";
        match before(1) {
            _ if !is_lua => (word(index + 1) == ":").then_some(Declaration::Key),
            _ if ["local", "for"].contains(&before(first)) || is_argument => Some(Declaration::Local),
            "function" if before(2) == "local" => Some(Declaration::Local),
            "function" if word(index + 1) == "(" => Some(Declaration::Named),
            "." | ":" if before(3) == "function" => Some(Declaration::Named),
            _ if is_set && ["param", "gene", "field", "function"].contains(&word(index + 2)) => {
                Some(Declaration::Named)
            }
            "{" | "," | ";" if is_set => Some(Declaration::Key),
            _ => None,
        }
    };
    (0..words.len())
        .filter(|&index| word(index) == name)
        .filter_map(|index| Some((kind(index)?, words[index].1)))
        .collect()
}

/// The document and the byte. `open` holds the name at `bytes`.
fn find<'a>(
    context: &'a PanelContext<'_>,
    open: &'a Document,
    bytes: &Range<usize>,
) -> Option<(&'a Document, usize)> {
    let documents = &context.state.documents;
    let (head, name) = (&open.text[..bytes.start], &open.text[bytes.clone()]);
    let is_member = head.ends_with(['.', ':']) && !head.ends_with("..");
    let is_quoted = head.ends_with(['"', '\'', '/']) || !open.is_lua();
    let is_file = |document: &&Document| {
        document.is_lua() && document.key().file_stem().is_some_and(|stem| stem == name)
    };
    if let Some(script) =
        documents.script_of(name).or(documents.all.iter().find(is_file)).filter(|_| is_quoted)
    {
        return Some((script, 0));
    }

    let own = declarations(&open.text, name, open.is_lua());
    let local = own.iter().rfind(|&&(kind, start)| kind == Declaration::Local && start <= bytes.start);
    if let Some(&(_, start)) = local.filter(|_| !is_member && !is_quoted) {
        return Some((open, start));
    }
    let is_scenarios = head.ends_with("world.params.");
    let others = documents.all.iter().filter(|document| document.key() != open.key());
    let searched = [open].into_iter().chain(others).filter(|document| !is_scenarios || !document.is_lua());
    { searched }.find_map(|document| {
        let found = declarations(&document.text, name, document.is_lua()).into_iter();
        let surest = found
            .filter(|&(kind, _)| kind != Declaration::Local)
            .min_by_key(|&(kind, _)| std::cmp::Reverse(kind));
        surest.map(|(_, start)| (document, start))
    })
}

/// A name of the API is looked up in the Reference panel.
pub fn go_to(context: &mut PanelContext<'_>, index: usize, bytes: Range<usize>) {
    let open = &context.state.documents.all[index];
    let name = open.text[bytes.clone()].to_owned();
    let line = open.text[..bytes.end].rsplit('\n').next().unwrap_or_default();
    if name.is_empty() {
        return;
    }
    let found = find(context, open, &bytes).map(|(document, start)| (document.key().to_owned(), start));
    if let Some((key, start)) = found {
        context.state.go_to_byte(key, start);
    } else if (Vocabulary { is_lua: open.is_lua(), ..Default::default() }).meaning(line).is_some() {
        context.state.look_up = Some(name);
        context.actions.push(Action::Reveal(Pane::Reference));
    } else {
        context.actions.push(Action::Note(format!("The model does not declare {name}.")));
    }
}

#[cfg(test)]
mod tests {
    use super::Declaration::*;
    use super::*;

    #[test]
    fn a_use_or_an_assignment_is_no_declaration() {
        let kinds =
            |code| declarations(code, "x", true).into_iter().map(|(kind, _)| kind).collect::<Vec<_>>();
        for code in [
            "local a, x = 1",
            "for _, x in f() do",
            "function(me, x)",
            "function m.f(x)",
            "local function x()",
        ] {
            assert_eq!(kinds(code), [Local], "{code}");
        }
        assert_eq!(kinds("{ x = param(1) } function m:x() end { a = 1, x = 2 }"), [Named, Named, Key]);
        assert_eq!(kinds("me.x = 1 x = 2 f(x, x == 1) -- local x"), []);
    }
}
