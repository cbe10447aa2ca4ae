//! A profile as it is printed, stored and compared. Times are in milliseconds.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tickwright_core::{Adapter, Diagnostic};
use tickwright_pixels::cannot;

use super::Sizes;

pub const FORMAT: &str = "tickwright-perf";
pub const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    pub format: String,
    pub version: u64,
    pub machine: Machine,
    /// None if nothing was drawn, or the host does not say what draws.
    pub adapter: Option<Adapter>,
    pub build: Build,
    pub threads: usize,
    pub runs: u32,
    pub sizes: Sizes,
    pub scenes: Vec<SceneFigures>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub os: String,
    pub arch: String,
    pub cpu: Option<String>,
    pub cores: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Build {
    /// The simulation's name.
    pub host: String,
    /// Tickwright's version.
    pub tickwright: String,
    /// `debug` or `release`.
    pub profile: String,
    /// Of the executable.
    pub sha256: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SceneFigures {
    pub name: String,
    /// The state's hash once the scene is built.
    pub hash: String,
    pub gauges: Vec<Gauge>,
    /// Its parts are the phases.
    pub tick: Work,
    /// One for each view. Their parts are the stages.
    pub frames: Vec<Work>,
}

/// A measure of how busy the world was, over the timed ticks.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gauge {
    pub name: String,
    pub mean: f64,
    pub max: f64,
}

/// Something that was timed as a whole and in parts.
#[derive(Debug, Serialize, Deserialize)]
pub struct Work {
    pub name: String,
    /// None if it never ran.
    pub time: Option<Timing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Work>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// How many times it ran, in all runs together.
    pub samples: usize,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub mean: f64,
    /// The mean of the quickest run.
    pub best_mean: f64,
    /// How far apart the highest and lowest of the runs' own p50s are.
    pub p50_noise: f64,
    /// The same for p95.
    pub p95_noise: f64,
}

impl Timing {
    /// Sums up the samples of several runs. None if there is not one.
    pub fn of(mut runs: Vec<Vec<f64>>) -> Option<Self> {
        runs.retain(|run| !run.is_empty());
        runs.iter_mut().for_each(|run| run.sort_by(f64::total_cmp));
        let mut all = runs.concat();
        all.sort_by(f64::total_cmp);
        let noise = |percent| {
            let each = runs.iter().map(|run| percentile(run, percent));
            each.clone().fold(f64::MIN, f64::max) - each.fold(f64::MAX, f64::min)
        };
        Some(Self {
            best_mean: runs.iter().map(|run| mean(run)).reduce(f64::min)?,
            samples: all.len(),
            p50: percentile(&all, 50),
            p95: percentile(&all, 95),
            p99: percentile(&all, 99),
            mean: mean(&all),
            p50_noise: noise(50),
            p95_noise: noise(95),
        })
    }
}

/// By nearest rank, so it is always a time that was measured.
fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

impl Profile {
    /// Reads what `--json` wrote.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let json: serde_json::Value = tickwright_pixels::read_json(path)?;
        if json["format"] != FORMAT {
            return Err(cannot("read", path, "it was not written by `perf --json`"));
        }
        if json["version"] != VERSION {
            let cause = format!("it has version {}, and this reads {VERSION}", json["version"]);
            return Err(cannot("read", path, cause).help("take a new baseline with `--json`"));
        }
        serde_json::from_value(json).map_err(|cause| cannot("read", path, cause))
    }
}

impl Machine {
    pub fn here() -> Self {
        let listed = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = listed.lines().find_map(|it| it.strip_prefix("model name")?.split_once(": "));
        Self {
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            cpu: model.map(|it| it.1.to_owned()).or(std::env::var("PROCESSOR_IDENTIFIER").ok()),
            cores: crate::args::cores(),
        }
    }
}

impl Build {
    pub fn of(host: &crate::host::Host) -> Self {
        Self {
            host: host.registry.name.to_owned(),
            tickwright: env!("CARGO_PKG_VERSION").to_owned(),
            profile: if cfg!(debug_assertions) { "debug" } else { "release" }.to_owned(),
            sha256: tickwright_pixels::sha256_of(&host.program).ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn percentiles_are_by_rank_and_noise_is_between_runs() {
        let run = |offset: f64| (1..=100).rev().map(|n| f64::from(n) + offset).collect();
        let one = Timing::of(vec![run(0.0)]).unwrap();
        assert_eq!((one.p50, one.p95, one.p99, one.mean), (50.0, 95.0, 99.0, 50.5));
        let two = Timing::of(vec![run(8.0), Vec::new(), run(0.0)]).unwrap();
        assert_eq!((two.samples, two.best_mean), (200, 50.5));
        assert_eq!((two.p50_noise, two.p95_noise), (8.0, 8.0));
    }

    #[test]
    fn no_samples_are_no_timing() {
        assert_eq!(Timing::of(vec![Vec::new(), Vec::new()]), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn percentiles_rise(runs in prop::collection::vec(prop::collection::vec(0.0..9.0, 1..40), 1..4)) {
            let time = Timing::of(runs.clone()).unwrap();
            prop_assert!(time.p50 <= time.p95 && time.p95 <= time.p99);
            prop_assert!(runs.concat().contains(&time.p99));
        }
    }
}
