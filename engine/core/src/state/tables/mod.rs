//! Results as tables, alike for the command, sweeps and the editor.

mod agents;
mod layers;
mod records;
mod time;
mod values;

pub use agents::AgentTable;
pub use layers::LayerTable;
pub use records::RecordTable;
pub use time::TimeColumns;
pub use values::Values;
