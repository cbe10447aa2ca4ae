//! The script modules that are compiled into Tickwright hosts.
//!
//! This folder is a crate of its own because `cargo package` ships only the files under a
//! crate's folder.

/// A module's file name and source.
pub type Module = (&'static str, &'static str);

/// Modules that every host has.
pub const COMMON: &[Module] = &[
    ("busted/init.lua", include_str!("busted/init.lua")),
    ("busted/runner.lua", include_str!("busted/runner.lua")),
];

/// The parts of `busted`, by the names under which it loads them.
pub const BUSTED_PARTS: &[Module] = &[
    ("api", include_str!("busted/api.lua")),
    ("assert", include_str!("busted/assert.lua")),
    ("assertions", include_str!("busted/assertions.lua")),
    ("blocks", include_str!("busted/blocks.lua")),
    ("chain", include_str!("busted/chain.lua")),
    ("doubles", include_str!("busted/doubles.lua")),
    ("extend", include_str!("busted/extend.lua")),
    ("failure", include_str!("busted/failure.lua")),
    ("insulate", include_str!("busted/insulate.lua")),
    ("match", include_str!("busted/match.lua")),
    ("values", include_str!("busted/values.lua")),
];

/// Modules for the sand world, which its host registers.
pub const SAND: &[Module] = &[
    ("rigs.lua", include_str!("rigs.lua")),
    ("rigs.rhai", include_str!("rigs.rhai")),
    ("workloads.lua", include_str!("workloads.lua")),
];
