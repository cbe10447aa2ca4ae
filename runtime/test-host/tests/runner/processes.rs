//! Workers: how they are shared, what they print, and that none is left behind.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{FAIL, HOST, PASS, Project, Ran, Running, records, wait_for};

fn signal(name: &str, pid: &str) {
    Ran::of(Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, pid])).exits(0);
}

fn is_alive(pid: &str) -> bool {
    let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

fn announced(project: &Project, file: &str) -> String {
    let read = || std::fs::read_to_string(project.path(file)).ok();
    wait_for(file, || Some(read()?.strip_suffix('\n')?.to_owned()))
}

/// A run in which one suite has passed and three processes would go on for ever.
fn stuck_run(arguments: &[&str]) -> (Project, Running, [String; 3]) {
    let project = Project::new(&[
        ("suites/t_a.lua", PASS),
        ("suites/t_b.rhai", "announce(\"b\"); plant(\"hang\"); ticks(1);"),
        ("suites/t_c.lua", "announce('c') os.execute('echo $$ > child; exec sleep 100')"),
    ]);
    let mut command = project.command(&[&["-j", "2"], arguments].concat());
    let running = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let pids = ["b", "c", "child"].map(|file| announced(&project, file));
    assert!(pids.iter().all(|pid| is_alive(pid)));
    (project, running, pids)
}

#[test]
fn ctrl_c_leaves_whole_reports_and_no_worker() {
    let (project, mut running, pids) = stuck_run(&["--junit", "out.xml", "--json", "out.json"]);
    signal("INT", &running.0.id().to_string());
    assert_eq!(running.0.wait().unwrap().code(), Some(130));
    assert!(!is_alive(&pids[0]) && !is_alive(&pids[1]));
    wait_for("the suite's own child to end", || (!is_alive(&pids[2])).then_some(()));
    let stdout = std::io::read_to_string(running.0.stdout.take().unwrap()).unwrap();
    assert!(
        stdout.ends_with("interrupted: 2 of 3 suites did not finish\n1 passed, 0 failed\n"),
        "{stdout}"
    );
    assert_eq!(records(&project.read("out.json")).last().unwrap()["ending"], "interrupted");
    assert!(project.read("out.xml").contains(r#"errors="1""#), "no reader may take it for green");
    project.run(&["report", "out.json"]).exits(1).prints("was interrupted");
}

#[test]
fn a_killed_parent_leaves_no_worker() {
    let (_project, running, pids) = stuck_run(&[]);
    drop(running);
    wait_for("the workers to end", || (!pids.iter().any(|pid| is_alive(pid))).then_some(()));
}

#[test]
fn the_parent_kills_a_worker_whose_watchdog_cannot_act() {
    let frozen = "os.execute('kill -s STOP ' .. pid())";
    let project = Project::new(&[("suites/t_a.lua", frozen), ("suites/t_b.lua", PASS)]);
    let ran = project.run(&["--timeout", "0.4", "-j", "1"]);
    ran.ends("1 passed, 1 failed").prints("TIMEOUT").prints("suites/t_a.lua:1:1");
}

#[test]
fn a_worker_killed_from_outside_fails_its_suite() {
    let killed = format!("{PASS}os.execute('kill -s KILL ' .. pid()) nap(10000)");
    let project = Project::new(&[("suites/t_a.lua", &killed), ("suites/t_b.lua", PASS)]);
    project.run(&["-j", "1"]).ends("1 passed, 1 failed").prints("SIGKILL");
}

#[test]
fn workers_last_unless_the_host_keeps_global_state() {
    let first = "check_eq(\"first in its process\", bump(), 1);";
    let project = Project::new(&[("suites/t_a.lua", first), ("suites/t_b.rhai", first)]);
    project.run(&["-j", "1"]).ends("1 passed, 1 failed");
    Ran::of(project.command(&["-j", "1"]).env("TEST_HOST_GLOBAL_STATE", "1"))
        .ends("2 passed, 0 failed");
}

#[test]
fn a_worker_is_replaced_after_a_panic() {
    let project = Project::new(&[
        ("suites/t_a.lua", "bump() plant('panic') ticks(1)"),
        ("suites/t_b.lua", "check_eq('first in its process', bump(), 1)"),
    ]);
    project.run(&["-j", "1"]).ends("1 passed, 1 failed").prints("PASS suites/t_b.lua");
}

#[test]
fn what_a_simulation_prints_stays_in_order_with_its_suite() {
    let noisy = r#"print("one"); say("{\"Done\":"); print("two"); complain("three"); say("four");"#;
    let project = Project::new(&[
        ("suites/t_a.lua", &format!("{noisy}{PASS}")),
        ("suites/t_b.rhai", &format!("{noisy}{FAIL}")),
    ]);
    let json = records(&project.run(&["--format", "json", "-j", "1"]).exits(1).stdout);
    for suite in &json[1..3] {
        assert_eq!(suite["output"], "one\n{\"Done\":two\nthree\nfour");
    }
    project.run(&[]).prints("output of suites/t_b.rhai").omits("output of suites/t_a.lua");
    project.run(&["-v"]).prints("output of suites/t_a.lua");
}

#[test]
fn a_flood_of_output_keeps_its_ends() {
    let flood = "say('first\\n') for _ = 1, 5000 do say(('x'):rep(999) .. '\\n') end say('last')";
    let ran = Project::new(&[("suites/t_a.lua", flood)]).run(&[]).exits(1);
    assert!(ran.stdout.len() < 1_100_000);
    ran.prints("│ first\n").prints("bytes of output left out").prints("│ last\n");
}

#[test]
fn a_suite_reads_an_empty_stdin() {
    let project = Project::new(&[
        ("suites/t_a.lua", "check_eq('empty', io.read('a'), '')"),
        ("suites/t_b.lua", PASS),
    ]);
    project.run(&["-j", "1"]).ends("2 passed, 0 failed");
}

#[test]
fn cores_are_shared_between_suites_and_threads() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let suite = format!("print(threads()) {PASS}");
    let project = Project::new(&[("suites/t_a.lua", &suite), ("suites/t_b.lua", &suite)]);
    let threads = |arguments: &[&str]| {
        let json = records(&project.run(&[arguments, &["--format=json"]].concat()).exits(0).stdout);
        json[1]["output"].as_str().unwrap().trim().parse::<usize>().unwrap()
    };
    assert_eq!(threads(&["suites/t_a.lua"]), cores);
    assert_eq!(threads(&["-j", "1"]), cores);
    assert_eq!(threads(&[]), (cores / 2).max(1));
    assert_eq!(threads(&["--threads", "7"]), 7);
}

#[test]
fn the_slowest_suite_starts_first() {
    let first = format!("print(bump()) {PASS}");
    let slow = format!("nap(300) {first}");
    let project = Project::new(&[("suites/t_z.lua", &slow)]);
    (0..8).for_each(|index| project.write(&format!("suites/t_{index}.lua"), &first));
    let turn = || records(&project.run(&["-j", "2", "--format=json"]).stdout)[9]["output"].clone();
    turn();
    assert_eq!(turn(), "1\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("suites/t_b.lua", FAIL)]);
    let closed = |arguments: &[&str]| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(project.command(arguments).stdout(writer));
        assert_eq!(ran.stderr, "");
        ran
    };
    closed(&["-j", "1"]).exits(141);
    closed(&["run", "-e", "while true do print(1) end"]).exits(141);
    closed(&["--junit", "out.xml"]).exits(1);
    assert!(
        project.read("out.xml").contains("it breaks"),
        "a run that has a file to write goes on"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_and_live_progress() {
    let project = Project::new(&[("suites/t_slow.lua", &format!("nap(500) {PASS}"))]);
    let on_terminal = |variables: &[(&str, &str)]| {
        let mut script = project.program("script");
        script.args(["-qec", r#""$HOST""#, "/dev/null"]).env("HOST", HOST).env("TERM", "xterm");
        script.envs(variables.iter().copied()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut running = Running(script.spawn().unwrap());
        let mut screen = String::new();
        running.0.stdout.take().unwrap().read_to_string(&mut screen).unwrap();
        screen
    };
    let screen = on_terminal(&[]);
    assert!(screen.contains(" 0/1 ") && screen.contains("\x1b[32m"), "{screen:?}");
    let screen = on_terminal(&[("NO_COLOR", "1")]);
    assert!(
        screen.contains(" 0/1 ") && !screen.replace("\x1b[K", "").contains('\x1b'),
        "{screen:?}"
    );
    assert!(screen.ends_with("\n1 passed, 0 failed\r\n"), "{screen:?}");
    let log = project.run(&[]);
    assert_eq!(
        (&*log.stdout, &*log.stderr),
        ("PASS suites/t_slow.lua  1 case\n1 passed, 0 failed\n", "")
    );
}

#[test]
fn a_worker_that_cannot_be_started_in_mid_run_leaves_the_reports() {
    let project = Project::new(&[
        ("suites/t_a.lua", &format!("os.remove('host') {PASS}")),
        ("suites/t_b.lua", PASS),
    ]);
    Ran::of(project.program("cp").args([HOST, "host"])).exits(0);
    let mut command = project.program("./host");
    command.args(["-j", "1", "--junit", "out.xml"]).env("TEST_HOST_GLOBAL_STATE", "1");
    Ran::of(&mut command).ends("1 passed, 1 failed").prints("cannot start a worker");
    assert!(project.read("out.xml").contains("cannot start a worker"));
}

#[test]
fn a_simulation_that_dies_in_this_process_fails_whatever_its_status() {
    for (fault, cause) in [("exit", "exited"), ("abort", "aborted"), ("overflow", "overflowed")] {
        let script = format!("check('it holds', true)\nplant('{fault}')\nticks(1)\n");
        let project = Project::new(&[("suites/t_a.lua", &script)]);
        for call in [
            "run suites/t_a.lua",
            "shot a.png --setup suites/t_a.lua",
            "repl --setup suites/t_a.lua",
            "--debug",
        ] {
            let ran = project.run(&call.split(' ').collect::<Vec<_>>()).exits(1);
            ran.complains(&format!("the simulation's process {cause}")).complains("t_a.lua:3:");
        }
    }
}

#[test]
fn memory_that_the_system_refuses_is_not_called_a_crash() {
    let project =
        Project::new(&[("suites/t_a.lua", "plant('glut') ticks(1)"), ("suites/t_b.lua", PASS)]);
    project
        .run(&[])
        .ends("1 passed, 1 failed")
        .prints("out of memory: the system refused")
        .omits("CRASH");
}
