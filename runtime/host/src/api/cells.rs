//! Writing, reading and counting cells.

use tickwright::{Api, Diagnostic};
use tickwright_sand::{DumpOptions, Error, Material, Phase};

use super::{Answer, explain};
use crate::simulation::Sand;

pub fn register(api: &mut Api<Sand>) {
    for material in Material::ALL.into_iter().filter(|&material| material != Material::Block) {
        let doc = match material.phase() {
            Phase::Gas => "A material: a gas.",
            Phase::Liquid => "A material: a liquid.",
            Phase::Powder => "A material: a powder.",
            Phase::Solid => "A material: a solid.",
        };
        api.constant(material.name().to_uppercase(), doc, material);
    }

    api.function(
        "put(x, y, m)",
        "Writes one cell, at the material's own temperature.",
        |sand: &mut Sand, x: i32, y: i32, m: Material| sand.world.put(x, y, m).map_err(explain),
    );
    api.function(
        "at(x, y)",
        "A cell's material, or \"block\" for part of a block.",
        |sand: &Sand, x: i32, y: i32| sand.world.material(x, y).map_err(explain),
    );
    api.function("rect(x0, y0, x1, y1, m)", "Fills a rectangle, around any blocks in it.", rect);
    api.function(
        "scatter(x0, y0, x1, y1, m, fraction)",
        "Fills that share of a rectangle's cells, chosen at random.",
        scatter,
    );
    api.function(
        "count(m, x0, y0, x1, y1)",
        "The cells of a material, in a rectangle or everywhere.",
        count,
    )
    .or("count(m)", |sand: &Sand, m: Material| sand.world.count(sand.world.bounds(), m));
    api.function(
        "total(m)",
        "The cells of a material everywhere, with those in the bag and in or under blocks.",
        |sand: &Sand, m: Material| sand.world.total(m),
    );
    api.function(
        "dump(x0, y0, x1, y1, options?)",
        "A rectangle or the whole world as text, one character a cell. Options: `temp`, `ruler`.",
        dump,
    )
    .or("dump(options?)", |sand: &Sand, options: Option<DumpOptions>| {
        sand.world.dump(sand.world.bounds(), options.unwrap_or_default())
    });
    api.function(
        "paint(x, y, text)",
        "Writes cells from text like a dump's, which may be indented.",
        |sand: &mut Sand, x: i32, y: i32, text: String| {
            sand.world.paint(x, y, &text).map_err(explain)
        },
    );
}

fn rect(sand: &mut Sand, x0: i32, y0: i32, x1: i32, y1: i32, m: Material) -> Answer {
    let area = sand.area(x0, y0, x1, y1)?;
    sand.world.fill(area, writable(m)?);
    Ok(())
}

fn scatter(
    sand: &mut Sand,
    x0: i32,
    y0: i32,
    x1: i32,
    y1: i32,
    m: Material,
    fraction: f64,
) -> Answer {
    let area = sand.area(x0, y0, x1, y1)?;
    if !(0.0..=1.0).contains(&fraction) {
        return Err(
            Diagnostic::new(format!("a fraction is from 0 to 1, not {fraction}")).blame("fraction")
        );
    }
    let cells = (area.width() * area.height()) as f64 * fraction;
    sand.world.scatter(area, writable(m)?, cells.round() as usize);
    Ok(())
}

fn count(sand: &Sand, m: Material, x0: i32, y0: i32, x1: i32, y1: i32) -> Answer<usize> {
    Ok(sand.world.count(sand.area(x0, y0, x1, y1)?, m))
}

fn dump(
    sand: &Sand,
    x0: i32,
    y0: i32,
    x1: i32,
    y1: i32,
    options: Option<DumpOptions>,
) -> Answer<String> {
    Ok(sand.world.dump(sand.area(x0, y0, x1, y1)?, options.unwrap_or_default()))
}

fn writable(m: Material) -> Answer<Material> {
    if m == Material::Block { Err(explain(Error::Unbuilt).blame("m")) } else { Ok(m) }
}
