//! The lines that start with a colon.

use std::path::PathBuf;

use tickwright_core::{Diagnostic, Value};
use tickwright_script::{Language, Resume, Stop};

use super::{Leave, Repl, help, picture, play, save};
use crate::local::print_drawn;
use crate::report::draw::{CYAN, paint};
use crate::report::{draw, text};

type Obeyed = Result<Option<Leave>, Diagnostic>;

pub struct Command {
    /// Its name, then its argument if it takes one, in brackets if that may be left out.
    pub usage: &'static str,
    pub doc: &'static str,
    /// Whether it is only for a stopped script, or only for a REPL by itself.
    when_stopped: Option<bool>,
    obey: fn(&mut Repl, &str) -> Obeyed,
}

const fn command(
    usage: &'static str,
    doc: &'static str,
    obey: fn(&mut Repl, &str) -> Obeyed,
) -> Command {
    Command { usage, doc, when_stopped: None, obey }
}

impl Command {
    const fn only_when_stopped(self, is_stopped: bool) -> Self {
        Self { when_stopped: Some(is_stopped), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

/// In the order of the help. A shortened name stands for the first that it starts.
const COMMANDS: &[Command] = &[
    command("continue", "Goes on to the next failure or breakpoint.", |_, _| {
        Ok(Some(Leave::Resume(Resume::Continue)))
    })
    .only_when_stopped(true),
    command("finish", "Goes on to the end of the run.", |_, _| {
        Ok(Some(Leave::Resume(Resume::Finish)))
    })
    .only_when_stopped(true),
    command("where", "Shows again why the script stopped.", |repl, _| {
        draw::print_aside(repl.stop.as_deref().unwrap_or_default());
        Ok(None)
    })
    .only_when_stopped(true),
    command(
        "help [NAME]",
        "Explains a name of the API, or searches it for a word.",
        |repl, topic| {
            print_drawn(&help::on(topic, &repl.desk.reference, repl.stop.is_some())?);
            Ok(None)
        },
    ),
    command(
        "show [OPTIONS]",
        "Draws the world here. The options are those of `shot`.",
        |repl, options| picture::show(repl, &repl.options(options)?).map(|()| None),
    ),
    command(
        "play [OPTIONS]",
        "Runs the world live, with pause, step, pan and zoom.",
        |repl, options| play::play(repl, &repl.options(options)?).map(|()| None),
    ),
    command("undo", "Takes back what the last entry did to the world.", undo),
    command("back [N]", "Rewinds N ticks, or one.", back),
    command("locals", "Lists the local variables, with their values.", locals),
    command("load PATH", "Runs a script or a scene as if it had been typed.", load),
    command(
        "save PATH",
        "Writes a scene that rebuilds this world; for t_NAME, a suite that pins it.",
        |repl, path| save::save(repl, unquoted(path), false).map(|()| None),
    ),
    command("save! PATH", "The same, and replaces a file without asking.", |repl, path| {
        save::save(repl, unquoted(path), true).map(|()| None)
    }),
    command("lang [lua|rhai]", "Changes the language, and keeps the world and `vars`.", lang),
    command("reset", "Starts again, with no variables and the world of `--setup`.", |_, _| {
        Ok(Some(Leave::Reset))
    })
    .only_when_stopped(false),
    command("quit", "Leaves, as Ctrl-D does.", |_, _| Ok(Some(Leave::Quit))),
];

pub fn available(is_stopped: bool) -> impl Iterator<Item = &'static Command> {
    COMMANDS.iter().filter(move |command| command.when_stopped.is_none_or(|it| it == is_stopped))
}

pub fn names(is_stopped: bool) -> impl Iterator<Item = &'static str> {
    available(is_stopped).map(Command::name).filter(|name| !name.ends_with('!'))
}

pub fn obey(repl: &mut Repl, line: &str) -> Obeyed {
    let (name, argument) = line.split_at(line.find([' ', '\t', '{', '#']).unwrap_or(line.len()));
    let name = match name {
        "" | "?" => "help",
        "exit" => "quit",
        name => name,
    };
    let is_stopped = repl.stop.is_some();
    // What throws the session away has to be spelled out.
    let fits =
        |it: &&Command| it.name() == name || (it.name().starts_with(name) && it.name() != "reset");
    let Some(command) = available(is_stopped).find(fits) else {
        return Err(match COMMANDS.iter().find(|it| it.name() == name) {
            Some(_) if is_stopped => {
                Diagnostic::new(format_args!("`:{name}` does not work inside a stopped script"))
            }
            Some(_) => {
                Diagnostic::new(format_args!("no script has stopped, so there is no `:{name}`"))
                    .help(format!("run a suite with `{} PATH --debug`", repl.desk.command))
            }
            None => Diagnostic::unknown(
                "command",
                &format!(":{name}"),
                names(is_stopped).map(|it| format!(":{it}")),
            ),
        });
    };
    match (command.usage.split_once(' '), argument.trim()) {
        (None, argument) if !argument.is_empty() => {
            Err(Diagnostic::new(format_args!("`:{}` takes no argument", command.usage)))
        }
        (Some((name, wanted)), "") if !wanted.starts_with('[') => {
            Err(Diagnostic::new(format_args!("`:{name}` needs a {wanted}")))
        }
        (_, argument) => (command.obey)(repl, argument),
    }
}

fn unquoted(path: &str) -> &str {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| path.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(path)
}

impl Repl<'_> {
    /// The table of shot options that follows a command.
    fn options(&self, code: &str) -> Result<Value, Diagnostic> {
        if code.is_empty() {
            return Ok(Value::Nil);
        }
        let switches = &self.desk.runtime.host().shot_options;
        let switch =
            |word| switches.iter().find(|it| it.name == word && it.default == false.into());
        let on = code.split_whitespace().map(|word| Some((switch(word)?.name, true.into())));
        if let Some(on) = on.collect::<Option<Vec<_>>>() {
            return Ok(Value::record(on));
        }
        let example =
            if self.language == Language::Lua { "{ freeze = true }" } else { "#{ freeze: true }" };
        let values = self.busy(|| self.prompt.evaluate(self.language, code));
        let options = values.map_err(Stop::into_diagnostic)?.into_iter().next();
        options.ok_or_else(|| {
            Diagnostic::new(format_args!("write the options as a table, such as {example}"))
        })
    }

    fn say_tick(&self, what: impl std::fmt::Display) {
        self.say(format_args!(
            "{what}; now at tick {}",
            self.prompt.session().tick_count().unwrap_or(0)
        ));
    }
}

fn undo(repl: &mut Repl, _: &str) -> Obeyed {
    let nothing = || Diagnostic::new("nothing to undo: no entry has changed the world");
    let entry = repl.log.last_change().ok_or_else(nothing)?;
    let code = match &entry.typed {
        Some(typed) => typed
            .file
            .as_ref()
            .map(|it| format!(":load {}", it.display()))
            .or(Some(typed.code.clone())),
        None => repl.prompt.transcribe(entry.moments.clone(), repl.language),
    };
    let code = code.unwrap_or_default();
    let first: String = code.trim().lines().next().unwrap_or_default().chars().take(60).collect();
    repl.rewind(entry.moments.start)?;
    repl.say_tick(format_args!("undid `{first}`{}", if first == code.trim() { "" } else { " …" }));
    Ok(None)
}

fn back(repl: &mut Repl, count: &str) -> Obeyed {
    let ticks = if count.is_empty() { Ok(1) } else { count.parse::<u64>() };
    let ticks = ticks.map_err(|_| {
        Diagnostic::new(format_args!("`:back` takes a number of ticks, not `{count}`"))
    })?;
    if ticks > 0 {
        repl.rewind(repl.prompt.ticks_ago(ticks)?)?;
    }
    repl.say_tick(format_args!("went back {}", text::count(ticks, "tick")));
    Ok(None)
}

fn locals(repl: &mut Repl, _: &str) -> Obeyed {
    let names = repl.prompt.locals(repl.language);
    if names.is_empty() {
        repl.say("there are no local variables");
    }
    for name in names {
        let value = repl.prompt.peek(repl.language, &name).brief();
        print_drawn(&format!("{} = {}\n", paint(CYAN, name), text::line(&value)));
    }
    Ok(None)
}

fn load(repl: &mut Repl, path: &str) -> Obeyed {
    let (name, session) = (unquoted(path), repl.prompt.session());
    let scenes =
        Language::ALL.map(|it| session.project().root().join(format!("scenes/{name}.{it}")));
    let path = [PathBuf::from(name)].into_iter().chain(scenes).find(|path| path.is_file());
    let missing = || {
        Diagnostic::new(format_args!("there is no script or scene `{name}`"))
            .suggest(name, session.scene_names())
    };
    let path = path.ok_or_else(missing)?;
    repl.load(&path).map(|()| None)
}

fn lang(repl: &mut Repl, name: &str) -> Obeyed {
    repl.language = match (name, repl.language) {
        ("", Language::Lua) => Language::Rhai,
        ("", Language::Rhai) => Language::Lua,
        _ => name.parse().map_err(|_| {
            Diagnostic::unknown("language", name, Language::ALL.map(Language::extension))
        })?,
    };
    Ok(None)
}
