// What every shader knows about the frame being drawn. In the world, y points down.

struct Frame {
    // The place in the middle of the view, and the view's size in pixels.
    centre: vec2f,
    pixels: vec2f,
    pixels_per_unit: f32,
    pixels_per_point: f32,
    // How far the transition between two ticks has come, from 0 to 1.
    progress: f32,
    linear_target: u32,
    // Radians that the world is turned clockwise.
    angle: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// The corners of the unit square, as a triangle strip.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u));
}

fn rotate(way: vec2f, angle: f32) -> vec2f {
    return vec2f(way.x * cos(angle) - way.y * sin(angle), way.x * sin(angle) + way.y * cos(angle));
}

// Pixels are counted from the middle of the view.
fn world_to_pixel(place: vec2f) -> vec2f {
    return rotate(place - frame.centre, frame.angle) * frame.pixels_per_unit;
}

fn pixel_to_clip(pixel: vec2f) -> vec4f {
    return vec4f(pixel / frame.pixels * vec2f(2.0, -2.0), 0.0, 1.0);
}

// Colours are sRGB throughout, as in egui, unless the target does the encoding itself.
fn output(color: vec3f, alpha: f32) -> vec4f {
    if frame.linear_target != 0u {
        return vec4f(pow(color, vec3f(2.2)) * alpha, alpha);
    }
    return vec4f(color * alpha, alpha);
}

fn lightness(color: vec3f) -> f32 {
    return dot(color, vec3f(0.299, 0.587, 0.114));
}
