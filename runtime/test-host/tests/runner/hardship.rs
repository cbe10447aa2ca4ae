//! Files as editors save them, and disks and kills that cut a run short. No golden may be lost.

use std::process::Stdio;

use crate::support::{HOST, PASS, Project, Ran, Running, wait_for};

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// Runs the host after a shell command, such as `ulimit`.
fn run_after(project: &Project, shell: &str, arguments: &[&str]) -> Ran {
    let script = format!("{shell}; exec \"$0\" \"$@\"");
    Ran::of(project.program("sh").args(["-c", &script, HOST]).args(arguments))
}

#[test]
fn suites_scenes_and_goldens_work_with_a_bom_and_crlf() {
    let files = [
        ("suites/t_a.lua", "golden('text', scene('s'))\ngolden('table', { [[é\nb]] })\n"),
        ("scenes/s.rhai", "// café\n`é\nb`\n"),
        ("goldens/t_a/text.txt", "é\nb"),
        ("goldens/t_a/table.json", "[\n  \"é\\nb\"\n]\n"),
    ];
    let project = Project::new(&[]);
    files.iter().for_each(|(path, text)| project.write(path, as_windows_saves(text)));
    project.run(&[]).ends("2 passed, 0 failed");
}

#[test]
fn a_golden_that_an_editor_has_changed_fails_with_the_cause() {
    const SPACES: &str = "only white space at the ends of lines differs";
    let project = Project::new(&[("suites/t_a.lua", "golden('g', 'a\\nb')")]);
    let saved: [(&[u8], &str); 4] = [
        (b"a\nb\n", SPACES),
        (b"a \nb", SPACES),
        (b"a\rb", SPACES),
        (b"\xff\xfea\0\n\0b\0", "it is not UTF-8 text"),
    ];
    for (bytes, cause) in saved {
        project.write("goldens/t_a/g.txt", bytes);
        project.run(&[]).ends("0 passed, 1 failed").prints(cause);
    }
    project.write("goldens/t_a/g.txt", "a\n b");
    project.run(&[]).ends("0 passed, 1 failed").omits(SPACES);
}

#[test]
fn a_picture_is_not_saved_over_a_file_of_another_kind() {
    let project = Project::new(&[("suites/t_a.lua", PASS)]);
    let save = |path: &str| project.run(&["run", "-e", &format!("shot():save('{path}')")]);
    save("suites/t_a.lua").exits(1).complains("it is not a .png file");
    assert_eq!(project.read("suites/t_a.lua"), PASS);
    save("a.PNG").exits(0);
}

#[test]
fn the_verdict_stands_where_runs_cannot_be_written() {
    let project = Project::new(&[
        ("suites/t_a.lua", "golden('same', 'a') golden('other', 'b')"),
        ("goldens/t_a/same.txt", "a"),
        ("goldens/t_a/other.txt", "c"),
        // Unlike permissions, a file in the folder's place stops the superuser too.
        ("runs", ""),
    ]);
    project.run(&[]).ends("1 passed, 1 failed").prints("cannot write").omits("goldens accept");
    project.run(&["--update"]).ends("2 passed, 0 failed");
}

#[test]
fn a_write_that_fails_part_of_the_way_leaves_the_old_golden() {
    let project = Project::new(&[
        ("suites/t_a.lua", "golden('g', ('x'):rep(100000))"),
        ("goldens/t_a/g.txt", "old"),
    ]);
    project.run(&[]).exits(1);
    // A write past this cap fails as it does on a full disk.
    let cap = "ulimit -f 16";
    run_after(&project, cap, &["goldens", "accept"]).exits(2).complains("cannot write");
    run_after(&project, cap, &["--update"]).ends("0 passed, 1 failed").prints("cannot write");
    assert_eq!(project.read("goldens/t_a/g.txt"), "old");
    assert_eq!(std::fs::read_dir(project.path("goldens/t_a")).unwrap().count(), 1);
}

#[test]
fn a_kill_in_the_middle_of_an_update_leaves_each_golden_old_or_new() {
    let suite =
        "announce('pid') for n = 1, 40 do golden('g' .. n, ('new'):rep(100000)) end nap(60000)";
    let project = Project::new(&[("suites/t_a.lua", suite)]);
    let golden = |number| format!("goldens/t_a/g{number}.txt");
    (1..=40).for_each(|number| project.write(&golden(number), "old"));
    let _run = Running(project.command(&["--update"]).stdout(Stdio::null()).spawn().unwrap());
    wait_for("the first update", || (project.read(&golden(1)) != "old").then_some(()));
    Ran::of(project.program("kill").args(["-KILL", project.read("pid").trim()])).exits(0);
    let whole = ["old".to_owned(), "new".repeat(100_000)];
    assert!((1..=40).all(|number| whole.contains(&project.read(&golden(number)))));
}

#[test]
#[cfg(target_os = "linux")]
fn limits_are_named_before_a_memory_cap_bites() {
    for (code, limit) in [
        ("vars.code = 'run(vars.code)' run(vars.code)", "limit of 32"),
        ("local t = {} for _ = 1, 200 do t = { t } end check_eq('t', t, t)", "limit of 100"),
        ("shot { viewport = '100000x100000' }", "8192 pixels a side"),
        ("run((' '):rep(17 << 20))", "16 MiB"),
    ] {
        let project = Project::new(&[("suites/t_a.lua", code)]);
        run_after(&project, "ulimit -v 1000000", &[]).ends("0 passed, 1 failed").prints(limit);
    }
}
