//! The runner, through a real binary.

mod believed;
#[cfg(unix)]
mod browser;
mod busted;
mod command_line;
mod embedding;
mod goldens;
mod hunting;
#[cfg(unix)]
mod processes;
mod recording;
mod profiling;
mod reports;
mod selection;
mod shards;
mod support;
mod watching;
