// The sky: one triangle behind everything.

struct SkyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyVaryings {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return SkyVaryings(vec4f(corner, 0.0, 1.0), frame.forward.xyz + frame.right.xyz * corner.x + frame.up.xyz * corner.y);
}

@fragment
fn sky_fragment(in: SkyVaryings) -> @location(0) vec4f {
    let way = normalize(in.way);
    let at = (way.xy / (max(way.z, 0.0) + 0.14) * 900.0 + frame.eye.xy) / 8192.0 + frame.eye.w / 3600.0;
    let broad = textureSample(noise, repeating, at).r;
    let fine = textureSample(noise, repeating, at * 3.0).g;
    let sunward = textureSample(noise, repeating, at + frame.sun.xy * 0.012).r;
    let thickness = broad + 0.3 * fine - 0.68;
    let cover = smoothstep(0.0, 0.14, thickness) * smoothstep(0.01, 0.2, way.z);

    let behind = air(way);
    let brightness = saturate(0.72 + 5.0 * (broad - sunward) - 1.1 * thickness);
    let shaded = mix(vec3f(0.56, 0.63, 0.76), vec3f(0.30, 0.24, 0.38), frame.sun.w);
    let cloud = mix(shaded, mix(vec3f(1.0, 0.98, 0.95), vec3f(1.0, 0.56, 0.42), frame.sun.w), brightness);
    let nearness = max(dot(way, frame.sun.xyz), 0.0);
    let disc = sunlight() * (3.0 * smoothstep(0.99965, 0.9998, nearness) + 0.5 * pow(nearness, 700.0));
    return finish(mix(behind + disc, cloud, 0.92 * cover), vec4f(0.0));
}
