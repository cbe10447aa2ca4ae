//! What scripts can call. The engine trusts its numbers, so each is checked here.

mod bodies;
mod joints;
mod properties;
mod queries;

use std::ops::RangeInclusive;

use rapier2d::prelude::Vector;
use tickwright::{Api, Diagnostic};

use crate::world::{EDGE, World, Xy};

type Answer<T> = Result<T, Diagnostic>;

const LENGTH: RangeInclusive<f32> = 0.01..=EDGE;
/// The engine would slow anything faster.
const SPEED: RangeInclusive<f32> = -400.0..=400.0;

pub fn register(api: &mut Api<World>) {
    bodies::register(api);
    joints::register(api);
    queries::register(api);
    properties::register(api);
}

/// Refuses a number outside its range, blaming the parameter of that name.
fn within(name: &str, number: f32, range: RangeInclusive<f32>) -> Answer<f32> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&number) {
        true => Ok(number),
        false => Err(format!("`{name}` must be from {least} to {most}, not {number}")),
    }
    .map_err(|message| Diagnostic::new(message).blame(name))
}

fn place(x: f32, y: f32) -> Answer<Vector> {
    Ok(Vector::new(within("x", x, -EDGE..=EDGE)?, within("y", y, -EDGE..=EDGE)?))
}

/// A vector that came as one table.
fn vector(name: &str, Xy { x, y }: Xy, range: RangeInclusive<f32>) -> Answer<Vector> {
    let part = |axis, number| {
        within(&format!("{name}.{axis}"), number, range.clone()).map_err(|error| error.blame(name))
    };
    Ok(Vector::new(part("x", x)?, part("y", y)?))
}

pub fn gravity(gravity: Xy) -> Answer<Vector> {
    vector("gravity", gravity, -1000.0..=1000.0)
}
