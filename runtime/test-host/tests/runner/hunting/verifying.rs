use super::{FICKLE, fickle};
use crate::support::{LANGUAGES, PASS, Project, Ran};

/// A suite whose world has a fault in tick 37, which its line 4 runs.
fn suite_with(fault: &str, language: &str) -> String {
    let options = match language {
        "lua" => format!("{{ fault = \"{fault}\", at = 37 }}"),
        _ => format!("#{{ fault: \"{fault}\", at: 37 }}"),
    };
    format!("new_world({options});\nticks(20);\nadd(2);\nticks(80);\n{PASS}")
}

fn project_with(fault: &str) -> Project {
    Project::new(&[("suites/t_a.lua", &suite_with(fault, "lua"))])
}

fn verify(language: &str, script: &str) -> Ran {
    fickle(&Project::new(&[(&format!("suites/t_a.{language}"), script)]), &["verify"])
}

#[test]
fn each_planted_fault_is_found_at_its_tick_field_and_line() {
    let faults = [
        ("hash_order", "in another process › `queue` first differs at tick 37", "queue["),
        ("clock", "in another process › `score` first differs at tick 37", "score: 1"),
        (
            "race",
            "with 2 threads › `queue` first differs at tick 37",
            "queue[0]: 0 in a plain run, 1 with 8 threads",
        ),
        (
            "unsaved",
            "through snapshots › `streak` first differs at tick 37",
            "streak: 9 in a plain run, 0 through snapshots",
        ),
        (
            "hidden",
            "through snapshots › `score` first differs at tick 38",
            "score: 41 in a plain run, 40 through snapshots",
        ),
        (
            "glitch",
            "in another process › `cells` first differs at tick 37",
            "cells at cell (5, 3): ",
        ),
        (
            "variant",
            "under the variant shortcut › `score` first differs at tick 37",
            "score: 39 in a plain run, 40 under",
        ),
    ];
    for (fault, title, values) in faults {
        for language in LANGUAGES {
            let place = format!("suites/t_a.{language}:4:1");
            let ran = verify(language, &suite_with(fault, language)).exits(1);
            ran.prints(title).prints(values).prints(&place).omits("did not differ again");
        }
    }
}

#[test]
fn a_sound_world_passes_in_every_way() {
    let ran = fickle(&project_with("safe_threads"), &["verify"]).ends("5 passed, 0 failed");
    ran.prints("compared 100 ticks and 5 calls").omits("not proved");
}

#[test]
fn both_states_are_kept_with_a_picture() {
    let project = project_with("glitch");
    let ran = fickle(&project, &["verify"]).prints("runs/t_a/verify-again/diff.png");
    let [plain, other] =
        ["plain", "other"].map(|it| project.read(&format!("runs/t_a/verify-again/{it}.txt")));
    let differing: Vec<_> = plain.lines().zip(other.lines()).filter(|(a, b)| a != b).collect();
    assert!(matches!(differing[..], [(row, _)] if row.starts_with("cells\trow 3\t3 3 3 3 3 ")));

    let look = "load_world('runs/t_a/verify-again/other.world') print(tick_count(), world.score)\n\
        local map = load_image('runs/t_a/verify-again/diff.png')\n\
        local cell = map.width // 16\n\
        for x = 4, 6 do print(map:pixel(x * cell + cell // 2, 3 * cell + cell // 2).r) end";
    let seen = fickle(&project, &["run", "-e", look]).exits(0).prints("37\t39\n");
    let reds: Vec<_> = seen.stdout.lines().skip(1).map(|red| red == "255").collect();
    assert_eq!(reds, [false, true, false]);
    #[cfg(unix)]
    super::repeat(&project, &ran)
        .prints("`cells` first differs at tick 37")
        .ends("0 passed, 1 failed");
}

#[test]
fn a_call_that_makes_worlds_differ_is_told_from_its_neighbours() {
    for language in LANGUAGES {
        for ending in ["ticks(1);", "new_world();", "state_hash();", ""] {
            let script = format!("ticks(3);\nadd(1);\nshuffle();\nadd(2);\n{ending}\n{PASS}");
            let ran = verify(language, &script).prints("`queue` first differs at tick 3");
            ran.prints(&format!("t_a.{language}:3:1")).prints("this call made them differ");
        }
    }
}

#[test]
fn an_answer_that_varies_is_blamed_on_the_host() {
    let ran = verify("lua", &format!("ticks(1)\nlocal order = peek()\n{PASS}")).exits(1);
    ran.prints("another answer from the same state").prints("t_a.lua:2:15").omits("the script is");
}

#[test]
fn a_script_that_reads_the_clock_is_the_cause() {
    let scripts = [
        ("lua", "local now = os.time()\nticks(2)\nadd(now)\n", "called add("),
        ("lua", "local now = os.date()\nticks(2)\nprint(now)\n", "it printed \""),
        ("lua", "local now = os.time()\nticks(2)\nnote(run('os.time()'))\n", "from `run`"),
        ("rhai", "let now = timestamp();\nticks(2);\nnote(now.elapsed);\n", "called note("),
    ];
    for (language, script, deed) in scripts {
        let ran = verify(language, &[script, PASS].concat()).exits(1).prints(deed);
        let ran = ran.prints("the script is the cause").prints(&format!("t_a.{language}:3:"));
        ran.prints("this reads the clock").prints("not proved with 2 threads");
    }
}

#[test]
fn a_difference_that_never_comes_again_still_has_its_tick_and_field() {
    let ran = fickle(&project_with("once"), &["verify"]).exits(1);
    ran.prints("`score` first differs at tick 37").prints("its side is not known");
}

#[test]
fn what_one_suite_leaves_in_the_process_is_found() {
    let suite = suite_with("leak", "lua");
    let project = Project::new(&[("suites/t_a.lua", &suite), ("suites/t_b.lua", &suite)]);
    let ran = fickle(&project, &["verify", "-j1", "--way", "again"]).ends("0 passed, 2 failed");
    ran.prints("`score` first differs at tick 37").prints("other suites leave behind");
}

#[test]
fn another_build_is_compared() {
    let project = project_with("build");
    let name = format!("old build{}", std::env::consts::EXE_SUFFIX);
    // A link, since a file that this process has just written may be too busy to run.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let old = folder.path().join(name);
    std::fs::hard_link(FICKLE, &old).unwrap();
    let against =
        |binary: &str| fickle(&project, &["verify", "--way=against", "--against", binary]);

    against(FICKLE).ends("1 passed, 0 failed");
    let ran = against(old.to_str().unwrap()).exits(1).prints("`score` first differs at tick 37");
    ran.prints("score: 39 in this build, 40 in ");
    against("missing").exits(2).complains("cannot run `missing`");
    against(crate::support::HOST).exits(2).complains("it simulates");
    #[cfg(unix)]
    against("/usr/bin/true").exits(2).complains("did not answer as a build of this host");
}

#[test]
fn what_could_not_be_tested_is_listed_and_not_passed() {
    let project = Project::new(&[("suites/t_a.lua", &format!("ticks(5)\n{PASS}"))]);
    let ran = project.run(&["verify"]).ends("1 passed, 0 failed, 3 skipped");
    ran.prints("not proved through snapshots: this host lacks `fn snapshot`")
        .prints("not proved with 2 threads, or with 8 threads: no world said");
    verify("lua", PASS).ends("1 passed, 0 failed, 4 skipped").prints("no world was made");
    verify("lua", "skip('later')").ends("0 passed, 0 failed, 5 skipped");
}

#[test]
fn a_suite_that_fails_or_crashes_fails_the_verification() {
    let ran = verify("lua", "ticks(1)\ncheck('it breaks', false)");
    ran.prints("FAIL it breaks").ends("3 passed, 1 failed, 2 skipped");
    verify("lua", "ticks(").exits(1).prints("syntax error");
    let ran = fickle(&project_with("panics_with_threads"), &["verify"]).ends("3 passed, 2 failed");
    ran.prints("CRASH with 2 threads › the simulation panicked: too many cooks");
    let project = Project::new(&[("suites/t_a.lua", "plant('abort') ticks(1)")]);
    project.run(&["verify"]).exits(1).prints("the plain run did not reach its end");
}

#[test]
fn a_wrong_call_is_refused() {
    let project = project_with("safe_threads");
    fickle(&project, &["verify", "--way", "snapshot"])
        .exits(2)
        .complains("did you mean `snapshots`");
    fickle(&project, &["verify", "--way", "against"]).exits(2).complains("needs `--against");
    fickle(&project, &["verify", "-k", "no such case"]).exits(2).complains("nothing ran");
    fickle(&project, &["verify", "--way", "threads-3", "-v"]).prints("pass with 3 threads");
}
