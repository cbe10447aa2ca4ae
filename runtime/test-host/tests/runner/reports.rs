//! JSON, JUnit, annotations and transcripts.

use serde_json::json;

use crate::support::{FAIL, PASS, Project, Ran, records};

/// Every sort of ending, with names and output that would break each format.
fn awkward() -> Project {
    let nasty = r#"local name = "<a href='x'>&\"]]> 100%, a::b\n\0\27[31m\u{FFFF}"
print(name .. "\n::error::forged\n##[error]forged \xff")
check(name, 1 > 2)
test("left out", function() skip(name) end)"#;
    Project::new(&[
        ("suites/t_a,&.lua", nasty),
        ("suites/t_crash.rhai", "plant(\"abort\"); ticks(1);"),
        ("suites/t_ok.rhai", PASS),
        ("suites/t_slow.lua", "while true do end"),
    ])
}

#[test]
fn json_has_the_documented_shape() {
    let project = Project::new(&[("suites/t_a.lua", &format!("print('hi') ticks(2)\n{FAIL}"))]);
    let ran =
        project.run(&["--format", "json", "--json", "run.json", "--color", "always"]).exits(1);
    assert_eq!(ran.stdout, project.read("run.json"));
    let manual = include_str!("../../../../docs/reports.md");
    let example = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let example = serde_json::Deserializer::from_str(example).into_iter::<serde_json::Value>();
    let example: String = example.map(|record| format!("{}\n", record.unwrap())).collect();
    let mut found = records(&ran.stdout);
    found[0]["program"] = json!("runtime");
    found[1]["failures"][0]["repeat"] = json!("runtime suites/t_a.lua");
    assert_eq!(found, records(&example), "{}", ran.stdout);
}

#[test]
fn junit_is_valid_and_whole_after_a_crash_and_a_timeout() {
    let project = awkward();
    project
        .run(&["--junit", "out/junit.xml", "--timeout", "0.5"])
        .ends("1 passed, 3 failed, 1 skipped");
    let xml = project.read("out/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let totals = ["tests", "failures", "errors", "skipped"]
        .map(|it| document.root_element().attribute(it).unwrap());
    assert_eq!(totals, ["5", "1", "2", "1"]);
    assert_eq!(
        ["testcase", "failure", "error", "skipped"].map(|tag| all(tag).count()),
        [5, 1, 2, 1]
    );
    let kinds: Vec<_> = all("error").map(|node| node.attribute("type").unwrap()).collect();
    assert_eq!(kinds, ["crash", "timeout"]);
    let failure = all("failure").next().unwrap();
    let name = failure.parent().unwrap().attribute("name").unwrap();
    assert_eq!(name, "<a href='x'>&\"]]> 100%, a::b\n␀␛[31m\u{fffd}");
    assert!(failure.text().unwrap().contains("suites/t_a,&.lua:3:13"));
    assert!(all("system-out").any(|node| node.text().unwrap().contains("forged")));
}

#[test]
fn a_report_that_cannot_be_written_is_an_error_and_spares_the_others() {
    let project = Project::new(&[("suites/t_a.lua", PASS), ("file", "")]);
    project
        .run(&["--junit", "file/a.xml", "--html", "a.html"])
        .exits(2)
        .complains("file/a.xml")
        .prints("1 passed");
    assert!(project.path("a.html").exists());
}

#[test]
fn github_gets_annotations_on_the_real_line_and_no_forged_ones() {
    let project = awkward();
    let mut command = project.command(&["t_a,&.lua"]);
    command.current_dir(project.path("suites")).env("GITHUB_ACTIONS", "true");
    let ran = Ran::of(command.env("GITHUB_WORKSPACE", project.path("")))
        .ends("0 passed, 1 failed, 1 skipped");
    // What the runner obeys: commands outside a stretch that `stop-commands` opens.
    let mut resume = None;
    let mut obeyed = Vec::new();
    for line in ran.stdout.lines() {
        match (&resume, line.strip_prefix("::stop-commands::")) {
            (Some(token), _) if line == token => resume = None,
            (Some(_), _) => {}
            (None, Some(token)) => resume = Some(format!("::{token}::")),
            (None, None) if line.contains("::") || line.contains("##[") => obeyed.push(line),
            (None, None) => {}
        }
    }
    let start = "::error file=suites/t_a%2C&.lua,line=3,col=13,endColumn=17,title=<a href='x'>&\"]]> 100%25%2C a%3A%3Ab";
    assert!(resume.is_none() && obeyed.len() == 1 && obeyed[0].starts_with(start), "{obeyed:#?}");
    Ran::of(command.args(["--format", "pretty"])).omits("::error file");
}

#[test]
fn transcripts_change_with_behaviour_and_not_with_a_refactor() {
    let project = Project::new(&[]);
    let transcript = |language: &str, code: &str| {
        project.write(&format!("suites/deep/t_a.{language}"), code);
        project.run(&["--transcripts", "out", &format!("suites/deep/t_a.{language}")]).exits(1);
        project.read(&format!("out/deep/t_a.{language}.txt"))
    };
    let suite = |ticks| {
        format!("ticks({ticks}); print(\"hi\"); check(\"it rises\", true, \"by one\"); {FAIL}")
    };
    let before = transcript("lua", &suite(2));
    for line in ["ok   it rises: by one\n", "FAIL it breaks\n", "     2\n", "out  hi\n"] {
        assert!(before.contains(line), "no {line:?} in:\n{before}");
    }
    assert_eq!(transcript("lua", &format!("\n\n  nap(30) {}", suite(2))), before);
    assert_eq!(transcript("rhai", &suite(2)), before);
    assert_ne!(transcript("lua", &suite(3)), before);
}

#[test]
fn the_workflow_in_the_manual_passes_actionlint() {
    let manual = include_str!("../../../../docs/ci.md");
    let workflow = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new(&[("workflow.yml", workflow)]);
    Ran::of(project.program("actionlint").arg("workflow.yml")).exits(0);
}
