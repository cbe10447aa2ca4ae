//! The art that never changes: each material's colours and grain, and the two heat scales.

use std::sync::LazyLock;

use tickwright_sand::Material;

use crate::colour::gradient;
use crate::noise::{Field, Stone, TILE, paving, white};
use crate::shader::{self, index};

/// What the shader's `art` reads.
pub static ART: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut art = Textures::new().bake();
    let shades = |material| (0..shader::RAMP_LENGTH.0).map(move |n| shade(material, n));
    art.extend(Material::ALL.into_iter().flat_map(shades));
    for scale in [THERMAL, TINT] {
        let degrees = (0..shader::HEAT_STEPS.0).map(|step| shader::COLDEST.0 + 2 * step);
        art.extend(degrees.map(|degrees| gradient(scale, degrees)));
    }
    debug_assert_eq!(art.len(), index(shader::ART_STRATA));
    art.extend((0..shader::STRATA_DEPTH.0).map(|depth| gradient(STRATA, depth)));
    art
});

/// The thermal view's colours, by degrees Celsius.
pub const THERMAL: &[(i32, u32)] = &[
    (-60, 0xb8f4ff),
    (-20, 0x3aa0f0),
    (0, 0x2456b8),
    (20, 0x25276e),
    (60, 0x5c2290),
    (100, 0x962a90),
    (250, 0xd6385c),
    (500, 0xf46c22),
    (900, 0xfdb92c),
    (1300, 0xfff29c),
    (1700, 0xffffff),
];

/// What frost and heat lay over a solid, by degrees Celsius.
const TINT: &[(i32, u32)] = &[
    (-100, 0x90c8ecff),
    (0, 0x00c8ecff),
    (2, 0),
    (100, 0),
    (102, 0x00901810),
    (400, 0x78a02010),
    (700, 0xc0e04414),
    (1000, 0xe8ff9028),
    (1400, 0xffffe490),
    (1900, 0xfffffff0),
];

/// The share of red, green and blue light that unlit ground has, by cells of depth.
const STRATA: &[(i32, u32)] = &[
    (0, 0xf6f2ee),
    (14, 0xecd8c4),
    (36, 0xc0a8a4),
    (64, 0x9490ac),
    (110, 0x788cb4),
    (170, 0x8880b4),
    (250, 0x6c8ca4),
    (350, 0x8078ac),
    (480, 0x987494),
    (700, 0xa86c74),
];

/// One of a material's 16 shades, darkest first. Air and blocks have none, so their ramps hold
/// the cave wall and the moss.
pub fn shade(material: Material, shade: i32) -> u32 {
    let [dark, dim, bright, light] = match material {
        Material::Fire => [0xc42410, 0xff6a14, 0xffc02e, 0xfffad0],
        Material::Steam => [0xaebbd0, 0xd0dae8, 0xeef3fa, 0xffffff],
        Material::Air => [0x14121a, 0x26222c, 0x3c3640, 0x585058],
        Material::Oil => [0x1c1220, 0x382438, 0x60405c, 0xb48ca4],
        Material::Water => [0x0c2f74, 0x1568bc, 0x35aee6, 0xdcf8ff],
        Material::Magma => [0x5c0e10, 0xd83410, 0xff8a18, 0xffee90],
        Material::Coal => [0x060608, 0x16161a, 0x303038, 0x848898],
        Material::Sand => [0x9a6634, 0xd4a352, 0xeeca76, 0xfff0b8],
        Material::Ore => [0x3c1c20, 0x8c3c28, 0xe87c30, 0xffe8a0],
        Material::Metal => [0x3c4a64, 0x8496b4, 0xc8d8ea, 0xffffff],
        Material::Ice => [0x4884c4, 0x86c4ea, 0xbce8f8, 0xffffff],
        Material::Wood => [0x2c180e, 0x5c361c, 0x8c5c2e, 0xc8985a],
        Material::Clay => [0x50282a, 0x8c523e, 0xb47a56, 0xe0b088],
        Material::Basalt => [0x12101c, 0x2c2840, 0x484260, 0x7e7898],
        Material::Stone => [0x2a2834, 0x5e5c66, 0x96928e, 0xd8d0bc],
        Material::Block => [0x1c4030, 0x2e7038, 0x58a63c, 0xb4e060],
    };
    gradient(&[(0, dark), (5, dim), (10, bright), (15, light)], shade)
}

/// The patterns that the tiling textures are made from.
struct Textures {
    broad: Field,
    fine: Field,
    layers: Field,
    cobbles: Vec<Stone>,
    boulders: Vec<Stone>,
}

impl Textures {
    fn new() -> Self {
        Self {
            broad: Field::blotches(1, 32, 16),
            fine: Field::blotches(2, 8, 8),
            layers: Field::blotches(3, 32, 2),
            cobbles: paving(4, 8, 8),
            boulders: paving(8, 16, 8),
        }
    }

    fn bake(&self) -> Vec<u32> {
        let places = (0..TILE * TILE).map(|n| (n % TILE, n / TILE));
        let grain = places.clone().map(|(x, y)| self.grain(x, y));
        grain.chain(places.map(|(x, y)| self.noise(x, y))).collect()
    }

    /// Three bits of shade for each material from coal to stone.
    fn grain(&self, x: i32, y: i32) -> u32 {
        let (broad, fine, speck) = (self.broad.at(x, y), self.fine.at(x, y), white(0, x, y));
        let (cobble, boulder) = (paved(&self.cobbles, x, y), paved(&self.boulders, x, y));
        let layer = self.layers.at(x, y + broad / 40);
        let glint = |share| i32::from(speck >= 256 - share);

        let coal = (speck + fine) / 90 + 6 * glint(20);
        let sand = 2 + (speck * 3 + layer * 2) / 300;
        let ore = (self.fine.at(x * 3, y * 3) + speck / 3) / 64 + 4 * glint(24);
        let metal = 1 + speck / 56 + 2 * glint(20);
        let streak = i32::from((x + y + boulder.tone) & 15 < 2);
        let ice = 2 + boulder.tone / 100 + 2 * streak + 3 * i32::from(boulder.joint < 5);
        let wood = (self.layers.at(y * 2, x * 2) * 5 + speck) / 256;
        let clay = 1 + (layer * 4 + speck) / 280;
        let basalt = 1 + cobble.tone / 90 + bevel(cobble, 3);
        // Most boulders are whole; the rest have broken into cobbles.
        let piece = if boulder.tone < 70 && boulder.joint >= 16 { cobble } else { boulder };
        let stone = 2 + (piece.tone * 2 + broad + fine + speck) / 340 + bevel(piece, 3);

        let shades = [coal, sand, ore, metal, ice, wood, clay, basalt, stone];
        shades.iter().rev().fold(0, |bits, &shade| bits << 3 | shade.clamp(0, 7) as u32)
    }

    /// The four bytes of the shader's `noise`.
    fn noise(&self, x: i32, y: i32) -> u32 {
        let blotch = (self.broad.at(x, y * 2) + self.fine.at(x, y)) / 2;
        let blotch = 128 + (blotch - 128) * 3 / 2;
        let ripple = 255 - paved(&self.boulders, x, y).joint * 14;
        let slab = paved(&self.boulders, x + 77, y + 131);
        let wall = 4 + slab.tone / 90 + self.broad.at(x + 99, y) / 64 + bevel(slab, 2);
        u32::from_le_bytes([white(1, x, y), blotch, ripple, wall].map(|n| n.clamp(0, 255) as u8))
    }
}

fn paved(stones: &[Stone], x: i32, y: i32) -> Stone {
    stones[(y % TILE * TILE + x % TILE) as usize]
}

/// A bright rim on a stone's upper side, and a crack this deep along its lower side.
fn bevel(stone: Stone, depth: i32) -> i32 {
    match (stone.joint < 16, stone.faces_light) {
        (true, true) => 1,
        (true, false) => -depth,
        (false, _) => 0,
    }
}
