//! One set of cases for both languages: every `cases/*.txt`. Each case runs in Lua and in Rhai,
//! as a clean file and again with a byte-order mark and CRLF line ends.
//!
//! ```text
//! === the case's name
//! check("enough", ⟦⟦litres()⟧ > 120⟧);
//! --- expect
//! fail enough
//!   at 1
//!   at 2: 0
//! failed enough
//! ```
//!
//! The script is Rhai, and its Lua is derived from it (see `translate.rs`). Further sections:
//!
//! - `--- lua`, `--- rhai`: the script for one language. With no shared script, a case that has
//!   only one of them is about that language alone;
//! - `--- file PATH`: another file. `.EXT` in the path stands for the language's extension;
//! - `--- settings`: JSON for some fields of `Settings`, and `"stop"` to time the suite out;
//! - `--- expect`: the events. `…` stands for any text within a line, and `EXT` as above. Without
//!   this section, there must be cases and all must pass.
//!
//! `⟦` and `⟧` mark spans, which are numbered as they open, the script's first.

mod case;
mod properties;
mod tank;
mod translate;

use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use tickwright_script::Language;

fn main() -> std::process::ExitCode {
    tickwright_script::quiet_panics();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/cases");
    let mut trials = properties::trials();
    for file in walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let path = file.unwrap().into_path();
        let topic = path.file_stem().unwrap().to_string_lossy().into_owned();
        for case in case::parse(&std::fs::read_to_string(&path).unwrap()) {
            for language in Language::ALL.into_iter().filter(|&it| case.has(it)) {
                let (name, case) = (format!("{topic}::{language}::{}", case.name), case.clone());
                trials.push(Trial::test(name, move || Ok(case.check(language)?)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
