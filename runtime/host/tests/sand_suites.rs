//! Every suite of the sand world, as a test each.

fn main() -> std::process::ExitCode {
    // Cargo starts a test in its package's folder, and the project is the whole repository.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    tickwright_runtime::quieten_drivers();
    tickwright::cargo_test::<tickwright_runtime::Sand>("suites")
}
