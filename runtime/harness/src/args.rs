//! Groups of arguments that several commands share. Take one with `#[command(flatten)]`.
//!
//! The groups have plain comments, since clap would make a doc comment the command's own help.

use std::num::NonZero;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tickwright_core::Gpu;
use tickwright_script::Settings;

use crate::pool::Limits;

/// The default of `--memory`, in MiB.
pub const MEMORY: usize = 2048;

const GPUS: [(&str, Gpu, &str); 4] = [
    ("auto", Gpu::Auto, "hardware if there is some, else cpu"),
    ("real", Gpu::Real, "a hardware adapter, or an error"),
    ("soft", Gpu::Soft, "a software adapter, or an error"),
    ("cpu", Gpu::Cpu, "no driver at all"),
];

// `--seed`, `--threads` and `--gpu`.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "World")]
pub struct WorldArgs {
    /// The seed of the world and of `random` [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads inside a world [default: the cores that are free]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub gpu: GpuArg,
}

// `--gpu` by itself.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct GpuArg {
    /// What draws the pictures
    #[arg(
        long = "gpu",
        id = "gpu",
        value_name = "KIND",
        env = "RUNTIME_GPU",
        hide_env_values = true
    )]
    #[arg(default_value = "auto", value_parser = gpu_parser())]
    pub choice: Gpu,
}

// `--timeout` and `--memory`.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Fail a script that runs longer [default: 60 for a suite]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// Fail a script whose process holds more memory [default: 2048]
    #[arg(long, value_name = "MIB")]
    pub memory: Option<NonZero<usize>>,
}

impl WorldArgs {
    /// The settings for a world that has the machine to itself.
    pub fn settings(&self) -> Settings {
        self.settings_with(cores)
    }

    /// The settings for a world that gets `share()` threads unless the user chose a number.
    pub fn settings_with(&self, share: impl FnOnce() -> usize) -> Settings {
        Settings {
            seed: self.seed.unwrap_or(0),
            threads: self.threads.map_or_else(share, usize::from),
            gpu: self.gpu.choice,
            memory_bytes: MEMORY << 20,
            ..Settings::default()
        }
    }

    /// The arguments that ask for the same again, with this seed.
    pub fn words(&self, seed: u64) -> Vec<String> {
        let gpu = GPUS[1..].iter().find(|(_, gpu, _)| *gpu == self.gpu.choice);
        words([
            ("--seed", (seed != 0).then(|| seed.to_string())),
            ("--threads", self.threads.map(|threads| threads.to_string())),
            ("--gpu", gpu.map(|(name, ..)| (*name).to_owned())),
        ])
    }
}

impl LimitArgs {
    /// The limits, with this time unless the user chose one.
    pub fn limits(&self, time: Option<Duration>) -> Limits {
        Limits { time: self.timeout.or(time), memory: self.memory.map_or(MEMORY, NonZero::get) }
    }

    /// The arguments that ask for the same again.
    pub fn words(&self) -> Vec<String> {
        words([
            ("--timeout", self.timeout.map(|time| time.as_secs_f64().to_string())),
            ("--memory", self.memory.map(|memory| memory.to_string())),
        ])
    }
}

/// How many threads this process can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

fn words<const N: usize>(options: [(&str, Option<String>); N]) -> Vec<String> {
    let given = |(flag, value): (&str, Option<String>)| Some([flag.to_owned(), value?]);
    options.into_iter().filter_map(given).flatten().collect()
}

fn gpu_parser() -> impl TypedValueParser<Value = Gpu> {
    let named = GPUS.map(|(name, _, help)| PossibleValue::new(name).help(help));
    // CI files often set a variable to nothing.
    let unset = PossibleValue::new("").hide(true);
    PossibleValuesParser::new(named.into_iter().chain([unset]))
        .map(|name| name.parse().unwrap_or_default())
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number of seconds above zero")
}
