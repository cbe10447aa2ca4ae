//! `:play`: the world runs live on the whole terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal;
use tickwright_core::{Diagnostic, Value};
use tickwright_script::{Moment, Outcome, Stop};

use super::Repl;
use super::picture::{self, Camera, Graphics};
use crate::local;

const FRAME: Duration = Duration::from_millis(33);
const PAN: f64 = 0.1;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.0625..=64.0;
const KEYS: &str = "q leave  space pause  . step  , back  arrows pan  +- zoom  0 fit  [] speed";

struct Player<'a, 'b> {
    repl: &'a mut Repl<'b>,
    options: &'a Value,
    camera: Camera,
    /// Where the ticks that are not yet in the log begin.
    start: Moment,
    is_paused: bool,
    speed: f64,
    /// The ticks that are due, and when that was worked out.
    owed: (f64, Instant),
    /// What each line of the screen has on it.
    lines: Vec<String>,
}

/// The other screen, with no cursor, no echo and no wrapping, until this is dropped.
struct Screen(Graphics);

impl Screen {
    fn open(graphics: Graphics) -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        local::print("\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[2J");
        Ok(Self(graphics))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Keys that were read ahead must not steer the next time.
        while event::poll(Duration::ZERO).is_ok_and(|is_ready| is_ready) && event::read().is_ok() {}
        local::print(&format!("{}\x1b[?7h\x1b[?25h\x1b[?1049l", self.0.end_live()));
        let _ = terminal::disable_raw_mode();
    }
}

fn unusable(cause: io::Error) -> Stop {
    Stop::error(format_args!("cannot use the terminal: {cause}"))
}

pub fn play(repl: &mut Repl, options: &Value) -> Result<(), Diagnostic> {
    if !repl.desk.is_terminal() || !io::stdout().is_terminal() {
        return Err(Diagnostic::new("`:play` needs a terminal").help("use `ticks(n)` and `:show`"));
    }
    let prompt = std::rc::Rc::clone(&repl.prompt);
    let session = prompt.session();
    session.view(options)?;
    let camera = prompt.attempt(|| Camera::fit(session)).map_err(Stop::into_diagnostic)?;
    prompt.keep_keyframe();
    let (start, owed) = (prompt.now(), (0.0, Instant::now()));
    let mut player = Player {
        repl,
        options,
        camera,
        start,
        is_paused: false,
        speed: 1.0,
        owed,
        lines: Vec::new(),
    };
    let ended = prompt.attempt(|| player.run());
    let start = player.start;
    repl.conclude(start, session.failures(), None, ended);
    Ok(())
}

impl Player<'_, '_> {
    fn run(&mut self) -> Outcome<()> {
        let _screen = Screen::open(self.repl.desk.graphics).map_err(unusable)?;
        loop {
            let next_frame = Instant::now() + FRAME;
            self.draw()?;
            let mut wait = if self.is_paused {
                Duration::from_secs(3600)
            } else {
                next_frame.saturating_duration_since(Instant::now())
            };
            while event::poll(wait).map_err(unusable)? {
                if !self.obey(event::read().map_err(unusable)?)? {
                    return Ok(());
                }
                wait = Duration::ZERO;
            }
            if !self.is_paused {
                self.catch_up()?;
            }
        }
    }

    /// Runs the ticks that real time has made due. A world too slow for that runs as fast as it can.
    fn catch_up(&mut self) -> Outcome<()> {
        let (session, now) = (self.repl.prompt.session(), Instant::now());
        let step = session.with_world(|world| Ok(world.step()))?.max(Duration::from_micros(1));
        let (owed, since) = &mut self.owed;
        *owed += (now - std::mem::replace(since, now)).div_duration_f64(step) * self.speed;
        while *owed >= 1.0 && now.elapsed() < FRAME {
            session.tick(1)?;
            *owed -= 1.0;
        }
        *owed = owed.fract();
        Ok(())
    }

    /// Gives false to leave.
    fn obey(&mut self, event: Event) -> Outcome<bool> {
        let key = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => key,
            Event::Resize(..) => {
                self.lines.clear();
                local::print("\x1b[2J");
                return Ok(true);
            }
            _ => return Ok(true),
        };
        let faster = |by: f64| (self.speed * by).clamp(*SPEEDS.start(), *SPEEDS.end());
        match key.code {
            KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => return Ok(false),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(false),
            KeyCode::Char(' ' | 'p') => {
                (self.is_paused, self.owed) = (!self.is_paused, (0.0, Instant::now()))
            }
            KeyCode::Char('.' | 'n') => {
                self.is_paused = true;
                self.repl.prompt.session().tick(1)?;
            }
            KeyCode::Char(',' | 'b') => self.step_back()?,
            KeyCode::Left | KeyCode::Char('h') => self.camera.pan([-PAN, 0.0]),
            KeyCode::Right | KeyCode::Char('l') => self.camera.pan([PAN, 0.0]),
            KeyCode::Up | KeyCode::Char('k') => self.camera.pan([0.0, -PAN]),
            KeyCode::Down | KeyCode::Char('j') => self.camera.pan([0.0, PAN]),
            KeyCode::Char('+' | '=') => self.camera.zoom_by(2_f64.sqrt()),
            KeyCode::Char('-' | '_') => self.camera.zoom_by(0.5_f64.sqrt()),
            KeyCode::Char('0') => self.camera = Camera::fit(self.repl.prompt.session())?,
            KeyCode::Char(']') => self.speed = faster(2.0),
            KeyCode::Char('[') => self.speed = faster(0.5),
            _ => {}
        }
        Ok(true)
    }

    fn step_back(&mut self) -> Outcome<()> {
        self.is_paused = true;
        if let Ok(target) = self.repl.prompt.ticks_ago(1) {
            let rewound = self.repl.rewind(target);
            self.start = self.start.min(self.repl.prompt.now());
            rewound?;
        }
        Ok(())
    }

    /// Sends the lines that have changed.
    fn draw(&mut self) -> Outcome<()> {
        let (session, graphics) = (self.repl.prompt.session(), self.repl.desk.graphics);
        // After a real picture the cursor moves down a row, which must not scroll the screen.
        let room = graphics.room(if graphics == Graphics::Blocks { 1 } else { 2 });
        let image = self.camera.draw(session, session.view(self.options)?, room)?;
        let mut lines = graphics.encode(&image, true);
        let (columns, rows) = picture::size();
        let state =
            if self.is_paused { "paused".to_owned() } else { format!("speed {}", self.speed) };
        let (tick, zoom) = (session.tick_count().unwrap_or(0), self.camera.zoom);
        let status = format!(" tick {tick}  {state}  zoom {zoom:.1} │ {KEYS}");
        lines.resize(usize::from(rows.max(1)) - 1, String::new());
        lines.push(format!("\x1b[7m{status:0$.0$}\x1b[0m", usize::from(columns)));
        let changed =
            lines.iter().enumerate().filter(|&(row, line)| self.lines.get(row) != Some(line));
        let frame: String =
            changed.map(|(row, line)| format!("\x1b[{};1H{line}", row + 1)).collect();
        // The two codes around it have the terminal show the frame all at once.
        local::print(&format!("\x1b[?2026h{frame}\x1b[?2026l"));
        self.lines = lines;
        Ok(())
    }
}
