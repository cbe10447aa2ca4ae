//! `report`: one report from saved runs.

use std::path::PathBuf;

use tickwright_core::Diagnostic;

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::report::{ReportArgs, Reporter, json, merge};
use crate::suites::review;

/// Merge the JSON of runs or shards into one summary, JUnit file or web page
#[derive(clap::Args)]
pub struct Args {
    /// Files that `--json FILE` or `--format json` wrote
    #[arg(value_name = "RUN.json", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    args.report.check()?;
    // In `report --html shard-*.json` the name was left out.
    for path in [&args.report.junit, &args.report.html].into_iter().flatten() {
        if path.extension().is_some_and(|it| it == "json" || it == "jsonl") {
            return Err(tickwright_pixels::cannot("write a report to", path, "it is a JSON file"));
        }
    }
    let mut saved = Vec::new();
    for path in &args.files {
        saved.extend(json::read(path)?.into_iter().map(|run| (path.as_path(), run)));
    }
    let mut run = merge::merge(saved);
    let remarks = review::review(&run, &host);
    run.remarks.extend(remarks);
    let mut reporter = Reporter::start(&args.report, &run.info);
    run.suites.iter().for_each(|suite| reporter.suite(&run.info, suite));
    match reporter.finish(&run)? {
        Exit::Misused => Err(Diagnostic::new("nothing ran: these runs hold no case")),
        exit => Ok(exit),
    }
}
