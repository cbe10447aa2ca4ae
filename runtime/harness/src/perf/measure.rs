//! Building scenes and timing them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use tickwright_core::{Diagnostic, Event, Value};
use tickwright_script::{Outcome, Session, Stop};

use super::figures::{Gauge, SceneFigures, Timing, Work, mean};
use super::{Plan, Profile, Scene};
use crate::local;
use crate::report::draw;
use crate::report::progress::Progress;

const ENCODE: &str = "encode";

/// When each part of one tick or frame began.
type Marks = Vec<(&'static str, Instant)>;

/// The samples of a piece of work, run by run, and those of its parts.
struct Samples {
    whole: Vec<Vec<f64>>,
    parts: Vec<(&'static str, Vec<Vec<f64>>)>,
}

impl Samples {
    fn new(runs: u32, parts: impl Iterator<Item = &'static str>) -> Self {
        let whole = vec![Vec::new(); runs as usize];
        Self { parts: parts.map(|name| (name, whole.clone())).collect(), whole }
    }

    /// Adds one tick or frame. A part that it entered twice has one sample, the sum.
    fn add(&mut self, run: usize, start: Instant, marks: &Marks, end: Instant) {
        let ms = |from: Instant, to: Instant| (to - from).as_secs_f64() * 1e3;
        self.whole[run].push(ms(start, end));
        for (index, &(name, began)) in marks.iter().enumerate() {
            let time = ms(began, marks.get(index + 1).map_or(end, |next| next.1));
            let known = self.parts.iter().position(|(known, _)| *known == name);
            let part = known.unwrap_or_else(|| {
                // A part that the host did not declare goes after its others.
                let place = self.parts.iter().take_while(|(known, _)| *known != ENCODE).count();
                self.parts.insert(place, (name, vec![Vec::new(); self.whole.len()]));
                place
            });
            let samples = &mut self.parts[part].1[run];
            match samples.last_mut().filter(|_| marks[..index].iter().any(|it| it.0 == name)) {
                Some(sum) => *sum += time,
                None => samples.push(time),
            }
        }
    }

    fn into_work(self, name: &str) -> Work {
        let work =
            |name: &str, runs, parts| Work { name: name.into(), time: Timing::of(runs), parts };
        let parts = self.parts.into_iter().map(|(name, runs)| work(name, runs, Vec::new()));
        work(name, self.whole, parts.collect())
    }
}

/// One scene's results so far.
struct Trial<'a> {
    plan: &'a Plan,
    scene: &'a Scene,
    hashes: Vec<String>,
    gauges: Vec<(&'static str, Vec<f64>)>,
    ticks: Samples,
    /// By view.
    frames: Vec<Samples>,
}

/// What measuring comes to, unless a script fails.
pub type Measured = Result<Vec<SceneFigures>, Diagnostic>;

/// Times the plan, each run of each scene in a session of its own. A scene that is not the
/// baseline's is refused as soon as it is built.
pub fn measure(outer: &Session, plan: &Plan, baseline: Option<&Profile>) -> Outcome<Measured> {
    let mut trials: Vec<_> = plan.scenes.iter().map(|it| Trial::new(outer, plan, it)).collect();
    let mut bar = Bar::new(trials.len() * plan.runs as usize * (1 + plan.views.len()));
    // Scenes take turns, so that a slow spell of the machine shows as noise in all of them.
    for run in 0..plan.runs as usize {
        for trial in &mut trials {
            let sink = move |event| {
                if run == 0 || !matches!(event, Event::Output(_)) {
                    local::show(event);
                }
            };
            let session =
                outer.apart(trial.scene.project(), outer.settings().clone(), Box::new(sink));
            if let Err(refusal) =
                session.outermost(|| trial.run(&session, run, baseline, &mut bar))?
            {
                return Ok(Err(refusal));
            }
        }
    }
    drop(bar);
    Ok(Ok(trials.into_iter().map(Trial::into_figures).collect()))
}

impl<'a> Trial<'a> {
    fn new(session: &Session, plan: &'a Plan, scene: &'a Scene) -> Self {
        let host = session.runtime().host();
        let stages = || host.stages.iter().copied().chain([ENCODE]);
        Self {
            plan,
            scene,
            hashes: Vec::new(),
            gauges: Vec::new(),
            ticks: Samples::new(plan.runs, host.phases.iter().copied()),
            frames: plan.views.iter().map(|_| Samples::new(plan.runs, stages())).collect(),
        }
    }

    fn run(
        &mut self,
        session: &Session,
        run: usize,
        baseline: Option<&Profile>,
        bar: &mut Bar,
    ) -> Outcome<Result<(), Diagnostic>> {
        let name = &self.scene.name;
        // The scene may print, and the bar must not be in the way.
        bar.progress.hide();
        self.scene.build(session)?;
        if session.failures() > 0 {
            return Err(Stop::error(format_args!("a check failed in the scene `{name}`")));
        }
        let hash = session.call("state_hash", Vec::new())?.to_text();
        if let Some(Err(refusal)) = baseline.map(|it| it.check_hash(name, &hash)) {
            return Ok(Err(refusal));
        }
        self.hashes.push(hash);
        bar.step(&format!("{name}: ticks"));
        self.time_ticks(session, run)?;
        for ((view, options), samples) in self.plan.views.iter().zip(&mut self.frames) {
            bar.step(&format!("{name}: {view}"));
            time_frames(session, options, self.plan.sizes.frames, |start, marks, end| {
                samples.add(run, start, marks, end);
            })?;
        }
        Ok(Ok(()))
    }

    fn time_ticks(&mut self, session: &Session, run: usize) -> Outcome<()> {
        session.tick(self.plan.sizes.warmup.into())?;
        let mut marks = Marks::with_capacity(16);
        session.tick_with(self.plan.sizes.ticks.into(), |world| {
            marks.clear();
            let start = Instant::now();
            world.tick_in_phases(&mut |phase| marks.push((phase, Instant::now())));
            self.ticks.add(run, start, &marks, Instant::now());
            for (name, level) in world.gauges().into_iter().filter(|(_, it)| it.is_finite()) {
                match self.gauges.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, levels)) => levels.push(level),
                    None => self.gauges.push((name, vec![level])),
                }
            }
        })
    }

    fn into_figures(self) -> SceneFigures {
        let name = self.scene.name.clone();
        if self.hashes.iter().any(|hash| *hash != self.hashes[0]) {
            let warning = format!("the scene `{name}` built different worlds from the same seed");
            draw::print_aside(&draw::warning(&Diagnostic::new(warning)));
        }
        let gauge = |(name, levels): &(&str, Vec<f64>)| Gauge {
            name: (*name).to_owned(),
            mean: mean(levels),
            max: levels.iter().copied().fold(f64::MIN, f64::max),
        };
        let frames = self.frames.into_iter().zip(&self.plan.views);
        SceneFigures {
            name,
            hash: self.hashes[0].clone(),
            gauges: self.gauges.iter().map(gauge).collect(),
            tick: self.ticks.into_work("tick"),
            frames: frames.map(|(samples, (view, _))| samples.into_work(view)).collect(),
        }
    }
}

/// Draws and encodes frames, with a tick before each as in a game, so that no cache spares them
/// the work. The first is not timed: it sets up the device and the tables for this view.
fn time_frames(
    session: &Session,
    options: &Value,
    count: u32,
    mut add: impl FnMut(Instant, &Marks, Instant),
) -> Outcome<()> {
    for frame in 0..=count {
        session.tick(1)?;
        let marks = Rc::new(RefCell::new(Marks::with_capacity(16)));
        let mark = {
            let marks = Rc::clone(&marks);
            move |stage| marks.borrow_mut().push((stage, Instant::now()))
        };
        let mut view = session.view(options)?;
        view.on_stage = Some(Rc::new(mark.clone()));
        let start = Instant::now();
        let Some(image) = session.try_draw(view)? else { break };
        mark(ENCODE);
        let encoded = std::hint::black_box(tickwright_pixels::quick_png(&image));
        let end = Instant::now();
        drop(encoded);
        if frame > 0 {
            add(start, &marks.borrow(), end);
        }
    }
    Ok(())
}

/// The progress bar, drawn only between timings.
struct Bar {
    progress: Progress,
    has_step: bool,
}

impl Bar {
    fn new(steps: usize) -> Self {
        Self { progress: Progress::new(steps).without_counts(), has_step: false }
    }

    fn step(&mut self, name: &str) {
        if std::mem::replace(&mut self.has_step, true) {
            self.progress.finish(0, crate::report::Counts::NONE);
        }
        self.progress.start(0, name);
        self.progress.refresh();
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.progress.hide();
    }
}
