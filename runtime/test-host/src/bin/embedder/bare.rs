//! A host with only the required methods, and with one flaw of the test's choice.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use tickwright::{Api, Result, Setup, Simulation, State};

use crate::choice;

/// As in a C library: one engine at a time, and a counter that nothing resets.
static IS_RUNNING: AtomicBool = AtomicBool::new(false);
static TICKS_IN_PROCESS: AtomicU32 = AtomicU32::new(0);

pub struct Bare;

impl Drop for Bare {
    fn drop(&mut self) {
        IS_RUNNING.store(false, SeqCst);
    }
}

impl Simulation for Bare {
    type Options = ();

    fn new(_: &Setup, (): ()) -> Result<Self> {
        match choice().as_str() {
            "needs_asset" => drop(
                std::fs::read("level.map")
                    .map_err(|cause| format!("cannot load level.map: {cause}"))?,
            ),
            "global" if IS_RUNNING.swap(true, SeqCst) => return Err("a second engine".into()),
            _ => {}
        }
        Ok(Self)
    }

    fn tick(&mut self) {
        let count = TICKS_IN_PROCESS.fetch_add(1, SeqCst) + 1;
        if choice() == "noisy" {
            println!("{{\"tick\": {count}}}");
            eprint!("no line end");
        }
    }

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        api.function("ticks_in_process()", "Counts.", |_: &Self| TICKS_IN_PROCESS.load(SeqCst));
        api.function("abort()", "Ends the process.", |_: &Self| -> () { std::process::abort() });
        let choice: &'static str = choice().leak();
        match choice.split_once(' ').unwrap_or((choice, "")) {
            ("global", _) => api.keeps_global_state(),
            ("function", signature) => drop(api.function(signature, "Planted.", |_: &Self| 0)),
            ("constant", name) => api.constant(name, "Planted.", 0),
            ("property", path) => drop(api.property(path, "Planted.", |_| 0)),
            ("button", name) => api.button(name, "Planted."),
            ("shot_option", name) => api.shot_option(name, "Planted.", 0),
            _ => {}
        }
    }

    fn state<'a>(&'a self, _: &mut State<'a>) {}
}
