//! Guards on the operands of `^`, `/`, `..` and comparisons.

use full_moon::ast::{BinOp, Expression, Index, Prefix, Suffix, Var};

use super::Rewriter;
use super::edits::{OURS, end, name, start};

impl Rewriter<'_> {
    pub(super) fn guard_operator(&mut self, lhs: &Expression, operator: &BinOp, rhs: &Expression) {
        match operator {
            BinOp::Caret(_) => self.edits.wrap(start(rhs), end(rhs), "exponent", ""),
            BinOp::Slash(_) => self.drop_sign_of_zero(rhs, "perform arithmetic on"),
            BinOp::TwoDots(_) => {
                // Once for a whole chain, which LuaJIT joins in one go.
                let from = start(lhs);
                if !self.text[..from].trim_end().ends_with("..") {
                    self.edits.wrap(from, end(rhs), "joined", "");
                }
                self.drop_sign_of_zero(lhs, "concatenate");
                self.drop_sign_of_zero(rhs, "concatenate");
            }
            BinOp::LessThan(_)
            | BinOp::LessThanEqual(_)
            | BinOp::GreaterThan(_)
            | BinOp::GreaterThanEqual(_)
                if may_be_long_text(lhs) && may_be_long_text(rhs) =>
            {
                self.edits.wrap(start(rhs), end(rhs), "compared", "")
            }
            BinOp::And(_) | BinOp::Or(_) => self.allow_missing(lhs, "tested"),
            BinOp::TwoEqual(_) | BinOp::TildeEqual(_) if matches!(rhs, Expression::Symbol(_)) => {
                self.allow_missing(lhs, "tested")
            }
            BinOp::TwoEqual(_) | BinOp::TildeEqual(_) => {
                self.match_in_place(lhs, rhs);
                self.match_in_place(rhs, lhs);
            }
            _ => {}
        }
    }

    fn drop_sign_of_zero(&mut self, operand: &Expression, action: &str) {
        let is_settled = matches!(
            operand,
            Expression::Number(_)
                | Expression::String(_)
                | Expression::BinaryOperator { binop: BinOp::TwoDots(_), .. }
        );
        if !is_settled {
            let stretch @ [from, to] = [start(operand), end(operand)];
            self.edits.wrap(from, to, "unsigned", &format!(", \"{action}\"{}", self.name_argument(stretch)));
        }
    }

    /// Turns `a.b` into `(matched(a, "b", "text") or a.b)`, where it is compared with that text.
    /// An agent's field can then be compared in place.
    fn match_in_place(&mut self, field: &Expression, text: &Expression) {
        let (Expression::Var(Var::Expression(path)), Expression::String(_)) = (field, text) else { return };
        let (Prefix::Name(holder), [Suffix::Index(Index::Dot { name: key, .. })]) =
            (path.prefix(), &path.suffixes().collect::<Vec<_>>()[..])
        else {
            return;
        };
        let literal = &self.text[start(text)..end(text)];
        if self.is_probed || self.scopes.owner(&name(holder)).is_none() || literal.contains(['\n', '\r']) {
            return;
        }
        let (holder, key) = (self.rewritten_name(holder), name(key));
        self.edits.open(start(field), format!(" ({OURS}matched({holder}, \"{key}\", {literal}) or "));
        self.edits.close(end(field), ")".into());
    }
}

fn may_be_long_text(operand: &Expression) -> bool {
    match operand {
        Expression::Number(_) | Expression::UnaryOperator { .. } => false,
        Expression::BinaryOperator { binop, .. } => matches!(binop, BinOp::TwoDots(_)),
        _ => true,
    }
}
