//! What `:save` writes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::HOST;
use crate::terminal::{LANGUAGES, Project};

/// The scene that some input leaves, which must rebuild the world, less its first line.
#[track_caller]
fn saved(project: &Project, language: &str, input: &str) -> String {
    let ran = project.pipe(
        &["repl", "--lang", language],
        &format!("{input}\n:save! scenes/kept.lua\nstate_hash()\n"),
    );
    let rebuilt = project.repl("rhai", "scene(\"kept\");\nstate_hash()");
    assert_eq!(ran.stdout.lines().last(), Some(rebuilt.trim()), "{}", ran.stderr);
    project.read("scenes/kept.lua").split_once('\n').unwrap().1.to_owned()
}

#[test]
fn what_was_typed_is_kept_without_the_looks_and_the_failures() {
    let input = "local x = 9 -- a column\ncount(SAND)\nworld.money\nput(x, 0, SNAD)\nfor y = 0, 3 do\n  put(x, y, SAND)\nend\nticks(5)";
    let wanted = "local x = 9 -- a column\nfor y = 0, 3 do\n  put(x, y, SAND)\nend\nticks(5)\n";
    assert_eq!(saved(&Project::new(HOST), "lua", input), wanted);
}

#[test]
fn what_a_failed_entry_did_is_kept_as_calls() {
    let input = "put(1, 1, SAND) world.money = 3 ticks(2) error('oops')\nticks(10)\n:back 4";
    assert_eq!(
        saved(&Project::new(HOST), "lua", input),
        "put(1, 1, SAND)\nworld.money = 3\nticks(2)\nticks(6)\n"
    );
}

#[test]
fn entries_that_lean_on_an_undone_one_become_calls() {
    let input = "x = 4 put(0, 0, SAND)\n:undo\nput(x, 1, WATER)";
    assert_eq!(saved(&Project::new(HOST), "lua", input), "put(4, 1, WATER)\n");
}

#[test]
fn the_other_language_goes_through_run() {
    let input = "let xs = [[3]];\nput(xs[0][0], 1, SAND) // one grain\n:lang\nticks(3)";
    let text = saved(&Project::new(HOST), "rhai", input);
    assert!(
        text.starts_with("run([=[\nlet xs = [[3]];\n")
            && text.ends_with("]=], \"rhai\")\nticks(3)\n"),
        "{text}"
    );
}

#[test]
fn a_loaded_scene_is_called_unless_it_is_the_one_being_replaced() {
    let project = Project::new(HOST);
    project.write("scenes/small.lua", "flat_world(50, 40, 30)\n");
    assert_eq!(saved(&project, "lua", ":load small\nticks(1)"), "scene(\"small\")\nticks(1)\n");
    let again = saved(&project, "lua", ":load kept\nticks(2)");
    assert!(again.ends_with("scene(\"small\")\nticks(1)\nticks(2)\n"), "{again}");
}

#[test]
fn a_saved_suite_fails_once_the_world_differs() {
    for language in LANGUAGES {
        let (project, path) = (Project::new(HOST), format!("suites/t_pin.{language}"));
        project.repl(language, "put(random(0, 99), 1, SAND)\nticks(5)\n:save t_pin");
        project.pipe(&[], "").exits(0);
        project.write(&path, &project.read(&path).replace("ticks(5)", "ticks(6)"));
        project.pipe(&[], "").exits(1);
    }
}

#[test]
fn a_pipe_replaces_a_file_only_by_answering_yes() {
    let project = Project::new(HOST);
    project.write("my scene.lua", "mine");
    let ran = project
        .pipe(&["repl"], ":save my scene.lua\n1 + 1\n")
        .exits(1)
        .complains("nothing was saved");
    assert_eq!(ran.stdout, "2\n");
    project.repl("lua", ":save my scene.lua\nn\n");
    assert_eq!(project.read("my scene.lua"), "mine");
    project.repl("lua", ":save \"my scene.lua\"\ny\n");
    assert_eq!(project.read("my scene.lua"), "new_world { seed = 0 }\n");
    project.pipe(&["repl"], ":save notes.txt").exits(1).complains("not a .lua or .rhai file");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 1);
}

fn entry() -> impl Strategy<Value = String> {
    let plain = [
        ":undo",
        ":lang",
        "undo();",
        "flat_world(90, 60, 50);",
        "press(\"left\");",
        "ticks(2); nothing();",
    ];
    prop_oneof![
        prop::sample::select(plain.to_vec()).prop_map(str::to_owned),
        (1..30).prop_map(|n| format!("ticks({n});")),
        (1..30).prop_map(|n| format!(":back {n}")),
        (1..30).prop_map(|n| format!("hold(\"up\", {n});")),
        (0..60)
            .prop_map(|x| format!("scatter({x}, 0, random({x}, 80), 20, WATER, 0.4); ticks(3);")),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    /// The scene never goes back, so this also shows that going back is exact.
    #[test]
    fn any_sitting_is_rebuilt_by_its_scene(entries in prop::collection::vec(entry(), 1..14)) {
        saved(&Project::new(HOST), "lua", &entries.join("\n"));
    }
}
