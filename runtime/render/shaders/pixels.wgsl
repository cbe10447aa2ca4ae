// The picture: the grid enlarged, then blocks, then stamps (the bot and the HUD).

// The words of the record of a pixel column or row. Places in the grid are -1 outside the world.
const PIXEL_CELL: i32 = 0;
// The first of the two cells whose centres the pixel lies between, and the second's share.
const PIXEL_BETWEEN: i32 = 1;
const PIXEL_SHARE: i32 = 2;
// The place in the block table, and in a block's sprite.
const PIXEL_BLOCK: i32 = 3;
const PIXEL_SPRITE: i32 = 4;
// For rows: the columns that stamps touch.
const PIXEL_STAMPS_FROM: i32 = 5;
const PIXEL_STAMPS_TO: i32 = 6;
const PIXEL_WORDS: i32 = 7;

// A stamp's record: left, top, width, height (all in pixels), place of its image, magnification.
const STAMP_WORDS: i32 = 6;

const BEYOND_THE_WORLD: u32 = 0x12141du;

// A row of the picture, looked up once for all its pixels.
struct Scanline {
    y: i32,
    cell: i32,
    between: i32,
    share: i32,
    block: i32,
    sprite: i32,
    stamps_from: i32,
    stamps_to: i32,
}

fn scanline(y: i32) -> Scanline {
    let record = frame.pixel_rows + y * PIXEL_WORDS;
    return Scanline(
        y,
        table(record + PIXEL_CELL),
        table(record + PIXEL_BETWEEN),
        table(record + PIXEL_SHARE),
        table(record + PIXEL_BLOCK),
        table(record + PIXEL_SPRITE),
        table(record + PIXEL_STAMPS_FROM),
        table(record + PIXEL_STAMPS_TO),
    );
}

fn layer_of(entry: u32) -> u32 {
    return (entry >> LAYER) & 15u;
}

// How much of a pixel a layer covers, given its share of the weight there, in 1024ths.
fn cut(layer: i32, weight: i32) -> i32 {
    // Gases have no edge to sharpen.
    let sharpness = select(frame.zoom, 1, layer <= STEAM + 1);
    return clamp(128 + (((weight - 440) * sharpness) >> 2u), 0, min(weight, 256));
}

fn largest(values: vec4i) -> i32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

// The mean of four colours by these weights.
fn mean(a: u32, b: u32, c: u32, d: u32, weights: vec4i) -> u32 {
    let sum = channels(a) * weights.x + channels(b) * weights.y + channels(c) * weights.z
        + channels(d) * weights.w;
    let colour = (sum * (0x100000 / max(dot(weights, vec4i(1)), 1)) + 0x80000) >> vec3u(20u);
    return u32((colour.x << 16u) | (colour.y << 8u) | colour.z);
}

// Where layers meet, each is cut along a contour of its weight, which rounds its corners.
fn contour(a: u32, b: u32, c: u32, d: u32, right: i32, down: i32) -> u32 {
    let layers = vec4i(vec4u(layer_of(a), layer_of(b), layer_of(c), layer_of(d)));
    let across = vec4i(256 - right, right, 256 - right, right);
    let weights = (across * vec4i(256 - down, 256 - down, down, down)) >> vec4u(6u);
    // From the lowest layer up, each over those before it.
    var colour = 0u;
    var below = 0;
    var layer = -1;
    while layer < largest(layers) {
        layer = 15 - largest(select(vec4i(0), 15 - layers, layers > vec4i(layer)));
        let own = select(vec4i(0), weights, layers == vec4i(layer));
        let weight = dot(own, vec4i(1));
        let share = select(cut(layer, weight * 1024 / max(weight + below, 1)), 256, below == 0);
        colour = blend(colour, mean(a, b, c, d, own), share);
        below += weight;
    }
    return colour;
}

fn rounded_pixel(record: i32, line: Scanline) -> u32 {
    let first = line.between + table(record + PIXEL_BETWEEN);
    let right = table(record + PIXEL_SHARE);
    let a = grid(first);
    let b = grid(first + 1);
    let c = grid(first + frame.grid_width);
    let d = grid(first + frame.grid_width + 1);
    let differences = (a ^ b) | (a ^ c) | (a ^ d);
    if differences == 0u {
        return a;
    }
    if layer_of(differences) == 0u {
        return blend(blend(a, b, right), blend(c, d, right), line.share);
    }
    return contour(a, b, c, d, right, line.share);
}

fn block_pixel(record: i32, line: Scanline, under: u32, brightness: i32) -> u32 {
    let sprite = table(frame.blocks + line.block + table(record + PIXEL_BLOCK)) >> 2u;
    let texel = u32(table(sprite + line.sprite + table(record + PIXEL_SPRITE)));
    if frame.thermal == 1 {
        return blend(under, texel, i32(texel >> 26u));
    }
    return cover(under, blend(0x080a18u, texel, 136 + 8 * brightness) | (texel & 0xff000000u));
}

fn stamped(x: i32, y: i32, under: u32) -> u32 {
    var colour = under;
    for (var n = 0; n < frame.stamp_count; n += 1) {
        let stamp = frame.stamps + n * STAMP_WORDS;
        let u = x - table(stamp);
        let v = y - table(stamp + 1);
        let width = table(stamp + 2);
        if (u32(u) < u32(width)) & (u32(v) < u32(table(stamp + 3))) {
            let scale = table(stamp + 5);
            let place = table(stamp + 4) + v / scale * (width / scale) + u / scale;
            colour = cover(colour, u32(table(place)));
        }
    }
    return colour;
}

fn shade_pixel(x: i32, line: Scanline) -> u32 {
    let record = frame.pixel_columns + x * PIXEL_WORDS;
    let cell = table(record + PIXEL_CELL);
    var colour = BEYOND_THE_WORLD;
    if (cell | line.cell) >= 0 {
        let entry = grid(line.cell + cell);
        colour = entry;
        if frame.rounded == 1 {
            colour = rounded_pixel(record, line);
        }
        if entry >> BLOCK_LIGHT != 0u {
            colour = block_pixel(record, line, colour, i32(entry >> BLOCK_LIGHT));
        }
    }
    if (x >= line.stamps_from) & (x < line.stamps_to) {
        colour = stamped(x, line.y, colour);
    }
    return to_rgba(colour);
}
