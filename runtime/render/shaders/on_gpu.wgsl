// Memory and entry points on an adapter. `src/cpu.rs` has the same loops for the CPU.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> cell_bytes: array<u32>;
@group(0) @binding(2) var<storage, read> heats: array<i32>;
@group(0) @binding(3) var<storage, read> arts: array<u32>;
@group(0) @binding(4) var<storage, read> tables: array<i32>;
@group(0) @binding(5) var<storage, read_write> lights: array<u32>;
@group(0) @binding(6) var<storage, read_write> grids: array<u32>;
// A texture, because the largest picture is twice what a storage buffer may bind by default.
@group(0) @binding(7) var picture: texture_storage_2d<r32uint, write>;

fn cell_byte(at: i32) -> i32 {
    return i32((cell_bytes[at >> 2u] >> u32((at & 3) * 8)) & 255u);
}

fn heat(at: i32) -> i32 {
    return (heats[at >> 1u] << u32(16 - (at & 1) * 16)) >> 16u;
}

fn art(at: i32) -> u32 {
    return arts[at];
}

fn table(at: i32) -> i32 {
    return tables[at];
}

fn light(at: i32) -> u32 {
    return lights[at];
}

fn grid(at: i32) -> u32 {
    return grids[at];
}

@compute @workgroup_size(8, 8)
fn seed_pass(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if at.x < frame.light_width && at.y < frame.light_height {
        lights[at.y * frame.light_width + at.x] = seed_light(at.x, at.y);
    }
}

// Carries light to the end of a line of texels and back.
fn sweep(first: i32, step: i32, count: i32, losses: u32) {
    if count < 2 {
        return;
    }
    var texel = lights[first];
    for (var n = 1; n < count; n += 1) {
        texel = carry(texel, lights[first + n * step], losses);
        lights[first + n * step] = texel;
    }
    for (var n = count - 2; n >= 0; n -= 1) {
        texel = carry(texel, lights[first + n * step], losses);
        lights[first + n * step] = texel;
    }
}

// Diagonal number `line` of those that lean right (1) or left (-1) on their way down.
fn sweep_diagonal(line: i32, lean: i32) {
    let start = line - (frame.light_height - 1);
    let i = max(start, 0);
    let j = max(-start, 0);
    let count = min(frame.light_width - i, frame.light_height - j);
    let first = j * frame.light_width + select(frame.light_width - 1 - i, i, lean == 1);
    sweep(first, frame.light_width + lean, count, frame.loss_diagonal);
}

@compute @workgroup_size(64)
fn column_pass(@builtin(global_invocation_id) id: vec3u) {
    if i32(id.x) < frame.light_width {
        sweep(i32(id.x), frame.light_width, frame.light_height, frame.loss_straight);
    }
}

@compute @workgroup_size(64)
fn row_pass(@builtin(global_invocation_id) id: vec3u) {
    if i32(id.x) < frame.light_height {
        sweep(i32(id.x) * frame.light_width, 1, frame.light_width, frame.loss_straight);
    }
}

@compute @workgroup_size(64)
fn lean_right_pass(@builtin(global_invocation_id) id: vec3u) {
    sweep_diagonal(i32(id.x), 1);
}

@compute @workgroup_size(64)
fn lean_left_pass(@builtin(global_invocation_id) id: vec3u) {
    sweep_diagonal(i32(id.x), -1);
}

@compute @workgroup_size(8, 8)
fn cell_pass(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if at.x < frame.grid_width && at.y < frame.grid_height {
        grids[at.y * frame.grid_width + at.x] = shade_cell(at.x, grid_row(at.y));
    }
}

@compute @workgroup_size(8, 8)
fn pixel_pass(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if at.x < frame.picture_width && at.y < frame.picture_height {
        textureStore(picture, at, vec4u(shade_pixel(at.x, scanline(at.y))));
    }
}
