//! Checking a value against its golden file.

mod recipe;
mod subject;

use std::path::{Path, PathBuf};

pub use recipe::Recipe;
pub(crate) use subject::compare_images;
use tickwright_core::event::Golden;
use tickwright_core::{Diagnostic, Event, Value};
use tickwright_pixels::goldens::{Evidence, check_name};
use tickwright_pixels::write_whole;

use self::subject::{Difference, Subject};
use crate::{Language, Outcome, Session};

/// The script function `golden`.
pub(crate) fn check(
    session: &Session,
    name: String,
    value: Value,
    tolerance: Option<Value>,
) -> Outcome<bool> {
    check_name(&name).map_err(|error| error.blame("name"))?;
    let subject = Subject::new(value, &tolerance.unwrap_or_default())?;
    let file = format!("{name}.{}", subject.extension());
    claim(session, &file)?;
    if !session.wants_check(&name) {
        return Ok(true);
    }
    let path = session.project().root().join("goldens").join(session.suite_key()).join(&file);
    let shown = session.project().show(&path);
    let evidence = Evidence::new(&session.runs_folder(), &name, subject.extension());
    evidence.clear();
    let used = |updated, actual| {
        session.emit(Event::Golden(Golden { path: shown.clone(), updated, actual }))
    };
    let Some(mut difference) = difference(session, &subject, shown.as_ref()) else {
        used(false, None);
        return session.pass(&name, None);
    };
    let twin = twin_of(session);
    // A pointer stands for a golden that nobody here has seen, so it is never replaced.
    let is_replaceable = tickwright_pixels::refuse_lfs_pointer(&path).is_ok();
    if session.settings().update && is_replaceable && twin.is_none() {
        write_whole(&path, &subject.golden_file())?;
        used(true, None);
        return session.pass(&name, None);
    }
    let actual = difference.save(session, &evidence).filter(|_| is_replaceable);
    if actual.is_some() {
        difference.mismatch.help = Some(how_to_accept(session, twin));
    }
    used(false, actual);
    session.fail(&name, difference.mismatch)
}

/// Refuses a second golden for one file. Letter case does not count, since on some systems it
/// does not.
fn claim(session: &Session, file: &str) -> Result<(), Diagnostic> {
    let Some(earlier) = session.goldens.borrow_mut().insert(file.to_lowercase(), file.to_owned())
    else {
        return Ok(());
    };
    let error = Diagnostic::new(format_args!("two goldens would share the file `{earlier}`"))
        .help("give each a name of its own")
        .blame("name");
    Err(if earlier == file {
        error
    } else {
        error.note("on Windows and macOS, letter case does not count")
    })
}

fn difference(session: &Session, subject: &Subject, path: &Path) -> Option<Difference> {
    let note = match subject.compare(session, path) {
        Ok(found) => {
            let mut found = found?;
            found.mismatch.notes.insert(0, format!("it differs from {}", path.display()));
            return Some(found);
        }
        Err(_) if !path.exists() => {
            Diagnostic::new(format_args!("the golden {} is missing", path.display()))
        }
        Err(unreadable) => unreadable,
    };
    let mut difference = Difference::new(subject.content());
    (difference.mismatch.notes, difference.mismatch.help) = (vec![note.message], note.help);
    Some(difference)
}

/// The suite of the same name in the other language, if it seems to have goldens too. Only the
/// whole run shows whether the two share a file, and by then `--update` would have written it.
fn twin_of(session: &Session) -> Option<PathBuf> {
    let script = session.script()?;
    let other =
        Language::ALL.into_iter().find(|&language| Language::of_path(&script) != Some(language))?;
    let twin = script.with_extension(other.extension());
    session.project().read(&twin).ok()?.text().contains("golden").then_some(twin)
}

fn how_to_accept(session: &Session, twin: Option<PathBuf>) -> String {
    let accept =
        session.settings().program.as_ref().map(|program| format!("`{program} goldens accept`"));
    match (accept, twin.map(|twin| session.project().show(&twin))) {
        (Some(accept), None) => {
            format!("if this is right, run {accept}, or run again with `--update`")
        }
        (None, None) => "if this is right, run again with `--update`".to_owned(),
        (accept, Some(twin)) => {
            let accept = accept
                .map_or_else(|| "rename one of the suites".to_owned(), |it| format!("run {it}"));
            format!("if this is right, {accept}; `--update` leaves a folder that {twin} shares")
        }
    }
}
