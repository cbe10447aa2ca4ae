//! Draws a sand world with one integer WGSL shader, on a graphics adapter or on the CPU.
//!
//! ```
//! use tickwright_render::{Device, Renderer, Shot};
//! use tickwright_sand::World;
//!
//! let world = World::flat(0, 240, 160, 100).unwrap();
//! let rgba = Renderer::default().draw(&world, &Shot::new(480, 320), Device::Cpu, &|_| ())?;
//! assert_eq!(rgba.len(), 480 * 320 * 4);
//! # Ok::<(), tickwright_render::Error>(())
//! ```
//!
//! A picture is made in steps. `prepare` works out tables from the world and the shot. The shader
//! then spreads light over a coarse map, colours each cell in view, and enlarges those cells into
//! pixels. The same world and shot always give the same bytes, whatever was drawn before.

mod art;
mod colour;
mod cpu;
mod framing;
mod gpu;
mod hud;
mod machines;
mod noise;
mod prepare;
mod scenery;
mod shader;
mod shot;
mod sprite;
mod stamps;
mod terrain;

use tickwright_sand::World;

use crate::cpu::Cpu;
use crate::gpu::Gpu;
pub use crate::gpu::adapters::Survey;
use crate::prepare::Prepared;
pub use crate::shot::{Device, Error, Look, Shot};

/// Draws pictures, keeping what is costly to set up from one to the next.
#[derive(Default)]
pub struct Renderer {
    cpu: Cpu,
    /// The last choice of device, and the adapter that it led to, if any.
    chosen: Option<(Device, Option<Gpu>)>,
}

impl Renderer {
    /// Draws rows of RGBA pixels. `stage` hears the name of each stage as it starts: `prepare`,
    /// `upload`, `light`, `draw` and `read back`, less those that this picture does not need.
    pub fn draw(
        &mut self,
        world: &World,
        shot: &Shot,
        device: Device,
        stage: &dyn Fn(&'static str),
    ) -> Result<Vec<u8>, Error> {
        stage("prepare");
        let prepared = Prepared::new(world, shot)?;
        let mut attempt = || match self.take_adapter(device)? {
            Some(mut gpu) => {
                let rgba = gpu.draw(world, &prepared, stage)?;
                self.chosen = Some((device, Some(gpu)));
                Ok(Some(rgba))
            }
            None => Ok(None),
        };
        // A failed device is dropped with all that it held, so the second attempt starts afresh.
        let drawn = match attempt() {
            Err(Error::Adapter(_)) => attempt(),
            drawn => drawn,
        };
        match drawn {
            Ok(Some(rgba)) => Ok(rgba),
            Err(error) if device != Device::Auto => Err(error),
            Ok(None) | Err(_) => {
                self.chosen = Some((device, None));
                Ok(self.cpu.draw(world, &prepared, shot.threads, stage))
            }
        }
    }

    fn take_adapter(&mut self, device: Device) -> Result<Option<Gpu>, Error> {
        match self.chosen.take() {
            Some((chosen, gpu)) if chosen == device => Ok(gpu),
            _ => gpu::adapters::choose(device)?.as_ref().map(Gpu::open).transpose(),
        }
    }

    fn adapter(&self) -> Option<&Gpu> {
        self.chosen.as_ref()?.1.as_ref()
    }

    /// How many bytes the last picture sent to its adapter, if it was drawn on one.
    pub fn uploaded(&self) -> Option<usize> {
        self.adapter().map(|gpu| gpu.uploaded)
    }

    /// Ends the adapter's device as a driver reset would, to rehearse recovering from one.
    pub fn lose_device(&self) {
        self.adapter().inspect(|gpu| gpu.destroy());
    }
}
