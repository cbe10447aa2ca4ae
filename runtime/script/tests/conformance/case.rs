//! Reading a case, running it, and comparing what happened with what it expects.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use tickwright_core::event::{Failure, FailureKind, Status};
use tickwright_core::{Diagnostic, Event, Registry, Span};
use tickwright_script::{Language, Project, Runtime, Session, Settings};

use crate::tank::Tank;
use crate::translate::to_lua;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    /// Each section's heading and text. The shared script's heading is empty.
    sections: Vec<(String, String)>,
}

/// A marked span: file, line, column and text.
type Mark = (String, u32, u32, String);

pub fn parse(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("=== ") {
            cases.push(Case { name: name.to_owned(), sections: vec![Default::default()] });
        } else if let Some(case) = cases.last_mut() {
            match line.strip_prefix("--- ") {
                Some(heading) => case.sections.push((heading.to_owned(), String::new())),
                None => case.sections.last_mut().unwrap().1.extend([line, "\n"]),
            }
        }
    }
    cases
}

impl Case {
    fn section(&self, heading: &str) -> Option<&str> {
        let found = self.sections.iter().find(|(name, _)| name == heading);
        found.map(|(_, text)| text.as_str()).filter(|text| !text.trim().is_empty())
    }

    pub fn has(&self, language: Language) -> bool {
        self.section("").or(self.section(language.extension())).is_some()
    }

    fn files(&self, language: Language) -> Vec<(String, String)> {
        let shared =
            |text: &str| if language == Language::Lua { to_lua(text) } else { text.to_owned() };
        let own = self.section(language.extension()).map(str::to_owned);
        let script = own.unwrap_or_else(|| shared(self.section("").unwrap()));
        let others = self.sections.iter().filter_map(|(heading, text)| {
            let path = heading.strip_prefix("file ")?;
            let text = if path.ends_with(".EXT") { shared(text) } else { text.clone() };
            Some((path.replace("EXT", language.extension()), text))
        });
        [(format!("suites/t_case.{language}"), script)].into_iter().chain(others).collect()
    }

    pub fn check(&self, language: Language) -> Result<(), String> {
        for as_on_windows in [false, true] {
            let folder = tempfile::Builder::new().prefix("café project").tempdir().unwrap();
            let (files, mut marks) = (self.files(language), Vec::new());
            for (path, text) in &files {
                let mut text = strip_marks(path, text, &mut marks);
                if as_on_windows {
                    text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
                }
                let path = folder.path().join(path);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, text).unwrap();
            }
            let events =
                run(&folder.path().join(&files[0].0), self.section("settings").unwrap_or("{}"));
            let root = Project::here().show(folder.path()) + "/";
            let got: String = events.iter().map(|event| describe(event, &marks, &root)).collect();
            let got = got.replace(&root, "");
            let want = self.section("expect").map(|it| it.replace("EXT", language.extension()));
            let holds = match &want {
                Some(want) => fits(got.trim_end(), want.trim_end()),
                None => !got.is_empty() && got.lines().all(|line| line.starts_with("passed ")),
            };
            if !holds {
                let want = want.unwrap_or_else(|| "every case passed".to_owned());
                return Err(format!(
                    "BOM and CRLF: {as_on_windows}\n{}\n--- got\n{got}--- want\n{want}",
                    files[0].1
                ));
            }
        }
        Ok(())
    }
}

pub fn run(suite: &Path, settings: &str) -> Vec<Event> {
    let mut fields = serde_json::to_value(Settings::default()).unwrap();
    let given: serde_json::Map<_, _> = serde_json::from_str(settings).unwrap();
    let stops = given.contains_key("stop");
    fields.as_object_mut().unwrap().extend(given);

    let events = Rc::new(RefCell::new(Vec::new()));
    let (sink, (printed, first_print)) = (Rc::clone(&events), std::sync::mpsc::channel());
    let sink = Box::new(move |event| {
        if matches!(event, Event::Output(_)) {
            let _ = printed.send(());
        }
        sink.borrow_mut().push(event);
    });
    let runtime = Runtime::new(Registry::of::<Tank>().unwrap()).unwrap();
    let session =
        Session::new(&runtime, Project::of(suite), serde_json::from_value(fields).unwrap(), sink);
    if stops {
        // The script prints just before its endless part.
        let watch = session.watch();
        std::thread::spawn(move || {
            let _ = first_print.recv();
            std::thread::sleep(Duration::from_millis(100));
            watch.stop(FailureKind::Timeout, Diagnostic::new("out of time"));
        });
    }
    session.run_suite(suite);
    events.take()
}

fn strip_marks(path: &str, text: &str, marks: &mut Vec<Mark>) -> String {
    let (mut clean, mut open) = (String::new(), Vec::new());
    for letter in text.chars() {
        match letter {
            '⟦' => {
                let line = clean.split('\n').count() as u32;
                let column = clean.rsplit('\n').next().unwrap().chars().count() as u32 + 1;
                open.push((marks.len(), clean.len()));
                marks.push((path.to_owned(), line, column, String::new()));
            }
            '⟧' => {
                let (mark, start) = open.pop().unwrap();
                marks[mark].3 = clean[start..].to_owned();
            }
            _ => clean.push(letter),
        }
    }
    clean
}

fn describe(event: &Event, marks: &[Mark], root: &str) -> String {
    match event {
        Event::Output(text) => text.lines().map(|line| format!("print {line}\n")).collect(),
        Event::Check(check) => {
            format!("check {}: {} {:?}\n", check.name, check.passed, check.detail)
        }
        Event::Failure(failure) => describe_failure(failure, marks, root),
        Event::Case(case) => match (&case.status, case.unlisted_failures) {
            (Status::Passed, _) => format!("passed {}\n", case.name),
            (Status::Failed, 0) => format!("failed {}\n", case.name),
            (Status::Failed, more) => format!("failed {}, {more} unlisted\n", case.name),
            (Status::Skipped(reason), _) => format!("skipped {}: {reason}\n", case.name),
        },
        _ => String::new(),
    }
}

fn describe_failure(failure: &Failure, marks: &[Mark], root: &str) -> String {
    let kind = match failure.kind {
        FailureKind::Check => "fail".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let Diagnostic { message, labels, notes, help, .. } = &failure.diagnostic;
    let place = |span: &Span| {
        let mark = (span.path.replace(root, ""), span.line, span.column, span.text().to_owned());
        let number = marks.iter().position(|other| *other == mark);
        number.map_or_else(|| format!("{span} `{}`", span.text()), |index| (index + 1).to_string())
    };
    let mut lines = vec![format!("{kind} {message}")];
    lines.extend(labels.iter().map(|label| match label.message.as_str() {
        "" => format!("  at {}", place(&label.span)),
        says => format!("  at {}: {says}", place(&label.span)),
    }));
    lines.extend(notes.iter().map(|note| format!("  note {}", note.replace('\n', "\n    "))));
    lines.extend(help.iter().map(|help| format!("  help {help}")));
    lines.join("\n") + "\n"
}

fn fits(got: &str, want: &str) -> bool {
    let line_fits = |(got, want): (&str, &str)| {
        let mut pieces = want.split('…');
        let rest = got.strip_prefix(pieces.next().unwrap());
        let Some(last) = pieces.next_back() else { return rest == Some("") };
        let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
        rest.is_some_and(|rest| rest.ends_with(last))
    };
    got.lines().count() == want.lines().count() && got.lines().zip(want.lines()).all(line_fits)
}
