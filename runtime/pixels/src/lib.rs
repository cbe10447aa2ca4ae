//! Image comparison, golden files, strips and video for Tickwright.

mod encode;
mod files;

pub use encode::save_png;
pub use files::{cannot, write_whole};
