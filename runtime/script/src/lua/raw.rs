//! The door from Lua into Rust, written on Lua's C API for what mlua's callbacks cannot do: they
//! raise userdata where scripts expect strings, and cost more than a passing check may.
//!
//! A Lua error is a `longjmp`. Each function here finishes its Rust work in an inner call, so that
//! nothing with a destructor is alive when it raises one.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use mlua::ffi::{self, lua_State};
use tickwright_core::Value;

use super::{LuaVm, Thread};
use crate::session::Activation;
use crate::{Outcome, Session, Stop};

/// The registry entry through which values that are not scalars pass to and from mlua.
const PASSAGE: &CStr = c"tickwright.passage";
const PASSAGE_NAME: &str = "tickwright.passage";
/// The registry entry that points at the [`LuaVm`].
const VM: &CStr = c"tickwright.vm";

/// Gives a Lua function that makes gates: called with a number, it returns the function which
/// calls [`LuaVm::native`] with that number.
pub(super) fn gate_maker(vm: &LuaVm) -> mlua::Result<mlua::Function> {
    // SAFETY: the pointer is only followed by code that this VM runs, and a `LuaVm` neither moves
    // (it is in an `Rc`) nor goes before its Lua state does.
    unsafe {
        vm.lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, std::ptr::from_ref(vm).cast_mut().cast());
            ffi::lua_pushvalue(state, -1);
            ffi::lua_setfield(state, ffi::LUA_REGISTRYINDEX, VM.as_ptr());
            ffi::lua_pushcclosure(state, make_gate, 1);
        })
    }
}

/// Wraps `coroutine.resume`, so that the session knows which thread is running.
pub(super) fn tracked_resume(vm: &LuaVm, resume: mlua::Function) -> mlua::Result<mlua::Function> {
    // SAFETY: as for `gate_maker`; `resume` is on the stack, and becomes the first upvalue.
    unsafe {
        vm.lua.exec_raw(resume, |state| {
            ffi::lua_pushlightuserdata(state, std::ptr::from_ref(vm).cast_mut().cast());
            ffi::lua_pushcclosure(state, resume_coroutine, 2);
        })
    }
}

unsafe extern "C-unwind" fn make_gate(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this with room for 20 values, and with the VM as its upvalue.
    unsafe {
        ffi::lua_settop(state, 1);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_pushcclosure(state, gate, 2);
    }
    1
}

unsafe extern "C-unwind" fn gate(state: *mut lua_State) -> c_int {
    // SAFETY: `make_gate` gave this function its number and the VM as upvalues.
    unsafe {
        let number = ffi::lua_tointeger(state, ffi::lua_upvalueindex(1));
        let vm = &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(2)).cast::<LuaVm>();
        let results = answer(vm, state, |session| {
            let count = ffi::lua_gettop(state) as usize;
            let (mut few, mut many) = ([const { Value::Nil }; 5], Vec::new());
            let arguments = few.get_mut(..count).unwrap_or_else(|| {
                many.resize(count, Value::Nil);
                &mut many
            });
            for (index, place) in (0..count).zip(1..) {
                if !read_scalar(state, place, &mut arguments[index]) {
                    let (earlier, value) = (&arguments[..index], reference(vm, state, place));
                    arguments[index] = vm.argument(session, number, count, earlier, value)?;
                }
            }
            vm.native(session, number, arguments)
        });
        results.unwrap_or_else(|| ffi::lua_error(state))
    }
}

/// The hook of an interrupted session: it raises the latched stop at every instruction.
pub(super) unsafe extern "C-unwind" fn interruption(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: hooks run with room for 20 values, and `gate_maker` put the VM in the registry.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, VM.as_ptr());
        let vm = &*ffi::lua_touserdata(state, -1).cast::<LuaVm>();
        ffi::lua_pop(state, 1);
        // Taken off first: put back by `raise` if the stop stands, or by a request made meanwhile.
        ffi::lua_sethook(state, None, 0, 0);
        if answer(vm, state, |session| session.check_stopped().map(Value::from)).is_none() {
            ffi::lua_error(state);
        }
    }
}

unsafe extern "C-unwind" fn resume_coroutine(state: *mut lua_State) -> c_int {
    // SAFETY: the upvalues are from `tracked_resume`. Stock `resume` has none of its own, and it
    // raises an error only for an argument that is no thread, before anything is to be undone.
    unsafe {
        let Some(resume) = ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)) else { return 0 };
        let vm = &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(2)).cast::<LuaVm>();
        let Some(thread) = Thread::new(ffi::lua_tothread(state, 1)) else { return resume(state) };
        let depth = vm.watch.enter(Activation::Coroutine(thread));
        let results = resume(state);
        vm.watch.leave(depth);
        results
    }
}

/// Runs `work` and pushes what comes of it. Gives the number of results, or none if what was
/// pushed is an error's message.
unsafe fn answer(
    vm: &LuaVm,
    state: *mut lua_State,
    work: impl FnOnce(&Session) -> Outcome<Value>,
) -> Option<c_int> {
    let session = vm.session.upgrade();
    let outcome = match &session {
        Some(session) => work(session),
        None => Err(Stop::error("the suite is over")),
    };
    // SAFETY: the caller is a C function or hook of `state`, so there is room for one value.
    unsafe {
        let pushed = match outcome {
            Ok(ref value) => push(vm, state, value),
            Err(stop) => Err(stop),
        };
        match pushed {
            Ok(results) => Some(results),
            Err(stop) => {
                let message = match session {
                    Some(session) => session.raise(stop),
                    None => stop.into_diagnostic().message,
                };
                ffi::lua_pushlstring(state, message.as_ptr().cast(), message.len());
                None
            }
        }
    }
}

/// Reads an argument into a nil, unless it is a table, function, thread or userdata. Returning it
/// instead would copy what was only just written, which stalls the processor for longer than the
/// read takes.
#[inline(always)]
unsafe fn read_scalar(state: *mut lua_State, index: c_int, nil: &mut Value) -> bool {
    let mut set = |value| std::mem::forget(std::mem::replace(nil, value));
    // SAFETY: `index` is one of the running function's arguments, and each is read as its own type.
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNIL => {}
            ffi::LUA_TBOOLEAN => set(Value::Bool(ffi::lua_toboolean(state, index) != 0)),
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                set(Value::Int(ffi::lua_tointeger(state, index)));
            }
            ffi::LUA_TNUMBER => set(Value::Float(ffi::lua_tonumber(state, index))),
            ffi::LUA_TSTRING => set(super::convert::text(string_at(state, index))),
            _ => return false,
        }
    }
    true
}

/// Any argument, as mlua's value.
unsafe fn reference(vm: &LuaVm, state: *mut lua_State, index: c_int) -> mlua::Value {
    // SAFETY: `index` is one of the running function's arguments, and there is room for a copy.
    unsafe {
        ffi::lua_pushvalue(state, index);
        ffi::lua_setfield(state, ffi::LUA_REGISTRYINDEX, PASSAGE.as_ptr());
        let value = vm.lua.named_registry_value(PASSAGE_NAME).unwrap_or_default();
        clear_passage(state);
        value
    }
}

#[inline(always)]
unsafe fn push(vm: &LuaVm, state: *mut lua_State, value: &Value) -> Outcome<c_int> {
    // SAFETY: the caller has made sure of room for one value.
    unsafe {
        match value {
            Value::Nil => ffi::lua_pushnil(state),
            Value::Bool(flag) => ffi::lua_pushboolean(state, c_int::from(*flag)),
            Value::Int(number) => ffi::lua_pushinteger(state, *number),
            Value::Float(number) => ffi::lua_pushnumber(state, *number),
            Value::Str(text) => drop(ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len())),
            other => {
                let given =
                    vm.give(other).and_then(|it| vm.lua.set_named_registry_value(PASSAGE_NAME, it));
                given.map_err(super::problem)?;
                ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, PASSAGE.as_ptr());
                clear_passage(state);
            }
        }
    }
    Ok(1)
}

/// The bytes of the string at an index. They last as long as Lua keeps the string.
#[inline]
pub(super) unsafe fn string_at<'a>(state: *mut lua_State, index: c_int) -> &'a [u8] {
    let mut length = 0;
    // SAFETY: the caller has checked that the value is a string.
    unsafe {
        let bytes = ffi::lua_tolstring(state, index, &raw mut length);
        std::slice::from_raw_parts(bytes.cast(), length)
    }
}

unsafe fn clear_passage(state: *mut lua_State) {
    // SAFETY: there is room for one more value. False, unlike nil, keeps the entry allocated.
    unsafe {
        ffi::lua_pushboolean(state, 0);
        ffi::lua_setfield(state, ffi::LUA_REGISTRYINDEX, PASSAGE.as_ptr());
    }
}
