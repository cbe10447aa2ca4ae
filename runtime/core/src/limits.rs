//! The stated limits. Whatever goes past one is refused at once, with a message that names it.

/// How deep `run` and `scene` calls may nest.
pub const NESTED_RUNS: usize = 32;
/// How deep a value that crosses between a script and the runtime may be.
pub const VALUE_DEPTH: usize = 100;
/// The longest side of an image, in pixels.
pub const IMAGE_SIDE: u32 = 8192;
/// The size of one script.
pub const SCRIPT_BYTES: usize = 16 << 20;
/// Failures per suite that are explained in full; the rest are counted.
pub const DETAILED_FAILURES: usize = 100;
/// Failures per suite that get a picture of the world.
pub const FAILURE_PICTURES: usize = 10;
/// Output per suite that a report keeps, half from the start and half from the end.
pub const OUTPUT_BYTES: usize = 1_000_000;

/// The error for a value that is past [`VALUE_DEPTH`].
pub fn too_deep() -> crate::Diagnostic {
    crate::Diagnostic::new(format_args!("the value is nested past the limit of {VALUE_DEPTH} deep"))
}
