//! Entries from a pipe.

use crate::HOST;
use crate::terminal::{LANGUAGES, Project, either};

#[test]
fn a_pipe_gets_results_only_and_a_status() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let input = "\u{feff}put(1, 1, SAND)\r\n\r\nticks(2)\r\n:back 1\r\ncount(SAND) +\r\n  1\r\nblock(1, 1)\r\n";
        let ran = project.pipe(&["repl", "--lang", language], input).exits(0);
        assert_eq!((&*ran.stdout, &*ran.stderr), ("2\nnil\n", ""));
        for (fault, said) in [
            ("put(1, 1, \"snad\")", "did you mean `sand`?"),
            ("check(\"it\", false);", "FAIL it"),
            (":bakc", "did you mean `:back`?"),
            (":back 1", "this world can go back 0 ticks, not 1"),
            (":back x", "takes a number of ticks"),
            (":undo", "nothing to undo"),
            (":play", "needs a terminal"),
            (":continue", "no script has stopped"),
            (":load nowhere", "no script or scene `nowhere`"),
            (":show 5", "a table of options"),
            (":help zzz", "nothing in the API mentions"),
            ("breakpoint()", "only under `--debug`"),
            ("\"open", "syntax error"),
        ] {
            let ran = project.pipe(&["repl", "--lang", language], &format!("{fault}\n40 + 2\n"));
            assert!(ran.exits(1).complains(said).stdout.ends_with("42\n"), "{fault}");
        }
        project.pipe(&["repl", "--lang", language], "ticks(\n").exits(1).complains("syntax error");
    }
}

#[test]
fn lua_locals_behave_as_they_would_in_one_file() {
    let input = "local a, k <const> = 1, 2\nlocal function f() return a end\na = 5\nf(), k\n\
        local a = 9\nf(), a\nlocal ticks = 3\nrun('ticks(2)')\nticks, _G.a\nk = 1\nlocal s = [[x\ny]]\n#s\n";
    let ran = Project::new(HOST).pipe(&["repl"], input).exits(1).complains("const variable 'k'");
    assert_eq!(ran.stdout, "5\n2\n5\n9\n3\nnil\n3\n");
}

#[test]
fn rhai_imports_constants_and_functions_last() {
    let input = "import \"rigs\" as rigs;\nconst K = 2;\nfn f() { 1 }\nfn f() {\n global::K\n}\nf()\n\
        rigs::unevenness(0, 9)\nlet s = `x\n${K}`;\n/* a\nb */ s.len()\n";
    assert_eq!(Project::new(HOST).repl("rhai", input), "2\n0\n3\n");
}

#[test]
fn lang_keeps_the_world_and_reset_goes_back_to_the_set_up() {
    let project = Project::new(HOST);
    project.write("scenes/small.lua", "local width = 50\nflat_world(width, 40, 30)");
    let input = "ticks(width)\nvars.n = 4\n:lang rhai\ntick_count() + vars.n\n:reset\n[world.width, tick_count(), vars.len()]\n";
    let ran = project.pipe(&["repl", "--setup", "scenes/small.lua"], input).exits(0);
    assert_eq!(ran.stdout, "54\n[50, 0, 0]\n");
}

#[test]
fn going_back_any_distance_gives_the_state_of_that_tick() {
    for language in LANGUAGES {
        let project = Project::new(HOST);
        let play = "scatter(0, 0, 200, 50, WATER, 0.3); hold(\"right\", 25); axis(\"move_y\", -0.5); world.money = 7; ticks(15);";
        let hashes =
            project.repl(language, &format!("{play}\n{}", ":back 1\nstate_hash()\n".repeat(40)));
        let hashes: Vec<_> = hashes.lines().collect();
        let distinct: std::collections::BTreeSet<_> = hashes.iter().collect();
        assert_eq!(distinct.len(), 40);
        // The button is still down in the middle of `hold`.
        let on = project
            .repl(language, &format!("{play}\n:back 30\nstate_hash()\nticks(10)\nstate_hash()\n"));
        assert_eq!(on.lines().collect::<Vec<_>>(), [hashes[29], hashes[19]]);
        let afresh =
            "scatter(0, 0, 200, 50, WATER, 0.3); press(\"right\"); ticks(10);\nstate_hash()";
        assert_eq!(project.repl(language, afresh).trim(), hashes[29]);
    }
}

#[test]
fn a_test_typed_at_the_prompt_is_no_part_of_the_worlds_history() {
    for language in LANGUAGES {
        let test = either(
            language,
            "test('t', function() ticks(9) check('c', true) end)",
            "test(\"t\", || { ticks(9); check(\"c\", true); });",
        );
        assert_eq!(
            Project::new(HOST).repl(language, &format!("ticks(5)\n{test}\n:back 2\ntick_count()")),
            "3\n"
        );
    }
}

#[test]
fn help_comes_from_the_registry() {
    let help = |topic| Project::new(HOST).repl("lua", &format!(":help {topic}"));
    assert!(
        help("place_block").contains("options?: PlaceBlockOptions)")
            && help("place_block").contains("free: boolean")
    );
    assert!(help("world.heat").starts_with("world.heat: integer, read-only"));
    assert!(help("temperature").contains("max_temp"));
    assert!(help("").contains("flat_world") && help("").contains(":back [N]"));
}

#[test]
fn a_failed_check_is_explained_however_many_came_before() {
    let input = "for _ = 1, 150 do check('many', false) end\ncheck('last', false)";
    Project::new(HOST).pipe(&["repl"], input).exits(1).complains("FAIL last");
}

#[test]
fn past_the_limit_on_recorded_calls_going_back_is_exact_or_refused() {
    let input = "put(1, 1, SAND) ticks(5)\nfirst = state_hash()\n\
        for _ = 1, 70 do paint(0, 0, (' '):rep(1 << 20) .. 's') end ticks(3)\nsecond = state_hash()\nticks(2)\n\
        :back 2\nstate_hash() == second\n:back 4\n:save kept\n:undo\nstate_hash() == first";
    let ran =
        Project::new(HOST).pipe(&["repl"], input).exits(1).complains("go back 3 ticks, not 4");
    assert_eq!(ran.stdout, "true\ntrue\n");
}

#[test]
fn a_long_entry_ends_where_its_brackets_do() {
    let rows = "  { 1, '}' },\n".repeat(300);
    let input = format!("local t = {{\n{rows}  [[\n( {{\n]],\n}}\n#t\n#t + 1\n");
    assert_eq!(Project::new(HOST).repl("lua", &input), "301\n302\n");
}
