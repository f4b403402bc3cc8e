//! Globals: those that a script assigns, those that it only tests for or keeps in a local, and those that it calls.
//!
//! `lua/globals.lua` is the other half.

use std::collections::HashMap;

use full_moon::ast::{self, BinOp, Call, Expression, Field, Index, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::{Visit, Visitor};

use super::Rewriter;
use super::edits::{OURS, name};
use crate::base::Error;

/// The globals whose members a library may look for.
const LIBRARIES: [&str; 10] =
    ["_G", "bit", "coroutine", "debug", "io", "math", "os", "package", "string", "table"];

/// The built-in functions that steps call most, and the tables of them. `lua/globals.lua` has the same.
const FIXED_FUNCTIONS: [&str; 4] = ["ipairs", "pairs", "type", "vec"];
const FIXED_LIBRARIES: [&str; 3] = ["math", "table", "world"];

/// What a file declares, as far as its text shows.
#[derive(Default)]
pub struct Declared {
    /// Each name under `state`, `genes` or `params`, with which of those it is.
    parts: HashMap<String, String>,
    is_rules: bool,
}

impl Declared {
    pub fn of(code: &impl Visit) -> Self {
        let mut declared = Self::default();
        code.visit(&mut declared);
        declared
    }

    /// What to write in place of assigning to a bare name.
    fn advice(&self, name: &str) -> Option<String> {
        Some(match self.parts.get(name)?.as_str() {
            "params" => format!("it is a parameter: read it as `p.{name}`, and set it in the scenario"),
            _ => format!("write `{}`", self.field(name)),
        })
    }

    fn field(&self, name: &str) -> String {
        format!("{}.{name}", if self.is_rules { "world.state" } else { "me" })
    }
}

impl Visitor for Declared {
    fn visit_prefix(&mut self, prefix: &Prefix) {
        self.is_rules |= matches!(prefix, Prefix::Name(token) if name(token) == "rules");
    }

    fn visit_field(&mut self, field: &Field) {
        let Field::NameKey { key, value, .. } = field else { return };
        let Expression::TableConstructor(table) = &**value else { return };
        if !["state", "genes", "params"].contains(&name(key).as_str()) {
            return;
        }
        for entry in table.fields() {
            if let Field::NameKey { key: declared, .. } = entry {
                self.parts.insert(name(declared), name(key));
            }
        }
    }
}

impl Rewriter<'_> {
    /// Only a module may define a global, as it loads. Whether this file is one is not known yet.
    pub(super) fn guard_global(
        &mut self,
        statement: usize,
        token: &TokenReference,
        assignment: Option<&ast::Assignment>,
    ) {
        let name = name(token);
        let in_function = self.scopes.depth() > 0;
        let advice = self.declared.advice(&name).filter(|_| in_function);
        let is_surely_wrong = advice.is_some();
        let reads_itself = assignment
            .is_some_and(|whole| whole.expressions().tokens().any(|token| token.token().to_string() == name));
        let hint = advice.unwrap_or_else(|| match name.as_str() {
            "vel" if in_function => "write `me.vel`".into(),
            "x" | "y" | "z" | "pos" if in_function && reads_itself => "to move, write me:move(v)".into(),
            _ if in_function && reads_itself => {
                format!("if it is a field, write `{}`", self.declared.field(&name))
            }
            _ => "write `local` where it is first set".into(),
        });
        let error = Error::new(format!("`{name}` is a global, and globals are read-only"))
            .with_hint(hint)
            .note(format!(
                "what must last from tick to tick is declared under `state`, and set as {}",
                self.declared.field("NAME")
            ));

        if is_surely_wrong {
            return self.refuse(token, error);
        }
        if self.global_assignment.is_none() {
            self.global_assignment = Some(error.at(self.site(token)));
        }
        self.edits.open(statement, format!(" {OURS}define(\"{name}\"); "));
    }

    /// Has a missing global be left to a guard, `tested` or `aliased`, if the expression's value may be that global.
    pub(super) fn allow_missing(&mut self, expression: &Expression, guard: &str) {
        match expression {
            Expression::Parentheses { expression, .. } => self.allow_missing(expression, guard),
            // The left side is tested in any case.
            Expression::BinaryOperator { binop: BinOp::And(_) | BinOp::Or(_), rhs, .. } => {
                self.allow_missing(rhs, guard)
            }
            Expression::Var(variable) => {
                if let Some(arguments) = self.global_path(variable) {
                    self.edits.replace(variable, &format!("{OURS}{guard}({arguments})"));
                }
            }
            _ => {}
        }
    }

    /// Has a callback find a built-in function among constants, which a trace looks up once, when compiled.
    pub(super) fn fix_built_in<'a>(
        &mut self,
        prefix: &Prefix,
        mut suffixes: impl Iterator<Item = &'a Suffix>,
    ) {
        let Prefix::Name(token) = prefix else { return };
        let root = name(token);
        let is_fixed = match (suffixes.next(), suffixes.next()) {
            (Some(Suffix::Call(Call::AnonymousCall(_))), _) => FIXED_FUNCTIONS.contains(&root.as_str()),
            (Some(Suffix::Index(Index::Dot { .. })), Some(Suffix::Call(Call::AnonymousCall(_)))) => {
                FIXED_LIBRARIES.contains(&root.as_str())
            }
            (Some(Suffix::Index(Index::Dot { name: member, .. })), Some(Suffix::Index(_))) => {
                root == "world" && ["params", "state"].contains(&name(member).as_str())
            }
            _ => false,
        };
        if is_fixed && self.scopes.depth() > 0 && self.scopes.owner(&root).is_none() {
            self.edits.replace(token, &format!("{OURS}fixed.{root}"));
        }
    }

    /// `"name"` for a global, or `"name", "member"` for a member of a library.
    fn global_path(&self, variable: &Var) -> Option<String> {
        let is_global = |name: &String| name != "require" && self.scopes.owner(name).is_none();
        match variable {
            Var::Name(token) => Some(name(token)).filter(is_global).map(|name| format!("\"{name}\"")),
            Var::Expression(path) => {
                let Prefix::Name(root) = path.prefix() else { return None };
                let [Suffix::Index(Index::Dot { name: member, .. })] =
                    path.suffixes().collect::<Vec<_>>()[..]
                else {
                    return None;
                };
                let library =
                    Some(name(root)).filter(|root| LIBRARIES.contains(&root.as_str()) && is_global(root))?;
                Some(format!("\"{library}\", \"{}\"", name(member)))
            }
            _ => None,
        }
    }
}
