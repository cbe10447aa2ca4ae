//! Which suites and cases run.

use crate::support::{FAIL, PASS, Project};

#[test]
fn suites_are_found_in_nested_folders_in_a_stable_order() {
    let names = ["t_b.lua", "deep/er/t_c.rhai", "t_a.rhai", "t_a.lua", "rigs.lua", ".old/t_d.lua"];
    let project = Project::new(&[]);
    names.iter().for_each(|name| project.write(&format!("suites/{name}"), PASS));
    let all = "suites/deep/er/t_c.rhai\nsuites/t_a.lua\nsuites/t_a.rhai\nsuites/t_b.lua\n";
    assert_eq!(project.run(&["--list"]).exits(0).stdout, all);
    assert_eq!(project.run(&["--list", "./suites/", "suites/deep", "suites/t_a.lua"]).stdout, all);
    project.run(&[]).ends("4 passed, 0 failed").omits("warning");
    project.run(&["suites/rigs.lua"]).ends("1 passed, 0 failed");
}

#[test]
#[cfg(unix)]
fn linked_folders_are_followed_once() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("shared/t_b.lua", PASS)]);
    for (target, link) in
        [("../shared", "suites/one"), ("../shared", "suites/two"), (".", "suites/loop")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(project.run(&["--list"]).exits(0).stdout, "suites/one/t_b.lua\nsuites/t_a.lua\n");
}

#[test]
fn finding_no_suite_is_an_error_that_names_the_near_misses() {
    let project = Project::new(&[
        ("suites/test_x.lua", PASS),
        ("suites/T_y.LUA", PASS),
        ("suites/rigs.lua", ""),
    ]);
    project
        .run(&[])
        .exits(2)
        .complains("no suite found")
        .complains("test_x.lua")
        .complains("T_y.LUA")
        .omits("rigs");
    project.write("suites/t_a.lua", PASS);
    project.run(&[]).ends("1 passed, 0 failed").complains("warning").complains("test_x.lua");
}

#[test]
fn a_path_that_is_wrong_runs_nothing() {
    let project = Project::new(&[("suites/t_belts.lua", PASS), ("notes.txt", "")]);
    project.run(&["suites", "suites/t_blets.lua"]).exits(2).complains("did you mean").omits("PASS");
    project.run(&["notes.txt"]).exits(2).complains("not a .lua or .rhai file");
    project.run(&["reprot"]).exits(2).complains("did you mean `report`?");
    Project::new(&[]).run(&[]).exits(2).complains("`test-host init`");
}

#[test]
fn patterns_replace_the_default_names() {
    let project = Project::new(&[
        ("spec/a_spec.lua", PASS),
        ("spec/io/b_spec.lua", PASS),
        ("spec/t_c.lua", FAIL),
    ]);
    project.run(&["spec", "--pattern", "*_spec.lua"]).ends("2 passed, 0 failed");
    project.run(&["spec", "--pattern", "io/*", "--pattern", "t_?.lua"]).ends("1 passed, 1 failed");
    project.run(&["spec", "--pattern", "*.rhai"]).exits(2).complains("`*.rhai`");
    project.run(&["spec", "--pattern", "[a"]).exits(2);
}

#[test]
fn a_filter_picks_cases_or_whole_suites() {
    let project = Project::new(&[
        ("suites/t_a.lua", "test('Oil floats', function() check('ok', true) end) test('x', error)"),
        ("suites/t_b.rhai", "test(\"oil burns\", || check(\"ok\", true)); check(\"y\", false);"),
        ("suites/t_oil.lua", "check('one', true) check('two', true)"),
        ("suites/t_z.lua", FAIL),
    ]);
    project.run(&["-k", "OIL"]).ends("4 passed, 0 failed").omits("t_z");
    project.run(&["-k", "lava"]).exits(2).complains("`lava`");
    let listed = project.run(&["--list", "-k", "OIL"]).exits(0).stdout;
    assert_eq!(listed, "suites/t_a.lua\nsuites/t_b.rhai\nsuites/t_oil.lua\n");
    project.run(&["--list", "-k", "lava"]).exits(2).complains("`lava`");
}

#[test]
fn skips_are_counted_and_say_why() {
    let project =
        Project::new(&[("suites/t_a.lua", "skip('no lava yet')"), ("suites/t_b.rhai", PASS)]);
    project
        .run(&[])
        .ends("1 passed, 0 failed, 1 skipped")
        .prints("SKIP suites/t_a.lua")
        .prints("no lava yet");
}

#[test]
fn fail_fast_stops_at_the_same_suite_at_any_width() {
    let project = Project::new(&[
        ("suites/t_1.lua", &format!("nap(100) {PASS}")),
        ("suites/t_2.lua", &format!("nap(50) {FAIL}")),
        ("suites/t_3.lua", FAIL),
        ("suites/t_4.lua", "while true do end"),
    ]);
    let run = |jobs| project.run(&["--fail-fast", "-j", jobs]).ends("1 passed, 1 failed");
    assert_eq!(run("1").prints("2 of 4 suites did not finish").stdout, run("4").stdout);
}

#[test]
fn failed_reruns_what_failed_until_it_passes() {
    let project = Project::new(&[
        ("suites/t_a.lua", PASS),
        ("suites/t_b.rhai", FAIL),
        ("suites/t_c.lua", FAIL),
    ]);
    project.run(&["--failed"]).exits(2).complains("no suite failed");
    project.run(&[]).exits(1);
    project.run(&["suites/t_a.lua"]).exits(0);
    project.run(&["--failed"]).ends("0 passed, 2 failed");
    project.run(&["--failed", "suites/t_c.lua", "suites/t_a.lua"]).ends("0 passed, 1 failed");
    project.write("suites/t_b.rhai", PASS);
    project.run(&["--failed"]).ends("1 passed, 1 failed");
    project.write("suites/t_c.lua", format!("{PASS}{FAIL}"));
    project.run(&["-k", "holds"]).exits(0);
    assert_eq!(project.run(&["--failed", "--list"]).stdout, "suites/t_c.lua\n");
    project.write("runs/history.json", "{ damaged");
    project.run(&[]).ends("3 passed, 1 failed");
}

#[test]
fn failed_remembers_seeds_and_modules() {
    let project = Project::new(&[
        ("spec/a_spec.lua", "check('lucky', seed() ~= UNLUCKY)"),
        ("rig.lua", "UNLUCKY = 3"),
    ]);
    project
        .run(&["spec", "--pattern", "*_spec.lua", "--require", "rig", "--seeds", "0..4"])
        .ends("4 passed, 1 failed");
    project
        .run(&["--failed"])
        .ends("0 passed, 1 failed")
        .prints("test-host spec/a_spec.lua --require rig --seed 3");
}

#[test]
fn a_sweep_names_the_seeds_that_fail_and_keeps_each_picture() {
    let suite = "check(\"lucky\", seed() < 2 || seed() == 5 || seed() == 6);";
    let project = Project::new(&[("suites/t_a.rhai", suite), ("suites/t_b.lua", PASS)]);
    let ran = project.run(&["--seeds", "1..7"]).ends("10 passed, 4 failed");
    ran.prints("FAIL suites/t_a.rhai  4 of 7 seeds: 2..4, 7")
        .prints("PASS suites/t_b.lua  7 seeds")
        .prints("t_a.rhai --seed 7");
    assert!(project.path("runs/t_a/seed-7/failure-1.png").exists());
    project.run(&["--seeds", "0..99999999999"]).exits(2).complains("limit");
}

#[test]
fn suites_of_one_name_keep_their_pictures_apart() {
    let ran = Project::new(&[("suites/t_a.lua", FAIL), ("suites/t_a.rhai", FAIL)]).run(&[]);
    ran.prints("runs/t_a/failure-1.png").prints("runs/t_a-2/failure-1.png");
}

#[test]
#[cfg(target_os = "linux")]
fn a_suite_whose_name_is_not_utf8_runs() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::new(&[("suites/t_a.lua", PASS)]);
    let name = std::ffi::OsStr::from_bytes(b"t_caf\xe9.lua");
    std::fs::write(project.path("suites").join(name), FAIL).unwrap();
    project.run(&[]).ends("1 passed, 1 failed").prints("FAIL it breaks");
}
