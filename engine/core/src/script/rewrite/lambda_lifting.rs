//! Finds the filters that need not be closures.
//!
//! LuaJIT compiles no function that makes a closure. So `group:where(function(other) ... end)` becomes
//! a function of its own, and the locals that it reads are passed to it.

use full_moon::ast::{self, Call, Expression, FunctionArgs, Parameter, Prefix, Suffix, Var};
use full_moon::visitors::{Visit, Visitor};

use super::edits::{end, name, start};
use super::scopes::Scopes;

/// As many as `filters.where_lifted` passes on.
const MOST_CAPTURED: usize = 6;

/// Places are bytes of the script.
pub struct Lift {
    /// From the colon to the closing bracket.
    pub call: [usize; 2],
    pub function: [usize; 2],
    pub after_parameter: usize,
    pub line: usize,
    pub captured: Vec<String>,
}

impl Lift {
    /// To follow a first argument: `, a, b`.
    pub fn captured_list(&self) -> String {
        self.captured.iter().map(|local| format!(", {local}")).collect()
    }
}

/// The names that some code reads and assigns, whoever declared them.
#[derive(Default)]
pub struct Names {
    pub read: Vec<String>,
    pub assigned: Vec<String>,
    functions: usize,
}

impl Names {
    pub fn of(code: &impl Visit) -> Self {
        let mut names = Self::default();
        code.visit(&mut names);
        names
    }
}

impl Visitor for Names {
    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(token) = prefix {
            self.read.push(name(token));
        }
    }

    fn visit_var(&mut self, variable: &Var) {
        if let Var::Name(token) = variable {
            self.read.push(name(token));
        }
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for target in assignment.variables() {
            if let Var::Name(token) = target {
                self.assigned.push(name(token));
            }
        }
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        if function.name().names().len() == 1 && function.name().method_name().is_none() {
            self.assigned.extend(function.name().names().iter().map(name));
        }
    }

    fn visit_function_body(&mut self, _: &ast::FunctionBody) {
        self.functions += 1;
    }
}

/// `assigned` holds every name that the script assigns: only a local that never changes can be copied.
pub fn lift(suffix: &Suffix, scopes: &Scopes, assigned: &[String]) -> Option<Lift> {
    let Suffix::Call(Call::MethodCall(call)) = suffix else { return None };
    let FunctionArgs::Parentheses { arguments, .. } = call.args() else { return None };
    let [Expression::Function(function)] = arguments.iter().collect::<Vec<_>>()[..] else { return None };
    let [Parameter::Name(member)] = function.body().parameters().iter().collect::<Vec<_>>()[..] else {
        return None;
    };
    let names = Names::of(function.body().block());
    let mut captured: Vec<String> = names
        .read
        .iter()
        .filter(|read| **read != name(member) && scopes.owner(read).is_some())
        .cloned()
        .collect();
    captured.sort();
    captured.dedup();
    let can_be_lifted = name(call.name()) == "where"
        && scopes.depth() > 0
        && names.functions == 0
        && captured.len() <= MOST_CAPTURED
        && !names.read.iter().any(|read| read == "require")
        && !captured.iter().any(|local| assigned.contains(local));
    can_be_lifted.then(|| Lift {
        call: [start(suffix), end(suffix)],
        function: [start(&**function), end(&**function)],
        after_parameter: end(member),
        line: function.function_token().token().start_position().line(),
        captured,
    })
}
