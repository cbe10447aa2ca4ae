// What lies behind the cells: sky, sun, clouds and ranges of hills, or the wall of a cave.

// The words of a grid column's record.
const COLUMN_X: i32 = 0;
const COLUMN_LEFT: i32 = 1;
const COLUMN_RIGHT: i32 = 2;
const COLUMN_LIGHT: i32 = 3;
const COLUMN_HORIZON: i32 = 4;
const COLUMN_CAVE: i32 = 5;
const COLUMN_SNOW: i32 = 6;
const COLUMN_SUMMIT: i32 = 7;
// For each range, nearest first: its top in 16ths of a cell, and the column where its shade begins.
const COLUMN_RANGES: i32 = 8;
const RANGES: i32 = 6;
// For each band of clouds, in 16ths of a cell above its base: underside, end of the shade, top.
const COLUMN_CLOUDS: i32 = COLUMN_RANGES + 2 * RANGES;
const CLOUD_BANDS: i32 = 3;
const COLUMN_WORDS: i32 = COLUMN_CLOUDS + 3 * CLOUD_BANDS;

// The words of a grid row's record.
const ROW_Y: i32 = 0;
const ROW_ABOVE: i32 = 1;
const ROW_BELOW: i32 = 2;
const ROW_LIGHT: i32 = 3;
const ROW_SKY: i32 = 4;
const ROW_CLOUD_BAND: i32 = 5;
const ROW_CLOUD_RISE: i32 = 6;
const ROW_CREST: i32 = 7;
// For each range: its colour in the sun and in the shade.
const ROW_RANGES: i32 = 8;
const ROW_WORDS: i32 = ROW_RANGES + 2 * RANGES;

// A row of the grid, looked up once for all its cells.
struct Row {
    record: i32,
    y: i32,
    above: i32,
    below: i32,
    light: i32,
    sky: u32,
    cloud_band: i32,
    cloud_rise: i32,
}

fn grid_row(j: i32) -> Row {
    let record = frame.rows + j * ROW_WORDS;
    return Row(
        record,
        table(record + ROW_Y),
        table(record + ROW_ABOVE),
        table(record + ROW_BELOW),
        table(record + ROW_LIGHT),
        u32(table(record + ROW_SKY)),
        table(record + ROW_CLOUD_BAND),
        table(record + ROW_CLOUD_RISE),
    );
}

// How much of a cell is filled by a shape that reaches `depth` 16ths into it.
fn coverage(depth: i32) -> i32 {
    return select(select(0, 256, depth >= 8), clamp(depth, 0, 16) * 16, frame.rounded == 1);
}

fn sunlit_sky(x: i32, row: Row) -> u32 {
    // In half cells, from the corner that the sun is centred on.
    let radius = 2 * frame.sun_radius;
    let dx = abs(2 * (x - frame.sun_x) + 1);
    let dy = abs(2 * (row.y - frame.sun_y) + 1);
    if max(dx, dy) >= 6 * radius {
        return row.sky;
    }
    // The squared distance, with the sun's rim at 256.
    let away = ((dx * dx + dy * dy) << 8u) / (radius * radius);
    let halo = max(256 - away / 36, 0);
    let sky = blend(row.sky, 0xfff3d6u, (((halo * halo * halo) >> 8u) * 150 / (away + 400)) >> 7u);
    return blend(sky, 0xfffdf0u, coverage(8 + (((256 - away) * frame.sun_radius) >> 5u)));
}

fn open_sky(column: i32, x: i32, row: Row) -> u32 {
    let sky = sunlit_sky(x, row);
    let cloud = column + COLUMN_CLOUDS + row.cloud_band;
    let under_top = table(cloud + 2) - row.cloud_rise;
    if under_top <= 0 {
        return sky;
    }
    let filled = coverage(min(under_top, row.cloud_rise + 16 - table(cloud)));
    let colour = blend(0xfffaf2u, 0xcfdcf2u, coverage(table(cloud + 1) - row.cloud_rise));
    return blend(sky, colour, (filled * 7) >> 3u);
}

fn range_colour(column: i32, x: i32, row: Row, range: i32) -> u32 {
    let mountain = (range == 3) | (range == 4);
    let crest = table(column + COLUMN_RANGES + 2 * range + 1);
    let shaded = x > crest + select(0, table(row.record + ROW_CREST), mountain);
    let colour = u32(table(row.record + ROW_RANGES + 2 * range + i32(shaded)));
    if mountain && row.y < table(column + COLUMN_SNOW) {
        return blend(colour, select(0xfffaf6u, 0xc8d4f4u, shaded), 224);
    }
    return colour;
}

fn landscape(column: i32, x: i32, row: Row) -> u32 {
    let bottom = row.y * 16 + 16;
    var range = RANGES;
    var filled = 0;
    if bottom > table(column + COLUMN_SUMMIT) {
        for (range = 0; range < RANGES; range += 1) {
            filled = coverage(bottom - table(column + COLUMN_RANGES + 2 * range));
            if filled > 0 {
                break;
            }
        }
    }
    if filled == 256 {
        return range_colour(column, x, row, range);
    }
    if filled == 0 {
        return open_sky(column, x, row);
    }
    return ridge(column, x, row, range, filled);
}

// A cell that a range's top passes through.
fn ridge(column: i32, x: i32, row: Row, range: i32, filled: i32) -> u32 {
    var behind = row.sky;
    for (var further = RANGES - 1; further > range; further -= 1) {
        if row.y * 16 + 8 > table(column + COLUMN_RANGES + 2 * further) {
            behind = range_colour(column, x, row, further);
        }
    }
    return blend(behind, range_colour(column, x, row, range), filled);
}

fn backdrop(column: i32, x: i32, row: Row, levels: vec3i) -> u32 {
    // The wall fades in below ground. Deep shade is indoors too, so a sealed room is always dark.
    let below_ground = clamp(row.y - table(column + COLUMN_CAVE) - 1, 0, 16);
    let outdoors = (min(levels.x * 2, 256) * (16 - below_ground) * (16 - below_ground)) >> 8u;
    var far = 0u;
    if outdoors > 0 {
        // The landscape is too far off to be lit or shaded from here.
        far = landscape(column, x, row);
        if levels.y + levels.z > 0 {
            far = expose(far, vec3i(256), glow(levels));
        }
        if outdoors == 256 {
            return far;
        }
    }
    let shade = i32(noise(x >> frame.grain_shift, row.y >> frame.grain_shift) >> 24u);
    let wall = ramp(CAVE_RAMP, shade);
    let lit = illuminate(wall, levels, vec3i(112, 132, 184), 200);
    if levels.x + levels.y + levels.z == 0 {
        return lit;
    }
    let sunbeam = (vec3i(12, 20, 28) * (levels.x * levels.x)) >> vec3u(16u);
    return blend(expose(lit, vec3i(256), glow(levels) + sunbeam), far, outdoors);
}
