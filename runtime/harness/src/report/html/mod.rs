//! The HTML report: one file that needs no server and no network.
//!
//! The page is whole without its script, which adds the filter, the copy buttons and the viewer.
//! Every piece of users' text goes through [`markup`].

mod failure;
mod pictures;
mod recordings;

use std::fmt::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use tickwright_core::event::{Case, Status};

use self::pictures::Pictures;
use super::text::{self, markup};
use super::{Counts, Ending, Run, SuiteResult, pretty};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

/// The whole file.
pub fn render(run: &Run) -> String {
    let counts = run.counts();
    let mut body = header(run, counts) + "<main>\n";
    if let Some(shortfall) = run.shortfall() {
        let _ = writeln!(body, r#"<p class="banner">{}</p>"#, markup(&shortfall));
    }
    body += &failures(run);
    body += &section("Recordings", &recordings::cards(run));
    body += &suites(run);
    // A browser hashes the script after it has turned CRLF into LF.
    let script = SCRIPT.replace("\r\n", "\n");
    let digest = BASE64_STANDARD.encode(Sha256::digest(&script));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>{counts} · {program}</title>
<style>{STYLE}</style>
</head>
<body>
{body}<p id="nothing" hidden>Nothing matches.</p>
</main>
<script>{script}</script>
</body>
</html>
"#,
        program = markup(&run.info.program),
    )
}

fn status(counts: Counts) -> &'static str {
    match counts {
        Counts { failed: 1.., .. } => "failed",
        Counts { passed: 1.., .. } => "passed",
        _ => "skipped",
    }
}

fn header(run: &Run, counts: Counts) -> String {
    let mut facts = vec![text::count(run.suites.len(), "suite"), text::duration(run.micros)];
    facts.extend(run.info.shard.map(|shard| format!("shard {shard}")));
    facts.extend(
        run.suites.first().filter(|_| !run.info.sweep).map(|it| format!("seed {}", it.seed)),
    );
    let parts = [("failed", counts.failed), ("skipped", counts.skipped), ("passed", counts.passed)];
    let (mut bar, mut buttons) = (String::new(), String::new());
    for (name, number) in parts.into_iter().filter(|(_, number)| *number > 0) {
        let _ = write!(bar, r#"<i class="{name}" style="flex:{number}"></i>"#);
        let _ = write!(
            buttons,
            r#"<button data-show="{name}" class="{name}">{name} <b>{number}</b></button>"#
        );
    }
    // A run that was cut short is not green, whatever has passed.
    let is_open = counts.failed == 0 && run.ending != Ending::Complete;
    format!(
        r#"<header>
<p class="facts"><b>{program}</b> · {facts}</p>
<h1 class="{status}">{counts}</h1>
<div class="bar">{bar}</div>
</header>
<nav hidden><button data-show="" aria-pressed="true">all <b>{total}</b></button>{buttons}
<input type="search" placeholder="Filter by name  ( / )" aria-label="Filter by name"></nav>
"#,
        program = markup(&run.info.program),
        facts = facts.join(" · "),
        status = if is_open { "skipped" } else { status(counts) },
        total = counts.total(),
    )
}

fn failures(run: &Run) -> String {
    let mut pictures = Pictures::default();
    let remarks =
        |fails| run.remarks.iter().filter(move |it| it.fails == fails).map(failure::remark);
    let mut cards: String = remarks(true).collect();
    for (index, suite) in run.suites.iter().enumerate() {
        for (number, reported) in suite.failures.iter().enumerate() {
            let place = failure::Place { suite, title: &run.info.title(suite), index, number };
            cards += &failure::card(reported, &place, &mut pictures);
        }
    }
    [section("Failures", &cards), section("Notes", &remarks(false).collect::<String>())].concat()
}

fn section(title: &str, content: &str) -> String {
    match content {
        "" => String::new(),
        _ => format!(
            "<section id=\"{}\"><h2>{title}</h2>\n{content}</section>\n",
            title.to_lowercase()
        ),
    }
}

fn suites(run: &Run) -> String {
    let mut listed: Vec<_> = run.suites.iter().enumerate().collect();
    listed.retain(|(_, suite)| !suite.cases.is_empty());
    listed.sort_by_key(|(_, suite)| !suite.has_failed());
    let slowest = run.suites.iter().map(|suite| suite.micros).max().unwrap_or(0).max(1);
    let mut rows = String::new();
    for (index, suite) in listed {
        let counts = suite.counts();
        let _ = writeln!(
            rows,
            r#"<details class="suite {status}" id="s{index}"><summary><span class="name">{name}</span><span class="count">{brief}</span><span class="time" style="--share:{share:.0}%">{time}</span></summary>{cases}{output}</details>"#,
            status = status(counts),
            name = markup(&run.info.title(suite)),
            brief = pretty::brief(counts),
            share = 100.0 * suite.micros as f64 / slowest as f64,
            time = text::duration(suite.micros),
            cases = suite.cases.iter().map(|it| case(it, suite, index)).collect::<String>(),
            output = output(suite),
        );
    }
    section("Suites", &rows)
}

fn case(case: &Case, suite: &SuiteResult, index: usize) -> String {
    let mut name = format!(r#"<span class="name">{}</span>"#, markup(&case.name));
    let (status, aside) = match &case.status {
        Status::Passed => ("passed", text::count(case.checks, "check")),
        Status::Skipped(reason) => ("skipped", markup(reason).into_owned()),
        Status::Failed => {
            if let Some(number) = suite.failures.iter().position(|it| it.failure.case == case.name)
            {
                name = format!(
                    r##"<a class="name" href="#s{index}f{number}">{}</a>"##,
                    markup(&case.name)
                );
            }
            let unlisted =
                text::count(case.unlisted_failures, "failure") + " past the limit for detail";
            ("failed", if case.unlisted_failures > 0 { unlisted } else { String::new() })
        }
    };
    let time = if case.micros == 0 { String::new() } else { text::duration(case.micros) };
    format!(
        r#"<div class="case {status}">{name}<span class="count">{aside}</span><span class="time">{time}</span></div>"#
    )
}

fn output(suite: &SuiteResult) -> String {
    match suite.output.as_str() {
        "" => String::new(),
        // A parser drops one line end after `<pre>`.
        output => format!("<pre class=\"output\">\n{}</pre>", markup(&text::printed(output))),
    }
}
