//! `reftest`: one suite file that holds a scene and its pixels.

mod script;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use tickwright_core::{Diagnostic, Event, Image};
use tickwright_pixels::goldens::portable;
use tickwright_pixels::{Tolerance, cannot, read_text, read_whole, write_whole};
use tickwright_script::{Language, Project, Recipe, Session, Stop};

use crate::args::{LimitArgs, WorldArgs};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::local;
use crate::shot_args::{SetupArgs, ViewArgs};

/// Write one suite that holds a scene and its pixels, and runs anywhere with nothing beside it
#[derive(clap::Args)]
pub struct Args {
    /// The suite to write, in Lua or Rhai
    #[arg(value_name = "t_NAME.lua")]
    out: PathBuf,
    /// What the suite allows: `gpu`, `blur`, or such as `channel=8,mean=0.5` [default: exact]
    #[arg(long, value_name = "TOLERANCE", value_parser = super::compare::parse_tolerance)]
    tolerance: Option<Tolerance>,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args, host: Host) -> Outcome {
    let language = check_out(&args.out)?;
    let options = args.view.options(&host.registry)?;
    let loaded = Rc::new(RefCell::new(BTreeSet::new()));
    let noted = Rc::clone(&loaded);
    let sink = move |event| match event {
        Event::Loaded(path) => drop(noted.borrow_mut().insert(path)),
        event => local::show(event),
    };
    let (project, limits) = (args.setup.project()?, args.limits.limits(None));
    let text =
        local::run_with(host, project, args.world.settings(), limits, Box::new(sink), |session| {
            args.setup.apply(session)?;
            let image = session
                .call("shot", vec![options.clone()])?
                .downcast::<Image>()
                .expect("`shot` gives an image");
            let recipe = Recipe { options, ..gather(&args.setup, session, &loaded.take())? };
            let name = args.out.file_stem().unwrap_or_default().to_string_lossy();
            let text = script::write(language, &name, &recipe, &image, args.tolerance);
            if session.failures() == 0 {
                prove(session, language, &text)?;
            }
            Ok(text)
        })?;
    let Some(text) = text else { return Ok(Exit::Failed) };
    write_whole(&args.out, text.as_bytes())?;
    local::print(&format!("wrote {} ({} KiB)\n", args.out.display(), text.len().div_ceil(1024)));
    Ok(Exit::Passed)
}

/// Refuses to replace a suite that somebody wrote.
fn check_out(out: &Path) -> Result<Language, Diagnostic> {
    let language = Language::of_path(out)
        .ok_or_else(|| cannot("write", out, "it is not a .lua or .rhai file"))?;
    if out.exists()
        && !read_text(out).is_ok_and(|text| text.starts_with(&script::heading(language)))
    {
        return Err(cannot("write", out, "it exists, and `reftest` did not write it")
            .help("choose another name; a scene is given with `--setup FILE`"));
    }
    Ok(language)
}

/// The set-up, with every file that it read.
fn gather(
    setup: &SetupArgs,
    session: &Session,
    loaded: &BTreeSet<String>,
) -> Result<Recipe, Diagnostic> {
    let (project, here) = (session.project(), Project::here());
    // A script from outside the project goes to its root, where modules are looked for too.
    let place = |path: &Path| {
        let path = here.root().join(project.show(path));
        portable(
            path.strip_prefix(project.root())
                .unwrap_or(Path::new(path.file_name().unwrap_or_default())),
        )
    };
    let mut recipe = Recipe {
        version: Recipe::VERSION,
        seed: session.settings().seed,
        setup: setup.setup.iter().map(|path| place(path)).collect(),
        code: setup.code.clone(),
        lang: setup.lang,
        ticks: setup.ticks,
        ..Recipe::default()
    };
    let files = setup.setup.iter().map(PathBuf::as_path).chain(loaded.iter().map(Path::new));
    for path in files.filter(|path| path.is_file()) {
        if Language::of_path(path).is_some() {
            recipe.scripts.insert(place(path), project.read(path)?.text().replace("\r\n", "\n"));
        } else if here.root().join(path).starts_with(project.root()) {
            recipe.data.insert(place(path), BASE64_STANDARD.encode(read_whole(path)?));
        } else {
            return Err(
                cannot("embed", path, "it is outside the project").help("copy it into the project")
            );
        }
    }
    Ok(recipe)
}

/// A reference test that fails on the day it is written is worth nothing, so it is run first.
fn prove(session: &Session, language: Language, text: &str) -> Result<(), Stop> {
    let fault = match session.run_code(language, text) {
        Ok(_) if session.failures() == 0 => return Ok(()),
        Ok(_) => Diagnostic::new("its pixels differ"),
        Err(stop) => stop.into_diagnostic(),
    };
    let message = format!("the scene does not give the same picture by itself: {fault}");
    let help = "it may read only its scripts and saved files, and must not depend on the clock";
    Err(Diagnostic { notes: fault.notes, ..Diagnostic::new(message) }.help(help).into())
}
