//! The `runtime` binary.

// Script engines make and free small blocks by the million, and the system's allocator takes a
// fifth of a typical run over them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tickwright_runtime::quieten_drivers();
    tickwright::main::<tickwright_runtime::Sand>()
}
