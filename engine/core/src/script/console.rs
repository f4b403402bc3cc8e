//! Running what a user types at the console.

use super::rewrite::{Extra, Lifted, rewrite};
use super::shared::Mode;
use crate::base::{Error, Result, Source};

/// The code to run: an expression's value is printed. Lines before the last may set it up.
pub fn compile(typed: &str) -> Result<(String, Vec<Lifted>)> {
    let rewritten = |text: String| rewrite(&Source { name: "console".into(), text }, Extra::Nothing);
    let (before, last) = typed.trim_end().rsplit_once('\n').unwrap_or(("", typed));
    let rewritten =
        rewritten(format!("{before}\nprint({last}\n)")).or_else(|_| rewritten(typed.to_owned()))?;
    if let Some(error) = rewritten.global_assignment {
        return Err(error);
    }
    if !rewritten.requires.is_empty() {
        return Err(
            Error::new("the console cannot `require` a module").note("call it through a species' method")
        );
    }
    Ok((rewritten.code, rewritten.lifted))
}

/// Whether code failed only because it was not allowed to change the world.
pub fn wants_to_write(error: &Error) -> bool {
    error.message().starts_with(Mode::ReadOnly.refusal("").message())
}

pub fn is_an_expression(code: &str) -> bool {
    !code.is_empty()
        && rewrite(&Source { name: String::new(), text: format!("return ({code}\n)") }, Extra::Nothing)
            .is_ok()
}
