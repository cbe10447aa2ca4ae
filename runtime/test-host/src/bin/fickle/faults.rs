//! The ways in which real simulations stop being deterministic.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Condvar, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use tickwright::Api;

use crate::{WIDTH, World};

pub const VARIANT: &str = "shortcut";
/// The cell (5, 3), which every tick resets.
pub const GLITCHING_CELL: usize = 3 * WIDTH + 5;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    HashOrder,
    Clock,
    /// Threads add to the queue as they finish.
    Race,
    /// The same threads, with their results put in order.
    SafeThreads,
    /// A field that snapshots leave out stops being zero.
    Unsaved,
    /// So does one that `state` leaves out too. It shows in the next tick.
    Hidden,
    /// One cell is wrong for one tick.
    Glitch,
    Variant,
    /// A copy of the program under another name stands for another build.
    Build,
    /// A static counts the worlds of the process.
    Leak,
    /// Only the first run in a folder is different.
    Once,
    PanicsWithThreads,
}

pub fn register(api: &mut Api<World>) {
    api.function("shuffle()", "Fills the queue from a hash set.", |world: &mut World| {
        world.queue = in_hash_order();
    });
    api.function("peek()", "Looks into a hash set.", |_: &World| in_hash_order());
}

fn in_hash_order() -> Vec<u32> {
    HashSet::<u32>::from_iter(0..32).into_iter().collect()
}

impl World {
    pub fn strike(&mut self) {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let Some(fault) = self.options.fault.filter(|_| self.ticks == self.options.at) else {
            return;
        };
        match fault {
            Fault::HashOrder => self.queue = in_hash_order(),
            Fault::Clock => {
                self.score = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos() as u64
            }
            Fault::Race => self.gather(),
            Fault::SafeThreads => {
                self.gather();
                self.queue.sort_unstable();
            }
            Fault::Unsaved => self.streak = 9,
            Fault::Hidden => self.fuse = true,
            Fault::Glitch => self.cells[GLITCHING_CELL] = std::process::id(),
            Fault::Variant => {
                self.score += u64::from(self.setup.variant.as_deref() == Some(VARIANT))
            }
            Fault::Build => {
                let program = std::env::current_exe().unwrap();
                self.score += u64::from(program.file_stem().unwrap() != "fickle");
            }
            Fault::Leak => self.score += WORLDS.fetch_add(1, SeqCst),
            Fault::Once => self.score += u64::from(std::fs::create_dir("seen").is_ok()),
            Fault::PanicsWithThreads => assert!(self.setup.threads == 1, "too many cooks"),
        }
    }

    /// Does two jobs. On a thread of its own the first always finishes last, as a slow one would.
    fn gather(&mut self) {
        if self.setup.threads == 1 {
            return self.queue.extend([0, 1]);
        }
        let (queue, finished) = (Mutex::new(Vec::new()), Condvar::new());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                finished.wait_while(queue.lock().unwrap(), |it| it.is_empty()).unwrap().push(0)
            });
            queue.lock().unwrap().push(1);
            finished.notify_all();
        });
        self.queue.extend(queue.into_inner().unwrap());
        self.threads_used = 2;
    }
}
