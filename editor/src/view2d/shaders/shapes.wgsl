// The twelve shapes. Each fits within -1..1, with y down. Those that have a front face right.

const CIRCLE = 0u;
const SQUARE = 1u;
const TRIANGLE = 2u;
const DIAMOND = 3u;
const STAR = 4u;
const SHEEP = 5u;
const WOLF = 6u;
const BIRD = 7u;
const FISH = 8u;
const BUG = 9u;
const PLANT = 10u;
const PERSON = 11u;

const NOTHING = 9.0;

// Distances to the silhouette and to the patches painted inside it, in the order of painting.
struct Art {
    body: f32,
    shade: f32,
    pale: f32,
    ink: f32,
    glint: f32,
}

fn plain(body: f32) -> Art {
    return Art(body, NOTHING, NOTHING, NOTHING, NOTHING);
}

fn art(shape: u32, p: vec2f) -> Art {
    switch shape {
        case SHEEP: { return sheep(p); }
        case WOLF: { return wolf(p); }
        case BIRD: { return bird(p); }
        case FISH: { return fish(p); }
        case BUG: { return bug(p); }
        case PLANT: { return plant(p); }
        case PERSON: { return person(p); }
        default: { return plain(token(shape, p)); }
    }
}

// A geometric shape, or what stands for a creature that is too small to make out.
fn token(shape: u32, p: vec2f) -> f32 {
    switch shape {
        case CIRCLE: { return disc(p, vec2f(0.0), 0.88); }
        case SQUARE: { return rounded_square(p, 0.86, 0.2); }
        case TRIANGLE: { return trigon(p, vec2f(0.84, 0.0), vec2f(-0.7, 0.64), vec2f(-0.7, -0.64)) - 0.1; }
        case DIAMOND: { return rounded_square(rotate(p, 0.7853982), 0.7, 0.12); }
        case STAR: { return star(p); }
        case BIRD, FISH: { return dart(p); }
        default: { return disc(p, vec2f(0.0), 0.74); }
    }
}

fn star(p: vec2f) -> f32 {
    let q = kaleidoscope(vec2f(0.07 - p.y, p.x), 5.0);
    let ray = trigon(q, vec2f(0.9, 0.0), vec2f(-0.2, 0.48), vec2f(-0.2, -0.48));
    return ray - 0.07;
}

fn dart(p: vec2f) -> f32 {
    let q = vec2f(p.x, abs(p.y));
    return trigon(q, vec2f(0.88, 0.0), vec2f(-0.76, 0.58), vec2f(-0.36, -0.1)) - 0.1;
}

fn sheep(p: vec2f) -> Art {
    let fleece = (p - vec2f(-0.16, -0.02)) * vec2f(0.82, 1.0);
    let curls = disc(kaleidoscope(fleece, 9.0), vec2f(0.39, 0.0), 0.2);
    let wool = min(curls, length(fleece) - 0.42);
    let tuft = min(disc(p, vec2f(0.47, -0.47), 0.15), disc(p, vec2f(0.64, -0.47), 0.12));
    let face = limb(p, vec2f(0.58, -0.26), vec2f(0.74, 0.0), 0.22, 0.16);
    let ear = limb(p, vec2f(0.42, -0.28), vec2f(0.22, -0.14), 0.06, 0.085);
    let head = max(min(face, ear), -tuft);
    let hip = vec2f(abs(p.x + 0.15), p.y);
    let legs = limb(hip, vec2f(0.27, 0.4), vec2f(0.27, 0.74), 0.09, 0.075);

    let body = min(min(wool, tuft), min(head, legs));
    let underside = max(wool, -oval(p, vec2f(-0.08, -0.24), vec2f(0.86, 0.6)));
    let eye = disc(p, vec2f(0.66, -0.2), 0.05);
    return Art(body, underside, NOTHING, min(head, max(legs, -wool)), eye);
}

fn wolf(p: vec2f) -> Art {
    let trunk = limb(p, vec2f(-0.36, 0.06), vec2f(0.2, 0.06), 0.21, 0.28);
    let neck = limb(p, vec2f(0.24, 0.0), vec2f(0.44, -0.3), 0.27, 0.22);
    let snout = limb(p, vec2f(0.54, -0.31), vec2f(0.88, -0.23), 0.16, 0.07);
    let near_ear = trigon(p, vec2f(0.25, -0.4), vec2f(0.29, -0.8), vec2f(0.5, -0.46)) - 0.02;
    let far_ear = trigon(p, vec2f(0.42, -0.45), vec2f(0.53, -0.78), vec2f(0.62, -0.42)) - 0.02;
    let tail = min(
        limb(p, vec2f(-0.52, -0.03), vec2f(-0.77, 0.2), 0.08, 0.14),
        limb(p, vec2f(-0.77, 0.2), vec2f(-0.9, 0.5), 0.14, 0.02),
    );
    let foreleg = limb(p, vec2f(0.28, 0.2), vec2f(0.4, 0.74), 0.12, 0.07);
    let hind_leg = min(
        limb(p, vec2f(-0.35, 0.14), vec2f(-0.49, 0.5), 0.18, 0.075),
        limb(p, vec2f(-0.49, 0.5), vec2f(-0.47, 0.74), 0.075, 0.07),
    );
    let far_legs = min(
        limb(p, vec2f(0.14, 0.2), vec2f(0.12, 0.73), 0.1, 0.065),
        limb(p, vec2f(-0.28, 0.2), vec2f(-0.19, 0.73), 0.11, 0.065),
    );

    let front = blend(blend(trunk, neck, 0.08), snout, 0.06);
    let near = min(min(front, near_ear), min(tail, min(foreleg, hind_leg)));
    let far = min(far_ear, far_legs);
    let throat = oval(p, vec2f(0.72, 0.02), vec2f(0.36, 0.29));
    let tail_tip = disc(p, vec2f(-0.92, 0.52), 0.22);
    let nose = disc(p, vec2f(0.92, -0.27), 0.07);
    let eye = limb(p, vec2f(0.53, -0.39), vec2f(0.61, -0.36), 0.042, 0.022);
    return Art(min(near, far), max(far, -near), min(throat, tail_tip), nose, eye);
}

// A swallow, from above.
fn bird(p: vec2f) -> Art {
    let q = vec2f(p.x, abs(p.y));
    let trunk = limb(q, vec2f(0.5, 0.0), vec2f(-0.45, 0.0), 0.18, 0.08);
    let beak = limb(q, vec2f(0.62, 0.0), vec2f(0.9, 0.0), 0.09, 0.01);
    let wing = min(
        limb(q, vec2f(0.12, 0.1), vec2f(0.16, 0.42), 0.23, 0.18),
        limb(q, vec2f(0.16, 0.42), vec2f(-0.36, 0.92), 0.18, 0.02),
    );
    let tail = limb(q, vec2f(-0.42, 0.0), vec2f(-0.9, 0.24), 0.11, 0.02);

    let body = min(blend(trunk, wing, 0.08), min(beak, tail));
    let tips = min(0.5 - q.y + 0.35 * q.x, q.x + 0.52);
    return Art(body, tips, limb(q, vec2f(0.3, 0.0), vec2f(-0.2, 0.0), 0.07, 0.03), 0.69 - q.x, NOTHING);
}

fn fish(p: vec2f) -> Art {
    let trunk = blend(
        oval(p, vec2f(0.26, 0.0), vec2f(0.66, 0.42)),
        limb(p, vec2f(0.0), vec2f(-0.5, 0.0), 0.3, 0.07),
        0.06,
    );
    let q = vec2f(p.x, abs(p.y));
    let tail = trigon(q, vec2f(-0.42, 0.0), vec2f(-0.88, 0.42), vec2f(-0.74, -0.05)) - 0.04;
    let top_fin = trigon(p, vec2f(0.4, -0.36), vec2f(-0.1, -0.62), vec2f(-0.16, -0.2)) - 0.04;
    let low_fin = trigon(p, vec2f(0.25, 0.36), vec2f(-0.04, 0.55), vec2f(-0.05, 0.2)) - 0.04;

    let fins = min(tail, min(top_fin, low_fin));
    let gill = abs(disc(p, vec2f(0.78, 0.0), 0.46)) - 0.025;
    let belly = max(trunk, -oval(p, vec2f(0.2, -0.3), vec2f(1.0, 0.48)));
    let eye = disc(p, vec2f(0.6, -0.09), 0.08);
    return Art(min(trunk, fins), min(max(fins, -trunk), gill), belly, eye, disc(p, vec2f(0.62, -0.115), 0.025));
}

// A beetle, from above.
fn bug(p: vec2f) -> Art {
    let q = vec2f(p.x, abs(p.y));
    let shell = oval(q, vec2f(-0.18, 0.0), vec2f(0.62, 0.5));
    let head = disc(q, vec2f(0.46, 0.0), 0.26);
    let feeler = limb(q, vec2f(0.6, 0.1), vec2f(0.9, 0.3), 0.03, 0.04);
    let legs = min(
        limb(q, vec2f(0.1, 0.3), vec2f(0.38, 0.66), 0.055, 0.04),
        min(
            limb(q, vec2f(-0.16, 0.3), vec2f(-0.18, 0.78), 0.055, 0.04),
            limb(q, vec2f(-0.42, 0.3), vec2f(-0.72, 0.64), 0.055, 0.04),
        ),
    );

    let dark_parts = min(head, min(feeler, legs));
    let seam = max(q.y - 0.025, shell);
    let spots = min(disc(q, vec2f(0.04, 0.22), 0.1), disc(q, vec2f(-0.38, 0.23), 0.11));
    let eye = disc(q, vec2f(0.57, 0.11), 0.045);
    return Art(min(shell, dark_parts), spots, NOTHING, min(max(dark_parts, -shell), seam), eye);
}

fn leaf(p: vec2f, centre: vec2f, angle: f32, radius: f32) -> f32 {
    let q = abs(rotate(p - centre, -angle));
    return disc(q, vec2f(0.0, -0.6 * radius), radius);
}

fn plant(p: vec2f) -> Art {
    let q = vec2f(abs(p.x), p.y);
    let leaves = min(leaf(q, vec2f(0.44, 0.14), -0.62, 0.6), leaf(q, vec2f(0.0, -0.44), 1.5707963, 0.6));
    let stem = limb(q, vec2f(0.0, 0.84), vec2f(0.0, -0.5), 0.08, 0.015);
    let vein = limb(q, vec2f(0.0, 0.46), vec2f(0.56, 0.05), 0.05, 0.012);
    let stalks = min(stem, vein);
    return Art(min(leaves, stalks), stalks, NOTHING, NOTHING, NOTHING);
}

fn person(p: vec2f) -> Art {
    let q = vec2f(abs(p.x), p.y);
    let head = disc(q, vec2f(0.0, -0.64), 0.27);
    let trunk = limb(q, vec2f(0.0, -0.1), vec2f(0.0, 0.2), 0.25, 0.24);
    let arm = limb(q, vec2f(0.2, -0.2), vec2f(0.48, 0.22), 0.11, 0.09);
    let leg = limb(q, vec2f(0.12, 0.3), vec2f(0.19, 0.82), 0.125, 0.105);
    let body = min(min(head, blend(trunk, arm, 0.05)), leg);
    return Art(body, max(0.3 - q.y, q.x - 0.35), head, NOTHING, NOTHING);
}
