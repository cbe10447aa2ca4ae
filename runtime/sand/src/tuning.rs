//! How a world is computed. None of it changes what is computed.

use fearless_simd::Level;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    /// Such as `avx2`.
    pub name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// Every level that this processor can run, the widest first.
    pub fn available() -> Vec<SimdLevel> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("baseline", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }
}

/// How a world is computed. None of it changes what is computed.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The most threads to use.
    pub threads: usize,
    /// The awake chunks from which a tick is worth sharing between threads.
    pub threads_from: usize,
    /// The instruction set.
    pub simd: SimdLevel,
    /// Whether to skip the chunks that are asleep.
    pub sleep: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { threads: 1, threads_from: 200, simd: SimdLevel::available()[0], sleep: true }
    }
}
