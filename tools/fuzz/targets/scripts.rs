//! The scanner, the rewrite and the placing of syntax errors, in both languages.

#![no_main]

use std::rc::Rc;
use std::time::Duration;

use tickwright_core::{Api, Registry, Result, Setup, Simulation, State};
use tickwright_script::{Language, Project, Runtime, Session, Settings};

struct Nothing;

impl Simulation for Nothing {
    type Options = ();

    fn new(_: &Setup, (): ()) -> Result<Self> {
        Ok(Self)
    }
    fn tick(&mut self) {}
    fn step(&self) -> Duration {
        Duration::from_millis(1)
    }
    fn register(_: &mut Api<Self>) {}
    fn state<'a>(&'a self, _: &mut State<'a>) {}
}

thread_local! {
    static RUNTIME: Rc<Runtime> = Runtime::new(Registry::of::<Nothing>().unwrap()).unwrap();
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let session = RUNTIME.with(|runtime| {
        Session::new(runtime, Project::here(), Settings::default(), Box::new(drop))
    });
    // The code is loaded but returns at once: a fuzzer's script must never reach `os` or `io`.
    for (language, leave) in [(Language::Lua, "do return end"), (Language::Rhai, "return;")] {
        if let Err(stop) = session.run_code(language, &format!("{leave} {text}")) {
            let error = stop.into_diagnostic();
            let span = error.span().expect("a syntax error has a place");
            assert!(span.excerpt.get(span.range.clone()).is_some(), "{error:?}");
        }
    }
});
