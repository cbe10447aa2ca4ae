//! Filming an action at each size, in one pass.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};
use tickwright_core::event::{Failure, FailureKind, Recording};
use tickwright_core::{Diagnostic, Event, Input, Value};
use tickwright_pixels::film::{self, Draft, FPS, Prints, Reel};
use tickwright_pixels::{cannot, file_name_for, read_text};

use super::camera::Camera;
use super::response::Response;
use super::summary::{self, Timings};
use super::telemetry::Telemetry;
use crate::{Outcome, Session, Stop};

/// What `record` asks of a session. Only scenarios run then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filming {
    /// The scenarios to film, or none for all.
    pub names: Vec<String>,
    /// The sizes to film each at.
    pub viewports: Vec<(u32, u32)>,
    /// Options of `shot` that win over the action's, as JSON.
    pub options: Json,
    /// Whether ffmpeg is asked for a video.
    pub video: bool,
    /// If the run has other sessions, a folder that they share, where a scenario claims its name.
    pub claims: Option<PathBuf>,
}

impl Filming {
    /// Whether a scenario of this name is to be filmed.
    pub fn wants(&self, scenario: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|name| name == scenario)
    }

    /// Refuses a second scenario for one folder, before it can replace the first's recording.
    /// Letter case does not count, since on some systems it does not.
    fn claim(&self, home: &str, owner: &str) -> Result<(), Diagnostic> {
        let Some(claims) = &self.claims else { return Ok(()) };
        let path = claims.join(hex::encode(Sha256::digest(home.to_lowercase())));
        match File::create_new(&path).and_then(|mut file| file.write_all(owner.as_bytes())) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                let first = read_text(&path)?;
                Err(Diagnostic::new(format_args!("two scenarios would be filmed into `{home}`"))
                    .note(format!("the other is {first}"))
                    .help("rename one of them"))
            }
            claimed => claimed.map_err(|cause| cannot("write", &path, cause)),
        }
    }
}

/// The recordings of one scenario.
pub(super) struct Film {
    filming: Filming,
    scenario: String,
    takes: Vec<Take>,
    /// One for each take, once the action has begun.
    cameras: Vec<Camera>,
    response: Option<Response>,
    clock: Clock,
    /// The seed, and the world's state before the action and after it.
    world: (u64, Json, Json),
    /// Put here when the action is over.
    pub telemetry: Telemetry,
}

/// The recording at one size.
struct Take {
    size: (u32, u32),
    folder: PathBuf,
    reel: Reel,
    timings: Timings,
}

/// A frame shows the world as the last tick before its time left it.
#[derive(Default)]
struct Clock {
    step: Duration,
    ticks: u128,
    frames: u128,
    /// The wall time of the ticks that no frame has shown yet, if there are any.
    unshown: Option<Duration>,
}

impl Clock {
    fn is_frame_due(&self) -> bool {
        let next_tick = self.step.as_nanos() * (self.ticks + 1);
        // A step such as 1/60 s is rounded to nanoseconds, either way. That must not move a frame.
        let rounding = self.ticks + 1;
        self.frames * 1_000_000_000 + rounding * u128::from(FPS) < next_tick * u128::from(FPS)
    }
}

impl Film {
    /// Takes the recordings' folders, or says why not.
    pub fn start(session: &Session, filming: &Filming) -> Outcome<Self> {
        let scenario = session.watch.whereabouts().case.clone();
        let project = session.project();
        let home = project.show(&project.root().join(film::HOME).join(file_name_for(&scenario)));
        let suite = session.script().map(|script| project.show(&script)).unwrap_or_default();
        filming.claim(&home, &format!("`{scenario}` in {suite}"))?;
        let take = |&size: &(u32, u32)| {
            let folder = PathBuf::from(format!("{home}/{}x{}", size.0, size.1));
            let reel = Reel::new(Draft::start(&folder)?);
            Ok::<_, Diagnostic>(Take { size, folder, reel, timings: Timings::default() })
        };
        let takes = filming.viewports.iter().map(take).collect::<Result<Vec<_>, _>>()?;
        takes.iter().for_each(|take| announce(session, &scenario, &take.folder, None));
        Ok(Self {
            filming: filming.clone(),
            scenario,
            takes,
            cameras: Vec::new(),
            response: None,
            clock: Clock::default(),
            world: (session.settings().seed, Json::Null, Json::Null),
            telemetry: Telemetry::default(),
        })
    }

    /// The action begins.
    pub fn roll(&mut self, session: &Session, options: &Value, step: Duration) -> Outcome<()> {
        if step < Duration::from_micros(1) {
            return Err(Stop::error("a world whose step takes no time cannot be filmed"));
        }
        let overrides = Value::of(&self.filming.options)?;
        for take in &self.takes {
            let camera =
                self.cameras.push_mut(Camera::new(session, take.size, [options, &overrides])?);
            camera.update(session)?;
            // Starting a device and filling its caches is no part of a frame's time.
            session.draw(camera.view())?;
        }
        self.clock.step = step;
        self.world = (session.world_seed(), summary::state(session)?, Json::Null);
        self.shoot_due(session)
    }

    /// The next tick takes the first input.
    pub fn await_response(&mut self, session: &Session, idle: Input) -> Outcome<()> {
        self.response = Some(Response::start(session, &self.cameras, idle)?);
        Ok(())
    }

    /// A tick has run, in this much wall time.
    pub fn advance(&mut self, session: &Session, took: Duration) -> Outcome<()> {
        self.clock.ticks += 1;
        *self.clock.unshown.get_or_insert_default() += took;
        self.cameras.iter_mut().try_for_each(|camera| camera.update(session))?;
        if let Some(response) = &mut self.response {
            response.advance(session, &self.cameras)?;
        }
        self.shoot_due(session)
    }

    /// The action is over. The last frame always shows how it ended.
    pub fn cut(&mut self, session: &Session) -> Outcome<()> {
        self.world.2 = summary::state(session)?;
        if self.clock.unshown.is_some() { self.shoot(session) } else { Ok(()) }
    }

    fn shoot_due(&mut self, session: &Session) -> Outcome<()> {
        while self.clock.is_frame_due() {
            session.check_stopped()?;
            self.shoot(session)?;
        }
        Ok(())
    }

    fn shoot(&mut self, session: &Session) -> Outcome<()> {
        let ticking = self.clock.unshown.take().unwrap_or_default();
        self.clock.frames += 1;
        for (take, camera) in self.takes.iter_mut().zip(&self.cameras) {
            let started = Instant::now();
            let image = session.draw(camera.view())?;
            take.timings.add_frame(ticking, started.elapsed());
            take.reel.add(image)?;
        }
        Ok(())
    }

    /// Puts the recordings in place, as passed or else with these failures.
    pub fn finish(mut self, session: &Session, failures: Option<&[Failure]>) -> Outcome<()> {
        // The case is over by now, and no script may catch this and pass.
        let fatal = |error| Stop::Fatal(FailureKind::Error, Box::new(error));
        // Every size is ready before any is put in place, or Ctrl-C could leave old beside new.
        let mut ready = Vec::new();
        for (index, take) in std::mem::take(&mut self.takes).into_iter().enumerate() {
            let picture_latency = self.response.as_ref().and_then(|it| it.latencies[index]);
            let folder = take.folder.clone();
            ready.push((
                folder,
                self.complete(session, take, picture_latency, failures).map_err(fatal)?,
            ));
        }
        for (folder, (draft, prints)) in ready {
            draft.commit().map_err(fatal)?;
            announce(session, &self.scenario, &folder, Some(&prints));
        }
        Ok(())
    }

    /// Adds all that goes with a take's frames.
    fn complete(
        &self,
        session: &Session,
        take: Take,
        picture_latency: Option<usize>,
        failures: Option<&[Failure]>,
    ) -> Result<(Draft, Prints), Diagnostic> {
        let (mut draft, prints) = take.reel.finish(self.filming.video)?;
        let (seed, first_state, last_state) = &self.world;
        let heading = summary::Heading {
            scenario: &self.scenario,
            suite: session.script().map(|script| session.project().place_of(&script)),
            seed: *seed,
            viewport: format!("{}x{}", take.size.0, take.size.1),
        };
        draft.add_json("telemetry.json", &heading.telemetry(&self.telemetry))?;
        match failures {
            Some(failures) => draft.add_json(film::ERROR, &heading.error(failures))?,
            None => {
                let measurements =
                    summary::measurements(&self.telemetry, picture_latency, &take.timings);
                let summary = heading.summary(
                    &self.telemetry,
                    &prints,
                    [first_state, last_state],
                    measurements,
                );
                draft.add_json(film::SUMMARY, &summary)?;
            }
        }
        Ok((draft, prints))
    }
}

fn announce(session: &Session, scenario: &str, folder: &Path, prints: Option<&Prints>) {
    session.emit(Event::Recording(Recording {
        case: scenario.to_owned(),
        folder: folder.to_string_lossy().into_owned(),
        frames: prints.map(|prints| prints.frames as u64),
        no_video: prints.and_then(|prints| prints.no_video.clone()),
    }));
}
