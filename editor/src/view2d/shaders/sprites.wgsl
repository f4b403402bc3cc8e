// The agents: one quad each, which is a dot from afar and a picture close up.

// Widths in points, as in the engine's raster.rs. Between the last two, dots become pictures.
const SMALLEST = 2.5;
const ALL_DOT = 9.0;
const ALL_PICTURE = 12.0;
const ATLAS_SIDE = 256.0;
const ATLAS_CAPACITY = 256u;

const FLIPS = 1u;
const ROTATES = 2u;
const TINTED = 4u;
const SQUARE = 8u;

@group(0) @binding(1) var figures: texture_2d_array<f32>;
@group(0) @binding(2) var smoothly: sampler;

struct Instance {
    // Each holds the value at the start of the transition, then at its end.
    @location(0) position: vec4f,
    @location(1) angle: vec2f,
    @location(2) size: vec2f,
    @location(3) color_and_style: vec4u,
    @location(4) figure: u32,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    // The place within the picture, which spans -1..1.
    @location(0) p: vec2f,
    @location(1) @interpolate(flat, either) color: vec3f,
    @location(2) @interpolate(flat, either) style_and_figure: vec2u,
    // In pixels.
    @location(3) @interpolate(flat, either) radius: f32,
    // 0 for a dot, 1 for the picture.
    @location(4) @interpolate(flat, either) detail: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, in: Instance) -> Varyings {
    let style = in.color_and_style.w;
    let full_size = max(max(in.size.x, in.size.y), 1e-20);
    // The newborn grow from nothing, and the dead shrink to it.
    let grown = mix(in.size.x, in.size.y, frame.progress) / full_size;
    let points = max(full_size * frame.pixels_per_unit / frame.pixels_per_point, SMALLEST);
    let radius = max(grown * points * frame.pixels_per_point / 2.0, 1e-3);
    // These are left to single_sprites.rs.
    let is_too_large = full_size * frame.pixels_per_unit > ATLAS_SIDE;
    let lacks_picture = in.figure >= ATLAS_CAPACITY && points >= ALL_PICTURE;
    let is_drawn = grown > 0.01 && !is_too_large && !lacks_picture;
    let corner = (quad_corner(index) * 2.0 - 1.0) * select(0.0, radius + 0.5, is_drawn);

    // Figures that are seen from the side stay upright when the camera turns.
    var way = corner;
    if (style & ROTATES) != 0u {
        way = rotate(corner, mix(in.angle.x, in.angle.y, frame.progress) + frame.angle);
    } else if (style & FLIPS) != 0u && cos(in.angle.y + frame.angle) < 0.0 {
        way.x = -corner.x;
    }
    let clip = pixel_to_clip(world_to_pixel(mix(in.position.xy, in.position.zw, frame.progress)) + way);
    let detail = smoothstep(ALL_DOT, ALL_PICTURE, points);
    return Varyings(clip, corner / radius, vec3f(in.color_and_style.xyz) / 255.0, vec2u(style, in.figure), radius, detail);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let style = in.style_and_figure.x;
    let detail = select(0.0, in.detail, in.style_and_figure.y < textureNumLayers(figures));
    var color = vec4f(0.0);
    if detail < 1.0 {
        let reach = select(length(in.p) / 0.88, max(abs(in.p.x), abs(in.p.y)) / 0.94, (style & SQUARE) != 0u);
        let inset = (1.0 - reach) * in.radius;
        // A dark rim sets a dot off from any ground. On a speck it would drown the colour.
        let rim = saturate(1.4 - inset) * 0.6 * smoothstep(2.0, 4.0, in.radius);
        color = vec4f(in.color * (1.0 - rim), 1.0) * saturate(0.5 + inset);
    }
    if detail > 0.0 {
        // Half a level finer than need be keeps the outlines crisp.
        let level = log2(ATLAS_SIDE / (2.0 * in.radius)) - 0.5;
        var picture = textureSampleLevel(figures, smoothly, in.p * 0.5 + 0.5, in.style_and_figure.y, level);
        picture *= vec4f(select(vec3f(1.0), in.color, (style & TINTED) != 0u), 1.0);
        color = mix(color, picture, detail);
    }
    return output(color.rgb / max(color.a, 1e-4), color.a);
}
