// Signed distances from `p` to simple figures: negative inside. `min` joins two, `max` overlaps them.

fn disc(p: vec2f, centre: vec2f, radius: f32) -> f32 {
    return distance(p, centre) - radius;
}

// Exact only near the outline, which is all that drawing needs.
fn oval(p: vec2f, centre: vec2f, radii: vec2f) -> f32 {
    let q = (p - centre) / radii;
    let reach = max(length(q), 1e-4);
    return (reach - 1.0) * reach / max(length(q / radii), 1e-4);
}

fn rounded_square(p: vec2f, half: f32, corner: f32) -> f32 {
    let q = abs(p) - half + corner;
    return length(max(q, vec2f(0.0))) + min(max(q.x, q.y), 0.0) - corner;
}

// A stroke from `a` to `b` whose radius changes along the way.
fn limb(p: vec2f, a: vec2f, b: vec2f, radius_a: f32, radius_b: f32) -> f32 {
    let along = saturate(dot(p - a, b - a) / dot(b - a, b - a));
    return distance(p, mix(a, b, along)) - mix(radius_a, radius_b, along);
}

fn is_right_of(p: vec2f, a: vec2f, b: vec2f) -> bool {
    return (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x);
}

fn trigon(p: vec2f, a: vec2f, b: vec2f, c: vec2f) -> f32 {
    let to_sides = min(limb(p, a, b, 0.0, 0.0), min(limb(p, b, c, 0.0, 0.0), limb(p, c, a, 0.0, 0.0)));
    let side = is_right_of(p, a, b);
    let inside = side == is_right_of(p, b, c) && side == is_right_of(p, c, a);
    return select(to_sides, -to_sides, inside);
}

// Joins two figures with a fillet about `softness` wide.
fn blend(a: f32, b: f32, softness: f32) -> f32 {
    let overlap = max(softness - abs(a - b), 0.0) / softness;
    return min(a, b) - overlap * overlap * softness / 4.0;
}

fn rotate(p: vec2f, angle: f32) -> vec2f {
    let turn = vec2f(cos(angle), sin(angle));
    return vec2f(p.x * turn.x - p.y * turn.y, p.x * turn.y + p.y * turn.x);
}

// Folds the plane into half of one of `count` wedges, the first of which lies along the x axis.
fn kaleidoscope(p: vec2f, count: f32) -> vec2f {
    let wedge = 6.2831853 / count;
    let q = rotate(p, -wedge * round(atan2(p.y, p.x + 1e-6) / wedge));
    return vec2f(q.x, abs(q.y));
}
