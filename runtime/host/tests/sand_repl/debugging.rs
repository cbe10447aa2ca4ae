//! `--debug`, with its commands from a pipe.

use crate::HOST;
use crate::terminal::{CTRL_C, CTRL_D, LANGUAGES, Piped, Project, either};

fn debug(language: &str, suite: &str, input: &str) -> Piped {
    let project = Project::new(HOST);
    project.write(&format!("suites/t_a.{language}"), suite);
    project.pipe(&["--debug"], input)
}

#[test]
fn an_error_keeps_the_locals_of_every_function_that_it_was_in() {
    let lua = "local function dig(depth)\n  local row = depth * 100\n  put(1, row, AIR)\nend\n\
        check_error('caught', function() local stale = 1; error('x') end)\nlocal row, tries = 0, 2\nticks(3)\ndig(tries)\n";
    let rhai = "fn dig(depth) {\n  let row = depth * 100;\n  put(1, row, AIR);\n}\n\
        check_error(\"caught\", || { let stale = 1; throw \"x\"; });\nlet row = 0; let tries = 2;\nticks(3);\ndig(tries);\n";
    for language in LANGUAGES {
        let ran = debug(language, either(language, lua, rhai), ":locals\ntick_count()\n").exits(1);
        let printed = ran.stdout.replace("dig = <function>\n", "");
        assert!(printed.starts_with("depth = 2\nrow = 200\ntries = 2\n3\n"), "{printed}");
    }
}

#[test]
fn a_function_that_has_returned_hides_no_variable() {
    let lua = "local function f() local n = 1; return n end\nlocal n = 2\n\
        eventually('e', 2, function() local n = 3; return f() == n end)\ncheck('c', f() == n)\n";
    let rhai = "fn f() { let n = 1; n }\nlet n = 2;\n\
        eventually(\"e\", 2, || { let n = 3; f() == n });\ncheck(\"c\", f() == n);\n";
    for language in LANGUAGES {
        let ran = debug(language, either(language, lua, rhai), "n\n:continue\nn + f()\n").exits(1);
        assert!(ran.stdout.starts_with("2\n3\n"), "{ran:?}");
    }
}

#[test]
fn a_coroutines_locals_are_in_reach_and_can_be_set() {
    let suite = "local outer = 1\ncoroutine.wrap(function()\n  local inner = 2\n  breakpoint()\n  \
        check_eq('set', outer + inner, 30)\nend)()\n";
    debug("lua", suite, "outer, inner = outer * 10, inner * 10\n").exits(0);
}

#[test]
fn what_is_typed_at_a_stop_does_not_change_the_verdict_or_the_draws() {
    for language in LANGUAGES {
        let drawn = Project::new(HOST).repl(language, "random(0, 1000000)");
        let suite = format!("breakpoint(); check_eq(\"the draw\", random(0, 1000000), {drawn});");
        let ran =
            debug(language, &suite, "check(\"mine\", false);\nrandom(0, 9);\n:reset\n").exits(0);
        assert!(
            ran.complains("does not work inside a stopped script")
                .stdout
                .ends_with("1 passed, 0 failed\n")
        );
    }
}

#[test]
fn leaving_early_is_never_a_pass() {
    debug("lua", "breakpoint() check('c', true)", ":quit\n").exits(130);
    debug("lua", "check('c', false)", ":quit\n").exits(1);
    let ran = debug("lua", "check('a', false) breakpoint() check('b', false)", ":finish\n7 * 11\n")
        .exits(1);
    assert!(
        ran.stdout.starts_with("FAIL") && ran.stdout.ends_with("0 passed, 2 failed\n"),
        "{ran:?}"
    );

    let project = Project::new(HOST);
    project.write("t_a.lua", "breakpoint() check('c', true)");
    project.open(&["t_a.lua", "--debug"]).press(CTRL_D).exits(130);
}

#[test]
fn the_worlds_history_at_a_failure_can_be_saved() {
    let project = Project::new(HOST);
    project.write("suites/t_a.lua", "ticks(99)\ntest('t', function() put(random(0, 99), 1, SAND) always('a', 9, function() return tick_count() < 4 end) end)");
    let ran = project.pipe(&["--debug"], ":save failing\nstate_hash()\n").exits(1);
    assert!(project.read("scenes/failing.lua").ends_with(", 1, SAND)\nticks(4)\n"));
    assert!(ran.stdout.starts_with(&project.repl("lua", "scene('failing')\nstate_hash()")));
}

/// Under `--debug`, Rhai is rewritten further.
#[test]
fn rhai_means_the_same_under_debug() {
    let suite = r#"
        fn last(x) { let y = x + 1; y; }
        let list = [];
        for i in 0..2000 { push(list, i); }
        let kind = switch list.len() { 2000 => { "all" } _ => "some" };
        if kind == "all" { list.pop(); } else { list.clear(); }
        let text = `${ last(1) }${ #{ a: 1 }.a }`;
        let n = 0;
        do { n += 1; } while n < 3;
        let add = |x| { n + x };
        breakpoint();
        check_eq("same", [list.len(), text, add.call(1)], [1999, "21", 4]);
    "#;
    assert!(debug("rhai", suite, "list.len() + n\n").exits(0).stdout.starts_with("2002\n"));
}

#[test]
fn a_specs_failed_assertion_keeps_its_locals() {
    let project = Project::new(HOST);
    project
        .write("a_spec.lua", "it('fails', function() local got = 2; assert.are.equal(1, got) end)");
    let ran = project.pipe(&["a_spec.lua", "--require", "busted", "--debug"], "got\n").exits(1);
    assert!(ran.stdout.starts_with("2\n"), "{ran:?}");
}

#[test]
fn an_error_that_was_expected_leaves_no_locals_behind() {
    let suite = "local function f(n) error('x') end\nlocal n = 1\ncheck_error('e', function() f(2) end)\nn.x = 1";
    assert!(debug("lua", suite, "n\n").exits(1).stdout.starts_with("1\n"));
}

#[test]
fn ctrl_c_opens_the_prompt_where_a_test_hangs() {
    let lua = "breakpoint() test('t', function() local n = 41; print('go'); while true do end end) check('c', true)";
    let rhai =
        "breakpoint(); test(\"t\", || { let n = 41; print(\"go\"); loop {} }); check(\"c\", true);";
    for language in LANGUAGES {
        let project = Project::new(HOST);
        project.write(&format!("suites/t_a.{language}"), either(language, lua, rhai));
        let mut terminal = project.open(&["--debug"]);
        terminal.submit(":continue\r").wait_for("\ngo");
        terminal.press(CTRL_C).wait_for("t › interrupted").wait_for_prompt();
        assert_eq!(terminal.enter("n + 1"), "42");
        terminal.submit(":continue\r").exits(130);
    }
}
