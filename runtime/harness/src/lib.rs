//! Test simulations and games from Lua or Rhai scripts: implement one trait, get a test runner.
