//! Filming the sand world: what a recording measures, and that it repeats exactly.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// Sand falls all the while, so the picture changes in every tick whatever the input does.
const SUITE: &str = r#"
before_each(function()
  rect(10, 0, 30, 30, SAND)
  bot.x, bot.y = 40, 50
end)
scenario("far", function()
  action(function() ticks(5) hold("right", 100) ticks(20) end, { zoom = 2 })
  check("it flew", bot.x > 130)
end)
scenario("idle", function()
  action(function() hold("undo", 10) end)
  check("the sand fell", at(20, 0) == AIR)
end)
"#;

fn run(project: &Path, arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_runtime"));
    command.current_dir(project).args(arguments.split(' ')).env("RUNTIME_GPU", "cpu");
    let output = command.output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stdout));
}

fn recorded(arguments: &str) -> tempfile::TempDir {
    let project = tempfile::tempdir().unwrap();
    fs::create_dir(project.path().join("suites")).unwrap();
    fs::write(project.path().join("suites/t_a.lua"), SUITE).unwrap();
    run(project.path(), &format!("record --viewport 160x96 --no-video {arguments}"));
    project
}

fn read(project: &tempfile::TempDir, scenario: &str, file: &str) -> Vec<u8> {
    fs::read(project.path().join(format!("runs/record/{scenario}/160x96/{file}"))).unwrap()
}

#[test]
fn only_what_the_input_caused_counts_as_a_response() {
    let project = recorded("--threads 1");
    let measured = |scenario| {
        let mut summary: Value =
            serde_json::from_slice(&read(&project, scenario, "summary.json")).unwrap();
        summary["measurements"].take()
    };
    let (far, idle) = (measured("far"), measured("idle"));
    assert_eq!(idle["latency"]["picture"], Value::Null);
    assert!((1..=3).contains(&far["latency"]["picture"]["ticks"].as_u64().unwrap()));
    assert_eq!((&far["heldMs"], &idle["distance"]), (&json!(1600.0), &json!(0.0)));
    let (distance, speed) = (far["distance"].as_f64().unwrap(), far["speed"].as_f64().unwrap());
    assert!((97.0..=100.0).contains(&distance) && (speed - distance / 1.6).abs() < 1e-9);
}

#[test]
fn the_camera_trails_the_player_by_an_eighth_of_the_picture() {
    let project = recorded("far");
    let summary: Value = serde_json::from_slice(&read(&project, "far", "summary.json")).unwrap();
    let player = &summary["lastState"]["player"];
    let camera = format!("{},{}", player["x"].as_f64().unwrap() - 10.0, player["y"]);
    let scene = "rect(10,0,30,30,SAND)bot.x,bot.y=40,50;ticks(5)hold('right',100)ticks(20)";
    run(
        project.path(),
        &format!("shot want.png --viewport 160x96 --zoom 2 --camera {camera} -e {scene}"),
    );
    run(project.path(), "compare want.png runs/record/far/160x96/frames/frame-000061.png");
}

#[test]
fn recording_again_gives_the_same_bytes_on_any_number_of_threads() {
    let (first, second) = (recorded("far --threads 1"), recorded("far --threads 3"));
    let frames = (1..=61).map(|frame| format!("frames/frame-{frame:06}.png"));
    for file in frames.chain(["strip.png", "animation.png", "telemetry.json"].map(String::from)) {
        assert!(read(&first, "far", &file) == read(&second, "far", &file), "{file}");
    }
}
