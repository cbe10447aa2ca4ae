//! The part of a session that another thread can reach, to stop it or to say where it is stuck.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwright_core::Diagnostic;
use tickwright_core::event::{Failure, FailureKind, SUITE_CASE};

use super::Trace;
use super::trace::Focus;
use crate::syntax::Chunk;
use crate::{lua, rhai};

/// Stops a session from another thread.
#[derive(Clone)]
pub struct Watch(Arc<Shared>);

struct Shared {
    seed: u64,
    interrupted: AtomicBool,
    /// The last loop or API call that Rhai code passed.
    rhai_position: AtomicU32,
    /// The world's tick count when it last ticked or was put in place; `u64::MAX` for no world.
    tick: AtomicU64,
    whereabouts: Mutex<Whereabouts>,
}

#[derive(Default)]
pub(crate) struct Whereabouts {
    request: Option<(FailureKind, Diagnostic)>,
    request_taken: bool,
    /// The test that is running; empty outside any.
    pub case: String,
    /// The code that may be running, each at the position that is its id.
    pub chunks: Vec<Arc<Chunk>>,
    /// The script code that has been entered and has not yet returned, outermost first.
    pub activations: Vec<Activation>,
}

#[derive(Clone, Copy)]
pub(crate) enum Activation {
    /// The runtime called into Lua's main thread.
    Lua(lua::Thread),
    /// Lua code resumed a coroutine.
    Coroutine(lua::Thread),
    /// The runtime called into Rhai, whose list of frames had this length.
    Rhai(usize),
}

impl Watch {
    pub(super) fn new(seed: u64) -> Self {
        Self(Arc::new(Shared {
            seed,
            interrupted: AtomicBool::new(false),
            rhai_position: AtomicU32::new(0),
            tick: AtomicU64::new(u64::MAX),
            whereabouts: Mutex::default(),
        }))
    }

    /// Makes the script fail where it is, with this reason. Nothing in the script can catch that.
    pub fn stop(&self, kind: FailureKind, reason: Diagnostic) {
        let mut whereabouts = self.whereabouts();
        (whereabouts.request, whereabouts.request_taken) = (Some((kind, reason)), false);
        self.interrupt_while_locked(&whereabouts);
    }

    /// The failure to report for a session that has not returned some time after [`stop`], because
    /// it is inside a tick, a pattern match or a finaliser. The process should exit afterwards.
    ///
    /// [`stop`]: Self::stop
    pub fn last_words(&self) -> Failure {
        let whereabouts = self.whereabouts();
        let unasked = || (FailureKind::Timeout, Diagnostic::new("the suite is stuck"));
        let (kind, mut diagnostic) = whereabouts.request.clone().unwrap_or_else(unasked);
        let position = rhai::unpack_position(self.0.rhai_position.load(Relaxed));
        let frames = match whereabouts.activations.last() {
            Some(Activation::Rhai(_)) => {
                Vec::from_iter(rhai::frame_at(&whereabouts.chunks, position, None))
            }
            Some(Activation::Lua(thread) | Activation::Coroutine(thread)) => {
                lua::frames(&whereabouts, *thread, &mut 0, &|_| None)
            }
            None => Vec::new(),
        };
        Trace::new(frames).attach(&mut diagnostic, Focus::Call);
        let case = if whereabouts.case.is_empty() { SUITE_CASE } else { &whereabouts.case };
        Failure {
            case: case.to_owned(),
            kind,
            diagnostic,
            tick: Some(self.0.tick.load(Relaxed)).filter(|&tick| tick != u64::MAX),
            seed: self.0.seed,
            files: Vec::new(),
            repeat_arguments: Vec::new(),
        }
    }

    pub(crate) fn whereabouts(&self) -> MutexGuard<'_, Whereabouts> {
        self.0.whereabouts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(crate) fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    /// Has running scripts ask the session, at their next step, what stops them.
    pub(super) fn interrupt(&self) {
        self.interrupt_while_locked(&self.whereabouts());
    }

    fn interrupt_while_locked(&self, whereabouts: &Whereabouts) {
        self.0.interrupted.store(true, Relaxed);
        lua::interrupt(whereabouts);
    }

    pub(super) fn resume(&self) {
        let whereabouts = self.whereabouts();
        let is_waiting = whereabouts.request.is_some() && !whereabouts.request_taken;
        self.0.interrupted.store(is_waiting, Relaxed);
    }

    pub(super) fn take_request(&self) -> Option<(FailureKind, Diagnostic)> {
        let mut whereabouts = self.whereabouts();
        let is_new = !std::mem::replace(&mut whereabouts.request_taken, true);
        whereabouts.request.clone().filter(|_| is_new)
    }

    /// Notes that script code starts running. Gives the depth to [`leave`](Self::leave) to.
    pub(crate) fn enter(&self, activation: Activation) -> usize {
        let mut whereabouts = self.whereabouts();
        whereabouts.activations.push(activation);
        if self.is_interrupted() {
            lua::interrupt(&whereabouts);
        }
        whereabouts.activations.len() - 1
    }

    pub(crate) fn leave(&self, depth: usize) {
        self.whereabouts().activations.truncate(depth);
    }

    pub(super) fn pass_tick(&self, tick: Option<u64>) {
        self.0.tick.store(tick.unwrap_or(u64::MAX), Relaxed);
    }

    #[inline]
    pub(crate) fn pass_rhai_position(&self, position: ::rhai::Position) {
        self.0.rhai_position.store(rhai::pack_position(position), Relaxed);
    }

    pub(crate) fn last_rhai_position(&self) -> ::rhai::Position {
        rhai::unpack_position(self.0.rhai_position.load(Relaxed))
    }
}
