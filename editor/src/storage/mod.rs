//! What the editor reads and writes itself: texts, tables, scores, and work to recover after a crash.

mod data_copy;
mod folders;
mod json;
mod recovery;
mod scores;
mod table;
mod text_file;

pub use data_copy::{copy_into, name_in};
pub use folders::{Folders, file_stem};
pub use json::write_json;
pub use recovery::{Recovery, UnsavedWork};
pub use scores::{Score, Scores};
pub use table::{number_cell, table};
pub use text_file::{is_bulky, read_text, write_text};
