//! The parent's handle to one worker.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::channel::{self, Channel};
use super::protocol::{Message, Request, WORKER_FLAG, encode, output_mark};
use super::{capture, os};

/// How long a read waits before its caller gets to look at the clock and for Ctrl-C.
const POLL: Duration = Duration::from_millis(25);
/// How long to wait for what should come at once: the rest of the output, or an exit.
const PATIENCE: Duration = Duration::from_secs(2);

/// What listening to a worker gave.
pub enum Heard {
    Message(Message),
    /// Nothing, for a moment.
    Silence,
    /// The channel is closed or carries nonsense.
    End,
}

/// A running worker. Dropping it kills the process and waits for it.
pub struct Process {
    child: Child,
    channel: BufReader<Channel>,
    line: Vec<u8>,
    output: Receiver<String>,
    /// Whether what it printed while starting is still first in `output`.
    is_fresh: bool,
    is_reaped: bool,
}

impl Process {
    /// Starts `program` as a worker.
    pub fn spawn(program: &Path) -> io::Result<Self> {
        // macOS cannot make a pipe and keep it from children in one step, so a worker started
        // meanwhile would hold this one's open.
        static SPAWNING: Mutex<()> = Mutex::new(());
        let _alone = cfg!(target_vendor = "apple").then(|| super::lock(&SPAWNING));
        let token = format!("{:016x}", RandomState::new().hash_one(0));
        let (printed, printer) = io::pipe()?;
        let mut command = Command::new(program);
        command.args([WORKER_FLAG, &token]).stdout(printer.try_clone()?).stderr(printer);
        os::set_apart(&mut command);
        let (child, channel) = channel::spawn(command, &token)?;
        channel.set_read_timeout(Some(POLL))?;
        Ok(Self {
            child,
            channel: BufReader::new(channel),
            line: Vec::new(),
            output: capture::start(printed, output_mark(&token))?,
            is_fresh: true,
            is_reaped: false,
        })
    }

    /// Asks it to run a suite. If it has died, [`listen`](Self::listen) finds that out.
    pub fn send(&mut self, request: &Request) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(512);
        encode(&mut bytes, request)?;
        let _ = self.channel.get_mut().write_all(&bytes);
        Ok(())
    }

    /// Waits a moment for its next message.
    pub fn listen(&mut self) -> Heard {
        loop {
            match self.channel.read_until(b'\n', &mut self.line).map_err(|error| error.kind()) {
                Ok(_) if self.line == b"\n" => self.line.clear(),
                Ok(_) => {
                    let message = serde_json::from_slice(&self.line);
                    self.line.clear();
                    return message.map_or(Heard::End, Heard::Message);
                }
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => return Heard::Silence,
                Err(_) => return Heard::End,
            }
        }
    }

    /// What the suite that has just ended printed.
    pub fn output(&mut self) -> String {
        let next = || self.output.recv_timeout(PATIENCE).ok();
        // What a host prints as it starts belongs to no suite, unless it never got further.
        let at_start = if std::mem::take(&mut self.is_fresh) { next() } else { None };
        next().or(at_start).unwrap_or_default()
    }

    /// Kills it if it still runs, and says how it died.
    pub fn kill(&mut self) -> String {
        if !std::mem::replace(&mut self.is_reaped, true) {
            os::kill(&mut self.child);
        }
        self.child.wait().map_or_else(|error| format!("was lost: {error}"), os::cause_of_death)
    }

    /// Lets it exit by itself, so that the host's own clean-up runs.
    pub fn dismiss(mut self) {
        let _ = self.channel.get_ref().shutdown(Shutdown::Write);
        let start = Instant::now();
        while !matches!(self.listen(), Heard::End) && start.elapsed() < PATIENCE {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
