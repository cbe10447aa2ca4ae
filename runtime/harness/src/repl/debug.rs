//! `--debug`: suites run in this process, one at a time, and a failure opens the REPL inside them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use tickwright_core::Event;
use tickwright_script::{Cause, Language, Project, Prompt, Resume, Session};

use super::{Desk, Graphics, Leave, Repl};
use crate::commands::test::Args;
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::pool::{Collector, Job};
use crate::report::draw::{self, DIM, YELLOW, paint};
use crate::report::{Ending, Reporter, Run, SuiteResult};
use crate::suites::Plan;

/// How many of a stopped script's variables are named.
const LOCALS_NAMED: usize = 12;

struct Debugging {
    desk: Desk,
    /// What happens at a prompt is not the suite's doing.
    is_stopped: Cell<bool>,
    is_finishing: Cell<bool>,
    has_failed: Cell<bool>,
    has_explained: Cell<bool>,
}

pub fn run(plan: &Plan, args: &Args, host: Host) -> Outcome {
    // Nobody knows how long a person will stay at the prompt.
    let limits = crate::pool::Limits { time: None, ..plan.pool.limits };
    let debugging = Rc::new(Debugging {
        desk: Desk::new(host, limits, Graphics::from_environment()?)?,
        is_stopped: Cell::new(false),
        is_finishing: Cell::new(false),
        has_failed: Cell::new(false),
        has_explained: Cell::new(false),
    });
    let (started, mut reporter) = (Instant::now(), Reporter::start(&args.report, &plan.info));
    let (mut suites, mut ending) = (Vec::new(), Ending::Complete);
    for job in &plan.jobs {
        let mut suite = debugging.run_suite(job);
        if debugging.desk.interrupts.was_stopped() {
            return Ok(Exit::Interrupted);
        }
        // They were printed as they happened.
        let failures = std::mem::take(&mut suite.failures);
        reporter.suite(&plan.info, &suite);
        suites.push(SuiteResult { failures, ..suite });
        if args.fail_fast && debugging.has_failed.get() && suites.len() < plan.jobs.len() {
            ending = Ending::FailFast;
            break;
        }
    }
    let micros = started.elapsed().as_micros() as u64;
    reporter.finish(&Run { info: plan.info.clone(), suites, remarks: Vec::new(), ending, micros })
}

impl Debugging {
    fn run_suite(self: &Rc<Self>, job: &Job) -> SuiteResult {
        let events = Rc::new(RefCell::new(Vec::new()));
        let (this, kept, mut show) = (Rc::clone(self), Rc::clone(&events), self.desk.sink());
        let sink = move |event: Event| {
            if !this.is_stopped.get() && !matches!(event, Event::Output(_)) {
                this.has_failed.set(this.has_failed.get() || matches!(event, Event::Failure(_)));
                kept.borrow_mut().push(event.clone());
            }
            show(event);
        };
        let project = Project::of(&job.path);
        let session =
            Session::new(&self.desk.runtime, project, job.settings.clone(), Box::new(sink));
        let this = Rc::clone(self);
        session.debug(move |prompt, cause, language| this.stop(prompt, cause, language));
        let (mut collector, started) = (Collector::new(job), Instant::now());
        self.desk.interrupts.during(session.watch(), || session.run_suite(&job.path));
        events.take().into_iter().for_each(|event| collector.add(event));
        collector.done(started.elapsed().as_micros() as u64);
        collector.finish("")
    }

    fn stop(&self, prompt: &Rc<Prompt>, cause: Cause<'_>, language: Language) -> Resume {
        if self.is_finishing.get() {
            return Resume::Finish;
        }
        self.desk.end_line();
        let mut repl = Repl::new(&self.desk, Rc::clone(prompt), language);
        repl.stop = Some(match cause {
            Cause::Failure(failure) => draw::failure(failure, None),
            Cause::Breakpoint(place) => {
                let drawn = draw::notice(&paint(YELLOW, "stopped at a"), &place);
                draw::print_aside(&drawn);
                drawn
            }
        });
        self.explain(prompt, language);
        self.is_stopped.set(true);
        let leave = self.desk.interrupts.paused(|| repl.run());
        self.is_stopped.set(false);
        match leave {
            Leave::Resume(Resume::Continue) => Resume::Continue,
            // The run has not reached its end, so it cannot have passed.
            Leave::Quit => {
                let exit = if self.has_failed.get() { Exit::Failed } else { Exit::Interrupted };
                crate::pool::end_process(exit)
            }
            _ => {
                self.is_finishing.set(true);
                Resume::Finish
            }
        }
    }

    fn explain(&self, prompt: &Prompt, language: Language) {
        if !self.desk.is_terminal() {
            return;
        }
        let names = prompt.locals(language);
        let mut lines = Vec::new();
        if !names.is_empty() {
            let more = if names.len() > LOCALS_NAMED { ", …" } else { "" };
            lines.push(format!(
                "in reach: {}{more}",
                names[..names.len().min(LOCALS_NAMED)].join(", ")
            ));
        }
        if !self.has_explained.replace(true) {
            lines.push(
                ":locals, :show and :back N look around; :continue goes on; :help has the rest"
                    .into(),
            );
        }
        lines.iter().for_each(|line| draw::print_aside(&format!("{}\n", paint(DIM, line))));
    }
}
