use super::fickle;
use crate::support::{LANGUAGES, Project, Ran};

/// Explores a body in one language. The exploration is called `it`.
fn explore(language: &str, body: &str) -> (Project, Ran) {
    let script = match language {
        "lua" => format!("explore('it', 100, function()\n{body}\nend)"),
        _ => format!("explore(\"it\", 100, || {{\n{body}\n}});"),
    };
    let project = Project::new(&[(&format!("suites/t_a.{language}"), &script)]);
    let ran = fickle(&project, &[]).ends("0 passed, 1 failed");
    (project, ran)
}

/// The calls of the script that was written, after the one that makes the world.
fn calls(project: &Project, language: &str) -> Vec<String> {
    let script = project.read(&format!("runs/t_a/explore-it.{language}"));
    script.lines().skip(2).map(|line| line.trim_end_matches(';').to_owned()).collect()
}

#[test]
fn three_actions_among_two_hundred_shrink_to_those_three() {
    let check = "check(\"it is locked\", is_locked());";
    let bodies = [
        ("lua", format!("for _ = 1, 200 do turn(random(1, 40)) end {check}")),
        ("rhai", format!("for i in 0..200 {{ turn(random(1, 40)); }} {check}")),
        ("lua", format!("for _ = 1, 200 do turn(random(1, 40)) ticks(1) {check} end")),
        (
            "lua",
            format!(
                "local all = {{}} for i = 1, 200 do all[i] = random(1, 40) end for _, to in ipairs(all) do turn(to) end {check}"
            ),
        ),
        (
            "rhai",
            format!(
                "for i in 0..random(1, 200) {{ switch random(0, 2) {{ 0 => ticks(random(1, 5)), 1 => add(random(0, 9)), _ => turn(random(1, 20)) }} }} {check}"
            ),
        ),
    ];
    for (language, body) in bodies {
        let (project, _) = explore(language, &body);
        assert_eq!(calls(&project, language), ["turn(7)", "turn(19)", "turn(12)"], "{body}");
    }
}

#[test]
fn the_script_rebuilds_the_failing_state() {
    // Its text has all that could end a string, a comment or a line, in either language.
    let text = r#""a\"b'\\ ]] --[[ */ ${x} `\n\r\té\x00\x7f""#;
    let bodies = [
        (
            "lua",
            format!(
                "note({{ [{text}] = {text}, ['end'] = {{ 1.5, -1e300, math.huge, math.mininteger }}, [7] = '\\u{{202e}}\\xff' }})"
            ),
        ),
        (
            "rhai",
            format!(
                "note(#{{ {text}: {text}, \"let\": [1.5, -1e300, 1e-7, (), true, \"\\u202e\", blob(2, 200)] }});"
            ),
        ),
    ];
    for (language, note) in bodies {
        let rest = "add(random(0, 50)); ticks(random(1, 9)); check(\"low\", world.score < 20, state_hash());";
        let (project, ran) = explore(language, &format!("{note} {rest}"));
        let script = format!("runs/t_a/explore-it.{language}");
        let code = ["shot", "x.png", "--setup", &script, "-e", "print(state_hash())"];
        let rebuilt = fickle(&project, &code).exits(0);
        let hash = rebuilt.stdout.lines().next().unwrap();
        assert_eq!(hash.len(), 64);
        ran.prints(hash).prints(&script);
    }
}

#[test]
fn a_name_stays_text_in_the_script_and_the_command() {
    let suite = r#"explore("-a/b #1=2 ]] '$(x)' \u{2028}add(1)", 9, function() add(random(1, 9)) check("none", world.score == 0) end)
        test("-a/b #1=2 ]] '$(x)' \u{2028}add(1) too", function() check("other", false) end)"#;
    let project = Project::new(&[
        ("suites/t_a.lua", suite),
        ("suites/t_b.lua", &suite.replace("\\u{2028}", "")),
        ("suites/t_c.lua", &suite.replace("\\u{2028}", "\\n")),
    ]);
    for suite in ["t_a", "t_c"] {
        let ran = fickle(&project, &[&format!("suites/{suite}.lua")]).ends("0 passed, 2 failed");
        let script = ran.stdout.split_once("script   ").unwrap().1.lines().next().unwrap();
        let folder = project.path(&format!("runs/{suite}")).read_dir().unwrap().flatten();
        let written =
            folder.map(|it| it.path()).find(|it| it.extension().unwrap() == "lua").unwrap();
        assert!(script.starts_with(&format!("runs/{suite}/explore-")));
        let code =
            ["shot", "x.png", "--setup", written.to_str().unwrap(), "-e", "print(world.score)"];
        assert!(fickle(&project, &code).exits(0).stdout.starts_with("1\n"));
    }
    #[cfg(unix)]
    super::repeat(&project, &fickle(&project, &["suites/t_b.lua"])).ends("0 passed, 1 failed");
}

#[test]
fn snapshots_from_within_and_before_the_run_are_in_the_script() {
    let suite = "add(100) local before = snapshot()\n\
        explore('it', 9, function()\n\
          restore(before) add(1) local own = snapshot() add(random(1, 9)) restore(own) add(random(1, 9))\n\
          check('little', world.score < 104, world.score)\n\
        end)";
    let project = Project::new(&[("suites/t_a.lua", suite)]);
    fickle(&project, &[]).exits(1).omits("the script lacks");
    let code = ["shot", "x.png", "--setup", "runs/t_a/explore-it.lua", "-e", "print(world.score)"];
    assert!(fickle(&project, &code).exits(0).stdout.starts_with("104\n"));
}

#[test]
fn calls_stay_when_the_script_keeps_count_of_them() {
    let body = "local sum = 0 for _ = 1, 30 do local n = random(1, 9) add(n == 7 and 0 or n) sum = sum + n end \
        local agrees = world.score == sum check('the sums agree', agrees)";
    let (project, _) = explore("lua", body);
    assert_eq!(calls(&project, "lua"), ["add(0)", "for _ = 1, 29 do add(1) end"]);
}

#[cfg(unix)]
#[test]
fn the_same_seed_searches_alike_and_the_command_replays_one_run() {
    let body = "print(\"a run\"); let_it(); check(\"it is locked\", is_locked());";
    for language in LANGUAGES {
        let turns = match language {
            "lua" => "for _ = 1, 200 do turn(random(1, 60)) end",
            _ => "for i in 0..200 { turn(random(1, 60)); }",
        };
        let (project, ran) = explore(language, &body.replace("let_it();", turns));
        assert_eq!(fickle(&project, &[]).stdout, ran.stdout);
        let other = fickle(&project, &["--seed", "5"]).prints("--seed 5 --replay");
        assert_ne!(other.stdout.replace("seed 5", "seed 0").replace(" --seed 0", ""), ran.stdout);

        let replayed = super::repeat(&project, &ran).ends("0 passed, 1 failed").prints("turn(19)");
        assert_eq!(replayed.stdout.matches("│ a run").count(), 1);
    }
}

#[test]
fn a_replay_that_names_nothing_is_refused() {
    let (project, _) = explore("lua", "check('no', false)");
    fickle(&project, &["--replay", "it#1"]).ends("0 passed, 1 failed");
    fickle(&project, &["--replay", "other#1"])
        .exits(2)
        .complains("no exploration is called `other`");
    for wrong in ["it", "it#0", "it#1=x", "it#1=2/9,3"] {
        fickle(&project, &["--replay", wrong]).exits(2).complains("write NAME#RUN");
    }
}

#[test]
fn a_failing_exploration_verifies_alike_in_every_way() {
    let (project, _) = explore(
        "lua",
        "for _ = 1, 200 do turn(random(1, 40)) ticks(1) end check('locked', is_locked())",
    );
    fickle(&project, &["verify"]).ends("3 passed, 1 failed, 2 skipped");
}
