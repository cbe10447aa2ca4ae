//! The functions that every host has. Each is written once, here, for both languages.

mod cases;
mod checks;
mod declare;
mod explore;
mod goldens;
mod input;
mod pictures;
mod scenarios;
mod scripts;
mod shapes;
mod snapshots;
mod world;

pub use declare::Effect;
pub(crate) use declare::{Crossing, Data, Vocabulary};

pub(crate) fn declare_all() -> Vocabulary {
    let mut words = Vocabulary::default();
    checks::declare(words.group("Checks"));
    cases::declare(words.group("Cases"));
    explore::declare(&mut words);
    scripts::declare(words.group("Running code"));
    world::declare(words.group("The world"));
    snapshots::declare(words.group("Snapshots"));
    input::declare(words.group("Player input"));
    pictures::declare(words.group("Pictures"));
    goldens::declare(words.group("Goldens and references"));
    scenarios::declare(words.group("Scenarios"));
    shapes::refine(&mut words);
    words
}
