// Trees as models, as billboards, as shadows, and as they are captured for those.

const VIEWS = 5u;
const VIEW_STEP = 0.35;
// Half a billboard's side, for a tree that is 1 high.
const HALF_SIDE = 0.56;

@group(1) @binding(0) var tree_colors: texture_2d_array<f32>;
// The normal as the viewer sees it, and how much of the tree's own colour is used.
@group(1) @binding(1) var tree_normals: texture_2d_array<f32>;

// Right, up and towards a viewer who lies that way.
fn facing(towards: vec3f) -> mat3x3f {
    let right = normalize(vec3f(towards.y + 1e-6, -towards.x, 0.0));
    return mat3x3f(right, cross(right, towards), towards);
}

struct TreeVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) absence: f32,
}

@vertex
fn tree_vertex(instance: MeshInstance, vertex: Vertex) -> TreeVaryings {
    let yaw = instance.attitude_and_phase.x;
    let place = instance.offset_and_size.xyz + instance.offset_and_size.w * vec3f(rotate(vertex.position.xy, yaw), vertex.position.z);
    let color = vertex.color.rgb * mix(vec3f(1.0), instance.color.rgb, vertex.color.a);
    let light = lit(color, vec3f(rotate(vertex.normal.xy, yaw), vertex.normal.z), 1.0);
    // What is right before the eye melts away, so that it does not hide the game.
    let absence = max(instance.color.a, 2.2 - length(place) / 4.0);
    return TreeVaryings(frame.to_clip * vec4f(place, 1.0), finish(light, haze(place)), absence);
}

@fragment
fn tree_fragment(in: TreeVaryings) -> @location(0) vec4f {
    if dither(in.clip.xy) < in.absence {
        discard;
    }
    return in.color;
}

struct BillboardVaryings {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    // The first of the model's pictures, and how many of them further up the viewer is.
    @location(1) @interpolate(flat, either) view: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) towards: vec3f,
    @location(4) haze: vec4f,
}

fn middle(instance: MeshInstance) -> vec3f {
    return instance.offset_and_size.xyz + vec3f(0.0, 0.0, instance.offset_and_size.w / 2.0);
}

fn billboard(instance: MeshInstance, index: u32, towards: vec3f, to_clip: mat4x4f) -> BillboardVaryings {
    let corner = vec2f(f32((0x32u >> index) & 1u), f32((0x2Cu >> index) & 1u));
    let place = middle(instance) + facing(towards) * vec3f((corner * 2.0 - 1.0) * HALF_SIDE * instance.offset_and_size.w, 0.0);
    let view = vec2f(f32(instance.motion * VIEWS), clamp(asin(towards.z) / VIEW_STEP, 0.0, f32(VIEWS - 1u)));
    return BillboardVaryings(to_clip * vec4f(place, 1.0), vec2f(corner.x, 1.0 - corner.y), view, instance.color, towards, haze(place));
}

@vertex
fn billboard_vertex(@builtin(vertex_index) index: u32, instance: MeshInstance) -> BillboardVaryings {
    return billboard(instance, index, -normalize(middle(instance)), frame.to_clip);
}

@fragment
fn billboard_fragment(in: BillboardVaryings) -> @location(0) vec4f {
    let lot = dither(in.clip.xy);
    let layer = u32(in.view.x + in.view.y + 0.4 + 0.2 * lot);
    let color = textureSample(tree_colors, repeating, in.at, layer);
    let normal = textureSample(tree_normals, repeating, in.at, layer) / max(color.a, 0.01);
    if color.a < 0.45 || lot >= in.color.a {
        discard;
    }
    let own = color.rgb / color.a * mix(vec3f(1.0), in.color.rgb, normal.a);
    return finish(lit(own, facing(in.towards) * (normal.xyz * 2.0 - 1.0), 1.0), in.haze);
}

@vertex
fn tree_shadow_vertex(@builtin(vertex_index) index: u32, instance: MeshInstance) -> BillboardVaryings {
    return billboard(instance, index, frame.sun.xyz, frame.to_shadow);
}

@fragment
fn tree_shadow_fragment(in: BillboardVaryings) {
    if textureSampleLevel(tree_colors, repeating, in.at, u32(in.view.x + in.view.y + 0.5), 0.0).a < 0.5 {
        discard;
    }
}

struct CaptureVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    @location(1) normal: vec3f,
}

struct Captured {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
}

@vertex
fn capture_vertex(instance: MeshInstance, vertex: Vertex) -> CaptureVaryings {
    let elevation = instance.attitude_and_phase.y;
    let view = facing(vec3f(cos(elevation), 0.0, sin(elevation)));
    let seen = (vertex.position - vec3f(0.0, 0.0, 0.5)) * view;
    return CaptureVaryings(vec4f(seen.xy / HALF_SIDE, 0.5 + seen.z / 2.0, 1.0), vertex.color, vertex.normal * view);
}

@fragment
fn capture_fragment(in: CaptureVaryings) -> Captured {
    return Captured(vec4f(in.color.rgb, 1.0), vec4f(normalize(in.normal) * 0.5 + 0.5, in.color.a));
}
