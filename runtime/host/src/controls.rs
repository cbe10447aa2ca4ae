//! The player's buttons, axes and pointer.

use tickwright::{Api, Input};
use tickwright_sand::{Controls, Tool};

use crate::simulation::Sand;

const TOOLS: [(&str, Tool, &str); 4] = [
    ("vacuum", Tool::Vacuum, "Picks the tool that takes powder and liquid into the bag."),
    ("blow", Tool::Blow, "Picks the tool that empties the bag."),
    ("drill", Tool::Drill, "Picks the tool that takes solids and powder into the bag."),
    ("build", Tool::Build, "Picks the tool that places a block of the kind in `bot.builds`."),
];

pub fn register(api: &mut Api<Sand>) {
    api.button("left", "Flies left.");
    api.button("right", "Flies right.");
    api.button("up", "Flies up.");
    api.button("down", "Flies down.");
    api.button("use", "Works the tool at the pointer, while held.");
    api.button("pause", "Pauses the world, or resumes it.");
    api.button("undo", "Takes back the last block placed or removed.");
    for (name, _, doc) in TOOLS {
        api.button(name, doc);
    }
    api.axis("move_x", "Flies right (1) or left (-1), at that share of top speed.");
    api.axis("move_y", "Flies down (1) or up (-1), at that share of top speed.");
    api.pointer("The cell at which the tool works.");
}

/// Turns the player's input into whole numbers, so that no float reaches the world.
pub fn read(input: &Input) -> Controls {
    if !input.is_active() {
        return Controls::default();
    }
    let steer = |back: &str, forth: &str, axis: &str| {
        let buttons = i32::from(input.held(forth)) - i32::from(input.held(back));
        buttons * Controls::FULL + (input.axis(axis) * f64::from(Controls::FULL)).round() as i32
    };
    let pointer = input.pointer().map(|at| (at.x.floor() as i32, at.y.floor() as i32));
    Controls {
        steer: (steer("left", "right", "move_x"), steer("up", "down", "move_y")),
        use_at: pointer.filter(|_| input.held("use")),
        pick: TOOLS.iter().find(|(name, ..)| input.pressed(name)).map(|&(_, tool, _)| tool),
        toggle_pause: input.pressed("pause"),
        undo: input.pressed("undo"),
    }
}
