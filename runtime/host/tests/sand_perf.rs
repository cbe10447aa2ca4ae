//! `runtime perf` on the sand world.

use std::process::Command;

use serde_json::{Value, json};

/// The printed table and the recorded figures, from an empty folder.
fn perf(arguments: &[&str]) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_runtime"))
        .args(["perf", "--runs=2", "--ticks=3", "--warmup=0", "--frames=1", "--viewport=32x32"])
        .args(["--json", "perf.json"])
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let json = std::fs::read_to_string(folder.path().join("perf.json")).unwrap();
    (String::from_utf8(output.stdout).unwrap(), serde_json::from_str(&json).unwrap())
}

fn names(list: &Value, wanted: impl Fn(&Value) -> bool) -> Vec<&str> {
    let items = list.as_array().unwrap().iter().filter(|item| wanted(item));
    items.map(|item| item["name"].as_str().unwrap()).collect()
}

fn not_run(work: &Value) -> Vec<&str> {
    names(&work["parts"], |part| part["time"].is_null())
}

#[test]
fn the_five_scenes_work_in_any_folder_and_idle_phases_are_not_run() {
    let (table, profile) = perf(&["--gpu=cpu", "--looks=pixel", "--zoom=2"]);
    let scenes = &profile["scenes"];
    assert_eq!(names(scenes, |_| true), ["settled", "avalanche", "dam", "heat", "factory"]);
    assert_eq!(not_run(&scenes[0]["tick"]), ["machines", "cells", "liquids"]);
    assert_eq!(scenes[0]["gauges"], json!([{ "name": "awake chunks", "mean": 0.0, "max": 0.0 }]));
    assert!(!not_run(&scenes[4]["tick"]).contains(&"machines"));

    let frames = &scenes[1]["frames"];
    assert_eq!(names(frames, |_| true), ["pixel, zoom 2, light on", "pixel, zoom 2, light off"]);
    assert_eq!(not_run(&frames[0]), ["upload", "read back"]);
    assert_eq!(not_run(&frames[1]), ["upload", "light", "read back"]);
    assert!(table.contains("CPU (software rendering)") && table.contains("not run"), "{table}");
}

#[test]
fn a_software_adapter_runs_every_stage_and_is_labelled() {
    let (table, profile) = perf(&["factory", "--gpu=soft"]);
    let frames = &profile["scenes"][0]["frames"];
    assert_eq!(names(frames, |_| true).len(), 8);
    assert_eq!(not_run(&frames[0]), [""; 0]);
    assert_eq!(profile["adapter"]["software"], true);
    assert!(table.contains("(software rendering)") && !table.contains("adapter  CPU"), "{table}");
}
