//! Draws a Tickwright sand world with one integer WGSL shader, on wgpu or on the CPU.
