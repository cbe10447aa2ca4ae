//! Goldens from a run to the store, and the commands `compare` and `reftest`.

use std::fs;

use crate::support::{LANGUAGES, PASS, Project, Ran};

const PICTURE: &str = "golden(\"tank\", shot());\n";
const TEXT: &str = "golden(\"level\", dump());\n";

fn suite(ticks: u32) -> String {
    format!("{TEXT}ticks({ticks});\n{PICTURE}")
}

fn accepted(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.run(&["--update"]).exits(0);
    project
}

#[test]
fn a_run_writes_no_golden_and_accept_needs_no_second_run() {
    for language in LANGUAGES {
        let path = format!("suites/deep/t_a.{language}");
        let project = Project::new(&[(&path, &suite(3))]);
        project.run(&["goldens", "accept"]).exits(2).complains("run the suites first");
        project.run(&[]).ends("0 passed, 2 failed").prints("`test-host goldens accept`");
        assert!(!project.path("goldens").exists());
        project.write(&path, "this is not a script");
        project.run(&["goldens", "accept"]).exits(0).prints("accepted goldens/deep/t_a/tank.png");
        project.write(&path, suite(3));
        project.run(&[]).ends("2 passed, 0 failed");
    }
}

#[test]
fn a_failure_leaves_three_pictures_until_it_is_mended() {
    let project = accepted(&[("suites/t_a.lua", &suite(3))]);
    project.write("suites/t_a.lua", suite(5));
    project
        .run(&[])
        .ends("1 passed, 1 failed")
        .prints("2560 of 921600 pixels differ")
        .prints("within 1280x2 at (0, 715)");
    project.run(&["compare", "runs/t_a/tank.expected.png", "goldens/t_a/tank.png"]).exits(0);
    project.run(&["compare", "runs/t_a/tank.actual.png", "goldens/t_a/tank.png"]).exits(1);
    assert!(project.path("runs/t_a/tank.diff.png").exists());
    project.write("suites/t_a.lua", suite(3));
    project.run(&[]).exits(0);
    assert!(!project.path("runs/t_a/tank.actual.png").exists());
    project.run(&["goldens", "accept"]).exits(0).prints("0 goldens accepted");
}

#[test]
fn an_update_rewrites_and_lists_only_what_fails() {
    let project = accepted(&[("suites/t_a.lua", &suite(3))]);
    let as_on_windows = format!("\u{feff}{}", project.read("goldens/t_a/level.txt"));
    project.write("goldens/t_a/level.txt", &as_on_windows);
    project.write("suites/t_a.lua", suite(5));
    project
        .run(&["--update"])
        .exits(0)
        .prints("updated 1 golden")
        .prints("tank.png")
        .omits("level.txt");
    assert_eq!(project.read("goldens/t_a/level.txt"), as_on_windows);
    project.run(&[]).exits(0);
}

#[test]
fn results_downloaded_from_shards_are_accepted_together() {
    let files = [("suites/t_a.lua", PICTURE), ("suites/t_b.rhai", TEXT)];
    let home = Project::new(&files);
    fs::create_dir(home.path("download")).unwrap();
    for shard in ["1", "2"] {
        let machine = Project::new(&files);
        machine.run(&["--shard", &format!("{shard}/2")]).exits(1);
        fs::rename(machine.path("runs"), home.path(&format!("download/runs-{shard}"))).unwrap();
    }
    home.run(&["goldens", "accept", "download", "-k", "TANK"]).exits(0).prints("1 golden accepted");
    home.run(&[]).ends("1 passed, 1 failed");
    home.run(&["goldens", "accept", "download"]).exits(0);
    home.run(&[]).ends("2 passed, 0 failed");
}

#[test]
fn seeds_that_disagree_are_not_accepted() {
    let project = Project::new(&[("suites/t_a.lua", &format!("ticks(seed());\n{TEXT}"))]);
    project.run(&["--seeds", "1..2"]).exits(1);
    project
        .run(&["goldens", "accept"])
        .exits(2)
        .complains("two different results for `t_a/level.txt`");
    assert!(!project.path("goldens").exists());
}

#[test]
fn orphans_are_pruned_only_after_a_whole_clean_run() {
    let project = accepted(&[
        ("suites/t_a.lua", &suite(1)),
        ("suites/t_b.lua", TEXT),
        ("suites/t_gone.lua", TEXT),
    ]);
    fs::remove_file(project.path("suites/t_gone.lua")).unwrap();
    project.write("suites/t_a.lua", TEXT);
    project.write("goldens/t_a/README.md", "mine");
    let refuses = |why: &str| {
        project.run(&["goldens", "prune"]).exits(2).complains(why);
        assert!(
            project.path("goldens/t_a/tank.png").exists()
                && project.path("goldens/t_gone").exists()
        );
    };
    project.run(&["suites/t_a.lua"]).omits("orphan");
    refuses("it left out `suites/t_b.lua`");
    project.run(&["-k", "level"]).omits("orphan");
    refuses("filtered");
    for (ending, count) in [("skip('later')", "1 skipped"), ("error('broken')", "1 failed")] {
        project.write("suites/t_b.lua", format!("{PASS}{ending}\n{TEXT}"));
        project.run(&[]).prints("2 orphaned goldens").omits("goldens/t_b/");
        refuses(count);
    }
    project.write("suites/t_b.lua", TEXT);
    project.run(&[]).exits(0).prints("goldens/t_a/tank.png").prints("goldens/t_gone/level.txt");
    project.write("suites/t_a.lua", suite(1));
    refuses("`suites/t_a.lua` has changed since");
    project.write("suites/t_a.lua", TEXT);
    project.run(&["goldens", "prune"]).exits(0).prints("2 goldens deleted");
    assert!(
        !project.path("goldens/t_gone").exists() && project.path("goldens/t_a/README.md").exists()
    );
    project.run(&[]).ends("2 passed, 0 failed").omits("orphan");
}

#[test]
fn a_golden_of_a_script_that_did_not_run_is_no_orphan() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("suites/slow.lua", TEXT)]);
    project.run(&["suites/slow.lua", "--update"]).exits(0);
    project.run(&[]).exits(0).omits("orphan");
}

#[test]
fn two_suites_cannot_share_a_golden() {
    let project = accepted(&[("suites/t_a.lua", TEXT)]);
    let golden = project.read("goldens/t_a/level.txt");
    project.write("suites/t_a.rhai", TEXT);
    project
        .run(&[])
        .ends("2 passed, 1 failed")
        .prints("would share the golden `goldens/t_a/level.txt`");
    project.write("suites/t_a.rhai", format!("ticks(1);\n{TEXT}"));
    project.run(&["--update"]).exits(1);
    project.run(&["goldens", "accept"]).prints("0 goldens accepted");
    assert_eq!(project.read("goldens/t_a/level.txt"), golden);
}

#[test]
fn a_fixture_with_its_digest_gives_its_path() {
    let digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let check = format!("check_eq(\"path\", fixture(\"data/a b\", \"{digest}\"), \"data/a b\");");
    let project = Project::new(&[
        ("data/a b", "abc"),
        ("suites/t_a.lua", &check),
        ("suites/t_b.rhai", &check),
    ]);
    Ran::of(project.command(&["."]).current_dir(project.path("suites"))).ends("2 passed, 0 failed");
}

#[test]
fn compare_tells_a_difference_from_a_wrong_call() {
    let project = Project::new(&[("notes.png", "words")]);
    project.run(&["shot", "a.png", "--viewport", "40x30"]).exits(0);
    project.run(&["shot", "b.png", "--viewport", "40x30", "--ticks", "1"]).exits(0);
    project.run(&["compare", "a.png", "a.png"]).exits(0).prints("the images match");
    let differing = project.run(&["compare", "a.png", "b.png", "--diff", "out/d.png"]);
    differing.exits(1).prints("40 of 1200 pixels differ").prints("--tolerance channel=200 or");
    project.run(&["run", "-e", "load_image('out/d.png'):pixel(0, 29).r"]).prints("255");
    project.run(&["compare", "a.png", "b.png", "--tolerance", "channel=200"]).exits(0);
    for (arguments, complaint) in [
        (&["a.png", "none.png"][..], "cannot read `none.png`"),
        (&["a.png", "notes.png"], "not a PNG, JPEG or WebP"),
        (&["a.png", "out"], "an image with a folder"),
        (&["a.png", "b.png", "--diff", "./b.png"], "one of the images to compare"),
        (&["a.png", "b.png", "--tolerance", "chanel=2"], "did you mean `channel`"),
        (&["a.png", "b.png", "--fps", "60"], "are for two folders"),
    ] {
        project.run(&[&["compare"], arguments].concat()).exits(2).complains(complaint);
    }
}

#[test]
fn a_reference_test_runs_with_nothing_beside_it() {
    let lua = "\u{feff}-- ]] ]=] \"# \"## \\ ${x} é\r\nscene('inner') ticks(require('lib.count') + random(1, 9))\r\n\
        function later() ticks(load_image('size.png').width) end -- ]";
    let project = Project::new(&[
        ("scenes/my tank.lua", lua),
        ("scenes/inner.rhai", "ticks(seed());"),
        ("scenes/lib/count.lua", "return 2"),
    ]);
    project.run(&["shot", "size.png", "--viewport", "3x1"]).exits(0);
    for language in LANGUAGES {
        let (name, elsewhere) = (format!("t_ref.{language}"), Project::new(&[]));
        let scene =
            ["--setup", "scenes/my tank.lua", "-e", "later() -- \"", "--seed", "4", "--ticks", "1"];
        let picture = [
            "--viewport",
            "9x40",
            "--tint",
            "green",
            "--camera",
            "-1,2.5",
            "--tolerance",
            "channel=1",
        ];
        project.run(&[&["reftest", &name], &scene[..], &picture].concat()).exits(0);
        let text = project.read(&name);
        elsewhere.write(&name, text.replace('\n', "\r\n"));
        elsewhere.run(&[&name, "--seed", "77"]).ends("1 passed, 0 failed");
        elsewhere.write(&name, text.replace("return 2", "return 3"));
        elsewhere
            .run(&[&name, "--update"])
            .ends("0 passed, 1 failed")
            .prints("9 of 360 pixels differ");
    }
}

#[test]
fn reftest_replaces_only_its_own_and_writes_only_what_passes() {
    let project = Project::new(&[("t_mine.lua", PASS), ("rows.txt", "5")]);
    project.run(&["reftest", "t_mine.lua"]).exits(2).complains("`reftest` did not write it");
    assert_eq!(project.read("t_mine.lua"), PASS);
    project.run(&["reftest", "t_new.lua", "--viewport", "8x8"]).exits(0);
    project.run(&["reftest", "t_new.lua", "--viewport", "9x9"]).exits(0);
    let wavering =
        "ticks(io.open('rows.txt'):read('n')) io.open('rows.txt', 'w'):write('6'):close()";
    project
        .run(&["reftest", "t_new.lua", "-e", wavering])
        .exits(1)
        .complains("the same picture by itself");
    project
        .run(&["reftest", "t_new.lua", "-e", "tiks(1)"])
        .exits(1)
        .complains("did you mean `ticks`");
    assert!(project.read("t_new.lua").contains("9x9"));
}
