//! Pictures in the terminal.

mod blocks;
mod camera;
mod protocols;

use std::borrow::Cow;

use clap::ValueEnum;
use tickwright_core::{Diagnostic, Image, Value};
use tickwright_pixels::film::shrink;
use tickwright_script::Stop;

pub use self::camera::Camera;
use super::Repl;
use crate::local;

const VARIABLE: &str = "RUNTIME_GRAPHICS";
/// The size of a character in pixels, for a terminal that does not say.
const USUAL_CELL: (u32, u32) = (10, 20);
/// More pixels across than this cost time, and show little more.
const WIDEST: u32 = 1600;

/// How a terminal takes pictures.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Graphics {
    /// kitty's protocol, which Ghostty and Konsole have too
    Kitty,
    /// iTerm2's protocol, which WezTerm and mintty have too
    Iterm,
    /// sixels
    Sixel,
    /// two coloured pixels to a character, for any terminal
    Blocks,
}

impl Graphics {
    /// What the user has chosen, or else what the terminal is known to have.
    pub fn from_environment() -> Result<Self, Diagnostic> {
        let get = |name: &str| std::env::var(name).unwrap_or_default();
        match get(VARIABLE).as_str() {
            "" if std::io::IsTerminal::is_terminal(&std::io::stdout()) => {
                Ok(Self::of_terminal(get))
            }
            "" => Ok(Self::Blocks),
            name => Self::from_str(name, true).map_err(|_| {
                let known =
                    Self::value_variants().iter().map(|it| format!("{it:?}").to_lowercase());
                Diagnostic::unknown(VARIABLE, name, known)
            }),
        }
    }

    fn of_terminal(get: impl Fn(&str) -> String) -> Self {
        let (term, program) = (get("TERM"), get("TERM_PROGRAM"));
        let is = |names: &[&str]| names.iter().any(|name| term.contains(name) || program == *name);
        // A multiplexer hands down its terminal's variables, but not the pictures.
        if is(&["tmux", "screen"]) || ["TMUX", "STY", "ZELLIJ"].iter().any(|it| !get(it).is_empty())
        {
            Self::Blocks
        } else if is(&["kitty", "ghostty"]) {
            Self::Kitty
        } else if is(&["iTerm.app", "WezTerm", "mintty"]) || get("LC_TERMINAL") == "iTerm2" {
            Self::Iterm
        } else if is(&["foot", "mlterm", "contour", "sixel"]) {
            Self::Sixel
        } else {
            Self::Blocks
        }
    }

    /// The pixels that fit the terminal, less some of its rows.
    pub fn room(self, rows_kept: u16) -> (u32, u32) {
        let (columns, rows) = size();
        let (across, down) = self.cell();
        let width = (u32::from(columns) * across).clamp(1, WIDEST);
        (width, (u32::from(rows.saturating_sub(rows_kept)) * down).clamp(1, WIDEST))
    }

    fn cell(self) -> (u32, u32) {
        let told = crossterm::terminal::window_size().ok().and_then(|it| {
            Some((it.width.checked_div(it.columns)?.into(), it.height.checked_div(it.rows)?.into()))
        });
        match self {
            Self::Blocks => (1, 2),
            _ => told.filter(|&(across, down)| across > 0 && down > 0).unwrap_or(USUAL_CELL),
        }
    }

    /// What draws an image at the cursor: a string for each row of blocks, or one for all.
    /// A `live` image takes the place of the last such one.
    pub fn encode(self, image: &Image, is_live: bool) -> Vec<String> {
        match self {
            Self::Blocks => blocks::rows(image, blocks::Colours::of_terminal()),
            Self::Kitty => vec![protocols::kitty(image, is_live)],
            Self::Iterm => vec![protocols::iterm(image, image.width().div_ceil(self.cell().0))],
            Self::Sixel => vec![protocols::sixel(image)],
        }
    }

    /// What removes the live image.
    pub fn end_live(self) -> &'static str {
        if self == Self::Kitty { protocols::KITTY_DELETE } else { "" }
    }

    /// The room for a picture among other output.
    fn room_inline(self) -> (u32, u32) {
        self.room(if self == Self::Blocks { 3 } else { size().1 / 3 })
    }
}

/// The terminal's columns and rows.
pub fn size() -> (u16, u16) {
    terminal_size::terminal_size().map_or((80, 24), |(columns, rows)| (columns.0, rows.0))
}

/// The largest size of these proportions that fits.
fn fitted((width, height): (f64, f64), (across, down): (u32, u32)) -> (u32, u32) {
    let scale = (f64::from(across) / width).min(f64::from(down) / height);
    let side = |length: f64| ((length * scale).round() as u32).max(1);
    (side(width), side(height))
}

/// Prints an image, made smaller if it has to be.
pub fn print(image: &Image, graphics: Graphics) {
    let (across, down) = graphics.room_inline();
    let size = (image.width().into(), image.height().into());
    let (width, height) = fitted(size, (across.min(image.width()), down.min(image.height())));
    let is_plain =
        (width, height) == (image.width(), image.height()) && graphics == Graphics::Kitty;
    let shown =
        if is_plain { Cow::Borrowed(image) } else { Cow::Owned(shrink(image, width, height)) };
    local::print(&(graphics.encode(&shown, false).join("\n") + "\n"));
}

/// `:show`.
pub fn show(repl: &Repl, options: &Value) -> Result<(), Diagnostic> {
    let (session, graphics) = (repl.prompt.session(), repl.desk.graphics);
    let view = session.view(options)?;
    let has_viewport = matches!(options, Value::Map(it) if it.contains_key(&"viewport".into()));
    let image = repl.prompt.attempt(|| {
        if has_viewport || view.zoom.is_some() || view.camera.is_some() {
            return session.draw(view);
        }
        let (camera, room) = (Camera::fit(session)?, graphics.room_inline());
        camera.draw(session, view, camera.proportions().map_or(room, |it| fitted(it, room)))
    });
    print(&image.map_err(Stop::into_diagnostic)?, graphics);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminals_are_told_by_their_variables_unless_a_multiplexer_is_between() {
        let with = |variables: &[(&str, &str)]| {
            let get =
                |name: &str| variables.iter().find(|it| it.0 == name).map_or("", |it| it.1).into();
            Graphics::of_terminal(get)
        };
        assert_eq!(with(&[("TERM", "xterm-kitty")]), Graphics::Kitty);
        assert_eq!(with(&[("TERM_PROGRAM", "iTerm.app")]), Graphics::Iterm);
        assert_eq!(with(&[("TERM", "foot")]), Graphics::Sixel);
        assert_eq!(with(&[("TERM", "xterm-256color")]), Graphics::Blocks);
        assert_eq!(with(&[("LC_TERMINAL", "iTerm2"), ("TMUX", "/s,1,0")]), Graphics::Blocks);
    }
}
