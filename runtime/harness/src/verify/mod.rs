//! Proves that suites come out the same however they are run, or finds where they stop doing so.
//!
//! Each suite is run plainly to record its trail, and then once in each [`Way`], following that
//! trail. In the report, a suite's cases are the ways.

mod bench;
mod evidence;
mod explain;
mod hunt;
mod remarks;
mod ways;

use std::time::Instant;

use tickwright_core::event::{Case, Failure, FailureKind, Status};
use tickwright_core::{Diagnostic, Span};
use tickwright_pixels::file_name_for;
use tickwright_script::audit::{End, Finding, sheet};

use self::bench::{Bench, Order, Ran};
use self::hunt::Side;
pub use self::ways::Way;
use crate::exit::{self, Outcome};
use crate::host::Host;
use crate::pool::lock;
use crate::report::{Ending, Progress, ReportArgs, Reported, Reporter, Run, SuiteResult};
use crate::shell;
use crate::suites::Plan;

/// A suite whose plain run is over.
struct Suite {
    /// Its index among the plan's jobs.
    job: usize,
    /// What failed in the plain run, and then in the ways.
    report: SuiteResult,
    plain: Finding,
    /// Whether `-k` has left it anything to do.
    has_cases: bool,
    ways: Vec<Case>,
    /// Why no further way can show anything.
    obstacle: Option<&'static str>,
    /// Whether the simulation's own output has differed.
    prints_otherwise: bool,
}

/// Runs every suite of the plan in every way, and makes the reports.
pub fn verify(plan: &Plan, ways: &[Way], report: &ReportArgs, host: &Host) -> Outcome {
    let started = Instant::now();
    let bench = Bench::new(plan, plan.jobs.len() * (1 + ways.len()), host.registry.name)?;
    let suites =
        Progress::refreshing(|| lock(&bench.progress).refresh(), || compare(&bench, ways, host));
    lock(&bench.progress).hide();
    let mut suites = suites?;
    suites.sort_by_key(|suite| suite.job);
    let remarks = remarks::remarks(&suites);
    let is_done = |suite: &Suite| suite.ways.len() == ways.len() || suite.report.has_failed();
    suites.retain(|suite| !exit::is_interrupted() || is_done(suite));

    let mut reporter = Reporter::start(report, &plan.info);
    let finish = |Suite { job, mut report, ways, .. }| {
        report.cases.extend(ways);
        report.index = plan.origins[job].index;
        reporter.suite(&plan.info, &report);
        report
    };
    let suites = suites.into_iter().map(finish).collect();
    let ending = if exit::is_interrupted() { Ending::Interrupted } else { Ending::Complete };
    let micros = started.elapsed().as_micros() as u64;
    reporter.finish(&Run { info: plan.info.clone(), suites, remarks, ending, micros })
}

fn compare(bench: &Bench<'_>, ways: &[Way], host: &Host) -> Result<Vec<Suite>, Diagnostic> {
    let recording = |&job: &usize| Order { job, records: true, ..Order::default() };
    let plain = bench.run_all(&Vec::from_iter(bench.plan.order.iter().map(recording)))?;
    let ran = bench.plan.order.iter().zip(plain);
    let mut suites: Vec<Suite> =
        ran.filter_map(|(&job, ran)| Some(Suite::new(job, ran?))).collect();
    for way in ways {
        let (mut open, closed): (Vec<_>, Vec<_>) =
            suites.iter_mut().filter(|it| it.has_cases).partition(|it| it.obstacle.is_none());
        // Each then follows other suites in its process, which shows what they leave behind.
        if *way == Way::Again && !open.is_empty() {
            open.rotate_right(1);
        }
        for (reason, suite) in closed.into_iter().filter_map(|it| Some((it.obstacle?, it))) {
            suite.close(way, Status::Skipped(reason.to_owned()), 0);
        }
        let following = |it: &&mut Suite| Order { job: it.job, way: Some(way), ..Order::default() };
        let ran = bench.run_all(&Vec::from_iter(open.iter().map(following)))?;
        for (suite, ran) in open.into_iter().zip(ran) {
            ran.map_or(Ok(()), |ran| suite.judge(bench, way, ran, host))?;
        }
    }
    Ok(suites)
}

impl Suite {
    fn new(job: usize, Ran { result: mut report, finding: plain, .. }: Ran) -> Self {
        let obstacle = match plain.end {
            End::Whole if report.counts().skipped == report.cases.len() => {
                Some("every case is skipped")
            }
            End::Whole => None,
            _ => Some("the plain run did not reach its end"),
        };
        let has_cases = !report.cases.is_empty();
        report.cases.retain(|case| case.status == Status::Failed);
        report.goldens.clear();
        Self { job, report, plain, has_cases, ways: Vec::new(), obstacle, prints_otherwise: false }
    }

    fn close(&mut self, way: &Way, status: Status, micros: u64) {
        let checks = u64::from(!matches!(status, Status::Skipped(_)));
        self.ways.push(Case { name: way.title(), status, checks, unlisted_failures: 0, micros });
        self.report.micros += micros;
    }

    fn judge(
        &mut self,
        bench: &Bench<'_>,
        way: &Way,
        mut ran: Ran,
        host: &Host,
    ) -> Result<(), Diagnostic> {
        let micros = ran.result.micros;
        let failure = match ran.finding.end {
            End::Whole | End::NoSnapshots => {
                let is_whole = matches!(ran.finding.end, End::Whole);
                self.prints_otherwise |= is_whole && ran.result.output != self.report.output;
                let gap = match is_whole {
                    true => way.gap(&self.plain, &ran.finding),
                    false => Some("this host lacks `fn snapshot` or `fn restore`"),
                };
                self.close(
                    way,
                    gap.map_or(Status::Passed, |it| Status::Skipped(it.to_owned())),
                    micros,
                );
                return Ok(());
            }
            End::Stopped(_) => {
                let first = Side::of(ran).expect("it has stopped");
                self.investigate(bench, way, first)?
            }
            End::Broken | End::Refused(_) => match ran.result.failures.pop() {
                Some(Reported { failure, .. }) => {
                    let diagnostic = failure.diagnostic.note("a plain run gets past this");
                    Failure { diagnostic, files: Vec::new(), ..failure }
                }
                None => {
                    return Err(Diagnostic::new(format_args!(
                        "a run of {} left no result",
                        self.report.path
                    )));
                }
            },
        };
        // A hunt that was cut short may have the wrong story.
        if exit::is_interrupted() {
            return Ok(());
        }
        // The command is the plain one with the word `verify` after the program.
        let plain = &bench.plan.jobs[self.job].repeat[host.command.len()..];
        let repeat = shell::extend(&format!("{} verify{plain}", host.command), &way.words());
        self.report
            .failures
            .push(Reported { failure: Failure { case: way.title(), ..failure }, repeat });
        self.close(way, Status::Failed, micros);
        Ok(())
    }

    fn investigate(
        &mut self,
        bench: &Bench<'_>,
        way: &Way,
        first: Side,
    ) -> Result<Failure, Diagnostic> {
        let found = hunt::hunt(bench, self.job, way, first)?;
        let (plain, other) =
            (found.plain.as_ref().map(Side::sheet).unwrap_or_default(), found.other.sheet());
        // One run may have made its world by this step, and the other not.
        let differences = if plain.is_empty() || other.is_empty() {
            Vec::new()
        } else {
            sheet::compare(&plain, &other)
        };
        let mut diagnostic = explain::explain(&found, &differences);
        if diagnostic.labels.is_empty() {
            diagnostic = diagnostic.label(Span::of_file(&self.report.path), "");
        }
        if found.way == Way::Again {
            self.obstacle = Some("plain runs differ already");
        }
        let (job, origin) = (&bench.plan.jobs[self.job], &bench.plan.origins[self.job]);
        let own = job.settings.runs_folder.as_ref().unwrap_or(&origin.key);
        let folder = origin
            .root
            .join("runs")
            .join(own)
            .join(file_name_for(&format!("verify-{}", way.name())));
        let files = evidence::keep(&found, &differences, &folder).unwrap_or_else(|error| {
            diagnostic.notes.push(format!("the two states could not be kept: {error}"));
            Vec::new()
        });
        let (case, witness) = (String::new(), &found.other.witness);
        let (tick, seed, repeat_arguments) = (witness.tick, witness.seed, Vec::new());
        Ok(Failure {
            case,
            kind: FailureKind::Check,
            diagnostic,
            tick,
            seed,
            files,
            repeat_arguments,
        })
    }
}
