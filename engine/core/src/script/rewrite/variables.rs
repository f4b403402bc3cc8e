//! Every local variable of a script, with where it is used, and every function that could capture one.

use std::collections::{HashMap, HashSet};

use full_moon::ast::{self, BinOp, Block, Call, Expression, FunctionArgs, Parameter, Prefix, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::edits::{end, is_metamethod, name, start, tokens};

/// Places are bytes of the script.
pub struct Variable {
    pub name: String,
    pub declared_at: usize,
    /// Where a statement can go that sees it before anything else does.
    pub ready_at: Option<usize>,
    pub is_assigned: bool,
    /// Whether it begins the name in a `function` statement.
    pub is_given_functions: bool,
    /// How many functions enclose it.
    depth: usize,
    is_assigned_within: bool,
    /// Whether its own function has it as an operand before a call. Lua reads such a local after the call.
    is_read_late: bool,
    /// Whether anything is done with it but to call it, or to pass it to a call.
    pub is_kept: bool,
    pub uses: Vec<[usize; 2]>,
    /// Where each use starts that is the target of an assignment, and where that statement ends.
    pub assignments: Vec<[usize; 2]>,
    /// Whether an inner function uses it.
    pub is_captured: bool,
}

impl Variable {
    /// Where each of its other uses starts.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        let is_target =
            |at: &usize| self.assignments.binary_search_by_key(at, |assignment| assignment[0]).is_ok();
        self.uses.iter().map(|span| span[0]).filter(move |at| !is_target(at))
    }

    /// Whether it means the same when a closure takes it along, in a box if need be.
    pub fn can_be_shared(&self) -> bool {
        !self.is_assigned || self.ready_at.is_some() && !(self.is_assigned_within && self.is_read_late)
    }
}

fn may_call(code: &Expression) -> bool {
    tokens(code).any(|token| token.token().to_string().starts_with(['(', '{', '"', '\'', '[']))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Passed to a call, or a metamethod in a table's constructor. Nothing depends on its identity.
    Passed,
    /// `local f = function`, with that variable.
    Value(usize),
    /// `local function f`
    Statement(usize),
    /// `function a.b` or `function a:b`, with where its first word and its colon are.
    Named { keyword: [usize; 2], colon: Option<usize> },
    /// `function a.__index`, which must be a true function.
    Metamethod,
    /// Any other expression.
    Kept,
}

pub struct Function {
    pub role: Role,
    /// From its first word, or if it is [`Role::Named`], from its bracket.
    pub span: [usize; 2],
    /// Between the brackets.
    pub parameters: [usize; 2],
    pub line: usize,
    pub is_nested: bool,
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    pub functions: Vec<Function>,
    by_declaration: HashMap<usize, usize>,
    scopes: Vec<Vec<usize>>,
    /// Parameters and loop variables, by the address of the block that they belong to.
    pending: HashMap<*const Block, Vec<usize>>,
    /// Blocks of `repeat`, whose variables last through its test.
    repeated: Vec<*const Block>,
    /// Where each name starts that is called or passed to a call.
    passed: Vec<usize>,
    /// The role and the start of functions that are still to be met, by the address of their bodies.
    roles: HashMap<*const ast::FunctionBody, (Role, usize)>,
    /// Those of the `local` statements that are being walked, which their own values do not see.
    undeclared: Vec<Vec<usize>>,
    depth: usize,
    /// The ends of statements that are followed by one which starts with a bracket.
    pub before_brackets: HashSet<usize>,
    /// Where each name starts that is followed by a dot.
    pub before_dots: HashSet<usize>,
    /// The same for those that are indexed, called or worked on by an operator, and so not passed on.
    pub operands: HashSet<usize>,
    pub statement_starts: HashSet<usize>,
}

impl Variables {
    pub fn of(code: &ast::Ast) -> Self {
        let mut variables = Self::default();
        variables.visit_ast(code);
        variables
    }

    pub fn declared_at(&self, place: usize) -> Option<&Variable> {
        self.all.get(*self.by_declaration.get(&place)?)
    }

    /// How many are declared in the function that declares one, with those within it.
    pub fn count_beside(&self, variable: &Variable) -> usize {
        let holds = |span: [usize; 2], at| (span[0]..span[1]).contains(&at);
        let function = self.functions.iter().rfind(|function| holds(function.span, variable.declared_at));
        let is_beside =
            |other: &&Variable| function.is_none_or(|function| holds(function.span, other.declared_at));
        self.all.iter().filter(is_beside).count()
    }

    fn add(&mut self, name: String, declared_at: usize, ready_at: Option<usize>) -> usize {
        self.by_declaration.insert(declared_at, self.all.len());
        self.all.push(Variable {
            name,
            declared_at,
            ready_at,
            is_assigned: false,
            is_given_functions: false,
            depth: self.depth,
            is_assigned_within: false,
            is_read_late: false,
            is_kept: false,
            uses: Vec::new(),
            assignments: Vec::new(),
            is_captured: false,
        });
        self.all.len() - 1
    }

    fn announce<'a>(
        &mut self,
        block: &Block,
        names: impl IntoIterator<Item = &'a TokenReference>,
        ready_at: usize,
    ) {
        for token in names {
            let variable = self.add(name(token), start(token), Some(ready_at));
            self.pending.entry(block).or_default().push(variable);
        }
    }

    fn declare(&mut self, variables: impl IntoIterator<Item = usize>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.extend(variables);
        }
    }

    fn note_assignment(&mut self, token: &TokenReference) {
        let depth = self.depth;
        if let Some(variable) = self.find(token) {
            variable.is_assigned = true;
            variable.is_assigned_within |= depth > variable.depth;
        }
    }

    fn find(&mut self, token: &TokenReference) -> Option<&mut Variable> {
        let wanted = name(token);
        let found = self.scopes.iter().flatten().rfind(|&&variable| self.all[variable].name == wanted)?;
        Some(&mut self.all[*found])
    }

    fn note_use(&mut self, token: &TokenReference) {
        let passed =
            self.passed.iter().rposition(|&at| at == start(token)).map(|index| self.passed.remove(index));
        let depth = self.depth;
        if let Some(variable) = self.find(token) {
            variable.uses.push([start(token), end(token)]);
            variable.is_captured |= depth > variable.depth;
            variable.is_kept |= passed.is_none();
        }
    }

    fn note_first_suffix(&mut self, prefix: &Prefix, first: Option<&Suffix>) {
        let Prefix::Name(token) = prefix else { return };
        self.operands.insert(start(token));
        match first {
            Some(Suffix::Call(Call::AnonymousCall(_))) => self.passed.push(start(token)),
            Some(Suffix::Index(ast::Index::Dot { .. })) => _ = self.before_dots.insert(start(token)),
            _ => {}
        }
    }
}

impl Visitor for Variables {
    fn visit_block(&mut self, block: &Block) {
        for ((statement, semicolon), next) in block.stmts_with_semicolon().zip(block.stmts().skip(1)) {
            if semicolon.is_none() && next.tokens().next().is_some_and(|first| name(first) == "(") {
                self.before_brackets.insert(end(statement));
            }
        }
        let firsts = block.stmts().filter_map(|statement| statement.start_position());
        self.statement_starts.extend(firsts.map(|position| position.bytes()));
        self.scopes.push(self.pending.remove(&std::ptr::from_ref(block)).unwrap_or_default());
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.repeated.last() != Some(&std::ptr::from_ref(block)) {
            self.scopes.pop();
        }
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.repeated.push(repeat.block());
    }

    fn visit_repeat_end(&mut self, _: &ast::Repeat) {
        self.repeated.pop();
        self.scopes.pop();
    }

    fn visit_numeric_for(&mut self, repeat: &ast::NumericFor) {
        self.announce(repeat.block(), [repeat.index_variable()], end(repeat.do_token()));
    }

    fn visit_generic_for(&mut self, repeat: &ast::GenericFor) {
        self.announce(repeat.block(), repeat.names(), end(repeat.do_token()));
    }

    fn visit_local_assignment(&mut self, assignment: &ast::LocalAssignment) {
        let ready_at = Some(end(assignment));
        let variables: Vec<usize> =
            assignment.names().iter().map(|token| self.add(name(token), start(token), ready_at)).collect();
        for (&variable, value) in variables.iter().zip(assignment.expressions()) {
            if let Expression::Function(literal) = value {
                self.roles.insert(literal.body(), (Role::Value(variable), start(literal.function_token())));
            }
        }
        self.undeclared.push(variables);
    }

    fn visit_local_assignment_end(&mut self, _: &ast::LocalAssignment) {
        let variables = self.undeclared.pop().unwrap_or_default();
        self.declare(variables);
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        let variable = self.add(name(function.name()), start(function.name()), None);
        self.declare([variable]);
        self.roles.insert(function.body(), (Role::Statement(variable), start(function.local_token())));
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let (path, body) = (function.name(), function.body());
        if let Some(first) = path.names().iter().next() {
            self.note_use(first);
            self.find(first).into_iter().for_each(|variable| variable.is_given_functions = true);
            if path.names().len() == 1 && path.method_name().is_none() {
                self.note_assignment(first);
            }
        }
        let (keyword, last) = (function.function_token(), path.method_name().or(path.names().iter().last()));
        let role = match last.is_some_and(is_metamethod) {
            true => Role::Metamethod,
            false => {
                Role::Named { keyword: [start(keyword), end(keyword)], colon: path.method_colon().map(start) }
            }
        };
        self.roles.insert(body, (role, start(body.parameters_parentheses().tokens().0)));
        if path.method_name().is_some() {
            let after_parameters = end(body.parameters_parentheses().tokens().1);
            let variable = self.add("self".into(), after_parameters - 1, Some(after_parameters));
            self.all[variable].depth += 1;
            self.pending.entry(body.block()).or_default().push(variable);
        }
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let (opening, closing) = body.parameters_parentheses().tokens();
        let names = body.parameters().iter().filter_map(|parameter| match parameter {
            Parameter::Name(token) => Some(token),
            _ => None,
        });
        let is_nested = self.depth > 0;
        self.depth += 1;
        self.announce(body.block(), names, end(closing));
        let (role, first) =
            self.roles.remove(&std::ptr::from_ref(body)).unwrap_or((Role::Metamethod, start(opening)));
        self.functions.push(Function {
            role,
            span: [first, end(body.end_token())],
            parameters: [end(opening), start(closing)],
            line: opening.token().start_position().line(),
            is_nested,
        });
    }

    fn visit_function_body_end(&mut self, _: &ast::FunctionBody) {
        self.depth -= 1;
    }

    fn visit_function_args(&mut self, arguments: &FunctionArgs) {
        let FunctionArgs::Parentheses { arguments, .. } = arguments else { return };
        for argument in arguments {
            match argument {
                Expression::Function(literal) => {
                    self.roles.insert(literal.body(), (Role::Passed, start(literal.function_token())));
                }
                Expression::Var(Var::Name(token)) => self.passed.push(start(token)),
                _ => {}
            }
        }
    }

    fn visit_field(&mut self, field: &ast::Field) {
        if let ast::Field::NameKey { key, value, .. } = field
            && let Expression::Function(literal) = &**value
            && is_metamethod(key)
        {
            self.roles.insert(literal.body(), (Role::Passed, start(literal.function_token())));
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.note_first_suffix(call.prefix(), call.suffixes().next());
    }

    fn visit_var_expression(&mut self, path: &ast::VarExpression) {
        self.note_first_suffix(path.prefix(), path.suffixes().next());
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for target in assignment.variables() {
            if let Var::Name(token) = target {
                self.note_assignment(token);
                self.find(token)
                    .into_iter()
                    .for_each(|variable| variable.assignments.push([start(token), end(assignment)]));
            }
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::Function(literal) = expression {
            self.roles.entry(literal.body()).or_insert((Role::Kept, start(literal.function_token())));
        }
        let operands = match expression {
            Expression::BinaryOperator { binop: BinOp::And(_) | BinOp::Or(_), .. } => &[][..],
            Expression::BinaryOperator { lhs, rhs, .. } => &[lhs, rhs],
            Expression::UnaryOperator { expression, .. } => &[expression],
            _ => &[],
        };
        for operand in operands {
            if let Expression::Var(Var::Name(token)) = &***operand {
                self.operands.insert(start(token));
            }
        }
        let depth = self.depth;
        if let Expression::BinaryOperator { lhs, binop, rhs } = expression
            && let Expression::Var(Var::Name(token)) = &**lhs
            && !matches!(binop, BinOp::And(_) | BinOp::Or(_) | BinOp::TwoDots(_))
            && let Some(variable) = self.find(token).filter(|variable| variable.depth == depth)
        {
            variable.is_read_late |= may_call(rhs);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(token) = prefix {
            self.note_use(token);
        }
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(token) = variable {
            self.note_use(token);
        }
    }
}
