//! Workflow commands that put each failure on its line in a GitHub pull request.

use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};
use tickwright_core::{Diagnostic, Span};

use super::{Run, SuiteResult, draw, text};

/// Text for the log in which nothing is taken for a workflow command. The runner finds the older
/// `##[...]` form anywhere in a line, so a margin is no protection.
pub fn inert(log: String) -> String {
    if !log.contains("::") && !log.contains("##[") {
        return log;
    }
    // No text can hold its own digest.
    let token = hex::encode(&Sha256::digest(&log)[..16]);
    format!("::stop-commands::{token}\n{log}::{token}::\n")
}

/// An annotation for each of a suite's failures.
pub fn suite(suite: &SuiteResult) -> String {
    let annotate = |reported: &super::Reported| {
        let (failure, drawn) =
            (&reported.failure, draw::failure(&reported.failure, Some(&reported.repeat)));
        annotation("error", &draw::title(failure), &failure.diagnostic, &drawn)
    };
    suite.failures.iter().map(annotate).collect()
}

/// An annotation for each remark on a run.
pub fn remarks(run: &Run) -> String {
    let annotate = |remark: &super::Remark| {
        let level = if remark.fails { "error" } else { "notice" };
        annotation(level, &remark.diagnostic.message, &remark.diagnostic, &draw::remark(remark))
    };
    run.remarks.iter().map(annotate).collect()
}

fn annotation(level: &str, title: &str, diagnostic: &Diagnostic, drawn: &str) -> String {
    // Code made at run time and built-in modules are in no file, but their callers are.
    let mut spans = diagnostic.labels.iter().map(|label| &label.span);
    let place = spans.find(|span| !span.path.starts_with('<')).map(place).unwrap_or_default();
    let title = property(&text::line(title));
    format!("::{level} {place}title={title}::{}\n", data(draw::plain(drawn).trim_end()))
}

fn place(span: &Span) -> String {
    let file = property(&in_workspace(&span.path));
    let (line, column, marked) = (u64::from(span.line), u64::from(span.column), span.text());
    // GitHub takes columns only for an annotation on one line.
    match marked.trim_end().matches('\n').count() as u64 {
        0 => {
            let end = column + marked.chars().count().saturating_sub(1) as u64;
            format!("file={file},line={line},col={column},endColumn={end},")
        }
        more => format!("file={file},line={line},endLine={},", line + more),
    }
}

/// GitHub reads paths from the repository's root, whichever folder the step runs in.
fn in_workspace(path: &str) -> String {
    let inside = || {
        let workspace = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let file = Path::new(path).canonicalize().ok()?;
        let parts = file.strip_prefix(workspace).ok()?.components().map(Component::as_os_str);
        Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    };
    inside().unwrap_or_else(|| path.to_owned())
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
