//! The test vocabulary of Tickwright, with its Lua and Rhai adapters.
