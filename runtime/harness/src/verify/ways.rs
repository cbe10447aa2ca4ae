//! The ways of running a suite that must change nothing.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use tickwright_core::Diagnostic;
use tickwright_pixels::cannot;
use tickwright_script::audit::Finding;

use crate::host::Host;
use crate::report::text::count;

const THREADS: [usize; 3] = [1, 2, 8];
/// A prime, so that it does not keep step with whatever a world does every few ticks.
const RESTORE_EVERY: NonZero<u64> = NonZero::new(61).unwrap();

/// One way of running a suite, to be compared with a plain run.
#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// As before, in another process.
    Again,
    /// By another build of the host.
    Against(PathBuf),
    Threads(usize),
    /// With the world replaced by its own snapshot, at most this many ticks apart.
    Snapshots(NonZero<u64>),
    Variant(&'static str),
}

impl Way {
    /// The ways that the arguments ask for, beside a plain run with this many threads.
    pub fn choose(
        names: &[String],
        threads: usize,
        restore_every: Option<NonZero<u64>>,
        against: Option<PathBuf>,
        host: &Host,
    ) -> Result<Vec<Self>, Diagnostic> {
        if let Some(path) = &against
            && path.metadata().map_err(|cause| cannot("run", path, cause))?.is_dir()
        {
            return Err(cannot("run", path, "it is a folder"));
        }
        let mut all = vec![Self::Again];
        all.extend(against.map(Self::Against));
        all.extend(THREADS.into_iter().filter(|&it| it != threads).map(Self::Threads));
        all.push(Self::Snapshots(restore_every.unwrap_or(RESTORE_EVERY)));
        all.extend(host.registry.variants.iter().map(|variant| Self::Variant(variant.name)));
        if names.is_empty() {
            return Ok(all);
        }
        for name in names {
            let threads = name.strip_prefix("threads-").and_then(|it| it.parse::<u16>().ok());
            match threads {
                _ if all.iter().any(|way| way.name() == *name) => {}
                Some(threads @ 1..=1024) => all.push(Self::Threads(threads.into())),
                _ if name == "against" => {
                    return Err(Diagnostic::new("`--way against` needs `--against BINARY`"));
                }
                _ => return Err(Diagnostic::unknown("way", name, all.iter().map(Self::name))),
            }
        }
        let is_named = |way: &Self| match way {
            Self::Against(_) => true,
            Self::Threads(threads) => names.iter().any(|it| {
                it.strip_prefix("threads-").and_then(|it| it.parse().ok()) == Some(*threads)
            }),
            _ => names.contains(&way.name()),
        };
        all.retain(is_named);
        Ok(all)
    }

    /// What `--way` and folders call it.
    pub fn name(&self) -> String {
        match self {
            Self::Again => "again".to_owned(),
            Self::Against(_) => "against".to_owned(),
            Self::Threads(threads) => format!("threads-{threads}"),
            Self::Snapshots(_) => "snapshots".to_owned(),
            Self::Variant(name) => (*name).to_owned(),
        }
    }

    /// What reports call it. It follows a verb: "differs with 8 threads".
    pub fn title(&self) -> String {
        match self {
            Self::Again => "in another process".to_owned(),
            Self::Against(path) => format!("in {}", path.display()),
            Self::Threads(threads) => format!("with {}", count(threads, "thread")),
            Self::Snapshots(_) => "through snapshots".to_owned(),
            Self::Variant(name) => format!("under the variant {name}"),
        }
    }

    /// The arguments that ask for it alone.
    pub fn words(&self) -> Vec<String> {
        let mut words = vec!["--way".to_owned(), self.name()];
        match self {
            Self::Against(_) => words.extend([
                "--against".to_owned(),
                self.program().unwrap_or_default().display().to_string(),
            ]),
            Self::Snapshots(every) if *every != RESTORE_EVERY => {
                words.extend(["--restore-every".to_owned(), every.to_string()]);
            }
            _ => {}
        }
        words
    }

    /// The executable that runs it, unless that is this one. A bare name is a file here too.
    pub fn program(&self) -> Option<PathBuf> {
        match self {
            Self::Against(path) => Some(Path::new(".").join(path)),
            _ => None,
        }
    }

    /// Why two runs that agree have proved nothing about this way, if so.
    pub fn gap(&self, plain: &Finding, other: &Finding) -> Option<&'static str> {
        Some(match self {
            _ if plain.states > 0 && plain.fields == 0 => "the host's `state` shows no field",
            Self::Again | Self::Against(_) => return None,
            _ if plain.states == 0 => "no world was made",
            Self::Threads(_) if plain.threads_used.max(other.threads_used) < 2 => {
                "no world said that it used more than one thread"
            }
            Self::Snapshots(_) | Self::Variant(_) if plain.ticks == 0 => "no world ticked",
            _ => return None,
        })
    }

    /// The usual causes of a world that differs in this way.
    pub fn suspects(&self) -> &'static str {
        match self {
            Self::Again => {
                "look for the order of a hash map, a clock, an address, randomness that is not \
                 from the seed, or a static that outlives its world"
            }
            Self::Against(_) => {
                "if the two builds are meant to agree, look at what changed this field"
            }
            Self::Threads(_) => {
                "look for results that are gathered as threads finish, or that depend on how the \
                 work is split"
            }
            Self::Snapshots(_) => {
                "look for something that `snapshot` leaves out or `restore` resets"
            }
            Self::Variant(_) => "the variant's code and the usual code disagree here",
        }
    }
}
