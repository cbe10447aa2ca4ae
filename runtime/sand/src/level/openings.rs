//! Where a body of liquid can give and take cells, and the moves between those places.

use super::bodies::Run;
use crate::grid::{Grid, Pos};
use crate::{Dir, Material, Phase};

/// How far a liquid spreads over a floor in one levelling.
const fn spread(liquid: Material) -> usize {
    match liquid {
        Material::Magma => 1,
        Material::Oil => 3,
        _ => 5,
    }
}

/// How far a cell falls from one levelling to the next. No more than this goes over an edge, and
/// no surface drops faster.
const FALL: usize = super::PERIOD as usize;

/// How far pressure pushes a liquid out over a drop.
const JET: usize = 3;

/// A surface drops one cell further for each so many rows in which its body is open at the side.
const ROWS_PER_LAYER: usize = 12;

/// Cells that a body can give up, or fill, in the order in which they are used: by row, then by
/// distance from the liquid's edge, then by column.
#[derive(Default)]
struct Spots {
    /// Those three numbers, 16 bits each.
    keys: Vec<u64>,
    /// The bits of a key to invert, so that rows or columns count backwards.
    backwards: u64,
}

impl Spots {
    fn reset(&mut self, upwards: bool, leftwards: bool) {
        self.keys.clear();
        self.backwards = (u64::from(upwards) << 32 | u64::from(leftwards)) * u64::from(u16::MAX);
    }

    fn add(&mut self, (x, y): Pos, distance: usize) {
        self.keys.push(((y as u64) << 32 | (distance as u64) << 16 | x as u64) ^ self.backwards);
    }

    fn in_order(&mut self) -> impl Iterator<Item = Pos> {
        self.keys.sort_unstable();
        let keys = self.keys.iter().map(|key| key ^ self.backwards);
        keys.map(|key| ((key as u16).into(), (key >> 32) as i32))
    }
}

/// Part of a run that something lighter can get at.
#[derive(Clone, Copy)]
struct Surface {
    y: u16,
    start: u16,
    end: u16,
    open_side: Dir,
}

/// What has been found out about one body. It is level unless an opening is lower than a surface.
#[derive(Default)]
pub(super) struct Openings {
    /// From the top down.
    surfaces: Vec<Surface>,
    /// The row of the lowest opening.
    lowest: i32,
    /// The ends of runs that have room beside them.
    open_ends: usize,
    givers: Spots,
    takers: Spots,
}

impl Openings {
    /// Moves a body's highest cells to its lowest openings, as long as that takes them down.
    pub fn level(
        &mut self,
        grid: &mut Grid,
        body: impl Iterator<Item = Run> + Clone,
        leftwards: bool,
    ) {
        self.surfaces.clear();
        (self.lowest, self.open_ends) = (-1, 0);
        self.givers.reset(false, leftwards);
        self.takers.reset(true, leftwards);
        let mut liquid = Material::Water;
        for run in body.clone() {
            liquid = run.liquid;
            self.find_open_surfaces(grid, &run);
            for side in [Dir::Left, Dir::Right] {
                self.find_roofed_surface(grid, &run, side);
                if i32::from(run.y) > self.highest() {
                    self.find_room_beside(grid, &run, side);
                }
            }
        }
        // Only a body with nowhere nearer to go looks for an edge, however far that is.
        let highest = self.highest();
        if !self.surfaces.is_empty() && self.lowest <= highest {
            for run in body
                .skip_while(|run| i32::from(run.y) < highest)
                .take_while(|run| i32::from(run.y) == highest)
            {
                self.find_edge(grid, &run, Dir::Left);
                self.find_edge(grid, &run, Dir::Right);
            }
        }
        if self.lowest > highest {
            (0..self.surfaces.len())
                .for_each(|index| self.list_surface(grid, self.surfaces[index], liquid));
            pour(grid, liquid, self.givers.in_order(), self.takers.in_order());
        }
    }

    /// The row of the highest surface.
    fn highest(&self) -> i32 {
        self.surfaces.first().map_or(i32::MAX, |surface| surface.y.into())
    }

    /// Finds the parts of a run that have something lighter on top.
    fn find_open_surfaces(&mut self, grid: &Grid, run: &Run) {
        let mut above = above(grid, run);
        while let Some(covered) = first_lighter(above, run.liquid) {
            above = &above[covered..];
            let start = run.end - above.len() as u16;
            let open =
                above.iter().take_while(|&&cell| Material::from_cell(cell) < run.liquid).count();
            above = &above[open..];
            self.surfaces.push(Surface {
                y: run.y,
                start,
                end: start + open as u16,
                open_side: Dir::Up,
            });
            self.lowest = self.lowest.max(i32::from(run.y) - 1);
        }
    }

    /// Finds the end of a run that lies under a roof, with something lighter beside it.
    fn find_roofed_surface(&mut self, grid: &Grid, run: &Run, open_side: Dir) {
        if grid.material(beside(run, open_side)) >= run.liquid {
            return;
        }
        let (above, most) = (above(grid, run).iter(), spread(run.liquid));
        // Liquid with no surface of its own is sealed in, and as good as a roof.
        let sealed = i32::from(run.y) <= self.highest();
        let is_roof = |cell: &&u8| {
            Material::from_cell(**cell) > run.liquid || sealed && **cell == run.liquid as u8
        };
        let (start, end) = match open_side {
            Dir::Left => {
                (run.start, run.start + above.take(most).take_while(is_roof).count() as u16)
            }
            _ => (run.end - above.rev().take(most).take_while(is_roof).count() as u16, run.end),
        };
        if start < end {
            self.surfaces.push(Surface { y: run.y, start, end, open_side });
        }
    }

    /// Lists the room beside a run, as far as there is a floor and a little further. Pressure
    /// pushes through the liquid's own falling curtain, or a weir would choke on it.
    fn find_room_beside(&mut self, grid: &Grid, run: &Run, side: Dir) {
        let within_reach = side.line(beside(run, side)).take(spread(run.liquid));
        let room = within_reach
            .skip_while(|&at| grid.material(at) == run.liquid)
            .take_while(|&at| grid.material(at) < run.liquid);
        let mut overhang = 0;
        for (distance, at) in room.enumerate() {
            self.add_opening(at, distance);
            self.open_ends += usize::from(distance == 0);
            overhang += usize::from(grid.material(Dir::Down.step(at)) < run.liquid);
            if overhang == JET {
                break;
            }
        }
    }

    /// Lists the room below the first edge on one side of a run.
    fn find_edge(&mut self, grid: &Grid, run: &Run, side: Dir) {
        let mut floor =
            room(grid, beside(run, side), side, run.liquid).map(|at| Dir::Down.step(at));
        if let Some(edge) = floor.find(|&at| grid.material(at) < run.liquid) {
            let drop = room(grid, edge, Dir::Down, run.liquid).take(FALL.min(spread(run.liquid)));
            drop.for_each(|at| self.add_opening(at, 0));
        }
    }

    fn add_opening(&mut self, at: Pos, distance: usize) {
        self.lowest = self.lowest.max(at.1);
        self.takers.add(at, distance);
    }

    /// Lists a surface's cells if they have somewhere lower to go, and the cells on top of it if
    /// there is something higher to fill them with.
    fn list_surface(&mut self, grid: &Grid, surface: Surface, liquid: Material) {
        let (Surface { start, end, open_side, .. }, y) = (surface, i32::from(surface.y));
        let from_edge = |x: u16| match open_side {
            Dir::Left => usize::from(x - start),
            Dir::Right => usize::from(end - 1 - x),
            _ => usize::from((x - start).min(end - 1 - x)),
        };
        if y < self.lowest {
            let layers = FALL.min(1 + self.open_ends / ROWS_PER_LAYER);
            for x in start..end {
                let column = Dir::Down.line((x.into(), y)).take(layers);
                let column = column.take_while(|&at| grid.material(at) == liquid);
                column.for_each(|at| self.givers.add(at, from_edge(x)));
            }
        }
        if open_side == Dir::Up && y - 1 > self.highest() {
            (start..end).for_each(|x| self.takers.add((x.into(), y - 1), from_edge(x)));
        }
    }
}

fn pour(
    grid: &mut Grid,
    liquid: Material,
    givers: impl Iterator<Item = Pos>,
    mut takers: impl Iterator<Item = Pos>,
) {
    for from in givers {
        // An earlier move may have used either cell.
        if grid.material(from) == liquid {
            match takers.find(|&to| grid.material(to) < liquid) {
                Some(to) if to.1 > from.1 => {
                    lift_lighter_liquid(grid, from, to);
                    grid.swap(from, to);
                }
                _ => break,
            }
        }
    }
}

/// Water that pushes in under oil lifts the oil, rather than sending it back the way the water
/// came. So a lighter liquid at `to` changes places with the gas above it, if there is any and the
/// cell at `from` is under a gas too.
fn lift_lighter_liquid(grid: &mut Grid, from: Pos, to: Pos) {
    let is_gas = |at| grid.material(at).phase() == Phase::Gas;
    if !is_gas(to) && is_gas(Dir::Up.step(from)) {
        let top = room(grid, to, Dir::Up, grid.material(from)).find(|&at| is_gas(at));
        top.into_iter().for_each(|top| grid.swap(to, top));
    }
}

/// The cells on top of a run.
fn above<'a>(grid: &'a Grid, run: &Run) -> &'a [u8] {
    let first = grid.index((run.start.into(), i32::from(run.y) - 1));
    &grid.cells[first..][..usize::from(run.end - run.start)]
}

/// The cell just past one end of a run.
fn beside(run: &Run, side: Dir) -> Pos {
    (if side == Dir::Left { i32::from(run.start) - 1 } else { run.end.into() }, run.y.into())
}

/// The cells in a line from `start` that a liquid could push aside.
fn room(grid: &Grid, start: Pos, dir: Dir, liquid: Material) -> impl Iterator<Item = Pos> {
    dir.line(start).take_while(move |&at| grid.material(at) < liquid)
}

/// The first cell that is lighter than `liquid`. Most of a body lies under more of itself, so
/// this skips ahead a vector at a time.
fn first_lighter(cells: &[u8], liquid: Material) -> Option<usize> {
    let lightest =
        |piece: &[u8]| piece.iter().fold(u8::MAX, |least, cell| least.min(cell & Material::MASK));
    let pieces = cells.as_chunks::<32>().0.iter();
    let skipped = pieces.take_while(|piece| lightest(*piece) >= liquid as u8).count() * 32;
    Some(skipped + cells[skipped..].iter().position(|&cell| Material::from_cell(cell) < liquid)?)
}
