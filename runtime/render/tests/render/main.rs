//! The renderer's promises. What pictures look like is held by the goldens of `suites/pictures`.

// macOS has no software adapter. `tools/test` installs Mesa's on Linux, and Windows has its own.
#[cfg(not(target_os = "macos"))]
mod adapter;
mod framing;
mod light;
mod worlds;

use tickwright_render::{Device, Renderer, Shot};
use tickwright_sand::World;

/// Pixels with their width.
#[derive(PartialEq)]
struct Picture {
    width: usize,
    rgba: Vec<u8>,
}

impl Picture {
    fn by(renderer: &mut Renderer, device: Device, world: &World, shot: &Shot) -> Self {
        let rgba =
            renderer.draw(world, shot, device, &|_| ()).unwrap_or_else(|error| panic!("{error}"));
        Self { width: shot.width as usize, rgba }
    }

    /// Drawn on the CPU by a renderer that has drawn nothing else.
    fn of(world: &World, shot: &Shot) -> Self {
        Self::by(&mut Renderer::default(), Device::Cpu, world, shot)
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.rgba.as_chunks().0[y * self.width + x]
    }

    /// The first place at which two pictures of one size differ.
    fn difference(&self, other: &Self) -> Option<(usize, usize)> {
        assert_eq!((self.width, self.rgba.len()), (other.width, other.rgba.len()));
        let first = self.rgba.iter().zip(&other.rgba).position(|(a, b)| a != b)? / 4;
        Some((first % self.width, first / self.width))
    }
}
