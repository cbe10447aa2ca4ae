//! Going back: the world is restored from a keyframe, or made anew, and what followed is replayed.

use std::ops::Range;

use tickwright_core::Diagnostic;

use super::journal::{Kind, Step};
use super::{Moment, Prompt};
use crate::Outcome;

impl Prompt {
    /// The present point in the world's history.
    pub fn now(&self) -> Moment {
        self.journal.0.borrow().now
    }

    /// Whether the world changed between two moments.
    pub fn changed(&self, moments: Range<Moment>) -> bool {
        let record = self.journal.0.borrow();
        let finds = record.steps_in(moments.clone()).iter().filter(|it| it.kind == Kind::Finds);
        moments.start + (finds.count() as u64) < moments.end
    }

    /// Makes the present cheap to come back to.
    pub fn keep_keyframe(&self) {
        let record = &mut *self.journal.0.borrow_mut();
        record.keyframes.take(&self.session, record.now, record.known_from);
    }

    /// The moment at which the last `ticks` ticks had yet to run.
    pub fn ticks_ago(&self, ticks: u64) -> Result<Moment, Diagnostic> {
        let record = self.journal.0.borrow();
        let (mut moment, mut left) = (record.now, ticks);
        let mut first = record.known_from;
        for step in record.steps.iter().rev() {
            if step.kind == Kind::Replaces {
                first = step.at + 1;
                break;
            }
            match left.checked_sub(moment - step.at - 1).filter(|&left| left > 0) {
                Some(more) => (moment, left) = (step.at, more),
                None => break,
            }
        }
        moment.checked_sub(left).filter(|&target| target >= first).ok_or_else(|| {
            let most = ticks - left + (moment - first);
            let plural = if most == 1 { "" } else { "s" };
            Diagnostic::new(format_args!("this world can go back {most} tick{plural}, not {ticks}"))
        })
    }

    /// Puts the world as it was at a moment, and forgets what followed. If the replay is stopped,
    /// the world stays where that had got to.
    pub fn rewind(&self, target: Moment) -> Outcome<()> {
        let record = self.journal.0.borrow();
        let keyframe = record.keyframes.before(target);
        let mut reached = keyframe.as_ref().map_or(0, |(at, _)| *at);
        if reached < target && reached < record.known_from {
            return Err(Diagnostic::new(
                "that is too far back: the calls made since then are forgotten",
            )
            .note("the record of calls is limited to 64 MiB")
            .into());
        }
        let steps = record.steps_in(reached..target).to_vec();
        drop(record);

        self.attempt(|| match &keyframe {
            Some((_, snapshot)) => self.session.restore(snapshot),
            None => {
                self.session.restart_stage();
                Ok(())
            }
        })?;
        let replay = || {
            for step in &steps {
                self.replay_ticks(&mut reached, step.at)?;
                self.replay_call(step)?;
                reached += 1;
            }
            self.replay_ticks(&mut reached, target)
        };
        let replayed = self.attempt(|| self.session.observed_only_by(Vec::new(), replay));
        self.journal.0.borrow_mut().truncate(reached);
        replayed
    }

    fn replay_ticks(&self, reached: &mut Moment, until: Moment) -> Outcome<()> {
        while *reached < until {
            self.session.tick(1)?;
            *reached += 1;
            // Without these, stepping back tick by tick would replay the same stretch each time.
            let record = &mut *self.journal.0.borrow_mut();
            if record.keyframes.is_due() {
                record.keyframes.truncate(*reached);
                record.keyframes.take(&self.session, *reached, record.known_from);
            }
        }
        Ok(())
    }

    fn replay_call(&self, step: &Step) -> Outcome<()> {
        let session = &*self.session;
        // The world takes its old identity, so that the handles which scripts hold work again.
        if step.kind != Kind::Replaces {
            session.set_world_identity(step.world)?;
        }
        match (step.kind, step.owner, session.runtime().function(step.name)) {
            (Kind::Finds, ..) | (_, None, None) => {}
            (_, Some(owner), _) => {
                session.set_property(owner, step.name, step.arguments[0].clone())?
            }
            (_, None, Some(entry)) => drop(session.dispatch(entry, &mut step.arguments.clone())?),
        }
        session.set_world_identity(step.world)
    }
}
