//! Lua modules that are written in C.

#![cfg(target_os = "linux")]

use std::process::Command;

/// Debian's busted brings LuaFileSystem along, and its Lua knows where that is.
#[test]
fn a_c_module_loads() {
    let stock = Command::new("lua5.4").args(["-e", "io.write(package.cpath)"]).output();
    let cpath = String::from_utf8(stock.expect("this test needs lua5.4").stdout).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_runtime"))
        .args(["run", "-e", "require('lfs').attributes('.', 'mode')"])
        .env("LUA_CPATH", cpath)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("directory"), "{}", String::from_utf8_lossy(&output.stderr));
}
