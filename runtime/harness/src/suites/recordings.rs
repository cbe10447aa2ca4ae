//! What a whole run shows about its recordings.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::Diagnostic;
use tickwright_core::event::{Recording, Status};
use tickwright_pixels::film;

use crate::report::{Remark, Run, SuiteResult, text};

/// Where the recordings are, and what is wrong with them.
pub fn remarks(run: &Run) -> Vec<Remark> {
    let made: Vec<_> =
        run.suites.iter().flat_map(|suite| made(suite).map(move |it| (suite, it))).collect();
    let (mut remarks, mut owners, mut clashes) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
    for &(suite, recording) in &made {
        let owner = (&suite.path, &recording.case);
        if let Some(other) = owners.insert(recording.folder.to_lowercase(), owner)
            && clashes.insert((other, owner))
        {
            let message = format!("two scenarios were filmed into `{}`", recording.folder);
            let both = [other, owner].map(|(path, name)| format!("`{name}` in {path}"));
            remarks.push(Remark::error(
                Diagnostic::new(message).note(both.join("\n")).help("rename one of them"),
            ));
        }
    }
    let line = |(_, it): &(_, &Recording)| {
        format!("{} ({})", it.folder, text::count(it.frames.unwrap_or(0), "frame"))
    };
    if !made.is_empty() {
        let heading =
            Diagnostic::new(format_args!("made {}", text::count(made.len(), "recording")));
        remarks
            .push(Remark::note(heading.note(made.iter().map(line).collect::<Vec<_>>().join("\n"))));
    }
    let reason = made.iter().find_map(|(_, recording)| recording.no_video.as_ref());
    remarks.extend(
        reason.map(|why| Remark::note(Diagnostic::new("there is no video.webm").note(why))),
    );
    remarks
}

/// The recordings that a suite put in place.
pub fn made(suite: &SuiteResult) -> impl Iterator<Item = &Recording> {
    suite.recordings.iter().filter(|recording| recording.frames.is_some())
}

/// Marks as failed the recordings whose process died, lest an older summary pass for this run's.
pub fn close_unfinished(run: &Run) -> Result<(), Diagnostic> {
    if crate::exit::is_interrupted() {
        return Ok(());
    }
    for suite in &run.suites {
        let failures: Vec<_> = suite.failures.iter().map(|it| it.failure.clone()).collect();
        let was_skipped = |name: &String| {
            suite
                .cases
                .iter()
                .any(|case| case.name == *name && matches!(case.status, Status::Skipped(_)))
        };
        let is_made = |folder: &String| made(suite).any(|it| it.folder == *folder);
        let open =
            suite.recordings.iter().filter(|it| !is_made(&it.folder) && !was_skipped(&it.case));
        for Recording { case, folder, .. } in open {
            film::record_failure(folder.as_ref(), case, &failures)?;
        }
    }
    Ok(())
}
