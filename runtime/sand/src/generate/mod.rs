//! Landscapes from a seed: hills, lakes, caves, ore and trees, all at rest from the start.

mod noise;

use crate::chance::{Purpose, Stream};
use crate::grid::{Grid, Pos};
use crate::world::Landscape;
use crate::{Area, Error, Material, World};
use noise::{AMPLITUDE, Noise, ease};

/// The least depth of a lake.
const LAKE_DEPTH: i32 = 12;
/// The columns beside a lake over which the hills come down to it.
const SHORE: i32 = 28;
/// The columns that each lake has to itself, about.
const LAKE_SPACING: i32 = 420;
/// The rock between the surface and the highest caves.
const CAVE_ROOF: i32 = 14;

struct Generator {
    grid: Grid,
    random: Stream,
    width: i32,
    height: i32,
    /// For each column, the first row of ground.
    horizon: Vec<i32>,
    lakes: Vec<Area>,
}

impl World {
    /// A landscape that depends on nothing but the seed and the size. From 96×64 cells up, it has
    /// at least one lake.
    pub fn generate(seed: u64, width: usize, height: usize) -> Result<World, Error> {
        let mut land = Generator {
            grid: Grid::new(width, height)?,
            random: Stream::new(seed, Purpose::Terrain, 0),
            width: width as i32,
            height: height as i32,
            horizon: vec![0; width],
            lakes: Vec::new(),
        };
        land.raise_hills();
        land.dig_lakes();
        land.lay_rock();
        land.lay_soil();
        land.lay_veins();
        land.plant_trees();
        let Generator { mut grid, horizon, lakes, .. } = land;
        grid.sleep.wake(grid.bounds());
        Ok(World::new(seed, grid, Landscape { horizon, lakes }))
    }
}

impl Generator {
    fn noise(&mut self, width: i32, height: i32) -> Noise {
        Noise::new(self.random.bits(), width, height)
    }

    fn raise_hills(&mut self) {
        for (size, fade) in [(260, 0), (90, 1), (34, 3), (11, 5)] {
            self.noise(size, 1).add_row(0, fade, &mut self.horizon);
        }
        let (middle, relief) = (self.height * 2 / 5, (self.height / 9).min(56));
        self.horizon.iter_mut().for_each(|row| *row = middle + *row * relief / AMPLITUDE);
    }

    fn dig_lakes(&mut self) {
        if self.width < 96 || self.height < 64 {
            return;
        }
        let count = (self.width / LAKE_SPACING).max(1);
        let plot = self.width / count;
        for index in 0..count {
            let across = self.random.between(64, 150).min(plot / 3);
            let x0 = index * plot + self.random.between(SHORE, plot - SHORE - across);
            let x1 = x0 + across - 1;
            let y0 = self.horizon[x0 as usize].max(self.horizon[x1 as usize]) + 2;
            let depth =
                self.random.between(LAKE_DEPTH, (across / 4).min(self.height / 6).max(LAKE_DEPTH));
            let bank = across / 3;
            for x in x0 - SHORE..=x1 + SHORE {
                let (row, from_edge) = (&mut self.horizon[x as usize], (x - x0).min(x1 - x));
                *row = match from_edge {
                    0.. => y0 + 1 + ease(from_edge.min(bank), bank, depth - 1),
                    _ => y0 - 1 + ease(-from_edge, SHORE, (*row - (y0 - 1)).min(SHORE)),
                };
            }
            self.lakes.push(Area { x0, y0, x1, y1: y0 + depth - 1 });
        }
    }

    /// Fills the ground with stone, leaving tunnels where one noise is near zero and caverns where
    /// another is high. Both close up towards the surface and the floor.
    fn lay_rock(&mut self) {
        let (winding, caverns, rough) =
            (self.noise(120, 64), self.noise(90, 44), self.noise(18, 14));
        let highest = self.horizon.iter().copied().min().unwrap_or_default();
        let (mut tunnel, mut cavern) = (vec![0; self.grid.width], vec![0; self.grid.width]);
        for (y, row) in (0..).zip(self.grid.rows(self.grid.bounds())).skip(highest as usize) {
            tunnel.fill(0);
            rough.add_row(y as usize, 3, &mut tunnel);
            cavern.copy_from_slice(&tunnel);
            winding.add_row(y as usize, 0, &mut tunnel);
            caverns.add_row(y as usize, 0, &mut cavern);
            let above_floor = self.height - 4 - y;
            let columns = self.horizon.iter().zip(&tunnel).zip(&cavern);
            for (cell, ((ground, tunnel), cavern)) in self.grid.cells[row].iter_mut().zip(columns) {
                let openness = (y - ground - CAVE_ROOF).min(above_floor).min(24);
                let is_cave = (tunnel.abs() < (openness * 5 + cavern / 12))
                    | (*cavern > AMPLITUDE * 3 / 2 - openness * 72);
                let is_open = (y < *ground) | (is_cave & (openness > 0));
                *cell = if is_open { Material::Air } else { Material::Stone } as u8;
            }
        }
    }

    /// Covers the rock with clay, fills the lakes, and leaves sand on their shores.
    fn lay_soil(&mut self) {
        let mut thickness = vec![0; self.grid.width];
        self.noise(24, 1).add_row(0, 0, &mut thickness);
        for (x, thickness) in (0..).zip(thickness) {
            let (ground, thickness) = (self.horizon[x as usize], 7 + thickness * 3 / AMPLITUDE);
            (ground..ground + thickness).for_each(|y| self.set((x, y), Material::Clay));
        }
        for lake in self.lakes.clone() {
            for x in lake.x0..=lake.x1 {
                (lake.y0..self.horizon[x as usize]).for_each(|y| self.set((x, y), Material::Water));
            }
            for distance in 2..SHORE * 2 / 3 {
                for x in [lake.x0 - distance, lake.x1 + distance] {
                    let ground = self.horizon[x as usize];
                    (ground..ground + 3).for_each(|y| self.embed((x, y), Material::Sand));
                }
            }
        }
    }

    /// Draws crooked veins through the stone: coal and sand higher up, ore further down.
    fn lay_veins(&mut self) {
        for _ in 0..(self.width * self.height / 4000).max(3) {
            let mut x = self.random.between(0, self.width - 1);
            let ground = self.horizon[x as usize];
            let mut y = self.random.between(ground.min(self.height - 1), self.height - 1);
            let depth = (y - ground) * 4 / (self.height - ground).max(1);
            let material = match self.random.between(0, 5) + depth {
                0 => Material::Sand,
                1..=3 => Material::Coal,
                _ => Material::Ore,
            };
            let (drift, radius) = (self.random.between(-1, 1), self.random.between(1, 3));
            for _ in 0..self.random.between(5, 14) {
                let blob = Area { x0: x - radius, y0: y - radius, x1: x + radius, y1: y + radius };
                for at in blob.cells() {
                    let is_round = (at.0 - x).pow(2) + (at.1 - y).pow(2) <= radius * radius + 1;
                    if is_round
                        && self.grid.contains(at)
                        && self.grid.material(at) == Material::Stone
                    {
                        self.embed(at, material);
                    }
                }
                (x, y) = (x + self.random.between(1, 2), y + drift + self.random.between(-1, 1));
            }
        }
    }

    fn plant_trees(&mut self) {
        let mut x = self.random.between(6, 30);
        while x < self.width - 6 {
            let is_near = |lake: &Area| (lake.x0 - SHORE..=lake.x1 + SHORE).contains(&x);
            let ground = self.horizon[x as usize];
            let height = self.random.between(16, 34).min(ground / 2);
            if height >= 6 && !self.lakes.iter().any(is_near) {
                self.plant_fir((x, ground), height);
            }
            x += self.random.between(14, 64);
        }
    }

    /// A trunk with drooping boughs that get shorter towards the top.
    fn plant_fir(&mut self, (x, ground): Pos, height: i32) {
        let top = ground - height;
        for y in top..ground + 2 {
            let girth = i32::from(y - top > height / 2 && height > 20);
            (x - girth..=x + girth).for_each(|x| self.set((x, y), Material::Wood));
        }
        for y in (top + 1..ground - height / 3).step_by(3) {
            for side in [-1, 1] {
                let length = 1 + (y - top) / 3 + self.random.between(0, 1);
                (1..=length)
                    .for_each(|out| self.set((x + side * out, y + out / 2), Material::Wood));
            }
        }
    }

    fn set(&mut self, at: Pos, material: Material) {
        if self.grid.contains(at) {
            let index = self.grid.index(at);
            self.grid.cells[index] = material as u8;
        }
    }

    /// Sets a grain, unless it would fall or slide from there.
    fn embed(&mut self, (x, y): Pos, powder: Material) {
        let is_held = |dx| !self.grid.material((x + dx, y + 1)).is_fluid();
        if self.grid.contains((x, y)) && (-1..=1).all(is_held) {
            self.set((x, y), powder);
        }
    }
}
