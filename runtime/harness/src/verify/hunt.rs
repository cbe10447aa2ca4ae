//! From a run that left the trail to both sides of the earliest difference that can be had.

use std::num::NonZero;
use std::path::PathBuf;

use tickwright_core::Diagnostic;
use tickwright_script::audit::{Audit, End, Moment, StepKind, Witness};

use super::Way;
use super::bench::{Bench, Order, Ran};

/// How often to run a suite again for something that may happen only now and then.
const TRIES: usize = 12;

/// One run, at the step where it stopped.
#[derive(Clone)]
pub struct Side {
    pub witness: Witness,
    /// Where its files are.
    pub folder: PathBuf,
}

/// Two runs at the first step in which they differ.
pub struct Divergence {
    /// What makes them differ: [`Way::Again`] if plain runs do not even agree with each other.
    pub way: Way,
    /// Nothing if no plain run would come out as the first did.
    pub plain: Option<Side>,
    pub other: Side,
    /// Whether the suite has been seen to differ when it had a process to itself.
    pub repeats: bool,
}

impl Side {
    pub fn of(ran: Ran) -> Option<Self> {
        match ran.finding.end {
            End::Stopped(witness) => Some(Self { witness: *witness, folder: ran.folder }),
            _ => None,
        }
    }

    /// Its state as text; empty if it had no world.
    pub fn sheet(&self) -> String {
        std::fs::read_to_string(self.folder.join(Audit::SHEET)).unwrap_or_default()
    }
}

impl Divergence {
    /// Whether one of several calls may have made the worlds differ, with no tick since.
    fn lies_in_calls(&self) -> bool {
        let Witness { step, moment, restored, .. } = &self.other.witness;
        match step.kind {
            StepKind::State => {
                *moment == Some(Moment::Edited) && !matches!(restored, Some((_, true)))
            }
            _ => self.plain.as_ref().is_some_and(|plain| plain.sheet() != self.other.sheet()),
        }
    }
}

/// Narrows down the difference that a suite has shown in one way.
pub fn hunt(
    bench: &Bench<'_>,
    job: usize,
    way: &Way,
    first: Side,
) -> Result<Divergence, Diagnostic> {
    let plain = Order { job, ..Order::default() };
    let depart = |way: &Way, order: Order<'_>| {
        Ok::<_, Diagnostic>(bench.run_extra(Order { way: Some(way), ..order })?.and_then(Side::of))
    };
    // A snapshot may have been losing something long before the first one was taken.
    let keenest =
        if let Way::Snapshots(_) = way { &Way::Snapshots(NonZero::<u64>::MIN) } else { way };
    let mut again = depart(keenest, plain)?;
    if again.is_none() && keenest != way {
        again = depart(way, plain)?;
    }
    let repeats = again.is_some();
    let earlier = again.filter(|again| again.witness.number <= first.witness.number);
    let mut found = pair(bench, plain, way, earlier.unwrap_or(first))?;

    let closely = Order { close_from: Some(found.other.witness.agreed_until), ..plain };
    if found.lies_in_calls()
        && let Some(recorded) = bench.run_extra(Order { records: true, ..closely })?
        && matches!(recorded.finding.end, End::Whole)
    {
        let way = if found.way == *way { keenest } else { &Way::Again };
        let mut tries = (0..TRIES / 4).map(|_| depart(way, closely));
        if let Some(other) = tries.find_map(Result::transpose).transpose()? {
            let close = pair(bench, closely, &found.way, other)?;
            let has_call = close.other.witness.moment.is_some_and(|it| it != Moment::Ticked);
            found = if close.plain.is_some() && has_call { close } else { found };
        }
    }
    Ok(Divergence { repeats: repeats || found.repeats, ..found })
}

/// Brings a plain run to the step at which another stopped. If it leaves the trail on the way
/// there, that is an earlier difference, and the one to report.
fn pair(
    bench: &Bench<'_>,
    plain: Order<'_>,
    way: &Way,
    other: Side,
) -> Result<Divergence, Diagnostic> {
    let mut found = Divergence { way: way.clone(), plain: None, other, repeats: false };
    for _ in 0..TRIES {
        let order = Order { stop_at: Some(found.other.witness.number), ..plain };
        let Some(side) = bench.run_extra(order)?.and_then(Side::of) else { break };
        if !side.witness.is_on_trail {
            found.way = Way::Again;
        }
        if side.witness.number < found.other.witness.number {
            found.other = side;
        } else if side.witness.step != found.other.witness.step {
            found.plain = Some(side);
            break;
        }
    }
    Ok(found)
}
