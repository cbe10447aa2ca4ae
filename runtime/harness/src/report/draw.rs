//! Diagnostics as text for a terminal.
//!
//! The text always has colour codes; they are stripped on the way out where they are not wanted.
//! Users' text is never trusted to be free of them: see [`text`](super::text).

use std::fmt::{Display, Write as _};
use std::io::Write as _;

use anstyle::{AnsiColor, Style};
use ariadne::{Color, Config, IndexType, Report, ReportKind};
use tickwright_core::Diagnostic;
use tickwright_core::event::{Failure, FailureKind, Role, SUITE_CASE};

use super::excerpt::{Excerpt, Line, excerpts};
use super::{Remark, text};

/// For what failed.
pub const RED: Style = AnsiColor::Red.on_default().bold();
/// For what passed.
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
/// For what was skipped, and for warnings.
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
/// For what to do next.
pub const CYAN: Style = AnsiColor::Cyan.on_default();
/// For names.
pub const BOLD: Style = Style::new().bold();
/// For frames and asides.
pub const DIM: Style = Style::new().dimmed();

/// Marks on one line take these in turn.
const MARKS: [(AnsiColor, Color); 4] = [
    (AnsiColor::Red, Color::Red),
    (AnsiColor::Magenta, Color::Magenta),
    (AnsiColor::Blue, Color::Blue),
    (AnsiColor::Cyan, Color::Cyan),
];

/// Applies `--color` to all that is printed from now on.
pub fn set_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

/// Text in a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Drawn text without its colours.
pub fn plain(drawn: &str) -> String {
    anstream::adapter::strip_str(drawn).to_string()
}

/// Prints drawn text on stderr.
pub fn print_aside(drawn: &str) {
    let _ = anstream::stderr().write_all(drawn.as_bytes());
}

/// Prints an error on stderr.
pub fn print_error(diagnostic: &Diagnostic) {
    print_aside(&error(diagnostic));
}

/// An error that belongs to no case.
pub fn error(diagnostic: &Diagnostic) -> String {
    framed(&paint(RED, "error:"), &diagnostic.message, diagnostic, &[])
}

/// Something that does not change the verdict.
pub fn warning(diagnostic: &Diagnostic) -> String {
    framed(&paint(YELLOW, "warning:"), &diagnostic.message, diagnostic, &[])
}

/// A place in a script, under a heading that starts with these drawn words.
pub fn notice(words: &str, diagnostic: &Diagnostic) -> String {
    framed(words, &diagnostic.message, diagnostic, &[])
}

/// A remark on a run.
pub fn remark(Remark { fails, diagnostic }: &Remark) -> String {
    match fails {
        true => error(diagnostic),
        false => framed(&paint(YELLOW, "note:"), &diagnostic.message, diagnostic, &[]),
    }
}

/// A failure, with the command that repeats it if there is one.
pub fn failure(failure: &Failure, repeat: Option<&str>) -> String {
    framed(
        &paint(RED, verdict(failure.kind)),
        &title(failure),
        &failure.diagnostic,
        &footer(failure, repeat),
    )
}

/// The same for a person at a shell, who is also told how to stop at the failure.
pub fn failure_to_inspect(failure: &Failure, repeat: &str) -> String {
    let mut footer = footer(failure, Some(repeat));
    // These commands run suites too, but take no `--debug`.
    let takes_debug = !repeat.split(' ').any(|word| ["verify", "record"].contains(&word));
    if takes_debug && matches!(failure.kind, FailureKind::Check | FailureKind::Error) {
        footer.push(format!("{} add --debug", paint(CYAN, "inspect:")));
    }
    framed(&paint(RED, verdict(failure.kind)), &title(failure), &failure.diagnostic, &footer)
}

fn footer(failure: &Failure, repeat: Option<&str>) -> Vec<String> {
    let mut footer = vec![paint(DIM, moment(failure))];
    for file in &failure.files {
        let (role, path) = (role_name(file.role), text::line(&file.path));
        match file.role {
            Role::Picture => footer[0] += &format!("{} {path}", paint(DIM, "; picture in")),
            _ => footer.push(format!("{} {path}", paint(DIM, format_args!("{role:<8}")))),
        }
    }
    footer.extend(
        repeat.map(|command| format!("{} {}", paint(CYAN, "repeat:"), text::line(command))),
    );
    footer
}

/// The word that a failure's report starts with.
pub fn verdict(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::Check => "FAIL",
        FailureKind::Error => "ERROR",
        FailureKind::Crash => "CRASH",
        FailureKind::Timeout => "TIMEOUT",
        FailureKind::Memory => "MEMORY",
    }
}

/// A failure's message, after the name of its test if it is in one.
pub fn title(failure: &Failure) -> String {
    let (case, message) = (&failure.case, &failure.diagnostic.message);
    if case == SUITE_CASE || case == message {
        message.clone()
    } else {
        format!("{case} › {message}")
    }
}

/// "at tick 400, seed 0".
pub fn moment(failure: &Failure) -> String {
    match failure.tick {
        Some(tick) => format!("at tick {tick}, seed {}", failure.seed),
        None => format!("seed {}", failure.seed),
    }
}

/// What an attachment is called.
pub fn role_name(role: Role) -> String {
    format!("{role:?}").to_lowercase()
}

/// Lines of users' text in a frame of their own.
pub fn boxed(heading: &str, lines: &str) -> String {
    let mut frame = Frame { text: String::new(), gutter: 1 };
    frame.heading(true, &text::line(heading));
    lines.lines().for_each(|line| frame.row(line));
    frame.close()
}

fn framed(word: &str, title: &str, diagnostic: &Diagnostic, footer: &[String]) -> String {
    let excerpts = excerpts(&diagnostic.labels);
    let last_line = excerpts.iter().flat_map(|excerpt| excerpt.lines.keys()).max();
    let gutter = last_line.map_or(1, |number| number.to_string().len());
    let title = text::block(title);
    let (first, rest) = title.split_once('\n').unwrap_or((&title, ""));
    let mut frame = Frame { text: format!("{word} {}\n", paint(BOLD, first)), gutter };
    rest.lines().for_each(|line| frame.row(line));
    for (index, excerpt) in excerpts.iter().enumerate() {
        frame.excerpt(index == 0 && rest.is_empty(), excerpt);
    }
    for note in &diagnostic.notes {
        text::block(note).lines().for_each(|line| frame.row(line));
    }
    for (index, line) in text::block(diagnostic.help.as_deref().unwrap_or("")).lines().enumerate() {
        frame.row(&format!("{} {line}", paint(CYAN, if index == 0 { "help:" } else { "     " })));
    }
    footer.iter().for_each(|line| frame.row(line));
    if excerpts.is_empty() { frame.text } else { frame.close() }
}

struct Frame {
    text: String,
    /// The width of the line numbers.
    gutter: usize,
}

impl Frame {
    fn put(&mut self, number: &str, bar: &str, content: &str) {
        let margin = paint(DIM, format_args!(" {number:>0$} {bar}", self.gutter));
        let _ = writeln!(self.text, "{}", format!("{margin} {content}").trim_end());
    }

    fn row(&mut self, content: &str) {
        self.put("", "│", content);
    }

    fn heading(&mut self, is_first: bool, heading: &str) {
        let corner = if is_first { "╭─[" } else { "├─[" };
        self.put("", corner, &format!("{heading} {}", paint(DIM, "]")));
    }

    fn excerpt(&mut self, is_first: bool, excerpt: &Excerpt) {
        self.heading(is_first, &text::line(&excerpt.place.to_string()));
        let mut previous = None;
        for (&number, line) in &excerpt.lines {
            if previous.replace(number).is_some_and(|previous| previous + 1 < number) {
                self.put("", "┆", "");
            }
            let coloured = line.pieces().into_iter().map(|(piece, mark)| match mark {
                Some(_) if piece.trim().is_empty() => piece.to_owned(),
                Some(index) => paint(MARKS[index % MARKS.len()].0.on_default(), piece),
                None => piece.to_owned(),
            });
            self.put(&number.to_string(), "│", &coloured.collect::<String>());
            arrows(line).iter().for_each(|row| self.row(row));
        }
    }

    fn close(mut self) -> String {
        self.put("", "╰─", "");
        self.text
    }
}

/// The rows under a line, as ariadne draws them. It gets one line at a time because an excerpt is
/// not a whole file: ariadne would number its lines from 1, and count columns from where it is cut.
fn arrows(line: &Line) -> Vec<String> {
    let is_plain = line.spoken().next().is_none();
    let labels = line.marks.iter().zip(MARKS.iter().cycle()).map(|(mark, (_, color))| {
        let label = ariadne::Label::new(mark.range.clone()).with_color(*color);
        // Underlines come with the first label's arrow, so that one needs a message. Arrows taken
        // from right to left do not cross.
        match mark.message.is_empty() && !is_plain {
            true => label.with_order(1),
            false => label.with_message(&mark.message).with_order(-(mark.range.start as i32)),
        }
    });
    let mut drawn = Vec::new();
    let _ = Report::build(ReportKind::Error, 0..0)
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_labels(labels)
        .finish()
        .write(ariadne::Source::from(&line.text), &mut drawn);
    let drawn = String::from_utf8_lossy(&drawn);
    // Above the rows are a title, the place, a gap and the line; each starts with a margin.
    let rows = drawn.lines().skip(4).filter_map(|row| row.split_once('│')?.1.split_once(' '));
    let rows = rows.map(|(_, row)| row.to_owned());
    match is_plain {
        true => rows.take(1).map(|row| row.replace('┬', "─")).collect(),
        false => {
            rows.filter(|row| plain(row).contains(|it| !" │".contains(it))).map(shorten).collect()
        }
    }
}

/// ariadne draws every arrow past the last mark, which pushes values off the screen.
fn shorten(row: String) -> String {
    let parts =
        row.split_once('╰').and_then(|(before, rest)| Some((before, rest.split_once(' ')?.1)));
    parts.map_or_else(
        || row.clone(),
        |(before, message)| format!("{before}╰──{} {message}", anstyle::Reset),
    )
}

#[cfg(test)]
mod tests;
