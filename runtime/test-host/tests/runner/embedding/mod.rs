//! The embedding API, through the hosts of the `embedder` program.

mod cargo_test;
mod declarations;
mod hosts;
#[path = "../../../../script/tests/conformance/translate.rs"]
mod translate;

use std::process::Command;

use crate::support::{LANGUAGES, Project, Ran};

const EMBEDDER: &str = env!("CARGO_BIN_EXE_embedder");
/// Stands in a script where its error should point.
const MARK: char = '‸';

fn command(project: &Project, host: &str) -> Command {
    let mut command = project.program(EMBEDDER);
    command.env("EMBEDDER_HOST", host).env_remove("TICKWRIGHT_OPTIONS");
    command
}

/// A script that is written in Rhai, in each language: its extension and its text.
fn in_both(rhai: &str) -> impl Iterator<Item = (&str, String)> {
    LANGUAGES.into_iter().zip([translate::to_lua(rhai), rhai.to_owned()])
}

/// Runs a script as a suite in each language, and requires all of its checks to pass.
#[track_caller]
fn passes(host: &str, script: &str) {
    for (extension, script) in in_both(script) {
        let project = Project::new(&[(&format!("suites/t_a.{extension}"), &script)]);
        Ran::of(&mut command(&project, host)).exits(0);
    }
}

/// The same, but requires an error that points at the mark and holds the texts.
#[track_caller]
fn fails(host: &str, script: &str, texts: &[&str]) {
    for (extension, script) in in_both(script) {
        let (before, after) = script.split_once(MARK).expect("the script has a mark");
        let (line, start) = before.split('\n').enumerate().last().unwrap();
        let path = format!("suites/t_a.{extension}");
        let place = format!("[ {path}:{}:{} ]", line + 1, start.chars().count() + 1);
        let project = Project::new(&[(&path, &format!("{before}{after}"))]);
        let ran = Ran::of(&mut command(&project, host)).exits(1).prints(&place);
        texts.iter().fold(ran, |ran, text| ran.prints(text));
    }
}

#[test]
fn the_whole_host_of_the_manual_is_under_fifty_lines() {
    let example = include_str!("../../../../harness/examples/lander.rs");
    assert!(example.lines().count() < 50);
    let simulation = &example[example.find("use ").unwrap()..example.find("\nfn main").unwrap()];
    assert!(include_str!("../../../../../docs/embedding.md").contains(simulation));
}
