//! Writes down what a run does to the world, as a script with no draws, checks or logic.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tickwright_core::{Diagnostic, Value};
use tickwright_pixels::{file_name_for, write_whole};

use super::handles::{Identity, parts};
use super::literal::{list, quoted};
use crate::{CallInfo, Effect, Language, Observer, Outcome, Session, Snapshot, Stop};

/// From this many equal lines on, a loop reads better.
const LOOP_FROM: usize = 5;

pub(super) struct Recorder {
    language: Language,
    /// Where its files go, but for the extension.
    stem: PathBuf,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    lines: Vec<Line>,
    /// How many of them came before the first draw.
    set_up: Option<usize>,
    /// For each handle seen, the line whose result holds it and the way into that result.
    handles: FxHashMap<Identity, (usize, String)>,
    /// Those results, kept so that no other object gets the same address.
    objects: Vec<Value>,
    /// Snapshots taken before the run began, to be saved beside the script.
    inherited: Vec<Rc<Snapshot>>,
    /// The call that has begun and not returned.
    running: Option<Line>,
    is_ticking: bool,
}

#[derive(Default)]
struct Line {
    code: String,
    kind: Kind,
    /// What a variable that holds its result is called.
    variable: String,
    is_used: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Change,
    Ticks(u64),
    /// It is here only for a handle that it gave.
    Look,
    /// It raised an error, which may have been after it had changed something.
    Refused,
    /// It has an argument that no script of its own could come by.
    Unwritable,
    /// It never returned.
    Last,
}

/// What was written.
pub(super) struct Written {
    pub path: PathBuf,
    /// The statements from the first draw on.
    pub drawn: Vec<String>,
    /// Whether some call is missing from it.
    pub is_partial: bool,
}

impl Recorder {
    pub fn new(session: &Session, case: &str) -> Self {
        let stem = session.runs_folder().join(format!("explore-{}", file_name_for(case)));
        Self { language: session.language(), stem, log: RefCell::default() }
    }

    fn inherited_path(&self, number: usize) -> PathBuf {
        self.stem.with_added_extension(format!("{number}.world"))
    }

    fn line(&self, session: &Session, call: &CallInfo<'_>) -> Line {
        let log = &mut *self.log.borrow_mut();
        let mut name_of = |value: &Value| {
            let (line, way) = log.handles.get(&Identity::of(value)?)?;
            log.lines[*line].is_used = true;
            Some(format!("{}{way}", log.lines[*line].variable))
        };
        let written = list(call.arguments, self.language, &mut name_of);
        let inherited = call.arguments.first().and_then(Value::downcast::<Snapshot>);
        if let (None, "restore", Some(snapshot)) = (&written, call.name, inherited) {
            let known = log.inherited.iter().position(|it| Rc::ptr_eq(it, &snapshot));
            log.inherited.extend(known.is_none().then_some(snapshot));
            let path = self.inherited_path(known.map_or(log.inherited.len(), |at| at + 1));
            let path = quoted(&session.project().show(&path), self.language);
            return Line { code: format!("load_world({path})"), ..Line::default() };
        }
        match written {
            Some(arguments) => Line { code: call.with_arguments(&arguments), ..Line::default() },
            None => Line { code: call.to_string(), kind: Kind::Unwritable, ..Line::default() },
        }
    }

    /// The handles in a result that no earlier one held, each with the way to it.
    fn new_handles(&self, result: &Value) -> Vec<(Identity, String)> {
        let (known, mut found) = (&self.log.borrow().handles, Vec::new());
        parts(result, "", self.language, &mut |handle, way| {
            found.extend((!known.contains_key(&handle)).then(|| (handle, way.to_owned())));
        });
        found
    }

    fn statements(&self, lines: &[Line]) -> Vec<String> {
        let is_lua = self.language == Language::Lua;
        let (end, comment, declare) = if is_lua { ("", "--", "") } else { (";", "//", "let ") };
        let statement = |Line { code, kind, variable, is_used }: &Line| match kind {
            Kind::Ticks(count) => Some(format!("ticks({count}){end}")),
            Kind::Unwritable => {
                Some(format!("{comment} left out: {}", quoted(code, self.language)))
            }
            Kind::Last => Some(format!("{comment} never returned: {code}")),
            Kind::Refused if is_lua => Some(format!("pcall(function() {code} end)")),
            Kind::Refused => Some(format!("try {{ {code}; }} catch {{}}")),
            _ if *is_used => Some(format!("{declare}{variable} = {code}{end}")),
            Kind::Change => Some(format!("{code}{end}")),
            Kind::Look => None,
        };
        let all: Vec<String> = lines.iter().filter_map(statement).collect();
        let fold = |same: &[String]| match same.len() {
            times if times < LOOP_FROM || same[0].starts_with(comment) => same.to_vec(),
            times if is_lua => vec![format!("for _ = 1, {times} do {} end", same[0])],
            times => vec![format!("for round in 0..{times} {{ {} }}", same[0])],
        };
        all.chunk_by(|a, b| a == b).flat_map(fold).collect()
    }

    /// Writes the script, and any world that it loads.
    pub fn write(&self, session: &Session, case: &str) -> Result<Written, Diagnostic> {
        let mut log = self.log.take();
        let tick = log.is_ticking.then(|| Line { code: "ticks(1)".to_owned(), ..Line::default() });
        if let Some(line) = log.running.or(tick) {
            let kind = if line.kind == Kind::Unwritable { line.kind } else { Kind::Last };
            log.lines.push(Line { kind, ..line });
        }
        let (set_up, drawn) = log.lines.split_at(log.set_up.unwrap_or(0));
        let drawn = self.statements(drawn);
        let (name, seed) = (quoted(case, self.language), session.settings().seed);
        // A seed past the scripts' whole numbers can only come from `--seed`.
        let fits = i64::try_from(seed).is_ok();
        let (comment, start) = match self.language {
            Language::Lua => ("--", format!("new_world({{ seed = {seed} }})")),
            Language::Rhai => ("//", format!("new_world(#{{ seed: {seed} }});")),
        };
        let head = [
            format!("{comment} Rebuilds the world in which the exploration {name} failed."),
            if fits { start } else { format!("{comment} Run it with --seed {seed}.") },
        ];
        let text = [&head[..], &self.statements(set_up), &drawn].concat().join("\n") + "\n";
        for (number, snapshot) in (1..).zip(&log.inherited) {
            write_whole(&self.inherited_path(number), &snapshot.to_file())?;
        }
        let path = self.stem.with_added_extension(self.language.extension());
        write_whole(&path, text.as_bytes())?;
        let is_partial = log.lines.iter().any(|line| line.kind == Kind::Unwritable);
        Ok(Written { path, drawn, is_partial })
    }
}

impl Observer for Recorder {
    fn before_call(&self, session: &Session, call: &CallInfo<'_>) -> Outcome<()> {
        match (call.owner, call.name, call.effect) {
            (None, "random", _) => {
                let log = &mut *self.log.borrow_mut();
                log.set_up.get_or_insert(log.lines.len());
            }
            // Ticks are counted as they come, whichever function runs them.
            (None, "ticks", _) => {}
            // A later `load_world` may want the file.
            (None, "save_world", _) | (_, _, Effect::Writes | Effect::Plays) => {
                let line = self.line(session, call);
                self.log.borrow_mut().running = Some(line);
            }
            _ => {}
        }
        Ok(())
    }

    fn after_call(
        &self,
        session: &Session,
        call: &CallInfo<'_>,
        result: &Outcome<Value>,
    ) -> Outcome<()> {
        let handles = match result {
            // No call that changes a world takes an image.
            Ok(value) if value.handle_kind() != "image" => self.new_handles(value),
            Ok(_) => Vec::new(),
            Err(Stop::Error(_)) => {
                self.log.borrow_mut().is_ticking = false;
                Vec::new()
            }
            Err(_) => return Ok(()),
        };
        let running = self.log.borrow_mut().running.take();
        let mut line = match running {
            Some(line) if result.is_err() && line.kind == Kind::Change => {
                Line { kind: Kind::Refused, ..line }
            }
            Some(line) => line,
            // Other code only passes on what it got from somewhere else.
            None if handles.is_empty() || matches!(call.name, "run" | "scene") => return Ok(()),
            None => match self.line(session, call) {
                line if line.kind == Kind::Change => Line { kind: Kind::Look, ..line },
                _ => return Ok(()),
            },
        };
        let log = &mut *self.log.borrow_mut();
        if let (Ok(value), false) = (result, line.kind == Kind::Unwritable) {
            let noun = value.handle_kind().replace(|it: char| !it.is_ascii_alphabetic(), "_");
            line.variable = format!("{noun}_{}", log.lines.len() + 1);
            log.objects.extend((!handles.is_empty()).then(|| value.clone()));
            let at = log.lines.len();
            log.handles.extend(handles.into_iter().map(|(handle, way)| (handle, (at, way))));
        }
        log.lines.push(line);
        Ok(())
    }

    fn before_tick(&self, _: &Session) -> Outcome<()> {
        self.log.borrow_mut().is_ticking = true;
        Ok(())
    }

    fn after_tick(&self, _: &Session) -> Outcome<()> {
        let log = &mut *self.log.borrow_mut();
        log.is_ticking = false;
        let may_join = log.set_up != Some(log.lines.len());
        match log.lines.last_mut() {
            // They belong to a `hold`.
            _ if log.running.is_some() => {}
            Some(Line { kind: Kind::Ticks(count), .. }) if may_join => *count += 1,
            _ => log.lines.push(Line { kind: Kind::Ticks(1), ..Line::default() }),
        }
        Ok(())
    }
}
