//! Results, and the reports that are made from them.

pub mod draw;
mod excerpt;
mod github;
mod html;
pub mod json;
mod junit;
pub mod merge;
mod model;
mod pretty;
pub mod progress;
pub mod text;
mod transcript;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use tickwright_core::Diagnostic;
use tickwright_pixels::{cannot, write_whole};

pub use self::model::{Counts, Ending, Remark, Reported, Run, RunInfo, Shard, SuiteResult};
pub use self::pretty::Pretty;
pub use self::progress::Progress;
pub use self::transcript::Transcript;
use crate::exit::{Exit, Outcome};

/// What stdout carries.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// for people
    Pretty,
    /// one record a line
    Json,
    /// pretty, with annotations for GitHub Actions
    Github,
}

// `--format`, the report files and `-v`.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// What to print [default: github under GitHub Actions, else pretty]
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<Format>,
    /// Also write the JSON records to a file, for `report` to merge
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write a web page that holds everything, pictures too
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Show every case with its time, and the output of suites that pass
    #[arg(short, long)]
    pub verbose: bool,
}

type Render = fn(&Run) -> String;

impl ReportArgs {
    fn files(&self) -> impl Iterator<Item = (&PathBuf, Render)> {
        let all: [(_, Render); 3] =
            [(&self.json, json::whole), (&self.junit, junit::render), (&self.html, html::render)];
        all.into_iter().filter_map(|(path, render)| Some((path.as_ref()?, render)))
    }

    /// Refuses, before anything runs, a file name that looks like a slip: in
    /// `--junit suites/t_a.lua` the name was left out, and the report would replace the suite.
    pub fn check(&self) -> Result<(), Diagnostic> {
        for (index, (path, _)) in self.files().enumerate() {
            let refuse = |why| Err(cannot("write a report to", path, why));
            if path.is_dir() {
                return refuse("it is a folder");
            } else if tickwright_script::Language::of_path(path).is_some() {
                return refuse("it is a script");
            } else if self.files().take(index).any(|(other, _)| other == path) {
                return refuse("another report goes there");
            }
        }
        Ok(())
    }
}

/// Prints a run as it goes, and writes its files at the end.
pub struct Reporter<'a> {
    args: &'a ReportArgs,
    format: Format,
    pretty: Pretty,
    has_color: bool,
    /// The first error from stdout. Nothing is printed after it.
    broken: Option<io::Error>,
}

impl<'a> Reporter<'a> {
    /// Starts the report of a run.
    pub fn start(args: &'a ReportArgs, info: &RunInfo) -> Self {
        let is_on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|it| it == "true");
        let format =
            args.format.unwrap_or(if is_on_github { Format::Github } else { Format::Pretty });
        let timings = args.verbose || io::stdout().is_terminal();
        let mut reporter = Self {
            args,
            format,
            pretty: Pretty { verbose: args.verbose, timings },
            has_color: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
            broken: None,
        };
        if format == Format::Json {
            reporter.print(&json::start(info));
        }
        reporter
    }

    /// Reports the next suite.
    pub fn suite(&mut self, info: &RunInfo, suite: &SuiteResult) {
        let text = match self.format {
            Format::Pretty => self.pretty.suite(info, suite),
            Format::Json => json::suite(suite),
            Format::Github => {
                [github::inert(self.pretty.suite(info, suite)), github::suite(suite)].concat()
            }
        };
        self.print(&text);
    }

    /// Whether nothing more can reach anybody, so that the run may as well stop.
    pub fn is_unheard(&self) -> bool {
        self.broken.is_some() && !self.has_files()
    }

    /// Whether it needs each suite again at the end.
    pub fn has_files(&self) -> bool {
        self.args.files().next().is_some()
    }

    /// Ends the report, writes the files, and gives the verdict.
    pub fn finish(mut self, run: &Run) -> Outcome {
        // One file that cannot be written does not cost the others.
        let write = |(path, render): (&PathBuf, Render)| write_whole(path, render(run).as_bytes());
        let written: Vec<_> = self.args.files().map(write).collect();
        let counts = run.counts();
        let text = match self.format {
            Format::Pretty => [self.pretty.summary(run), pretty::last_line(counts)].concat(),
            Format::Json => json::end(run),
            Format::Github => {
                let summary = github::inert(self.pretty.summary(run));
                [summary, github::remarks(run), pretty::last_line(counts)].concat()
            }
        };
        self.print(&text);
        written.into_iter().collect::<Result<(), _>>()?;
        match self.broken {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::new(format_args!("cannot write to stdout: {error}")))
            }
            _ if crate::exit::is_interrupted() => Ok(Exit::Interrupted),
            _ if counts.failed > 0 => Ok(Exit::Failed),
            _ if run.ending != Ending::Complete => Ok(Exit::ClosedPipe),
            _ if counts.total() == 0 => Ok(Exit::Misused),
            _ => Ok(Exit::Passed),
        }
    }

    fn print(&mut self, text: &str) {
        if self.broken.is_some() {
            return;
        }
        // Whole, so that each result costs one system call however many colours it has.
        let stdout = io::stdout().lock();
        let printed = match self.format == Format::Json || self.has_color {
            true => anstream::AutoStream::always(stdout).write_all(text.as_bytes()),
            false => { stdout }.write_all(draw::plain(text).as_bytes()),
        };
        self.broken = printed.err();
    }
}
