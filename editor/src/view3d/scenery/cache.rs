//! What has been generated, kept for a while after it goes out of sight.

use std::collections::HashMap;
use std::hash::Hash;

/// How long an entry stays after its last use.
const FRAMES_KEPT: u64 = 120;

pub struct Cache<K, V> {
    pub entries: HashMap<K, (V, u64)>,
    frames: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), frames: 0 }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    pub fn begin_frame(&mut self) {
        self.frames += 1;
        self.entries.retain(|_, (_, used)| *used + FRAMES_KEPT > self.frames);
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let (value, used) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *used = self.frames;
        value
    }
}
