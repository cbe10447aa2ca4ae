//! Cells as text, one character a cell, and back.

use std::fmt::Write;

use serde::Deserialize;

use crate::material::column;
use crate::{Area, DEGREE, Error, Material, World};

const SYMBOLS: [u8; 16] = column!(traits => traits.symbol);

/// The material of each character, or `u8::MAX`.
const MATERIALS: [u8; 256] = {
    let mut materials = [u8::MAX; 256];
    let mut number = 0;
    while number < SYMBOLS.len() {
        materials[SYMBOLS[number] as usize] = number as u8;
        number += 1;
    }
    materials
};

/// What a dump shows besides the materials.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct DumpOptions {
    /// Each row's temperatures in °C, after the row.
    pub temp: bool,
    /// Column numbers along the top, and row numbers down the left.
    pub ruler: bool,
}

impl World {
    /// An area as text: one character a cell, one line a row, and no line break at the end.
    pub fn dump(&self, area: Area, options: DumpOptions) -> String {
        let margin = area.y1.to_string().len();
        let mut lines = if options.ruler { ruler(area, margin) } else { Vec::new() };
        for (y, row) in (area.y0..).zip(self.grid.rows(area)) {
            let symbol = |&cell: &u8| SYMBOLS[usize::from(cell & Material::MASK)];
            let symbols = self.grid.cells[row.clone()].iter().map(symbol).collect();
            let mut line = String::from_utf8(symbols).expect("the symbols are ASCII");
            if options.ruler {
                line.insert_str(0, &format!("{y:margin$} "));
            }
            if options.temp {
                for alike in self.grid.temps[row]
                    .chunk_by(|a, b| a.div_euclid(DEGREE) == b.div_euclid(DEGREE))
                {
                    let start = line.len();
                    let _ = write!(line, " {:4}", alike[0].div_euclid(DEGREE));
                    let first = start..line.len();
                    (1..alike.len()).for_each(|_| line.extend_from_within(first.clone()));
                }
            }
            lines.push(line);
        }
        lines.join("\n")
    }

    /// Writes a [dump](Self::dump) back, with its first character at `x`, `y`. Space around a
    /// line, and blank lines around the text, are ignored, so the text may be indented.
    pub fn paint(&mut self, x: i32, y: i32, text: &str) -> Result<(), Error> {
        self.cell(x, y)?;
        let lines: Vec<_> =
            text.trim_start_matches('\u{feff}').trim().lines().map(str::trim).collect();
        check_symbols(&lines)?;
        let (width, height) = (lines.iter().map(|line| line.len()).max().unwrap_or(0), lines.len());
        if x as usize + width > self.width() || y as usize + height > self.height() {
            return Err(Error::TextOutside { x, y, width, height });
        }
        if width == 0 {
            return Ok(());
        }
        let area = Area { x0: x, y0: y, x1: x + width as i32 - 1, y1: y + height as i32 - 1 };
        let (grid, block) = (&mut self.grid, Material::Block.symbol());
        for (row, line) in grid.rows(area).zip(&lines) {
            let mut blocks = line.match_indices(block).map(|(column, _)| row.start + column);
            if blocks.any(|index| grid.cells[index] != Material::Block as u8) {
                return Err(Error::Unbuilt);
            }
        }
        for (row, line) in grid.rows(area).zip(&lines) {
            let targets = grid.cells[row.clone()].iter_mut().zip(&mut grid.temps[row]);
            for ((cell, temp), symbol) in targets.zip(line.bytes()) {
                if *cell != Material::Block as u8 {
                    *cell = MATERIALS[usize::from(symbol)];
                    *temp = Material::from_cell(*cell).fresh_temp();
                }
            }
        }
        grid.sleep.wake(area);
        Ok(())
    }
}

fn check_symbols(lines: &[&str]) -> Result<(), Error> {
    for (index, line) in lines.iter().enumerate() {
        // Everything before the first stranger is ASCII, so it starts a character.
        if let Some(at) = line.bytes().position(|byte| MATERIALS[usize::from(byte)] == u8::MAX) {
            let symbol = line[at..].chars().next().unwrap_or_default();
            return Err(Error::Symbol { symbol, line: index + 1, column: at + 1 });
        }
    }
    Ok(())
}

/// Two lines: the number of every tenth column, starting above it, and each column's last digit.
fn ruler(area: Area, margin: usize) -> Vec<String> {
    let mut tens = String::new();
    for x in (area.x0..=area.x1).filter(|x| x % 10 == 0) {
        let gap = margin + 1 + (x - area.x0) as usize - tens.len();
        let _ = write!(tens, "{:gap$}{x}", "");
    }
    let units: String = (area.x0..=area.x1).map(|x| char::from(b'0' + (x % 10) as u8)).collect();
    let lines = [tens, format!("{:margin$} {units}", "")];
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}
