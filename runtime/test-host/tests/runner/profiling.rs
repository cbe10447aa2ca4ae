//! The `perf` command. No test here depends on how fast the machine is.

use serde_json::{Value, json};

use crate::support::{Project, Ran};

const QUICK: [&str; 7] = ["perf", "--ticks", "60", "--runs", "2", "--viewport", "16x16"];

fn project() -> Project {
    Project::new(&[
        ("scenes/low.lua", "ticks(1)"),
        ("scenes/high.rhai", "ticks(random(50, 5000));"),
    ])
}

fn perf(project: &Project, more: &[&str]) -> Ran {
    project.run(&[&QUICK, more].concat())
}

fn recorded(project: &Project, more: &[&str]) -> Value {
    perf(project, &[more, &["--json", "base.json"]].concat()).exits(0);
    serde_json::from_str(&project.read("base.json")).unwrap()
}

/// Gives every timing these fields.
fn set_times(value: &mut Value, fields: &[(&str, f64)]) {
    match value {
        Value::Object(timing) if timing.contains_key("p50") => {
            timing.extend(fields.iter().map(|(name, ms)| ((*name).to_owned(), json!(ms))));
        }
        Value::Object(inner) => inner.values_mut().for_each(|it| set_times(it, fields)),
        Value::Array(items) => items.iter_mut().for_each(|it| set_times(it, fields)),
        _ => {}
    }
}

#[test]
fn with_no_scene_named_it_times_the_projects_or_else_the_default_world() {
    let profile = recorded(&project(), &[]);
    assert_eq!((&profile["format"], &profile["version"]), (&json!("tickwright-perf"), &json!(1)));
    let [high, low] = &profile["scenes"].as_array().unwrap()[..] else { panic!("{profile}") };
    assert_eq!((&high["name"], &low["name"]), (&json!("high"), &json!("low")));
    assert_ne!(high["hash"], low["hash"]);
    assert_eq!(low["tick"]["time"]["samples"], 120);
    assert_eq!(low["frames"][1]["name"], "zoom 4");
    assert_eq!(low["frames"][1]["time"]["samples"], 6);
    assert_eq!(low["frames"][1]["parts"][0]["name"], "encode");
    perf(&Project::new(&[]), &[]).exits(0).prints("default  hash").prints("p99").omits("\x1b");
}

#[test]
fn each_run_builds_the_same_world_and_prints_once() {
    let project = project();
    project.write("other/talk.lua", "print('built') ticks(random(1, 5000))");
    let ran = perf(&project, &["other/talk.lua"]).exits(0).omits("different worlds");
    assert_eq!(ran.stdout.matches("built").count(), 1);
}

#[test]
fn frames_that_were_not_drawn_are_not_run() {
    let ran = perf(&project(), &["low", "--frames", "0"]).exits(0);
    assert!(ran.stdout.contains("frames  not run"), "{}", ran.stdout);
}

#[test]
fn only_a_change_past_the_noise_is_a_regression() {
    let project = project();
    // Frames this large take far longer than the least noise.
    let arguments = ["low", "--viewport", "512x512", "--zooms", "fit", "--frames", "9"];
    let baseline = recorded(&project, &arguments);
    let compare = |fields: &[(&str, f64)]| {
        let mut changed = baseline.clone();
        set_times(&mut changed, fields);
        project.write("base.json", changed.to_string());
        perf(&project, &[&arguments[..], &["--compare", "base.json"]].concat())
    };
    compare(&[("p50", 1e5), ("p95", 1e5)]).exits(0).prints("0 slower").prints("faster\n");
    compare(&[("p50", 1e-6), ("p50_noise", 1e5), ("p95_noise", 1e5)])
        .exits(0)
        .prints("within noise");
    // The negative noise cancels whatever a busy machine adds.
    compare(&[("p50", 1e-6), ("p50_noise", -1e5)])
        .exits(1)
        .prints("REGRESSION")
        .prints("slower: low: zoom fit");
}

#[test]
fn a_baseline_of_other_work_is_refused_and_kept() {
    let project = project();
    let mut baseline = recorded(&project, &["low"]);
    let before = project.read("base.json");
    let compare = |more: &[&str]| {
        perf(&project, &[more, &["--compare", "base.json", "--json", "base.json"]].concat())
            .exits(2)
    };
    compare(&["high"]).complains("scenes: low there, high here");
    compare(&["low", "--ticks", "7"]).complains("--ticks: 60 there, 7 here");
    compare(&["low", "--viewport", "8x8"]).complains("viewport 8x8 here");
    compare(&["low", "--zooms", "2"]).complains("zoom 2 here");
    compare(&["low", "--seed", "1"]).complains("--seed");
    project.write("scenes/low.lua", "ticks(2)");
    compare(&["low"]).complains("`low` builds another world");
    assert_eq!(project.read("base.json"), before);

    baseline["version"] = json!(2);
    project.write("base.json", baseline.to_string());
    compare(&["low"]).complains("it has version 2");
    project.write("base.json", "[]");
    compare(&["low"]).complains("not written by `perf --json`");
    project.write("base.json", &before[..99]);
    compare(&["low"]).complains("cannot read `base.json`");
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let project = project();
    perf(&project, &["lwo"]).exits(2).complains("did you mean `low`?");
    perf(&project, &["low", "scenes/low.lua"]).exits(2).complains("two scenes");
    perf(&project, &["--looks", "pixel"]).exits(2).complains("shot option `look`");
    perf(&project, &["--zooms", "0"]).exits(2).complains("above zero");
    perf(&project, &["--json", "scenes/low.lua"]).exits(2).complains("a script's name");
    assert_eq!(project.read("scenes/low.lua"), "ticks(1)");
}

#[test]
fn a_scene_that_fails_gives_no_figures() {
    let project = project();
    for (code, word) in [
        ("tikcs(1)", "bad.lua:1:1"),
        ("check('a', false)", "a check failed"),
        ("plant('panic')", "panicked"),
    ] {
        project.write("scenes/bad.lua", code);
        perf(&project, &["bad", "--json", "out.json"]).exits(1).complains(word);
        assert!(!project.path("out.json").exists());
    }
}
