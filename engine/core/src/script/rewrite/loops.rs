//! Loops over groups, which carry a member as its number: see `lua/loops.lua`.

use full_moon::ast::{self, Call, Expression, Suffix};

use super::edits::{OURS, end, name, start};
use super::variables::{Variable, Variables};
use super::{Rewriter, WEAK_MODE};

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

        let variables = self.variables.get_or_init(|| Variables::of(self.ast));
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
            self.replaced_uses.insert(span[0], format!("{OURS}{guard}({member}, {mark})"));
        }
    }
}
