//! Everything that the shader needs for one picture, besides the world's own planes and the art.
//!
//! Whatever depends on a column alone or a row alone is worked out here, once, into tables.

use std::ops::Range;

use tickwright_sand::{BLOCK, World};

use crate::framing::Axis;
use crate::scenery::Scenery;
use crate::shader::{self, Frame, index};
use crate::stamps::Stamp;
use crate::terrain::{self, Ground};
use crate::{Error, Look, Shot, hud, machines, stamps};

/// What light loses over two cells of each medium: clear, murky, dense and opaque.
const LOSSES: [u32; 4] = [6, 10, 26, 56];

/// No light comes from further than this many cells, so nothing further from the view matters.
const REACH: i32 = 255 * 2 / LOSSES[0] as i32 + 3;

/// The clock wraps here, at a multiple of every animation's period.
const CLOCK_PERIOD: u64 = 1 << 16;

/// One picture, ready to be shaded.
pub struct Prepared {
    pub frame: Frame,
    /// What the shader's `table` reads.
    pub tables: Vec<i32>,
    /// The rows of the world that the shader may read.
    pub rows: Range<usize>,
}

impl Prepared {
    pub fn new(world: &World, shot: &Shot) -> Result<Self, Error> {
        let axes = Axis::both(world, shot)?;
        let [across, down] = &axes;
        let grain_shift = across.cells_a_pixel().ilog2();
        let frame = Frame {
            width: across.length,
            height: down.length,
            stride: world.stride() as i32,
            clock: (shot.clock % CLOCK_PERIOD) as i32,
            picture_width: shot.width as i32,
            picture_height: shot.height as i32,
            zoom: across.zoom(),
            grain_shift,
            rounded: (shot.look == Look::Smooth).into(),
            lit: (shot.light && !shot.thermal).into(),
            thermal: shot.thermal.into(),
            grid_width: across.cells.len() as i32,
            grid_height: down.cells.len() as i32,
            // Texels grow as the view widens, so that the light map stays small beside the picture.
            light_shift: if across.zoom() > 1 { 1 } else { 2 + grain_shift },
            ..Frame::default()
        };
        let [columns, rows] = axes.each_ref().map(|axis| {
            let side = 1 << frame.light_shift;
            axis.window(REACH + 2 * side, side.max(BLOCK as i32))
        });
        let mut this = Self { frame, tables: vec![], rows: rows.start as usize..rows.end as usize };

        let style = (frame.zoom, shot.look, frame.clock);
        let blocks = machines::block_table(world, [&columns, &rows], style, &mut this.tables);
        (this.frame.blocks, this.frame.blocks_stride) = (blocks.origin, blocks.stride);
        if frame.lit == 1 {
            this.add_light(world, &columns, &rows);
        }
        this.add_grid(world, &axes);
        this.add_pixels(&axes);

        let bot = world.bot().map(|bot| stamps::bot(bot, &axes, shot.look, frame.clock));
        let hud = shot.hud.then(|| hud::panels(world, shot));
        this.add_stamps(bot.into_iter().chain(hud).flatten().collect());
        Ok(this)
    }

    /// Appends `count` records of zeros, and gives their place.
    fn reserve(&mut self, count: usize, words: usize) -> i32 {
        let start = self.tables.len();
        self.tables.resize(start + count * words, 0);
        start as i32
    }

    fn add_light(&mut self, world: &World, columns: &Range<i32>, rows: &Range<i32>) {
        let frame = &mut self.frame;
        let side = 1 << frame.light_shift;
        (frame.light_x, frame.light_y) = (columns.start, rows.start);
        // At least two each way, to have something to lie between.
        frame.light_width = columns.len().div_ceil(side).max(2) as i32;
        frame.light_height = rows.len().div_ceil(side).max(2) as i32;
        let losses = |length: u32| {
            let over = |loss| ((u64::from(loss * length) * side as u64 + 10) / 20).min(255) as u8;
            u32::from_le_bytes(LOSSES.map(over))
        };
        (frame.loss_straight, frame.loss_diagonal) = (losses(10), losses(14));
        (frame.bot_x, frame.bot_y) = world.bot().map_or((i32::MIN / 2, 0), |bot| bot.cell());
        frame.skyline = self.tables.len() as i32 - columns.start;
        self.tables.extend(terrain::skyline(world, columns, rows.end));
    }

    /// The first of the two light texels that a cell lies between, and the second's share in 8ths.
    fn between_texels(&self, cell: i32, first: i32, texels: i32) -> (i32, i32) {
        let eighths = (((cell - first) * 8 + 4) >> self.frame.light_shift) - 4;
        let eighths = eighths.min((texels - 1) * 8 - 1).max(0);
        (eighths / 8, eighths % 8)
    }

    fn add_grid(&mut self, world: &World, [across, down]: &[Axis; 2]) {
        let ground = Ground::of(world);
        let scenery = Scenery::new(across.length, ground.mean);
        (self.frame.sun_x, self.frame.sun_y, self.frame.sun_radius) = scenery.sun();
        let frame = self.frame;

        self.frame.columns = self.tables.len() as i32;
        for [left, x, right] in neighbourhoods(across) {
            let mut record = [0; index(shader::COLUMN_WORDS)];
            let (texel, share) = self.between_texels(x, frame.light_x, frame.light_width);
            let cave_top = ground.cave_top(world, x);
            record[index(shader::COLUMN_X)] = x;
            record[index(shader::COLUMN_LEFT)] = left;
            record[index(shader::COLUMN_RIGHT)] = right;
            record[index(shader::COLUMN_LIGHT)] = texel * 8 + share;
            record[index(shader::COLUMN_HORIZON)] = terrain::horizon(world, x);
            record[index(shader::COLUMN_CAVE)] = cave_top;
            scenery.column(x, &mut record);
            self.tables.extend(record);
        }

        self.frame.rows = self.tables.len() as i32;
        for [above, y, below] in neighbourhoods(down) {
            let mut record = [0; index(shader::ROW_WORDS)];
            let (texel, share) = self.between_texels(y, frame.light_y, frame.light_height);
            record[index(shader::ROW_Y)] = y;
            record[index(shader::ROW_ABOVE)] = above;
            record[index(shader::ROW_BELOW)] = below;
            record[index(shader::ROW_LIGHT)] = texel * frame.light_width * 8 + share;
            scenery.row(y, &mut record);
            self.tables.extend(record);
        }
    }

    fn add_pixels(&mut self, [across, down]: &[Axis; 2]) {
        let frame = self.frame;
        self.frame.pixel_columns = self.add_pixel_records(across, frame.picture_width, [1; 3]);
        let strides = [frame.grid_width, frame.blocks_stride, frame.zoom * BLOCK as i32];
        self.frame.pixel_rows = self.add_pixel_records(down, frame.picture_height, strides);
    }

    /// The strides are those of the grid, the block table and a block's sprite along this axis.
    fn add_pixel_records(&mut self, axis: &Axis, pixels: i32, strides: [i32; 3]) -> i32 {
        let words = index(shader::PIXEL_WORDS);
        let start = self.reserve(pixels as usize, words);
        let (zoom, side) = (axis.zoom(), BLOCK as i32);
        for (pixel, record) in (0..).zip(self.tables[start as usize..].chunks_mut(words)) {
            let Some(sample) = axis.sample(pixel) else {
                record[index(shader::PIXEL_CELL)] = -1;
                continue;
            };
            let between = sample.place * 256 + (2 * sample.offset + 1) * 128 / zoom - 128;
            let in_sprite = sample.cell % side * zoom + sample.offset;
            record[index(shader::PIXEL_CELL)] = sample.place * strides[0];
            record[index(shader::PIXEL_BETWEEN)] = between / 256 * strides[0];
            record[index(shader::PIXEL_SHARE)] = between % 256;
            record[index(shader::PIXEL_BLOCK)] = sample.cell / side * strides[1];
            record[index(shader::PIXEL_SPRITE)] = in_sprite * strides[2];
        }
        start
    }

    fn add_stamps(&mut self, stamps: Vec<Stamp>) {
        let words = index(shader::STAMP_WORDS);
        self.frame.stamps = self.reserve(stamps.len(), words);
        self.frame.stamp_count = stamps.len() as i32;
        for (n, Stamp { left, top, scale, image }) in stamps.into_iter().enumerate() {
            let (width, height) = (image.width as i32 * scale, image.height() as i32 * scale);
            let record = [left, top, width, height, self.tables.len() as i32, scale];
            self.tables[self.frame.stamps as usize + n * words..][..words].copy_from_slice(&record);
            self.tables.extend(image.dots.iter().map(|&dot| dot as i32));

            for y in top.max(0)..(top + height).min(self.frame.picture_height) {
                let row = (self.frame.pixel_rows + y * shader::PIXEL_WORDS.0) as usize;
                let from = row + index(shader::PIXEL_STAMPS_FROM);
                let to = row + index(shader::PIXEL_STAMPS_TO);
                let first = self.tables[from] == self.tables[to];
                self.tables[from] = if first { left } else { left.min(self.tables[from]) };
                self.tables[to] = self.tables[to].max(left + width);
            }
        }
    }
}

/// Each of the grid's cells along an axis, between the two that count as its neighbours. Zoomed
/// out, those are a pixel away, so that edges are not lost between samples.
fn neighbourhoods(axis: &Axis) -> impl Iterator<Item = [i32; 3]> {
    let step = axis.cells_a_pixel().min(REACH);
    axis.cells
        .iter()
        .map(move |&cell| [(cell - step).max(0), cell, (cell + step).min(axis.length - 1)])
}
