//! What the REPL does on a terminal, whatever the host. The including file gives `HOST`, and `CHANGE`:
//! a call that changes the world, written alike in both languages.

use crate::terminal::{CTRL_C, CTRL_D, LANGUAGES, Project, RIGHT, UP, either};
use crate::{CHANGE, HOST};

#[test]
fn variables_functions_and_history_last() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let mut terminal = project.open(&["repl", "--lang", language]);
        assert_eq!(terminal.enter(either(language, "local n = 20", "let n = 20;")), "");
        let function = either(
            language,
            "local function twice(x)\nreturn x * 2\nend",
            "fn twice(x) {\nx * 2\n}",
        );
        assert_eq!(terminal.enter(function), "");
        let error = terminal.enter("tick_cuont()");
        assert!(
            error.contains("<entry 3>:1:1") && error.contains("did you mean `tick_count`?"),
            "{error}"
        );
        assert_eq!(terminal.enter("twice(n) + 2"), "42");
        terminal.press(CTRL_D).exits(0);

        project.open(&["repl", "--lang", language]).press(UP).wait_for("> twice(n) + 2");
    }
}

#[test]
fn ctrl_c_stops_ticks_and_loops_and_keeps_the_world() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let mut terminal = project.open(&["repl", "--lang", language]);
        terminal.enter(&format!("{CHANGE}; ticks(7);"));
        let hash = terminal.enter("state_hash()");
        let endless = either(
            language,
            "while true do pcall(error) end",
            "loop { try { throw 1; } catch {} }",
        );
        terminal.submit(&format!("\x0cprint(\"go\" ); {endless}\r")).wait_for("\ngo");
        terminal.press(CTRL_C).wait_for("error: interrupted").wait_for_prompt();
        assert_eq!(terminal.enter("state_hash()"), hash);

        terminal.submit("\x0cticks(1); print(\"go\"); ticks(4000000000);\r").wait_for("\ngo");
        terminal.press(CTRL_C).wait_for("`:undo` takes it back").wait_for_prompt();
        assert_eq!(terminal.enter("tick_count() > 7"), "true");
        terminal.enter(":undo");
        assert_eq!(terminal.enter("state_hash()"), hash);
    }
}

#[test]
fn going_back_and_saving_give_the_same_state() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let mut terminal = project.open(&["repl", "--lang", language, "--seed", "5"]);
        terminal.enter(CHANGE);
        terminal.enter("ticks(20)");
        let hash = terminal.enter("state_hash()");
        terminal.enter("ticks(15)");
        terminal.enter(CHANGE);
        terminal.enter("ticks(5)");
        assert_eq!(terminal.enter(":back 20"), "went back 20 ticks; now at tick 20");
        assert_eq!(terminal.enter("state_hash()"), hash);
        terminal.enter("ticks(9)");
        terminal.enter("no_such_thing()");
        assert_eq!(terminal.enter(":undo"), "undid `ticks(9)`; now at tick 20");

        assert!(terminal.enter(":save kept").starts_with("saved scenes/kept."));
        let saved = project.read(&format!("scenes/kept.{language}"));
        assert_eq!(
            saved.replace(';', "").lines().skip(1).collect::<Vec<_>>(),
            [CHANGE, "ticks(20)"]
        );
        assert_eq!(project.repl(language, "scene(\"kept\");\nstate_hash()").trim(), hash);
        terminal.enter(":save t_kept");
        assert!(project.pipe(&[], "").exits(0).stdout.ends_with("1 passed, 0 failed\n"));

        terminal.enter("ticks(1)");
        for (answer, is_kept) in [("\r", true), ("y\r", false)] {
            terminal.submit("\x0c:save kept\r").wait_for("[y/N]").submit(answer).wait_for_prompt();
            assert_eq!(project.read(&format!("scenes/kept.{language}")) == saved, is_kept);
        }
    }
}

#[test]
fn the_world_is_shown_and_played() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let mut terminal = project.open(&["repl", "--lang", language]);
        terminal.enter(&format!("{CHANGE}; ticks(9);"));
        for entry in [":show", "shot()"] {
            terminal.enter(entry);
            let ground = |row| terminal.screen().cell(row, 20).unwrap().bgcolor();
            assert!((2..15).map(ground).all(|it| matches!(it, vt100::Color::Rgb(..))), "{entry}");
        }
        terminal.wait_for("<image 1280x720>");

        let tick = |terminal: &crate::terminal::Terminal| {
            let status = terminal.screen().contents().rsplit_once(" tick ")?.1.to_owned();
            status.split_once("  ")?.0.parse::<u64>().ok()
        };
        terminal.submit(":play\r").wait_until("it to run", |it| tick(it) > Some(12));
        terminal.press(" ").wait_for("paused");
        let paused = tick(&terminal).unwrap();
        terminal
            .press("...,")
            .press("++")
            .wait_for(&format!("tick {}  paused  zoom 2.0", paused + 2));
        let sent = terminal.bytes.len();
        terminal.press(RIGHT).wait_until("a frame", |it| it.bytes.len() > sent);
        terminal.press("q").wait_for_prompt();
        assert!(!terminal.screen().alternate_screen());
        assert_eq!(terminal.enter("tick_count()"), (paused + 2).to_string());
        terminal.enter(":undo");
        assert_eq!(terminal.enter("tick_count()"), "9");
    }
}

#[test]
fn debug_stops_at_a_failure_with_the_locals_and_the_past_in_reach() {
    let lua = "local wanted = 3\ntest(\"t\", function()\n  local waited = 12\n  CHANGE\n  ticks(waited)\n  \
        check(\"first\", wanted == 4)\n  breakpoint()\n  check_eq(\"second\", waited, 1)\nend)\n";
    let rhai = "let wanted = 3;\ntest(\"t\", || {\n  let waited = 12;\n  CHANGE;\n  ticks(waited);\n  \
        check(\"first\", wanted == 4);\n  breakpoint();\n  check_eq(\"second\", waited, 1);\n});\n";
    for language in LANGUAGES {
        let (project, path) = (Project::new(HOST), format!("suites/t_a.{language}"));
        project.write(&path, &either(language, lua, rhai).replace("CHANGE", CHANGE));
        let earlier = project.repl(language, &format!("{CHANGE}; ticks(8);\nstate_hash()"));

        let mut terminal = project.open(&[&path, "--debug"]);
        terminal.wait_for("FAIL t › first").wait_for("in reach: waited, wanted");
        assert_eq!(terminal.line(), format!("[12] debug {language}> "));
        assert_eq!(terminal.enter("wanted + waited"), "15");
        terminal.enter(":back 4");
        assert_eq!(terminal.enter("state_hash()"), earlier.trim());
        assert!(terminal.enter(":continue").contains(&format!("{path}:7:3")));
        terminal.enter("waited = 1");
        terminal.submit("\x0c:continue\r").wait_for("0 passed, 1 failed");
        assert!(!terminal.screen().contents().contains("second"));
        terminal.exits(1);
    }
}

#[test]
fn a_new_project_passes() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        assert!(project.pipe(&[], "").exits(2).stderr.contains(" init` starts a project here"));
        project.pipe(&["init", "--lang", language], "").exits(0);
        assert!(
            project.pipe(&[], "").exits(0).stdout.contains(&format!("t_first.{language}  2 cases"))
        );
    }
}
