//! `stdlib/busted`, beside the real busted.

use std::collections::BTreeMap;

use crate::support::{Project, Ran, records};

const ARGUMENTS: [&str; 5] = ["spec", "--require", "busted", "--pattern", "*_spec.lua"];

/// Each case's name, and `passed`, `failed` or `skipped`.
type Verdicts = BTreeMap<String, String>;

fn project(spec: &str) -> Project {
    Project::new(&[("spec/a_spec.lua", spec)])
}

fn run(spec: &str, more: &[&str]) -> Ran {
    project(spec).run(&[&ARGUMENTS, more].concat())
}

fn our_verdicts(spec: &str) -> Verdicts {
    let records = records(&run(spec, &["--format", "json"]).stdout);
    let cases = records.iter().filter_map(|record| record["cases"].as_array()).flatten();
    let verdict = |case: &serde_json::Value| {
        let status = case["status"].as_str().unwrap_or("skipped");
        (case["name"].as_str().unwrap().to_owned(), status.to_owned())
    };
    cases.map(verdict).collect()
}

fn busteds_verdicts(spec: &str) -> Verdicts {
    let project = project(spec);
    let output = project.program("busted").args(["--lua=lua5.4", "--output=TAP"]).output();
    let output = output.expect("this test needs busted and lua5.4; tools/test installs them");
    let verdict = |line: &str| {
        let (result, name) = line.split_once(" - ")?;
        let (name, status) = match (result.rsplit_once(' ')?.0, name.strip_prefix("# SKIP ")) {
            ("ok", Some(name)) => (name, "skipped"),
            ("ok", None) => (name, "passed"),
            ("not ok", _) => (name, "failed"),
            _ => return None,
        };
        Some((name.to_owned(), status.to_owned()))
    };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(verdict).collect()
}

/// `renamed` has busted's name for a case, and then ours.
#[track_caller]
fn agrees_with_busted(spec: &str, renamed: &[(&str, &str)]) {
    let (ours, mut theirs) = (our_verdicts(spec), busteds_verdicts(spec));
    for (from, to) in renamed {
        let name = theirs.keys().find(|name| name.ends_with(from)).expect(from).clone();
        let verdict = theirs.remove(&name).unwrap();
        theirs.insert((*to).to_owned(), verdict);
    }
    for status in ["passed", "failed"] {
        assert!(theirs.values().any(|it| it == status), "busted has no {status} test: {theirs:?}");
    }
    let names = ours.keys().chain(theirs.keys());
    let verdicts = names.map(|name| (name, ours.get(name), theirs.get(name)));
    let differing: Vec<_> = verdicts.filter(|(_, ours, theirs)| ours != theirs).collect();
    assert!(differing.is_empty(), "name, our verdict, busted's: {differing:#?}");
}

#[test]
fn assertions_have_busteds_verdicts() {
    agrees_with_busted(include_str!("../specs/assertions_spec.lua"), &[]);
}

#[test]
fn spies_stubs_and_matchers_have_busteds_verdicts() {
    agrees_with_busted(include_str!("../specs/doubles_spec.lua"), &[]);
}

#[test]
fn blocks_hooks_and_globals_have_busteds_verdicts() {
    let renamed = [
        (": later", "hooks inside run after pending"),
        (": sooner", "a test can skip and still tidy"),
    ];
    agrees_with_busted(include_str!("../specs/blocks_spec.lua"), &renamed);
}

#[test]
fn a_broken_hook_stops_what_it_stops_in_busted() {
    let renamed = [("before before_each", "before inner test"), ("lazy lazy_setup", "lazy test")];
    agrees_with_busted(include_str!("../specs/broken_hooks_spec.lua"), &renamed);
}

#[test]
fn a_failure_points_into_the_spec_and_shows_what_differs() {
    let spec = "describe('a bag', function()\n  it('is kept', function()\n    \
                assert.are.same({ ore = { 1, 2 } }, { ore = { 1, 3 } })\n  end)\nend)\n";
    run(spec, &[])
        .prints("FAIL a bag is kept")
        .prints("spec/a_spec.lua:3:21")
        .prints("at ore[2]: got 3, want 2")
        .omits("[runtime]")
        .ends("0 passed, 1 failed");
    run("it('a', function()\n  local n = 97\n  assert.is_true(n > 120, 'mine')\nend)", &[])
        .prints("mine")
        .prints("── 97");
    run("\nit('a', function()\n  return assert.equal(1, 2)\nend)", &[])
        .prints("FAIL a › expected the values to be equal")
        .prints("spec/a_spec.lua:2:1");
}

#[test]
fn what_is_lacking_is_an_error() {
    run("it('a', function() assert.is.euqal(1, 1) end)", &[])
        .prints("did you mean `equal`?")
        .ends("0 passed, 1 failed");
    run("require('busted').subscribe()", &[])
        .prints("`busted.subscribe` is not supported")
        .ends("0 passed, 1 failed");
    run("it('a', function() assert.spy(spy.new()).was.called_at_least() end)", &[])
        .prints("a › attempt to compare");
    run("describe('empty', function() end)", &[]).ends("0 passed, 1 failed");
}

#[test]
fn each_test_has_a_fresh_world_that_its_hooks_share() {
    let spec = "lazy_setup(function() ticks(100) end)
        before_each(function() ticks(2) end)
        after_each(function() assert.equal(3, level()) end)
        for n = 1, 2 do it('ticks ' .. n, function() ticks(1) check_eq('level', level(), 3) end) end
        it('fails by a check', function() ticks(1) check('no', false) end)";
    run(spec, &[]).prints("FAIL fails by a check").ends("2 passed, 1 failed");
}

#[test]
fn a_filter_picks_tests_and_hides_no_broken_setup() {
    let spec = "describe('a', function()
          it('one #slow', function() end)
          it('two', function() error('unwanted') end)
        end)";
    run(spec, &["-k", "#slow"]).ends("1 passed, 0 failed");
    let broken =
        format!("{spec} describe('b', function() setup(function() error('boom') end) end)");
    run(&broken, &["-k", "#slow"]).prints("boom").ends("1 passed, 1 failed");
}

#[test]
fn a_skip_lets_hooks_run_and_hides_no_failure() {
    let spec = "describe('a', function() skip('not here') it('b', error) end)
        describe('c', function()
          after_each(function() error('boom') end)
          it('d', function() skip('later') end)
        end)";
    run(spec, &[]).prints("boom").ends("0 passed, 1 failed, 1 skipped");
}

#[test]
fn no_spec_swallows_an_exit_a_panic_or_a_timeout() {
    for (code, word) in [
        ("os.exit(0)", "tried to exit"),
        ("plant('panic') ticks(1)", "CRASH"),
        ("while true do end", "TIMEOUT"),
    ] {
        let spec = format!(
            "it('a', function() assert.has_error(function() {code} end) end) it('b', function() end)"
        );
        run(&spec, &["--timeout", "1"]).prints(word).ends("0 passed, 1 failed");
    }
}

#[test]
fn modules_are_found_where_busted_finds_them_and_each_file_starts_afresh() {
    let spec = "it('counts', function()
        assert.equal(1, require('counter')())
        assert.is_true(require('spec.helper'))
      end)";
    let project = Project::new(&[
        ("src/counter.lua", "local n = 0 return function() n = n + 1 return n end"),
        ("spec/helper.lua", "return type(assert) == 'function'"),
        ("spec/a_spec.lua", spec),
        ("spec/b_spec.lua", spec),
    ]);
    project.run(&[&ARGUMENTS[..], &["-j", "1"]].concat()).ends("2 passed, 0 failed");
}

#[test]
fn a_spec_can_ask_for_busted_itself() {
    let spec = "require('busted.runner')() it('a', function() assert.is_nil(unset) end)";
    project(spec).run(&["spec/a_spec.lua"]).ends("1 passed, 0 failed");
}
