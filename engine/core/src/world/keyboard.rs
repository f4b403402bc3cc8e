//! The player's keys, as the next tick will see them.

use crate::schema::Keys;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keyboard {
    pub down: Keys,
    /// Those that went down since the last tick, even if they are up again.
    pub pressed: Keys,
    /// Whether a script has asked for a key before the next tick. Only a window waits.
    pub is_awaited: bool,
}

impl Keyboard {
    pub fn set(&mut self, keys: Keys, down: bool) {
        if down {
            self.down.0 |= keys.0;
            self.tap(keys);
        } else {
            self.down.0 &= !keys.0;
        }
    }

    pub fn tap(&mut self, keys: Keys) {
        self.pressed.0 |= keys.0;
        self.is_awaited = false;
    }

    /// A tap between two ticks counts as held for one.
    pub fn held(&self) -> Keys {
        Keys(self.down.0 | self.pressed.0)
    }
}
