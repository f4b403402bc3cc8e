//! Lua that is typed at a running world, and the variables that it keeps from line to line.
//!
//! A line is recorded with the variables that it names written in before it, so a replay needs nothing else.

use super::{Command, Session};
use crate::base::Result;

impl Session {
    /// Runs a line or more of Lua against the world, and gives what it prints, or its value. Only
    /// code that changes the world is recorded.
    ///
    /// A last line such as `n = 5` or `function f() ... end` makes a variable for later calls. One that holds a
    /// group or a function is worked out afresh at each use.
    pub fn console(&mut self, code: &str) -> Result<Vec<String>> {
        self.require_whole()?;
        let (before, last) = code.trim_end().rsplit_once('\n').unwrap_or(("", code));
        let Some((name, value)) = definition(last) else { return self.run_typed(code) };
        let evaluation = format!("{before}\nreturn {value}");
        let lines = self.run_typed(&evaluation)?;
        let kept = match self.compiled.scripts.console_value.take() {
            Some(literal) => format!("local {name} = {literal}"),
            None if value.starts_with("function") && !last.contains("= function") => {
                format!("local function {name}{}", &value["function".len()..])
            }
            None => format!("local {name} = (function() {}\nend)()", self.with_variables(&evaluation)),
        };
        self.variables.shift_remove(name);
        self.variables.insert(name.to_owned(), kept);
        Ok(lines)
    }

    fn run_typed(&mut self, code: &str) -> Result<Vec<String>> {
        let code = self.with_variables(code);
        if let Some(lines) = self.compiled.scripts.ask(&self.world, &code)? {
            return Ok(lines);
        }
        self.command(Command::Lua { code })?;
        Ok(self.compiled.scripts.take_console_lines())
    }

    /// Code after the declarations of the variables that it needs.
    fn with_variables(&self, code: &str) -> String {
        self.variables.iter().rev().fold(code.to_owned(), |code, (name, declaration)| {
            if code.split(|letter| !is_in_a_name(letter)).any(|word| word == name) {
                format!("{declaration};\n{code}")
            } else {
                code
            }
        })
    }
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The name and the value of `[local] NAME = VALUE`, or of `[local] function NAME(...) ... end`.
fn definition(line: &str) -> Option<(&str, String)> {
    let line = line.trim();
    let line = line.strip_prefix("local ").unwrap_or(line).trim_start();
    let (name, value) = match line.strip_prefix("function ") {
        Some(rest) => rest.split_once('(').map(|(name, rest)| (name, format!("function({rest}")))?,
        None => line.split_once('=').map(|(name, value)| (name, value.trim().to_owned()))?,
    };
    let name = name.trim();
    let is_a_name = name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_in_a_name);
    // Otherwise it is a comparison, or several statements.
    let is_one_value = crate::script::is_an_expression(&value);
    (is_a_name && is_one_value).then_some((name, value))
}
