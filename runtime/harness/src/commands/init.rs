//! `init`: start a project.

use std::path::{Path, PathBuf};

use tickwright_core::Diagnostic;
use tickwright_pixels::{cannot, write_whole};
use tickwright_script::Language;

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::reference::Reference;
use crate::report::text;
use crate::{local, shell};

/// The folder of the generated definitions, which `luarc.json` names too.
const TYPES: &str = "types";
const LUARC: &str = include_str!("init/luarc.json");
/// What a host that has no starter files of its own gets. They use only what every host has.
const STARTERS: [(&str, &str); 4] = [
    ("suites/t_first.lua", include_str!("init/t_first.lua")),
    ("scenes/start.lua", include_str!("init/start.lua")),
    ("suites/t_first.rhai", include_str!("init/t_first.rhai")),
    ("scenes/start.rhai", include_str!("init/start.rhai")),
];

/// Start a project: a first suite, a scene, and definitions for an editor
#[derive(clap::Args)]
pub struct Args {
    /// The project's folder, which is made if need be. No file in it is replaced
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The language of the suite and the scene: lua or rhai
    #[arg(long, value_name = "LANG", default_value = "lua", value_parser = local::parse_language)]
    lang: Language,
}

pub fn run(args: Args, host: Host) -> Outcome {
    if args.folder.exists() && !args.folder.is_dir() {
        return Err(cannot("start a project in", &args.folder, "it is not a folder"));
    }
    let command = host.command.clone();
    let mut files = starters(&host.registry.starters, args.lang);
    // A scene of one name in both languages is an error, so the other language's count as taken.
    let twin = |path: &String| {
        Language::ALL.map(|it| args.folder.join(path).with_extension(it.extension()))
    };
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    // The first suite may not pass with somebody else's scene.
    if files.iter().flat_map(|(path, _)| twin(path)).any(|path| is_taken(&path)) {
        local::print("kept     the suites and scenes that are there\n");
        files.clear();
    }
    files.extend([(".gitignore".into(), "runs/\n".into()), (".luarc.json".into(), LUARC.into())]);
    let definitions = Reference::of(&*host.into_runtime()?).editor_files();
    files.extend(definitions.into_iter().map(|(name, text)| (format!("{TYPES}/{name}"), text)));

    let (mut written, mut listed_types) = (Vec::new(), false);
    for (name, text) in &files {
        let path = args.folder.join(name);
        let is_new = !is_taken(&path);
        if is_new {
            write_whole(&path, text.as_bytes())?;
        }
        if !name.starts_with(TYPES) {
            written.push(if is_new { format!("created  {name}") } else { kept(name, &path) });
        } else if !std::mem::replace(&mut listed_types, true) {
            let again =
                format!("kept     {TYPES}/: `{command} api --write {TYPES}` brings it up to date");
            written.push(if is_new { format!("created  {TYPES}/") } else { again });
        }
    }
    ignore_runs(&args.folder)?;
    let folder = args.folder.to_string_lossy();
    let cd = if args.folder == Path::new(".") {
        String::new()
    } else {
        format!("  {}\n", shell::extend("cd", &[&folder]))
    };
    local::print(&text::block(&format!(
        "{}\n\nNext:\n{cd}  {command}         # run the suites\n  {command} repl    # poke at a world\n",
        written.join("\n")
    )));
    Ok(Exit::Passed)
}

fn starters(hosts: &[(&str, &str)], language: Language) -> Vec<(String, String)> {
    let fitting = |all: &[(&str, &str)]| -> Vec<_> {
        let fits = all
            .iter()
            .filter(|(path, _)| Language::of_path(path.as_ref()).is_none_or(|it| it == language));
        fits.map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
    };
    Some(fitting(hosts)).filter(|own| !own.is_empty()).unwrap_or_else(|| fitting(&STARTERS))
}

fn kept(name: &str, path: &Path) -> String {
    let has_types = || std::fs::read_to_string(path).is_ok_and(|it| it.contains(TYPES));
    match name {
        ".luarc.json" if !has_types() => {
            format!("kept     {name}: add \"{TYPES}\" to its \"workspace.library\"")
        }
        _ => format!("kept     {name}"),
    }
}

/// An ignore file that is the user's own is not added to; `runs/` then gets one that ignores it all.
fn ignore_runs(folder: &Path) -> Result<(), Diagnostic> {
    let ignored = std::fs::read_to_string(folder.join(".gitignore")).unwrap_or_default();
    let inner = folder.join("runs/.gitignore");
    if ignored.lines().any(|line| line.trim().trim_matches('/') == "runs") || inner.exists() {
        return Ok(());
    }
    write_whole(&inner, b"*\n")
}
