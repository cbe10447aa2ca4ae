//! The Simulation trait, values, API registry, diagnostics and events of Tickwright.
