//! Turns the arguments into jobs: which suites, with which seeds, on how many cores.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glob::Pattern;
use sha2::{Digest, Sha256};
use tickwright_core::Diagnostic;
use tickwright_script::{Project, Settings};

use super::discover::{DEFAULT_FOLDER, Found, discover};
use super::history::{Entry, History};
use crate::commands::test::Args;
use crate::host::Host;
use crate::pool::{Job, Pool};
use crate::report::{RunInfo, Shard, draw};
use crate::shell;

const TIMEOUT: Duration = Duration::from_secs(60);
/// Suites times seeds. Every result stays in memory until the run ends.
const MOST_JOBS: usize = 1_000_000;

// Which suites and cases to run.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct SelectArgs {
    /// Suite files, or folders to search for t_*.lua and t_*.rhai [default: suites]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run only the cases, or whole suites, whose name holds this text in any letter case
    #[arg(short = 'k', long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Search folders for these file names instead; may be given several times
    #[arg(long = "pattern", value_name = "GLOB")]
    pub patterns: Vec<Pattern>,
    /// Run only the suites that failed last time, with the seeds that failed
    #[arg(long, conflicts_with = "shard")]
    pub failed: bool,
    /// Run each suite with each seed from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with = "seed")]
    pub seeds: Option<RangeInclusive<u64>>,
    /// Run part I of N equal parts of the suites and seeds
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

/// A run that is ready to start.
pub struct Plan {
    /// What reports say of it.
    pub info: RunInfo,
    /// Its jobs, in the order of the report.
    pub jobs: Vec<Job>,
    /// What else is known of each job.
    pub origins: Vec<Origin>,
    /// The jobs' indices, in the order to start them.
    pub order: Vec<usize>,
    /// What runs them.
    pub pool: Pool,
    warning: Option<Diagnostic>,
}

/// Where a job comes from.
#[derive(Clone)]
pub struct Origin {
    /// Its place among the jobs of all shards.
    pub index: usize,
    /// Its project's root.
    pub root: PathBuf,
    /// Its file, from that root.
    pub file: String,
    /// Its file as its project's `goldens/` and `runs/` name it, with no extension.
    pub key: PathBuf,
}

struct Suite {
    path: PathBuf,
    shown: String,
    origin: Origin,
    runs_folder: PathBuf,
    past: Entry,
}

impl SelectArgs {
    /// The paths that were given, or the default.
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![DEFAULT_FOLDER.into()] } else { self.paths.clone() }
    }

    /// Searches for the suites. Finding none is an error.
    pub fn find(&self, host: &Host) -> Result<Found, Diagnostic> {
        if self.failed && self.paths.is_empty() {
            let project = Project::here();
            let history = History::load(project.root());
            let suites = history.failed().map(|path| project.show(&path).into()).collect();
            return Ok(Found { suites, ..Found::default() });
        }
        let paths = self.paths();
        let found = discover(&paths, &self.patterns).map_err(|error| self.explain(error, host))?;
        if found.suites.is_empty() { Err(found.nothing(&paths, &self.patterns)) } else { Ok(found) }
    }

    fn explain(&self, error: Diagnostic, host: &Host) -> Diagnostic {
        let command = &host.command;
        match self.paths.first() {
            _ if error.help.is_some() => error,
            None if !Path::new(DEFAULT_FOLDER).exists() => error.help(format!(
                "`{command} init` starts a project here, with a first suite in `suites/`\n\
                 or name a suite or a folder of them, or try `{command} repl`; see `{command} --help`"
            )),
            Some(first) if !first.exists() => {
                let grammar = crate::cli::grammar(host);
                error.suggest(&first.to_string_lossy(), grammar.get_subcommands().map(|it| it.get_name()))
            }
            _ => error,
        }
    }
}

impl Plan {
    /// Plans all that the arguments select.
    pub fn new(args: &Args, host: &Host) -> Result<Self, Diagnostic> {
        let plan = Self::of(args.select.find(host)?, args, host, &|_| true)?;
        if args.select.failed && plan.jobs.is_empty() {
            return Err(Diagnostic::new("nothing ran: no suite failed last time"));
        }
        Ok(plan)
    }

    /// Plans those of the suites found whose path is wanted.
    pub fn of(
        found: Found,
        args: &Args,
        host: &Host,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, Diagnostic> {
        let (select, warning, all) = (&args.select, found.warning(), found.suites.len());
        let mut suites = locate(found.suites);
        part_runs_folders(&mut suites);
        suites.retain(|it| {
            is_wanted(&it.path) && !(select.failed && it.past.failed_seeds.is_empty())
        });
        let pairs = pair_with_seeds(&suites, args)?;
        let sweep = select.seeds.is_some() || pairs.len() > suites.len();
        let selection = digest(&pairs, args, host);
        let is_ours = |(index, _): &(usize, _)| select.shard.is_none_or(|shard| shard.owns(*index));
        let ours: Vec<(usize, (&Suite, u64))> =
            pairs.into_iter().enumerate().filter(is_ours).collect();

        let cores = crate::args::cores();
        let workers = share_cores(cores, args.jobs, args.world.threads).min(ours.len()).max(1);
        let limits = args.limits.limits(Some(TIMEOUT));
        let settings = Settings {
            update: args.update,
            replay: args.replay.clone(),
            program: Some(host.command.clone()),
            transcript: args.transcripts.is_some(),
            memory_bytes: limits.memory_bytes(),
            ..args.world.settings_with(|| (cores / workers).max(1))
        };
        let job =
            |&(_, (suite, seed)): &(_, (&Suite, _))| suite.job(seed, sweep, &settings, args, host);
        let mut order: Vec<usize> = (0..ours.len()).collect();
        // `--fail-fast` keeps to the order of the report, so that it stops at the same suite each time.
        if workers > 1 && !args.fail_fast {
            order.sort_by_key(|&job| Reverse(ours[job].1.0.past.millis));
        }
        Ok(Self {
            info: RunInfo {
                program: host.name.clone(),
                paths: select.paths().iter().map(|path| path.display().to_string()).collect(),
                filtered: select.filter.is_some()
                    || args.replay.is_some()
                    || select.failed
                    || suites.len() < all,
                sums_up_skips: false,
                sweep,
                shard: select.shard,
                jobs: ours.len(),
                selection,
            },
            jobs: ours.iter().map(job).collect(),
            origins: ours
                .iter()
                .map(|&(index, (it, _))| Origin { index, ..it.origin.clone() })
                .collect(),
            order,
            pool: Pool { program: host.program.clone(), workers, limits },
            warning,
        })
    }

    /// Names the files that look like suites and are not run.
    pub fn warn(&self) {
        if let Some(warning) = &self.warning {
            draw::print_aside(&draw::warning(warning));
        }
    }
}

impl Suite {
    fn job(&self, seed: u64, sweep: bool, common: &Settings, args: &Args, host: &Host) -> Job {
        let is_rerun = args.select.failed && args.require.is_empty();
        let require = if is_rerun { &self.past.require } else { &args.require };
        // The folders above the suites are not part of its name, or `-k suite` would match all.
        let name = self.origin.file.to_lowercase();
        let name = name.strip_prefix("suites/").unwrap_or(&name);
        let filter = args.select.filter.clone().filter(|text| !name.contains(&text.to_lowercase()));
        let folder = &self.runs_folder;
        let runs_folder =
            Some(if sweep { folder.join(format!("seed-{seed}")) } else { folder.clone() });

        let dashed = self.shown.starts_with('-').then(|| format!("./{}", self.shown));
        let mut words = vec![dashed.unwrap_or_else(|| self.shown.clone())];
        words.extend(require.iter().flat_map(|module| ["--require".to_owned(), module.clone()]));
        words.extend(args.world.words(seed).into_iter().chain(args.limits.words()));
        Job {
            path: self.path.clone(),
            shown: self.shown.clone(),
            settings: Settings {
                seed,
                filter,
                require: require.clone(),
                runs_folder,
                ..common.clone()
            },
            repeat: shell::extend(&host.command, &words),
        }
    }
}

/// Finds each suite's project, and what that remembers of it.
fn locate(paths: Vec<PathBuf>) -> Vec<Suite> {
    let mut histories = BTreeMap::new();
    let locate = |path: PathBuf| {
        let project = Project::of(&path);
        let (root, shown) = (project.root().to_owned(), project.show(&path));
        let file = project.place_of(&path);
        let history = histories.entry(root.clone()).or_insert_with(|| History::load(&root));
        let past = history.get(&file).cloned().unwrap_or_default();
        let origin = Origin { index: 0, root, file, key: project.suite_key(&path) };
        // Settings travel as JSON, which has no room for a name that is not UTF-8.
        let runs_folder = origin.key.to_string_lossy().into_owned().into();
        Suite { shown, runs_folder, path, origin, past }
    };
    paths.into_iter().map(locate).collect()
}

/// `t_a.lua` and `t_a.rhai` must not write their pictures to one folder under `runs/`.
fn part_runs_folders(suites: &mut [Suite]) {
    let mut users = BTreeMap::new();
    for Suite { origin, runs_folder, .. } in suites {
        let place = (&origin.root, origin.key.to_string_lossy().to_lowercase());
        if let number @ 2.. = *users.entry(place).and_modify(|count| *count += 1).or_insert(1) {
            runs_folder.as_mut_os_string().push(format!("-{number}"));
        }
    }
}

fn pair_with_seeds<'a>(
    suites: &'a [Suite],
    args: &Args,
) -> Result<Vec<(&'a Suite, u64)>, Diagnostic> {
    let given = args.select.seeds.clone().or(args.world.seed.map(|seed| seed..=seed));
    let seeds = |suite: &'a Suite| -> Box<dyn Iterator<Item = u64>> {
        match given.clone() {
            None if args.select.failed => Box::new(suite.past.failed_seeds.iter().copied()),
            given => Box::new(given.unwrap_or(0..=0)),
        }
    };
    let pairs = suites.iter().flat_map(|suite| seeds(suite).map(move |seed| (suite, seed)));
    let pairs: Vec<_> = pairs.take(MOST_JOBS + 1).collect();
    match pairs.len() > MOST_JOBS {
        true => Err(Diagnostic::new(format_args!(
            "suites times seeds is past the limit of {MOST_JOBS}"
        ))
        .help("sweep fewer seeds in one run")),
        false => Ok(pairs),
    }
}

/// Shards on several machines agree on it, wherever their checkouts are.
fn digest(pairs: &[(&Suite, u64)], args: &Args, host: &Host) -> String {
    let mut digest = Sha256::new();
    digest.update(format!("{:?}", (host.registry.name, &args.select.filter, &args.require)));
    for (suite, seed) in pairs {
        digest.update(&suite.origin.file);
        digest.update(seed.to_le_bytes());
    }
    hex::encode(&digest.finalize()[..8])
}

/// How many suites can run at once without asking more of the cores than there is.
fn share_cores(cores: usize, jobs: Option<u16>, threads: Option<u16>) -> usize {
    jobs.map_or(cores / threads.map_or(1, usize::from), usize::from)
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or_default();
    match (first.parse(), last.strip_prefix('=').unwrap_or(last).parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("write A..B with A no more than B, such as 0..99"),
    }
}
