//! Test simulations and games from Lua or Rhai scripts.

pub use tickwright_core::{
    Api, Cache, Diagnostic, Entity, Error, Gpu, Grid, Handle, Image, Input, Point, Result, Setup,
    Simulation, State, Value, View,
};
