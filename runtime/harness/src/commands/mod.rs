//! The commands. Each is a file with an `Args`, whose doc comment is its help, and a
//! `run(args, host) -> Outcome`; and two lines here.

mod api;
mod caps;
mod compare;
mod completions;
mod goldens;
mod init;
mod perf;
mod record;
mod reftest;
mod repl;
mod report;
mod run;
mod shot;
pub mod test;
mod verify;

use crate::exit::Outcome;
use crate::host::Host;

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            pub fn run(self, host: Host) -> Outcome {
                match self {
                    $(Self::$variant(args) => $module::run(*args, host),)*
                }
            }
        }
    };
}

// In the order of the help.
commands! {
    Run => run,
    Repl => repl,
    Shot => shot,
    Compare => compare,
    Goldens => goldens,
    Reftest => reftest,
    Record => record,
    Verify => verify,
    Perf => perf,
    Report => report,
    Caps => caps,
    Init => init,
    Api => api,
    Completions => completions,
}
