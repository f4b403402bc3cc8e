// The ground: one quad, each of whose pixels finds its own cell.

struct Board {
    extent: vec2f,
    cells: vec2u,
    cell_size: f32,
    lattice: u32,
    // 1 when the whole ground is one colour.
    colored_cells: u32,
    padding: u32,
}

const CONTINUOUS = 0u;
const HEX = 2u;
const ROW_HEIGHT = 0.8660254;
const FIRST_HEX = vec2f(0.5, 0.5773503);

@group(0) @binding(1) var<uniform> board: Board;
@group(0) @binding(2) var colors: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    // Cut to the view: close up, a large world's far corners would cost precision.
    let reach = length(frame.pixels) / 2.0 / frame.pixels_per_unit;
    let low = clamp(frame.centre - reach, vec2f(0.0), board.extent);
    let high = clamp(frame.centre + reach, vec2f(0.0), board.extent);
    let place = mix(low, high, quad_corner(index));
    return Varyings(pixel_to_clip(world_to_pixel(place)), place);
}

struct Cell {
    index: vec2i,
    // The distance to the cell's nearest side, in cells.
    inset: f32,
}

fn square_at(place: vec2f) -> Cell {
    let at = place / board.cell_size;
    let from_centre = abs(fract(at) - 0.5);
    let index = clamp(vec2i(floor(at)), vec2i(0), vec2i(board.cells) - 1);
    return Cell(index, 0.5 - max(from_centre.x, from_centre.y));
}

// The even rows are one rectangular lattice and the odd rows another. The nearer centre wins.
fn hex_at(place: vec2f) -> Cell {
    let period = vec2f(1.0, 2.0 * ROW_HEIGHT);
    let at = (place - FIRST_HEX) / period;
    let even = floor(at + 0.5);
    let odd = floor(at);
    let from_even = (at - even) * period;
    let from_odd = (at - odd - 0.5) * period;
    let is_odd = dot(from_odd, from_odd) < dot(from_even, from_even);
    let index = select(even, odd, is_odd) * vec2f(1.0, 2.0) + vec2f(0.0, f32(is_odd));
    let from_centre = abs(select(from_even, from_odd, is_odd));
    return Cell(vec2i(index), 0.5 - max(from_centre.x, dot(from_centre, vec2f(0.5, ROW_HEIGHT))));
}

fn cell_at(place: vec2f) -> Cell {
    if board.lattice == HEX {
        return hex_at(place);
    }
    return square_at(place);
}

// Transparent in the notches along the edge of a hex world.
fn color_of(cell: Cell) -> vec4f {
    if any(cell.index < vec2i(0)) || any(cell.index >= vec2i(board.cells)) {
        return vec4f(0.0);
    }
    let number = min(u32(cell.index.y) * board.cells.x + u32(cell.index.x), board.colored_cells - 1u);
    let width = textureDimensions(colors).x;
    return textureLoad(colors, vec2u(number % width, number / width), 0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    // Four samples smooth the cells' sides, and calm cells that are smaller than a pixel.
    let a = vec2f(0.125, 0.375) / frame.pixels_per_unit;
    let b = vec2f(a.y, -a.x);
    let sum = color_of(cell_at(in.place + a)) + color_of(cell_at(in.place - a))
        + color_of(cell_at(in.place + b)) + color_of(cell_at(in.place - b));
    var color = sum.rgb / max(sum.a, 0.001);

    if board.lattice != CONTINUOUS {
        // Lines between the cells fade in as there comes to be room for them.
        let cell_pixels = board.cell_size * frame.pixels_per_unit;
        let room = smoothstep(9.0, 30.0, cell_pixels / frame.pixels_per_point);
        let on_line = saturate(1.0 - cell_at(in.place).inset * cell_pixels / frame.pixels_per_point);
        let ink = vec3f(f32(lightness(color) < 0.25));
        color = mix(color, ink, 0.11 * room * on_line);
    }
    return output(color, sum.a / 4.0);
}
