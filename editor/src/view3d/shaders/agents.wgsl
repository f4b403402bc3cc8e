// Agents' models, which are bent to beat their wings or sway their tails.

// `Motion` in the engine.
const FLAP = 0u;
const FLUTTER = 1u;
const SWIM = 2u;

// Banks, then pitches, then yaws.
fn oriented(way: vec3f, attitude: vec3f) -> vec3f {
    let banked = rotate(way.yz, -attitude.z);
    let pitched = rotate(vec2f(way.x, banked.y), attitude.y);
    return vec3f(rotate(vec2f(pitched.x, banked.x), attitude.x), pitched.y);
}

fn posed(instance: MeshInstance, vertex: Vertex) -> Vertex {
    var out = vertex;
    let phase = instance.attitude_and_phase.w;
    if instance.motion == SWIM {
        let aft = 0.5 - vertex.position.x;
        out.position.y += 0.1 * aft * aft * sin(phase - 4.0 * aft);
    } else if instance.motion <= FLUTTER {
        let side = sign(vertex.position.y);
        let span = max(abs(vertex.position.y) - select(0.02, 0.055, instance.motion == FLAP), 0.0);
        // A bird's beat runs out along its wing, and in a glide the wing is arched.
        let beat = mix(0.3 - 0.55 * span, 0.14 + (0.5 + 0.55 * span) * sin(phase - 2.0 * span), instance.effort);
        let lift = select(0.55 + 0.75 * sin(phase), beat, instance.motion == FLAP);
        out.position += span * vec3f(0.0, side * (cos(lift) - 1.0), sin(lift));
        out.normal = vec3f(out.normal.x, rotate(out.normal.yz, side * lift * saturate(span * 30.0)));
    }
    out.position = instance.offset_and_size.xyz + instance.offset_and_size.w * oriented(out.position, instance.attitude_and_phase.xyz);
    out.normal = oriented(out.normal, instance.attitude_and_phase.xyz);
    return out;
}

struct AgentVaryings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    // The colour, and the share of it that shows whatever the light.
    @location(1) color: vec4f,
    @location(2) haze: vec4f,
    @location(3) place: vec3f,
}

@vertex
fn agent_vertex(instance: MeshInstance, vertex: Vertex) -> AgentVaryings {
    let out = posed(instance, vertex);
    let color = vertex.color.rgb * mix(vec3f(1.0), instance.color.rgb, vertex.color.a);
    let glow = select(0.25, 0.8, instance.motion == FLUTTER);
    let haze = haze(out.position) * vec4f(1.0, 1.0, 1.0, 0.8);
    return AgentVaryings(frame.to_clip * vec4f(out.position, 1.0), out.normal, vec4f(color, glow), haze, out.position);
}

@fragment
fn agent_fragment(in: AgentVaryings) -> @location(0) vec4f {
    // A wing is one sheet, which is lit on whichever side is seen.
    let normal = normalize(faceForward(in.normal, in.place, in.normal));
    return finish(mix(lit(in.color.rgb, normal, 1.0), linear(in.color.rgb), in.color.a), in.haze);
}

@vertex
fn agent_shadow_vertex(instance: MeshInstance, vertex: Vertex) -> @builtin(position) vec4f {
    return frame.to_shadow * vec4f(posed(instance, vertex).position, 1.0);
}

@fragment
fn agent_shadow_fragment() {}
