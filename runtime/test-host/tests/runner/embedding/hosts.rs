//! Hosts that are awkward, or that lack something.

use super::{command, fails, in_both, passes};
use crate::support::{Project, Ran, records};

/// A project with this script as two suites in each language.
fn four_suites(script: &str) -> Project {
    let project = Project::new(&[]);
    for (extension, script) in in_both(script) {
        project.write(&format!("suites/t_a.{extension}"), &script);
        project.write(&format!("suites/t_b.{extension}"), &script);
    }
    project
}

#[test]
fn a_host_has_the_command_line_under_its_own_name() {
    let project = four_suites(r#"check("it breaks", false);"#);
    Ran::of(command(&project, "").arg("--help")).exits(0).prints("Usage: embedder ");
    Ran::of(&mut command(&project, "")).exits(1).prints("repeat: embedder suites/t_a.rhai");
}

#[test]
fn what_a_host_prints_stays_out_of_the_results() {
    let project = four_suites(r#"ticks(2); check("it ticks", tick_count() == 2);"#);
    Ran::of(&mut command(&project, "noisy")).ends("4 passed, 0 failed").omits("no line end");
    let ran = Ran::of(command(&project, "noisy").args(["--format", "json"])).exits(0);
    assert!(records(&ran.stdout).iter().all(|record| record.get("tick").is_none()));
    fails("noisy", r#"ticks(1); check("no", ‸false);"#, &[r#"{"tick": 1}"#, "no line end"]);
}

#[test]
fn a_host_with_global_state_has_a_process_a_suite_and_one_world_at_a_time() {
    let project = four_suites(
        r#"check_eq("no other suite ran here", ticks_in_process(), 0);
        new_world();
        test("a test gets a world too", || { ticks(1); check("it ticks", tick_count() == 1); });"#,
    );
    Ran::of(command(&project, "global").arg("-j1")).ends("8 passed, 0 failed");
    Ran::of(command(&project, "undeclared").arg("-j1")).exits(1);
}

#[test]
fn a_host_that_cannot_start_says_so_at_the_line_that_needed_it() {
    let script = "check(\"no world is needed yet\", true);\n‸ticks(1);";
    fails("needs_asset", script, &["cannot load level.map"]);
    fails("needs_asset", "\n‸new_world();", &["cannot load level.map"]);
    let swallowed = r#"check_error("an unrelated error", || { ‸ticks(1) });"#;
    fails("needs_asset", swallowed, &["cannot load level.map"]);

    let project = four_suites(r#"ticks(1); check("it starts", tick_count() == 1);"#);
    project.write("level.map", "");
    Ran::of(&mut command(&project, "needs_asset")).ends("4 passed, 0 failed");
}

#[test]
fn a_missing_capability_names_the_method_to_add() {
    fails("", "‸shot();", &["cannot draw", "add `fn draw` to its `impl Simulation`"]);
    fails("", "‸snapshot();", &["`fn snapshot` and `fn restore`"]);
    fails("", r#"‸save_world("a.world");"#, &["`fn snapshot` and `fn restore`"]);
    for call in [r#"‸press("jump");"#, r#"‸axis("x", 1);"#] {
        fails("", call, &["`fn input`", "`api.button`"]);
    }
    fails("", "‸pointer(1, 1);", &["`fn input`", "`api.pointer`"]);
    fails("button jump", r#"‸hold("jump", 1);"#, &["`fn input`"]);
    Ran::of(command(&Project::new(&[]), "").args(["shot", "a.png"])).complains("`fn draw`");
}

#[test]
fn a_host_with_no_options_takes_only_a_seed() {
    passes("", r#"new_world(#{ seed: 4 }); check_eq("it is new", tick_count(), 0);"#);
    fails("", "new_world(#{ ‸width: 4 });", &["`width`"]);
}
