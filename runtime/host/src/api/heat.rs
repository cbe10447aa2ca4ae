//! Temperatures.

use tickwright::Api;

use super::{Answer, explain};
use crate::simulation::Sand;

pub fn register(api: &mut Api<Sand>) {
    api.function(
        "temp(x, y)",
        "A cell's temperature in °C, rounded down.",
        |sand: &Sand, x: i32, y: i32| sand.world.temp(x, y).map_err(explain),
    );
    api.function("max_temp(x0, y0, x1, y1)", "The highest temperature in a rectangle.", max_temp);
    api.function("set_temp(x0, y0, x1, y1, t)", "Sets a rectangle's temperature, in °C.", set_temp);
    api.property(
        "world.heat",
        "All thermal energy: every cell's temperature added up, in eighths of a degree.",
        |sand| sand.world.heat(),
    );
}

fn max_temp(sand: &Sand, x0: i32, y0: i32, x1: i32, y1: i32) -> Answer<i16> {
    Ok(sand.world.max_temp(sand.area(x0, y0, x1, y1)?))
}

fn set_temp(sand: &mut Sand, x0: i32, y0: i32, x1: i32, y1: i32, t: i32) -> Answer {
    let area = sand.area(x0, y0, x1, y1)?;
    sand.world.set_temp(area, t).map_err(explain)
}
