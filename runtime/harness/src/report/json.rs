//! The JSON format: one record a line. `docs/reports.md` describes it.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tickwright_core::Diagnostic;

use super::{Counts, Ending, Remark, Run, RunInfo, SuiteResult};

/// Goes up when a field is removed or changes its meaning.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Record<'a> {
    Run {
        version: u32,
        #[serde(flatten)]
        info: Cow<'a, RunInfo>,
    },
    Suite(Cow<'a, SuiteResult>),
    Remark(Cow<'a, Remark>),
    Summary {
        #[serde(flatten)]
        counts: Counts,
        ending: Ending,
        micros: u64,
    },
}

impl Record<'_> {
    fn line(&self) -> String {
        serde_json::to_string(self).expect("records are plain data") + "\n"
    }
}

/// The first line.
pub fn start(info: &RunInfo) -> String {
    Record::Run { version: VERSION, info: Cow::Borrowed(info) }.line()
}

/// A suite's line.
pub fn suite(suite: &SuiteResult) -> String {
    Record::Suite(Cow::Borrowed(suite)).line()
}

/// The lines after the suites.
pub fn end(run: &Run) -> String {
    let remarks = run.remarks.iter().map(|remark| Record::Remark(Cow::Borrowed(remark)));
    let summary = Record::Summary { counts: run.counts(), ending: run.ending, micros: run.micros };
    remarks.chain([summary]).map(|record| record.line()).collect()
}

/// All the lines.
pub fn whole(run: &Run) -> String {
    [start(&run.info), run.suites.iter().map(suite).collect(), end(run)].concat()
}

/// A run that was read back.
pub struct Saved {
    /// All that could be read; nothing if even the first line is cut off.
    pub run: Option<Run>,
    /// What its summary line counted, if it has one.
    pub summary: Option<Counts>,
}

/// Reads the runs in a file. There are several if files were joined with `cat`.
pub fn read(path: &Path) -> Result<Vec<Saved>, Diagnostic> {
    let cannot = |cause: &dyn std::fmt::Display| tickwright_pixels::cannot("read", path, cause);
    let bytes = std::fs::read(path).map_err(|cause| cannot(&cause))?;
    let text = String::from_utf8_lossy(&bytes);
    let mut all: Vec<Saved> = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        let refuse = |cause: &dyn std::fmt::Display| {
            cannot(&format_args!("line {number} {cause}"))
                .help("give the UTF-8 files that `--json FILE` or `--format json` wrote")
        };
        let record = match parse(line) {
            Ok(Some(record)) => record,
            Ok(None) => continue,
            Err(cause) => return Err(refuse(&cause)),
        };
        let open = all.last_mut().filter(|saved| saved.summary.is_none());
        match (record, open) {
            (Record::Run { info, .. }, _) => {
                let run = Run { info: info.into_owned(), ..Run::default() };
                all.push(Saved { run: Some(run), summary: None });
            }
            (Record::Suite(suite), Some(Saved { run: Some(run), .. })) => {
                run.suites.push(suite.into_owned());
            }
            (Record::Remark(remark), Some(Saved { run: Some(run), .. })) => {
                run.remarks.push(remark.into_owned());
            }
            (
                Record::Summary { counts, ending, micros },
                Some(Saved { run: Some(run), summary }),
            ) => {
                (*summary, run.ending, run.micros) = (Some(counts), ending, micros);
            }
            _ => return Err(refuse(&"belongs to no run")),
        }
    }
    if all.is_empty() {
        all.push(Saved { run: None, summary: None });
    }
    Ok(all)
}

/// A record, or nothing for a line that is empty or cut off.
fn parse(line: &str) -> Result<Option<Record<'static>>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let record = serde_json::from_str(line);
    if !matches!(record, Ok(Record::Suite(_)))
        && let Ok(Versioned { version }) = serde_json::from_str(line)
        && version != VERSION
    {
        return Err(format!("is of format version {version}, and this program reads {VERSION}"));
    }
    match record {
        Ok(record) => Ok(Some(record)),
        Err(error) if error.is_eof() => Ok(None),
        Err(error) => Err(format!("is not a record of a run ({error})")),
    }
}
