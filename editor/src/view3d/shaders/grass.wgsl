// Tufts of five blades, some with a flower.

const BLADES = 5u;

struct GrassVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn grass_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) root_and_height: vec4f,
    @location(1) ground: vec4f,
    @location(2) flower: vec4f,
    @location(3) range: f32,
) -> GrassVaryings {
    let root = root_and_height.xyz;
    let distance = length(root);
    let presence = saturate((1.0 - distance / (range * frame.ranges.z)) * 2.5);
    let height = root_and_height.w * presence;
    let blade = index / 3u;
    let corner = f32(index % 3u) - 1.0;
    let lot = fract(ground.a * 37.0 + f32(blade) * 0.618);
    let out = rotate(vec2f(1.0, 0.0), ground.a * 50.0 + f32(blade) * 2.4);
    // The waves' length divides the patterns' period.
    let gust = sin(dot(root.xy + frame.eye.xy, vec2f(0.1963495, 0.0981748)) - frame.eye.w * 1.8 + ground.a);
    let lean = vec2f(0.16, 0.08) * (0.6 + gust);

    var place = root;
    var color = ground.rgb;
    if blade == BLADES {
        let petal = rotate(vec2f(0.0, 0.075 + 0.0006 * distance), corner * 2.094 + ground.a * 9.0) * flower.a * presence;
        place += vec3f(lean, 0.95) * height + normalize(frame.right.xyz) * petal.x + normalize(frame.up.xyz) * petal.y;
        color = mix(color, flower.rgb, presence);
    } else if corner == 0.0 {
        place += vec3f(out * (0.25 + 0.4 * lot) + lean, 1.05 - 0.45 * lot) * height;
        color *= mix(vec3f(1.0), vec3f(1.3, 1.24, 1.15) + 0.07 * gust - 0.2 * lot, presence);
    } else {
        // Far blades are wider, since there are fewer.
        place += vec3f(out * 0.13 + vec2f(-out.y, out.x) * corner * (0.03 + 0.0016 * distance), 0.0);
        color *= 1.0 - 0.14 * presence;
    }
    return GrassVaryings(frame.to_clip * vec4f(place, 1.0), finish(lit(color, vec3f(0.0, 0.0, 1.0), sunniness(place)), haze(place)));
}

@fragment
fn grass_fragment(in: GrassVaryings) -> @location(0) vec4f {
    return in.color;
}
