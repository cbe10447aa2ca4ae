//! Recordings in the page: each one's animation, strip and main measurements.

use std::fmt::Write as _;
use std::path::Path;

use serde_json::Value as Json;
use tickwright_core::event::{Recording, Status};
use tickwright_pixels::film::{ANIMATION, STRIP, SUMMARY};

use super::pictures::Pictures;
use crate::report::text::{self, markup};
use crate::report::{Run, SuiteResult};
use crate::suites::recordings::made;

/// A card for each scenario that was filmed.
pub fn cards(run: &Run) -> String {
    let (mut html, mut pictures) = (String::new(), Pictures::default());
    for suite in &run.suites {
        let recordings: Vec<_> = made(suite).collect();
        for sizes in recordings.chunk_by(|a, b| a.case == b.case) {
            html += &card(suite, sizes, &mut pictures);
        }
    }
    html
}

fn card(suite: &SuiteResult, sizes: &[&Recording], pictures: &mut Pictures) -> String {
    let name = &sizes[0].case;
    let has_passed =
        suite.cases.iter().any(|case| case.name == *name && case.status == Status::Passed);
    let (status, kind) = if has_passed { ("passed", "PASS") } else { ("failed", "FAIL") };
    let (name, path) = (markup(name), markup(&suite.path));
    let mut html = format!(
        r#"<article class="recording {status}"><h3><span class="kind">{kind}</span><span class="name">{name}</span></h3><p class="facts">{path}</p>"#
    );
    for (index, recording) in sizes.iter().enumerate() {
        let folder = Path::new(&recording.folder);
        let size = folder.file_name().unwrap_or_default().to_string_lossy();
        let _ = write!(
            html,
            r#"<details{open}><summary>{size}, {frames}</summary><div class="film">{animation}{facts}</div>{strip}<p class="facts"><code>{folder}</code></p></details>"#,
            open = if index == 0 { " open" } else { "" },
            size = markup(&size),
            frames = text::count(recording.frames.unwrap_or(0), "frame"),
            animation = picture(pictures, &folder.join(ANIMATION), "animation"),
            facts = tickwright_pixels::read_json(&folder.join(SUMMARY))
                .map(|it| facts(&it))
                .unwrap_or_default(),
            strip = picture(pictures, &folder.join(STRIP), "strip"),
            folder = markup(&recording.folder),
        );
    }
    html + "</article>\n"
}

fn picture(pictures: &mut Pictures, path: &Path, role: &str) -> String {
    match pictures.data_url(&path.to_string_lossy()) {
        Ok(Some(url)) => format!(r#"<img class="{role}" alt="{role}" src="{url}">"#),
        Ok(None) => String::new(),
        Err(why) => format!(r#"<p class="facts">{role} {why}</p>"#),
    }
}

fn facts(summary: &Json) -> String {
    let measured = &summary["measurements"];
    let probes = measured["latency"]["probes"].as_object().into_iter().flatten();
    let row = |label: &str, number: &Json, places: usize, unit: &str| {
        let shown =
            number.as_f64().map_or("none".to_owned(), |number| format!("{number:.places$} {unit}"));
        format!("<dt>{}</dt><dd>{shown}</dd>", markup(label))
    };
    let mut rows = vec![
        row("length", &summary["durationMs"], 0, "ms"),
        row("distance under input", &measured["distance"], 1, "units"),
        row("speed", &measured["speed"], 1, "units/s"),
        row("input to picture", &measured["latency"]["picture"]["ms"], 0, "ms"),
    ];
    rows.extend(
        probes.map(|(name, delay)| row(&format!("input to {name}"), &delay["ms"], 0, "ms")),
    );
    rows.push(row("tick, p95", &measured["tickMs"]["p95"], 3, "ms"));
    rows.push(row("draw, p95", &measured["drawMs"]["p95"], 2, "ms"));
    format!("<dl>{}</dl>", rows.concat())
}
