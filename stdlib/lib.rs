//! The script modules that are compiled into Tickwright hosts.
//!
//! This folder is a crate of its own because `cargo package` ships only the files under a
//! crate's folder.

/// A module's file name and source.
pub type Module = (&'static str, &'static str);

/// Modules that every host has.
pub const COMMON: &[Module] = &[];

/// Modules for the sand world, which its host registers.
pub const SAND: &[Module] =
    &[("rigs.lua", include_str!("rigs.lua")), ("rigs.rhai", include_str!("rigs.rhai"))];
