//! Closure conversion, since LuaJIT compiles no function that makes a closure.
//!
//! A function that is made within another moves to a chunk of its own. In its place goes a table of what it
//! captures, which `lua/closures.lua` makes callable. A captured variable that is ever assigned moves into a box,
//! which all its users share.

use std::collections::BTreeSet;

use full_moon::ast::Ast;

use super::edits::OURS;
use super::variables::{Function, Role, Variable, Variables};

/// Lua allows a function 60 upvalues, and the guards take some.
const MOST_CAPTURED: usize = 30;

/// A function that has been moved out. Each of its forms is code that returns a function, on the same lines.
#[derive(Clone, Debug)]
pub struct Lifted {
    /// It takes the table of what is captured, and then the arguments. None if one function serves every time.
    pub call: Option<String>,
    /// It takes that table, and gives a true closure.
    pub maker: String,
}

struct Conversion<'a> {
    function: &'a Function,
    captured: Vec<usize>,
    /// Its own name, if it calls itself.
    own_name: Option<&'a str>,
    /// Whether one function can serve every time: it captures nothing, and is never compared or made a key.
    is_shared: bool,
}

/// A stretch of the script and what takes its place.
type Replacement = ([usize; 2], String);

pub fn convert(text: &str, code: &Ast) -> (String, Vec<Lifted>) {
    let variables = Variables::of(code);
    let conversions: Vec<Conversion<'_>> =
        variables.functions.iter().filter_map(|function| conversion(function, &variables)).collect();
    let captured = conversions.iter().flat_map(|conversion| conversion.captured.iter().copied());
    let boxed: BTreeSet<usize> = captured.filter(|&variable| variables.all[variable].is_assigned).collect();

    let mut replacements: Vec<Replacement> = Vec::new();
    for variable in boxed.iter().map(|&variable| &variables.all[variable]) {
        let (name, ready_at) = (&variable.name, variable.ready_at.unwrap_or_default());
        replacements.push(([ready_at; 2], format!(" local {OURS}box_{name} = {{ {name} = {name} }}; ")));
        replacements.extend(variable.uses.iter().map(|&span| (span, format!("{OURS}box_{name}.{name}"))));
    }
    let names_of = |conversion: &Conversion<'_>| -> Vec<String> {
        let prefix = |variable| if boxed.contains(variable) { format!("{OURS}box_") } else { String::new() };
        conversion.captured.iter().map(|variable| prefix(variable) + &variables.all[*variable].name).collect()
    };
    for (number, conversion) in (1..).zip(&conversions) {
        let Function { role, span, .. } = *conversion.function;
        let value = match conversion.is_shared {
            true => format!("{OURS}lifted[{number}].shared"),
            false => {
                format!("{OURS}closure({OURS}lifted[{number}], {{ {} }})", names_of(conversion).join(", "))
            }
        };
        if let Role::Named { keyword, colon } = role {
            replacements.push((keyword, String::new()));
            replacements.extend(colon.map(|at| ([at, at + 1], ".".into())));
        }
        let line_breaks: String = text[span[0]..span[1]].matches('\n').collect();
        replacements.push((
            span,
            match role {
                Role::Statement(variable) => {
                    format!("local {} = {value}; {line_breaks}", variables.all[variable].name)
                }
                Role::Named { .. } => format!(" = {value}; {line_breaks}"),
                // A bracket on the next line would be taken for a call.
                _ if variables.before_brackets.contains(&span[1]) => format!("{value}; {line_breaks}"),
                _ => format!("{value}{line_breaks}"),
            },
        ));
    }
    replacements.sort_by_key(|&([from, to], _)| (from, to));

    let lifted =
        conversions.iter().map(|conversion| lift(conversion, &names_of(conversion), text, &replacements));
    let lifted = lifted.collect();
    (apply(text, [0, text.len()], &replacements), lifted)
}

fn conversion<'a>(function: &'a Function, variables: &'a Variables) -> Option<Conversion<'a>> {
    let is_within = |at: usize| (function.parameters[0]..function.span[1]).contains(&at);
    let (holder, is_kept) = match function.role {
        Role::Metamethod => return None,
        Role::Passed => (None, false),
        Role::Named { .. } | Role::Kept => (None, true),
        Role::Value(variable) | Role::Statement(variable) => {
            let Variable { is_assigned, is_kept, .. } = variables.all[variable];
            ((!is_assigned).then_some(variable), is_kept)
        }
    };
    let captures = |&variable: &usize| {
        let variable = &variables.all[variable];
        !is_within(variable.declared_at) && variable.uses.iter().any(|&[at, _]| is_within(at))
    };
    let (own, captured): (Vec<usize>, Vec<usize>) =
        (0..variables.all.len()).filter(captures).partition(|&variable| Some(variable) == holder);
    let can_be_shared = |&variable: &usize| variables.all[variable].can_be_shared();
    (function.is_nested && captured.len() <= MOST_CAPTURED && captured.iter().all(can_be_shared)).then(|| {
        Conversion {
            function,
            is_shared: captured.is_empty() && !is_kept,
            captured,
            own_name: own.first().map(|&variable| variables.all[variable].name.as_str()),
        }
    })
}

fn lift(conversion: &Conversion<'_>, names: &[String], text: &str, replacements: &[Replacement]) -> Lifted {
    let Function { parameters: [first, last], span, line, role, .. } = *conversion.function;
    let blank_lines = "\n".repeat(line - 1);
    let parameters = match role {
        Role::Named { colon: Some(_), .. } => after("self", &text[first..last]),
        _ => text[first..last].to_owned(),
    };
    let body = apply(text, [last + 1, span[1]], replacements);
    let unpacking: String =
        (1..).zip(names).map(|(index, name)| format!("local {name} = {OURS}captured[{index}]; ")).collect();

    let all_parameters = after(&format!("{OURS}captured"), &parameters);
    let own = conversion.own_name.map(|name| format!("local {name} = {OURS}captured; ")).unwrap_or_default();
    let call = format!("{blank_lines}return function({all_parameters}) {own}{unpacking}{body}");

    let own = conversion.own_name.map_or(format!("{OURS}made"), str::to_owned);
    let maker = format!(
        "{blank_lines}return function({OURS}captured) {unpacking}local function {own}({parameters}) {body} return {own} end"
    );
    Lifted { call: (!conversion.is_shared).then_some(call), maker }
}

/// A list of parameters, which may hold only comments, with one more in front.
fn after(first: &str, parameters: &str) -> String {
    let is_empty =
        parameters.lines().all(|line| line.split("--").next().unwrap_or_default().trim().is_empty());
    format!("{first}{}{parameters}", if is_empty { "" } else { ", " })
}

/// A stretch of the script, with the replacements that lie within it.
fn apply(text: &str, [mut copied, end]: [usize; 2], replacements: &[Replacement]) -> String {
    let mut code = String::new();
    let later = &replacements[replacements.partition_point(|([from, _], _)| *from < copied)..];
    for ([from, to], replacement) in later.iter().take_while(|([from, _], _)| *from < end) {
        // What lies within a replacement has gone with it.
        if *from >= copied {
            code.extend([&text[copied..*from], replacement]);
            copied = *to;
        }
    }
    code + &text[copied..end]
}
