//! `record`, and `compare` of folders. The world fills one row of the picture in each tick of 20 ms.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, Ran};

const FOLDER: &str = "runs/record/rise/8x40";
const RECORD: [&str; 4] = ["record", "--viewport", "8x40", "--no-video"];

fn scenario(name: &str, setup: &str, action: &str) -> String {
    format!(
        "scenario({name:?}, function() {setup}\n probe('level', level)\n\
         action(function() {action} end)\n check('it rose', level() > 1) end)\n"
    )
}

fn recorded(action: &str) -> Project {
    let project = Project::new(&[("suites/t_a.lua", &scenario("rise", "", action))]);
    project.run(&RECORD).ends("1 passed, 0 failed").prints(FOLDER);
    project
}

fn json_of(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(&format!("{FOLDER}/{file}"))).unwrap()
}

fn has(project: &Project, file: &str) -> bool {
    project.path(&format!("{FOLDER}/{file}")).exists()
}

#[test]
fn a_frame_shows_the_last_tick_before_its_time_and_the_last_frame_the_end() {
    let project = recorded("ticks(7)");
    let frames = json_of(&project, "frames/frames.json")["frames"].take();
    assert_eq!(frames[0], json!({ "file": "frame-000001.png", "timeMs": 0.0 }));
    assert_eq!(frames.as_array().unwrap().len(), 6);
    for (frame, ticks) in (1..).zip(["0", "1", "3", "5", "6", "7"]) {
        project.run(&["shot", "want.png", "--viewport", "8x40", "--ticks", ticks]).exits(0);
        project
            .run(&["compare", &format!("{FOLDER}/frames/frame-{frame:06}.png"), "want.png"])
            .exits(0);
    }
}

#[test]
fn what_cannot_be_measured_is_null() {
    let project = recorded("ticks(7)");
    let summary = json_of(&project, "summary.json");
    let measured = &summary["measurements"];
    assert_eq!(measured["latency"], json!({ "picture": null, "probes": { "level": null } }));
    assert_eq!([measured.get("distance"), measured.get("speed")], [Some(&Value::Null); 2]);
    assert!(measured["drawMs"]["max"].as_f64() >= measured["drawMs"]["median"].as_f64());
    assert_eq!(summary["firstState"]["fields"], json!({ "level": 0 }));
    assert_eq!(summary["lastState"]["probes"], json!({ "level": 7 }));
    assert_eq!(summary["stripFrames"][5]["file"], "frame-000006.png");
}

#[test]
fn a_host_with_no_snapshots_still_has_a_picture_latency() {
    let project =
        Project::new(&[("suites/t_a.lua", &scenario("rise", "", "ticks(2) hold('wave', 2)"))]);
    Ran::of(project.command(&RECORD).env("TEST_HOST_INPUT", "1")).exits(0);
    let latency = json_of(&project, "summary.json")["measurements"]["latency"].take();
    assert_eq!(latency["picture"], json!({ "ticks": 1, "ms": 20.0 }));
    let held = |tick: &Value| tick["input"]["down"] == json!(["wave"]);
    let ticks = json_of(&project, "telemetry.json")["ticks"].take();
    assert_eq!(
        ticks.as_array().unwrap().iter().map(held).collect::<Vec<_>>(),
        [false, false, true, true]
    );
}

#[test]
fn a_normal_run_films_nothing() {
    let project = Project::new(&[("suites/t_a.lua", &scenario("rise", "", "ticks(2)"))]);
    project.run(&[]).ends("1 passed, 0 failed");
    assert!(!project.path("runs/record").exists());
}

#[test]
fn however_a_scenario_fails_no_passing_summary_is_left() {
    for (setup, action, message) in [
        ("", "ticks(1)", "it rose"),
        ("error('early')", "", "early"),
        ("plant('panic')", "ticks(2)", "the planted panic"),
        ("plant('abort')", "ticks(2)", "the simulation's process"),
    ] {
        let project = recorded("ticks(7)");
        project.write("suites/t_a.lua", scenario("rise", setup, action));
        project.run(&RECORD).exits(1);
        assert!(
            json_of(&project, "error.json")["failures"][0]["message"]
                .as_str()
                .unwrap()
                .contains(message)
        );
        assert!(!has(&project, "summary.json") && !has(&project, "frames/frame-000006.png"));
        project.run(&["compare", FOLDER, FOLDER]).exits(2).complains("its scenario failed");
    }
}

#[test]
fn a_suite_that_ends_before_a_scenario_leaves_it_no_passing_summary() {
    let (rise, other) = (scenario("rise", "", "ticks(2)"), scenario("other", "", "ticks(2)"));
    for fault in ["error('early')", "if then", &scenario("first", "plant('panic')", "ticks(2)")] {
        let project = recorded("ticks(7)");
        project.write("suites/t_b.lua", format!("{fault}\n{other}"));
        project.run(&["record", "--suites", "suites/t_b.lua", "--viewport", "8x40"]).exits(1);
        project.write("suites/t_a.lua", format!("{fault}\n{rise}"));
        project.run(&["record", "--viewport", "8x8", "--no-video"]).exits(1);
        assert!(has(&project, "summary.json"), "another suite or size is not this recording");
        let mut from_within = project.command(&[&RECORD[..], &["--suites", "t_a.lua"]].concat());
        Ran::of(from_within.current_dir(project.path("suites"))).exits(1);
        assert!(has(&project, "error.json") && !has(&project, "summary.json"), "{fault}");
    }
}

#[test]
fn a_skipped_scenario_and_a_strangers_file_leave_the_recording_alone() {
    let project = recorded("ticks(7)");
    project.write("suites/t_a.lua", scenario("rise", "skip('later')", ""));
    project.run(&RECORD).ends("0 passed, 0 failed, 1 skipped");
    project.write("suites/t_a.lua", scenario("rise", "", "ticks(2)"));
    project.write(&format!("{FOLDER}/notes.txt"), "mine");
    project.run(&RECORD).exits(1).prints("8x40/notes.txt` is not part of a recording");
    assert!(has(&project, "notes.txt") && json_of(&project, "summary.json")["ticks"] == 7);
}

#[cfg(unix)]
#[test]
fn a_second_recording_is_refused_and_ctrl_c_leaves_the_previous_one_whole() {
    use crate::support::{Running, wait_for};

    let project = recorded("ticks(7)");
    project.write("suites/t_a.lua", scenario("rise", "", "ticks(20) nap(60000)"));
    let mut first =
        Running(project.command(&RECORD).stdout(std::process::Stdio::null()).spawn().unwrap());
    wait_for("filming", || {
        project.path("runs/record/rise/.8x40.draft/frames/frame-000009.png").metadata().ok()
    });
    project.run(&RECORD).exits(1).prints("another recording is being made there");
    Ran::of(project.program("kill").args(["-INT", &first.0.id().to_string()])).exits(0);
    assert_eq!(first.0.wait().unwrap().code(), Some(130));
    assert!(
        json_of(&project, "summary.json")["ticks"] == 7
            && !has(&project, "frames/frame-000007.png")
    );
    project.run(&["compare", FOLDER, FOLDER]).exits(0);
}

#[test]
fn names_choose_scenarios_and_must_be_known_and_distinct() {
    let computed = scenario("x", "", "ticks(2)").replace("\"x\"", "'a/' .. '<b>'");
    let project =
        Project::new(&[("suites/t_a.lua", &(scenario("rise", "", "ticks(2)") + &computed))]);
    project.run(&["record", "rize"]).exits(2).complains("did you mean `rise`?");
    project
        .run(&["record", "a/<b>", "--no-video", "--html", "page.html"])
        .exits(0)
        .prints("852x393");
    assert!(!project.path("runs/record/rise").exists());
    let page = project.read("page.html");
    assert_eq!(
        ["class=\"strip\"", "class=\"animation\""].map(|role| page.matches(role).count()),
        [2, 2]
    );
    assert!(page.contains("a/&lt;b&gt;") && !page.contains("a/<b>"));
    project.write("suites/t_b.lua", scenario("rise", "", "ticks(3)"));
    project.run(&RECORD).ends("2 passed, 1 failed").prints("two scenarios would be filmed into");
    let kept = json_of(&project, "summary.json");
    assert_eq!([&kept["suite"], &kept["ticks"]], [&json!("suites/t_a.lua"), &json!(2)]);
    Project::new(&[("suites/t_a.lua", "")])
        .run(&RECORD)
        .exits(2)
        .complains("no suite has a scenario");
}

#[test]
fn the_video_has_every_frame_at_30_a_second_and_is_optional() {
    let project = Project::new(&[("suites/t_a.lua", &scenario("rise", "", "ticks(50)"))]);
    project.run(&RECORD[..3]).exits(0);
    let mut probe = project.program("ffprobe");
    probe.args(
        "-v error -count_frames -show_entries stream=r_frame_rate,nb_read_frames -of csv"
            .split(' '),
    );
    Ran::of(probe.arg(format!("{FOLDER}/video.webm"))).exits(0).prints("stream,30/1,31");
    Ran::of(project.command(&RECORD[..3]).env("PATH", project.path("suites")))
        .exits(0)
        .prints("ffmpeg is not installed");
    assert!(!has(&project, "video.webm") && has(&project, "animation.png"));
}

/// A recording, and its frames as another program's footage that starts two frames earlier.
fn with_footage() -> Project {
    let project = recorded("ticks(20)");
    fs::create_dir(project.path("footage")).unwrap();
    for number in 1..=15_u32 {
        let frame = format!("{FOLDER}/frames/frame-{:06}.png", number.saturating_sub(2).max(1));
        fs::copy(project.path(&frame), project.path(&format!("footage/{number}.png"))).unwrap();
    }
    project
}

#[test]
fn footage_is_paired_by_time_and_scored_unless_asked_not_to() {
    let project = with_footage();
    let compare = |more: &[&str]| project.run(&[&["compare", FOLDER, "footage"], more].concat());
    compare(&["--offset-ms", "67"])
        .exits(0)
        .prints("paired 13 frames by time, at most 0.3 ms apart");
    compare(&[])
        .exits(1)
        .prints("frame-000002.png against 2.png")
        .prints("differ in 12 of 13 pairs");
    compare(&["--no-score"]).exits(0);
    compare(&["--fps", "60", "--out", "out"]).exits(2).complains("does not cover the action");
    assert!(!project.path("out").exists());
}

#[test]
fn reference_pixels_go_only_where_git_ignores_them_and_replace_nothing() {
    let (project, outside) = (with_footage(), Project::new(&[]));
    let write =
        |out: &str| project.run(&["compare", FOLDER, "footage", "--no-score", "--out", out]);
    write("runs/side").exits(2).complains("git does not ignore it");
    Ran::of(project.program("git").args(["init", "-q"])).exits(0);
    project.write(".gitignore", "/runs/\n");
    write("runs/../side").exits(2).complains("git does not ignore it");
    assert!(!project.path("side").exists());
    write(outside.path("side").to_str().unwrap()).exits(0);
    write("runs/side").exits(0);
    let alignment: Value = serde_json::from_str(&project.read("runs/side/alignment.json")).unwrap();
    assert_eq!(alignment["pairs"][9]["reference"], json!({ "file": "10.png", "timeMs": 300.0 }));
    assert_eq!(alignment["passed"], Value::Null);
    project.write("runs/side/comparison.png", "mine");
    write("runs/side").exits(2).complains("exists already");
    assert_eq!(project.read("runs/side/comparison.png"), "mine");
}
