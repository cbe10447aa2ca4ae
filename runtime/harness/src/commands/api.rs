//! `api`: the script API, for people and for editors.

use std::path::PathBuf;

use tickwright_pixels::{cannot, read_whole, write_whole};

use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::reference::{self, GENERATED, Reference};

/// Print this host's script API, as a reference or as definitions for an editor
#[derive(clap::Args)]
pub struct Args {
    /// What to print
    #[arg(value_name = "WHAT", default_value = "reference")]
    what: What,
    /// Write all the definitions to this folder instead, in place of those generated before
    #[arg(long, value_name = "DIR", conflicts_with = "what")]
    write: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// Markdown, for people
    #[value(alias = "markdown")]
    Reference,
    /// definitions for lua-language-server
    Lua,
    /// a Rhai definition file
    Rhai,
}

pub fn run(args: Args, host: Host) -> Outcome {
    let reference = Reference::of(&*host.into_runtime()?);
    let Some(folder) = args.write else {
        local::print(&match args.what {
            What::Reference => reference::markdown(&reference),
            What::Lua => reference::lua(&reference),
            What::Rhai => reference::rhai(&reference),
        });
        return Ok(Exit::Passed);
    };
    let files: Vec<_> = reference
        .editor_files()
        .into_iter()
        .map(|(name, text)| (folder.join(name), text))
        .collect();
    for (path, _) in files.iter().filter(|(path, _)| path.exists()) {
        let text = read_whole(path)?;
        if !String::from_utf8_lossy(&text).lines().take(2).any(|line| line.contains(GENERATED)) {
            return Err(
                cannot("replace", path, "it is not a generated file").help("choose another folder")
            );
        }
    }
    files.iter().try_for_each(|(path, text)| write_whole(path, text.as_bytes()))?;
    Ok(Exit::Passed)
}
