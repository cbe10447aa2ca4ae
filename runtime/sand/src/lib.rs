//! A falling-sand factory world: powders, liquids and gases, heat, machines and a bot.
//!
//! ```
//! use tickwright_sand::{Material, World};
//!
//! let mut world = World::flat(0, 40, 30, 20)?;
//! world.fill(world.area(10, 0, 10, 0)?, Material::Sand);
//! (0..19).for_each(|_| world.tick());
//! assert_eq!(world.material(10, 19)?, Material::Sand);
//! # Ok::<(), tickwright_sand::Error>(())
//! ```
//!
//! A seed and the calls made decide everything. The state is integers, and nothing in [`Tuning`]
//! (threads, SIMD level, sleep) can change an outcome. A tick runs the [`PHASES`] in order:
//!
//! | Phase | Module | Does |
//! |---|---|---|
//! | bot | `bot` | flies and works its tool |
//! | machines | `factory` | belts, screws, pipes, filters and furnaces |
//! | cells | `sweep` | falling, heat and reactions, 64 cells at a time |
//! | liquids | `level` | pressure: levels each connected body of liquid |

mod bag;
mod block;
mod bot;
mod cells;
mod chance;
mod error;
mod factory;
mod generate;
mod grid;
mod level;
mod material;
mod planes;
mod sleep;
mod snapshot;
mod sweep;
mod text;
mod tuning;
mod world;

pub use block::{BLOCK, Block, BlockKind, Dir};
pub use bot::{Bot, Controls, Tool};
pub use error::{Error, Refusal};
pub use factory::Machine;
pub use grid::{Area, MAX_CELLS, MAX_SIDE};
pub use material::{AMBIENT, DEGREE, Material, Phase, TEMPERATURES};
pub use text::DumpOptions;
pub use tuning::{SimdLevel, Tuning};
pub use world::{Camera, PHASES, World};
