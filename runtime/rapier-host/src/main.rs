//! The `rapier-host` binary.

fn main() -> std::process::ExitCode {
    tickwright::main::<tickwright_rapier::World>()
}
