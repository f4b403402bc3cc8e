// The agents: one quad each, on which a shape is painted from its distances.

// Widths in points. Nobody is drawn smaller than the first; between the others, dots become art.
const SMALLEST = 2.5;
const ALL_DOT = 11.0;
const ALL_ART = 14.0;

const INK = vec3f(0.13, 0.12, 0.14);
const PAPER = vec3f(0.97, 0.96, 0.92);

struct Instance {
    // Each holds the value at the start of the glide, then at its end.
    @location(0) position: vec4f,
    @location(1) angle: vec2f,
    @location(2) size: vec2f,
    @location(3) color_and_shape: vec4u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // The place within the shape, which spans -1..1.
    @location(0) p: vec2f,
    @location(1) @interpolate(flat, either) color: vec3f,
    @location(2) @interpolate(flat, either) shape: u32,
    // In pixels.
    @location(3) @interpolate(flat, either) radius: f32,
    @location(4) @interpolate(flat, either) outline: f32,
    // 0 for a dot, 1 for the full art.
    @location(5) @interpolate(flat, either) detail: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, in: Instance) -> Varyings {
    let shape = in.color_and_shape.w;
    let full_size = max(max(in.size.x, in.size.y), 1e-20);
    let grown = mix(in.size.x, in.size.y, frame.progress) / full_size;
    let points = max(full_size * frame.pixels_per_unit / frame.pixels_per_point, SMALLEST);
    let radius = max(grown * points * frame.pixels_per_point / 2.0, 1e-3);
    // On a speck, an outline would drown the colour.
    let outline = clamp(0.05 * radius, 0.8 * smoothstep(2.0, 4.5, radius), 3.0 * frame.pixels_per_point);

    // The newborn grow from nothing, and the dead shrink to it.
    let reach = select(0.0, radius + outline + 0.5, grown > 0.01);
    let corner = (quad_corner(index) * 2.0 - 1.0) * reach;
    let centre = mix(in.position.xy, in.position.zw, frame.progress);
    let place = centre + oriented(corner, shape, in.angle) / frame.pixels_per_unit;

    let color = vec3f(in.color_and_shape.xyz) / 255.0;
    let detail = smoothstep(ALL_DOT, ALL_ART, points);
    return Varyings(world_to_clip(place), corner / radius, color, shape, radius, outline, detail);
}

fn oriented(corner: vec2f, shape: u32, angles: vec2f) -> vec2f {
    let angle = mix(angles.x, angles.y, frame.progress);
    switch shape {
        case SHEEP, WOLF: { return corner * vec2f(sign(cos(angles.y)), 1.0); }
        // A fish that swims left is mirrored, so as not to be belly up.
        case FISH: { return rotate(corner * vec2f(1.0, select(1.0, -1.0, cos(angle) < 0.0)), angle); }
        case BIRD, BUG, TRIANGLE: { return rotate(corner, angle); }
        default: { return corner; }
    }
}

// How much of the pixel lies inside a figure that is this many pixels away.
fn coverage(pixels: f32) -> f32 {
    return saturate(0.5 - pixels);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var body = NOTHING;
    var color = in.color;
    if in.detail < 1.0 {
        body = token(in.shape, in.p);
    }
    if in.detail > 0.0 {
        let parts = art(in.shape, in.p);
        body = mix(body, parts.body, in.detail);
        color = mix(color, in.color * vec3f(0.78, 0.77, 0.8), in.detail * coverage(parts.shade * in.radius));
        color = mix(color, mix(in.color, PAPER, 0.55), in.detail * coverage(parts.pale * in.radius));
        color = mix(color, mix(INK, in.color, 0.12), in.detail * coverage(parts.ink * in.radius));
        color = mix(color, PAPER, in.detail * coverage(parts.glint * in.radius));
    }

    // The outline opposes the fill, so that one of the two stands out on any ground.
    let is_dark = lightness(in.color) < 0.3;
    let rim = select(mix(INK, in.color, 0.15), mix(PAPER, in.color, 0.2), is_dark);
    let rim_opacity = select(0.9, mix(0.45, 0.85, in.detail), is_dark);
    let inside = coverage(body * in.radius);
    let around = (coverage(body * in.radius - in.outline) - inside) * rim_opacity;
    let alpha = inside + around;
    return output((color * inside + rim * around) / max(alpha, 1e-4), alpha);
}
