//! The line at the foot of a terminal that shows a run going on.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthChar;

use super::draw::{self, CYAN, DIM, GREEN, RED, paint};
use super::{Counts, text};

const BAR: usize = 16;
const REFRESH: Duration = Duration::from_millis(100);
/// A run that is over sooner shows no progress at all.
const DELAY: Duration = Duration::from_millis(100);
/// A log gets a line for a suite that runs this long, and again after each doubling.
const SLOW: Duration = Duration::from_secs(15);

/// How far a run has come.
pub struct Progress {
    is_live: bool,
    is_shown: bool,
    started: Instant,
    jobs: usize,
    done: usize,
    /// None where the jobs are not suites.
    counts: Option<Counts>,
    running: BTreeMap<usize, Running>,
}

struct Running {
    name: String,
    since: Instant,
    slow_after: Duration,
}

impl Progress {
    /// For a run of this many jobs.
    pub fn new(jobs: usize) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self {
            is_live: io::stderr().is_terminal() && !is_dumb,
            is_shown: false,
            started: Instant::now(),
            jobs,
            done: 0,
            counts: Some(Counts::NONE),
            running: BTreeMap::new(),
        }
    }

    /// Does the work, while another thread calls `refresh` as often as the line needs it.
    pub fn refreshing<T>(refresh: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
        let (running, over) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while over.recv_timeout(REFRESH) == Err(mpsc::RecvTimeoutError::Timeout) {
                    refresh();
                }
            });
            let _running = running;
            work()
        })
    }

    /// For work that has no cases to count.
    pub fn without_counts(self) -> Self {
        Self { counts: None, ..self }
    }

    /// A job has started.
    pub fn start(&mut self, job: usize, name: &str) {
        let name = text::line(name).into_owned();
        self.running.insert(job, Running { name, since: Instant::now(), slow_after: SLOW });
    }

    /// A job is over.
    pub fn finish(&mut self, job: usize, counts: Counts) {
        self.running.remove(&job);
        self.done += 1;
        self.counts = self.counts.map(|so_far| so_far + counts);
    }

    /// Draws the line afresh, or in a log says which suites are slow.
    pub fn refresh(&mut self) {
        if !self.is_live {
            for job in self.running.values_mut().filter(|it| it.since.elapsed() > it.slow_after) {
                let (name, seconds) = (&job.name, job.slow_after.as_secs());
                draw::print_aside(&format!("still running after {seconds} s: {name}\n"));
                job.slow_after *= 2;
            }
        } else if self.started.elapsed() >= DELAY {
            let size = terminal_size::terminal_size_of(io::stderr());
            let line = self.line(size.map_or(80, |(width, _)| width.0.into()));
            let has_color =
                anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
            overwrite(&if has_color { line } else { draw::plain(&line) });
            self.is_shown = true;
        }
    }

    /// Takes the line away, to make room for a result.
    pub fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            overwrite("");
        }
    }

    fn line(&self, width: usize) -> String {
        let filled = BAR * self.done / self.jobs.max(1);
        let mut oldest_first: Vec<_> = self.running.values().collect();
        oldest_first.sort_by_key(|job| job.since);
        let names = oldest_first.iter().map(|job| match job.since.elapsed().as_secs() {
            0 => job.name.clone(),
            seconds => format!("{} ({seconds} s)", job.name),
        });
        let has_failed = self.counts.is_some_and(|counts| counts.failed > 0);
        let parts = [
            (if has_failed { RED } else { GREEN }, "━".repeat(filled)),
            (DIM, "─".repeat(BAR - filled)),
            (CYAN, format!(" {}/{} ", self.done, self.jobs)),
            (anstyle::Style::new(), self.counts.map(|it| format!(" {it}  ")).unwrap_or_default()),
            (DIM, names.collect::<Vec<_>>().join(", ")),
        ];
        // A line that wrapped could not be erased.
        let mut used = 0;
        let mut fits = |character: &char| {
            used += character.width().unwrap_or(0);
            used < width
        };
        parts
            .map(|(style, part)| {
                paint(style, part.chars().take_while(&mut fits).collect::<String>())
            })
            .concat()
    }
}

fn overwrite(line: &str) {
    use std::io::Write;
    let _ =
        anstream::AutoStream::always(io::stderr()).write_all(format!("\r{line}\x1b[K").as_bytes());
}
