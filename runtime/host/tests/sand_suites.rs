//! Every suite of the sand world, as a test each.

fn main() -> std::process::ExitCode {
    tickwright_runtime::quieten_drivers();
    tickwright::cargo_test::<tickwright_runtime::Sand>("../../suites")
}
