//! Loops over groups, which carry a cell as its number: see `unboxed` in `lua/groups.lua`.

use full_moon::ast::{self, Call, Expression, Suffix};

use super::edits::{OURS, end, name, start};
use super::{Rewriter, WEAK_MODE};

impl Rewriter<'_> {
    /// Turns `for a in b:each() do` into `for a, mark in unboxed(b:each()) do local a = boxed(a, mark)`.
    pub(super) fn unbox_cells(&mut self, repeat: &ast::GenericFor) {
        let (names, sources): (Vec<_>, Vec<_>) =
            (repeat.names().iter().collect(), repeat.expressions().iter().collect());
        let ([variable], [Expression::FunctionCall(call)]) = (&names[..], &sources[..]) else { return };
        let Some(Suffix::Call(Call::MethodCall(method))) = call.suffixes().last() else { return };
        let member = name(variable);
        if name(method.name()) != "each" || member == WEAK_MODE {
            return;
        }
        self.edits.close(end(*variable), format!(", {OURS}mark"));
        self.edits.wrap(start(call), end(call), "unboxed", "");
        self.edits
            .open(end(repeat.do_token()), format!(" local {member} = {OURS}boxed({member}, {OURS}mark); "));
    }
}
