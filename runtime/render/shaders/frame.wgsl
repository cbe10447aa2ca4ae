// What every pass knows about the picture being drawn.
//
// The shader uses integers only, so that every adapter and the CPU give the same bytes. It reads
// memory through `cell_byte`, `heat`, `art`, `table`, `light` and `grid`, which `on_gpu.wgsl` and
// `on_cpu.wgsl` each define. An index must stay in bounds: the two treat a stray one differently.

struct Frame {
    // The world, in cells.
    width: i32,
    height: i32,
    stride: i32,
    // The animation clock, in frames.
    clock: i32,
    // The picture, in pixels.
    picture_width: i32,
    picture_height: i32,
    // Pixels a cell; 1 when zoomed out.
    zoom: i32,
    // Log2 of how much textures are enlarged, so that zooming out does not turn them to static.
    grain_shift: u32,
    // Switches, 0 or 1.
    rounded: i32,
    lit: i32,
    thermal: i32,
    // The grid: one entry for each cell that the picture shows.
    grid_width: i32,
    grid_height: i32,
    // The light map: its first cell, its size in texels, and log2 of a texel's side in cells.
    light_x: i32,
    light_y: i32,
    light_width: i32,
    light_height: i32,
    light_shift: u32,
    // What light loses in crossing a texel: a byte for each medium.
    loss_straight: u32,
    loss_diagonal: u32,
    // In cells.
    sun_x: i32,
    sun_y: i32,
    sun_radius: i32,
    bot_x: i32,
    bot_y: i32,
    // Where each of this frame's tables starts.
    columns: i32,
    rows: i32,
    pixel_columns: i32,
    pixel_rows: i32,
    stamps: i32,
    stamp_count: i32,
    // Indexed by a world column.
    skyline: i32,
    // Indexed by `block row * blocks_stride + block column`.
    blocks: i32,
    blocks_stride: i32,
}

const FIRE: i32 = 0;
const STEAM: i32 = 1;
const AIR: i32 = 2;
const OIL: i32 = 3;
const WATER: i32 = 4;
const MAGMA: i32 = 5;
const COAL: i32 = 6;
const WOOD: i32 = 11;
const CLAY: i32 = 12;
const STONE: i32 = 14;
const BLOCK: i32 = 15;

// Steps of `heat` in one degree.
const DEGREE: i32 = 8;

// An entry of the block table is its sprite's place times 4, plus one of these.
const PLAIN_BLOCK: i32 = 0;
const WALL_BLOCK: i32 = 1;
const FURNACE_BLOCK: i32 = 2;
const LAMP_BLOCK: i32 = 3;

// The art, which never changes: two tiling textures, the colour ramps, two heat scales, and the
// light that reaches each depth of the ground.
const TILE: i32 = 256;
const ART_GRAIN: i32 = 0;
const ART_NOISE: i32 = TILE * TILE;
const ART_RAMPS: i32 = 2 * TILE * TILE;
const RAMP_LENGTH: i32 = 16;
const MOSS_RAMP: i32 = BLOCK;
const CAVE_RAMP: i32 = AIR;
const ART_THERMAL: i32 = ART_RAMPS + 16 * RAMP_LENGTH;
const HEAT_STEPS: i32 = 1024;
const ART_TINT: i32 = ART_THERMAL + HEAT_STEPS;
// The heat scales start here and rise by 2 degrees an entry.
const COLDEST: i32 = -100;
const ART_STRATA: i32 = ART_TINT + HEAT_STEPS;
const STRATA_DEPTH: i32 = 1024;

fn material(x: i32, y: i32) -> i32 {
    return cell_byte(y * frame.stride + x) & 15;
}

fn in_tile(x: i32, y: i32) -> i32 {
    return (y & (TILE - 1)) * TILE + (x & (TILE - 1));
}

// Four bytes: white noise, soft blotches, a net of ripples, and the shade of the cave wall.
fn noise(x: i32, y: i32) -> u32 {
    return art(ART_NOISE + in_tile(x, y));
}

fn speckle(x: i32, y: i32) -> i32 {
    return i32(noise(x, y) & 255u);
}

fn blotch(x: i32, y: i32) -> i32 {
    return i32((noise(x, y) >> 8u) & 255u);
}

fn ripple(x: i32, y: i32) -> i32 {
    return i32((noise(x, y) >> 16u) & 255u);
}

fn ramp(which: i32, shade: i32) -> u32 {
    return art(ART_RAMPS + which * RAMP_LENGTH + clamp(shade, 0, RAMP_LENGTH - 1));
}
