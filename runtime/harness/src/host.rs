//! The program that embeds the library.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use tickwright_core::{Diagnostic, Registry, Simulation};
use tickwright_script::Runtime;

use crate::shell;

/// What a command knows of the host.
pub struct Host {
    /// Its name, for help and reports.
    pub name: String,
    /// What the user types to start it, ready for a shell.
    pub command: String,
    /// Its executable, for starting workers.
    pub program: PathBuf,
    /// All that it declared.
    pub registry: Registry,
}

impl Host {
    /// This process, as the host of `S`.
    pub fn of<S: Simulation>() -> Result<Self, Diagnostic> {
        let typed = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let name = name_of(&typed);
        Ok(Self {
            command: shell::quote(&name).into_owned(),
            name,
            program: std::env::current_exe().unwrap_or(typed),
            registry: Registry::of::<S>()?,
        })
    }

    /// Gets ready to run scripts in this process.
    pub fn into_runtime(self) -> Result<Rc<Runtime>, Diagnostic> {
        tickwright_script::quiet_panics();
        Runtime::new(self.registry)
    }
}

fn name_of(program: &Path) -> String {
    let name = program.file_name().unwrap_or("tickwright".as_ref()).to_string_lossy();
    name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(&name).to_owned()
}
