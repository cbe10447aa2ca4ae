//! How the binary is linked on Linux. It exports Lua's functions, which is where a C module such
//! as `lfs` looks for them.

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
        if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|libc| libc == "gnu") {
            // Otherwise 26,000 addresses are patched at each start, of the runner and each worker.
            println!("cargo::rustc-link-arg-bins=-no-pie");
        }
    }
}
