//! Arguments, and the commands that run one script.

use crate::support::{FAIL, PASS, Project, Ran};

#[test]
fn help_has_the_hosts_name_and_its_shot_options() {
    let project = Project::new(&[]);
    project.run(&["--help"]).exits(0).prints("Usage: test-host");
    let help = project.run(&["shot", "--help"]).exits(0).prints("Usage: test-host shot");
    help.prints("--tint <TINT>").prints("blue, green").prints("--no-sky").prints("--shot-ticks");
}

#[test]
fn a_wrong_call_exits_with_two_and_runs_nothing() {
    let project = Project::new(&[("suites/t_a.lua", PASS)]);
    let calls = [
        "--bogus",
        "-j 0",
        "--threads 0",
        "--seed -1",
        "--seeds 5..1",
        "--seeds 7",
        "--seed 1 --seeds 1..2",
        "--seeds 1..2 --update",
        "--shard 0/2",
        "--shard 3/2",
        "--timeout 0",
        "--timeout nan",
        "--memory 0",
        "--gpu fast",
        "--format xml",
        "--junit suites/t_a.lua",
        "--html suites",
        "--html x --junit x",
        "run",
        "run nowhere.lua",
        "run suites",
        "run -e 1 --lang c",
        "shot suites/t_a.lua",
        "shot a.png --zoom 0",
        "shot a.png --camera 1",
        "shot a.png --viewport 9000x1",
        "shot a.png --tint red",
        "shot a.png --shot-ticks x",
        "shot a.png --setup nowhere.lua",
        "report",
    ];
    for call in calls {
        let ran = project.run(&call.split(' ').collect::<Vec<_>>());
        assert_eq!((ran.status, &*ran.stdout), (Some(2), ""), "{call}");
        assert!(ran.stderr.starts_with("error: "), "{call}: {}", ran.stderr);
    }
    assert_eq!(project.read("suites/t_a.lua"), PASS);
}

#[test]
fn a_faulty_host_is_refused_once() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("suites/t_b.lua", PASS)]);
    let ran = Ran::of(project.command(&[]).env("TEST_HOST_NAME_CLASH", "1")).exits(2);
    assert_eq!(ran.complains("`check`").stderr.matches("error").count(), 1);
}

#[test]
fn the_gpu_flag_wins_over_the_variable() {
    let project = Project::new(&[("suites/t_a.lua", FAIL)]);
    let with = |value, arguments| Ran::of(project.command(arguments).env("RUNTIME_GPU", value));
    with("soft", &[]).prints("t_a.lua --gpu soft");
    with("soft", &["--gpu", "cpu"]).prints("t_a.lua --gpu cpu");
    with("", &[]).exits(1).omits("--gpu");
    with("fast", &[]).exits(2);
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let project = Project::new(&[("suites/t_a.lua", "check('\\27[2J', false)")]);
    project.run(&[]).omits("\x1b");
    project.run(&["--color", "always"]).prints("\x1b[31m").omits("\x1b[2J");
}

#[test]
#[cfg(unix)]
fn the_repeat_command_repeats_the_failure_whatever_the_names() {
    let suite = "test('-it\\'s $(touch hit)', function() check('x', seed() ~= 4) end)";
    let project = Project::new(&[("suites/t_a b;'$x'.lua", suite), ("suites/t_z.lua", FAIL)]);
    let first = project.run(&["--seed", "4"]).ends("0 passed, 2 failed");
    let repeat =
        first.stdout.lines().find_map(|line| line.split_once("repeat: test-host")).unwrap().1;
    let mut shell = project.program("sh");
    shell.args(["-c", &format!("\"$0\"{repeat}"), crate::support::HOST]);
    Ran::of(&mut shell).ends("0 passed, 1 failed").prints("seed 4");
    assert!(!project.path("hit").exists());
}

#[test]
fn run_prints_output_and_then_the_value() {
    let project = Project::new(&[
        ("a.lua", "print('hi') ticks(2) return level()"),
        ("a.rhai", "print(\"hi\"); ticks(2); level()"),
    ]);
    for file in ["a.lua", "a.rhai"] {
        assert_eq!(project.run(&["run", file]).exits(0).stdout, "hi\n2\n");
    }
    assert_eq!(project.run(&["--seed", "9", "run", "-e", "seed()"]).stdout, "9\n");
    assert_eq!(
        project.run(&["run", "--lang", "rhai", "-e", "ticks(3)", "-e", "-level()"]).stdout,
        "-3\n"
    );
    assert_eq!(project.run(&["run", "-e", "ticks(1)"]).exits(0).stdout, "");
}

#[test]
fn run_fails_on_an_error_a_failed_check_or_a_limit() {
    let project = Project::new(&[("a.lua", "\nlevle()")]);
    project.run(&["run", "a.lua"]).exits(1).complains("a.lua:2:1").complains("`level`");
    project.run(&["run", "-e", FAIL]).exits(1).complains("FAIL it breaks");
    project.run(&["run", "-e", "os.exit(0)"]).exits(1);
    project.run(&["run", "-e", "plant('panic') ticks(1)"]).exits(1).complains("the planted panic");
    project
        .run(&["run", "--timeout", "0.1", "-e", "while true do end"])
        .exits(1)
        .complains("timed out");
    project
        .run(&["run", "--timeout", "0.1", "-e", "plant('hang') ticks(1)"])
        .exits(1)
        .complains("timed out");
}

#[test]
fn shot_sets_up_in_order_and_passes_the_hosts_options() {
    let project =
        Project::new(&[("scenes/one.lua", "ticks(1)"), ("scenes/two.rhai", "ticks(level());")]);
    let call = "shot out/a.png --ticks 1 -e ticks(level()) --setup scenes/one.lua --setup scenes/two.rhai \
                --viewport 4x8 --tint green --no-sky --shot-ticks 1 --freeze --zoom 2 --camera -1,2";
    project.run(&call.split_whitespace().collect::<Vec<_>>()).exits(0);
    let code = "ticks(6) check_image('same', load_image('out/a.png'), \
                shot { viewport = '4x8', tint = 'green', sky = false })";
    project.run(&["run", "-e", code]).exits(0);
}

#[test]
fn a_shot_whose_script_fails_leaves_the_older_picture() {
    let project = Project::new(&[("a.png", "older")]);
    project.run(&["shot", "a.png", "-e", "levle()"]).exits(1).complains(":1:1");
    project.run(&["shot", "a.png", "-e", FAIL]).exits(1);
    assert_eq!(project.read("a.png"), "older");
}

#[test]
fn caps_asks_the_host() {
    Project::new(&[]).run(&["caps"]).exits(0).prints("no graphics adapters");
}
