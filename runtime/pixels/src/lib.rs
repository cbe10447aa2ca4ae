//! Image comparison, golden files, strips and video for Tickwright.

mod compare;
mod decode;
mod encode;
mod files;
pub mod film;
pub mod goldens;
mod names;
mod pages;
mod parallel;
mod plain_png;
mod tolerance;

pub use compare::{Area, Comparison, Measures};
pub use decode::{data_url, decode_data_url, decode_image, load_both, load_image};
pub use encode::{quick_png, save_png, small_png};
pub use files::{
    cannot, read_json, read_text, read_whole, refuse_lfs_pointer, sha256_of, write_json,
    write_whole,
};
pub use names::file_name_for;
pub use tolerance::Tolerance;
