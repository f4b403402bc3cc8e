//! A text editor for Lua and YAML.

mod editor;
mod gutter;
mod help;
mod highlight;
mod keys;
mod line_cost;
mod nesting;
mod tokens;
mod typing;
mod vocabulary;

pub use editor::CodeEditor;
pub use gutter::{LineMarks, LineNote};
pub use highlight::highlighted;
pub use tokens::{Token, code_pieces, is_name_letter, tokens};
pub use vocabulary::Vocabulary;
