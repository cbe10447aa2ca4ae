//! The shader in `shaders/`, as WGSL for adapters and as Rust for the CPU. Its constants also
//! tell the rest of the crate how to lay out what the shader reads.

use naga_rust_rt::Scalar;
pub use translated::*;

/// The shader with its entry points.
pub const WGSL: &str = include_str!(concat!(env!("OUT_DIR"), "/shader.wgsl"));

#[allow(unused, clippy::all, reason = "generated code")]
mod translated {
    use bytemuck::NoUninit;

    include!(concat!(env!("OUT_DIR"), "/shader.rs"));
}

/// One of the shader's constants as an index or a length.
pub const fn index(constant: Scalar<i32>) -> usize {
    constant.0 as usize
}
