//! What a verification has and has not shown, over all its suites.

use tickwright_core::Diagnostic;
use tickwright_core::event::Status;

use super::Suite;
use crate::report::Remark;
use crate::report::text::count;

const SUITES_NAMED: usize = 3;

pub fn remarks(suites: &[Suite]) -> Vec<Remark> {
    let mut remarks = unproved(suites);
    let noisy =
        Vec::from_iter(suites.iter().filter(|it| it.prints_otherwise).map(|it| &*it.report.path));
    if !noisy.is_empty() {
        remarks.push(
            Diagnostic::new("what the simulation itself prints differs between runs")
                .note(format!("in {}; that is neither state nor a check", name(&noisy))),
        );
    }
    let compared =
        || suites.iter().filter(|it| it.ways.iter().any(|way| way.status == Status::Passed));
    let ticks: u64 = compared().map(|it| it.plain.ticks).sum();
    if let calls @ 1.. = compared().map(|it| it.plain.calls).sum::<u64>() {
        let (ticks, calls) = (count(ticks, "tick"), count(calls, "call"));
        remarks.push(Diagnostic::new(format_args!("compared {ticks} and {calls}, one by one")));
    }
    remarks.into_iter().map(Remark::note).collect()
}

/// One remark for each reason, with the ways and the suites that it holds for.
fn unproved(suites: &[Suite]) -> Vec<Diagnostic> {
    let mut gaps: Vec<(&str, Vec<&str>, Vec<&str>)> = Vec::new();
    for (suite, case) in suites.iter().flat_map(|it| it.ways.iter().map(move |way| (it, way))) {
        let Status::Skipped(reason) = &case.status else { continue };
        let at = gaps.iter().position(|gap| gap.0 == reason).unwrap_or_else(|| {
            gaps.push((reason, Vec::new(), Vec::new()));
            gaps.len() - 1
        });
        let (_, ways, paths) = &mut gaps[at];
        ways.extend((!ways.contains(&&*case.name)).then_some(&*case.name));
        paths.extend((paths.last() != Some(&&*suite.report.path)).then_some(&*suite.report.path));
    }
    let all = suites.iter().map(|it| it.ways.len()).max().unwrap_or(0);
    let remark = |(reason, ways, paths): (&str, Vec<&str>, Vec<&str>)| {
        let ways =
            if all > 1 && ways.len() == all { "in any way".to_owned() } else { ways.join(", or ") };
        Diagnostic::new(format_args!("not proved {ways}: {reason}")).note(name(&paths))
    };
    gaps.into_iter().map(remark).collect()
}

fn name(paths: &[&str]) -> String {
    match paths.split_at_checked(SUITES_NAMED) {
        Some((first, rest @ [_, _, ..])) => {
            format!("{} and {} more suites", first.join(", "), rest.len())
        }
        _ => paths.join(", "),
    }
}
