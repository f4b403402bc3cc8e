//! Parsing a script, and what it must pass before our own parser may read it.

use full_moon::tokenizer::{Lexer, LexerResult, TokenType};

use crate::base::{Error, Result, Source};
use crate::script::failure;

const LONGEST_CHAIN: usize = 1000;

/// LuaJIT has the last word on syntax, and bounds how deeply a script nests.
pub fn check_syntax(source: &Source, text: &str) -> Result<()> {
    let lua = mlua::Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::new());
    let compiled = lua.and_then(|lua| {
        lua.load(text).set_name("=").set_mode(mlua::chunk::ChunkMode::Text).into_function().map(drop)
    });
    compiled.map_err(|error| failure::of_syntax(source, &error))
}

/// Refuses an expression so long that parsing it could overflow the stack.
pub fn check_chains(source: &Source, text: &str) -> Result<()> {
    let LexerResult::Ok(tokens) = Lexer::new(text, full_moon::LuaVersion::luajit()).collect() else {
        return Ok(());
    };
    // For each open bracket, the operators since its last comma or statement.
    let mut chains = vec![0];
    let mut after_operand = false;
    for token in tokens.iter().filter(|token| !token.token_type().is_trivia()) {
        let (start, end) = (token.start_position(), token.end_position());
        let word = text.get(start.bytes()..end.bytes()).unwrap_or_default();
        let is_name = matches!(token.token_type(), TokenType::Identifier { .. });
        let last = chains.len() - 1;
        match word {
            "(" | "{" | "[" | "function" | "if" | "do" => chains.push(0),
            ")" | "}" | "]" | "end" if last > 0 => drop(chains.pop()),
            "+" | "-" | "*" | "/" | "%" | "^" | ".." | "and" | "or" | "<" | ">" | "<=" | ">=" | "=="
            | "~=" => chains[last] += 1,
            "," | ";" | "=" | "return" | "then" | "until" => chains[last] = 0,
            _ if is_name && after_operand => chains[last] = 0,
            _ => {}
        }
        after_operand = is_name || word == ")";
        if chains.iter().sum::<usize>() > LONGEST_CHAIN {
            let error = Error::new(format!("this expression has more than {LONGEST_CHAIN} operators"));
            return Err(error
                .at(source.stretch(start.line(), start.character(), 1))
                .note("split it, or use a loop"));
        }
    }
    Ok(())
}

pub fn parse(source: &Source, text: &str) -> Result<full_moon::ast::Ast> {
    full_moon::parse_fallible(text, full_moon::LuaVersion::luajit()).into_result().map_err(|errors| {
        let (start, message) = (errors[0].range().0, errors[0].error_message());
        // LuaJIT takes a few forms that are not Lua 5.1, and that we could not check.
        failure::syntax_error(
            message.split(" (").next().unwrap_or_default(),
            source.stretch(start.line(), start.character(), 1),
        )
    })
}
