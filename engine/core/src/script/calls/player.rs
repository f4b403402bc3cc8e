//! What passes between a model and its player: keys, the log, the display and looks.

use std::fmt::Write;

use crate::base::{Error, Result, Row, Value, words};
use crate::schema::{Color, Keys, Shown, parse_color};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::{Appearance, Host, Queue};
use crate::script::shared::Mode;
use crate::space::{NOBODY, Occupants};
use crate::world::LogEntry;

/// Things in one display. More would not fit any screen.
const MOST_SHOWN: usize = 4000;

lua_calls!(
    /// `keys` is a set of them, whose bits all fit a number.
    fn key_held(_: &mut Host, world_ref: &mut WorldRef, keys: f64) -> Result<f64> {
        Ok(world_ref.read()?.keyboard.held().meets(Keys(keys as u64)).into())
    }

    fn key_pressed(_: &mut Host, world_ref: &mut WorldRef, keys: f64) -> Result<f64> {
        Ok(world_ref.read()?.keyboard.pressed.meets(Keys(keys as u64)).into())
    }

    fn key_named(_: &mut Host, world_ref: &mut WorldRef, name: &[u8]) -> Result<f64> {
        world_ref.read()?.blueprint.key_named(&String::from_utf8_lossy(name)).map(|keys| keys.0 as f64)
    }

    fn await_key(_: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        world_ref.write("wait for a key")?.keyboard.is_awaited = true;
        Ok(0.0)
    }

    /// Writes "wolf #3 TEXT sheep #9". Either agent may be nobody.
    fn log(host: &mut Host, world_ref: &mut WorldRef, subject: Row, object: Row, text: &[u8]) -> Result<f64> {
        host.burn(400 + text.len())?;
        host.logged_bytes += 2 * size_of::<LogEntry>() + text.len();
        super::memory::require_within(host, host.logged_bytes, "the lines logged in this tick")?;
        let world = world_ref.read()?;
        let id = |row: Row| if row == NOBODY { 0 } else { world.agents.id(row) };
        let species = |row: Row| &world.blueprint.species[world.agents.species(row)].name;
        let mut line = String::new();
        if subject != NOBODY {
            write!(line, "{} #{} ", species(subject), id(subject)).ok();
        }
        line += &String::from_utf8_lossy(text);
        if object != NOBODY {
            write!(line, " {} #{}", species(object), id(object)).ok();
        }
        let text = words::printable(&line).into();
        let entry = LogEntry { tick: world.tick, text, agents: [id(subject), id(object)] };
        if host.shared.mode == Mode::Simultaneous {
            host.logged.push((host.turn_order(Some(world)), entry));
        } else {
            world_ref.write("write to the log")?.event_log.write(entry);
        }
        Ok(0.0)
    }

    /// A colour as one number, with red highest.
    fn color_named(_: &mut Host, _: &mut WorldRef, text: &[u8]) -> Result<f64> {
        let [red, green, blue] = parse_color(&String::from_utf8_lossy(text))?;
        Ok(u32::from_be_bytes([0, red, green, blue]).into())
    }

    /// Each part is negative if it is missing.
    fn add_appearance(
        host: &mut Host,
        _: &mut WorldRef,
        color: f64,
        shade: f64,
        size: f64,
        figure: f64,
    ) -> Result<f64> {
        let given = |number: f64| (number >= 0.0).then_some(number);
        let figure = given(figure).map(|figure| figure as usize);
        host.appearances.push(Appearance {
            color: unpack_color(color),
            shade: given(shade),
            size: given(size),
            figure,
        });
        Ok(0.0)
    }

    /// Each of these three takes two values from the stack.
    fn show_text(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        show_labelled(host, |label, value| Shown::Text { label, value })
    }

    fn show_banner(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        show_labelled(host, |title, text| Shown::Banner { title, text })
    }

    fn show_gauge(host: &mut Host, _: &mut WorldRef, value: f64, most: f64, color: f64) -> Result<f64> {
        show_labelled(host, |label, _| Shown::Gauge { label, value, most, color: unpack_color(color) })
    }

    /// Takes a label and a list from the stack.
    fn show_bars(host: &mut Host, _: &mut WorldRef, most: f64, color: f64) -> Result<f64> {
        let values = match host.stack.pop() {
            Some(Value::List(items)) => items.iter().map(Value::number).collect(),
            _ => None,
        };
        let values = values.ok_or_else(|| Error::new("`show_bars` needs a list of numbers"))?;
        host.stack.push(Value::Nil);
        show_labelled(host, |label, _| Shown::Bars { label, values, most, color: unpack_color(color) })
    }

    fn show_radar(host: &mut Host, _: &mut WorldRef, x: f64, y: f64, range: f64, facing: f64) -> Result<f64> {
        display(
            host,
            Shown::Radar { center: super::finite("a position", x, y, 0.0)?.truncate().into(), range, facing },
        )
    }

    fn show_blip(host: &mut Host, _: &mut WorldRef, x: f64, y: f64, color: f64, size: f64) -> Result<f64> {
        let place = super::finite("a position", x, y, 0.0)?.truncate().into();
        display(host, Shown::Blip { place, color: unpack_color(color).unwrap_or_default(), size })
    }

    fn show_scores(host: &mut Host, _: &mut WorldRef, given: u32, score: f64) -> Result<f64> {
        display(host, Shown::Scores { new: (given != 0 && score.is_finite()).then_some(score) })
    }

    fn loop_sound(host: &mut Host, _: &mut WorldRef, sound: u32, volume: f64, pitch: f64) -> Result<f64> {
        display(
            host,
            Shown::Loop { sound: sound as usize, volume: volume.min(1.0), pitch: pitch.clamp(0.25, 4.0) },
        )
    }
);

fn unpack_color(color: f64) -> Option<Color> {
    let [_, red, green, blue] = (color as u32).to_be_bytes();
    (color >= 0.0).then_some([red, green, blue])
}

fn show_labelled(host: &mut Host, make: impl FnOnce(String, Option<String>) -> Shown) -> Result<f64> {
    let mut text = || match host.stack.pop() {
        Some(Value::Number(number)) => Some(words::rounded(number)),
        None | Some(Value::Nil) => None,
        Some(other) => Some(words::printable(&other.to_string())),
    };
    let (second, first) = (text(), text());
    display(host, make(first.unwrap_or_default(), second))
}

fn display(host: &mut Host, shown: Shown) -> Result<f64> {
    if !matches!(host.queue, Queue::Display(_)) {
        return Err(Error::new(
            "only a `display` function can show something on the screen, or loop a sound",
        )
        .note("keep what is to be shown in a field, and show it from display = function() ... end"));
    }
    if host.shown.len() < MOST_SHOWN {
        host.shown.push(shown);
    }
    Ok(0.0)
}
