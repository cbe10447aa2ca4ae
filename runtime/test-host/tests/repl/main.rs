//! The REPL on a host that has no snapshots and no extent, and can be made to crash.

#![cfg(unix)]

mod any_host;
mod terminal;

use terminal::{CTRL_C, LANGUAGES, Project};

const HOST: &str = env!("CARGO_BIN_EXE_test-host");
const CHANGE: &str = "lift(3)";

#[test]
fn a_panic_costs_only_the_tick_that_it_was_in() {
    for language in LANGUAGES {
        let input = "ticks(5);\nplant(\"panic\");\nticks(3);\n:undo\nticks(1);\nlevel()\n";
        let ran = Project::new(HOST).pipe(&["repl", "--lang", language], input).exits(1);
        assert_eq!(ran.complains("put back as it was just before the panic").stdout, "6\n");
    }
}

#[test]
fn a_second_ctrl_c_leaves_a_tick_that_never_ends() {
    let project = Project::new(HOST);
    let mut terminal = project.open(&["repl"]);
    terminal.submit("plant(\"hang\") print(\"go\") ticks(1)\r").wait_for("\ngo");
    // The first may come before the tick has begun, and stop the script.
    std::thread::sleep(std::time::Duration::from_millis(200));
    terminal.press(CTRL_C).wait_for("press Ctrl-C again").press(CTRL_C).exits(130);
}
