//! What can be built.

use serde::{Deserialize, Serialize};

use crate::{Material, Refusal};

/// The side of a block, in cells.
pub const BLOCK: usize = 4;

/// What a block does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    /// Stands in the way.
    Wall,
    /// Carries the powder that lies on it.
    Belt,
    /// Draws powder in and passes it along.
    Screw,
    /// Passes along what a pump pushes into it.
    Pipe,
    /// Draws liquid in and pushes it out.
    Pump,
    /// Lets one material through.
    Filter,
    /// Heats what touches it.
    Furnace,
    /// Gives light.
    Lamp,
}

impl BlockKind {
    /// What it costs to build.
    pub const fn cost(self) -> i64 {
        match self {
            Self::Wall => 2,
            Self::Pipe => 5,
            Self::Belt | Self::Lamp => 10,
            Self::Screw => 15,
            Self::Filter => 25,
            Self::Pump => 40,
            Self::Furnace => 60,
        }
    }

    /// The way it faces unless told otherwise.
    pub const fn default_dir(self) -> Dir {
        match self {
            Self::Screw | Self::Pump => Dir::Up,
            Self::Filter => Dir::Down,
            _ => Dir::Right,
        }
    }
}

/// The way a block faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Dir {
    Left,
    Right,
    Up,
    Down,
}

impl Dir {
    pub(crate) const ALL: [Dir; 4] = [Dir::Up, Dir::Right, Dir::Left, Dir::Down];

    /// The next cell or block this way.
    #[inline]
    pub(crate) const fn step(self, (x, y): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Left => (x - 1, y),
            Self::Right => (x + 1, y),
            Self::Up => (x, y - 1),
            Self::Down => (x, y + 1),
        }
    }

    /// The cells in a straight line from `start`. Whoever walks it stops at anything solid.
    #[inline]
    pub(crate) fn line(self, start: (i32, i32)) -> impl Iterator<Item = (i32, i32)> {
        let (dx, dy) = self.step((0, 0));
        (0..).map(move |steps| (start.0 + dx * steps, start.1 + dy * steps))
    }

    pub(crate) const fn opposite(self) -> Dir {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

/// A built block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// What it does.
    pub kind: BlockKind,
    /// The way it faces.
    pub dir: Dir,
    /// What a filter lets through.
    pub material: Option<Material>,
}

impl Block {
    /// A block that filters nothing.
    pub const fn new(kind: BlockKind, dir: Dir) -> Block {
        Block { kind, dir, material: None }
    }

    /// Refuses a block that could not work.
    pub(crate) fn check(self) -> Result<(), Refusal> {
        match (self.kind, self.dir, self.material) {
            (BlockKind::Belt, Dir::Up | Dir::Down, _) => Err(Refusal::UprightBelt),
            (BlockKind::Filter, Dir::Up, _) => Err(Refusal::UpwardFilter),
            (BlockKind::Filter, _, Some(material)) if material.is_loose() => Ok(()),
            (BlockKind::Filter, ..) => Err(Refusal::FilterMaterial),
            (_, _, Some(_)) => Err(Refusal::StrayMaterial),
            _ => Ok(()),
        }
    }
}
