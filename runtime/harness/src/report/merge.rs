//! Joins saved runs into one, and finds what is missing from them.

use std::path::Path;

use tickwright_core::Diagnostic;

use super::json::Saved;
use super::{Ending, Remark, Run, RunInfo, Shard, text};

/// How many missing shards are named.
const NAMED: usize = 20;

/// One run from many. Its remarks are the gaps: each fails it.
pub fn merge(files: Vec<(&Path, Saved)>) -> Run {
    let mut gaps = Vec::new();
    let mut groups: Vec<Vec<Run>> = Vec::new();
    for (path, saved) in files {
        let file = format!("`{}`", path.display());
        gaps.extend(damage(&saved).map(|what| Diagnostic::new(format_args!("{file} {what}"))));
        let Some(run) = saved.run else { continue };
        let key = |run: &Run| (run.info.selection.clone(), shard(run).count);
        match groups.iter_mut().find(|group| key(&group[0]) == key(&run)) {
            None => groups.push(vec![run]),
            Some(group) if group.iter().all(|other| shard(other) != shard(&run)) => group.push(run),
            Some(_) => {
                let what = run.info.shard.map_or("a run".to_owned(), |it| format!("shard {it}"));
                gaps.push(Diagnostic::new(format_args!(
                    "{file} repeats {what}, so it is left out"
                )));
            }
        }
    }
    gaps.extend(groups.iter().filter_map(|group| missing(group, groups.len() > 1)));
    let mut merged = Run::default();
    groups.into_iter().for_each(|group| add(&mut merged, group));
    if !gaps.is_empty() {
        merged.ending = Ending::Interrupted;
    }
    merged.remarks = gaps.into_iter().map(Remark::error).collect();
    merged
}

fn shard(run: &Run) -> Shard {
    run.info.shard.unwrap_or(Shard { index: 1, count: 1 })
}

/// Why a saved run cannot be taken for all that it set out to do.
fn damage(Saved { run, summary }: &Saved) -> Option<String> {
    let Some(run) = run else { return Some("is cut off: it holds no run".to_owned()) };
    let held = format!("it holds {} of {}", run.suites.len(), text::count(run.info.jobs, "suite"));
    let is_short = run.ending == Ending::Complete && run.suites.len() != run.info.jobs;
    match summary {
        None => Some(format!("is cut off: {held}, and no summary")),
        Some(_) if run.ending == Ending::Interrupted => Some(format!("was interrupted: {held}")),
        Some(counts) if is_short || *counts != run.counts() => {
            Some(format!("does not add up to its summary: {held}"))
        }
        Some(_) => None,
    }
}

fn missing(group: &[Run], has_others: bool) -> Option<Diagnostic> {
    let count = shard(&group[0]).count;
    let is_missing = |shard_of: &Shard| group.iter().all(|run| shard(run) != *shard_of);
    let absent = (1..=count).map(|index| Shard { index, count }).filter(is_missing);
    let names: Vec<_> = absent.take(NAMED).map(|shard| shard.to_string()).collect();
    let error = match names.as_slice() {
        [] => return None,
        [one] => Diagnostic::new(format_args!("shard {one} is missing")),
        _ => Diagnostic::new(format_args!("shards {} are missing", names.join(", "))),
    };
    Some(match has_others {
        true => error.help(
            "these files come from different runs: give every shard the same \
                            suites, seeds, filter and number of shards",
        ),
        false => error,
    })
}

/// Adds the shards of one run after the runs that are there.
fn add(merged: &mut Run, group: Vec<Run>) {
    let (first_suite, first_index) = (merged.suites.len(), merged.info.jobs);
    let (old, new) = (std::mem::take(&mut merged.info), &group[0].info);
    merged.info = RunInfo {
        program: new.program.clone(),
        paths: [old.paths, new.paths.clone()].concat(),
        filtered: old.filtered || new.filtered,
        // The remarks that did so are not carried over.
        sums_up_skips: false,
        sweep: old.sweep || new.sweep,
        shard: None,
        jobs: group.iter().fold(old.jobs, |jobs, run| jobs.saturating_add(run.info.jobs)),
        selection: old.selection + new.selection.as_str(),
    };
    for run in group {
        merged.ending = merged.ending.max(run.ending);
        merged.micros = merged.micros.max(run.micros);
        merged.suites.extend(run.suites);
    }
    let added = &mut merged.suites[first_suite..];
    added.sort_by_key(|suite| suite.index);
    added.iter_mut().for_each(|suite| suite.index = suite.index.saturating_add(first_index));
}
