//! A table's keys in an order that is the same in every run. Every `pairs` loop starts here, and
//! the same work in Lua takes several times as long.

#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use smallvec::SmallVec;

use super::heap;

/// Numbers come first, then strings, then `false`, objects as they were made, and `true`.
enum Rank<'a> {
    /// The exact value breaks ties between whole numbers too large for a float.
    Number(f64, i64),
    /// The first eight bytes, which decide most comparisons without a visit to the string.
    Text(u64, &'a [u8]),
    Other(i64),
}

impl Rank<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a, exact_a), Self::Number(b, exact_b)) => {
                a.total_cmp(b).then(exact_a.cmp(exact_b))
            }
            (Self::Text(start_a, a), Self::Text(start_b, b)) => {
                start_a.cmp(start_b).then_with(|| a.cmp(b))
            }
            (Self::Other(a), Self::Other(b)) => a.cmp(b),
            (Self::Number(..), _) | (_, Self::Other(_)) => Ordering::Less,
            _ => Ordering::Greater,
        }
    }
}

/// The Lua function `sorted_keys(table, extra?)`, which gives a list and its length. `extra` is
/// taken for one more key.
pub(super) fn function(lua: &mlua::Lua) -> mlua::Result<mlua::Function> {
    // SAFETY: `sorted_keys` keeps to the rules for C functions.
    unsafe { lua.create_c_function(sorted_keys) }
}

unsafe extern "C-unwind" fn sorted_keys(state: *mut lua_State) -> c_int {
    const TABLE: c_int = 1;
    const EXTRA: c_int = 2;
    const FOUND: c_int = 3;
    // SAFETY: at most seven of the 20 slots are used. Past the type check, only running out of
    // memory raises an error, which at worst leaks `ranks`. The list at `FOUND` keeps alive each
    // string that `ranks` borrows.
    unsafe {
        ffi::luaL_checktype(state, TABLE, ffi::LUA_TTABLE);
        ffi::lua_settop(state, EXTRA);
        ffi::lua_createtable(state, ffi::lua_rawlen(state, TABLE).clamp(8, 1 << 16) as c_int, 0);
        let mut ranks: SmallVec<[(Rank<'_>, i64); 16]> = SmallVec::new();
        let mut note_top = || {
            let place = ranks.len() as i64 + 1;
            ranks.push((rank_of_top(state), place));
            ffi::lua_pushvalue(state, -1);
            ffi::lua_rawseti(state, FOUND, place);
        };
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, TABLE) != 0 {
            ffi::lua_pop(state, 1);
            note_top();
        }
        if ffi::lua_isnil(state, EXTRA) == 0 {
            ffi::lua_pushvalue(state, EXTRA);
            note_top();
            ffi::lua_pop(state, 1);
        }
        if !ranks.is_sorted_by(|a, b| a.0.compare(&b.0).is_le()) {
            ranks.sort_unstable_by(|a, b| a.0.compare(&b.0));
            ffi::lua_createtable(state, ranks.len() as c_int, 0);
            for (new_place, (_, old_place)) in (1..).zip(&ranks) {
                ffi::lua_rawgeti(state, FOUND, *old_place);
                ffi::lua_rawseti(state, -2, new_place);
            }
        }
        ffi::lua_pushinteger(state, ranks.len() as i64);
    }
    2
}

unsafe fn rank_of_top<'a>(state: *mut lua_State) -> Rank<'a> {
    // SAFETY: the caller has a key on top of the stack, which is read as its own type.
    unsafe {
        match ffi::lua_type(state, -1) {
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, -1) != 0 => {
                let number = ffi::lua_tointeger(state, -1);
                Rank::Number(number as f64, number)
            }
            ffi::LUA_TNUMBER => Rank::Number(ffi::lua_tonumber(state, -1), i64::MAX),
            ffi::LUA_TSTRING => {
                let text = super::raw::string_at(state, -1);
                let start = std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
                Rank::Text(u64::from_be_bytes(start), text)
            }
            ffi::LUA_TBOOLEAN if ffi::lua_toboolean(state, -1) == 0 => Rank::Other(i64::MIN),
            ffi::LUA_TBOOLEAN => Rank::Other(i64::MAX),
            _ => Rank::Other(heap::serial_of_top(state)),
        }
    }
}
