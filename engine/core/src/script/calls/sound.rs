//! Raising sounds.

use super::finite;
use crate::base::{Error, Result};
use crate::schema::Heard;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::shared::Mode;
use crate::world::MOST_HEARD;

lua_calls!(
    fn sound_named(_: &mut Host, world_ref: &mut WorldRef, name: &[u8]) -> Result<f64> {
        let sounds = &world_ref.read()?.blueprint.sounds;
        let name = String::from_utf8_lossy(name);
        let Some(number) = sounds.iter().position(|sound| sound.name == name) else {
            return Err(Error::new(format!("there is no sound `{name}`"))
                .suggest(&name, sounds.iter().map(|sound| &sound.name))
                .note("a scenario adds one as sounds: { quack: duck.wav }"));
        };
        Ok(number as f64)
    }

    fn sound(
        host: &mut Host,
        world_ref: &mut WorldRef,
        sound: u32,
        placed: u32,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let heard = Heard {
            sound: sound as usize,
            place: Some(finite("a position", x, y, z)?.into()).filter(|_| placed != 0),
        };
        if host.shared.mode != Mode::Simultaneous {
            world_ref.write("raise a sound")?.hear(heard);
        } else if host.heard.len() < MOST_HEARD {
            host.heard.push(heard);
        }
        Ok(0.0)
    }
);
