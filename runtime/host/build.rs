//! Exports Lua's functions from the binary, which is where a C module such as `lfs` looks for them.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        let list = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("lua-symbols");
        fs::write(&list, "{ lua_*; luaL_*; };").expect("the folder is cargo's own");
        // `-Wl,` would split a path at its commas.
        println!("cargo::rustc-link-arg-bins=-Xlinker");
        println!("cargo::rustc-link-arg-bins=--dynamic-list={}", list.display());
    }
}
