//! Adds to a script the checks that LuaJIT cannot make for us, keeping every line where it was.
//!
//! `lua/loader.lua` lists the functions that it calls.

mod assignment;
mod closures;
mod counting;
mod edits;
mod globals;
mod joins;
mod loops;
mod operators;
mod outline;
mod probes;
mod scopes;
mod syntax;
mod variables;
mod vecs;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use closures::Lifted;
use edits::{Edits, OURS, end, name, start};
use full_moon::ast::{
    self, Block, Call, Expression, Field, FunctionArgs, Parameter, Prefix, Suffix, UnOp, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;
use globals::Declared;
pub use probes::STORED;
use scopes::Scopes;
use syntax::{check_chains, check_syntax, parse};
use variables::Variables;

use super::texts::Texts;
use crate::base::{Error, Result, Site, Source};

const GUARDS: [&str; 37] = [
    "about_to_store",
    "aliased",
    "assign",
    "boxed",
    "burn",
    "closure",
    "compared",
    "constructed_key",
    "count",
    "define",
    "exponent",
    "fixed",
    "fuel",
    "glanced",
    "hit",
    "is_loading",
    "joined",
    "joins",
    "keep",
    "key",
    "length",
    "line",
    "matched",
    "parted",
    "roomy",
    "spread",
    "stored",
    "stored_with_others",
    "take_sample",
    "tested",
    "unboxed",
    "unboxed_for_handles",
    "under",
    "unsigned",
    "value",
    "vec",
    "writable",
];

/// The key that makes a table weak. It is renamed, since what the collector takes differs by run.
const WEAK_MODE: &str = "__mode";

/// A loop's turn or a call burns one more step of fuel for this many bytes of its code.
const CODE_PER_STEP: usize = 1024;

/// The parser recurses once for each link of a chain such as `a + b + c`.
const PARSER_STACK: usize = 64 << 20;

pub struct Rewritten {
    pub code: String,
    pub lifted: Vec<Lifted>,
    /// See [`outline::outlines`].
    pub outlines: BTreeMap<String, String>,
    /// The modules that it names, and where.
    pub requires: Vec<(String, Site)>,
    pub texts: Texts,
    pub slips: Vec<Error>,
    /// The first, as an error for a file that is no module.
    pub global_assignment: Option<Error>,
}

/// What is added to a script besides its guards.
#[derive(Clone, Copy)]
pub enum Extra<'a> {
    Nothing,
    /// For a profile.
    LineCounts,
    Trace,
    /// Lines, each with its condition.
    Breakpoints(&'a [(usize, String)]),
}

pub fn rewrite(source: &Source, extra: Extra<'_>) -> Result<Rewritten> {
    // A first line such as `#!/usr/bin/lua` is no Lua once the script is wrapped.
    let text = source.text.strip_prefix("#!").map_or_else(|| source.text.clone(), |rest| format!("--{rest}"));
    check_syntax(source, &text)?;
    let outcome = stacker::grow(PARSER_STACK, || {
        std::panic::catch_unwind(|| match extra {
            Extra::Trace | Extra::Breakpoints(_) => {
                rewrite_valid(source, &probed(source, &text, extra)?, extra)
            }
            _ => rewrite_valid(source, &text, extra),
        })
    });
    outcome.unwrap_or_else(|_| Err(Error::new("this script could not be read").at(source.line(1))))
}

fn probed(source: &Source, text: &str, extra: Extra<'_>) -> Result<String> {
    let code = parse(source, text)?;
    let Extra::Breakpoints(conditions) = extra else { return Ok(probes::for_trace(text, &code)) };
    for (line, condition) in conditions {
        let alone = Source { name: "condition".into(), text: format!("return ({condition})") };
        let wrong =
            |error: Error| Error::new(format!("this breakpoint's condition is wrong: {}", error.message()));
        rewrite(&alone, Extra::Nothing).map_err(|error| wrong(error).at(source.line(*line)))?;
    }
    probes::for_breakpoints(text, &code, conditions).map_err(|line| {
        let error = Error::new("a run cannot pause at this line").at(source.line(line));
        error.note("choose a line on which a statement of a function starts")
    })
}

fn rewrite_valid(source: &Source, text: &str, extra: Extra<'_>) -> Result<Rewritten> {
    let is_probed = matches!(extra, Extra::Trace | Extra::Breakpoints(_));
    if !is_probed {
        check_chains(source, text)?;
    }
    let ast = parse(source, text)?;
    let mut rewriter = Rewriter {
        source,
        text,
        ast: &ast,
        variables: OnceCell::new(),
        replaced_uses: HashMap::new(),
        scopes: Scopes::default(),
        functions: vec![0],
        captured_scopes: BTreeSet::new(),
        edits: Edits::new(text),
        declared: Declared::of(ast.nodes()),
        global_assignment: None,
        selected_at: None,
        requires: Vec::new(),
        has_closures: false,
        counted_lines: matches!(extra, Extra::LineCounts).then(BTreeSet::new),
        is_probed,
        error: None,
    };
    rewriter.visit_ast(&ast);
    for (number, at) in (1..).zip(joins::places(&ast)) {
        rewriter.edits.open_first(at, format!(" {OURS}joins[{number}](1); "));
    }
    rewriter.finish()
}

struct Rewriter<'a> {
    source: &'a Source,
    text: &'a str,
    ast: &'a ast::Ast,
    /// Found when first needed.
    variables: OnceCell<Variables>,
    /// By where each use of a local starts, what takes its place.
    replaced_uses: HashMap<usize, String>,
    scopes: Scopes,
    /// Where the body of each enclosing function starts.
    functions: Vec<usize>,
    /// The start and depth of each function whose locals are assigned from an inner one.
    captured_scopes: BTreeSet<(usize, usize)>,
    edits: Edits<'a>,
    declared: Declared,
    global_assignment: Option<Error>,
    /// Where the `...` of the latest `select(n, ...)` starts.
    selected_at: Option<usize>,
    requires: Vec<(String, Site)>,
    /// Whether any function is made within another.
    has_closures: bool,
    /// None unless lines are counted.
    counted_lines: Option<BTreeSet<usize>>,
    /// Whether the text has names of ours in it already.
    is_probed: bool,
    error: Option<Error>,
}

fn is_empty_table(value: &Expression) -> bool {
    matches!(value, Expression::TableConstructor(table) if table.fields().is_empty())
}

/// Code as `lua/loader.lua` runs it, with the guards that it names in reach.
fn chunk(code: &str) -> String {
    let is_named =
        |guard: &&&str| ['(', '[', '.'].iter().any(|next| code.contains(&format!("{OURS}{guard}{next}")));
    let named = GUARDS.iter().filter(is_named);
    let guards: String = named.map(|guard| format!("local {OURS}{guard} = {OURS}guards.{guard}; ")).collect();
    format!("local require, {OURS}guards, {OURS}lifted = ...; {guards}{code}")
}

impl Rewriter<'_> {
    fn finish(mut self) -> Result<Rewritten> {
        let ast = self.ast;
        if let Some(error) = self.error {
            return Err(error);
        }
        for (at, depth) in std::mem::take(&mut self.captured_scopes) {
            self.edits
                .open_first(at, format!(" local {OURS}made_while_loading{depth} = {OURS}is_loading(); "));
        }
        let guarded = self.edits.apply();
        let parse =
            || full_moon::parse_fallible(&guarded, full_moon::LuaVersion::luajit()).into_result().ok();
        let converted =
            self.has_closures.then(parse).flatten().map(|code| closures::convert(&guarded, &code));
        let (body, lifted) = converted.unwrap_or((guarded, Vec::new()));
        let as_chunks =
            |one: Lifted| Lifted { call: one.call.as_deref().map(chunk), maker: chunk(&one.maker) };
        Ok(Rewritten {
            code: chunk(&format!("return function(...) {body}\nend")),
            lifted: lifted.into_iter().map(as_chunks).collect(),
            outlines: outline::outlines(ast),
            requires: self.requires,
            texts: Texts::of(self.source, ast),
            slips: super::slips::find(self.source, ast),
            global_assignment: self.global_assignment,
        })
    }

    /// `body` is what runs before the next charge.
    fn burn_fuel(&mut self, at: usize, body: Option<&Block>) {
        let size = body.and_then(Node::end_position).map_or(0, |end| end.bytes().saturating_sub(at));
        let charge = match size / CODE_PER_STEP {
            0 => format!(" {OURS}fuel(); "),
            more => format!(" {OURS}burn({}); ", 1 + more),
        };
        self.edits.open(at, charge);
    }

    /// Whether the script builds a list under this name. That is worth starting with room, since LuaJIT
    /// counts a table's keys each time that it grows.
    fn is_appended_to(&self, variable: &str) -> bool {
        [format!("insert({variable},"), format!("{variable}[#{variable}"), format!(" {variable}[i] =")]
            .iter()
            .any(|sign| self.text.contains(sign))
    }

    /// The same for `rows[i]`, where the script goes on to `rows[i][j]`.
    fn is_row_of_a_matrix(&self, variable: &Var) -> bool {
        let written = &self.text[start(variable)..end(variable)];
        written.ends_with(']') && self.text.contains(&format!("{written}["))
    }

    /// `, "me.items"` for a stretch that is as plain as that, for an error to name it by.
    fn name_argument(&self, [from, to]: [usize; 2]) -> String {
        let written = &self.text[from..to];
        let is_plain = written.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.".contains(letter));
        if is_plain { format!(", \"{written}\"") } else { ", nil".into() }
    }

    fn replace_use(&mut self, token: &TokenReference) {
        if let Some(replacement) = self.replaced_uses.get(&start(token)) {
            self.edits.replace(token, replacement);
        }
    }

    /// What a use of a local has become.
    fn rewritten_name(&self, token: &TokenReference) -> String {
        self.replaced_uses.get(&start(token)).cloned().unwrap_or_else(|| name(token))
    }

    fn site(&self, token: &Token) -> Site {
        let start = token.start_position();
        self.source.stretch(start.line(), start.character(), token.to_string().chars().count())
    }

    fn refuse(&mut self, token: &Token, error: Error) {
        let error = error.at(self.site(token));
        self.error.get_or_insert(error);
    }

    /// Looks for `type(name)` and `select(n, ...)`.
    fn note_built_in_call(&mut self, prefix: &Prefix, first: Option<&Suffix>) {
        let (Prefix::Name(function), Some(Suffix::Call(Call::AnonymousCall(arguments)))) = (prefix, first)
        else {
            return;
        };
        let FunctionArgs::Parentheses { arguments, .. } = &**arguments else { return };
        match (name(function).as_str(), &arguments.iter().collect::<Vec<_>>()[..]) {
            ("type", [only]) => self.allow_missing(only, "tested"),
            ("select", [_, Expression::Symbol(rest)]) => self.selected_at = Some(start(rest)),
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

    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        self.begin_counting(statement);
    }

    fn visit_stmt_end(&mut self, statement: &ast::Stmt) {
        self.finish_counting(statement);
    }

    fn visit_last_stmt(&mut self, statement: &ast::LastStmt) {
        self.count_first_line(statement);
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.scopes.leave();
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        self.part_vecs(assignment);
        if self.scopes.depth() == 0 {
            assignment.expressions().iter().for_each(|value| self.allow_missing(value, "aliased"));
        }
        for (variable, value) in assignment.names().iter().zip(assignment.expressions()) {
            if is_empty_table(value) && self.is_appended_to(&name(variable)) {
                self.edits.replace(value, &format!("{OURS}roomy()"));
            }
        }
    }

    fn visit_if(&mut self, statement: &ast::If) {
        self.allow_missing(statement.condition(), "tested");
    }

    fn visit_else_if(&mut self, statement: &ast::ElseIf) {
        self.count_condition(statement);
        self.allow_missing(statement.condition(), "tested");
    }

    fn visit_field(&mut self, field: &Field) {
        if let Field::ExpressionKey { key, .. } = field
            && !matches!(**key, Expression::Number(_))
        {
            self.edits.wrap(start(key), end(key), "constructed_key", "");
        }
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
        self.has_closures |= self.functions.len() > 1;
        self.functions.push(after_parameters);
        self.burn_fuel(after_parameters, Some(body.block()));
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.functions.pop();
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let (statement, path) = (start(function.function_token()), function.name());
        let tokens: Vec<&TokenReference> = path.names().iter().chain(path.method_name()).collect();
        if let [only] = tokens[..] {
            return self.guard_name(statement, only, None);
        }
        let holder = tokens[..tokens.len() - 1].iter().map(|token| name(token)).collect::<Vec<_>>().join(".");
        let member = name(tokens[tokens.len() - 1]);
        self.edits.open(statement, format!(" {OURS}writable({holder}, \"{holder}\", \"{member}\"); "));
        if path.method_name().is_some() {
            self.scopes.announce(function.body().block(), vec!["self".into()], true);
        }
    }

    fn visit_numeric_for(&mut self, repeat: &ast::NumericFor) {
        self.scopes.announce(repeat.block(), vec![name(repeat.index_variable())], false);
        self.burn_fuel(end(repeat.do_token()), Some(repeat.block()));
    }

    fn visit_generic_for(&mut self, repeat: &ast::GenericFor) {
        self.scopes.announce(repeat.block(), repeat.names().iter().map(name).collect(), false);
        self.burn_fuel(end(repeat.do_token()), Some(repeat.block()));
        self.unbox_members(repeat);
    }

    fn visit_while(&mut self, repeat: &ast::While) {
        self.burn_fuel(end(repeat.do_token()), Some(repeat.block()));
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.scopes.announce_repeat(repeat.block());
        self.burn_fuel(end(repeat.repeat_token()), Some(repeat.block()));
    }

    fn visit_repeat_end(&mut self, _: &ast::Repeat) {
        self.scopes.leave_repeat();
    }

    fn visit_goto(&mut self, jump: &ast::lua52::Goto) {
        self.burn_fuel(start(jump.goto_token()), None);
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        self.guard_assignment(assignment);
        for (variable, value) in assignment.variables().iter().zip(assignment.expressions()) {
            if is_empty_table(value) && self.is_row_of_a_matrix(variable) {
                self.edits.replace(value, &format!("{OURS}roomy()"));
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
            self.edits.wrap(start(call), end(call), "keep", "");
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        match expression {
            Expression::BinaryOperator { lhs, binop, rhs } => self.guard_operator(lhs, binop, rhs),
            Expression::UnaryOperator { unop: UnOp::Not(_), expression } => {
                self.allow_missing(expression, "tested")
            }
            Expression::UnaryOperator { unop: UnOp::Hash(hash), expression } => {
                let operand = [start(expression), end(expression)];
                self.edits.wrap(start(hash), operand[1], "length", &self.name_argument(operand));
                self.edits.replace(hash, "");
            }
            // LuaJIT compiles a loop over `select(n, ...)` only in just that form.
            Expression::Symbol(rest) if name(rest) == "..." && self.selected_at != Some(start(rest)) => {
                self.edits.wrap(start(rest), end(rest), "spread", "")
            }
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.note_require(call.prefix(), call.suffixes().next());
        self.fix_built_in(call.prefix(), call.suffixes());
        self.note_built_in_call(call.prefix(), call.suffixes().next());
    }

    fn visit_var_expression(&mut self, variable: &ast::VarExpression) {
        self.note_require(variable.prefix(), variable.suffixes().next());
        self.fix_built_in(variable.prefix(), variable.suffixes());
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(token) = prefix {
            self.replace_use(token);
        }
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(token) = variable {
            self.replace_use(token);
        }
    }

    fn visit_identifier(&mut self, token: &Token) {
        if token.to_string().starts_with(OURS) && !self.is_probed {
            self.refuse(token, Error::new(format!("names that begin with `{OURS}` are reserved")));
        } else if token.to_string() == WEAK_MODE {
            let renamed = TokenReference::new(Vec::new(), token.clone(), Vec::new());
            self.edits.replace(&renamed, &format!("{OURS}mode"));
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
