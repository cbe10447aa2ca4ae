//! The REPL, `--debug` and the editor's files, on the sand host.

#![cfg(unix)]

#[path = "../../../test-host/tests/repl/any_host.rs"]
mod any_host;
mod debugging;
mod editing;
mod editor_files;
mod piped;
mod saving;
#[path = "../../../test-host/tests/repl/terminal.rs"]
mod terminal;

const HOST: &str = env!("CARGO_BIN_EXE_runtime");
const CHANGE: &str = "scatter(100, 10, 130, 40, SAND, 0.5)";
