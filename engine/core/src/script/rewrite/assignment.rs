//! Guards on assignments: only what a callback made may be changed, and a removal from a table is noted.

use full_moon::ast::{self, BinOp, Expression, Index, Prefix, Suffix, Var};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::{Visit, Visitor};

use super::edits::{OURS, end, is_metamethod, name, start};
use super::{Rewriter, WEAK_MODE};

/// `holder.key` or `holder[key]`, as the left side of an assignment.
struct Target<'a> {
    holder: [usize; 2],
    index: &'a Index,
    /// What follows the holder in the call of `writable`.
    description: String,
}

impl Target<'_> {
    fn may_be_a_metamethod(&self) -> bool {
        !matches!(self.index, Index::Dot { name: key, .. } if !is_metamethod(key))
    }
}

impl Rewriter<'_> {
    pub(super) fn guard_assignment(&mut self, assignment: &ast::Assignment) {
        let statement = start(assignment.variables());
        // Whole statements go in before anything wraps the first target.
        for variable in assignment.variables() {
            if let Var::Name(token) = variable {
                self.guard_name(statement, token, Some(assignment));
            }
        }
        let targets: Vec<_> = assignment.variables().iter().map(|variable| self.target(variable)).collect();
        let values = assignment.expressions();
        let is_function = |value: &Expression| matches!(value, Expression::Function(_));
        let needs_values = values.len() < targets.len()
            || values.iter().any(may_be_nil_or_a_view)
            || values.iter().any(is_function) && targets.iter().flatten().any(Target::may_be_a_metamethod);
        let is_renamed = |target: &Target<'_>| matches!(target.index, Index::Dot { name: key, .. } if name(key) == WEAK_MODE);
        if needs_values && targets.iter().any(Option::is_some) && !targets.iter().flatten().any(is_renamed) {
            return self.assign_through_locals(assignment, &targets);
        }
        self.guard_after_calls(assignment, &targets);
        for Target { holder: [from, to], index, description } in targets.into_iter().flatten() {
            self.edits.wrap(from, to, "writable", &description);
            if let Index::Brackets { expression, .. } = index {
                self.edits.wrap(start(expression), end(expression), "key", "");
            }
        }
    }

    /// A call may have a table watched between the guard on one of its items and the change. So that is told of again.
    fn guard_after_calls(&mut self, assignment: &ast::Assignment, targets: &[Option<Target<'_>>]) {
        let is_item = |target: &Target<'_>| matches!(target.index, Index::Brackets { .. });
        let Some(last) = assignment.expressions().iter().last() else { return };
        if !targets.iter().flatten().any(is_item)
            || matches!(last, Expression::Function(_))
            || !makes_a_call(assignment)
        {
            return;
        }
        let holder = match targets {
            [Some(Target { holder: [from, to], .. })] => &self.text[*from..*to],
            _ => "",
        };
        let known = if self.scopes.owner(holder).is_some() { holder } else { "nil" };
        self.edits.wrap(start(last), end(last), "about_to_store", &format!(", {known}"));
    }

    /// A local may be assigned from an inner function only if both belong to the same callback.
    pub(super) fn guard_name(
        &mut self,
        statement: usize,
        token: &TokenReference,
        assignment: Option<&ast::Assignment>,
    ) {
        let name = name(token);
        match self.scopes.owner(&name) {
            None => self.guard_global(statement, token, assignment),
            Some(owner) if owner < self.scopes.depth() => {
                self.captured_scopes.insert((self.functions[owner], owner));
                let check = format!(" {OURS}assign({OURS}made_while_loading{owner}, \"{name}\"); ");
                self.edits.open(statement, check);
            }
            Some(_) => {}
        }
    }

    fn target<'a>(&self, variable: &'a Var) -> Option<Target<'a>> {
        let Var::Expression(target) = variable else { return None };
        let mut suffixes: Vec<&Suffix> = target.suffixes().collect();
        let Some(Suffix::Index(index)) = suffixes.pop() else { return None };
        let holder = [start(target.prefix()), suffixes.last().map_or_else(|| end(target.prefix()), end)];

        let mut description = self.name_argument(holder);
        if let (Prefix::Name(_), [], Index::Dot { name: key, .. }) = (target.prefix(), &suffixes[..], index)
            && self.scopes.depth() == 0
        {
            description += &format!(", \"{}\"", name(key));
        }
        Some(Target { holder, index, description })
    }

    /// Turns `a.b, c[d] = x, y` into `do local h0, h1, k1, v0, v1 = a, c, d, x, y; h0.b, h1[k1] = v0, v1 end`,
    /// so that a guard can see a value together with its holder.
    fn assign_through_locals(&mut self, assignment: &ast::Assignment, targets: &[Option<Target<'_>>]) {
        let guard = if targets.len() > 1 { "stored_with_others" } else { "stored" };
        let (mut locals, mut places, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (variable, target)) in assignment.variables().iter().zip(targets).enumerate() {
            let [holder, key, value] = ["holder", "key", "value"].map(|part| format!("{OURS}{part}{number}"));
            locals.push(holder.clone());
            let Some(Target { index, description, .. }) = target else {
                self.edits.replace(variable, "nil");
                places.push(self.text[start(variable)..end(variable)].to_owned());
                values.push(value);
                continue;
            };
            let writable = format!("{OURS}writable({holder}{description})");
            let mut stored = format!("{OURS}{guard}({holder}, {value})");
            if let Index::Brackets { brackets, .. } = index {
                let (opening, closing) = brackets.tokens();
                self.edits.replace(opening, ",");
                self.edits.replace(closing, "");
                places.push(format!("{writable}[{OURS}key({key})]"));
                stored = format!("{OURS}under({key}, {stored})");
                locals.push(key);
            } else if let Index::Dot { name: key, .. } = index {
                self.edits.replace(index, "");
                places.push(format!("{writable}.{}", name(key)));
                if is_metamethod(key) {
                    stored = format!("{OURS}under(\"{}\", {stored})", name(key));
                }
            }
            values.push(stored);
        }
        locals.extend((0..targets.len()).map(|number| format!("{OURS}value{number}")));

        self.edits.open(start(assignment.variables()), format!(" do local {} = ", locals.join(", ")));
        self.edits.replace(assignment.equal_token(), ",");
        let ending = format!("; {} = {} end ", places.join(", "), values.join(", "));
        self.edits.close(end(assignment.expressions()), ending);
    }
}

fn makes_a_call(assignment: &ast::Assignment) -> bool {
    struct Finder(bool);
    impl Visitor for Finder {
        fn visit_call(&mut self, _: &ast::Call) {
            self.0 = true;
        }
    }
    let mut finder = Finder(false);
    assignment.visit(&mut finder);
    finder.0
}

/// An operator on a script's own objects could give anything, but such a result is never relied on to be nil.
fn may_be_nil_or_a_view(value: &Expression) -> bool {
    match value {
        Expression::Parentheses { expression, .. } => may_be_nil_or_a_view(expression),
        Expression::BinaryOperator { binop, .. } => matches!(binop, BinOp::And(_) | BinOp::Or(_)),
        Expression::Symbol(token) => !["true", "false"].contains(&name(token).as_str()),
        Expression::UnaryOperator { .. }
        | Expression::Function(_)
        | Expression::TableConstructor(_)
        | Expression::Number(_)
        | Expression::String(_) => false,
        _ => true,
    }
}
