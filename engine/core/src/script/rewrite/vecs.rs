//! Locals that may hold a vec, which carry it as three numbers.
//!
//! LuaJIT must allocate a vec that is in hand across an engine call, or from one JIT trace to another.

use std::collections::BTreeSet;

use full_moon::ast::{self, Expression};

use super::Rewriter;
use super::edits::{OURS, end, name, start, tokens};
use super::variables::{Variable, Variables};

/// Words that suggest a vec, and endings that rule one out. A wrong guess costs only time.
const SIGNS: [&str; 10] =
    ["gradient", "limit", "mean_offset", "offset", "pos", "random_direction", "rotate", "unit", "vec", "vel"];
const PARTS: [&str; 5] = [".x", ".y", ".z", ":angle()", ":length()"];

/// Each may become four, and Lua allows a function 200.
const MOST_LOCALS: usize = 40;
/// Each grows to several instructions, and Lua limits how far a loop may jump.
const MOST_USES: usize = 32;

/// Each use makes the vec anew, and two that were passed on could be told apart as a table's keys.
fn can_be_parted(variable: &Variable, variables: &Variables) -> bool {
    let passed_on = variable.reads().filter(|at| !variables.operands.contains(at));
    !variable.is_captured
        && !variable.is_given_functions
        && variable.uses.len() <= MOST_USES
        && variable.reads().next().is_some()
        && variable.reads().all(|at| !variables.statement_starts.contains(&at))
        && passed_on.count() <= 1
        && variables.count_beside(variable) <= MOST_LOCALS
}

impl Rewriter<'_> {
    /// Turns `local a = b f(a)` into `local a = b local x, y, z; a, x, y, z = parted(a) f((x and vec(x, y, z) or a))`.
    /// So an error about a value of another type still names the local.
    pub(super) fn part_vecs(&mut self, assignment: &ast::LocalAssignment) {
        if self.is_probed || self.scopes.depth() == 0 {
            return;
        }
        for (token, value) in assignment.names().iter().zip(assignment.expressions()) {
            if !self.may_be_a_vec(value) {
                continue;
            }
            let (at, variables) = (start(token), self.variables.get_or_init(|| Variables::of(self.ast)));
            let Some(variable) = variables.declared_at(at).filter(|it| can_be_parted(it, variables)) else {
                continue;
            };
            let (local, parts) = (name(token), format!("{OURS}x{at}, {OURS}y{at}, {OURS}z{at}"));
            let parting = format!(" do {local}, {parts} = {OURS}parted({local}) end ");
            self.edits.close(end(assignment), format!(" local {parts}{parting}"));
            // One statement may assign it twice.
            for statement_end in
                BTreeSet::from_iter(variable.assignments.iter().map(|assignment| assignment[1]))
            {
                self.edits.close(statement_end, parting.clone());
            }
            let whole = format!("({OURS}x{at} and {OURS}vec({parts}) or {local})");
            self.replaced_uses.extend(variable.reads().map(|at| (at, whole.clone())));
        }
    }

    fn may_be_a_vec(&self, value: &Expression) -> bool {
        let written = &self.text[start(value)..end(value)];
        let is_sign = |token| SIGNS.contains(&name(token).trim_matches(['"', '\'']));
        !matches!(value, Expression::Function(_) | Expression::TableConstructor(_))
            && !PARTS.iter().any(|part| written.ends_with(part))
            && tokens(value).any(is_sign)
    }
}
