//! The JSON files of a recording. What cannot be measured is null.

use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};
use tickwright_core::State;
use tickwright_core::event::Failure;
use tickwright_core::state::Field;
use tickwright_pixels::film::{self, FPS, Prints, VERSION};

use super::telemetry::{Telemetry, to_json};
use crate::{Outcome, Session};

/// A state's field that takes more than this in JSON is left to the hash.
const FIELD_BYTES: usize = 2000;

/// What every file starts with.
#[derive(Serialize)]
pub(super) struct Heading<'a> {
    pub scenario: &'a str,
    pub suite: Option<String>,
    pub seed: u64,
    pub viewport: String,
}

#[derive(Serialize)]
struct Headed<'a, T> {
    version: u32,
    #[serde(flatten)]
    heading: &'a Heading<'a>,
    #[serde(flatten)]
    body: T,
}

/// The moments of an action, made one at a time as they are written.
struct Moments<'a>(&'a Telemetry);

impl Serialize for Moments<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((1..=self.0.ticks.len()).map(|ticks| self.0.moment(ticks)))
    }
}

impl Heading<'_> {
    fn with<T: Serialize>(&self, body: T) -> impl Serialize {
        Headed { version: VERSION, heading: self, body }
    }

    pub fn telemetry(&self, telemetry: &Telemetry) -> impl Serialize {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Body<'a> {
            step_ms: Option<f64>,
            start: Option<Json>,
            ticks: Moments<'a>,
        }
        let began = !telemetry.step.is_zero();
        let (step_ms, start) = began.then(|| (telemetry.ms(1), telemetry.moment(0))).unzip();
        self.with(Body { step_ms, start, ticks: Moments(telemetry) })
    }

    pub fn error(&self, failures: &[Failure]) -> impl Serialize {
        self.with(json!({ "status": "failed", "failures": film::failures_as_json(failures) }))
    }

    pub fn summary(
        &self,
        telemetry: &Telemetry,
        prints: &Prints,
        states: [&Json; 2],
        measurements: Json,
    ) -> impl Serialize {
        let ticks = telemetry.ticks.len();
        let with_sample = |state: &Json, ticks| {
            let (mut state, moment) = (state.clone(), telemetry.moment(ticks));
            ["player", "probes"].into_iter().for_each(|key| state[key] = moment[key].clone());
            state
        };
        self.with(json!({
            "status": "passed",
            "fps": FPS,
            "frames": prints.frames,
            "ticks": ticks,
            "durationMs": telemetry.ms(ticks),
            "firstState": with_sample(states[0], 0),
            "lastState": with_sample(states[1], ticks),
            "stripFrames": prints.strip,
            "animation": film::ANIMATION,
            "video": prints.video,
            "measurements": measurements,
        }))
    }
}

/// The world now: its tick count, its hash, and its fields that are small enough to read.
pub(super) fn state(session: &Session) -> Outcome<Json> {
    let tick = session.tick_count();
    session.with_world(|world| {
        let state = State::of(world, None)?;
        let small = state.fields().iter().filter_map(|(name, field)| match field {
            Field::Value(value) => Some((*name, to_json(value)))
                .filter(|(_, json)| json.to_string().len() <= FIELD_BYTES),
            _ => None,
        });
        Ok(json!({ "tick": tick, "hash": state.hash(), "fields": small.collect::<Json>() }))
    })
}

/// The wall times of one recording's frames.
#[derive(Default)]
pub(super) struct Timings {
    draws: Vec<Duration>,
    /// Each frame's drawing, and the ticks since the one before.
    frames: Vec<Duration>,
}

impl Timings {
    pub fn add_frame(&mut self, ticking: Duration, drawing: Duration) {
        self.draws.push(drawing);
        self.frames.push(ticking + drawing);
    }
}

pub(super) fn measurements(
    telemetry: &Telemetry,
    picture_latency: Option<usize>,
    timings: &Timings,
) -> Json {
    let delay = |ticks: Option<usize>| {
        json!(ticks.map(|ticks| json!({ "ticks": ticks, "ms": telemetry.ms(ticks) })))
    };
    let probes: Json = telemetry.latencies().map(|(name, ticks)| (name, delay(ticks))).collect();
    let held = telemetry.ticks.iter().filter(|tick| tick.input.is_active()).count();
    let distance = distance_while_held(telemetry).filter(|_| held > 0);
    json!({
        "heldMs": telemetry.ms(held),
        "distance": distance,
        "speed": distance.map(|distance| distance * 1000.0 / telemetry.ms(held)),
        "latency": { "probes": probes, "picture": delay(picture_latency) },
        "tickMs": spread(telemetry.ticks.iter().map(|tick| tick.took).collect()),
        "drawMs": spread(timings.draws.clone()),
        "frameMs": spread(timings.frames.clone()),
    })
}

/// The length of the player's path, over the ticks in which a button or an axis was held.
fn distance_while_held(telemetry: &Telemetry) -> Option<f64> {
    let held = telemetry.ticks.iter().enumerate().filter(|(_, tick)| tick.input.is_active());
    held.map(|(index, tick)| {
        let (from, to) = (telemetry.after(index).player?, tick.after.player?);
        Some((to.x - from.x).hypot(to.y - from.y))
    })
    .sum()
}

fn spread(mut times: Vec<Duration>) -> Option<Json> {
    times.sort_unstable();
    let longest = *times.last()?;
    // To the nanosecond, or a quick tick would seem to take no time.
    let ms = |time: Duration| time.as_nanos() as f64 / 1e6;
    let percentile = |percent: usize| ms(times[(times.len() * percent).div_ceil(100) - 1]);
    let over = |fps: u32| times.iter().filter(|&&time| time > Duration::from_secs(1) / fps).count();
    Some(json!({
        "mean": ms(times.iter().sum::<Duration>() / times.len() as u32),
        "median": percentile(50),
        "p95": percentile(95),
        "max": ms(longest),
        "overBudget60": over(60),
        "overBudget30": over(30),
    }))
}
