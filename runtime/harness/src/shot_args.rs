//! The arguments that set up a world and frame a picture of it, for `shot` and its like.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use tickwright_core::registry::ShotOption;
use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Image, Point, Registry, Value};
use tickwright_script::{Language, Project, Session, Stop};

/// What the ids of a host's own options start with.
const HOST: &str = "host:";

// `--setup`, `-e`, `--lang` and `--ticks`.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Set-up, in this order")]
pub struct SetupArgs {
    /// Run this script; may be given several times
    #[arg(long, value_name = "FILE")]
    pub setup: Vec<PathBuf>,
    /// Run this code; may be given several times
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Vec<String>,
    /// The language of the code: lua or rhai [default: lua]
    #[arg(long, value_name = "LANG", value_parser = crate::local::parse_language)]
    pub lang: Option<Language>,
    /// Advance the world by this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
}

// The options of the script function `shot`. A command that has this group gets the host's too.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Picture")]
pub struct ViewArgs {
    /// Pin the animation clock at frame 300, or at frame N
    #[arg(long, value_name = "N", require_equals = true)]
    pub freeze: Option<Option<u32>>,
    /// Pixels per world unit [default: the whole world fits]
    #[arg(long, value_name = "ZOOM", value_parser = parse_zoom)]
    pub zoom: Option<f64>,
    /// The place at the picture's centre
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_camera)]
    pub camera: Option<Point>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_viewport)]
    pub viewport: Option<(u32, u32)>,
    #[command(flatten)]
    pub host: HostOptions,
}

/// The host's shot options that were given, as they were typed.
#[derive(Clone, Debug, Default)]
pub struct HostOptions(BTreeMap<String, String>);

impl SetupArgs {
    /// The project of the first script, or else of the current folder. A script that is not there
    /// is an error.
    pub fn project(&self) -> Result<Project, Diagnostic> {
        self.setup.iter().try_for_each(|path| crate::local::check_script(path))?;
        Ok(self.setup.first().map_or_else(Project::here, |path| Project::of(path)))
    }

    /// Does the set-up.
    pub fn apply(&self, session: &Session) -> Result<(), Stop> {
        session.set_up(&self.setup, &self.code, self.lang, self.ticks)
    }
}

impl ViewArgs {
    /// The table to pass to the script function `shot`.
    pub fn options(&self, registry: &Registry) -> Result<Value, Diagnostic> {
        let size = self.viewport.map(|(width, height)| format!("{width}x{height}"));
        let mut options = vec![
            ("freeze", self.freeze.map(|frame| frame.map_or(true.into(), Value::from)).into()),
            ("zoom", self.zoom.into()),
            ("camera", Value::of(&self.camera)?),
            ("viewport", size.into()),
        ];
        for option in &registry.shot_options {
            if let Some(typed) = self.host.0.get(option.name) {
                options.push((option.name, parse_option(option, typed)?));
            }
        }
        Ok(Value::record(options.into_iter().filter(|(_, value)| *value != Value::Nil)))
    }
}

/// Reads text as JSON, which covers numbers, booleans and lists, or else takes it as a string.
fn parse_option(option: &ShotOption, typed: &str) -> Result<Value, Diagnostic> {
    let as_json = serde_json::from_str(typed).ok().filter(|value| (option.check)(value).is_ok());
    let value = as_json.unwrap_or_else(|| Value::from(typed));
    match (option.check)(&value) {
        Ok(()) => Ok(value),
        Err(error) => {
            Err(error
                .about(format_args!("invalid value for `--{}`", option.name.replace('_', "-"))))
        }
    }
}

/// Adds the host's own shot options to a command that takes [`ViewArgs`].
pub fn add_host_options(mut command: Command, registry: &Registry) -> Command {
    if !command.get_groups().any(|group| group.get_id() == "HostOptions") {
        return command;
    }
    for option in &registry.shot_options {
        let mut long = option.name.replace('_', "-");
        let is_taken = command.get_arguments().any(|arg| arg.get_long() == Some(&long));
        if is_taken || ["help", "color"].contains(&long.as_str()) {
            long.insert_str(0, "shot-");
        }
        command = command.args(arguments_for(option, long));
    }
    command
}

fn arguments_for(option: &ShotOption, long: String) -> Vec<Arg> {
    let id = format!("{HOST}{}", option.name);
    let doc = option.doc.trim_end_matches('.');
    let arg = |id: &str, long: String| Arg::new(id.to_owned()).long(long).help_heading("Picture");
    let Value::Bool(default) = option.default else {
        let help = format!("{doc} [default: {}]", option.default.to_text());
        let arg = arg(&id, long).value_name(option.name.to_uppercase()).help(help);
        return match (option.ty)() {
            Type::Choice(_, choices) => vec![arg.value_parser(choices.to_vec())],
            _ => vec![arg.allow_negative_numbers(true)],
        };
    };
    let switch = |arg: Arg, value: bool| {
        let arg = arg.action(ArgAction::Set).num_args(0).default_missing_value(value.to_string());
        arg.hide(value == default)
    };
    let off = arg(&format!("{id}:off"), format!("no-{long}")).overrides_with(id.clone());
    vec![
        switch(arg(&id, long).help(doc), true),
        switch(off.help(format!("Turn off: {doc}")), false),
    ]
}

impl clap::FromArgMatches for HostOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = matches.ids().filter_map(|id| {
            let name = id.as_str().strip_prefix(HOST)?.trim_end_matches(":off");
            Some((name.to_owned(), matches.get_one::<String>(id.as_str())?.clone()))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

impl clap::Args for HostOptions {
    fn augment_args(command: Command) -> Command {
        // Marks the command for `add_host_options`, which has the registry.
        command.group(clap::ArgGroup::new("HostOptions"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Reads a zoom.
pub fn parse_zoom(text: &str) -> Result<f64, &'static str> {
    finite(text).filter(|zoom| *zoom > 0.0).ok_or("give a number above zero")
}

/// Reads `X,Y`.
pub fn parse_camera(text: &str) -> Result<Point, &'static str> {
    let point =
        text.split_once(',').and_then(|(x, y)| Some(Point { x: finite(x)?, y: finite(y)? }));
    point.ok_or("give two numbers, such as 120,80")
}

/// Reads `WxH`.
pub fn parse_viewport(text: &str) -> Result<(u32, u32), Diagnostic> {
    let sides = text.split_once('x').and_then(|(w, h)| w.parse().ok().zip(h.parse().ok()));
    let (width, height) = sides.ok_or(Diagnostic::new("give a size such as 1280x720"))?;
    Image::check_size(width, height).map(|()| (width, height))
}
