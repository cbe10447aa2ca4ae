//! A host in a temporary project, driven through a pipe or a real pseudo-terminal.
//!
//! Each host's tests include this file, since only they know where its binary is.

#![allow(dead_code, reason = "no one host's tests use all of it")]

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use pty_process::blocking::Pty;

pub const LANGUAGES: [&str; 2] = ["lua", "rhai"];
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const UP: &str = "\x1b[A";
pub const RIGHT: &str = "\x1b[C";
const SIZE: (u16, u16) = (50, 100);
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Project {
    host: &'static str,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Piped {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub struct Terminal {
    child: Child,
    pty: Pty,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// All that the program has sent.
    pub bytes: Vec<u8>,
}

/// The one of two texts that is for this language.
pub fn either<'a>(language: &str, lua: &'a str, rhai: &'a str) -> &'a str {
    if language == "lua" { lua } else { rhai }
}

impl Project {
    pub fn new(host: &'static str) -> Self {
        Self { host, folder: tempfile::Builder::new().prefix("a project é").tempdir().unwrap() }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    fn environment(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("TERM", "xterm".into()),
            ("XDG_STATE_HOME", self.path("state")),
            ("RUNTIME_GPU", "cpu".into()),
        ]
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Piped {
        let mut command = Command::new(self.host);
        command.args(arguments).current_dir(self.path("")).env_clear().envs(self.environment());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that takes no input may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Piped {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// What a REPL prints for input that has no fault.
    #[track_caller]
    pub fn repl(&self, language: &str, input: &str) -> String {
        self.pipe(&["repl", "--lang", language], input).exits(0).stdout
    }

    /// Starts the host on a terminal, and waits for its first prompt.
    pub fn open(&self, arguments: &[&str]) -> Terminal {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(SIZE.0, SIZE.1)).unwrap();
        let command = pty_process::blocking::Command::new(self.host).args(arguments);
        let child = command
            .current_dir(self.path(""))
            .env_clear()
            .envs(self.environment())
            .spawn(pts)
            .unwrap();
        let mut reader =
            std::fs::File::from(std::os::fd::AsFd::as_fd(&pty).try_clone_to_owned().unwrap());
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        let parser = vt100::Parser::new(SIZE.0.try_into().unwrap(), SIZE.1.try_into().unwrap(), 0);
        let mut terminal = Terminal { child, pty, output, parser, bytes: Vec::new() };
        terminal.wait_for_prompt();
        terminal
    }
}

impl Piped {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} in:\n{}", self.stderr);
        self
    }
}

impl Terminal {
    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.pty.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let Ok(bytes) =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("gave up waiting for {what}:\n{}", self.screen().contents());
            };
            self.parser.process(&bytes);
            self.bytes.extend(bytes);
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("{text:?}"), |it| it.screen().contents().contains(text))
    }

    /// The text from the start of the cursor's row up to the cursor.
    pub fn line(&self) -> String {
        let (row, column) = self.screen().cursor_position();
        self.screen().contents_between(row, 0, row, column)
    }

    /// Waits for a prompt at which nothing is typed. Pasting is turned on only while it waits.
    #[track_caller]
    pub fn wait_for_prompt(&mut self) -> &mut Self {
        let is_ready = |it: &Self| {
            it.screen().bracketed_paste()
                && ["lua> ", "rhai> "].iter().any(|end| it.line().ends_with(end))
        };
        self.wait_until("a prompt", is_ready)
    }

    /// Presses keys that end an entry, and waits until the program has taken it.
    #[track_caller]
    pub fn submit(&mut self, keys: &str) -> &mut Self {
        let from = self.bytes.len();
        self.press(keys).wait_until("the entry to be taken", |it| {
            it.bytes[from..].windows(8).any(|it| it == b"\x1b[?2004l")
        })
    }

    /// Types an entry on a cleared screen, and gives what is printed between it and the next prompt.
    #[track_caller]
    pub fn enter(&mut self, entry: &str) -> String {
        self.submit(&format!("\x0c{}\r", entry.replace('\n', "\r"))).wait_for_prompt();
        let rows = entry.lines().count() as u16..self.screen().cursor_position().0;
        self.screen().contents_between(rows.start, 0, rows.end, 0).trim_end().to_owned()
    }

    #[track_caller]
    pub fn exits(&mut self, status: i32) {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.parser.process(&bytes);
        }
        let ended = self.child.wait().unwrap();
        assert_eq!(ended.code(), Some(status), "{}", self.screen().contents());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
