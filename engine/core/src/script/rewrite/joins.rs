//! Where a function's traces should meet.
//!
//! LuaJIT compiles each way through a function by itself, so every branch doubles the traces of all that follows.
//! After some ten branches most of the time goes on compiling, or in the interpreter. Traces meet again only at a
//! compiled loop, so `lua/compiler.lua` gives us loops of one turn to put in between.

use std::collections::HashMap;

use full_moon::ast::{self, Block, Expression, Field, FunctionBody, Stmt};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::{name, start, tokens};

const MOST_PATHS: usize = 8;
/// The time to compile a trace grows with the square of its length.
const MOST_STATEMENTS: usize = 40;

/// The bytes of the script at which to put a join. Each starts a statement.
pub fn places(code: &ast::Ast) -> Vec<usize> {
    let mut finder = Finder::default();
    // The first pass learns of functions that are called above their definitions.
    finder.visit_ast(code);
    finder.places.clear();
    finder.visit_ast(code);
    finder.places
}

#[derive(Default)]
struct Finder {
    places: Vec<usize>,
    /// By name, how many paths leave each function of the script.
    exits: HashMap<String, usize>,
    names: HashMap<*const FunctionBody, String>,
    /// The paths that have left the present function by `return`.
    returned: usize,
}

impl Finder {
    /// Roughly how many paths come out of some code for each that goes in.
    fn factor(&self, code: &impl Node) -> usize {
        let of_word =
            |word: String| if word == "or" { 2 } else { self.exits.get(&word).copied().unwrap_or(1) };
        tokens(code).map(name).map(of_word).max().unwrap_or(1)
    }

    /// Gives the paths that reach the block's end.
    fn walk(&mut self, block: &Block, mut paths: usize) -> usize {
        let mut length = 0;
        for statement in block.stmts().filter(|statement| !matches!(statement, Stmt::Label(_))) {
            let factor = match statement {
                Stmt::Assignment(_) | Stmt::LocalAssignment(_) | Stmt::FunctionCall(_) => {
                    self.factor(statement)
                }
                _ => 1,
            };
            let multiplies = factor > 1 || matches!(statement, Stmt::If(_));
            if multiplies && paths > 1 && paths * factor.max(2) > MOST_PATHS || length == MOST_STATEMENTS {
                self.places.push(start(statement));
                (paths, length) = (1, 0);
            }
            paths = self.walk_statement(statement, paths * factor);
            length += 1;
        }
        let Some(last) = block.last_stmt() else { return paths };
        self.returned += paths * self.factor(last);
        0
    }

    fn walk_statement(&mut self, statement: &Stmt, paths: usize) -> usize {
        let body = match statement {
            Stmt::If(choice) => {
                let paths = (paths * self.factor(choice.condition())).min(MOST_PATHS);
                let others = choice.else_if().into_iter().flatten().map(ast::ElseIf::block);
                let chosen: usize =
                    [choice.block()].into_iter().chain(others).map(|block| self.walk(block, paths)).sum();
                return chosen + choice.else_block().map_or(paths, |block| self.walk(block, paths));
            }
            Stmt::Do(inner) => return self.walk(inner.block(), paths),
            Stmt::GenericFor(repeat) => repeat.block(),
            Stmt::NumericFor(repeat) => repeat.block(),
            Stmt::Repeat(repeat) => repeat.block(),
            Stmt::While(repeat) => repeat.block(),
            _ => return paths,
        };
        // A loop is a join already.
        self.walk(body, 1);
        1
    }

    fn note_name(&mut self, token: &TokenReference, value: &Expression) {
        if let Expression::Function(literal) = value {
            self.names.insert(literal.body(), name(token));
        }
    }
}

impl Visitor for Finder {
    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.names.insert(function.body(), name(function.name()));
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        if let Some(last) = function.name().method_name().or(function.name().names().iter().last()) {
            self.names.insert(function.body(), name(last));
        }
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        for (token, value) in assignment.names().iter().zip(assignment.expressions()) {
            self.note_name(token, value);
        }
    }

    fn visit_field(&mut self, field: &Field) {
        if let Field::NameKey { key, value, .. } = field {
            self.note_name(key, value);
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        self.returned = 0;
        let exits = self.walk(body.block(), 1) + self.returned;
        if let Some(name) = self.names.remove(&std::ptr::from_ref(body)) {
            self.exits.insert(name, exits.clamp(1, MOST_PATHS));
        }
    }
}
