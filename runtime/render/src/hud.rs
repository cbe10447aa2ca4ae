//! The HUD: money, the tool and the bag, a pause sign, and the thermal view's scale.
//!
//! It shows no clock, so that frozen shots still differ only where the world does.

use tickwright_sand::World;

use crate::colour::{OPAQUE, gradient};
use crate::sprite::Sprite;
use crate::stamps::{Stamp, tool_colour};
use crate::{Shot, art};

/// The dots from one letter to the next, and from one line to the next.
const ADVANCE: usize = 4;
const LEADING: usize = 7;

const PADDING: usize = 3;
const PANEL: u32 = 0xd014_1826;

/// A line of a panel: an icon five dots square, and words.
type Line = (Sprite, String);

/// The panels, placed in the picture's corners.
pub fn panels(world: &World, shot: &Shot) -> Vec<Stamp> {
    let (width, height) = (shot.width as i32, shot.height as i32);
    let scale = (width.min(height * 3 / 2) / 540 + 1).max(1 + i32::from(height.min(width) >= 240));
    let margin = 3 * scale;
    let mut stamps = vec![Stamp { left: margin, top: margin, scale, image: panel(&status(world)) }];
    let mut lines = vec![];
    if world.paused {
        let bars = Sprite::from_fn(5, 5, |x, _| if x == 2 { 0 } else { OPAQUE | 0xffd23f });
        lines.push((bars, "paused".to_owned()));
    }
    if shot.thermal {
        let key =
            |degrees| (swatch(|_, _| gradient(art::THERMAL, degrees)), format!("{degrees} C"));
        lines.extend([1400, 900, 500, 100, 20, -20].map(key));
    }
    if !lines.is_empty() {
        let image = panel(&lines);
        stamps.push(Stamp {
            left: width - margin - image.width as i32 * scale,
            top: margin,
            scale,
            image,
        });
    }
    stamps
}

fn status(world: &World) -> Vec<Line> {
    let mut lines = vec![(Sprite::load("coin", &[]), world.money.to_string())];
    if let Some(bot) = world.bot() {
        let arrow = |x: usize, y: usize| x + y.abs_diff(2) * 2 < 5;
        let colour = OPAQUE | tool_colour(bot.tool);
        let icon = Sprite::from_fn(5, 5, |x, y| if arrow(x, y) { colour } else { 0 });
        lines.push((icon, format!("{:?}", bot.tool)));
        lines.extend(bot.bag().map(|(material, count)| {
            let icon = swatch(|x, y| art::shade(material, 12 - (x + y) as i32));
            (icon, format!("{material:?} {count}"))
        }));
    }
    lines
}

fn swatch(colour: impl Fn(usize, usize) -> u32) -> Sprite {
    Sprite::from_fn(5, 5, |x, y| OPAQUE | colour(x, y))
}

fn panel(lines: &[Line]) -> Sprite {
    let longest = lines.iter().map(|(_, words)| words.len()).max().unwrap_or(0);
    let width = 2 * PADDING + LEADING + longest * ADVANCE - 1;
    let height = 2 * PADDING + lines.len() * LEADING - 2;
    let corner = |x, y| (x == 0 || x == width - 1) && (y == 0 || y == height - 1);
    let mut panel = Sprite::from_fn(width, height, |x, y| if corner(x, y) { 0 } else { PANEL });
    for (row, (icon, words)) in lines.iter().enumerate() {
        let top = PADDING + row * LEADING;
        panel.overlay(icon, PADDING, top);
        for (column, letter) in words.to_uppercase().chars().enumerate() {
            panel.overlay(&glyph(letter), PADDING + LEADING + column * ADVANCE, top);
        }
    }
    panel
}

/// A letter of `art/font.txt`, whose first line lists the letters that the others draw.
fn glyph(letter: char) -> Sprite {
    let font: Vec<_> = include_str!("../art/font.txt").lines().collect();
    let place = font[0].find(letter);
    Sprite::from_fn(3, 5, |x, y| match place {
        Some(n) if font[y + 1].as_bytes()[n * ADVANCE + x] != b'.' => OPAQUE | 0xf2f4fa,
        _ => 0,
    })
}
