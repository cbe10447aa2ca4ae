//! What is to be timed: which scenes, for how long, and in which views.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Registry, Value};
use tickwright_script::{Language, Outcome, Project, Session};

use crate::local;

/// The shot options that are swept, on a host that has them.
const LOOK: &str = "look";
const LIGHT: &str = "light";

/// All the work of one profile.
pub struct Plan {
    pub scenes: Vec<Scene>,
    pub sizes: Sizes,
    /// How often each scene is rebuilt and timed.
    pub runs: u32,
    /// Each view's name, and its options for `shot`.
    pub views: Vec<(String, Value)>,
}

/// What must be alike in two profiles for their figures to be about the same work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizes {
    pub seed: u64,
    pub warmup: u32,
    pub ticks: u32,
    pub frames: u32,
    /// The options that all views share, such as the viewport.
    pub picture: BTreeMap<String, String>,
    pub views: Vec<String>,
}

pub struct Scene {
    pub name: String,
    origin: Origin,
}

enum Origin {
    /// In the project's `scenes/`.
    Named,
    File(PathBuf),
    /// Lua code from the host.
    BuiltIn(&'static str),
}

impl Scene {
    /// The scenes that were named, or else the host's own, or else all in `scenes/`.
    pub fn choose(named: &[String], host: &Registry) -> Result<Vec<Self>, Diagnostic> {
        let built_in = |&(name, code): &(&str, _)| Self::new(name, Origin::BuiltIn(code));
        let files = scene_files();
        if named.is_empty() {
            return Ok(match (&host.perf_scenes[..], &files[..]) {
                ([], []) => vec![Self::new("default", Origin::BuiltIn(""))],
                ([], files) => files.iter().map(|name| Self::new(name, Origin::Named)).collect(),
                (own, _) => own.iter().map(built_in).collect(),
            });
        }
        let mut scenes: Vec<Self> = Vec::new();
        for name in named {
            let is_in_project = |language| Path::new(&format!("scenes/{name}.{language}")).exists();
            let scene = if Language::of_path(name.as_ref()).is_some() {
                local::check_script(name.as_ref())?;
                let key = Project::of(name.as_ref()).suite_key(name.as_ref());
                Self::new(&key.to_string_lossy().replace('\\', "/"), Origin::File(name.into()))
            } else if Language::ALL.into_iter().any(is_in_project) {
                Self::new(name, Origin::Named)
            } else {
                let own = host.perf_scenes.iter();
                let known = own.clone().map(|it| it.0).chain(files.iter().map(String::as_str));
                let found = own.clone().find(|(known, _)| known == name);
                found.map(built_in).ok_or_else(|| Diagnostic::unknown("scene", name, known))?
            };
            if scenes.iter().any(|other| other.name == scene.name) {
                return Err(Diagnostic::new(format_args!(
                    "two scenes are called `{}`",
                    scene.name
                )));
            }
            scenes.push(scene);
        }
        Ok(scenes)
    }

    fn new(name: &str, origin: Origin) -> Self {
        Self { name: name.to_owned(), origin }
    }

    pub fn project(&self) -> Project {
        match &self.origin {
            Origin::File(path) => Project::of(path),
            _ => Project::here(),
        }
    }

    pub fn build(&self, session: &Session) -> Outcome<Value> {
        match &self.origin {
            Origin::Named => session.run_scene(&self.name),
            Origin::File(path) => session.run_file(path),
            Origin::BuiltIn(code) => session.run_code(Language::Lua, code),
        }
    }
}

/// The names of the scripts in `scenes/`.
fn scene_files() -> Vec<String> {
    let paths = std::fs::read_dir("scenes").into_iter().flatten().flatten().map(|it| it.path());
    let scripts = paths.filter(|path| Language::of_path(path).is_some());
    let mut names: Vec<String> =
        scripts.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect();
    names.sort();
    names.dedup();
    names
}

/// The values to try for each option that is swept. An empty list means the usual ones.
pub struct Sweep<'a> {
    pub looks: &'a [String],
    /// `None` fits the whole world.
    pub zooms: &'a [Option<f64>],
}

impl Sweep<'_> {
    /// Every combination, by name and as options. An option that is in `given` is not swept.
    pub fn views(
        &self,
        given: &Value,
        host: &Registry,
    ) -> Result<Vec<(String, Value)>, Diagnostic> {
        let zooms = if self.zooms.is_empty() { &[None, Some(4.0)] } else { self.zooms };
        let light = host.shot_options.iter().find(|it| it.name == LIGHT);
        let has_light = light.is_some_and(|it| matches!(it.default, Value::Bool(_)));
        let axes = [
            (LOOK, self.looks(host)?),
            ("zoom", zooms.iter().map(|&zoom| zoom.into()).collect()),
            (LIGHT, if has_light { vec![true.into(), false.into()] } else { Vec::new() }),
        ];
        let base = if let Value::Map(entries) = given { entries.clone() } else { BTreeMap::new() };
        let mut views = vec![(Vec::new(), base.clone())];
        for (option, values) in axes.into_iter().filter(|(_, values)| !values.is_empty()) {
            let key = tickwright_core::value::Key::Str(option.to_owned());
            let values = base.get(&key).map_or(values, |pinned| vec![pinned.clone()]);
            let with = |(words, options): &(Vec<String>, BTreeMap<_, _>), value: &Value| {
                let (mut words, mut options) = (words.clone(), options.clone());
                words.push(describe(option, value));
                options.insert(key.clone(), value.clone());
                (words, options)
            };
            views =
                views.iter().flat_map(|it| values.iter().map(|value| with(it, value))).collect();
        }
        let mut named: Vec<(String, Value)> = Vec::new();
        for (name, options) in views.into_iter().map(|(words, options)| (words.join(", "), options))
        {
            if named.iter().all(|(other, _)| *other != name) {
                named.push((name, Value::Map(options)));
            }
        }
        Ok(named)
    }

    fn looks(&self, host: &Registry) -> Result<Vec<Value>, Diagnostic> {
        let option = host.shot_options.iter().find(|option| option.name == LOOK);
        let looks: Vec<Value> = match (option.map(|option| (option.ty)()), self.looks) {
            (Some(Type::Choice(_, all)), []) => all.iter().map(|&look| look.into()).collect(),
            (None, [_, ..]) => {
                return Err(Diagnostic::new("`--looks` needs a host with a shot option `look`"));
            }
            (_, looks) => looks.iter().map(|look| look.as_str().into()).collect(),
        };
        for (option, look) in option.into_iter().cycle().zip(&looks) {
            (option.check)(look).map_err(|error| error.about("invalid value for `--looks`"))?;
        }
        Ok(looks)
    }

    /// The given options that no view's name shows.
    pub fn shared(given: &Value) -> BTreeMap<String, String> {
        let Value::Map(entries) = given else { return BTreeMap::new() };
        let texts = entries.iter().map(|(key, value)| (key.to_string(), value.to_text()));
        texts.filter(|(key, _)| ![LOOK, "zoom", LIGHT].contains(&key.as_str())).collect()
    }
}

fn describe(option: &str, value: &Value) -> String {
    match (option, value) {
        (LOOK, look) => look.to_text(),
        (_, Value::Nil) => "zoom fit".to_owned(),
        (_, Value::Bool(on)) => format!("light {}", if *on { "on" } else { "off" }),
        (_, zoom) => format!("zoom {}", zoom.as_f64().unwrap_or_default()),
    }
}
