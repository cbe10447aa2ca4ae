//! Names of goldens, orphans and ledgers.

use std::collections::BTreeSet;

use tickwright_pixels::goldens::{self, Ledger, Pending};
use tickwright_pixels::{file_name_for, sha256_of, write_whole};

#[test]
fn a_name_must_stay_in_its_folder_on_every_system() {
    for name in ["belt", "zoom 1.5", "light/lampe à huile", ".hidden", "console"] {
        assert_eq!(goldens::check_name(name), Ok(()));
    }
    let long = "a".repeat(201);
    for name in [
        "",
        "..",
        "../x",
        "a/../../x",
        "/x",
        "a//b",
        "a/.",
        r"..\x",
        "C:x",
        "a\n",
        "nul",
        "Com1.x",
        "a ",
        &long,
    ] {
        assert!(goldens::check_name(name).is_err(), "{name:?}");
    }
}

#[test]
fn any_name_gets_a_file_of_its_own() {
    assert_eq!(file_name_for("fly right"), "fly right");
    let awkward = ["a/b", "a:b", "..", "", "nul", "nul.x", &"é".repeat(300)].map(file_name_for);
    assert_eq!(BTreeSet::from_iter(&awkward).len(), awkward.len());
    assert!(awkward.iter().all(|name| !name.contains('/') && goldens::check_name(name).is_ok()));
}

#[test]
fn only_what_a_suite_could_have_written_is_an_orphan() {
    let store = tempfile::tempdir().unwrap();
    for file in [
        "logo.png",
        "t_a/notes.md",
        "t_a/used.png",
        "t_a/Used.png",
        "t_a/mac.png",
        "t_b/deep/old.txt",
    ] {
        write_whole(&store.path().join(file), b"").unwrap();
    }
    let used = BTreeSet::from(["t_a/used.png", "t_a/Mac.png"].map(String::from));
    let mut orphans = goldens::unused(store.path(), &used);
    // Where letter case does not count, the two spellings are one file.
    orphans.retain(|path| cfg!(target_os = "linux") || path.starts_with("t_b"));
    assert_eq!(orphans.last().unwrap(), "t_b/deep/old.txt");
    assert!(!cfg!(target_os = "linux") || orphans == ["t_a/Used.png", "t_b/deep/old.txt"]);
    goldens::delete(store.path(), "t_b/deep/old.txt").unwrap();
    assert!(!store.path().join("t_b").exists() && store.path().join("t_a").exists());
}

#[test]
fn a_ledger_replaces_earlier_runs_but_not_other_shards() {
    let runs = tempfile::tempdir().unwrap();
    let ledger = Ledger { orphans: vec!["t_a/x.png".into()], ..Ledger::default() };
    for (shard, kept) in
        [(None, 1), (Some((1, 2)), 1), (Some((2, 2)), 2), (Some((1, 3)), 1), (None, 1)]
    {
        ledger.save(runs.path(), shard).unwrap();
        let found = Ledger::find(runs.path(), 1);
        assert_eq!(found.len(), kept);
        assert_eq!(Ledger::load(&found[0]).as_ref(), Ok(&ledger));
    }
    let later = runs.path().join("later.json");
    write_whole(&later, br#"{"version": 2}"#).unwrap();
    assert!(Ledger::load(&later).unwrap_err().message.contains("version 2"));
}

#[test]
fn a_result_is_refused_if_it_changed_or_would_land_outside_the_store() {
    let runs = tempfile::tempdir().unwrap();
    let actual = runs.path().join("x.actual.txt");
    write_whole(&actual, b"new").unwrap();
    let sha256 = sha256_of(&actual).unwrap();
    let pending = Pending { golden: "t_a/x.txt".into(), actual: "x.actual.txt".into(), sha256 };
    assert_eq!(pending.check(runs.path()), Ok(()));
    for golden in ["../x.txt", "/x.txt", "t_a/x.lua"] {
        assert!(Pending { golden: golden.into(), ..pending.clone() }.check(runs.path()).is_err());
    }
    write_whole(&actual, b"newer").unwrap();
    assert!(pending.check(runs.path()).unwrap_err().message.contains("changed since the run"));
}
