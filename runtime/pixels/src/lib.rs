//! Image comparison, golden files, strips and video for Tickwright.
