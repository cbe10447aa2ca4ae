//! What a whole run shows about its recordings.

use std::collections::BTreeSet;
use std::path::Path;

use tickwright_core::Diagnostic;
use tickwright_core::event::{Failure, FailureKind, Recording, SUITE_CASE, Status};
use tickwright_pixels::film;
use tickwright_script::{Filming, Project};

use crate::report::{Remark, Run, SuiteResult, text};

/// Where the recordings are, and what they lack.
pub fn remarks(run: &Run) -> Vec<Remark> {
    let made: Vec<_> = run.suites.iter().flat_map(made).collect();
    let mut remarks = Vec::new();
    let line = |it: &&Recording| {
        format!("{} ({})", it.folder, text::count(it.frames.unwrap_or(0), "frame"))
    };
    if !made.is_empty() {
        let heading =
            Diagnostic::new(format_args!("made {}", text::count(made.len(), "recording")));
        remarks
            .push(Remark::note(heading.note(made.iter().map(line).collect::<Vec<_>>().join("\n"))));
    }
    let reason = made.iter().find_map(|recording| recording.no_video.as_ref());
    remarks.extend(
        reason.map(|why| Remark::note(Diagnostic::new("there is no video.webm").note(why))),
    );
    remarks
}

/// The recordings that a suite put in place.
pub fn made(suite: &SuiteResult) -> impl Iterator<Item = &Recording> {
    suite.recordings.iter().filter(|recording| recording.frames.is_some())
}

/// Marks as failed the recordings whose suite ended in or before their scenario, lest an older
/// summary pass for this run's.
pub fn close_unfinished(run: &Run, filming: &Filming) -> Result<(), Diagnostic> {
    if crate::exit::is_interrupted() {
        return Ok(());
    }
    let reached: BTreeSet<_> = run.suites.iter().flat_map(|suite| &suite.scenarios).collect();
    let mut closed = Ok(());
    for suite in &run.suites {
        let failures: Vec<_> = suite.failures.iter().map(|it| it.failure.clone()).collect();
        for Recording { case, folder, .. } in left_open(suite) {
            closed = closed.and(film::record_failure(folder.as_ref(), case, &failures));
        }
        if !failures.iter().any(ends_its_suite) {
            continue;
        }
        let script = Path::new(&suite.path);
        let project = Project::of(script);
        let file = project.place_of(script);
        for old in film::passed(project.root(), &filming.viewports) {
            if old.suite == file && filming.wants(&old.scenario) && !reached.contains(&old.scenario)
            {
                closed = closed.and(film::record_failure(&old.place, &old.scenario, &failures));
            }
        }
    }
    closed
}

/// The recordings that a suite began, and neither finished nor skipped.
fn left_open(suite: &SuiteResult) -> impl Iterator<Item = &Recording> {
    let skipped = suite.cases.iter().filter(|case| matches!(case.status, Status::Skipped(_)));
    let skipped: BTreeSet<_> = skipped.map(|case| &case.name).collect();
    let made: BTreeSet<_> = made(suite).map(|it| &it.folder).collect();
    suite
        .recordings
        .iter()
        .filter(move |it| !made.contains(&it.folder) && !skipped.contains(&it.case))
}

fn ends_its_suite(failure: &Failure) -> bool {
    failure.case == SUITE_CASE || !matches!(failure.kind, FailureKind::Check | FailureKind::Error)
}
