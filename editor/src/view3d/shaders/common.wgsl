// Light and air. Positions are counted from the eye, and colours are linear until `finish`.

struct Frame {
    to_clip: mat4x4f,
    to_shadow: mat4x4f,
    // The first two reach to the edges of the view. `right.w` is 1 if there are shadows.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    // The way to the sun, and how near it is to dusk, from 0 to 1.
    sun: vec4f,
    // The eye's place within the patterns' period, and the time in seconds.
    eye: vec4f,
    // The visibility, the lakes' level, the grass's range, and the eye's height above the ground.
    ranges: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var noise: texture_2d<f32>;
@group(0) @binding(2) var repeating: sampler;
@group(2) @binding(0) var shadows: texture_depth_2d;
@group(2) @binding(1) var comparing: sampler_comparison;

// `MeshInstance` and `Vertex` in meshes/.
struct MeshInstance {
    @location(0) offset_and_size: vec4f,
    @location(1) attitude_and_phase: vec4f,
    @location(2) color: vec4f,
    @location(3) motion: u32,
    @location(4) effort: f32,
}

struct Vertex {
    @location(5) position: vec3f,
    @location(6) normal: vec3f,
    @location(7) color: vec4f,
}

fn rotate(way: vec2f, angle: f32) -> vec2f {
    return vec2f(way.x * cos(angle) - way.y * sin(angle), way.x * sin(angle) + way.y * cos(angle));
}

// A square is near enough to sRGB's curve, and far cheaper.
fn linear(color: vec3f) -> vec3f {
    return color * color;
}

fn sunlight() -> vec3f {
    return mix(vec3f(1.3, 1.17, 0.92), vec3f(1.25, 0.62, 0.28), frame.sun.w);
}

fn lit(color: vec3f, normal: vec3f, sunniness: f32) -> vec3f {
    let sky = mix(vec3f(0.36, 0.44, 0.58), vec3f(0.25, 0.24, 0.38), frame.sun.w);
    let direct = saturate(dot(normal, frame.sun.xyz) * 0.9 + 0.16) * sunniness;
    return linear(color) * (sunlight() * direct + sky * (0.78 + 0.27 * normal.z));
}

// The air's own colour, looking one way.
fn air(way: vec3f) -> vec3f {
    let dusk = frame.sun.w;
    let towards = dot(way, frame.sun.xyz) * 0.5 + 0.5;
    let near = towards * towards * towards * towards;
    let horizon = mix(vec3f(0.56, 0.69, 0.82), mix(vec3f(0.52, 0.40, 0.52), vec3f(1.0, 0.54, 0.28), near), dusk);
    let zenith = mix(vec3f(0.09, 0.27, 0.70), vec3f(0.09, 0.14, 0.36), dusk);
    let low = 1.0 - saturate(way.z);
    let glow = near * near * near;
    return mix(zenith, horizon, low * low * low * mix(low, 1.0, dusk)) + sunlight() * (0.1 * glow + 0.2 * glow * glow * glow * glow);
}

// The colour of the haze before a place, and how much it hides.
fn haze(place: vec3f) -> vec4f {
    let share = length(place) / frame.ranges.x;
    return vec4f(air(normalize(place)), mix(1.0 - exp(-0.75 * share * sqrt(share)), 1.0, smoothstep(0.55, 0.98, share)));
}

fn finish(color: vec3f, haze: vec4f) -> vec4f {
    return vec4f(sqrt(mix(color, haze.rgb, haze.a)), 1.0);
}

// From 0 in shadow to 1 in the sun.
fn sunniness(place: vec3f) -> f32 {
    let seen = (frame.to_shadow * vec4f(place, 1.0)).xyz;
    let weight = frame.right.w * saturate(5.0 - 5.0 * length(seen.xy));
    if weight == 0.0 {
        return 1.0;
    }
    let at = seen.xy * vec2f(0.5, -0.5) + 0.5;
    let step = vec2f(0.00045, 0.00025);
    let sum = textureSampleCompareLevel(shadows, comparing, at + step, seen.z)
        + textureSampleCompareLevel(shadows, comparing, at - step, seen.z);
    return mix(1.0, sum / 2.0, 0.9 * weight);
}

// Differs evenly from pixel to pixel, from 0 to 1, so that things can fade with no sorting.
fn dither(pixel: vec2f) -> f32 {
    return fract(dot(floor(pixel), vec2f(0.7548777, 0.5698403))) * 0.99 + 0.005;
}
