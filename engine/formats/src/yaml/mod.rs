//! YAML: a tree that remembers its lines, a cursor into it, and edits that keep comments.

mod document;
mod edit;
mod tree;

pub use document::{At, Document};
pub use edit::{edit, flow, read, scalar, set_all, written};
pub use tree::{Content, Node, Origin, parse};
