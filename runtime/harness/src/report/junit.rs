//! JUnit XML, in the dialect that GitLab, Jenkins and GitHub's reporters share.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use tickwright_core::Diagnostic;
use tickwright_core::event::{Case, FailureKind, Role, Status};

use super::text::{self, markup};
use super::{Counts, Remark, Reported, Run, SuiteResult, draw};

/// The whole file.
pub fn render(run: &Run) -> String {
    let mut body = String::new();
    let mut all = Tally::default();
    for suite in run.suites.iter().filter(|suite| !suite.cases.is_empty()) {
        all.add(write_suite(&mut body, &run.info.title(suite), suite));
    }
    all.add(write_remarks(&mut body, run));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n{body}</testsuites>\n",
        attribute(&run.info.program),
        all.attributes(run.micros)
    )
}

/// JUnit parts failed cases into failures and errors.
#[derive(Clone, Copy, Default)]
struct Tally {
    counts: Counts,
    errors: usize,
}

impl Tally {
    fn add(&mut self, other: Self) {
        *self = Self { counts: self.counts + other.counts, errors: self.errors + other.errors };
    }

    fn attributes(&self, micros: u64) -> String {
        let Self { counts, errors } = self;
        let (tests, failures, skipped) = (counts.total(), counts.failed - errors, counts.skipped);
        let time = seconds(micros);
        format!(
            r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time}""#
        )
    }
}

fn write_suite(out: &mut String, title: &str, suite: &SuiteResult) -> Tally {
    let mut failures: BTreeMap<&str, Vec<&Reported>> = BTreeMap::new();
    for reported in &suite.failures {
        failures.entry(&reported.failure.case).or_default().push(reported);
    }
    let (title, file) = (attribute(title), attribute(&suite.path));
    let mut tally = Tally { counts: suite.counts(), errors: 0 };
    let mut body = String::new();
    for case in &suite.cases {
        let (name, time) = (attribute(&case.name), seconds(case.micros));
        let _ = write!(
            body,
            r#"    <testcase name="{name}" classname="{title}" file="{file}" time="{time}""#
        );
        let inside = match &case.status {
            Status::Passed => {
                body += "/>\n";
                continue;
            }
            Status::Skipped(reason) => format!("<skipped message=\"{}\"/>", attribute(reason)),
            Status::Failed => {
                let failures = failures.get(case.name.as_str()).map_or(&[][..], Vec::as_slice);
                tally.errors += usize::from(first_error(failures).is_some());
                failed_case(case, failures)
            }
        };
        let _ = writeln!(body, ">\n      {inside}\n    </testcase>");
    }
    if !suite.output.is_empty() {
        let output = text::printed(&suite.output);
        let _ = writeln!(body, "    <system-out>{}</system-out>", markup(&output));
    }
    let attributes = tally.attributes(suite.micros);
    let _ = writeln!(out, "  <testsuite name=\"{title}\" {attributes}>\n{body}  </testsuite>");
    tally
}

fn first_error<'a>(failures: &[&'a Reported]) -> Option<&'a Reported> {
    failures.iter().copied().find(|it| it.failure.kind != FailureKind::Check)
}

fn failed_case(case: &Case, failures: &[&Reported]) -> String {
    let tag = if first_error(failures).is_some() { "error" } else { "failure" };
    let chief = first_error(failures).or(failures.first().copied()).map(|it| &it.failure);
    let message = attribute(chief.map_or(&case.name, |failure| &failure.diagnostic.message));
    let kind = format!("{:?}", chief.map_or(FailureKind::Check, |it| it.kind)).to_lowercase();
    let drawn =
        failures.iter().map(|it| draw::plain(&draw::failure(&it.failure, Some(&it.repeat))));
    let mut detail: String = drawn.collect();
    if case.unlisted_failures > 0 {
        detail += &format!(
            "{} past the limit for detail\n",
            text::count(case.unlisted_failures, "failure")
        );
    }
    let mut xml =
        format!("<{tag} message=\"{message}\" type=\"{kind}\">{}</{tag}>", markup(&detail));
    // GitLab and Jenkins show a file that is named in this way.
    let files = failures
        .iter()
        .flat_map(|it| &it.failure.files)
        .filter(|it| !matches!(it.role, Role::Script | Role::State));
    let files: String =
        files.map(|it| format!("[[ATTACHMENT|{}]]\n", attribute(&it.path))).collect();
    if !files.is_empty() {
        let _ = write!(xml, "\n      <system-out>{files}</system-out>");
    }
    xml
}

/// What fails a run as a whole is a suite of its own, or a reader of this file would see all green.
fn write_remarks(out: &mut String, run: &Run) -> Tally {
    let mut errors: Vec<Remark> = run.remarks.iter().filter(|it| it.fails).cloned().collect();
    if errors.is_empty() && run.ending == super::Ending::Interrupted {
        errors.extend(run.shortfall().map(|text| Remark::error(Diagnostic::new(text))));
    }
    let tally =
        Tally { counts: Counts { failed: errors.len(), ..Counts::NONE }, errors: errors.len() };
    if errors.is_empty() {
        return tally;
    }
    let _ = writeln!(out, "  <testsuite name=\"(run)\" {}>", tally.attributes(0));
    for remark in &errors {
        let (name, drawn) =
            (attribute(&remark.diagnostic.message), draw::plain(&draw::remark(remark)));
        let _ = writeln!(out, "    <testcase name=\"{name}\" classname=\"(run)\" time=\"0.000\">");
        let _ = writeln!(
            out,
            "      <error message=\"{name}\" type=\"error\">{}</error>",
            markup(&drawn)
        );
        *out += "    </testcase>\n";
    }
    *out += "  </testsuite>\n";
    tally
}

/// A parser would turn a bare line end or tab in an attribute into a space.
fn attribute(text: &str) -> String {
    markup(text).replace('\n', "&#10;").replace('\t', "&#9;")
}

fn seconds(micros: u64) -> String {
    format!("{:.3}", micros as f64 / 1e6)
}
