//! Where entries come from: a line editor, or a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};
use tickwright_core::{Diagnostic, Value};

use super::editing::Editing;
use crate::report::draw::{self, BOLD, paint};

const HISTORY_ENTRIES: usize = 5000;
/// An entry of more bytes than this is not compiled again for each line inside a bracket.
const LONG_ENTRY: usize = 2000;

pub struct Console {
    /// None if the input is no terminal.
    editor: Option<Editor<Editing, FileHistory>>,
    history: Option<PathBuf>,
    /// Lines that have been read and not yet used.
    waiting: VecDeque<String>,
    is_over: bool,
}

pub enum Read {
    Code(String),
    /// What follows the colon.
    Command(String),
    End,
}

/// The command on this line, if it is one. Lua's `::label::` and `:method()` are not.
pub fn command_in(line: &str) -> Option<&str> {
    line.trim()
        .strip_prefix(':')
        .filter(|rest| !rest.trim_start_matches(char::is_alphanumeric).starts_with([':', '(']))
}

impl Console {
    pub fn open(host: &str) -> Result<Self, Diagnostic> {
        let mut console =
            Self { editor: None, history: None, waiting: VecDeque::new(), is_over: false };
        if io::stdin().is_terminal() {
            let mut editor = editor().map_err(unusable)?;
            console.history = history_file(host);
            // There is none the first time.
            let _ = console.history.as_ref().map(|path| editor.load_history(path));
            console.editor = Some(editor);
        }
        Ok(console)
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// The next entry, of as many lines as it takes.
    pub fn read(&mut self, prompt: &str, editing: Editing) -> Result<Read, Diagnostic> {
        let (mut code, mut depth) = (String::new(), 0);
        loop {
            if self.is_terminal() && self.waiting.is_empty() && code.is_empty() && !self.is_over {
                match self.edit(prompt, editing.clone())? {
                    Some(read) => return Ok(read),
                    None => continue,
                }
            }
            let Some(line) = self.next_line()? else {
                return Ok(if code.is_empty() { Read::End } else { Read::Code(code) });
            };
            match command_in(&line) {
                Some(command) if code.is_empty() => return Ok(Read::Command(command.to_owned())),
                _ if code.is_empty() && line.trim().is_empty() => continue,
                _ if code.is_empty() => code = line,
                _ => code.extend(["\n", &line]),
            }
            depth = editing.language.depth(&code, depth);
            let is_surely_open = depth > 0 && code.len() > LONG_ENTRY;
            if !is_surely_open && !editing.prompt.is_unfinished(editing.language, &code) {
                return Ok(Read::Code(code));
            }
        }
    }

    /// Lets the user type. A paste that has commands among its lines is left to be read line by line.
    fn edit(&mut self, prompt: &str, editing: Editing) -> Result<Option<Read>, Diagnostic> {
        let Some(editor) = &mut self.editor else { return Ok(None) };
        editor.set_helper(Some(editing.clone()));
        let typed = editor.readline(&(prompt, paint(BOLD, prompt)));
        editor.set_helper(None);
        let text = match typed {
            Ok(text) if text.trim().is_empty() => return Ok(None),
            Ok(text) => text,
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => return Ok(None),
            Err(ReadlineError::Eof) => return Ok(Some(Read::End)),
            Err(error) => {
                self.is_over = true;
                return Err(unusable(error));
            }
        };
        self.remember(&text);
        if let Some(command) = meant_command(text.trim(), &editing) {
            return Ok(Some(Read::Command(command)));
        }
        if text.lines().any(|line| command_in(line).is_some()) {
            self.waiting.extend(text.lines().map(str::to_owned));
            return Ok(None);
        }
        Ok(Some(Read::Code(text)))
    }

    fn remember(&mut self, text: &str) {
        let Some(editor) = &mut self.editor else { return };
        let _ = editor.add_history_entry(text);
        let Some(path) = &self.history else { return };
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        if let Err(cause) = folder.map_err(Into::into).and_then(|()| editor.append_history(path)) {
            let warning = tickwright_pixels::cannot("keep the history in", path, cause);
            draw::print_aside(&draw::warning(&warning));
            self.history = None;
        }
    }

    fn next_line(&mut self) -> Result<Option<String>, Diagnostic> {
        if self.is_terminal() || self.is_over || !self.waiting.is_empty() {
            return Ok(self.waiting.pop_front());
        }
        match io::stdin().lock().lines().next().transpose() {
            Ok(line) => Ok(line.map(|line| line.trim_start_matches('\u{feff}').to_owned())),
            Err(cause) => {
                self.is_over = true;
                Err(Diagnostic::new(format_args!("cannot read the input: {cause}")))
            }
        }
    }

    /// Asks for yes or no. A pipe answers with its next line, if that is one of the two.
    pub fn ask(&mut self, question: &str) -> Option<bool> {
        let answer = match &mut self.editor {
            Some(editor) => editor.readline(&format!("{question} [y/N] ")).unwrap_or_default(),
            None => self.next_line().ok()??,
        };
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(true),
            "n" | "no" => Some(false),
            _ if self.is_terminal() => Some(false),
            _ => {
                self.waiting.push_front(answer);
                None
            }
        }
    }
}

/// The command for what people try before they know of the colon, unless that names a variable.
fn meant_command(typed: &str, editing: &Editing) -> Option<String> {
    let command = match typed {
        "help" => "help".to_owned(),
        "exit" | "quit" | "exit()" | "quit()" | "os.exit()" => "quit".to_owned(),
        _ => format!("help {}", editing.reference.function(typed)?.name),
    };
    let value = editing.prompt.peek(editing.language, typed.trim_end_matches("()"));
    let is_api = command.starts_with("help ") && value.handle_kind() == "function";
    (is_api || value == Value::Nil).then_some(command)
}

fn editor() -> rustyline::Result<Editor<Editing, FileHistory>> {
    let has_colour = anstream::stderr().current_choice() != anstream::ColorChoice::Never;
    let config = Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if has_colour { ColorMode::Forced } else { ColorMode::Disabled })
        .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm });
    Editor::with_config(config.build())
}

fn unusable(cause: ReadlineError) -> Diagnostic {
    Diagnostic::new(format_args!("cannot use the terminal: {cause}"))
}

fn history_file(host: &str) -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" };
    let state = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let state = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?;
    Some(
        state
            .join("tickwright")
            .join(format!("{}.history", tickwright_pixels::file_name_for(host))),
    )
}
