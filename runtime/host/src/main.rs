//! The `runtime` binary.

fn main() -> std::process::ExitCode {
    tickwright_runtime::quieten_drivers();
    tickwright::main::<tickwright_runtime::Sand>()
}
