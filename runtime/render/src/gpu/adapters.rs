//! Finding adapters and choosing one.

use std::fmt::Write;

use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags, Limits};

use crate::{Device, Error};

/// Every adapter that the drivers offer.
fn all() -> Vec<Adapter> {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    descriptor.flags = InstanceFlags::empty();
    pollster::block_on(Instance::new(descriptor.with_env()).enumerate_adapters(Backends::all()))
}

/// Whether this machine could have graphics hardware. Asking the drivers loads them all, which
/// takes longer than drawing a picture; on Linux, hardware needs a device file.
fn hardware_is_possible() -> bool {
    let files = ["dri", "nvidiactl", "dxg", "mali0", "kgsl-3d0", "nvmap"];
    !cfg!(target_os = "linux")
        || files.iter().any(|name| std::path::Path::new("/dev").join(name).exists())
}

fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

fn is_capable(adapter: &Adapter) -> bool {
    Limits::default().check_limits(&adapter.limits())
}

fn best(adapters: &[Adapter], device: Device) -> Option<&Adapter> {
    let fitting = |adapter: &&Adapter| {
        is_software(adapter) == (device == Device::Soft) && is_capable(adapter)
    };
    adapters.iter().filter(fitting).min_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        _ => 2,
    })
}

/// The adapter to draw with, or none to draw on the CPU.
pub fn choose(device: Device) -> Result<Option<Adapter>, Error> {
    choose_among(all, device)
}

fn choose_among(
    adapters: impl FnOnce() -> Vec<Adapter>,
    device: Device,
) -> Result<Option<Adapter>, Error> {
    match device {
        Device::Cpu => Ok(None),
        Device::Auto if !hardware_is_possible() => Ok(None),
        Device::Auto => Ok(best(&adapters(), device).cloned()),
        Device::Real | Device::Soft => {
            best(&adapters(), device).cloned().map(Some).ok_or(Error::NoAdapter(device))
        }
    }
}

/// What the drivers offer, and what would be drawn with.
#[derive(Clone, Debug)]
pub struct Survey {
    /// Each adapter, with the limits that matter here, in lines of text.
    pub adapters: Vec<String>,
    /// The name of the chosen adapter, or none for the CPU.
    pub choice: Result<Option<String>, Error>,
}

impl Survey {
    /// Asks the drivers.
    pub fn take(device: Device) -> Self {
        let found = all();
        let adapters = found.iter().map(describe).collect();
        let choice = choose_among(|| found, device);
        Self { adapters, choice: choice.map(|adapter| Some(adapter?.get_info().name)) }
    }
}

fn describe(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    let kind = match info.device_type {
        DeviceType::Cpu => "software",
        DeviceType::DiscreteGpu => "hardware, discrete",
        DeviceType::IntegratedGpu => "hardware, integrated",
        DeviceType::VirtualGpu | DeviceType::Other => "hardware",
    };
    let mut text = format!("{}: {kind}, {:?}", info.name, info.backend);
    let _ = write!(text, "\n  driver: {} {}", info.driver, info.driver_info);
    let shown = |limits: Limits| -> [(&str, u64); 5] {
        [
            ("texture side", limits.max_texture_dimension_2d.into()),
            ("buffer bytes", limits.max_buffer_size),
            ("storage binding bytes", limits.max_storage_buffer_binding_size),
            ("storage buffers", limits.max_storage_buffers_per_shader_stage.into()),
            ("workgroup size", limits.max_compute_invocations_per_workgroup.into()),
        ]
    };
    for ((name, has), (_, needs)) in
        shown(adapter.limits()).into_iter().zip(shown(Limits::default()))
    {
        let _ = write!(text, "\n  {name}: {has} (needs {needs})");
    }
    if !is_capable(adapter) {
        text += "\n  unusable: it is below wgpu's default limits";
    }
    text
}
