//! Distances over the surface of the earth.

/// WGS 84's, in metres.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

/// Between two longitudes and latitudes, by Lambert's formula. It errs by a few parts in a million.
pub fn metres_between(from: [f64; 2], to: [f64; 2]) -> f64 {
    let reduced = |latitude: f64| libm::atan((1.0 - FLATTENING) * libm::tan(latitude.to_radians()));
    let sine_squared = |angle: f64| libm::sin(angle) * libm::sin(angle);
    let (first, second) = (reduced(from[1]), reduced(to[1]));
    let (middle, half_rise) = (sine_squared((first + second) / 2.0), sine_squared((second - first) / 2.0));

    let half_turn = sine_squared((to[0] - from[0]).to_radians() / 2.0);
    let haversine = (half_rise + libm::cos(first) * libm::cos(second) * half_turn).min(1.0);
    let angle = 2.0 * libm::asin(haversine.sqrt());
    if haversine == 0.0 || haversine == 1.0 {
        return RADIUS * angle * (1.0 - FLATTENING / 2.0);
    }

    let along = (angle - libm::sin(angle)) * middle * (1.0 - half_rise) / (1.0 - haversine);
    let across = (angle + libm::sin(angle)) * (1.0 - middle) * half_rise / haversine;
    RADIUS * (angle - FLATTENING / 2.0 * (along + across))
}
