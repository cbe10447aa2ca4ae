//! What is laid over the world: the bot and the stream from its tool.

use tickwright_sand::{Bot, Controls, Dir, Tool};

use crate::Look;
use crate::colour::{OPAQUE, mix};
use crate::framing::Axis;
use crate::noise::white;
use crate::sprite::Sprite;

/// An image at a place in the picture.
pub struct Stamp {
    pub left: i32,
    pub top: i32,
    /// Pixels to each of the image's dots.
    pub scale: i32,
    pub image: Sprite,
}

/// The colour of a tool's nozzle, its stream and its name.
pub fn tool_colour(tool: Tool) -> u32 {
    match tool {
        Tool::Vacuum => 0xc89cff,
        Tool::Blow => 0x7ceaff,
        Tool::Drill => 0xffb030,
        Tool::Build => 0x6ce894,
    }
}

/// The bot, over the stream from its tool if that is working.
pub fn bot(bot: &Bot, axes: &[Axis; 2], look: Look, clock: i32) -> Vec<Stamp> {
    let colour = tool_colour(bot.tool);
    let mut image = Sprite::load("bot", &[(b't', colour), (b'T', mix(colour, 0x14161f, 110))]);
    if bot.facing() == Dir::Left {
        image = image.warped(|x, y| (image.width - 1 - x, y));
    }
    // The aerial and the jet each add a cell, so the image's centre is the body's.
    let image = image.scaled(axes[0].zoom() as usize, look);
    let centre = <[i32; 2]>::from(bot.position()).map(|fine| (fine / (Controls::FULL / 16)).into());
    let mut stamps = bot.aim().map_or(vec![], |aim| stream(bot.tool, centre, aim, axes, clock));
    stamps.push(centred(image, centre, axes));
    stamps
}

/// Places count in 16ths of a cell.
fn centred(image: Sprite, at: [i64; 2], [across, down]: &[Axis; 2]) -> Stamp {
    let left = across.pixel_at(at[0]) - image.width as i32 / 2;
    Stamp { left, top: down.pixel_at(at[1]) - image.height() as i32 / 2, scale: 1, image }
}

/// Sparks between the bot and its aim. Air fans out in a cone; the other tools draw a line.
fn stream(tool: Tool, from: [i64; 2], aim: (i32, i32), axes: &[Axis; 2], clock: i32) -> Vec<Stamp> {
    const SPARKS: i32 = 24;
    let (speed, spread) = match tool {
        Tool::Vacuum => (-9, 3),
        Tool::Blow => (9, 3),
        Tool::Drill => (5, 0),
        Tool::Build => (1, 0),
    };
    let side = (axes[0].zoom() as usize * 3).div_ceil(4);
    let to = [aim.0, aim.1].map(|cell| i64::from(cell) * 16 + 8);
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let spark = |n: i32| {
        let along = i64::from((n * 256 / SPARKS + clock * speed).rem_euclid(256));
        let aside = i64::from((white(0, n, 0) - 128) * spread) * along / 2048;
        let at =
            [from[0] + (dx * along - dy * aside) / 256, from[1] + (dy * along + dx * aside) / 256];
        let colour = OPAQUE | mix(tool_colour(tool), 0xffffff, n % 3 * 90);
        centred(Sprite::from_fn(side, side, |_, _| colour), at, axes)
    };
    (0..SPARKS).map(spark).collect()
}
