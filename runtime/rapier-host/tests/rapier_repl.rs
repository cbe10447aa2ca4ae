//! The REPL on a host whose scripts hold handles.

#![cfg(unix)]

#[path = "../../test-host/tests/repl/any_host.rs"]
mod any_host;
#[path = "../../test-host/tests/repl/terminal.rs"]
mod terminal;

use terminal::{LANGUAGES, Project, either};

const HOST: &str = env!("CARGO_BIN_EXE_rapier-host");
const CHANGE: &str = "add_rubble(0, 1, 3, 3)";

#[test]
fn handles_still_work_after_going_back_past_a_new_world() {
    for language in LANGUAGES {
        let declare = either(language, "local", "let");
        let input = format!(
            "new_world(); {declare} ball = add_ball(0, 5, 1); ticks(30);\n:back 30\nposition(ball).y\n"
        );
        assert_eq!(Project::new(HOST).repl(language, &input), "5.0\n");
    }
}

#[test]
fn bare_calls_name_the_handles_that_they_need() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let input = "add_rubble(0, 1, 2, 2); kick(bodies()[2], 1, 0); add_weld(world.floor, add_ball(9, 9, 1)); \
            ticks(30);\n:back 10\n:save kept\nstate_hash()\n";
        let hash = project.repl(language, input);
        let saved = project.read(&format!("scenes/kept.{language}"));
        assert!(saved.contains("kick(value_1[") && saved.contains("ticks(20)"), "{saved}");
        assert_eq!(project.repl(language, "scene(\"kept\");\nstate_hash()"), hash);
    }
}

#[test]
fn the_definitions_know_handles_and_declared_results() {
    let lua = Project::new(HOST).pipe(&["api", "lua"], "").exits(0).stdout;
    assert!(
        lua.contains("---@param body Body\n---@return Xy\nfunction position(body) end"),
        "{lua}"
    );
    assert!(lua.contains("---@class (exact) Hit\n---@field body Body\n"), "{lua}");
}
