//! The command with no name: run suites.

use std::path::PathBuf;

use tickwright_core::Diagnostic;
use tickwright_script::Project;

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{self, Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::pool::Job;
use crate::report::{ReportArgs, text};
use crate::suites::{Plan, SelectArgs, execute, watch};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    #[command(flatten)]
    pub select: SelectArgs,
    /// Print the suites that would run, and run none
    #[arg(long, conflicts_with = "watch")]
    pub list: bool,
    /// Suites at once [default: as many as the cores allow]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Stop after the first suite that fails
    #[arg(long, help_heading = "Running")]
    pub fail_fast: bool,
    /// Keep going, and run a suite again when a file that it loaded changes
    #[arg(long, help_heading = "Running", conflicts_with = "shard")]
    pub watch: bool,
    /// Stop at each failure or `breakpoint()`, and open the REPL inside the script
    #[arg(long, help_heading = "Running", conflicts_with_all = ["watch", "format", "transcripts"])]
    pub debug: bool,
    /// Rewrite the goldens that differ or are missing
    #[arg(long, help_heading = "Running", conflicts_with = "seeds")]
    pub update: bool,
    /// Run nothing but this run of an exploration, as a failure's `repeat:` line gives it
    #[arg(long, value_name = "NAME#RUN", help_heading = "Running", allow_hyphen_values = true)]
    pub replay: Option<tickwright_script::Replay>,
    /// Load this module before each suite; may be given several times
    #[arg(long, value_name = "MODULE", help_heading = "Running")]
    pub require: Vec<String>,
    #[command(flatten)]
    pub world: WorldArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub report: ReportArgs,
    /// Write each suite's checks and output to this folder, with no timings, for `diff -r`
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub transcripts: Option<PathBuf>,
}

pub fn run(args: Args, host: Host) -> Outcome {
    args.report.check()?;
    if args.watch {
        exit::catch_interrupts();
        return watch::watch(&args, &host);
    }
    let plan = Plan::new(&args, &host)?;
    plan.warn();
    if args.list {
        return list(&plan, &args);
    }
    if args.debug {
        return match crate::repl::debug::run(&plan, &args, host)? {
            Exit::Misused => Err(nothing_ran(&args, plan.jobs.len())),
            exit => Ok(exit),
        };
    }
    exit::catch_interrupts();
    let (run, exit) = execute(&plan, &args, &host)?;
    match exit {
        Exit::Misused => Err(nothing_ran(&args, run.info.jobs)),
        exit => Ok(exit),
    }
}

fn list(plan: &Plan, args: &Args) -> Outcome {
    let line = |job: &Job| match plan.info.sweep {
        true => format!("{} --seed {}\n", text::line(&job.shown), job.settings.seed),
        false => format!("{}\n", text::line(&job.shown)),
    };
    let suites = plan.jobs.chunk_by(|one, next| one.path == next.path);
    let lines: String = suites.filter(|jobs| may_match(&jobs[0])).flatten().map(line).collect();
    if let Some(filter) = args.select.filter.as_ref().filter(|_| lines.is_empty()) {
        return Err(Diagnostic::new(format_args!(
            "no suite has `{filter}` in its name or its text"
        ))
        .note("`--list` runs nothing, so it cannot see a name that is computed"));
    }
    local::print(&lines);
    Ok(Exit::Passed)
}

/// Whether `-k` seems to leave anything of a suite. Only running it would show its cases' names.
fn may_match(job: &Job) -> bool {
    job.settings.filter.as_ref().is_none_or(|filter| {
        let source = Project::here().read(&job.path).ok();
        source.is_none_or(|source| source.text().to_lowercase().contains(&filter.to_lowercase()))
    })
}

pub fn nothing_ran(args: &Args, jobs: usize) -> Diagnostic {
    if let Some(replay) = &args.replay {
        return Diagnostic::new(format_args!(
            "nothing ran: no exploration is called `{}`",
            replay.case
        ));
    }
    match (&args.select.filter, args.select.shard) {
        (_, Some(shard)) if jobs == 0 => {
            Diagnostic::new(format_args!("nothing ran: no suite falls to shard {shard}"))
                .help("use no more shards than there are suites times seeds")
        }
        (Some(filter), _) => Diagnostic::new(format_args!(
            "nothing ran: no case or suite has `{filter}` in its name"
        ))
        .help("`-v` without `-k` shows the name of every case"),
        (None, _) => Diagnostic::new("nothing ran"),
    }
}
