// The colour of each cell in view.
//
// An entry of the grid is that colour, then four bits of layer (which shape the smooth look rounds
// off over which), then four of brightness for the block that stands there, or 0 if none does.

const LAYER: u32 = 24u;
const BLOCK_LIGHT: u32 = 28u;

fn heat_step(x: i32, y: i32) -> i32 {
    return clamp((heat(y * frame.stride + x) - COLDEST * DEGREE) >> 4u, 0, HEAT_STEPS - 1);
}

// Lighter where a face is turned up or left, darker where it is turned down or right.
fn relief(column: i32, x: i32, row: Row, m: i32) -> i32 {
    let above = material(x, row.above);
    let below = material(x, row.below);
    let left = material(table(column + COLUMN_LEFT), row.y);
    let right = material(table(column + COLUMN_RIGHT), row.y);
    let lit = 4 * i32(above < COAL) + i32(left < COAL);
    let shaded = 3 * i32(below < COAL) + 2 * i32(right < COAL);
    let seam = (m > 9) & (((above != m) & (above >= COAL)) | ((below != m) & (below >= COAL)));
    return lit - shaded - 2 * i32(seam);
}

// Whether a cell is part of a thin, sloping branch.
fn is_bough(x: i32, y: i32) -> bool {
    if (min(x, y) < 1) | (x >= frame.width - 1) | (y >= frame.height - 1) {
        return false;
    }
    let thin = (material(x, y) == WOOD) & (material(x, y - 1) != WOOD)
        & (material(x, y + 1) != WOOD);
    return thin & ((material(x - 1, y - 1) == WOOD) | (material(x + 1, y - 1) == WOOD)
        | (material(x - 1, y + 1) == WOOD) | (material(x + 1, y + 1) == WOOD));
}

// The pattern of a powder or a solid, from 0 to 7.
fn grain(x: i32, y: i32, m: i32) -> i32 {
    let shades = art(ART_GRAIN + in_tile(x >> frame.grain_shift, y >> frame.grain_shift));
    return i32((shades >> u32(3 * (m - COAL))) & 7u);
}

// Frost or red heat. Cracks glow hotter than faces, so that the pattern still shows.
fn tinted(colour: u32, x: i32, y: i32, m: i32) -> u32 {
    let heat = heat_step(x, y);
    if art(ART_TINT + heat) == 0u {
        return colour;
    }
    let above_boiling = max(heat - (100 - COLDEST) / 2, 0);
    let mottled = heat + ((above_boiling * (2 - grain(x, y, m))) >> 3u);
    return cover(colour, art(ART_TINT + min(mottled, HEAT_STEPS - 1)));
}

fn solid(column: i32, x: i32, row: Row, m: i32) -> u32 {
    let horizon = table(column + COLUMN_HORIZON);
    let depth = row.y - horizon;
    // Moss covers the ground that the world began with, unless that is drowned or built on.
    if (u32(depth) < 5u) & (horizon > 0) & ((m == STONE) | (m == CLAY)) {
        let fringe = 2 + ((speckle(x, 0) * 3) >> 8u) - depth;
        let on_top = material(x, horizon - 1);
        if (fringe >= 0) & (on_top < CLAY) & (on_top != WATER) & (on_top != MAGMA) {
            if fringe == 0 {
                return ramp(m, 2);
            }
            return ramp(MOSS_RAMP, 12 - 3 * depth + (speckle(x, row.y) >> 7u));
        }
    }
    if m == WOOD && is_bough(x, row.y) {
        return ramp(MOSS_RAMP, 7 + (speckle(x, row.y) >> 6u));
    }
    return ramp(m, 4 + grain(x, row.y, m) + relief(column, x, row, m));
}

// Roughly how far under its surface a liquid lies, from 0 to 5.
fn submersion(x: i32, y: i32) -> i32 {
    let wobble = blotch(x * 2 + (frame.clock >> 3u), y) >> 6u;
    var depth = 0;
    for (var up = 2; depth < 5; up += 2 + 2 * depth) {
        // Looking up both diagonals sees past whatever floats on it or falls into it.
        let above = max(y - up - ((wobble * up) >> 3u), 0);
        let left = material(max(x - up, 0), above);
        if min(left, material(min(x + up, frame.width - 1), above)) <= AIR {
            break;
        }
        depth += 1;
    }
    return depth;
}

fn liquid(x: i32, row: Row, m: i32) -> u32 {
    let drift = frame.clock >> 2u;
    let above = material(x, row.above);
    if above < m {
        return with_opacity(ramp(m, 10 + ((blotch(x * 3 + frame.clock, row.y) * 6) >> 8u)), 255);
    }
    let depth = submersion(x, row.y);
    let sway = blotch(x - drift, row.y * 2) >> 5u;
    let shimmer = (ripple(x + sway + (drift >> 1u), row.y * 2 + sway) * (8 - depth)) >> 9u;
    return with_opacity(ramp(m, 9 - depth - (depth >> 1u) + shimmer), 205 + 10 * depth);
}

fn magma(x: i32, row: Row) -> u32 {
    let drift = frame.clock >> 3u;
    let churn = blotch(x * 2 + drift, row.y * 3) + blotch(x - drift + 90, row.y * 2 + drift);
    let veins = ripple(x + (churn >> 6u), row.y + drift) >> 6u;
    let surface = 4 * i32(material(x, row.above) < MAGMA);
    return ramp(MAGMA, ((churn * 12) >> 9u) + veins + surface);
}

fn flame(x: i32, row: Row) -> u32 {
    // Tongues rise through the fire; it is white where most fire lies overhead.
    let lick = blotch(x * 7, row.y * 2 + frame.clock)
        + (speckle(x, row.y + (frame.clock >> 1u)) >> 2u);
    let overhead = i32(material(x, row.above) == FIRE) + i32(material(x, max(row.y - 3, 0)) == FIRE)
        + i32(material(x, max(row.y - 6, 0)) == FIRE);
    let shade = ((lick * 11) >> 8u) + 2 * overhead - 2;
    return with_opacity(ramp(FIRE, shade), clamp(150 + 28 * shade, 150, 255));
}

fn steam(x: i32, y: i32) -> u32 {
    let billow = blotch(x * 3, y * 3 + (frame.clock >> 2u));
    return with_opacity(ramp(STEAM, billow >> 4u), 120 + (billow >> 1u));
}

// Open ground is bright, and dims through coloured strata until only lamps show it well.
fn ambient(column: i32, y: i32) -> vec3i {
    let depth = clamp(y - table(column + COLUMN_HORIZON), 0, STRATA_DEPTH - 1);
    return channels(art(ART_STRATA + depth));
}

fn thermal_cell(column: i32, x: i32, row: Row, m: i32) -> u32 {
    let colour = art(ART_THERMAL + heat_step(x, row.y));
    if m == AIR {
        return blend(colour, 0u, 110);
    }
    // An outline keeps shapes readable where all is equally warm.
    let outline = (material(x, row.above) != m)
        | (material(table(column + COLUMN_LEFT), row.y) != m);
    return blend(colour, 0xffffffu, 28 * i32(outline));
}

// What can be seen through: fire, steam, water and oil.
fn fluid(column: i32, x: i32, row: Row, m: i32, levels: vec3i) -> u32 {
    var veil = 0u;
    if m == FIRE {
        veil = flame(x, row);
    } else {
        if m == STEAM {
            veil = steam(x, row.y);
        } else {
            veil = liquid(x, row, m);
        }
        veil = illuminate(veil, levels, vec3i(136, 144, 168), 170) | (veil & 0xff000000u);
    }
    if veil >= 0xff000000u {
        return veil & 0xffffffu;
    }
    return cover(backdrop(column, x, row, levels), veil);
}

fn lit_cell(column: i32, x: i32, row: Row, m: i32, levels: vec3i) -> u32 {
    if m == MAGMA {
        return magma(x, row);
    }
    if (m >= COAL) & (m != BLOCK) {
        let warmth = select(256, 104, (m > COAL) & (m < WOOD));
        let colour = illuminate(solid(column, x, row, m), levels, ambient(column, row.y), warmth);
        return tinted(colour, x, row.y, m);
    }
    if m == AIR && material(x, row.above) == WOOD && is_bough(x, row.above) {
        // Needles hang under a bough.
        let needles = ramp(MOSS_RAMP, 1 + (speckle(x, row.y) >> 6u));
        return illuminate(needles, levels, ambient(column, row.y), 256) | (u32(WOOD + 1) << LAYER);
    }
    if (m == AIR) | (m == BLOCK) {
        return backdrop(column, x, row, levels);
    }
    return fluid(column, x, row, m, levels);
}

fn shade_cell(i: i32, row: Row) -> u32 {
    let column = frame.columns + i * COLUMN_WORDS;
    let x = table(column + COLUMN_X);
    let m = material(x, row.y);
    let layer = u32(select(m + 1, 0, (m == AIR) | (m == BLOCK))) << LAYER;
    if frame.thermal == 1 {
        return thermal_cell(column, x, row, m) | layer | (u32(m == BLOCK) << BLOCK_LIGHT);
    }
    var levels = vec3i(255, 0, 0);
    if frame.lit == 1 {
        let across = table(column + COLUMN_LIGHT);
        levels = light_between((row.light >> 3u) + (across >> 3u), u32(across & 7),
            u32(row.light & 7));
    }
    var entry = lit_cell(column, x, row, m, levels) | layer;
    if m == BLOCK {
        entry |= u32(1 + ((max(levels.x, max(levels.y, levels.z)) * 15) >> 8u)) << BLOCK_LIGHT;
    }
    return entry;
}
