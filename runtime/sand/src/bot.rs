//! The player: a bot that hovers, flies and works a tool at the pointer.

use serde::{Deserialize, Serialize};

use crate::bag::Bag;
use crate::grid::{Grid, Pos};
use crate::{BLOCK, Block, BlockKind, Dir, Error, Material, Phase, World};

/// Steps of position in one cell. Top speed is a cell a tick.
const FINE: i32 = Controls::FULL;
/// The most that speed changes in a tick.
const THRUST: i32 = FINE / 4;
/// The cells from the bot's centre to its edge.
const HALF: i32 = Bot::SIZE / 2;
/// How far above the ground a new bot hovers.
const HOVER: i32 = 12;
/// How far from the pointer a tool works.
const TOOL_RADIUS: i32 = 4;

/// What the bot does at the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    /// Takes powder and liquid into the bag.
    Vacuum,
    /// Empties the bag.
    Blow,
    /// Takes solids and powder into the bag.
    Drill,
    /// Places a block.
    Build,
}

/// What the player does during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// The speed wanted across and down, each from `-FULL` to [`FULL`](Self::FULL).
    pub steer: (i32, i32),
    /// The cell at which to work the tool.
    pub use_at: Option<(i32, i32)>,
    /// The tool to change to.
    pub pick: Option<Tool>,
    /// Whether to pause, or to resume.
    pub toggle_pause: bool,
    /// Whether to undo the last building or removal.
    pub undo: bool,
}

impl Controls {
    /// A stick pushed all the way.
    pub const FULL: i32 = 256;
}

/// The player. Powders and solids stop it, but it stops nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    /// The tool in hand.
    pub tool: Tool,
    /// What the build tool places.
    pub builds: BlockKind,
    position: (i32, i32),
    velocity: (i32, i32),
    facing: Dir,
    aim: Option<Pos>,
    /// Whether it has been moved or used. Until then it stays out of pictures.
    in_play: bool,
    pub(crate) bag: Bag,
}

impl Bot {
    /// The side of its square body, in cells.
    pub const SIZE: i32 = 5;
    /// How far from its centre it can build and work, in cells.
    pub const REACH: i64 = 48;
    /// The cells that its bag can hold.
    pub const CAPACITY: u32 = 4000;

    /// Whether a material can be in the bag: anything but gases and blocks.
    pub fn can_carry(material: Material) -> bool {
        material.phase() != Phase::Gas && material != Material::Block
    }

    pub(crate) fn above(grid: &Grid, horizon: &[i32]) -> Bot {
        let x = grid.width / 2;
        let y = (horizon[x] - HOVER).max(HALF).min(grid.height as i32 - 1);
        Bot {
            tool: Tool::Vacuum,
            builds: BlockKind::Belt,
            position: middle_of((x as i32, y)),
            velocity: (0, 0),
            facing: Dir::Right,
            aim: None,
            in_play: false,
            bag: Bag::new(),
        }
    }

    /// The cell at its centre.
    pub fn cell(&self) -> (i32, i32) {
        (self.position.0.div_euclid(FINE), self.position.1.div_euclid(FINE))
    }

    /// Its centre, in [`Controls::FULL`]ths of a cell.
    pub fn position(&self) -> (i32, i32) {
        self.position
    }

    /// The cell that its tool worked at in the last tick.
    pub fn aim(&self) -> Option<(i32, i32)> {
        self.aim
    }

    /// The way it last flew: left or right.
    pub fn facing(&self) -> Dir {
        self.facing
    }

    /// The cells of each material that it carries.
    pub fn bag(&self) -> impl Iterator<Item = (Material, u32)> {
        let pockets =
            Material::ALL.into_iter().map(|material| (material, self.bag.holds(material)));
        pockets.filter(|&(_, cells)| cells > 0)
    }

    /// Replaces what it carries.
    pub fn set_bag(
        &mut self,
        contents: impl IntoIterator<Item = (Material, u32)>,
    ) -> Result<(), Error> {
        self.bag = Bag::with(contents)?;
        Ok(())
    }

    /// How far a cell is from its centre, rounded up.
    pub(crate) fn distance_to(&self, (x, y): Pos) -> i64 {
        let (dx, dy) = (i64::from(x - self.cell().0), i64::from(y - self.cell().1));
        let square = dx * dx + dy * dy;
        if square == 0 { 0 } else { (square - 1).isqrt() + 1 }
    }

    pub(crate) fn is_sound(&self, grid: &Grid) -> bool {
        grid.contains(self.cell())
            && [self.velocity.0, self.velocity.1].iter().all(|speed| (-FINE..=FINE).contains(speed))
            && self.aim.is_none_or(|aim| grid.contains(aim))
            && matches!(self.facing, Dir::Left | Dir::Right)
            && self.bag.is_sound()
    }

    fn fly(&mut self, grid: &Grid, steer: (i32, i32)) {
        let towards = |speed: i32, wanted: i32| {
            speed + (wanted.clamp(-FINE, FINE) - speed).clamp(-THRUST, THRUST)
        };
        self.velocity = (towards(self.velocity.0, steer.0), towards(self.velocity.1, steer.1));
        if steer.0 != 0 {
            self.facing = if steer.0 < 0 { Dir::Left } else { Dir::Right };
        }
        // One axis at a time, so that it slides along what it meets.
        if !self.try_move(grid, (self.velocity.0, 0)) {
            self.velocity.0 = 0;
        }
        if !self.try_move(grid, (0, self.velocity.1)) {
            self.velocity.1 = 0;
        }
    }

    /// Only the cells that it would newly cover can stop it, so a half-buried bot can get out.
    fn try_move(&mut self, grid: &Grid, by: (i32, i32)) -> bool {
        let (before, from) = (self.position, self.cell());
        self.position = (before.0 + by.0, before.1 + by.1);
        let (x, y) = self.cell();
        let (dx, dy) = (x - from.0, y - from.1);
        let mut front = (-HALF..=HALF).map(|i| (x + dx * HALF + dy * i, y + dy * HALF + dx * i));
        let is_open = |at| grid.contains(at) && grid.material(at).is_fluid();
        // A bot that was put at the edge overhangs it, which must not stop it flying along it.
        let overhangs = |(fx, fy): Pos| !grid.contains(if dx == 0 { (fx, y) } else { (x, fy) });
        let clear =
            (x, y) == from || grid.contains((x, y)) && front.all(|at| is_open(at) || overhangs(at));
        if !clear {
            self.position = before;
        }
        clear
    }

    /// Trades up to `rate` of the cells around the pointer, the nearest first.
    fn work(&mut self, grid: &mut Grid, (x, y): Pos, rate: usize, wanted: fn(Material) -> bool) {
        let square = |(dx, dy): Pos| dx * dx + dy * dy;
        let span = -TOOL_RADIUS..=TOOL_RADIUS;
        let mut offsets: Vec<_> =
            span.clone().flat_map(|dy| span.clone().map(move |dx| (dx, dy))).collect();
        offsets.retain(|&(dx, dy)| {
            let at = (x + dx, y + dy);
            square((dx, dy)) <= TOOL_RADIUS * (TOOL_RADIUS + 1)
                && grid.contains(at)
                && wanted(grid.material(at))
        });
        offsets.sort_by_key(|&offset| square(offset));
        for (dx, dy) in offsets.into_iter().take(rate) {
            let given = match self.tool {
                Tool::Blow => self.bag().next().map(|(lightest, _)| lightest),
                _ => Some(Material::Air),
            };
            if let Some(given) = given {
                self.bag.trade(grid, (x + dx, y + dy), given);
            }
        }
    }
}

fn middle_of((x, y): Pos) -> (i32, i32) {
    (x * FINE + FINE / 2, y * FINE + FINE / 2)
}

impl World {
    /// The bot, once it has been moved or used.
    pub fn bot(&self) -> Option<&Bot> {
        self.bot.in_play.then_some(&self.bot)
    }

    /// The bot, in play or not.
    pub fn player(&self) -> &Bot {
        &self.bot
    }

    /// The bot, to change its tool. This brings it into play.
    pub fn player_mut(&mut self) -> &mut Bot {
        self.bot.in_play = true;
        &mut self.bot
    }

    /// Puts the bot's centre on a cell, at rest.
    pub fn move_bot(&mut self, x: i32, y: i32) -> Result<(), Error> {
        let position = middle_of(self.cell(x, y)?);
        let bot = self.player_mut();
        (bot.position, bot.velocity) = (position, (0, 0));
        Ok(())
    }

    /// The bot's part of a tick. As in any game, what cannot be done is simply not done.
    pub(crate) fn obey(&mut self, controls: Controls) {
        self.bot.in_play |= controls != Controls::default();
        if !self.bot.in_play {
            return;
        }
        self.paused ^= controls.toggle_pause;
        self.bot.tool = controls.pick.unwrap_or(self.bot.tool);
        if controls.undo {
            let _ = self.undo();
        }
        if self.paused {
            return;
        }
        self.bot.fly(&self.grid, controls.steer);
        let reachable =
            |&at: &Pos| self.grid.contains(at) && self.bot.distance_to(at) <= Bot::REACH;
        self.bot.aim = controls.use_at.filter(reachable);
        if let Some(at) = self.bot.aim {
            self.use_tool(at);
        }
    }

    fn use_tool(&mut self, at: Pos) {
        let (bot, grid) = (&mut self.bot, &mut self.grid);
        match bot.tool {
            Tool::Vacuum => bot.work(grid, at, 8, Material::is_loose),
            Tool::Blow => bot.work(grid, at, 4, |material| material == Material::Air),
            Tool::Drill => {
                bot.work(grid, at, 4, |material| Bot::can_carry(material) && !material.is_fluid())
            }
            Tool::Build => {
                let mut block = Block::new(bot.builds, bot.builds.default_dir());
                match block.kind {
                    BlockKind::Belt => block.dir = bot.facing,
                    BlockKind::Filter => block.material = bot.bag().map(|(held, _)| held).next(),
                    _ => {}
                }
                let _ = self.place(at.0 / BLOCK as i32, at.1 / BLOCK as i32, block);
            }
        }
    }
}
