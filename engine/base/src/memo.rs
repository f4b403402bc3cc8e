//! The latest answers of costly functions of numbers.
//!
//! Where states are few, a model asks for the same again and again, as in `0.8 ^ mutations`.

const SLOT_BITS: u32 = 6;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: [u64; 2],
    answer: f64,
}

/// It serves one function. A second number can stand for which of several that is.
#[derive(Clone, Debug)]
pub struct Memo([Entry; 1 << SLOT_BITS]);

impl Default for Memo {
    fn default() -> Self {
        // Any function of two NaNs gives NaN.
        Self([Entry { key: [f64::NAN.to_bits(); 2], answer: f64::NAN }; 1 << SLOT_BITS])
    }
}

impl Memo {
    #[inline(always)]
    pub fn answer(&mut self, key: [u64; 2], work_out: impl FnOnce() -> f64) -> f64 {
        let mixed =
            (key[0] ^ key[0] >> 32).wrapping_add(key[1].rotate_left(20)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &mut self.0[(mixed >> (u64::BITS - SLOT_BITS)) as usize];
        if (entry.key[0] ^ key[0]) | (entry.key[1] ^ key[1]) != 0 {
            *entry = Entry { key, answer: work_out() };
        }
        entry.answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_the_function_would_and_seldom_asks_twice() {
        let (mut memo, mut calls) = (Memo::default(), 0);
        for round in 0..10_000 {
            let [a, b] = [f64::from(round / 500), f64::from(round % 2)];
            let power = || {
                calls += 1;
                a.powf(b)
            };
            assert_eq!(memo.answer([a, b].map(f64::to_bits), power), a.powf(b));
        }
        assert!(calls < 1000, "{calls}");
    }
}
