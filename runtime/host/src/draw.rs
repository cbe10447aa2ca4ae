//! Shots of the sand world: its shot options, and the call into the renderer.

use serde::{Deserialize, Serialize};
use tickwright::{Api, Cache, Diagnostic, Gpu, Image, Result, Simulation, View};
use tickwright_render::{Device, Error, Renderer, Shot};
use tickwright_sand::World;

/// The values of the `look` option.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Look {
    Pixel,
    Smooth,
}

/// Declares the options that [`draw`] reads.
pub fn register<S: Simulation>(api: &mut Api<S>) {
    api.shot_option("look", "Crisp square cells (pixel) or rounded ones (smooth).", Look::Pixel);
    api.shot_option("light", "Shade under rock, and light from lamps, fire and magma.", true);
    api.shot_option("hud", "Show the money, the bot's tool and its bag.", false);
    api.shot_option("thermal", "Colour by temperature instead of material.", false);
}

/// Draws a world with the process's one renderer.
pub fn draw(world: &World, view: &View, cache: &mut Cache) -> Result<Image> {
    let shot = Shot {
        width: view.width,
        height: view.height,
        zoom: view.zoom,
        camera: view.camera.map(|at| (at.x, at.y)),
        clock: view.frame,
        look: match view.option("look")? {
            Look::Pixel => tickwright_render::Look::Pixel,
            Look::Smooth => tickwright_render::Look::Smooth,
        },
        light: view.option("light")?,
        hud: view.option("hud")?,
        thermal: view.option("thermal")?,
        threads: view.threads,
    };
    let renderer = cache.get_or_make(|| Ok(Renderer::default()))?;
    let rgba = renderer.draw(world, &shot, device(view.gpu), &|stage| view.stage(stage));
    Ok(Image::new(view.width, view.height, rgba.map_err(explain)?)?)
}

/// The renderer's name for a `--gpu` choice.
pub fn device(gpu: Gpu) -> Device {
    match gpu {
        Gpu::Auto => Device::Auto,
        Gpu::Real => Device::Real,
        Gpu::Soft => Device::Soft,
        Gpu::Cpu => Device::Cpu,
    }
}

fn explain(error: Error) -> Diagnostic {
    const USE_THE_CPU: &str = "`--gpu cpu` draws the same bytes with no driver; \
                               `runtime caps` lists the adapters";
    let diagnostic = Diagnostic::new(&error);
    match error {
        Error::Size(..) | Error::Zoom(_) => diagnostic,
        Error::NoAdapter(Device::Soft) => diagnostic
            .note("on Linux, Mesa's Vulkan drivers (`mesa-vulkan-drivers`) include one")
            .help(USE_THE_CPU),
        Error::NoAdapter(_) | Error::Adapter(_) => diagnostic.help(USE_THE_CPU),
    }
}
