//! Small pieces that several panels use.

mod app_icon;
mod chart;
mod code;
mod color_scale;
mod control;
mod icon;
mod layout;
mod line_cost;
mod lua;
mod modal;
mod picker;
mod report;
mod screenshot;
mod species_picker;
mod typing;
mod value;
mod yaml;

pub use app_icon::app_icon;
pub use chart::{LineChart, axis_hints, plain_plot, show_legend};
pub use code::CodeEditor;
pub use color_scale::color_scale;
pub use control::{Control, take_shortcut};
pub use icon::Icon;
pub use layout::{caption, header, hint, name_and_value, page, primary_button, prose, row, section};
pub use modal::{buttons, confirm, modal};
pub use picker::picker;
pub use report::report_text;
pub use screenshot::Screenshot;
pub use species_picker::species_picker;
pub use value::{Constraints, text_field, value_editor};
pub use yaml::parse_typed;
