//! Ways for a simulation to go wrong, and ways for a test to see the process that it runs in.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde::Deserialize;
use tickwright::{Api, Result};

use crate::World;

/// Something that no simulation should do.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Panic,
    Abort,
    Exit,
    Overflow,
    Hang,
    Hog,
    Glut,
}

impl Fault {
    pub fn commit(self) {
        match self {
            Self::Panic => panic!("the planted panic"),
            Self::Abort => std::process::abort(),
            Self::Exit => std::process::exit(0),
            Self::Overflow => drop(recurse(0)),
            Self::Hang => loop {
                std::thread::park();
            },
            Self::Glut => drop(black_box(Vec::<u8>::with_capacity(isize::MAX as usize))),
            Self::Hog => loop {
                black_box(vec![1_u8; 1 << 20].leak());
            },
        }
    }
}

fn recurse(depth: u64) -> Vec<u64> {
    let frame = black_box([depth; 512]);
    if frame[0] == u64::MAX { Vec::new() } else { [recurse(depth + 1), frame.to_vec()].concat() }
}

pub fn register(api: &mut Api<World>) {
    api.function("plant(fault)", "Makes the next tick go wrong.", |world: &mut World, fault| {
        world.fault = Some(fault);
    });
    api.function("say(text)", "Prints on stdout, with no line end.", |_: &World, text: String| {
        print!("{text}");
    });
    api.function("complain(text)", "Prints a line on stderr.", |_: &World, text: String| {
        eprintln!("{text}");
    });
    api.function("nap(millis)", "Sleeps.", |_: &World, millis: u64| {
        std::thread::sleep(Duration::from_millis(millis));
    });
    api.function("pid()", "The id of this process.", |_: &World| std::process::id());
    api.function("announce(path)", "Writes this process's id to a file.", announce);
    api.function("bump()", "Counts its calls in this process.", |_: &World| {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        CALLS.fetch_add(1, Ordering::Relaxed) + 1
    });
    if std::env::var_os("TEST_HOST_GLOBAL_STATE").is_some() {
        api.keeps_global_state();
    }
    if std::env::var_os("TEST_HOST_NAME_CLASH").is_some() {
        api.constant("check", "A name that the vocabulary has.", 0);
    }
}

fn announce(_: &World, path: String) -> Result<()> {
    Ok(std::fs::write(path, format!("{}\n", std::process::id()))?)
}
