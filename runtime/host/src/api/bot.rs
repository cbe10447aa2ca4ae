//! The `bot` properties, for setting a scene and checking it. Players use `controls.rs`.

use std::collections::BTreeMap;

use tickwright::Api;
use tickwright_sand::{BlockKind, Bot, Material, Tool};

use super::explain;
use crate::simulation::Sand;

type Bag = BTreeMap<Material, u32>;

pub fn register(api: &mut Api<Sand>) {
    api.property("bot.x", "The column of the bot's centre.", |sand| sand.world.player().cell().0)
        .setter(|sand, x: i32| {
            sand.world.move_bot(x, sand.world.player().cell().1).map_err(explain)
        });
    api.property("bot.y", "The row of the bot's centre.", |sand| sand.world.player().cell().1)
        .setter(|sand, y: i32| {
            sand.world.move_bot(sand.world.player().cell().0, y).map_err(explain)
        });
    api.property("bot.tool", "The tool that `use` works.", |sand| sand.world.player().tool)
        .setter(|sand, tool: Tool| sand.world.player_mut().tool = tool);
    api.property("bot.builds", "The block that the build tool places.", |sand| {
        sand.world.player().builds
    })
    .setter(|sand, kind: BlockKind| sand.world.player_mut().builds = kind);
    api.property("bot.bag", "The cells that the bot carries, by material.", bag)
        .setter(|sand, bag: Bag| sand.world.player_mut().set_bag(bag).map_err(explain));
}

/// Lists the empty pockets too, so that `bot.bag.sand > 0` always has a number to compare.
fn bag(sand: &Sand) -> Bag {
    let pockets = Material::ALL.into_iter().filter(|&material| Bot::can_carry(material));
    pockets.map(|material| (material, 0)).chain(sand.world.player().bag()).collect()
}
