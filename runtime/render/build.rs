//! Joins the shader's files, once for adapters and once for translation into Rust.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, io};

use naga::valid::{ValidationFlags, Validator};
use naga_rust_back::{CAPABILITIES, Condition, Config, Effect, Inline, Rule};

const SHARED: [&str; 6] = ["frame", "colour", "light", "backdrop", "cells", "pixels"];

fn joined(memory: &str) -> io::Result<String> {
    let files = SHARED.into_iter().chain([memory]);
    files.map(|name| fs::read_to_string(format!("shaders/{name}.wgsl"))).collect()
}

fn translated(wgsl: &str) -> Result<String, Box<dyn Error>> {
    let explained = |report: String| {
        eprintln!("{report}");
        "the shader is not valid"
    };
    let module = naga::front::wgsl::parse_str(wgsl);
    let module = module.map_err(|error| explained(error.emit_to_string(wgsl)))?;
    let info = Validator::new(ValidationFlags::all(), CAPABILITIES).validate(&module);
    let info = info.map_err(|error| explained(error.emit_to_string(wgsl)))?;

    let derive = |name: &str| Effect::Derive(name.to_owned());
    let config = Config::new()
        .public_items(true)
        .explicit_types(true)
        .resource_struct("Bindings")
        // Inlining everything lets the compiler see through the `dyn` textures to plain slices.
        .rule(Rule { conditions: vec![], effects: vec![Effect::Inline(Inline::Always)] })
        .rule(Rule {
            conditions: vec![Condition::Struct("Frame".to_owned())],
            effects: vec![derive("Default"), derive("NoUninit")],
        });
    // The support library's casts cannot be inlined from another crate, and a call for each one
    // costs more than the shading around it.
    Ok(naga_rust_back::write_string(&module, &info, config)?
        .replace(".cast_elem_as_i32()", ".map(|n| n as i32)")
        .replace(".cast_elem_as_u32()", ".map(|n| n as u32)"))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("shader.wgsl"), joined("on_gpu")?)?;
    fs::write(out.join("shader.rs"), translated(&joined("on_cpu")?)?)?;
    Ok(())
}
