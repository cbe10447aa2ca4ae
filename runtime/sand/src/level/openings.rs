//! Where each body of liquid can give and take cells, and the moves between those places.

use std::iter::successors;

use super::bodies::Run;
use crate::chance::{Dice, hash};
use crate::grid::{Grid, Pos};
use crate::{Dir, Material};

/// How far a liquid spreads over a floor in one levelling.
const fn spread(liquid: Material) -> usize {
    match liquid {
        Material::Magma => 1,
        Material::Oil => 6,
        _ => 12,
    }
}

/// The cells that go over an edge in one levelling: as many as fall away until the next.
const SPILL: usize = super::PERIOD as usize;

/// A cell that a body can give up or fill. The order is that in which they are used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    body: u32,
    /// From the top: row, distance from the liquid's edge, and column, 16 bits each. Rows count
    /// upwards for openings, and columns leftwards on every other levelling.
    order: u64,
}

/// A body's highest surface and lowest opening.
#[derive(Clone, Copy)]
struct Extent {
    surface: i32,
    opening: i32,
}

impl Extent {
    fn is_level(self) -> bool {
        self.opening <= self.surface
    }
}

#[derive(Default)]
pub(super) struct Openings {
    /// The parts of runs that have something lighter on top.
    surfaces: Vec<Run>,
    extents: Vec<Extent>,
    liquids: Vec<Material>,
    givers: Vec<Spot>,
    takers: Vec<Spot>,
    /// All ones when columns count leftwards.
    mirror: u16,
}

impl Openings {
    /// Lists, for each body that is not level, the cells that it can give up and fill.
    pub fn find(&mut self, grid: &Grid, runs: &[Run], dice: Dice) {
        self.mirror = if hash(dice.key, u64::MAX) & 1 == 0 { 0 } else { u16::MAX };
        self.givers.clear();
        self.takers.clear();
        self.liquids.clear();
        self.liquids.extend(runs.iter().map(|run| run.liquid));
        self.find_surfaces(grid, runs);
        for run in runs {
            if i32::from(run.y) > self.extents[run.body as usize].surface {
                self.find_room_beside(grid, run);
            }
        }
        // Only a body with nowhere nearer to go looks for an edge, however far that is.
        let level: Vec<_> = runs.iter().filter(|run| self.is_top_of_level_body(run)).collect();
        level.into_iter().for_each(|run| self.find_edges(grid, run));
        for index in 0..self.surfaces.len() {
            self.list_surface(self.surfaces[index]);
        }
        self.givers.sort_unstable();
        self.takers.sort_unstable();
    }

    fn is_top_of_level_body(&self, run: &Run) -> bool {
        let extent = self.extents[run.body as usize];
        extent.is_level() && extent.surface == i32::from(run.y)
    }

    fn find_surfaces(&mut self, grid: &Grid, runs: &[Run]) {
        self.surfaces.clear();
        self.extents.clear();
        self.extents.resize(runs.len(), Extent { surface: i32::MAX, opening: -1 });
        for run in runs {
            let y = i32::from(run.y);
            let mut above =
                &grid.cells[grid.index((0, y - 1))..][..run.end.into()][run.start.into()..];
            while let Some(skipped) = first_lighter(above, run.liquid) {
                above = &above[skipped..];
                let start = run.end - above.len() as u16;
                let open = above.iter().take_while(|&&cell| cell < run.liquid as u8).count();
                above = &above[open..];
                self.surfaces.push(Run { start, end: start + open as u16, ..*run });
                let extent = &mut self.extents[run.body as usize];
                *extent = Extent { surface: extent.surface.min(y), opening: y - 1 };
            }
        }
    }

    /// Lists the room on each side of a run, as far as there is a floor and one cell further.
    fn find_room_beside(&mut self, grid: &Grid, run: &Run) {
        for dir in [Dir::Left, Dir::Right] {
            for (distance, at) in
                room(grid, beside(run, dir), dir, run).take(spread(run.liquid)).enumerate()
            {
                self.add_taker(run, at, distance);
                if grid.material(Dir::Down.step(at)) < run.liquid {
                    break;
                }
            }
        }
    }

    /// Lists the room below the first edge on each side of a run.
    fn find_edges(&mut self, grid: &Grid, run: &Run) {
        for dir in [Dir::Left, Dir::Right] {
            let mut floor = room(grid, beside(run, dir), dir, run).map(|at| Dir::Down.step(at));
            if let Some(edge) = floor.find(|&at| grid.material(at) < run.liquid) {
                let drop = room(grid, edge, Dir::Down, run).take(SPILL.min(spread(run.liquid)));
                drop.for_each(|at| self.add_taker(run, at, 0));
            }
        }
    }

    fn list_surface(&mut self, surface: Run) {
        let (extent, y) = (self.extents[surface.body as usize], i32::from(surface.y));
        let (gives, takes) = (y < extent.opening, y - 1 > extent.surface);
        if !gives && !takes {
            return;
        }
        for x in surface.start..surface.end {
            let from_edge = (x - surface.start).min(surface.end - 1 - x);
            if gives {
                self.givers.push(self.spot(&surface, surface.y, from_edge, x));
            }
            if takes {
                self.takers.push(self.spot(&surface, !(surface.y - 1), from_edge, x));
            }
        }
    }

    fn add_taker(&mut self, run: &Run, (x, y): Pos, distance: usize) {
        let extent = &mut self.extents[run.body as usize];
        extent.opening = extent.opening.max(y);
        self.takers.push(self.spot(run, !(y as u16), distance as u16, x as u16));
    }

    fn spot(&self, run: &Run, row: u16, distance: u16, x: u16) -> Spot {
        let order = u64::from(row) << 32 | u64::from(distance) << 16 | u64::from(x ^ self.mirror);
        Spot { body: run.body, order }
    }

    /// Moves each body's highest cells to its lowest openings, as long as that takes them down.
    pub fn flow(&self, grid: &mut Grid) {
        let place = |spot: &Spot, flip: u16| {
            (
                i32::from(spot.order as u16 ^ self.mirror),
                i32::from((spot.order >> 32) as u16 ^ flip),
            )
        };
        let mut givers = &self.givers[..];
        for takers in self.takers.chunk_by(|a, b| a.body == b.body) {
            let body = takers[0].body;
            let liquid = self.liquids[body as usize];
            givers = &givers[givers.iter().take_while(|spot| spot.body < body).count()..];
            let mut takers = takers.iter().map(|spot| place(spot, u16::MAX));
            for from in
                givers.iter().take_while(|spot| spot.body == body).map(|spot| place(spot, 0))
            {
                // An earlier move may have used either cell.
                if grid.material(from) == liquid {
                    match takers.find(|&to| grid.material(to) < liquid) {
                        Some(to) if to.1 > from.1 => grid.swap(from, to),
                        _ => break,
                    }
                }
            }
        }
    }
}

/// The cell just past one end of a run.
fn beside(run: &Run, dir: Dir) -> Pos {
    (if dir == Dir::Left { i32::from(run.start) - 1 } else { run.end.into() }, run.y.into())
}

/// The cells in a line from `start` that the run's liquid could push aside.
fn room(grid: &Grid, start: Pos, dir: Dir, run: &Run) -> impl Iterator<Item = Pos> {
    successors(Some(start), move |&at| Some(dir.step(at)))
        .take_while(|&at| grid.material(at) < run.liquid)
}

/// The first cell that is lighter than `liquid`. Most of a body lies under more of itself, so
/// this skips ahead a vector at a time.
fn first_lighter(cells: &[u8], liquid: Material) -> Option<usize> {
    let is_covered =
        |piece: &&[u8; 32]| piece.iter().fold(u8::MAX, |a, &b| a.min(b)) >= liquid as u8;
    let skipped = cells.as_chunks().0.iter().take_while(is_covered).count() * 32;
    Some(skipped + cells[skipped..].iter().position(|&cell| cell < liquid as u8)?)
}
