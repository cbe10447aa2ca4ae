//! Why a request was refused. A refused request changes nothing.

use crate::{Bot, MAX_CELLS, MAX_SIDE, TEMPERATURES};

/// Why a request was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("{name} = {value} is outside the world, where it runs from 0 to {last}")]
    Outside { name: &'static str, value: i64, last: i64 },
    #[error("{name} = {value} comes before the first corner's {first}")]
    Backwards { name: &'static str, value: i32, first: i32 },
    #[error("a world of {width}x{height} is over the limit of {} million cells", MAX_CELLS / 1_000_000)]
    TooLarge { width: usize, height: usize },
    #[error("{name} = {value}, but a side of the world is from 1 to the limit of {MAX_SIDE} cells")]
    Side { name: &'static str, value: usize },
    #[error("{0} °C is outside the range of {min} to {max} °C", min = TEMPERATURES.start(), max = TEMPERATURES.end())]
    Temperature(i32),
    #[error("line {line}, column {column} of the text has {symbol:?}, which is no material")]
    Symbol { symbol: char, line: usize, column: usize },
    #[error("text of {width}x{height} cells at {x}, {y} reaches outside the world")]
    TextOutside { x: i32, y: i32, width: usize, height: usize },
    #[error("cell {x}, {y} is part of a block, which has to be removed first")]
    Covered { x: i32, y: i32 },
    #[error("the world is too small for any block")]
    TooSmall,
    #[error("a block's cells can only be built, not written")]
    Unbuilt,
    #[error("cannot build at block {bx}, {by}: {why}")]
    Build { bx: i32, by: i32, why: Refusal },
    #[error("cannot remove block {bx}, {by}: {why}")]
    Remove { bx: i32, by: i32, why: Refusal },
    #[error("the bag cannot hold {0}")]
    Uncarried(&'static str),
    #[error("the bag holds at most {} cells", Bot::CAPACITY)]
    BagOverfull,
    #[error("the saved world has format {found}, and this program reads format {known}")]
    Version { found: u32, known: u32 },
    #[error("the saved world is damaged: {0}")]
    Damaged(&'static str),
}

/// Why a block cannot be built or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("the place is occupied by another block")]
    Occupied,
    #[error("there is no block there")]
    Vacant,
    #[error("not enough money (it costs {cost}, and there is {money})")]
    Money { cost: i64, money: i64 },
    #[error("it is out of reach ({distance} cells from the bot, which reaches {})", Bot::REACH)]
    Reach { distance: i64 },
    #[error("the bot is in the way")]
    Bot,
    #[error("a belt runs left or right")]
    UprightBelt,
    #[error("a filter faces down, left or right")]
    UpwardFilter,
    #[error("the `material` of a filter is a powder or a liquid")]
    FilterMaterial,
    #[error("only a filter takes a `material`")]
    StrayMaterial,
    #[error("the world has no air left for what it holds")]
    NoRoom,
}

impl Error {
    /// The parameter at fault, where there is just one.
    pub fn parameter(&self) -> Option<&'static str> {
        match self {
            Self::Outside { name, .. } | Self::Backwards { name, .. } | Self::Side { name, .. } => {
                Some(name)
            }
            Self::Temperature(_) => Some("t"),
            Self::Symbol { .. } | Self::TextOutside { .. } => Some("text"),
            _ => None,
        }
    }

    /// Refuses a `value` that is not in `0..size`.
    #[inline]
    pub(crate) fn unless_within(name: &'static str, value: i32, size: usize) -> Result<(), Error> {
        if (value as usize) < size {
            return Ok(());
        }
        Err(Error::Outside { name, value: value.into(), last: size as i64 - 1 })
    }
}
