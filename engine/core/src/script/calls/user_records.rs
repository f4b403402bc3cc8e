//! `world.record`

use smol_str::{SmolStr, format_smolstr};

use crate::base::{Error, Result, Value, words};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::shared::Mode;
use crate::world::{RecordCell, UserRecord};

lua_calls!(
    /// Takes the row from the stack, as a map.
    fn add_record(host: &mut Host, world_ref: &mut WorldRef, table: &[u8]) -> Result<f64> {
        let Some(Value::Map(parts)) = host.stack.pop() else { return Ok(0.0) };
        let table = String::from_utf8_lossy(table);
        if !UserRecord::is_fit_name(&table) {
            return Err(Error::new(format!(
                "a table of records cannot be called `{}`",
                words::printable(&table)
            ))
            .note("it names a file, so use up to 60 letters, digits, _ and -"));
        }
        let world = world_ref.read()?;
        let cells = cells(&parts, world.geometry().dimensions());
        let record = UserRecord { table: table.into(), tick: world.tick, cells };

        host.burn(record.bytes())?;
        host.logged_bytes += record.bytes();
        super::memory::require_within(host, host.logged_bytes, "the records of this tick")?;
        if host.shared.mode == Mode::Simultaneous {
            host.recorded.push((host.turn_order(Some(world)), record));
        } else {
            world_ref.write("add a record")?.user_records.all.push(record);
        }
        Ok(0.0)
    }
);

/// A vec has a cell for each of the world's axes.
fn cells(parts: &[(Value, Value)], dimensions: usize) -> Vec<(SmolStr, RecordCell)> {
    let mut cells = Vec::with_capacity(parts.len());
    for (name, value) in parts {
        let Value::Text(name) = name else { continue };
        let cell = match value {
            Value::Number(number) => RecordCell::Number(*number),
            Value::Boolean(truth) => RecordCell::Boolean(*truth),
            Value::Text(text) => RecordCell::Text(text.clone()),
            Value::Agent(agent) => RecordCell::Agent(agent.id),
            Value::Vec(vector) => {
                let count = if vector.z == 0.0 { dimensions.max(2) } else { 3 };
                let axes = ["x", "y", "z"].into_iter().zip(vector.to_array()).take(count);
                cells.extend(
                    axes.map(|(axis, part)| (format_smolstr!("{name}.{axis}"), RecordCell::Number(part))),
                );
                continue;
            }
            _ => continue,
        };
        cells.push((name.clone(), cell));
    }
    cells
}
