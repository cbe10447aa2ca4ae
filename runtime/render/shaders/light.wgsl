// Light. Sources are written into a coarse map, then carried along its rows, columns and diagonals,
// fading as they go.
//
// A texel holds three 8-bit levels, nine bits apart so that one subtraction compares them all:
// daylight, lamplight and firelight. The medium is above them.

const LAMPLIGHT: u32 = 9u;
const FIRELIGHT: u32 = 18u;
const MEDIUM: u32 = 27u;
const EACH_LEVEL: u32 = 0x40201u;
const LEVELS: u32 = 255u * EACH_LEVEL;
const GUARDS: u32 = 256u * EACH_LEVEL;

const CLEAR: u32 = 0u;
const MURKY: u32 = 1u;
const DENSE: u32 = 2u;
const OPAQUE: u32 = 3u;

// Level by level, `a - b`, or 0 where `b` is more.
fn surplus(a: u32, b: u32) -> u32 {
    let difference = (a | GUARDS) - b;
    let kept = difference & GUARDS;
    return difference & (kept - (kept >> 8u));
}

// The texel `here`, once light has reached it from its neighbour.
fn carry(neighbour: u32, here: u32, losses: u32) -> u32 {
    let medium = neighbour >> MEDIUM;
    let loss = (losses >> (medium * 8u)) & 255u;
    let arriving = surplus(neighbour & LEVELS, loss | (loss << LAMPLIGHT) | (loss << FIRELIGHT));
    // Light soaks a little way into rock, so that its face shows, but never comes out again.
    let trapped = (medium == OPAQUE) & (here >> MEDIUM != OPAQUE);
    return here + select(surplus(arriving, here & LEVELS), 0u, trapped);
}

// What one cell gives off and lets through, as (lamplight, firelight, medium).
fn source(at_x: i32, at_y: i32) -> vec3i {
    let x = min(at_x, frame.width - 1);
    let y = min(at_y, frame.height - 1);
    let m = material(x, y);
    if m == AIR {
        return vec3i(0);
    }
    if m == BLOCK {
        let kind = table(frame.blocks + (y >> 2u) * frame.blocks_stride + (x >> 2u)) & 3;
        let medium = select(select(CLEAR, MURKY, kind == PLAIN_BLOCK), OPAQUE, kind == WALL_BLOCK);
        return vec3i(select(0, 255, kind == LAMP_BLOCK), select(0, 190, kind == FURNACE_BLOCK),
            i32(medium));
    }
    if m >= CLAY {
        return vec3i(0, 0, i32(OPAQUE));
    }
    if m == FIRE {
        return vec3i(0, 205 + (blotch(x + (frame.clock >> 1u), y) >> 3u), 0);
    }
    if m == MAGMA {
        return vec3i(0, 235, 0);
    }
    if m < COAL {
        return vec3i(0, 0, i32(MURKY));
    }
    let red_heat = clamp((heat(y * frame.stride + x) - 500 * DEGREE) >> 4u, 0, 180);
    return vec3i(0, red_heat, i32(DENSE));
}

// Whether two cells of rock meet corner to corner just outside a texel's right side. Light going
// diagonally would slip between them.
fn is_pinched(x: i32, y: i32) -> bool {
    if (frame.light_shift > 1u) | (x + 2 >= frame.width) | (y < 1) | (y + 2 >= frame.height) {
        return false;
    }
    return (is_rock(x + 2, y) && is_rock(x + 1, y - 1))
        || (is_rock(x + 2, y + 1) && is_rock(x + 1, y + 2));
}

fn is_rock(x: i32, y: i32) -> bool {
    return u32(material(x, y) - CLAY) <= u32(STONE - CLAY);
}

fn seed_light(i: i32, j: i32) -> u32 {
    let side = 1 << frame.light_shift;
    let x = frame.light_x + i * side;
    let y = frame.light_y + j * side;
    // One cell from each quarter, no two in a line where there is room, so thin walls are found.
    let half = side >> 1u;
    let quarter = side >> 2u;
    let upper = max(source(x, y + quarter), source(x + half, y));
    let lower = max(source(x + quarter, y + half + quarter), source(x + half + quarter, y + half));
    var found = max(upper, lower);
    if found.x + found.y > 0 {
        // A flame on a floor must not be shut in by the rock that shares its texel.
        found.z = min(found.z, i32(DENSE));
    } else if found.z != i32(OPAQUE) && is_pinched(x, y) {
        found.z = i32(OPAQUE);
    }

    let from_bot = max(abs(x + half - frame.bot_x), abs(y + half - frame.bot_y));
    let lamplight = max(found.x, select(0, 170, from_bot <= half));
    let daylight = select(0, 255, y <= table(frame.skyline + min(x, frame.width - 1)));
    return u32(daylight | (lamplight << LAMPLIGHT) | (found.y << FIRELIGHT) | (found.z << MEDIUM));
}

// Daylight, lamplight and firelight (0 to 255) between four texels. Shares count in eighths.
fn light_between(first: i32, right: u32, down: u32) -> vec3i {
    let a = light(first);
    let b = light(first + 1);
    let c = light(first + frame.light_width);
    let d = light(first + frame.light_width + 1);
    if ((a ^ b) | (a ^ c) | (a ^ d)) == 0u {
        return vec3i(i32(a & 255u), i32((a >> LAMPLIGHT) & 255u), i32((a >> FIRELIGHT) & 255u));
    }
    let share_d = right * down;
    let share_c = 8u * down - share_d;
    let share_b = 8u * right - share_d;
    let share_a = 64u - share_b - share_c - share_d;
    let ends = 255u | (255u << FIRELIGHT);
    let middle = 255u << LAMPLIGHT;
    let outer = (a & ends) * share_a + (b & ends) * share_b + (c & ends) * share_c
        + (d & ends) * share_d;
    let inner = (a & middle) * share_a + (b & middle) * share_b + (c & middle) * share_c
        + (d & middle) * share_d;
    return vec3i(i32((outer >> 6u) & 255u), i32(inner >> (LAMPLIGHT + 6u)),
        i32(outer >> (FIRELIGHT + 6u)));
}

// A colour under daylight, lamplight and firelight, with `ambient` gain where there is none.
// `warmth` is how strongly it takes lamplight and firelight; pale things need less, or they bleach.
fn illuminate(colour: u32, levels: vec3i, ambient: vec3i, warmth: i32) -> u32 {
    let dark = levels.y + levels.z == 0;
    if dark & (levels.x == 255) {
        return colour;
    }
    if dark & (levels.x == 0) {
        return dimmed(colour, ambient);
    }
    let strength = (levels * (levels + 2)) >> vec3u(8u);
    let day = ambient + (((256 - ambient) * (strength.x + 1)) >> vec3u(8u));
    if dark {
        return dimmed(colour, day);
    }
    // Lamps and fires count for little in the sun.
    let room = ((272 - day.y) * warmth) >> 8u;
    let warm = vec3i(860, 660, 280) * strength.y + vec3i(800, 280, 0) * strength.z;
    return expose(colour, day + ((warm * room) >> vec3u(16u)), vec3i(0));
}

// The haze in the air around lamps and fires.
fn glow(levels: vec3i) -> vec3i {
    let near = max(levels - 127, vec3i(0));
    let haze = (near * near * near) >> vec3u(13u);
    return ((vec3i(100, 88, 50) * haze.y + vec3i(170, 66, 4) * haze.z) * (420 - levels.x))
        >> vec3u(17u);
}
