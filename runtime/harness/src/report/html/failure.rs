//! A failure as a card: its source and values, its pictures, and how to repeat it.

use std::fmt::Write as _;

use tickwright_core::Diagnostic;

use super::pictures::Pictures;
use crate::report::excerpt::{Line, excerpts};
use crate::report::text::{self, markup};
use crate::report::{Remark, Reported, SuiteResult, draw};

/// The colours that marks take in turn; see the style sheet.
const COLOURS: usize = 4;
/// A suite's first card shows its output too, up to this size. Its row always does.
const INLINE_OUTPUT: usize = 20_000;

/// Where a failure stands in its run.
pub struct Place<'a> {
    pub suite: &'a SuiteResult,
    pub title: &'a str,
    /// Of the suite.
    pub index: usize,
    /// Of the failure in the suite.
    pub number: usize,
}

pub fn card(
    Reported { failure, repeat }: &Reported,
    place: &Place,
    pictures: &mut Pictures,
) -> String {
    let Place { suite, title, index, number } = place;
    let output = match suite.output.len() {
        0 => String::new(),
        1..=INLINE_OUTPUT if *number == 0 => {
            format!("<details open><summary>Output</summary>{}</details>", super::output(suite))
        }
        _ => format!(r##"<p><a href="#s{index}">Output of this suite</a></p>"##),
    };
    format!(
        r##"<article class="failed" id="s{index}f{number}">
<h3><a class="kind" href="#s{index}f{number}">{kind}</a><span class="name">{name}</span></h3>
<p class="facts"><a class="name" href="#s{index}">{title}</a> · {moment}</p>
{diagnostic}{pictures}{output}<p class="repeat"><code>{repeat}</code></p>
</article>
"##,
        kind = draw::verdict(failure.kind),
        name = markup(&draw::title(failure)),
        title = markup(title),
        moment = draw::moment(failure),
        diagnostic = diagnostic(&failure.diagnostic),
        pictures = pictures.show(&failure.files),
        repeat = markup(repeat),
    )
}

pub fn remark(remark: &Remark) -> String {
    let (status, kind) = if remark.fails { ("failed", "ERROR") } else { ("note", "NOTE") };
    format!(
        "<article class=\"{status}\"><h3><span class=\"kind\">{kind}</span><span class=\"name\">{}</span></h3>{}</article>\n",
        markup(&remark.diagnostic.message),
        diagnostic(&remark.diagnostic),
    )
}

fn diagnostic(diagnostic: &Diagnostic) -> String {
    let mut html = String::new();
    for excerpt in excerpts(&diagnostic.labels) {
        let place = text::line(&excerpt.place.to_string()).into_owned();
        let _ = write!(html, r#"<div class="source"><p>{}</p><table>"#, markup(&place));
        for (number, line) in &excerpt.lines {
            let _ = write!(html, "<tr><th>{number}</th><td>{}</td></tr>", source_line(line));
        }
        html += "</table></div>\n";
    }
    if !diagnostic.notes.is_empty() {
        let _ =
            writeln!(html, "<pre class=\"notes\">\n{}</pre>", markup(&diagnostic.notes.join("\n")));
    }
    if let Some(help) = &diagnostic.help {
        let _ = writeln!(html, r#"<p class="help">{}</p>"#, markup(help));
    }
    html
}

fn source_line(line: &Line) -> String {
    let mut html = String::new();
    for (piece, mark) in line.pieces() {
        let _ = match mark {
            Some(index) => {
                write!(html, r#"<mark class="m{}">{}</mark>"#, index % COLOURS, markup(piece))
            }
            None => write!(html, "{}", markup(piece)),
        };
    }
    // An unseen copy of the text before a mark puts its value right under it, in any font.
    for (index, mark) in
        line.marks.iter().enumerate().rev().filter(|(_, it)| !it.message.is_empty())
    {
        let _ = write!(
            html,
            r#"<div class="value" data-before="{}"><b class="m{}">{}</b></div>"#,
            markup(&line.text[..mark.range.start]),
            index % COLOURS,
            markup(&mark.message),
        );
    }
    html
}
