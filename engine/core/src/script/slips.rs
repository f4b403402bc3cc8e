//! Slips that show in a script's text: valid Lua that cannot mean what it seems to.

use full_moon::ast::{self, BinOp, Call, Expression, FunctionArgs, Suffix, UnOp};
use full_moon::node::Node;
use full_moon::visitors::{Visit, Visitor};

use crate::base::{Error, Source};

pub fn find(source: &Source, code: &ast::Ast) -> Vec<Error> {
    let mut finder = Finder { source, warnings: Vec::new() };
    finder.visit_ast(code);
    finder.warnings
}

struct Finder<'a> {
    source: &'a Source,
    warnings: Vec<Error>,
}

impl Finder<'_> {
    fn warn(&mut self, at: &impl Node, message: &str, note: &str) {
        let site = at.start_position().map(|start| self.source.stretch(start.line(), start.character(), 1));
        self.warnings.push(Error::new(message).at(site).note(note));
    }

    /// `a == 1 or 2`
    fn check_condition(&mut self, condition: &Expression) {
        let Expression::BinaryOperator { lhs, binop: BinOp::Or(_), rhs } = condition else { return };
        if is_equality(lhs) && matches!(**rhs, Expression::String(_) | Expression::Number(_)) {
            let note = "compare again after `or`: a == 1 or a == 2";
            self.warn(rhs, "this test is always true, as every text and number is", note);
        }
        self.check_condition(lhs);
    }
}

fn is_equality(expression: &Expression) -> bool {
    matches!(expression, Expression::BinaryOperator { binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_), .. })
}

#[derive(Default)]
struct Returns(bool);

impl Visitor for Returns {
    fn visit_return(&mut self, _: &ast::Return) {
        self.0 = true;
    }
}

impl Visitor for Finder<'_> {
    fn visit_if(&mut self, statement: &ast::If) {
        self.check_condition(statement.condition());
    }

    fn visit_else_if(&mut self, statement: &ast::ElseIf) {
        self.check_condition(statement.condition());
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::BinaryOperator { lhs, rhs, .. } = expression
            && is_equality(expression)
            && matches!(**lhs, Expression::UnaryOperator { unop: UnOp::Not(_), .. })
            && matches!(**rhs, Expression::String(_) | Expression::Number(_))
        {
            self.warn(lhs, "`not` applies before the comparison", "write a ~= b, or not (a == b)");
        }
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        if let FunctionArgs::Parentheses { arguments, .. } = call.args()
            && let Some(Expression::Function(test)) = arguments.iter().next()
            && call.name().token().to_string() == "where"
        {
            let mut returns = Returns::default();
            test.visit(&mut returns);
            if !returns.0 {
                let note = "write `return` before its test";
                self.warn(test, "the function given to `where` returns nothing", note);
            }
        }
    }

    fn visit_generic_for(&mut self, repeat: &ast::GenericFor) {
        if let Some(second) = repeat.names().iter().nth(1)
            && let Some(Expression::FunctionCall(call)) = repeat.expressions().iter().next()
            && let [_, .., Suffix::Call(Call::MethodCall(last))] = call.suffixes().collect::<Vec<_>>()[..]
            && last.name().token().to_string() == "each"
        {
            let note = "write: for other in group:each() do";
            self.warn(second, "a group's `each` gives one value, so this is always nil", note);
        }
    }
}
