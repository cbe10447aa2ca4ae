//! A deterministic falling-sand factory world.
