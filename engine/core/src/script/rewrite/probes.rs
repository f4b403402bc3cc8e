//! Probes: calls that are added to a script for a trace or a breakpoint, before it is rewritten as any other.
//!
//! A bare local is wrapped only where it is a whole test. Elsewhere that would change when Lua reads it.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::{self, BinOp, Call, Expression, Parameter, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::{Edits, OURS, end, line_of, name, start};

/// Longer code is named by its end.
const LONGEST_LABEL: usize = 36;
/// Starts the label of a value that is stored, as opposed to read.
pub const STORED: char = '=';

/// Tells `lua/tracer.lua` of each line that runs in a function, and of the values on it.
pub fn for_trace(text: &str, code: &ast::Ast) -> String {
    let mut prober =
        Prober { text, edits: Edits::new(text), depth: 0, lines: BTreeSet::new(), named: BTreeSet::new() };
    prober.visit_ast(code);
    prober.edits.apply()
}

/// Tests a condition before the first statement of each of some lines. The error is a line that has none.
pub fn for_breakpoints(text: &str, code: &ast::Ast, conditions: &[(usize, String)]) -> Result<String, usize> {
    let mut statements = Statements::default();
    statements.visit_ast(code);
    let mut edits = Edits::new(text);
    for (line, condition) in conditions {
        let &at = statements.first_by_line.get(line).ok_or(*line)?;
        edits.open(at, format!(" if ({condition}) then {OURS}hit({line}) end; "));
    }
    Ok(edits.apply())
}

/// Those within functions.
#[derive(Default)]
struct Statements {
    depth: usize,
    first_by_line: BTreeMap<usize, usize>,
}

impl Statements {
    fn note(&mut self, statement: &impl Node) {
        if self.depth > 0 {
            self.first_by_line.entry(line_of(statement)).or_insert(start(statement));
        }
    }
}

impl Visitor for Statements {
    fn visit_function_body(&mut self, _: &ast::FunctionBody) {
        self.depth += 1;
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.depth -= 1;
    }

    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        if !matches!(statement, ast::Stmt::Label(_)) {
            self.note(statement);
        }
    }

    fn visit_last_stmt(&mut self, statement: &ast::LastStmt) {
        self.note(statement);
    }
}

struct Prober<'a> {
    text: &'a str,
    edits: Edits<'a>,
    /// How many functions enclose the place.
    depth: usize,
    /// Those that have their probe.
    lines: BTreeSet<usize>,
    /// Stretches that are shown under another name, or must not be wrapped.
    named: BTreeSet<[usize; 2]>,
}

impl Prober<'_> {
    fn begin_line(&mut self, statement: &impl Node) {
        let line = line_of(statement);
        if self.depth > 0 && self.lines.insert(line) {
            self.edits.open(start(statement), format!(" {OURS}line({line}); "));
        }
    }

    fn label(&self, [from, to]: [usize; 2]) -> String {
        let words = self.text[from..to].split_whitespace().collect::<Vec<_>>().join(" ");
        match words.char_indices().nth(LONGEST_LABEL) {
            Some((cut, _)) => format!("{}…", &words[..cut]),
            None => words,
        }
    }

    fn wrap(&mut self, [from, to]: [usize; 2], line: usize, label: &str) {
        if self.depth > 0 && self.named.insert([from, to]) {
            let label: String = label.bytes().map(|byte| format!("\\{byte:03}")).collect();
            self.edits.open(from, format!(" {OURS}value({line}, \"{label}\", "));
            self.edits.close(to, ")".into());
        }
    }

    /// Statements that show what some locals hold.
    fn showing<'a>(&self, names: impl IntoIterator<Item = &'a TokenReference>) -> String {
        let shown =
            names.into_iter().filter(|token| !["_", "me", "p", "self"].contains(&name(token).as_str()));
        let show = |token| format!(" {OURS}value({0}, \"{STORED}{1}\", {1})", line_of(token), name(token));
        shown.map(show).collect::<Vec<_>>().join(";")
    }

    fn begin_turn_of_loop<'a>(
        &mut self,
        token: &TokenReference,
        names: impl IntoIterator<Item = &'a TokenReference>,
    ) {
        if self.depth > 0 {
            let probes = format!(" {OURS}line({}); do {} end ", line_of(token), self.showing(names));
            self.edits.open(end(token), probes);
        }
    }

    fn show_test(&mut self, test: &Expression) {
        if !matches!(test, Expression::Symbol(_)) {
            let span = [start(test), end(test)];
            self.wrap(span, line_of(test), &self.label(span));
        }
    }

    /// Shows each call of a chain such as `me:nearby():count()`, and with `shows_last`, a field at its end.
    fn show_chain<'a>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'a Suffix>,
        shows_last: bool,
    ) {
        let (from, suffixes): (usize, Vec<&Suffix>) = (start(prefix), suffixes.collect());
        for (position, &suffix) in suffixes.iter().enumerate().rev() {
            let is_call = matches!(suffix, Suffix::Call(_));
            if is_call || shows_last && position + 1 == suffixes.len() {
                let follows_a_call =
                    suffixes[..position].iter().any(|earlier| matches!(earlier, Suffix::Call(_)));
                let label = self.label([if follows_a_call { start(suffix) } else { from }, end(suffix)]);
                self.wrap([from, end(suffix)], line_of(suffix), &label);
            }
        }
    }
}

impl Visitor for Prober<'_> {
    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        if !matches!(statement, ast::Stmt::Label(_)) {
            self.begin_line(statement);
        }
    }

    fn visit_last_stmt(&mut self, statement: &ast::LastStmt) {
        self.begin_line(statement);
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        self.depth += 1;
        let names = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(token) => Some(token),
            _ => None,
        });
        let probes = format!(" do {} end ", self.showing(names));
        self.edits.open(end(body.parameters_parentheses().tokens().1), probes);
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.depth -= 1;
    }

    fn visit_numeric_for(&mut self, repeat: &ast::NumericFor) {
        self.begin_turn_of_loop(repeat.do_token(), [repeat.index_variable()]);
    }

    fn visit_generic_for(&mut self, repeat: &ast::GenericFor) {
        self.begin_turn_of_loop(repeat.do_token(), repeat.names());
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        let values = assignment.expressions();
        if self.depth > 0 && !values.is_empty() {
            self.named.extend(values.iter().map(|value| [start(value), end(value)]));
            let probes = format!("; do {} end ", self.showing(assignment.names()));
            self.edits.close(end(assignment), probes);
        }
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        if assignment.variables().len() == assignment.expressions().len() {
            for (target, value) in assignment.variables().iter().zip(assignment.expressions()) {
                if !matches!(value, Expression::Function(_)) {
                    let label = format!("{STORED}{}", self.label([start(target), end(target)]));
                    self.wrap([start(value), end(value)], line_of(target), &label);
                }
            }
        }
    }

    fn visit_if(&mut self, statement: &ast::If) {
        self.show_test(statement.condition());
    }

    fn visit_else_if(&mut self, statement: &ast::ElseIf) {
        self.show_test(statement.condition());
    }

    fn visit_while(&mut self, repeat: &ast::While) {
        self.show_test(repeat.condition());
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.show_test(repeat.until());
    }

    /// A call of a script's own function stays a tail call, which may go on without end.
    fn visit_return(&mut self, statement: &ast::Return) {
        if let [Expression::FunctionCall(call)] = statement.returns().iter().collect::<Vec<_>>()[..]
            && matches!(call.suffixes().collect::<Vec<_>>()[..], [Suffix::Call(Call::AnonymousCall(_))])
        {
            self.named.insert([start(call), end(call)]);
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        use BinOp::{GreaterThan, GreaterThanEqual, LessThan, LessThanEqual, TildeEqual, TwoEqual};
        match expression {
            Expression::Var(Var::Expression(path)) => self.show_chain(path.prefix(), path.suffixes(), true),
            // A sum that is compared is shown, since its parts alone would leave the reader to work it out.
            Expression::BinaryOperator {
                lhs,
                binop:
                    LessThan(_) | LessThanEqual(_) | GreaterThan(_) | GreaterThanEqual(_) | TwoEqual(_)
                    | TildeEqual(_),
                rhs,
            } => {
                let sums = [lhs, rhs]
                    .into_iter()
                    .filter(|side| matches!(***side, Expression::BinaryOperator { .. }));
                sums.for_each(|sum| self.show_test(sum));
            }
            _ => {}
        }
    }

    fn visit_var_expression(&mut self, path: &ast::VarExpression) {
        self.show_chain(path.prefix(), path.suffixes(), false);
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.show_chain(call.prefix(), call.suffixes(), false);
    }
}
