//! `init`, `api` and `completions`.

use std::process::Command;

use crate::HOST;
use crate::terminal::Project;

#[test]
fn the_reference_in_the_docs_is_up_to_date() {
    let kept = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/api.md"));
    let fresh = Project::new(HOST).pipe(&["api"], "").exits(0).stdout;
    assert!(
        kept.is_ok_and(|kept| kept == fresh),
        "docs/api.md is stale: run `cargo run -q -- api > docs/api.md`"
    );
}

#[test]
fn init_replaces_nothing() {
    let project = Project::new(HOST);
    let mine = [".gitignore", ".luarc.json", "scenes/basin.rhai", "types/tickwright.d.lua"];
    mine.iter().for_each(|path| project.write(&format!("game/{path}"), "mine"));
    let said = project.pipe(&["init", "game"], "").exits(0).stdout;
    assert!(mine.iter().all(|path| project.read(&format!("game/{path}")) == "mine"));
    assert!(
        !project.path("game/scenes/basin.lua").exists() && said.contains("add \"types\" to"),
        "{said}"
    );
    assert_eq!(project.read("game/runs/.gitignore"), "*\n");
    project.pipe(&["init", "game/.gitignore"], "").exits(2).complains("it is not a folder");

    project.pipe(&["api", "--write", "game/types"], "").exits(2).complains("not a generated file");
    std::fs::remove_file(project.path("game/types/tickwright.d.lua")).unwrap();
    project.pipe(&["api", "--write", "game/types"], "").exits(0);
    assert_eq!(
        project.read("game/types/tickwright.d.lua"),
        project.pipe(&["api", "lua"], "").stdout
    );
}

#[test]
fn rhai_definitions_have_each_number_of_arguments() {
    let rhai = Project::new(HOST).pipe(&["api", "rhai"], "").exits(0).stdout;
    for line in [
        "fn shot() -> Image;",
        "fn shot(options: Map) -> Image;",
        "fn get width(image: Image) -> int;",
        "const SAND: String;",
    ] {
        assert!(rhai.lines().any(|it| it == line), "{line}");
    }
}

#[test]
fn bash_completes_commands_and_the_hosts_options() {
    let project = Project::new(HOST);
    project.write("completions", &project.pipe(&["completions", "bash"], "").exits(0).stdout);
    let script = "source ./completions; COMP_WORDS=(runtime shot --ther); COMP_CWORD=2; _runtime runtime --ther shot; echo $COMPREPLY";
    let output =
        Command::new("bash").args(["-c", script]).current_dir(project.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "--thermal\n");
}
