//! Splitting a run, and merging it again.

use crate::support::{FAIL, PASS, Project, records};

fn sharded(arguments: &[&str]) -> Project {
    let project = Project::new(&[
        ("suites/t_a.lua", PASS),
        ("suites/t_b.rhai", "print(\"hi\"); check(\"even\", seed() % 2 == 0);"),
        ("suites/t_c.lua", "skip('later')"),
        ("suites/t_d.lua", "check('not three', seed() ~= 3)"),
        ("suites/deep/t_e.rhai", PASS),
    ]);
    for index in 1..=3 {
        let (shard, file) = (format!("{index}/3"), format!("{index}.json"));
        project.run(&[arguments, &["--shard", &shard, "--json", &file]].concat());
    }
    project
}

#[test]
fn three_shards_merged_equal_one_whole_run() {
    for arguments in [&[][..], &["--seed", "3"], &["--seeds", "0..3"], &["-k", "even"]] {
        let project = sharded(arguments);
        let files = ["--json", "whole.json", "--junit", "whole.xml"];
        let whole = project.run(&[arguments, &files].concat());
        let merged = project.run(&[
            "report", "3.json", "1.json", "2.json", "--json", "all.json", "--junit", "all.xml",
        ]);
        assert_eq!((merged.status, merged.stdout), (whole.status, whole.stdout));
        assert_eq!(records(&project.read("all.json")), records(&project.read("whole.json")));
        let untimed = |file| {
            let xml = project.read(file);
            xml.split(' ').filter(|word| !word.starts_with("time=")).collect::<String>()
        };
        assert_eq!(untimed("all.xml"), untimed("whole.xml"));
    }
}

#[test]
fn shards_lose_and_double_nothing() {
    let project = sharded(&["--list"]);
    let list = |shard: &str| project.run(&["--list", "--seeds", "1..3", "--shard", shard]).stdout;
    let sorted = |text: String| {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    for count in [2, 7, 16] {
        let parts = (1..=count).map(|index| list(&format!("{index}/{count}")));
        assert_eq!(sorted(parts.collect()), sorted(list("1/1")));
    }
}

#[test]
fn a_missing_or_doubled_shard_fails_the_merge() {
    let project = sharded(&[]);
    project.run(&["report", "1.json", "2.json", "3.json"]).ends("4 passed, 0 failed, 1 skipped");
    project
        .run(&["report", "1.json", "3.json", "--junit", "all.xml"])
        .exits(1)
        .prints("shard 2/3 is missing")
        .omits("interrupted");
    assert!(project.read("all.xml").contains("shard 2/3 is missing"));
    project
        .run(&["report", "1.json", "2.json", "3.json", "1.json"])
        .exits(1)
        .prints("repeats shard 1/3");
    project.write("suites/t_new.lua", PASS);
    project.run(&["--shard", "2/3", "--json", "2.json"]);
    project.run(&["report", "1.json", "2.json", "3.json"]).exits(1).prints("different runs");
}

#[test]
fn a_shard_cut_off_anywhere_fails_the_merge() {
    let project = sharded(&[]);
    let whole = project.read("2.json");
    let line_ends = whole.trim_end().match_indices('\n').map(|(at, _)| at + 1);
    for length in line_ends.chain((0..whole.len() - 1).step_by(53)) {
        project.write("2.json", &whole[..length]);
        project
            .run(&["report", "1.json", "2.json", "3.json"])
            .exits(1)
            .prints("`2.json` is cut off");
    }
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    project.write("2.json", [&lines[..1], &lines[2..]].concat().concat());
    project.run(&["report", "1.json", "2.json", "3.json"]).exits(1).prints("does not add up");
}

#[test]
fn files_are_read_as_people_save_and_join_them() {
    let project = sharded(&[]);
    let joined = ["1.json", "2.json", "3.json"].map(|file| project.read(file)).concat();
    project.write("all.json", format!("\u{feff}{}\n", joined.replace('\n', "\r\n")));
    project.run(&["report", "all.json"]).ends("4 passed, 0 failed, 1 skipped");
    project.write("new.json", joined.replace("\"version\":1", "\"version\":2"));
    project.run(&["report", "new.json"]).exits(2).complains("version 2");
    project.run(&["report", "suites/t_a.lua"]).exits(2).complains("line 1");
    project.run(&["report", "nowhere.json"]).exits(2).complains("nowhere.json");
    project.run(&["report", "--html", "1.json", "2.json"]).exits(2);
}

#[test]
fn separate_runs_add_up() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("suites/t_b.lua", FAIL)]);
    project.run(&["suites/t_a.lua", "--json", "a.json"]);
    project.run(&["suites/t_b.lua", "--json", "b.json"]);
    project.run(&["report", "a.json", "b.json"]).ends("1 passed, 1 failed");
}

#[test]
fn a_shard_with_nothing_to_do_says_so_and_still_merges() {
    let project = Project::new(&[("suites/t_a.lua", PASS)]);
    project.run(&["--shard", "1/2", "--json", "1.json"]).exits(0);
    project.run(&["--shard", "2/2", "--json", "2.json"]).exits(2).complains("shard 2/2");
    project.run(&["report", "1.json", "2.json"]).ends("1 passed, 0 failed");
}
