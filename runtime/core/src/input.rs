//! What the player's hands are doing.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Point;

/// The player's input for one tick, by the names that the host declared.
///
/// ```
/// # use tickwright_core as tickwright;
/// let mut input = tickwright::Input::default();
/// input.press("jump");
/// input.release("jump");
/// assert!(input.held("jump") && input.pressed("jump"));
/// input.end_tick();
/// assert!(!input.held("jump"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    down: BTreeSet<String>,
    pressed: BTreeSet<String>,
    axes: BTreeMap<String, f64>,
    pointer: Option<Point>,
}

impl Input {
    /// Whether the button is down during this tick. One pressed and released since the last tick
    /// counts as down for this one.
    pub fn held(&self, button: &str) -> bool {
        self.down.contains(button) || self.pressed(button)
    }

    /// Whether the button went down since the last tick.
    pub fn pressed(&self, button: &str) -> bool {
        self.pressed.contains(button)
    }

    /// The axis's position, from -1 to 1.
    pub fn axis(&self, axis: &str) -> f64 {
        self.axes.get(axis).copied().unwrap_or(0.0)
    }

    /// Where the pointer is, in world units, once a script has put it somewhere.
    pub fn pointer(&self) -> Option<Point> {
        self.pointer
    }

    /// Whether any button is down or any axis off centre.
    pub fn is_active(&self) -> bool {
        !(self.down.is_empty() && self.pressed.is_empty() && self.axes.is_empty())
    }

    /// Puts a button down. One that is down already stays so, and is not pressed again.
    pub fn press(&mut self, button: &str) {
        if self.down.insert(button.to_owned()) {
            self.pressed.insert(button.to_owned());
        }
    }

    /// Lets a button go.
    pub fn release(&mut self, button: &str) {
        self.down.remove(button);
    }

    /// Moves an axis.
    pub fn set_axis(&mut self, axis: &str, position: f64) {
        if position == 0.0 {
            self.axes.remove(axis);
        } else {
            self.axes.insert(axis.to_owned(), position);
        }
    }

    /// Moves the pointer.
    pub fn set_pointer(&mut self, at: Point) {
        self.pointer = Some(at);
    }

    /// Forgets the presses that a tick has now seen.
    pub fn end_tick(&mut self) {
        self.pressed.clear();
    }
}
