//! `repl`: poke at a world.

use std::num::NonZero;
use std::path::PathBuf;
use std::rc::Rc;

use tickwright_script::{Language, Project, Prompt, Session, Settings};

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::repl::{Desk, Graphics, Leave, Repl};
use crate::report::draw::{self, DIM, paint};

/// Type at a live world: look at it, go back in time, and save what you find
#[derive(clap::Args)]
pub struct Args {
    /// The language to start in: lua or rhai [default: that of the last set-up file, or lua]
    #[arg(long, value_name = "LANG", value_parser = local::parse_language)]
    lang: Option<Language>,
    /// Run this script first; may be given several times
    #[arg(long, value_name = "FILE")]
    setup: Vec<PathBuf>,
    /// How to draw pictures [default: RUNTIME_GRAPHICS, or the best that the terminal is known to have]
    #[arg(long, value_name = "KIND")]
    graphics: Option<Graphics>,
    /// Stop an entry when the process holds more memory [default: 2048]
    #[arg(long, value_name = "MIB")]
    memory: Option<NonZero<usize>>,
    #[command(flatten)]
    world: WorldArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    args.setup.iter().try_for_each(|path| local::check_script(path))?;
    let project = args.setup.first().map_or_else(Project::here, |path| Project::of(path));
    let limits = LimitArgs { timeout: None, memory: args.memory }.limits(None);
    let settings = Settings {
        memory_bytes: limits.memory_bytes(),
        runs_folder: Some("repl".into()),
        ..args.world.settings()
    };
    let greeting = format!(
        "Tickwright on the {} world. :help lists what there is; Ctrl-D leaves.",
        host.registry.name
    );
    let desk = Desk::new(host, limits, args.graphics.map_or_else(Graphics::from_environment, Ok)?)?;
    if desk.is_terminal() {
        draw::print_aside(&format!("{}\n", paint(DIM, greeting)));
    }
    let mut language =
        args.lang.or_else(|| Language::of_path(args.setup.last()?)).unwrap_or(Language::Lua);
    let mut has_failed = false;
    loop {
        let session =
            Session::new(desk.runtime(), project.clone(), settings.clone(), Box::new(desk.sink()));
        let mut repl = Repl::new(&desk, Rc::new(Prompt::new(session)), language);
        for path in &args.setup {
            repl.load(path)?;
        }
        let leave = repl.run();
        (language, has_failed) = (repl.language(), has_failed || repl.has_failed);
        if leave != Leave::Reset {
            let exit = if has_failed && !desk.is_terminal() { Exit::Failed } else { Exit::Passed };
            // The process is about to end: a finaliser could hang, and a graphics driver is slow to leave.
            std::mem::forget(repl);
            return Ok(exit);
        }
    }
}
