//! What a profile adds to a script: calls that count each line's runs, and that keep its time on it.

use full_moon::ast::{self, Stmt};
use full_moon::node::Node;

use super::Rewriter;
use super::edits::{OURS, end, line_of, start};

/// Where its body begins on the same line, that line's runs are its calls.
fn only_makes_a_function(statement: &Stmt) -> bool {
    match statement {
        Stmt::LocalFunction(_) => true,
        Stmt::LocalAssignment(assignment) => {
            matches!(assignment.expressions().iter().collect::<Vec<_>>()[..], [ast::Expression::Function(_)])
        }
        _ => false,
    }
}

fn is_simple(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Assignment(_) | Stmt::FunctionCall(_) | Stmt::LocalAssignment(_))
}

impl Rewriter<'_> {
    /// The call that counts a line's runs, unless the line has one already.
    fn counter(&mut self, line: usize) -> Option<String> {
        let lines = self.counted_lines.as_mut().filter(|_| self.scopes.depth() > 0)?;
        lines.insert(line).then(|| format!(" {OURS}count({line})"))
    }

    /// Counts the runs of a statement for its first line.
    pub(super) fn count_first_line(&mut self, statement: &impl Node) {
        if let Some(counter) = self.counter(line_of(statement)) {
            self.edits.open(start(statement), counter + "; ");
        }
    }

    pub(super) fn count_condition(&mut self, statement: &ast::ElseIf) {
        if let Some(counter) = self.counter(line_of(statement)) {
            self.edits.open(start(statement.condition()), counter + " or ");
        }
    }

    pub(super) fn begin_counting(&mut self, statement: &Stmt) {
        // Nothing may come before a label that ends its block.
        if self.counted_lines.is_none()
            || matches!(statement, Stmt::Label(_))
            || only_makes_a_function(statement)
        {
            return;
        }
        self.count_first_line(statement);
        if is_simple(statement) && self.scopes.depth() > 0 {
            // LuaJIT takes a sample at the next call or new line, and gives it to the line that it is then on.
            self.edits.close(end(statement), format!(" do {OURS}take_sample() end "));
        }
    }

    /// Counts those of a statement's lines that no function within it has counted.
    pub(super) fn finish_counting(&mut self, statement: &Stmt) {
        if self.counted_lines.is_none() || !is_simple(statement) && !only_makes_a_function(statement) {
            return;
        }
        let last = statement.end_position().filter(|_| is_simple(statement)).map_or(0, |end| end.line());
        for line in line_of(statement)..=last.max(line_of(statement)) {
            if let Some(counter) = self.counter(line) {
                self.edits.open_first(start(statement), counter + "; ");
            }
        }
    }
}
