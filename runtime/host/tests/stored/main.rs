//! Files as the first release wrote them. Every later one must still open them, so they are never
//! written again: a new format gets a folder of its own.

use std::path::Path;
use std::process::Command;

/// The exit status and all that was printed, in a project that holds a copy of this stored file.
fn runtime_with(file: &str, arguments: &[&str]) -> (Option<i32>, String) {
    let project = tempfile::tempdir().unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1");
    std::fs::copy(stored.join(file), project.path().join(file)).unwrap();
    std::fs::write(project.path().join("idle.lua"), "ticks(1)").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_runtime"));
    let output = command.args(arguments).current_dir(&project).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_saved_world_loads_whole() {
    let code = "load_world('belt.world') \
        print(tick_count(), count(SAND), count(WATER), world.money, temp(0, 47), block(2, 6).dir) \
        local x = bot.x ticks(5) return x .. ' to ' .. bot.x";
    let printed = "12\t32\t100\t990\t494\tleft\n43 to 48\n";
    assert_eq!(runtime_with("belt.world", &["run", "-e", code]), (Some(0), printed.to_owned()));
}

#[test]
fn a_reference_test_passes() {
    let (status, printed) = runtime_with("t_reference.lua", &["t_reference.lua"]);
    assert_eq!(status, Some(0), "{printed}");
}

#[test]
fn a_perf_baseline_is_compared() {
    let command = "perf idle.lua --ticks 5 --runs 2 --frames 0 --compare baseline.json";
    let (_, printed) = runtime_with("baseline.json", &Vec::from_iter(command.split(' ')));
    assert!(printed.contains("idle against the baseline"), "{printed}");
}

#[test]
fn a_json_report_is_read() {
    let (status, printed) = runtime_with("run.json", &["report", "run.json"]);
    assert_eq!(status, Some(1), "{printed}");
    assert!(printed.contains("suites/t_two.lua:2:17") && printed.ends_with("1 passed, 1 failed\n"));
}
