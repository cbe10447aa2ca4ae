//! `verify`: prove determinism, or find where it breaks.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::test;
use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{self, Exit, Outcome};
use crate::host::Host;
use crate::report::ReportArgs;
use crate::suites::{Plan, SelectArgs};
use crate::verify::{Way, verify};

/// A suite that is near its usual limit must still fit when it is watched, or slowed by a variant.
const TIMEOUT: Duration = Duration::from_secs(240);

/// Run suites again in ways that must change nothing, and find the first tick that differs
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    select: SelectArgs,
    /// Also compare with another build of this host
    #[arg(long, value_name = "BINARY", help_heading = "Ways")]
    against: Option<PathBuf>,
    /// Try only this way: again, threads-N, snapshots, against or a variant; may be given several times
    #[arg(long = "way", value_name = "WAY", help_heading = "Ways")]
    ways: Vec<String>,
    /// Go through a snapshot at least once in this many ticks [default: 61]
    #[arg(long, value_name = "N", help_heading = "Ways")]
    restore_every: Option<NonZero<u64>>,
    /// Suites at once [default: as many as the cores allow]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Load this module before each suite; may be given several times
    #[arg(long, value_name = "MODULE", help_heading = "Running")]
    require: Vec<String>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    args.report.check()?;
    let threads = args.world.threads.map_or(1, usize::from);
    let ways = Way::choose(&args.ways, threads, args.restore_every, args.against, &host)?;
    let test = test::Args {
        select: args.select,
        jobs: args.jobs,
        require: args.require,
        world: args.world,
        limits: args.limits,
        report: args.report,
        ..test::Args::default()
    };
    let mut plan = Plan::new(&test, &host)?;
    plan.warn();
    plan.pool.limits = test.limits.limits(Some(TIMEOUT));
    // Its cases are ways, so its goldens and skips are no account of the suites' own.
    (plan.info.filtered, plan.info.sums_up_skips) = (true, true);
    for job in &mut plan.jobs {
        (job.settings.threads, job.settings.program) = (threads, None);
    }
    exit::catch_interrupts();
    match verify(&plan, &ways, &test.report, &host)? {
        Exit::Misused => Err(test::nothing_ran(&test, plan.jobs.len())),
        exit => Ok(exit),
    }
}
