//! A script's functions as Lua tables, for `lua/translator.lua` to walk.
//!
//! A node is `{ kind, line, parts... }`. What the translator never takes is `{ "refused", line, what }`.

use std::collections::BTreeMap;

use full_moon::ast::{
    self, Block, Call, Expression, FunctionArgs, Index, LastStmt, Prefix, Stmt, Suffix, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::name;

/// LuaJIT reads tables that nest up to 200 deep, and a level here is up to three.
const DEEPEST: usize = 50;

/// Each function's outline, under `FIRST:LAST:PARAMETERS`. One that shares those with another has none.
pub fn outlines(code: &ast::Ast) -> BTreeMap<String, String> {
    let mut finder = Finder::default();
    finder.visit_ast(code);
    finder.0.into_iter().filter_map(|(key, outline)| Some((key, outline?))).collect()
}

#[derive(Default)]
struct Finder(BTreeMap<String, Option<String>>);

impl Visitor for Finder {
    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let parameters: Vec<String> = body.parameters().iter().map(parameter_name).collect();
        let (first, last) = (line(body.parameters_parentheses().tokens().0), line(body.end_token()));
        let key = format!("{first}:{last}:{}", parameters.join(","));
        self.0.entry(key).and_modify(|known| *known = None).or_insert_with(|| Some(function(body, 0)));
    }
}

fn line(token: &TokenReference) -> usize {
    token.token().start_position().line()
}

fn node(kind: &str, at: &impl Node, parts: &[String]) -> String {
    format!("{{'{kind}',{},{}}}", at.start_position().map_or(0, |start| start.line()), parts.join(","))
}

fn refused(at: &impl Node, what: &str) -> String {
    node("refused", at, &[format!("'{what}'")])
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("{{{}}}", items.into_iter().collect::<Vec<_>>().join(","))
}

fn quoted(token: &TokenReference) -> String {
    format!("'{}'", name(token))
}

fn parameter_name(parameter: &ast::Parameter) -> String {
    match parameter {
        ast::Parameter::Name(token) => name(token),
        _ => "...".into(),
    }
}

fn function(body: &ast::FunctionBody, depth: usize) -> String {
    let parameters = body.parameters().iter().map(|parameter| format!("'{}'", parameter_name(parameter)));
    node(
        "function",
        body.parameters_parentheses().tokens().0,
        &[list(parameters), block(body.block(), depth)],
    )
}

fn block(block: &Block, depth: usize) -> String {
    let last = block.last_stmt().map(|last| match last {
        LastStmt::Return(statement) if statement.returns().len() <= 1 => {
            node("return", statement.token(), &[expressions(statement.returns(), depth)])
        }
        LastStmt::Return(_) => refused(last, "several results"),
        _ => refused(last, "`break`"),
    });
    list(block.stmts().map(|one| statement(one, depth + 1)).chain(last))
}

fn statement(statement: &Stmt, depth: usize) -> String {
    let of = |kind, parts: &[String]| node(kind, statement, parts);
    match statement {
        _ if depth > DEEPEST => refused(statement, "code that nests this deeply"),
        Stmt::LocalAssignment(local) => {
            of("local", &[list(local.names().iter().map(quoted)), expressions(local.expressions(), depth)])
        }
        Stmt::LocalFunction(local) => {
            of("local_function", &[quoted(local.name()), function(local.body(), depth)])
        }
        Stmt::Assignment(assignment) => {
            let target =
                |variable: &Var| if let Var::Name(token) = variable { Some(quoted(token)) } else { None };
            match assignment.variables().iter().map(target).collect::<Option<Vec<_>>>() {
                Some(names) => of("assign", &[list(names), expressions(assignment.expressions(), depth)]),
                None => refused(statement, "a change to a table"),
            }
        }
        Stmt::If(choice) => {
            let others =
                choice.else_if().into_iter().flatten().map(|other| (other.condition(), other.block()));
            let branches = [(choice.condition(), choice.block())].into_iter().chain(others);
            let branches = branches.map(|(test, then)| list([expression(test, depth), block(then, depth)]));
            of("if", &[list(branches), choice.else_block().map_or("{}".into(), |other| block(other, depth))])
        }
        Stmt::Do(inner) => of("do", &[block(inner.block(), depth)]),
        Stmt::NumericFor(repeat) => {
            let bounds = [repeat.start(), repeat.end()].into_iter().chain(repeat.step());
            of(
                "count",
                &[quoted(repeat.index_variable()), expressions(bounds, depth), block(repeat.block(), depth)],
            )
        }
        Stmt::GenericFor(repeat) => {
            let (names, source) =
                (list(repeat.names().iter().map(quoted)), expressions(repeat.expressions(), depth));
            of("each", &[names, source, block(repeat.block(), depth)])
        }
        Stmt::FunctionCall(call) => {
            of("local", &["{}".into(), list([chain(call.prefix(), call.suffixes(), depth)])])
        }
        _ => refused(statement, "a loop of no fixed length"),
    }
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a Expression>, depth: usize) -> String {
    list(all.into_iter().map(|one| expression(one, depth)))
}

fn expression(value: &Expression, depth: usize) -> String {
    let inner = |part| expression(part, depth + 1);
    match value {
        Expression::Number(token) | Expression::String(token) => node("constant", token, &[name(token)]),
        Expression::Symbol(token) if name(token) != "..." => node("constant", token, &[name(token)]),
        Expression::Var(Var::Name(token)) => node("name", token, &[quoted(token)]),
        _ if depth > DEEPEST => refused(value, "an expression this long"),
        Expression::Parentheses { expression, .. } => inner(expression),
        Expression::UnaryOperator { unop, expression } => {
            node("unary", unop, &[quoted(unop.token()), inner(expression)])
        }
        Expression::BinaryOperator { lhs, binop, rhs } => {
            node("binary", binop, &[quoted(binop.token()), inner(lhs), inner(rhs)])
        }
        Expression::Function(literal) => function(literal.body(), depth + 1),
        Expression::FunctionCall(call) => chain(call.prefix(), call.suffixes(), depth),
        Expression::Var(Var::Expression(path)) => chain(path.prefix(), path.suffixes(), depth),
        Expression::TableConstructor(_) => refused(value, "a table"),
        _ => refused(value, "`...`"),
    }
}

/// `a.b[c](d):e(f)`
fn chain<'a>(prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>, depth: usize) -> String {
    let suffixes: Vec<&Suffix> = suffixes.collect();
    let depth = depth + suffixes.len();
    let first = match prefix {
        Prefix::Name(token) if depth <= DEEPEST => node("name", token, &[quoted(token)]),
        Prefix::Expression(inner) if depth <= DEEPEST => expression(inner, depth),
        _ => return refused(prefix, "an expression this long"),
    };
    let arguments = |given: &FunctionArgs| match given {
        FunctionArgs::Parentheses { arguments, .. } => expressions(arguments, depth),
        FunctionArgs::String(token) => list([node("constant", token, &[name(token)])]),
        _ => list([refused(given, "a table")]),
    };
    suffixes.into_iter().fold(first, |holder, suffix| match suffix {
        Suffix::Index(Index::Dot { name, .. }) => {
            node("index", name, &[holder, node("constant", name, &[quoted(name)])])
        }
        Suffix::Index(Index::Brackets { expression: key, .. }) => {
            node("index", suffix, &[holder, expression(key, depth)])
        }
        Suffix::Call(Call::AnonymousCall(given)) => node("call", suffix, &[holder, arguments(given)]),
        Suffix::Call(Call::MethodCall(call)) => {
            node("method", call.name(), &[holder, quoted(call.name()), arguments(call.args())])
        }
        _ => refused(suffix, "this form"),
    })
}
