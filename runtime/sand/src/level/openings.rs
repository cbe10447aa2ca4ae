//! Where each body of liquid can give and take cells, and the moves between those places.

use super::bodies::Run;
use crate::chance::{Dice, hash};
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

/// A cell that a body can give up or fill. Spots sort into the order in which they are used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spot {
    body: u32,
    /// The row, the distance from the liquid's edge and the column, 16 bits each.
    order: u64,
}

/// The spots of one kind.
#[derive(Default)]
struct Spots {
    spots: Vec<Spot>,
    /// The bits of an order to invert, so that rows or columns count backwards.
    backwards: u64,
}

impl Spots {
    fn reset(&mut self, upwards: bool, leftwards: bool) {
        self.spots.clear();
        self.backwards = (u64::from(upwards) << 32 | u64::from(leftwards)) * u64::from(u16::MAX);
    }

    fn add(&mut self, body: u32, (x, y): Pos, distance: usize) {
        let order = (y as u64) << 32 | (distance as u64) << 16 | x as u64;
        self.spots.push(Spot { body, order: order ^ self.backwards });
    }

    fn place(&self, spot: &Spot) -> Pos {
        let order = spot.order ^ self.backwards;
        ((order as u16).into(), (order >> 32) as i32)
    }
}

/// What is known of a body. It is level unless an opening is lower than a surface.
#[derive(Clone, Copy)]
struct Extent {
    /// The row of its highest surface.
    surface: i32,
    /// The row of its lowest opening.
    opening: i32,
    /// The ends of its runs that have room beside them.
    open_ends: u32,
}

/// The buffers in which moves are planned.
#[derive(Default)]
pub(super) struct Openings {
    /// The parts of runs that something lighter can get at, and from which side.
    surfaces: Vec<(Run, Dir)>,
    /// By body.
    extents: Vec<Extent>,
    givers: Spots,
    takers: Spots,
}

impl Openings {
    /// Moves each body's highest cells to its lowest openings, as long as that takes them down.
    pub fn level(&mut self, grid: &mut Grid, runs: &[Run], dice: Dice) {
        let leftwards = hash(dice.key, u64::MAX) & 1 == 0;
        self.givers.reset(false, leftwards);
        self.takers.reset(true, leftwards);
        self.find_spots(grid, runs);
        self.givers.spots.sort_unstable();
        self.takers.spots.sort_unstable();

        let mut givers = &self.givers.spots[..];
        for takers in self.takers.spots.chunk_by(|a, b| a.body == b.body) {
            let body = takers[0].body;
            givers = &givers[givers.iter().take_while(|spot| spot.body < body).count()..];
            let own_givers = givers.iter().take_while(|spot| spot.body == body);
            pour(
                grid,
                runs[body as usize].liquid,
                own_givers.map(|spot| self.givers.place(spot)),
                takers.iter().map(|spot| self.takers.place(spot)),
            );
        }
    }

    fn find_spots(&mut self, grid: &Grid, runs: &[Run]) {
        self.surfaces.clear();
        self.extents.clear();
        self.extents.resize(runs.len(), Extent { surface: i32::MAX, opening: -1, open_ends: 0 });
        for run in runs {
            self.find_open_surfaces(grid, run);
            self.find_roofed_surface(grid, run, Dir::Left);
            self.find_roofed_surface(grid, run, Dir::Right);
            // Runs come from the top down, so the body's highest surface so far is its highest.
            if i32::from(run.y) > self.extents[run.body as usize].surface {
                self.find_room_beside(grid, run, Dir::Left);
                self.find_room_beside(grid, run, Dir::Right);
            }
        }
        // Only a body with nowhere nearer to go looks for an edge, however far that is.
        let is_level_top = |run: &&Run| {
            let Extent { surface, opening, .. } = self.extents[run.body as usize];
            opening <= surface && surface == i32::from(run.y)
        };
        for run in runs.iter().filter(is_level_top).collect::<Vec<_>>() {
            self.find_edge(grid, run, Dir::Left);
            self.find_edge(grid, run, Dir::Right);
        }
        for index in 0..self.surfaces.len() {
            let (surface, open_side) = self.surfaces[index];
            self.list_surface(grid, surface, open_side);
        }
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
            self.add_surface(Run { start, end: start + open as u16, ..*run }, Dir::Up);
            self.add_opening(run, i32::from(run.y) - 1);
        }
    }

    /// Finds the end of a run that lies under a roof, with something lighter beside it.
    fn find_roofed_surface(&mut self, grid: &Grid, run: &Run, side: Dir) {
        if grid.material(beside(run, side)) >= run.liquid {
            return;
        }
        let (above, most) = (above(grid, run).iter(), spread(run.liquid));
        let is_roof = |cell: &&u8| Material::from_cell(**cell) > run.liquid;
        let surface = match side {
            Dir::Left => {
                Run { end: run.start + above.take(most).take_while(is_roof).count() as u16, ..*run }
            }
            _ => Run {
                start: run.end - above.rev().take(most).take_while(is_roof).count() as u16,
                ..*run
            },
        };
        if surface.start < surface.end {
            self.add_surface(surface, side);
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
            self.add_opening(run, at.1);
            self.extents[run.body as usize].open_ends += u32::from(distance == 0);
            self.takers.add(run.body, at, distance);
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
            for at in room(grid, edge, Dir::Down, run.liquid).take(FALL.min(spread(run.liquid))) {
                self.add_opening(run, at.1);
                self.takers.add(run.body, at, 0);
            }
        }
    }

    fn add_surface(&mut self, surface: Run, open_side: Dir) {
        self.surfaces.push((surface, open_side));
        let highest = &mut self.extents[surface.body as usize].surface;
        *highest = i32::from(surface.y).min(*highest);
    }

    fn add_opening(&mut self, run: &Run, y: i32) {
        let lowest = &mut self.extents[run.body as usize].opening;
        *lowest = y.max(*lowest);
    }

    /// Lists a surface's cells if they have somewhere lower to go, and the cells on top of it if
    /// there is something higher to fill them with.
    fn list_surface(&mut self, grid: &Grid, surface: Run, open_side: Dir) {
        let Run { y, start, end, body, liquid } = surface;
        let (extent, y) = (self.extents[body as usize], i32::from(y));
        let from_edge = |x: u16| match open_side {
            Dir::Left => usize::from(x - start),
            Dir::Right => usize::from(end - 1 - x),
            _ => usize::from((x - start).min(end - 1 - x)),
        };
        let layers = FALL.min(1 + extent.open_ends as usize / ROWS_PER_LAYER);
        for x in (start..end).take_while(|_| y < extent.opening) {
            let column = Dir::Down.line((x.into(), y)).take(layers);
            let column = column.take_while(|&at| grid.material(at) == liquid);
            column.for_each(|at| self.givers.add(body, at, from_edge(x)));
        }
        if open_side == Dir::Up && y - 1 > extent.surface {
            (start..end).for_each(|x| self.takers.add(body, (x.into(), y - 1), from_edge(x)));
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
