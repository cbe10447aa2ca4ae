//! Spreading work over the cores, without a pool to start first.

use std::sync::{Mutex, OnceLock};
use std::thread;

/// `work` of each item, in the items' order.
pub fn map<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(items, || (), |(), item| work(item))
}

/// Like [`map`], with one `scratch` value for each thread to reuse.
pub fn map_with<T: Send, R: Send, S>(
    items: impl ExactSizeIterator<Item = T> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let threads = if items.len() > 1 { items.len().min(cores()) } else { 1 };
    let queue = Mutex::new(items.enumerate());
    let drain = || {
        let mut scratch = scratch();
        std::iter::from_fn(|| queue.lock().expect("taking an item does not panic").next())
            .map(|(index, item)| (index, work(&mut scratch, item)))
            .collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // If no thread can be had, this one does all the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, drain).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn cores() -> usize {
    // Past this many, starting the threads takes longer than a picture does.
    const MOST: usize = 8;
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST)))
}
