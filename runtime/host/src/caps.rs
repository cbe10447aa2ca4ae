//! The graphics adapters of this machine, for `runtime caps`.

use tickwright::Gpu;
use tickwright_render::Survey;

/// Lists the adapters, then says what this choice would draw with and why.
pub fn caps(gpu: Gpu) -> String {
    let Survey { adapters, choice } = Survey::take(crate::draw::device(gpu));
    let list = if adapters.is_empty() { "none found".to_owned() } else { adapters.join("\n") };
    let verdict = match (gpu, choice) {
        (_, Err(error)) => format!("fail, because {error}"),
        (Gpu::Cpu, _) => "use the CPU, as asked; it needs no driver".to_owned(),
        (_, Ok(None)) => "use the CPU, because there is no usable hardware adapter".to_owned(),
        (Gpu::Soft, Ok(Some(name))) => format!("use {name}, because it is a software adapter"),
        (_, Ok(Some(name))) => format!("use {name}, because it is the best hardware adapter"),
    };
    let flag = format!("{gpu:?}").to_lowercase();
    format!(
        "Adapters:\n  {}\n\nWith --gpu {flag}, shots would {verdict}.",
        list.replace('\n', "\n  ")
    )
}

/// Stops Mesa from printing an error about `XDG_RUNTIME_DIR` where there is no desktop, as in a
/// container. The error comes from a layer that asks the desktop which adapter it prefers.
///
/// Call this first in `main`.
#[allow(unsafe_code)]
pub fn quieten_drivers() {
    if cfg!(target_os = "linux")
        && std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|dir| dir.is_empty())
    {
        // SAFETY: `main` has started no other thread yet, so nothing is reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
