//! Pictures made of characters.

use std::fmt::Write as _;

use tickwright_core::Image;

/// From dark to light.
const SHADES: &[u8] = b" .:-=+*#%@";

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    Millions,
    /// The cube of 6×6×6 among the 256.
    Cube,
    None,
}

impl Colours {
    pub fn of_terminal() -> Self {
        let is = |name, value: &str| std::env::var(name).is_ok_and(|it| it.starts_with(value));
        if anstream::stdout().current_choice() == anstream::ColorChoice::Never {
            Self::None
        } else if !is("COLORTERM", "truecolor") && (is("TERM_PROGRAM", "Apple") || is("STY", "")) {
            Self::Cube
        } else {
            Self::Millions
        }
    }

    /// Sets the colour of text (layer 38) or of its ground (48).
    fn set(self, layer: u8, [red, green, blue, _]: [u8; 4], out: &mut String) {
        // The cube's levels are 0, then 95 to 255 in steps of 40.
        let level = |it: u8| if it < 48 { 0 } else { (it.saturating_sub(35) / 40).max(1) };
        let _ = match self {
            Self::Cube => write!(
                out,
                "\x1b[{layer};5;{}m",
                16 + 36 * level(red) + 6 * level(green) + level(blue)
            ),
            _ => write!(out, "\x1b[{layer};2;{red};{green};{blue}m"),
        };
    }
}

/// A line of text for each two rows of an opaque image.
pub fn rows(image: &Image, colours: Colours) -> Vec<String> {
    let row = |y: u32| {
        let (mut line, mut ink, mut ground) = (String::new(), None, None);
        for x in 0..image.width() {
            let (upper, lower) = (image.pixel(x, y).unwrap_or_default(), image.pixel(x, y + 1));
            if colours == Colours::None {
                line.push(shade([upper, lower.unwrap_or(upper)]));
                continue;
            }
            if let Some(lower) = lower.filter(|&it| ground.replace(it) != Some(it)) {
                colours.set(48, lower, &mut line);
            }
            if lower != Some(upper) && ink.replace(upper) != Some(upper) {
                colours.set(38, upper, &mut line);
            }
            line.push(if lower == Some(upper) { ' ' } else { '▀' });
        }
        if colours == Colours::None { line } else { line + "\x1b[0m" }
    };
    (0..image.height()).step_by(2).map(row).collect()
}

fn shade(pixels: [[u8; 4]; 2]) -> char {
    let luma = |[red, green, blue, _]: [u8; 4]| {
        54 * usize::from(red) + 183 * usize::from(green) + 19 * usize::from(blue)
    };
    SHADES[pixels.map(luma).iter().sum::<usize>() * SHADES.len() / (2 * 256 * 256)].into()
}
