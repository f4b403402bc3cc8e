//! Adds to a script the checks that LuaJIT cannot make for us, keeping every line where it was.
//!
//! The functions that it calls are in `lua/guards.lua`.

use std::collections::BTreeSet;

use full_moon::ast::{
    self, BinOp, Block, Call, Expression, FunctionArgs, Index, Parameter, Prefix, Suffix, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;

use super::failure::syntax_error;
use super::lambda_lifting::{Lift, Names, lift};
use super::scopes::Scopes;
use super::syntax::{check_chains, check_syntax};
use crate::base::{Error, Result, Site, Source};

/// Starts the names that we add. A script may not use it, or it could hide them.
const OURS: &str = "_faunarium_";
const GUARDS: [&str; 10] =
    ["fuel", "exponent", "joined", "keep", "writable", "key", "is_loading", "assign", "lift", "where"];

/// The parser recurses once for each link of a chain such as `a + b + c`.
const PARSER_STACK: usize = 64 << 20;

pub struct Rewritten {
    pub code: String,
    /// The modules that it names, and where.
    pub requires: Vec<(String, Site)>,
}

pub fn rewrite(source: &Source) -> Result<Rewritten> {
    // A first line such as `#!/usr/bin/lua` is no Lua once the script is wrapped.
    let text = source.text.strip_prefix("#!").map_or_else(|| source.text.clone(), |rest| format!("--{rest}"));
    check_syntax(source, &text)?;
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(PARSER_STACK);
        let outcome = parser
            .spawn_scoped(scope, || rewrite_valid(source, &text))
            .ok()
            .and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| Err(Error::new("this script could not be read").at(source.line(1))))
    })
}

fn rewrite_valid(source: &Source, text: &str) -> Result<Rewritten> {
    check_chains(source, text)?;
    let ast =
        full_moon::parse_fallible(text, full_moon::LuaVersion::luajit()).into_result().map_err(|errors| {
            let (start, message) = (errors[0].range().0, errors[0].error_message());
            // LuaJIT takes a few forms that are not Lua 5.1, and that we could not check.
            syntax_error(
                message.split(" (").next().unwrap_or_default(),
                source.stretch(start.line(), start.character(), 1),
            )
        })?;
    let mut rewriter = Rewriter {
        source,
        text,
        scopes: Scopes::default(),
        functions: vec![0],
        captured_scopes: BTreeSet::new(),
        edits: Vec::new(),
        requires: Vec::new(),
        assigned: Names::of(ast.nodes()).assigned,
        lifts: Vec::new(),
        error: None,
    };
    rewriter.visit_ast(&ast);
    rewriter.finish()
}

struct Edit {
    at: usize,
    /// Orders edits at one place: closings from the inside out, then openings from the outside in.
    rank: isize,

    text: String,
}

struct Rewriter<'a> {
    source: &'a Source,
    text: &'a str,
    scopes: Scopes,
    /// Where the body of each enclosing function starts.
    functions: Vec<usize>,
    /// The start and depth of each function whose locals are assigned from an inner one.
    captured_scopes: BTreeSet<(usize, usize)>,
    edits: Vec<Edit>,
    requires: Vec<(String, Site)>,
    /// Every name that the script assigns.
    assigned: Vec<String>,
    lifts: Vec<Lift>,
    error: Option<Error>,
}

pub(super) fn start(node: &impl Node) -> usize {
    node.tokens().map(|token| token.token().start_position().bytes()).min().unwrap_or(0)
}

pub(super) fn end(node: &impl Node) -> usize {
    node.tokens().map(|token| token.token().end_position().bytes()).max().unwrap_or(0)
}

pub(super) fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

fn chunk(preamble: &str, body: &str) -> String {
    let guards = GUARDS.map(|guard| format!("{OURS}{guard}")).join(", ");
    format!("local require, {guards} = ...; {preamble}return function(...) {body}\nend")
}

impl Rewriter<'_> {
    fn finish(mut self) -> Result<Rewritten> {
        if let Some(error) = self.error {
            return Err(error);
        }
        for (at, depth) in std::mem::take(&mut self.captured_scopes) {
            self.edits.push(Edit {
                at,
                rank: 0,
                text: format!(" local {OURS}made_while_loading{depth} = {OURS}is_loading(); "),
            });
        }
        self.edits.sort_by_key(|edit| (edit.at, edit.rank));
        self.lifts.sort_by_key(|lift| lift.call);

        let mut lifted = String::new();
        let mut body = String::new();
        let mut copied = 0;
        for (number, lift) in (1..).zip(&self.lifts) {
            let [call_start, call_end] = lift.call;
            lifted += &format!("{OURS}lift(\"{}\"), ", self.lifted_source(lift));
            body += &self.edited(copied, call_start, [copied, call_start]);

            let locals = lift.captured_list();
            let line_breaks: String = self.text[call_start..call_end].matches('\n').collect();
            body += &format!(", {OURS}lifted[{number}]{locals}{line_breaks})");
            copied = call_end;
        }
        body += &self.edited(copied, self.text.len(), [copied, self.text.len()]);

        let preamble = format!("local {OURS}lifted = {{ {lifted}}}; ");
        Ok(Rewritten { code: chunk(&preamble, &body), requires: self.requires })
    }

    /// A filter as a chunk of its own, on its own line still, escaped to stand in a Lua string.
    fn lifted_source(&self, lift: &Lift) -> String {
        let [start, end] = lift.function;
        let blank_lines = "\n".repeat(lift.line - 1);
        let function = self.edited(start + 1, end - 1, lift.function);
        let code = chunk("", &format!("return {blank_lines}{function}"));
        code.bytes().map(|byte| format!("\\{byte:03}")).collect()
    }

    /// A stretch of the script, with the edits that lie from `first` to `last`.
    fn edited(&self, first: usize, last: usize, [mut copied, end]: [usize; 2]) -> String {
        let mut code = String::new();
        for edit in self.edits.iter().filter(|edit| (first..=last).contains(&edit.at)) {
            code.extend([&self.text[copied..edit.at], &edit.text]);
            copied = edit.at;
        }
        code + &self.text[copied..end]
    }

    fn lift_filters<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let lifts: Vec<Lift> =
            suffixes.filter_map(|suffix| lift(suffix, &self.scopes, &self.assigned)).collect();
        for lift in lifts {
            self.open(start(prefix), format!(" {OURS}where("));
            self.open(lift.after_parameter, lift.captured_list());
            self.lifts.push(lift);
        }
    }

    fn open(&mut self, at: usize, text: String) {
        self.edits.push(Edit { at, rank: self.edits.len() as isize + 1, text });
    }

    fn wrap(&mut self, from: usize, to: usize, guard: &str, more: &str) {
        self.open(from, format!(" {OURS}{guard}("));
        self.edits.push(Edit { at: to, rank: -(self.edits.len() as isize), text: format!("{more})") });
    }

    fn burn_fuel(&mut self, at: usize) {
        self.open(at, format!(" {OURS}fuel(); "));
    }

    fn site(&self, token: &Token) -> Site {
        let start = token.start_position();
        self.source.stretch(start.line(), start.character(), token.to_string().chars().count())
    }

    fn refuse(&mut self, token: &Token, error: Error) {
        let error = error.at(self.site(token));
        self.error.get_or_insert(error);
    }

    /// A local may be assigned from an inner function only if both belong to the same callback.
    fn guard_name(&mut self, statement: usize, token: &TokenReference) {
        let name = name(token);
        match self.scopes.owner(&name) {
            None => {
                let error = Error::new(format!("`{name}` is a global, and globals are read-only"))
                    .with_hint("write `local` where it is first set")
                    .note("what must last from tick to tick is declared under `state`, and set as me.NAME");
                self.refuse(token, error);
            }
            Some(owner) if owner < self.scopes.depth() => {
                self.captured_scopes.insert((self.functions[owner], owner));
                self.open(statement, format!(" {OURS}assign({OURS}made_while_loading{owner}, \"{name}\"); "));
            }
            Some(_) => {}
        }
    }

    /// A table may be changed only if it was made in the same callback.
    fn guard_table(&mut self, target: &ast::VarExpression) {
        let mut suffixes: Vec<&Suffix> = target.suffixes().collect();
        let Some(Suffix::Index(index)) = suffixes.pop() else { return };
        let before = suffixes.pop().map_or_else(|| end(target.prefix()), end);
        let from = start(target.prefix());
        let holder = &self.text[from..before];
        let is_plain = holder.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.".contains(letter));
        let name_for_errors = if is_plain { format!(", \"{holder}\"") } else { String::new() };
        self.wrap(from, before, "writable", &name_for_errors);
        match index {
            Index::Brackets { expression, .. } => self.wrap(start(expression), end(expression), "key", ""),
            Index::Dot { name: key, .. } if name(key) == "__mode" => {
                self.refuse(key, Error::new("weak tables are not allowed"))
            }
            _ => {}
        }
    }

    fn note_require(&mut self, prefix: &Prefix, first: Option<&Suffix>) {
        let (Prefix::Name(function), Some(Suffix::Call(Call::AnonymousCall(arguments)))) = (prefix, first)
        else {
            return;
        };
        let argument = match &**arguments {
            FunctionArgs::String(token) => Some(token),
            FunctionArgs::Parentheses { arguments, .. } => match arguments.iter().next() {
                Some(Expression::String(token)) => Some(token),
                _ => None,
            },
            _ => None,
        };
        if let Some(token) = argument.filter(|_| name(function) == "require")
            && let TokenType::StringLiteral { literal, .. } = token.token_type()
        {
            self.requires.push((literal.to_string(), self.site(token)));
        }
    }
}

impl Visitor for Rewriter<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.scopes.enter(block);
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.scopes.leave();
    }

    fn visit_local_assignment_end(&mut self, assignment: &ast::LocalAssignment) {
        assignment.names().iter().for_each(|token| self.scopes.declare(name(token)));
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.scopes.declare(name(function.name()));
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let parameters = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(token) => Some(name(token)),
            _ => None,
        });
        self.scopes.announce(body.block(), parameters.collect(), true);
        let after_parameters = end(body.parameters_parentheses().tokens().1);
        self.functions.push(after_parameters);
        self.burn_fuel(after_parameters);
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.functions.pop();
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let (statement, path) = (start(function.function_token()), function.name());
        let tokens: Vec<&TokenReference> = path.names().iter().chain(path.method_name()).collect();
        if let [only] = tokens[..] {
            return self.guard_name(statement, only);
        }
        let holder = tokens[..tokens.len() - 1].iter().map(|token| name(token)).collect::<Vec<_>>().join(".");
        self.open(statement, format!(" {OURS}writable({holder}, \"{holder}\"); "));
        if path.method_name().is_some() {
            self.scopes.announce(function.body().block(), vec!["self".into()], true);
        }
    }

    fn visit_numeric_for(&mut self, repeat: &ast::NumericFor) {
        self.scopes.announce(repeat.block(), vec![name(repeat.index_variable())], false);
        self.burn_fuel(end(repeat.do_token()));
    }

    fn visit_generic_for(&mut self, repeat: &ast::GenericFor) {
        self.scopes.announce(repeat.block(), repeat.names().iter().map(name).collect(), false);
        self.burn_fuel(end(repeat.do_token()));
    }

    fn visit_while(&mut self, repeat: &ast::While) {
        self.burn_fuel(end(repeat.do_token()));
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.burn_fuel(end(repeat.repeat_token()));
    }

    fn visit_goto(&mut self, jump: &ast::lua52::Goto) {
        self.burn_fuel(start(jump.goto_token()));
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        let statement = start(assignment.variables());
        // Whole statements go in before anything wraps the first target.
        for target in assignment.variables() {
            if let Var::Name(token) = target {
                self.guard_name(statement, token);
            }
        }
        for target in assignment.variables() {
            if let Var::Expression(target) = target {
                self.guard_table(target);
            }
        }
    }

    /// A tail call would leave no line of the script on the stack for an error to point at.
    fn visit_return(&mut self, statement: &ast::Return) {
        let mut values = statement.returns().iter();
        let (Some(Expression::FunctionCall(call)), None) = (values.next(), values.next()) else { return };
        let is_own =
            matches!(call.prefix(), Prefix::Name(token) if self.scopes.owner(&name(token)).is_some());
        if !is_own
            || !matches!(call.suffixes().collect::<Vec<_>>()[..], [Suffix::Call(Call::AnonymousCall(_))])
        {
            self.wrap(start(call), end(call), "keep", "");
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        match expression {
            Expression::BinaryOperator { binop: BinOp::Caret(_), rhs, .. } => {
                self.wrap(start(rhs), end(rhs), "exponent", "")
            }
            Expression::BinaryOperator { lhs, binop: BinOp::TwoDots(_), rhs } => {
                // Once for a whole chain, which LuaJIT joins in one go.
                let from = start(lhs);
                if !self.text[..from].trim_end().ends_with("..") {
                    self.wrap(from, end(rhs), "joined", "");
                }
            }
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.note_require(call.prefix(), call.suffixes().next());
        self.lift_filters(call.prefix(), call.suffixes());
    }

    fn visit_var_expression(&mut self, variable: &ast::VarExpression) {
        self.note_require(variable.prefix(), variable.suffixes().next());
    }

    fn visit_identifier(&mut self, token: &Token) {
        if token.to_string().starts_with(OURS) {
            self.refuse(token, Error::new(format!("names that begin with `{OURS}` are reserved")));
        }
    }

    fn visit_number(&mut self, token: &Token) {
        if token.to_string().ends_with(['l', 'L', 'i', 'I']) {
            self.refuse(
                token,
                Error::new("64-bit and imaginary numbers are not supported")
                    .with_hint("leave out the suffix"),
            );
        }
    }
}
