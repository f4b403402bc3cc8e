// Land, and the lakes that lie on it.

struct TerrainVaryings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    // The slope in x and y, and the depth of the water.
    @location(1) lie: vec3f,
    @location(2) color: vec4f,
    @location(3) haze: vec4f,
}

@vertex
fn terrain_vertex(
    @location(0) placement: vec4f,
    @location(1) position: vec4f,
    @location(2) slope: vec4f,
    @location(3) color: vec4f,
) -> TerrainVaryings {
    let across = placement.xy + position.xy;
    let coarseness = saturate(length(vec3f(across, frame.ranges.w)) / placement.w * 5.0 - 4.0);
    let land = mix(position.z, position.w, coarseness);
    let place = vec3f(across, placement.z + max(land, frame.ranges.y));
    let lie = vec3f(mix(slope.xy, slope.zw, coarseness), frame.ranges.y - land);
    return TerrainVaryings(frame.to_clip * vec4f(place, 1.0), place, lie, color, haze(place));
}

fn water(place: vec3f, depth: f32, ripple: vec2f, sunniness: f32) -> vec3f {
    let way = normalize(place);
    let normal = normalize(vec3f(ripple * 0.2, 1.0));
    let mirrored = reflect(way, normal);
    let glancing = 1.0 - saturate(-dot(way, normal));
    let body = mix(vec3f(0.36, 0.62, 0.58), vec3f(0.12, 0.34, 0.48), saturate(depth / 5.0));
    let glint = sunlight() * pow(max(dot(mirrored, frame.sun.xyz), 0.0), 240.0) * sunniness;
    let sky = air(vec3f(mirrored.xy, abs(mirrored.z)));
    return mix(lit(body, normal, sunniness), sky, 0.1 + 0.8 * glancing * glancing * glancing * glancing) + glint;
}

@fragment
fn terrain_fragment(in: TerrainVaryings) -> @location(0) vec4f {
    let at = in.place.xy + frame.eye.xy;
    let broad = textureSample(noise, repeating, at / 256.0);
    let drift = select(0.0, frame.eye.w / 90.0, in.lie.z > 0.3);
    let fine = textureSample(noise, repeating, at / 32.0 + drift);
    let sun = sunniness(in.place);

    // Tussocks and patches, which carry on where the blades of grass have ended.
    let mottle = 1.0 + 0.3 * (broad.b - 0.5) + (0.14 + 0.2 * in.color.a) * (fine.a - 0.5);
    let ground = in.color.rgb * mottle * (1.0 + vec3f(0.3, 0.05, 0.0) * (broad.r - 0.5));
    var color = lit(ground, normalize(vec3f(-in.lie.xy, 1.0)), sun);
    if in.lie.z > 0.0 {
        color = mix(color, water(in.place, in.lie.z, fine.ba + broad.ba - 1.0, sun), smoothstep(0.0, 0.7, in.lie.z));
    }
    return finish(color, in.haze);
}
