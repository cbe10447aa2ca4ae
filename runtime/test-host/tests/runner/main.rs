//! The runner, through a real binary.

mod believed;
#[cfg(unix)]
mod browser;
mod command_line;
#[cfg(unix)]
mod processes;
mod reports;
mod selection;
mod shards;
mod support;
mod watching;
