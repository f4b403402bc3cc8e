//! The names that can stand at a place in a script: the API's, and those that the model declares.

use faunarium::model::{Field, Model, Param, Species};
use faunarium::reference;

use super::tokens::{Token, is_name_letter, tokens};

/// A bare name is completed from this many letters on.
const LEAST_LETTERS: usize = 3;
const LINES_OF_LOCALS: usize = 200;

#[derive(Clone, Copy, Default)]
pub struct Vocabulary<'a> {
    pub model: Option<&'a Model>,
    /// The species whose script it is.
    pub species: Option<&'a Species>,
    pub is_lua: bool,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub name: String,
    /// How it is used, with its types.
    pub signature: String,
    pub doc: String,
    pub example: String,
    pub is_function: bool,
}

impl Word {
    fn declared(name: &str, what: &str, doc: Option<&String>) -> Self {
        Self {
            name: name.to_owned(),
            signature: name.to_owned(),
            doc: doc.map_or(format!("{what}."), |doc| format!("{what}: {doc}")),
            example: String::new(),
            is_function: false,
        }
    }

    fn of_field(field: &Field, owner: &str) -> Self {
        let what = format!("A {} of {owner}", if field.is_gene { "gene" } else { "field" });
        Self::declared(&field.name, &what, field.doc.as_ref())
    }

    fn of_param(param: &Param, owner: &str) -> Self {
        let what = format!("A parameter of {owner}, {} at the start", param.default);
        Self::declared(&param.name, &what, param.doc.as_ref())
    }
}

/// The API's entries that are written after one of these.
fn api(owners: &[&str]) -> Vec<Word> {
    let word = |owner: &str, entry: &reference::Entry| {
        let rest = entry.signature.strip_prefix(owner)?;
        let after = rest.trim_start_matches(is_name_letter);
        let is_function = after.starts_with('(');
        (is_function || (after.is_empty() && !owner.is_empty())).then(|| Word {
            name: rest[..rest.len() - after.len()].to_owned(),
            signature: entry.typed_signature.clone(),
            doc: entry.doc.clone(),
            example: entry.example.clone(),
            is_function,
        })
    };
    owners
        .iter()
        .flat_map(|owner| reference::entries().iter().filter_map(|entry| word(owner, entry)))
        .collect()
}

impl Vocabulary<'_> {
    /// What the name that a text ends in could become, and how many bytes of it are there.
    pub fn completions(&self, text: &str) -> (Vec<Word>, usize) {
        let line = text.rsplit('\n').next().unwrap_or_default();
        let head = line.trim_end_matches(is_name_letter);
        let begun = &line[head.len()..];
        let place = self.place_after(head);
        let is_member = head.ends_with(['.', ':']) && !head.ends_with("..");
        let is_led = self.is_lua && (is_member || place == Some(Token::Text));
        let mut words = if is_led || begun.len() >= LEAST_LETTERS { self.after(head) } else { Vec::new() };
        if self.is_lua && !is_led && begun.len() >= LEAST_LETTERS && place == Some(Token::Plain) {
            words.splice(..0, locals(&text[..text.len() - begun.len()]));
        }
        words.retain(|word| word.name.starts_with(begun) && (word.name != begun || word.is_function));
        (words, begun.len())
    }

    /// What kind of thing a letter would be part of, after the start of a line.
    fn place_after(&self, head: &str) -> Option<Token> {
        tokens(&format!("{head}x"), self.is_lua).last().map(|&(token, _)| token)
    }

    /// What the name that a line ends in means.
    pub fn meaning(&self, line: &str) -> Option<Word> {
        let head = line.trim_end_matches(is_name_letter);
        self.after(head).into_iter().find(|word| word.name == line[head.len()..])
    }

    fn after(&self, head: &str) -> Vec<Word> {
        let place = self.place_after(head);
        let follows =
            |owner: &str| head.strip_suffix(owner).is_some_and(|rest| !rest.ends_with(is_name_letter));
        let all = self.model.map_or(&[][..], |model| &model.species);
        let own = self.species.map_or(all, std::slice::from_ref);
        let of_model = |words: fn(&Model) -> Vec<Word>| self.model.map(words).unwrap_or_default();

        let words = match place {
            Some(Token::Comment | Token::Number) => Vec::new(),
            _ if place == Some(Token::Text) || !self.is_lua => {
                [kinds(all), of_model(layers), fields(all)].concat()
            }
            _ if follows("world.params.") => of_model(|model| {
                model.params.iter().map(|param| Word::of_param(param, "the scenario")).collect()
            }),
            _ if follows("world.state.") => {
                of_model(|model| model.state.iter().map(|field| Word::of_field(field, "the world")).collect())
            }
            _ if follows("world.") => api(&["world."]),
            _ if follows("p.") || head.ends_with(":params().") => params(own),
            _ if follows("me.") => [fields(own), api(&["me."])].concat(),
            _ if follows("me:") => api(&["me:"]),
            _ if follows("math.") || follows("string.") || follows("table.") || head.ends_with("..") => {
                Vec::new()
            }
            _ if head.ends_with(':') => api(&["group:", "me:", "cell:", "v:"]),
            _ if head.ends_with('.') => {
                [fields(all), of_model(layers), api(&["me.", "cell.", "v."])].concat()
            }
            _ => api(&[""]),
        };
        let mut seen = std::collections::HashSet::new();
        words.into_iter().filter(|word| seen.insert(word.name.clone())).collect()
    }
}

/// The variables that the last few lines of some Lua have declared, the latest first.
fn locals(code: &str) -> Vec<Word> {
    let recent = code.rmatch_indices('\n').nth(LINES_OF_LOCALS).map_or(code, |(start, _)| &code[start..]);
    let (mut names, mut is_declaring) = (Vec::new(), false);
    for (token, piece) in tokens(recent, true) {
        match (token, piece) {
            (Token::Keyword, _) => is_declaring = ["local", "for", "function"].contains(&piece),
            (_, "=" | ")") => is_declaring = false,
            (Token::Plain | Token::Name, _) if is_declaring && piece.starts_with(is_name_letter) => {
                names.retain(|&known| known != piece);
                names.push(piece);
            }
            _ => {}
        }
    }
    names.into_iter().rev().map(|name| Word::declared(name, "A variable of this script", None)).collect()
}

fn fields(species: &[Species]) -> Vec<Word> {
    species.iter().flat_map(|one| one.fields.iter().map(|field| Word::of_field(field, &one.name))).collect()
}

fn params(species: &[Species]) -> Vec<Word> {
    species.iter().flat_map(|one| one.params.iter().map(|param| Word::of_param(param, &one.name))).collect()
}

fn kinds(species: &[Species]) -> Vec<Word> {
    let names = species.iter().map(|one| Word::declared(&one.name, "A species", None));
    let tags = species.iter().flat_map(|one| &one.tags).map(|tag| Word::declared(tag, "A tag", None));
    names.chain(tags).collect()
}

fn layers(model: &Model) -> Vec<Word> {
    model.layers.iter().map(|layer| Word::declared(&layer.name, "A layer", None)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_the_reference_and_from_the_model() {
        let model = Model::open("pasture", &Default::default()).unwrap();
        let vocabulary = Vocabulary { model: Some(&model), species: model.species.first(), is_lua: true };
        let cases: [(&str, &[&str]); 11] = [
            ("  me:wan", &["wander"]),
            ("world.random_no", &["random_normal"]),
            ("me:nearby():max", &["max_by", "max"]),
            ("me.en", &["energy"]),
            ("x = p.", &["hunger"]),
            ("me:nearest(\"she", &["sheep", "shepherd"]),
            ("me:cell().gr", &["grass"]),
            ("me:nearest(\"sheep\"", &[]),
            ("-- me:wan", &[]),
            ("x = 1.", &[]),
            ("function flee(me, threat)\n  local three = through\n  me:move(thr", &["three", "threat"]),
        ];
        for (line, expected) in cases {
            let names: Vec<String> =
                vocabulary.completions(line).0.into_iter().map(|word| word.name).collect();
            assert_eq!(names, expected, "{line}");
        }
        assert!(vocabulary.meaning("if p.hunger").unwrap().doc.contains("energy used"));
    }
}
