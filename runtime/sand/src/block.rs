//! What can be built.

use crate::Material;
use serde::{Deserialize, Serialize};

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
}
