//! The runner, through a real binary.

mod believed;
#[cfg(unix)]
mod browser;
mod busted;
mod command_line;
mod embedding;
mod goldens;
#[cfg(unix)]
mod hardship;
mod hunting;
#[cfg(unix)]
mod processes;
mod profiling;
mod recording;
mod reports;
mod selection;
mod shards;
mod support;
mod watching;
