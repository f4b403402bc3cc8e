//! Small pieces that several panels use.

mod app_icon;
mod code;
mod color_scale;
mod control;
mod date_marks;
mod figure;
mod icon;
mod layout;
mod modal;
mod picker;
mod plot_area;
mod report;
mod screenshot;
mod species_picker;
mod table_grid;
mod value;

pub use app_icon::app_icon;
pub use code::{
    CodeEditor, LineMarks, LineNote, Token, Vocabulary, code_pieces, highlighted, is_name_letter, tokens,
};
pub use color_scale::color_scale;
pub use control::{Control, take_shortcut};
pub use date_marks::date_in_words;
pub use figure::{paint_dashes, show_figure, show_printed_figure};
pub use icon::Icon;
pub use layout::{caption, header, hint, labelled, page, primary_button, prose, row, section};
pub use modal::{buttons, confirm, modal};
pub use picker::picker;
pub use report::report_text;
pub use screenshot::Screenshot;
pub use species_picker::species_picker;
pub use table_grid::table_grid;
pub use value::{Constraints, text_field, value_editor};
