//! A host as a test target, spoken to as `cargo test` and nextest do.

use std::process::Command;

use crate::support::{Project, Ran};

fn project() -> Project {
    Project::new(&[
        ("suites/t_green.lua", "print('from green') check('it holds', true)"),
        ("suites/t_green.rhai", "check(\"it holds\", true);"),
        ("suites/deep/t_red.rhai", "check(\"it breaks\", tick_count() > 5);"),
        ("suites/t_skipped.lua", "skip('not today')"),
    ])
}

fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = super::command(project, "");
    command.env("EMBEDDER_AS_TEST", "1").env("CARGO_PKG_NAME", "game").args(arguments);
    command
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    Ran::of(&mut command(project, arguments))
}

#[test]
fn each_suite_is_listed_once_and_none_as_ignored() {
    let project = project();
    let listed = run(&project, &["--list", "--format", "terse"]).exits(0).stdout;
    let names = ["deep/t_red.rhai", "t_green.lua", "t_green.rhai", "t_skipped.lua"];
    assert_eq!(listed, names.map(|name| format!("suites/{name}: test\n")).concat());
    assert_eq!(run(&project, &["--list", "--format", "terse", "--ignored"]).exits(0).stdout, "");
    assert!(!project.path("runs").exists());
}

#[test]
fn a_failure_is_shown_in_full_with_a_command_that_cargo_understands() {
    for threads in ["1", "3"] {
        run(&project(), &["--test-threads", threads])
            .exits(101)
            .prints("2 passed; 1 failed; 1 ignored")
            .prints("not today")
            .prints("suites/deep/t_red.rhai:1:20")
            .prints("repeat: cargo test -p game --test embedder -- --cli suites/deep/t_red.rhai")
            .omits("\x1b");
    }
}

#[test]
fn filters_choose_the_suites_that_run() {
    let project = project();
    project.write("suites/t_writes.lua", "io.open('ran', 'w'):close() check('it ran', true)");
    run(&project, &["green"]).exits(0).prints("2 passed; 0 failed; 0 ignored");
    run(&project, &["green", "--exact"]).exits(0).prints("0 passed; 0 failed");
    run(&project, &["--exact", "suites/t_green.lua"]).exits(0).prints("1 passed; 0 failed");
    run(&project, &["--skip", "red", "--skip", "writes"]).exits(0).prints("2 filtered out");
    run(&project, &["--bench"]).exits(0).prints("5 ignored");
    assert!(!project.path("ran").exists());
    run(&project, &["writes"]).exits(0);
    assert!(project.path("ran").exists());
}

#[test]
fn nocapture_shows_what_a_passing_suite_prints() {
    run(&project(), &["green"]).omits("from green");
    for flag in ["--nocapture", "--no-capture"] {
        run(&project(), &["green", flag]).exits(0).prints("from green").prints("it holds");
    }
}

#[test]
fn an_abort_or_a_hang_fails_one_test() {
    let project = project();
    project.write("suites/t_aborts.lua", "abort()");
    project.write("suites/t_hangs.rhai", "loop {}");
    let mut command = command(&project, &["--skip", "red"]);
    Ran::of(command.env("TICKWRIGHT_OPTIONS", "--timeout 1"))
        .exits(101)
        .prints("2 passed; 2 failed")
        .prints("suites/t_hangs.rhai:1");
}

#[test]
fn options_come_from_a_variable() {
    let project = Project::new(&[("suites/t_a.lua", "golden('text', 'hello')")]);
    let with = |options| Ran::of(command(&project, &[]).env("TICKWRIGHT_OPTIONS", options));
    with("--seed 7").exits(101).prints("suites/t_a.lua --seed 7");
    with("--update").exits(0);
    with("").exits(0);
    with("--junit a.xml").exits(2).complains("TICKWRIGHT_OPTIONS").complains("--junit");
}

#[test]
fn goldens_can_be_accepted_after_one_process_or_one_for_each_test() {
    let each: &[&[&str]] = &[&["--exact", "suites/t_a.lua"], &["--exact", "suites/t_b.rhai"]];
    for runs in [&[&[][..]], each] {
        let golden = "golden(\"text\", \"hello\");";
        let project = Project::new(&[("suites/t_a.lua", golden), ("suites/t_b.rhai", golden)]);
        for arguments in runs {
            run(&project, arguments).exits(101).prints("-- --cli goldens accept");
        }
        run(&project, &["--cli", "goldens", "accept"]).exits(0).prints("2 goldens accepted");
        run(&project, &[]).exits(0);
    }
}

#[test]
fn two_suites_that_share_a_golden_fail_the_run() {
    let golden = "golden(\"text\", \"hello\");";
    let project = Project::new(&[("suites/t_a.lua", golden), ("suites/t_a.rhai", golden)]);
    project.write("goldens/t_a/text.txt", "hello\n");
    run(&project, &[]).exits(101).complains("share the golden");
}

#[test]
fn no_suite_or_a_faulty_host_is_never_green() {
    let empty = Project::new(&[("suites/test_a.lua", "")]);
    run(&empty, &[]).exits(2).complains("no suite found").complains("test_a.lua");
    run(&empty, &["--list"]).exits(2);
    let project = project();
    let mut faulty = command(&project, &[]);
    Ran::of(faulty.env("EMBEDDER_HOST", "constant check")).exits(2).complains("the name is taken");
}

#[test]
fn the_target_has_the_whole_command_line_too() {
    run(&project(), &["--cli", "suites/t_green.lua"]).ends("1 passed, 0 failed");
    run(&project(), &["--cli", "run", "-e", "return 6 * 7"]).exits(0).prints("42");
}
