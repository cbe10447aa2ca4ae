//! What happened in an action, tick by tick.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tickwright_core::{Input, Point, Value};
use tickwright_pixels::film::to_microseconds;

#[derive(Default)]
pub(super) struct Telemetry {
    pub step: Duration,
    pub probes: Vec<String>,
    /// Before the first tick.
    pub start: Sample,
    pub ticks: Vec<Tick>,
    /// The index of the first tick that was given input.
    pub first_input: Option<usize>,
}

#[derive(Default)]
pub(super) struct Sample {
    /// One for each probe.
    pub values: Vec<Value>,
    pub player: Option<Point>,
}

pub(super) struct Tick {
    pub input: Input,
    pub after: Sample,
    /// Wall time.
    pub took: Duration,
}

impl Telemetry {
    /// The simulated time of so many ticks.
    pub fn ms(&self, ticks: usize) -> f64 {
        to_microseconds(self.step.as_secs_f64() * 1000.0 * ticks as f64)
    }

    /// The sample after so many ticks.
    pub fn after(&self, ticks: usize) -> &Sample {
        ticks.checked_sub(1).map_or(&self.start, |index| &self.ticks[index].after)
    }

    /// Each probe's latency. One that changes in the tick which takes the input has 1.
    pub fn latencies(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let latency = |probe: usize| {
            let first = self.first_input?;
            let before = &self.after(first).values[probe];
            Some(
                self.ticks[first..].iter().position(|tick| tick.after.values[probe] != *before)?
                    + 1,
            )
        };
        self.probes.iter().enumerate().map(move |(probe, name)| (name.as_str(), latency(probe)))
    }

    pub fn for_script(&self) -> Value {
        let column =
            |probe: usize| self.ticks.iter().map(|tick| tick.after.values[probe].clone()).collect();
        let samples = self
            .probes
            .iter()
            .enumerate()
            .map(|(probe, name)| (&**name, Value::List(column(probe))));
        let latency =
            self.latencies().map(|(name, ticks)| (name, ticks.map(|it| it as i64).into()));
        Value::record([
            ("ticks", Value::Int(self.ticks.len() as i64)),
            ("ms", self.ms(self.ticks.len()).into()),
            ("samples", Value::record(samples)),
            ("latency", Value::record(latency)),
        ])
    }

    /// A line of `telemetry.json`: the moment after so many ticks.
    pub fn moment(&self, ticks: usize) -> Json {
        let Sample { values, player } = self.after(ticks);
        let probes = self.probes.iter().cloned().zip(values.iter().map(to_json));
        json!({
            "tick": ticks,
            "timeMs": self.ms(ticks),
            "input": ticks.checked_sub(1).map(|index| &self.ticks[index].input),
            "player": player,
            "probes": probes.collect::<Json>(),
        })
    }
}

pub(super) fn to_json(value: &Value) -> Json {
    // JSON cannot have some keys, such as an infinite number.
    serde_json::to_value(value).unwrap_or_else(|_| value.to_string().into())
}
