//! Loops over groups, which carry a member as its number: see `lua/loops.lua`.

use std::collections::HashMap;

use full_moon::ast::{self, Call, Expression, Suffix};
use full_moon::tokenizer::TokenReference;

use super::edits::{OURS, end, name, start};
use super::variables::{Variable, Variables};
use super::{Rewriter, WEAK_MODE};

/// The variables of loops that stay numbers, and are boxed anew at each use.
#[derive(Default)]
pub struct Unboxed {
    /// Found at the first loop over a group.
    variables: Option<Variables>,
    /// By where each use starts, what takes its place.
    uses: HashMap<usize, String>,
}

impl Rewriter<'_> {
    /// Turns `for a in b:each() do f(a, a.x) end` into
    /// `for a, mark in unboxed(b:each()) do f(boxed(a, mark), glanced(a, mark).x) end`.
    pub(super) fn unbox_members(&mut self, repeat: &ast::GenericFor) {
        let (names, sources): (Vec<_>, Vec<_>) =
            (repeat.names().iter().collect(), repeat.expressions().iter().collect());
        let ([token], [Expression::FunctionCall(call)]) = (&names[..], &sources[..]) else { return };
        let Some(Suffix::Call(Call::MethodCall(method))) = call.suffixes().last() else { return };
        let member = name(token);
        if name(method.name()) != "each" || member == WEAK_MODE {
            return;
        }
        let mark = format!("{OURS}mark_{member}");
        self.edits.close(end(*token), format!(", {mark}"));

        let variables = self.unboxed.variables.get_or_insert_with(|| Variables::of(self.ast));
        let can_stay =
            |variable: &&Variable| !(variable.is_assigned || variable.is_given_functions || self.is_probed);
        let variable = variables.declared_at(start(*token)).filter(can_stay);
        let is_dotted = |span: &[usize; 2]| variables.before_dots.contains(&span[0]);
        let only_glances = variable.is_some_and(|variable| variable.uses.iter().all(is_dotted));
        self.edits.wrap(
            start(call),
            end(call),
            if only_glances { "unboxed" } else { "unboxed_for_handles" },
            "",
        );
        let Some(variable) = variable else {
            let boxing = format!(" local {member} = {OURS}boxed({member}, {mark}); ");
            return self.edits.open(end(repeat.do_token()), boxing);
        };
        for span in &variable.uses {
            let guard = if is_dotted(span) { "glanced" } else { "boxed" };
            self.unboxed.uses.insert(span[0], format!("{OURS}{guard}({member}, {mark})"));
        }
    }

    pub(super) fn box_member(&mut self, token: &TokenReference) {
        if let Some(boxing) = self.unboxed.uses.get(&start(token)) {
            self.edits.replace(token, boxing);
        }
    }

    /// What a use of a local has become.
    pub(super) fn rewritten_name(&self, token: &TokenReference) -> String {
        self.unboxed.uses.get(&start(token)).cloned().unwrap_or_else(|| name(token))
    }
}
