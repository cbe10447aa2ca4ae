//! Wraps Lua's allocator, to number objects in the order that they are made. Tables that have such
//! objects as keys can then be walked in the same order in every run, which addresses do not give.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use rustc_hash::FxHashMap;
use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;

use crate::Watch;

const FREE_KILOBYTES: c_int = 512;

struct Heap {
    inner: ffi::lua_Alloc,
    inner_data: *mut c_void,
    largest_block: usize,
    watch: Watch,
    made: Cell<i64>,
    /// By address. An entry is overwritten when the address is used again, so none is removed.
    serials: RefCell<FxHashMap<usize, i64>>,
}

/// Keeps the wrapper in place. It must be dropped before the Lua state is closed.
pub(super) struct Installed {
    heap: Rc<Heap>,
    pub main: *mut lua_State,
}

pub(super) fn install(lua: &mlua::Lua, largest_block: usize, watch: Watch) -> Installed {
    let main = lua.state();
    let mut inner_data = std::ptr::null_mut();
    // SAFETY: the wrapper hands every request on to the old allocator, so blocks of either are
    // alike; `Installed` keeps the heap alive for as long as Lua has the pointer.
    unsafe {
        let inner = ffi::lua_getallocf(main, &raw mut inner_data);
        let heap = Rc::new(Heap {
            inner,
            inner_data,
            largest_block,
            watch,
            made: Cell::new(0),
            serials: RefCell::default(),
        });
        ffi::lua_setallocf(main, allocate, Rc::as_ptr(&heap).cast_mut().cast());
        // Most suites never use this much, so they are over before the collector has to start.
        ffi::lua_gc(main, ffi::LUA_GCSTEP, -FREE_KILOBYTES);
        Installed { heap, main }
    }
}

impl Heap {
    /// Scripts can catch Lua's own "not enough memory", so the session is stopped as well.
    #[cold]
    fn refuse(&self) {
        let limit = self.largest_block >> 20;
        let reason = format!("the script asked for more than the memory limit of {limit} MiB");
        self.watch.stop(FailureKind::Memory, Diagnostic::new(reason));
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        // SAFETY: the state is still open. mlua frees its allocator's data only if it finds its own.
        unsafe { ffi::lua_setallocf(self.main, self.heap.inner, self.heap.inner_data) }
    }
}

unsafe extern "C" fn allocate(
    data: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: `data` is the heap that `install` gave Lua, and the rest is Lua's request unchanged.
    let (heap, result) = unsafe {
        let heap = &*data.cast::<Heap>();
        if new > heap.largest_block {
            heap.refuse();
            return std::ptr::null_mut();
        }
        (heap, (heap.inner)(heap.inner_data, block, old, new))
    };
    // For a new object, Lua passes its type in place of the old size.
    if block.is_null() {
        let key = match old as c_int {
            ffi::LUA_TTABLE | ffi::LUA_TFUNCTION => result.addr(),
            ffi::LUA_TTHREAD => result.addr() + ffi::LUA_EXTRASPACE,
            // Lua shows a userdata by its payload, which ends where its block does.
            ffi::LUA_TUSERDATA => result.addr() + new - 1,
            _ => return result,
        };
        heap.made.set(heap.made.get() + 1);
        heap.serials.borrow_mut().insert(key, heap.made.get());
    }
    result
}

/// The number of the object on top of the stack.
pub(super) unsafe fn serial_of_top(state: *mut lua_State) -> i64 {
    let mut data = std::ptr::null_mut();
    // SAFETY: the caller has a value on the stack, and `data` is followed only if the allocator is
    // still the wrapper.
    unsafe {
        let allocator = ffi::lua_getallocf(state, &raw mut data);
        let is_wrapped = std::ptr::fn_addr_eq(allocator, allocate as ffi::lua_Alloc);
        let mut key = ffi::lua_topointer(state, -1).addr();
        if ffi::lua_type(state, -1) == ffi::LUA_TUSERDATA {
            key = key + ffi::lua_rawlen(state, -1) - 1;
        }
        let known = is_wrapped.then(|| (*data.cast::<Heap>()).serials.borrow().get(&key).copied());
        // What was not made here is part of the program, whose layout is the same in every run.
        known.flatten().unwrap_or(-(key as i64))
    }
}

/// Opens a state with every standard library.
pub(super) fn open_state() -> mlua::Lua {
    // SAFETY: scripts are trusted code, as in any test runner, and stock Lua has `debug`.
    let original = unsafe { mlua::Lua::unsafe_new() };
    // The original runs a full collection when it is dropped, which is cheap only now.
    original.clone()
}
