//! Randomness as a function of the seed and of where and when it is needed, so that it cannot
//! depend on which cells were visited, or in what order.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// What a stream of random numbers is for. No two purposes share numbers.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Pairing,
    Coins,
    Scatter,
    Terrain,
}

/// A stream of random numbers.
pub(crate) struct Stream(Pcg64Mcg);

impl Stream {
    pub fn new(seed: u64, purpose: Purpose, index: u64) -> Stream {
        Stream(Pcg64Mcg::seed_from_u64(hash(hash(seed, purpose as u64), index)))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..limit`.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }
}

/// 64 well-mixed bits for one `place` under a `key`: the output function of SplitMix64.
#[inline(always)]
pub(crate) fn hash(key: u64, place: u64) -> u64 {
    let bits = key.wrapping_add(place.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// One tick's luck.
#[derive(Clone, Copy)]
pub(crate) struct Dice {
    /// Whether columns pair up as (0, 1), (2, 3), ... or as (1, 2), (3, 4), ...: 0 or 1.
    pub column_shift: usize,
    /// The same for rows.
    pub row_shift: usize,
    /// The key for everything else.
    pub key: u64,
}

impl Dice {
    /// Ticks come in twos that try both pairings in a random order. So neither side is favoured,
    /// and any three ticks in a row have tried both, which sleep relies on.
    pub fn roll(seed: u64, tick: u64) -> Dice {
        let order = Stream::new(seed, Purpose::Pairing, tick / 2).bits();
        Dice {
            column_shift: ((order ^ tick) & 1) as usize,
            row_shift: ((order >> 1 ^ tick) & 1) as usize,
            key: Stream::new(seed, Purpose::Coins, tick).bits(),
        }
    }

    /// The luck of one row of one column of chunks.
    #[inline(always)]
    pub fn luck(self, column: usize, y: usize) -> Luck {
        Luck { key: self.key, place: (y as u64) << 16 | column as u64 }
    }
}

/// A coin for each of 64 lanes, which is only tossed if a rule looks at it.
#[derive(Clone, Copy)]
pub(crate) struct Luck {
    key: u64,
    place: u64,
}

impl Luck {
    #[inline(always)]
    pub fn bits(self) -> u64 {
        hash(self.key, self.place)
    }

    /// Bits of which one in `N`, a power of two, is clear.
    #[inline(always)]
    pub fn all_but_one_in<const N: u32>(self) -> u64 {
        let bits = self.bits();
        (0..N.ilog2()).fold(0, |any, toss| any | bits.rotate_left(toss * 11))
    }
}
