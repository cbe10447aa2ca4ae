//! Looking at and interrupting running Lua threads, from the session's thread or a watchdog's.
//!
//! A standing hook would halve Lua's speed, so one is set only once the session is interrupted.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use mlua::ffi;

use super::{ENTRY_CHUNK, chunk_id};
use crate::session::{Activation, Frame, Whereabouts};
use crate::syntax::Chunk;

/// Finding a level takes time in proportion to its depth, so of a deep stack only this many at
/// either end are looked at.
const ENDS: i32 = 100;

/// A Lua thread. It is only used while it is among a session's activations, and so is running.
#[derive(Clone, Copy)]
pub(crate) struct Thread(NonNull<ffi::lua_State>);

// SAFETY: another thread uses it only for the two functions below, while holding the lock that
// keeps it among the activations.
unsafe impl Send for Thread {}

impl Thread {
    pub(super) fn new(state: *mut ffi::lua_State) -> Option<Self> {
        NonNull::new(state).map(Self)
    }
}

/// Has each running thread call the interruption hook before its next instruction.
pub(crate) fn interrupt(whereabouts: &Whereabouts) {
    for activation in &whereabouts.activations {
        if let Activation::Lua(thread) | Activation::Coroutine(thread) = activation {
            // SAFETY: the thread is alive, and Lua allows this one call while it is running: the
            // stock interpreter makes it from a signal handler.
            unsafe {
                ffi::lua_sethook(
                    thread.0.as_ptr(),
                    Some(super::raw::interruption),
                    ffi::LUA_MASKCOUNT,
                    1,
                )
            }
        }
    }
}

/// The frames of a thread from `level` out to where the runtime entered it; `level` ends up past
/// that. `mark` reads which of a line's like-named calls is being made.
///
/// A watchdog calls this only on a thread that has ignored the hook for some time, and so stands
/// still in C code or a finaliser. Its process is about to exit, whatever this finds.
pub(crate) fn frames(
    whereabouts: &Whereabouts,
    thread: Thread,
    level: &mut i32,
    mark: &dyn Fn(i64) -> Option<usize>,
) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut callee = String::new();
    let first = *level;
    loop {
        if *level == first + ENDS {
            *level = (*level).max(depth(thread) - ENDS);
        }
        // SAFETY: the thread is alive; `S`, `l` and `n` only read it. The strings belong to
        // functions on its stack, and are copied at once.
        let (source, line, name) = unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getstack(thread.0.as_ptr(), *level, &raw mut info) == 0 {
                break;
            }
            ffi::lua_getinfo(thread.0.as_ptr(), c"Sln".as_ptr(), &raw mut info);
            let text = |text: *const c_char| match text.is_null() {
                true => String::new(),
                false => CStr::from_ptr(text).to_string_lossy().into_owned(),
            };
            (text(info.source), info.currentline, text(info.name))
        };
        *level += 1;
        if source == ENTRY_CHUNK {
            break;
        }
        if let Some(chunk) = chunk_id(&whereabouts.chunks, &source).filter(|_| line > 0) {
            let chunk = &whereabouts.chunks[chunk];
            let mut calls = chunk.calls_on(line as usize, &callee);
            if let [first, _, ..] = &calls[..] {
                let marked = mark(Chunk::mark_slot(chunk.id, first.name));
                calls.retain(|call| Some(call.name) == marked);
            }
            frames.push(match calls.pop() {
                Some(call) => Frame::of_call(chunk, call),
                None => Frame::of_bytes(chunk, chunk.code_on(line as usize)),
            });
        }
        callee = name;
    }
    frames
}

/// The running threads as Lua values, innermost first.
pub(super) fn as_values(
    lua: &mlua::Lua,
    activations: &[Activation],
) -> mlua::Result<Vec<mlua::Value>> {
    let running = activations.iter().rev().filter_map(|activation| match activation {
        Activation::Lua(thread) | Activation::Coroutine(thread) => Some(thread.0.as_ptr()),
        Activation::Rhai(_) => None,
    });
    // SAFETY: the threads are alive and belong to this state, and each is left as it was found.
    let push = |thread| unsafe {
        lua.exec_raw((), |state| {
            if ffi::lua_checkstack(thread, 1) != 0 {
                ffi::lua_pushthread(thread);
                ffi::lua_xmove(thread, state, 1);
            }
        })
    };
    running.map(push).collect()
}

/// How many levels a thread's stack has.
fn depth(thread: Thread) -> i32 {
    let exists = |level| {
        // SAFETY: the thread is alive, and this only reads it.
        unsafe { ffi::lua_getstack(thread.0.as_ptr(), level, &mut std::mem::zeroed()) != 0 }
    };
    (0..20)
        .rev()
        .fold(0, |known, bit| if exists(known | 1 << bit) { known | 1 << bit } else { known })
        + 1
}
