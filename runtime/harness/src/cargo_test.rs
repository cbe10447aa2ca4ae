//! Suites as the tests of a `harness = false` target, for `cargo test` and `cargo nextest run`.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};

use clap::Parser;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use tickwright_core::event::Status;
use tickwright_core::{Diagnostic, Simulation};

use crate::args::{LimitArgs, WorldArgs};
use crate::commands::test::Args;
use crate::exit::Exit;
use crate::host::Host;
use crate::pool::{self, Observer, lock};
use crate::report::{Pretty, Run, RunInfo, Shard, SuiteResult, draw};
use crate::suites::goldens::save_ledgers;
use crate::suites::review::review;
use crate::suites::{Plan, SelectArgs};
use crate::{cli, shell};

/// As the first argument, it asks for the host's own command line.
const CLI_FLAG: &str = "--cli";
/// Holds options for every suite, since the test runners own the arguments.
const OPTIONS_VARIABLE: &str = "TICKWRIGHT_OPTIONS";
/// What Rust's own test harness exits with when a test fails.
const FAILED: u8 = 101;

// The options that mean the same under any test runner.
#[derive(Parser)]
#[command(name = OPTIONS_VARIABLE, no_binary_name = true, disable_help_flag = true)]
struct Options {
    #[arg(long)]
    update: bool,
    #[arg(long)]
    require: Vec<String>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// Runs each suite under a folder as one test of `cargo test` or `cargo nextest run`.
///
/// Call it first in the `main` of a test target that has `harness = false`, since suites run in
/// copies of that program. A relative folder is taken from the package's root.
///
/// ```toml
/// [[test]]
/// name = "suites"
/// harness = false
/// ```
///
/// ```no_run
/// # use tickwright::*;
/// # struct Tank;
/// # impl Simulation for Tank {
/// # type Options = ();
/// # fn new(_: &Setup, _: ()) -> Result<Self> { Ok(Tank) }
/// # fn tick(&mut self) {}
/// # fn step(&self) -> std::time::Duration { std::time::Duration::from_millis(20) }
/// # fn register(_: &mut Api<Self>) {}
/// # fn state<'a>(&'a self, _: &mut State<'a>) {}
/// # }
/// // tests/suites.rs
/// fn main() -> std::process::ExitCode {
///     tickwright::cargo_test::<Tank>("suites")
/// }
/// ```
///
/// Tests are named like `suites/t_tank.lua`, and obey a filter, `--exact`, `--skip`, `--list`,
/// `--nocapture` and `--test-threads`. The variable `TICKWRIGHT_OPTIONS` may hold `--update`,
/// `--require`, `--seed`, `--threads`, `--gpu`, `--timeout` and `--memory`.
///
/// The target also has the whole command line of [`main`](crate::main), so a project needs no
/// binary for it: `cargo test --test suites -- --cli --help`. There, as in any host, suites are
/// looked for in `suites/` unless a path is given.
pub fn cargo_test<S: Simulation>(folder: impl AsRef<Path>) -> ExitCode {
    crate::exit::survive_file_size_limit();
    if let Some(status) = pool::serve_if_asked::<S>() {
        return status;
    }
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let host = Host::of::<S>().map(as_cargo_starts_it);
    let outcome = if arguments.get(1).is_some_and(|first| first == CLI_FLAG) {
        arguments.remove(1);
        host.and_then(|host| cli::run(host, arguments)).map(ExitCode::from)
    } else {
        // Rust's own harness takes both spellings, and Cargo gives every target the same arguments.
        let respell =
            |word: OsString| if word == "--no-capture" { "--nocapture".into() } else { word };
        let runner = Arguments::from_iter(arguments.into_iter().map(respell));
        host.and_then(|host| run(folder.as_ref(), &runner, &host))
    };
    outcome.unwrap_or_else(|error| {
        draw::print_error(&error);
        Exit::Misused.into()
    })
}

/// Nobody types a test program's path, so "repeat" commands go through Cargo.
fn as_cargo_starts_it(host: Host) -> Host {
    // Cargo calls the program `TARGET-HASH`.
    let target = host.name.rsplit_once('-').map_or(host.name.as_str(), |(target, _)| target);
    let package = std::env::var("CARGO_PKG_NAME");
    let mut words: Vec<&str> = package.iter().flat_map(|name| ["-p", name]).collect();
    words.extend(["--test", target, "--", CLI_FLAG]);
    Host { command: shell::extend("cargo test", &words), name: target.to_owned(), ..host }
}

fn run(folder: &Path, runner: &Arguments, host: &Host) -> Result<ExitCode, Diagnostic> {
    let plan = Plan::new(&suite_args(folder, runner)?, host)?;
    let (senders, trials): (Vec<_>, Vec<_>) =
        (0..plan.jobs.len()).map(|job| trial(&plan, job, runner.nocapture)).unzip();
    let is_wanted = |job: &usize| {
        let trial = &trials[*job];
        !(runner.list || runner.is_filtered_out(trial) || runner.is_ignored(trial))
    };
    let order: Vec<usize> = (0..trials.len()).filter(is_wanted).collect();
    if !order.is_empty() {
        plan.warn();
    }

    // One pool runs all the suites, so workers last; each test only waits for its result.
    let post = Post { senders: Mutex::new(senders), results: Mutex::default() };
    let (conclusion, pooled) = std::thread::scope(|scope| {
        let pooled = scope.spawn(|| {
            let _closer = Closer(&post);
            plan.pool.run(&plan.jobs, &order, &post)
        });
        (libtest_mimic::run(runner, trials), pooled.join())
    });
    pooled.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;

    let mut suites = std::mem::take(&mut *lock(&post.results));
    suites.sort_by_key(|suite| suite.index);
    let is_sound = suites.is_empty() || close(&plan, suites, runner, host)?;
    Ok(if is_sound && !conclusion.has_failed() { ExitCode::SUCCESS } else { FAILED.into() })
}

/// Does what follows any run of suites, and tells whether nothing is amiss between them.
fn close(
    plan: &Plan,
    suites: Vec<SuiteResult>,
    runner: &Arguments,
    host: &Host,
) -> Result<bool, Diagnostic> {
    let count = plan.jobs.len();
    // Nextest starts a process for each test. As shards, they keep each other's golden ledgers.
    let shard = runner.exact.then(|| Shard { index: suites[0].index + 1, count });
    let info = RunInfo { filtered: suites.len() < count, shard, ..plan.info.clone() };
    let run = Run { info, suites, ..Run::default() };
    let remarks = review(&run, host);
    remarks.iter().for_each(|remark| draw::print_aside(&draw::remark(remark)));
    save_ledgers(&run)?;
    Ok(!remarks.iter().any(|remark| remark.fails))
}

fn suite_args(folder: &Path, runner: &Arguments) -> Result<Args, Diagnostic> {
    let refuse = |why: &str| {
        Diagnostic::new(format_args!("in `{OPTIONS_VARIABLE}`: {why}")).help(
            "it may hold --update, --require, --seed, --threads, --gpu, --timeout and --memory",
        )
    };
    let text = std::env::var_os(OPTIONS_VARIABLE).unwrap_or_default();
    let words = shlex::split(&text.to_string_lossy()).ok_or_else(|| refuse("a quote is open"))?;
    let Options { update, require, world, limits } =
        Options::try_parse_from(words).map_err(|error| {
            let message = error.to_string();
            refuse(message.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
    Ok(Args {
        select: SelectArgs { paths: vec![folder.to_owned()], ..SelectArgs::default() },
        jobs: runner.test_threads.map(|threads| threads.try_into().unwrap_or(u16::MAX)),
        update,
        require,
        world,
        limits,
        ..Args::default()
    })
}

/// The test for a job, and the way to give it the job's result.
fn trial(plan: &Plan, job: usize, is_loud: bool) -> (mpsc::Sender<SuiteResult>, Trial) {
    let (sender, receiver) = mpsc::channel();
    let info = plan.info.clone();
    let trial = Trial::ignorable_test(&plan.origins[job].file, move || {
        let suite = receiver.recv().map_err(|_| "it did not run: see the error below")?;
        let report = Pretty { verbose: is_loud, timings: false }.suite(&info, &suite);
        if is_loud && !suite.has_failed() {
            anstream::print!("\n{report}");
        }
        verdict(&suite, report)
    });
    (sender, trial)
}

fn verdict(suite: &SuiteResult, report: String) -> Result<Completion, Failed> {
    if suite.has_failed() {
        return Err(report.trim_end().into());
    }
    match suite.cases.first().map(|case| &case.status) {
        Some(Status::Skipped(reason)) if suite.counts().passed == 0 => {
            Ok(Completion::ignored_with(reason))
        }
        _ => Ok(Completion::Completed),
    }
}

/// Takes results from the pool to the tests that wait for them.
struct Post {
    senders: Mutex<Vec<mpsc::Sender<SuiteResult>>>,
    results: Mutex<Vec<SuiteResult>>,
}

impl Observer for Post {
    fn finished(&self, job: usize, result: SuiteResult) {
        let _ = lock(&self.senders)[job].send(result.clone());
        lock(&self.results).push(SuiteResult { index: job, ..result });
    }
}

/// However the pool ends, no test is left waiting.
struct Closer<'a>(&'a Post);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        lock(&self.0.senders).clear();
    }
}
