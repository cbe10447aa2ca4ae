//! `run`: one script as an experiment.

use std::path::PathBuf;

use tickwright_core::Value;
use tickwright_script::{Language, Project, Settings};

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;

/// Run a script as an experiment, and print its output and its value
#[derive(clap::Args)]
pub struct Args {
    /// A .lua or .rhai file
    #[arg(required_unless_present = "code", conflicts_with_all = ["code", "lang"])]
    file: Option<PathBuf>,
    /// Run this code instead: an expression, or statements
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,
    /// The language of the code: lua or rhai [default: lua]
    #[arg(long, value_name = "LANG", value_parser = local::parse_language)]
    lang: Option<Language>,
    /// Let `golden` rewrite the files that differ or are missing
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    let file = args.file.as_deref();
    file.map(local::check_script).transpose()?;
    let project = file.map_or_else(Project::here, Project::of);
    let settings = Settings { update: args.update, ..args.world.settings() };
    let ran = local::run(host, project, settings, args.limits.limits(None), |session| {
        let mut value = file.map_or(Ok(Value::Nil), |file| session.run_file(file))?;
        for code in &args.code {
            value = session.run_code(args.lang.unwrap_or(Language::Lua), code)?;
        }
        if !matches!(value, Value::Nil) {
            let text = value.to_text();
            local::print(&format!("{}\n", text.strip_suffix('\n').unwrap_or(&text)));
        }
        Ok(())
    })?;
    Ok(ran.map_or(Exit::Failed, |()| Exit::Passed))
}
