//! The marks along a chart's axis.

/// The least round step, 1, 2 or 5 times a power of ten, that is at least `least`.
pub fn axis_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_the_next_round_number() {
        assert_eq!([1.0, 1.1, 2.0, 4.9, 5.1, 730.0].map(axis_step), [1.0, 2.0, 2.0, 5.0, 10.0, 1000.0]);
        assert_eq!(axis_step(0.3), 0.5);
    }
}
