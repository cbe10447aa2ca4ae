//! Every suite of the rapier host, as a test each.

fn main() -> std::process::ExitCode {
    tickwright::cargo_test::<tickwright_rapier::World>("suites")
}
