//! What `runtime perf` needs to know of the sand world.

use tickwright::{Adapter, Api, Gpu, Simulation};
use tickwright_render::Survey;

/// Declares the renderer's stages, and the scenes of `stdlib/workloads.lua`.
pub fn register<S: Simulation>(api: &mut Api<S>) {
    api.stages(&["prepare", "upload", "light", "draw", "read back"]);
    api.perf_scene("settled", "require('workloads').settled()");
    api.perf_scene("avalanche", "require('workloads').avalanche()");
    api.perf_scene("dam", "require('workloads').dam()");
    api.perf_scene("heat", "require('workloads').heat()");
    api.perf_scene("factory", "require('workloads').factory()");
}

/// What this choice draws with.
pub fn adapter(gpu: Gpu) -> Option<Adapter> {
    if gpu == Gpu::Cpu {
        return Some(Adapter::cpu());
    }
    let name = Survey::take(crate::draw::device(gpu)).choice.ok()?;
    Some(name.map_or_else(Adapter::cpu, |name| Adapter { name, software: gpu == Gpu::Soft }))
}
