//! `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{PASS, Project, Running};

#[test]
fn only_the_suites_that_loaded_a_changed_file_run_again() {
    let project = Project::new(&[
        ("suites/t_golden.lua", "golden('word', 'one')"),
        ("goldens/t_golden/word.txt", "one"),
        ("suites/t_import.rhai", "import \"rig\" as rig; check(\"ok\", rig::ok());"),
        ("suites/rig.rhai", "fn ok() { true }"),
        ("suites/t_require.lua", "check('ok', require('later'))"),
        ("suites/t_scene.lua", "check('ok', scene('lake'))"),
        ("scenes/lake.rhai", "true"),
        (
            "suites/t_writes.lua",
            "shot({ viewport = '2x2' }):save('a.png') check('ok', load_image('a.png').width == 2)",
        ),
    ]);
    let mut command = project.command(&["--watch"]);
    let mut running =
        Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stdout = BufReader::new(running.0.stdout.take().unwrap());
    std::thread::spawn(move || {
        stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    let round = || {
        let lines = std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(30)).unwrap());
        let verdicts = lines.take_while(|line| !line.contains(" passed, ")).filter_map(|line| {
            let (verdict, rest) = line.split_once(" suites/t_")?;
            ["PASS", "FAIL"]
                .contains(&verdict)
                .then(|| format!("{verdict} {}", rest.split('.').next().unwrap()))
        });
        verdicts.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(round(), "PASS golden, PASS import, FAIL require, PASS scene, PASS writes");
    for (file, text, expected) in [
        ("suites/later.lua", "return true", "PASS require"),
        ("suites/rig.rhai", "fn ok() { false }", "FAIL import"),
        ("scenes/lake.rhai", "false", "FAIL scene"),
        ("goldens/t_golden/word.txt", "three", "FAIL golden"),
        ("suites/t_new.lua", PASS, "PASS new"),
        ("suites/t_scene.lua", PASS, "PASS scene"),
    ] {
        project.write(file, text);
        assert_eq!(round(), expected, "after a change to {file}");
    }
}
