//! `--gpu` and `runtime caps`, through the binary.

use std::process::Command;

/// The exit status, and all that was printed.
fn runtime(arguments: &[&str], gpu_variable: &str) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_runtime"))
        .args(arguments)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .env("RUNTIME_GPU", gpu_variable)
        .env_remove("XDG_RUNTIME_DIR")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), printed)
}

const SHOOT: [&str; 3] = ["run", "-e", "shot({ viewport = '64x48' }).width"];

#[test]
#[cfg_attr(target_os = "macos", ignore = "macOS has no software adapter")]
fn every_picture_matches_its_golden_on_the_software_adapter() {
    let (status, printed) = runtime(&["suites/pictures", "suites/t_belts.lua"], "soft");
    assert_eq!(status, Some(0), "{printed}");
}

#[test]
fn drivers_print_nothing() {
    let soft = if cfg!(target_os = "macos") { "cpu" } else { "soft" };
    for gpu in ["auto", soft] {
        assert_eq!(runtime(&SHOOT, gpu), (Some(0), "64\n".to_owned()), "with {gpu}");
    }
}

#[test]
fn real_never_falls_back_and_caps_says_so_beforehand() {
    let (_, caps) = runtime(&["caps"], "real");
    let (status, printed) = runtime(&SHOOT, "real");
    if caps.contains("the best hardware adapter") {
        assert_eq!(status, Some(0), "{printed}");
    } else {
        assert!(caps.contains("would fail, because no hardware graphics adapter"), "{caps}");
        assert_eq!(status, Some(1), "{printed}");
        assert!(printed.contains("no hardware graphics adapter") && printed.contains("--gpu cpu"));
    }
}

#[test]
fn the_flag_wins_over_the_variable() {
    let (status, caps) = runtime(&["caps", "--gpu", "cpu"], "real");
    assert_eq!(status, Some(0), "{caps}");
    assert!(caps.contains("With --gpu cpu, shots would use the CPU"), "{caps}");
}
