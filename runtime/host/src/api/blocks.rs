//! Building.

use serde::{Deserialize, Serialize};
use tickwright::Api;
use tickwright_sand::{Block, BlockKind, Dir, Material};

use super::{Answer, explain};
use crate::simulation::Sand;

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlaceOptions {
    dir: Option<Dir>,
    free: bool,
    material: Option<Material>,
}

/// A block as scripts see it.
#[derive(Serialize, Deserialize)]
struct BlockInfo {
    kind: BlockKind,
    dir: Dir,
    material: Option<Material>,
    load: usize,
}

pub fn register(api: &mut Api<Sand>) {
    api.result_type::<BlockInfo>();
    api.constant(
        "WALL",
        "A block that stands in the way, and lets no heat through.",
        BlockKind::Wall,
    );
    api.constant("BELT", "A block that carries the powder on it left or right.", BlockKind::Belt);
    api.constant("SCREW", "A block that draws powder in and passes it along.", BlockKind::Screw);
    api.constant("PIPE", "A block that passes on what a pump sends.", BlockKind::Pipe);
    api.constant("PUMP", "A block that draws liquid in and sends it on.", BlockKind::Pump);
    api.constant("FILTER", "A block that lets one material drop through.", BlockKind::Filter);
    api.constant("FURNACE", "A block that heats what touches it to 1200 °C.", BlockKind::Furnace);
    api.constant("LAMP", "A block that gives light.", BlockKind::Lamp);
    for (name, dir) in
        [("LEFT", Dir::Left), ("RIGHT", Dir::Right), ("UP", Dir::Up), ("DOWN", Dir::Down)]
    {
        api.constant(name, "A way for a block to face.", dir);
    }

    api.function(
        "place_block(kind, bx, by, options?)",
        "Builds a block of 4×4 cells. Options: `dir`, `material` (for a filter: sand unless \
         given), and `free` (no cost or reach check).",
        place_block,
    );
    api.function(
        "block(bx, by)",
        "A block's `kind`, `dir`, `material` and `load` (the cells passing through), or nil.",
        block,
    );
    api.function(
        "remove_block(bx, by)",
        "Removes a block, giving back its price and the cells that it covered.",
        |sand: &mut Sand, bx: i32, by: i32| sand.world.remove(bx, by).map_err(explain),
    );
    api.function(
        "undo()",
        "Takes back the last block placed or removed. Returns whether there was one.",
        |sand: &mut Sand| sand.world.undo().map_err(explain),
    );
}

fn place_block(
    sand: &mut Sand,
    kind: BlockKind,
    bx: i32,
    by: i32,
    options: Option<PlaceOptions>,
) -> Answer {
    let PlaceOptions { dir, free, material } = options.unwrap_or_default();
    let material = material.or((kind == BlockKind::Filter).then_some(Material::Sand));
    let block = Block { kind, dir: dir.unwrap_or(kind.default_dir()), material };
    let placed =
        if free { sand.world.place_free(bx, by, block) } else { sand.world.place(bx, by, block) };
    placed.map_err(explain)
}

fn block(sand: &Sand, bx: i32, by: i32) -> Answer<Option<BlockInfo>> {
    Ok(sand.world.machine(bx, by).map_err(explain)?.map(|machine| {
        let Block { kind, dir, material } = machine.block;
        BlockInfo { kind, dir, material, load: machine.load().count() }
    }))
}
