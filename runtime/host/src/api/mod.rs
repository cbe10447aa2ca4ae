//! What scripts can call, one file for each group. A declaration here is all that it takes: the
//! Lua and Rhai bindings, argument errors, help and the reference come from it.

mod blocks;
mod bot;
mod cells;
mod heat;
mod worlds;

use tickwright::{Api, Diagnostic};
use tickwright_sand::{Area, Error, Material, Refusal};

use crate::simulation::Sand;

/// What a script function that can be refused returns.
type Answer<T = ()> = Result<T, Diagnostic>;

pub fn register(api: &mut Api<Sand>) {
    worlds::register(api);
    cells::register(api);
    heat::register(api);
    blocks::register(api);
    bot::register(api);
}

/// Turns the world's refusal into a diagnostic that underlines the argument at fault.
pub fn explain(error: Error) -> Diagnostic {
    let mut diagnostic = Diagnostic::new(&error);
    if let Some(parameter) = error.parameter() {
        diagnostic = diagnostic.blame(parameter);
    }
    match error {
        Error::Outside { name: "bx" | "by", .. } => diagnostic.note("a block is 4×4 cells"),
        Error::Backwards { .. } => {
            diagnostic.note("a rectangle is its top left and bottom right cell")
        }
        Error::Symbol { .. } => diagnostic.note(legend()),
        Error::Unbuilt => diagnostic.help("use `place_block`"),
        Error::Covered { .. } => diagnostic.help("use `remove_block`"),
        Error::Build { why: Refusal::Money { .. } | Refusal::Reach { .. }, .. } => {
            diagnostic.help("the option `free` builds anywhere, for nothing")
        }
        _ => diagnostic,
    }
}

fn legend() -> String {
    Material::ALL.map(|material| format!("{} {}", material.symbol(), material.name())).join("   ")
}

impl Sand {
    fn area(&self, x0: i32, y0: i32, x1: i32, y1: i32) -> Answer<Area> {
        self.world.area(x0, y0, x1, y1).map_err(explain)
    }
}
