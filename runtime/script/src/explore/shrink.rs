//! Makes a list of draws as short and as small as it can be while it still fails.
//!
//! Property-testing libraries shrink a value along its type. Here there is no type: a script draws
//! as it goes, and one draw decides what the next ones mean. So the list itself is edited, in the
//! stretches that lead up to each world call, and the script is run again to see what that makes.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use tickwright_core::Fingerprint;

/// The longest stretch that is deleted from every place in the list.
const WINDOW: usize = 8;
/// How far apart two draws may be, to be changed together.
const NEIGHBOURS: usize = 12;

/// What a run drew.
#[derive(Clone, Default)]
pub(super) struct Tape {
    /// Each number's distance from the one nearest to 0 in its range.
    pub choices: Vec<i64>,
    /// Each number's range.
    pub ranges: Vec<(i64, i64)>,
    /// How many numbers had been drawn at each world call, without repeats.
    pub steps: Vec<usize>,
}

impl Tape {
    /// The choices without the zeros at their end, which a run gets anyway.
    pub fn essence(&self) -> &[i64] {
        essence(&self.choices)
    }

    /// Shorter, or else smaller at the first place where the two differ.
    pub fn is_simpler(&self, other: &Self) -> bool {
        let size = |choice: &i64| (choice.unsigned_abs(), *choice < 0);
        let (ours, theirs) = (self.essence(), other.essence());
        let by_size = || ours.iter().map(size).cmp(theirs.iter().map(size));
        ours.len().cmp(&theirs.len()).then_with(by_size).is_lt()
    }
}

fn essence(choices: &[i64]) -> &[i64] {
    &choices[..choices.iter().rposition(|&choice| choice != 0).map_or(0, |last| last + 1)]
}

/// Runs some choices. It gives their tape if they fail and it is the simplest yet.
type Judge<'a, E> = dyn FnMut(&[i64]) -> Result<Option<Tape>, E> + 'a;

type Pass<E> = fn(&mut Shrinker<'_, '_, E>) -> Result<(), E>;

/// Offers simpler and simpler choices to `judge`, until none is taken or it gives up.
pub(super) fn shrink<E>(tape: Tape, judge: &mut Judge<'_, E>) -> Result<(), E> {
    let mut shrinker = Shrinker { best: tape, judge, tried: FxHashSet::default() };
    // A costly pass waits until those before it can do no more.
    let passes: [Pass<E>; _] = [
        |it| it.cut_end().and_then(|()| it.delete_steps()),
        |it| it.zero_stretches().and_then(|()| it.lower_each()),
        |it| it.delete_windows().and_then(|()| it.lower_equals()),
        |it| it.change_pairs(),
    ];
    let mut next = 0;
    while let Some(pass) = passes.get(next) {
        let before = shrinker.best.clone();
        pass(&mut shrinker)?;
        next = if shrinker.best.is_simpler(&before) { 0 } else { next + 1 };
    }
    Ok(())
}

struct Shrinker<'a, 'b, E> {
    best: Tape,
    judge: &'a mut Judge<'b, E>,
    tried: FxHashSet<u64>,
}

impl<E> Shrinker<'_, '_, E> {
    fn len(&self) -> usize {
        self.best.essence().len()
    }

    fn offer(&mut self, choices: &[i64]) -> Result<bool, E> {
        let choices = essence(choices);
        let print = choices.iter().fold(Fingerprint(1), |all, &choice| all.with(choice as u64));
        if choices == self.best.essence() || !self.tried.insert(print.0) {
            return Ok(false);
        }
        Ok((self.judge)(choices)?.map(|better| self.best = better).is_some())
    }

    /// Finds how much of an edit is taken, up to `most`.
    fn push(&mut self, most: u64, edit: impl Fn(&mut Vec<i64>, u64)) -> Result<(), E> {
        let base = self.best.essence().to_vec();
        let mut offer = |amount| {
            let mut choices = base.clone();
            edit(&mut choices, amount);
            self.offer(&choices)
        };
        // Small numbers often pick from a list, in which neighbours have nothing in common.
        for amount in (1..=most).rev().take(if most <= 16 { 16 } else { 3 }) {
            if offer(amount)? {
                return Ok(());
            }
        }
        let (mut taken, mut refused) = (0, most);
        while refused - taken > 1 {
            let middle = taken.midpoint(refused);
            *(if offer(middle)? { &mut taken } else { &mut refused }) = middle;
        }
        Ok(())
    }

    fn cut_end(&mut self) -> Result<(), E> {
        self.push(self.len() as u64, |choices, cut| choices.truncate(choices.len() - cut as usize))
    }

    /// Deletes some draws, which may stand for this many rounds of a loop whose count was drawn.
    fn delete(&mut self, stretch: Range<usize>, rounds: usize) -> Result<bool, E> {
        let mut choices = self.best.choices.clone();
        choices.drain(stretch.clone());
        for counter in self.counters(stretch.start, rounds) {
            let mut counted = choices.clone();
            counted[counter] -= rounds as i64;
            if self.offer(&counted)? {
                return Ok(true);
            }
        }
        self.offer(&choices)
    }

    /// The draws before a place that may be a loop's count: the last ones from a range that the
    /// loop's body does not seem to use.
    fn counters(&self, before: usize, at_least: usize) -> Vec<usize> {
        let Tape { choices, ranges, .. } = &self.best;
        let body: FxHashSet<_> = ranges[before..].iter().take(64).collect();
        let counts = |&at: &usize| choices[at] >= at_least as i64 && !body.contains(&ranges[at]);
        let mut found: Vec<usize> = (0..before).filter(counts).collect();
        // The first is the likeliest count of all, and the nearest that of an inner loop.
        found.drain(found.len().min(1)..found.len().saturating_sub(1).max(found.len().min(1)));
        found
    }

    /// Where the stretches that lead up to world calls begin and end. A script that calls nothing
    /// as it draws has a stretch for each draw.
    fn bounds(&self) -> Vec<usize> {
        let (steps, len) = (&self.best.steps, self.len());
        if steps.len() < 2 {
            return (0..=len).collect();
        }
        let inside = steps.iter().copied().take_while(|&step| step < len);
        let end = steps.iter().copied().find(|&step| step >= len).unwrap_or(len);
        [0].into_iter().chain(inside).chain([end]).collect()
    }

    fn delete_steps(&mut self) -> Result<(), E> {
        let mut size = self.bounds().len() / 2;
        while size > 0 {
            let (mut bounds, mut end) = (self.bounds(), usize::MAX);
            while let Some(start) = end.min(bounds.len() - 1).checked_sub(size) {
                if self.delete(bounds[start]..bounds[start + size], size)? {
                    bounds = self.bounds();
                }
                end = start;
            }
            size /= 2;
        }
        Ok(())
    }

    fn delete_windows(&mut self) -> Result<(), E> {
        for size in (1..=WINDOW).rev() {
            for start in (0..self.len()).rev() {
                if start < self.len() && start + size <= self.best.choices.len() {
                    self.delete(start..start + size, 1)?;
                }
            }
        }
        Ok(())
    }

    fn zero_stretches(&mut self) -> Result<(), E> {
        let mut size = self.len() / 2;
        while size > 1 {
            for start in (0..self.len()).step_by(size) {
                let mut choices = self.best.choices.clone();
                choices.iter_mut().skip(start).take(size).for_each(|choice| *choice = 0);
                self.offer(&choices)?;
            }
            size /= 2;
        }
        Ok(())
    }

    /// Moves these draws towards zero, all by the same amount.
    fn lower(&mut self, places: &[usize]) -> Result<(), E> {
        let size = |&at: &usize| self.best.essence().get(at).map_or(0, |it| it.unsigned_abs());
        self.push(places.iter().map(size).min().unwrap_or(0), |choices, amount| {
            places.iter().for_each(|&at| choices[at] = towards_zero(choices[at], amount));
        })
    }

    fn lower_each(&mut self) -> Result<(), E> {
        for at in 0..self.len() {
            self.lower(&[at])?;
            let mut choices = self.best.choices.clone();
            if let Some(choice @ ..0) = choices.get_mut(at) {
                *choice = choice.saturating_neg();
                self.offer(&choices)?;
            }
        }
        Ok(())
    }

    /// For failures that need the same number twice, such as a place that is built on and cleared.
    fn lower_equals(&mut self) -> Result<(), E> {
        let mut places = BTreeMap::<_, Vec<usize>>::new();
        for (at, &choice) in self.best.essence().iter().enumerate() {
            places.entry((choice, None)).or_default().push(at);
            places.entry((choice, Some(self.best.ranges[at]))).or_default().push(at);
        }
        places.values().filter(|places| places.len() > 1).try_for_each(|places| self.lower(places))
    }

    /// For failures that need a difference or a sum.
    fn change_pairs(&mut self) -> Result<(), E> {
        for first in 0..self.len() {
            for second in first + 1..=first + NEIGHBOURS {
                self.lower(&[first, second])?;
                let Some([from, .., _]) = self.best.essence().get(first..=second) else { break };
                self.push(from.unsigned_abs(), |choices, amount| {
                    let lowered = towards_zero(choices[first], amount);
                    choices[second] = choices[second].saturating_add(choices[first] - lowered);
                    choices[first] = lowered;
                })?;
            }
        }
        Ok(())
    }
}

fn towards_zero(choice: i64, amount: u64) -> i64 {
    if choice < 0 {
        choice.wrapping_add_unsigned(amount)
    } else {
        choice.wrapping_sub_unsigned(amount)
    }
}
