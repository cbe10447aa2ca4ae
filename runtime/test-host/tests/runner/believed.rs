//! A green run can be believed: each way of not passing fails, at its line, and costs one suite.

use crate::support::{FAIL, LANGUAGES, PASS, Project, Ran, records};

const QUICK: [&str; 2] = ["--timeout", "0.5"];
const SMALL: [&str; 2] = ["--memory", "200"];

/// Runs a bad suite between two good ones on one worker. Its first line is a passing check.
#[track_caller]
fn fails(language: &str, code: &str, arguments: &[&str]) -> Ran {
    let bad = format!("suites/t_bad.{language}");
    let project = Project::new(&[("suites/t_a.lua", PASS), ("suites/t_z.rhai", PASS)]);
    project.write(&bad, format!("{PASS}{code}\n"));
    (project.run(&[arguments, &["-j", "1"]].concat()).exits(1))
        .prints("PASS suites/t_a.lua")
        .prints("PASS suites/t_z.rhai")
        .prints(&format!("FAIL {bad}"))
        .prints(&format!("╭─[ {bad}:2:"))
        .prints(&format!("repeat: test-host {bad}"))
}

#[track_caller]
fn both_fail([lua, rhai]: [&str; 2], arguments: &[&str], said: &str) {
    fails("lua", lua, arguments).prints(said);
    fails("rhai", rhai, arguments).prints(said);
}

#[test]
fn a_suite_that_does_not_parse() {
    both_fail(["x = = 1", "let x = = 1;"], &[], "ERROR");
}

#[test]
fn a_suite_that_cannot_be_read() {
    for language in LANGUAGES {
        let project = Project::new(&[("suites/t_z.lua", PASS)]);
        project.write(&format!("suites/t_latin.{language}"), b"check(\"caf\xe9\", true);");
        project.run(&[]).ends("1 passed, 1 failed").prints("not UTF-8");
        #[cfg(unix)]
        {
            let link = format!("suites/t_link.{language}");
            std::os::unix::fs::symlink("nowhere", project.path(&link)).unwrap();
            project
                .run(&[])
                .ends("1 passed, 2 failed")
                .prints("cannot read")
                .prints(&format!("{link}:1:1"));
        }
    }
}

#[test]
fn a_suite_with_no_check() {
    let project = Project::new(&[("suites/t_a.lua", "ticks(1)"), ("suites/t_b.rhai", "")]);
    project
        .run(&[])
        .ends("0 passed, 2 failed")
        .prints("suites/t_a.lua:1:1")
        .prints("suites/t_b.rhai:1:1");
}

#[test]
fn a_suite_that_exits() {
    both_fail(["os.exit(0)", "exit(0);"], &[], "exit");
    both_fail(["pcall(os.exit, 0)", "try { exit(0); } catch {}"], &[], "exit");
}

#[test]
fn an_endless_loop() {
    both_fail(["while true do end", "loop {}"], &QUICK, "TIMEOUT");
}

#[test]
fn an_endless_loop_that_catches_errors() {
    let lua = "while true do pcall(function() while true do end end) end";
    both_fail([lua, "loop { try { loop {} } catch {} }"], &QUICK, "limit of 0.5 s");
}

#[test]
fn an_endless_coroutine() {
    fails("lua", "coroutine.wrap(function() while true do end end)()", &QUICK).prints("TIMEOUT");
}

#[test]
fn a_slow_pattern_match() {
    fails("lua", "string.find(('a'):rep(50), ('a*'):rep(50) .. 'b')", &QUICK).prints("TIMEOUT");
}

#[test]
fn an_endless_finaliser() {
    let code = "keep = setmetatable({}, { __gc = function() while true do end end })";
    let project =
        Project::new(&[("suites/t_a.lua", &format!("{PASS}{code}")), ("suites/t_z.lua", PASS)]);
    project.run(&QUICK).exits(1).prints("TIMEOUT").prints("PASS suites/t_z.lua");
}

#[test]
fn a_tick_that_never_ends() {
    both_fail(["plant(\"hang\"); ticks(1);"; 2], &QUICK, "TIMEOUT");
}

#[test]
fn unbounded_recursion() {
    both_fail(
        ["local function f() return 1 + f() end f()", "fn f() { 1 + f() } f();"],
        &[],
        "ERROR",
    );
}

#[test]
fn unbounded_allocation() {
    let lua = "local t = {} while true do t[#t + 1] = ('x'):rep(100000) .. #t end";
    let rhai = "let t = []; loop { t.push(blob(100000, 1)); }";
    both_fail([lua, rhai], &SMALL, "200 MiB");
    both_fail(
        ["local s = 'x' while true do s = s .. s end", "let s = \"x\"; loop { s += s; }"],
        &SMALL,
        "200 MiB",
    );
}

#[test]
fn a_simulation_that_eats_memory() {
    both_fail(["plant(\"hog\"); ticks(1);"; 2], &SMALL, "MEMORY");
}

#[test]
fn a_simulation_that_panics() {
    both_fail(["plant(\"panic\"); ticks(1);"; 2], &[], "the planted panic");
    let caught = ["plant('panic') pcall(ticks, 1)", "plant(\"panic\"); try { ticks(1); } catch {}"];
    both_fail(caught, &[], "CRASH");
}

#[test]
#[cfg(unix)]
fn a_simulation_that_ends_its_process() {
    both_fail(["plant(\"abort\"); ticks(1);"; 2], &[], "SIGABRT");
    both_fail(["plant(\"exit\"); ticks(1);"; 2], &[], "exited with status 0");
    both_fail(["plant(\"overflow\"); ticks(1);"; 2], &[], "CRASH");
}

#[test]
#[cfg(unix)]
fn a_crash_keeps_what_came_before_it_and_names_its_test() {
    let suite = "test('first', function() check('ok', true) end)\n\
                 test('second', function() print('last words') plant('abort') ticks(1) end)";
    let ran = Project::new(&[("suites/t_a.lua", suite)]).run(&[]);
    ran.ends("1 passed, 1 failed").prints("CRASH second › ").prints("│ last words");
}

#[test]
fn two_hundred_and_fifty_six_failures_exit_with_one() {
    let lua = "for i = 1, 256 do check('n' .. i, false) end";
    let rhai = "for i in 0..256 { check(`n${i}`, false); }";
    for (path, code) in [("suites/t_a.lua", lua), ("suites/t_a.rhai", rhai)] {
        Project::new(&[(path, code)])
            .run(&[])
            .ends("0 passed, 256 failed")
            .prints("156 more failures");
    }
}

#[test]
fn nothing_leaks_from_one_suite_to_the_next() {
    let dirty =
        "leak = 1 string.leak = 1 vars.leak = 1 package.loaded.leak = 1 ticks(3) check('ok', true)";
    let clean = "check_eq('clean', { _G.leak, string.leak, vars.leak, package.loaded.leak }, {})
                 check_eq('new world', level(), 0)";
    let project = Project::new(&[
        ("suites/t_1.lua", dirty),
        ("suites/t_2.lua", clean),
        ("suites/t_3.rhai", "fn leak() {} vars.leak = 1; ticks(3); check(\"ok\", true);"),
        ("suites/t_4.rhai", "check(\"clean\", !is_def_fn(\"leak\", 0) && level() == 0);"),
        ("suites/t_5.lua", clean),
    ]);
    project.run(&["-j", "1"]).ends("7 passed, 0 failed");
}

#[test]
fn output_is_the_same_on_every_run_and_at_any_width() {
    let project = Project::new(&[
        ("suites/t_1.lua", "nap(60) print(random(1, 1000000)) check('slow', false)"),
        ("suites/t_2.rhai", &format!("say(\"no line end\"); {FAIL}")),
        (
            "suites/t_3.lua",
            "for i = 1, 700 do test('n' .. i, function() check('ok', true) end) end\n\
                            print('before') plant('abort') ticks(1)",
        ),
        ("suites/t_4.rhai", "complain(\"warned\"); plant(\"panic\"); ticks(1);"),
        ("suites/t_5.lua", PASS),
        ("suites/t_6.lua", "plant('overflow') ticks(1)"),
    ]);
    let run = |arguments: &[&str]| {
        Ran::of(project.command(arguments).env("TEST_HOST_BANNER", "1")).exits(1)
    };
    let json =
        |jobs| records(run(&["--format=json", "-j", jobs]).stdout.split_once('\n').unwrap().1);
    let (text, data) = (run(&["-j", "1"]).stdout, json("1"));
    for jobs in ["1", "2", "5"] {
        assert_eq!(run(&["-j", jobs]).stdout, text);
        assert_eq!(json(jobs), data);
    }
    assert_eq!(text.matches("banner").count(), 1, "a worker's banner belongs to no suite");
}
