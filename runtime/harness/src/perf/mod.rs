//! Profiling: times scenes, and compares the figures with earlier ones.

mod changes;
mod figures;
mod measure;
mod plan;
mod table;

pub use changes::{Changes, check_comparable};
pub use figures::{Build, FORMAT, Machine, Profile, VERSION};
pub use measure::measure;
pub use plan::{Plan, Scene, Sizes, Sweep};
pub use table::table;
