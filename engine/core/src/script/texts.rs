//! Finding a value that a field is compared with, but that nothing in the model could put there.

use std::collections::BTreeSet;

use full_moon::ast::{self, BinOp, Expression, Field, FunctionArgs, Index, Suffix, Var};
use full_moon::tokenizer::{Token, TokenType};
use full_moon::visitors::Visitor;

use crate::base::{Error, Site, Source, Value, words};
use crate::schema::FieldType;
use crate::world::Blueprint;

/// A script that names one of these can make a text that it never writes out.
const TEXT_MAKERS: [&str; 12] = [
    "char", "concat", "format", "gmatch", "gsub", "lower", "match", "rep", "reverse", "sub", "tostring",
    "upper",
];

#[derive(Clone, Debug)]
struct Comparison {
    field: String,
    text: String,
    site: Site,
}

/// What one script does with texts.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    comparisons: Vec<Comparison>,
    /// Each `me.field` that is compared with a literal, and the literal's type.
    typed: Vec<(String, FieldType, Site)>,
    /// Its texts that are not merely compared with, and its tables' keys.
    written: BTreeSet<String>,
    makes_texts: bool,
    /// Each `me.field` that is compared with a number.
    numbers: Vec<(String, f64, Site)>,
    /// Each `name = "text"` in a table, which may be no agent's field.
    entries: BTreeSet<(String, String)>,
}

impl Texts {
    pub fn of(source: &Source, code: &ast::Ast) -> Self {
        let mut finder = Finder { source, texts: Self::default(), compared_at: BTreeSet::new() };
        finder.visit_ast(code);
        finder.texts
    }
}

/// `is_named_elsewhere` says whether a text occurs in the model's other files.
pub fn never_held(
    scripts: &[&Texts],
    blueprint: &Blueprint,
    is_named_elsewhere: impl Fn(&str) -> bool,
) -> Vec<Error> {
    let sexes = blueprint.species.iter().flat_map(|species| species.architecture.sexes());
    let written: BTreeSet<&str> =
        scripts.iter().flat_map(|texts| &texts.written).map(String::as_str).chain(sexes.copied()).collect();
    let choices: Vec<&str> = written.iter().copied().collect();
    let makes_texts = scripts.iter().any(|texts| texts.makes_texts);
    let species: Vec<&str> = blueprint.species.iter().map(|species| species.name.as_str()).collect();
    let layouts = || blueprint.species.iter().map(|species| &species.layout).chain([&blueprint.rules.layout]);
    let params = || blueprint.species.iter().flat_map(|species| &species.params).chain(&blueprint.params);
    let holds_text = |name: &str| {
        layouts().any(|layout| layout.field(name).is_some_and(|field| field.kind == FieldType::Text))
            || params().any(|param| param.name == name && !param.choices.is_empty())
    };

    let mut warnings = Vec::new();
    for (name, literal, site) in scripts.iter().flat_map(|texts| &texts.typed) {
        let types: Vec<_> = layouts().filter_map(|layout| Some(layout.field(name)?.kind)).collect();
        if let Some(held) = types.first().filter(|_| !types.contains(literal)) {
            let message =
                format!("`{name}` holds {}, so it never equals {}", held.described(), literal.described());
            warnings.push(Error::new(message).at(site.clone()));
        }
    }
    let refusal = |name: &str, value: Value| {
        let verdicts =
            layouts().filter_map(|layout| Some(layout.field(name)?.choices.check_one(name, &value)));
        verdicts.reduce(Result::or)?.err()
    };
    for (name, number, site) in scripts.iter().flat_map(|texts| &texts.numbers) {
        warnings.extend(refusal(name, Value::Number(*number)).map(|warning| warning.at(site.clone())));
    }
    for Comparison { field, text, site } in scripts.iter().flat_map(|texts| &texts.comparisons) {
        let is_of_another = params().any(|param| param.name == *field)
            || scripts.iter().any(|texts| texts.entries.contains(&(field.clone(), text.clone())));
        if let Some(warning) = refusal(field, Value::Text(text.into())).filter(|_| !is_of_another) {
            warnings.push(warning.at(site.clone()));
            continue;
        }
        let meant = if field == "species" {
            // A script may well know of a species that this scenario leaves out.
            let near = words::closest(text, &species).filter(|_| !species.contains(&text.as_str()));
            let Some(near) = near else { continue };
            Some(near)
        } else {
            if !holds_text(field) || written.contains(text.as_str()) || is_named_elsewhere(text) {
                continue;
            }
            let near = words::closest(text, &choices);
            let is_a_part = |part: &str| text.starts_with(part) || text.ends_with(part);
            if makes_texts && near.is_none_or(is_a_part) {
                continue;
            }
            near
        };
        let warning = Error::new(format!("`{field}` is compared with \"{text}\", which it is never given"));
        let hint = meant
            .map_or("this text is set nowhere in the model".into(), |near| format!("did you mean `{near}`?"));
        warnings.push(warning.at(site.clone()).with_hint(hint));
    }
    warnings
}

struct Finder<'a> {
    source: &'a Source,
    texts: Texts,
    /// Where each text starts that is only compared with.
    compared_at: BTreeSet<usize>,
}

impl Finder<'_> {
    fn compare_types(&mut self, field: &Expression, other: &Expression) {
        let (kind, token) = match other {
            Expression::String(token) => (FieldType::Text, token),
            Expression::Number(token) => (FieldType::Number, token),
            _ => return,
        };
        let Some(name) = field_read(field) else { return };
        if field.to_string().trim() == format!("me.{name}") {
            let start = token.token().start_position();
            let site = self.source.stretch(start.line(), start.character(), 1);
            let number = token.token().to_string().parse().ok();
            self.texts.numbers.extend(number.map(|number| (name.clone(), number, site.clone())));
            self.texts.typed.push((name, kind, site));
        }
    }

    fn compare(&mut self, field: Option<String>, other: &Expression) {
        let Expression::String(token) = other else { return };
        let start = token.token().start_position();
        self.compared_at.insert(start.bytes());
        let Some((field, text)) = field.zip(literal(other)) else { return };
        if !text.is_empty() && !text.contains('\\') {
            let site = self.source.stretch(start.line(), start.character(), text.chars().count() + 2);
            self.texts.comparisons.push(Comparison { field, text, site });
        }
    }
}

impl Visitor for Finder<'_> {
    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::BinaryOperator { lhs, binop, rhs } = expression else { return };
        self.texts.makes_texts |= matches!(binop, BinOp::TwoDots(_));
        if matches!(binop, BinOp::TwoEqual(_) | BinOp::TildeEqual(_)) {
            self.compare_types(lhs, rhs);
            self.compare(field_read(lhs), rhs);
            self.compare(field_read(rhs), lhs);
        }
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        if let FunctionArgs::Parentheses { arguments, .. } = call.args()
            && let [field, _, value] = arguments.iter().collect::<Vec<_>>()[..]
            && call.name().token().to_string() == "where"
        {
            self.compare(literal(field), value);
        }
    }

    fn visit_field(&mut self, field: &Field) {
        if let Field::NameKey { key, value, .. } = field {
            self.texts.entries.extend(literal(value).map(|text| (key.token().to_string(), text)));
            self.texts.written.insert(key.token().to_string());
        }
    }

    fn visit_identifier(&mut self, token: &Token) {
        self.texts.makes_texts |= TEXT_MAKERS.contains(&token.to_string().as_str());
    }

    fn visit_string_literal(&mut self, token: &Token) {
        if let TokenType::StringLiteral { literal, .. } = token.token_type()
            && !self.compared_at.contains(&token.start_position().bytes())
        {
            self.texts.written.insert(literal.to_string());
        }
    }
}

fn literal(expression: &Expression) -> Option<String> {
    let Expression::String(token) = expression else { return None };
    let TokenType::StringLiteral { literal, .. } = token.token_type() else { return None };
    Some(literal.to_string())
}

/// `status` for `other.status`.
fn field_read(expression: &Expression) -> Option<String> {
    let Expression::Var(Var::Expression(path)) = expression else { return None };
    let Suffix::Index(Index::Dot { name, .. }) = path.suffixes().last()? else { return None };
    Some(name.token().to_string())
}
