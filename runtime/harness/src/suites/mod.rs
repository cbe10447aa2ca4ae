//! From arguments to results: find the suites, plan the jobs, run them, remember how they did.

pub mod discover;
mod execute;
pub mod goldens;
mod history;
mod plan;
pub mod recordings;
pub mod review;
pub mod watch;

pub use execute::execute;
pub use plan::{Plan, SelectArgs};
