//! A state as text with one fact a line, which `diff` can compare and so can [`compare`].
//!
//! A line is a field, a place in it and what is there, with tabs between. A grid has the place
//! `size`, then `row 0` and so on; a value has a place such as `[3].position.x` for each leaf.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use tickwright_core::state::{Field, canonical};
use tickwright_core::{State, Value};

const HEADER: &str = "# tickwright state 1";
/// How many of a field's differences are kept; the rest are counted.
const KEPT: usize = 4;
const SIZE: &str = "size";

pub(super) fn write(state: &State<'_>) -> String {
    let mut out = format!("{HEADER}\n");
    for (name, field) in state.fields() {
        let name = name.escape_debug().to_string();
        match field {
            Field::Value(value) => write_leaves(&mut out, &name, &mut String::new(), value),
            Field::Grid(grid) => {
                let _ = writeln!(out, "{name}\t{SIZE}\t{}x{}", grid.width(), grid.height());
                for y in 0..grid.height() {
                    let _ = write!(out, "{name}\trow {y}");
                    for x in 0..grid.width() {
                        out.push(if x == 0 { '\t' } else { ' ' });
                        write_leaf(&mut out, &grid.cell(x, y));
                    }
                    out.push('\n');
                }
            }
        }
    }
    out
}

fn write_leaves(out: &mut String, field: &str, place: &mut String, value: &Value) {
    let mut descend = |step: String, inner: &Value| {
        place.push_str(&step);
        write_leaves(out, field, place, inner);
        place.truncate(place.len() - step.len());
    };
    match value {
        Value::List(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(at, item)| descend(format!("[{at}]"), item));
        }
        Value::Map(entries) if !entries.is_empty() => {
            for (key, entry) in entries {
                let key = key.to_string();
                descend(if key.starts_with('[') { key } else { format!(".{key}") }, entry);
            }
        }
        leaf => {
            let _ = write!(out, "{field}\t{place}\t");
            write_leaf(out, leaf);
            out.push('\n');
        }
    }
}

fn write_leaf(out: &mut String, leaf: &Value) {
    let _ = match *leaf {
        Value::Int(number) => write!(out, "{number}"),
        Value::Float(number) => write!(out, "{:?}", canonical(number)),
        _ => write!(out, "{leaf}"),
    };
}

/// How one field differs between two sheets.
#[derive(Debug, Default)]
pub struct Difference<'a> {
    /// The field's name.
    pub field: &'a str,
    /// The first places that differ, each with what the two sheets have there.
    pub places: Vec<(String, [Option<&'a str>; 2])>,
    /// How many places do.
    pub count: usize,
    /// For a grid of one size in both, each row as the two sheets have it.
    pub rows: Vec<[&'a str; 2]>,
}

impl<'a> Difference<'a> {
    fn add(&mut self, place: impl FnOnce() -> String, values: [Option<&'a str>; 2]) {
        self.count += 1;
        if self.count <= KEPT {
            self.places.push((place(), values));
        }
    }
}

type Facts<'a> = Vec<(&'a str, &'a str)>;

fn fields(sheet: &str) -> Vec<(&str, Facts<'_>)> {
    let mut fields: Vec<(&str, Facts<'_>)> = Vec::new();
    for (field, fact) in sheet.lines().skip(1).filter_map(|line| line.split_once('\t')) {
        let fact = fact.split_once('\t').unwrap_or((fact, ""));
        match fields.last_mut() {
            Some((last, facts)) if *last == field => facts.push(fact),
            _ => fields.push((field, vec![fact])),
        }
    }
    fields
}

/// The fields that differ, in the order that the host shows them.
pub fn compare<'a>(first: &'a str, second: &'a str) -> Vec<Difference<'a>> {
    let (first, mut second) = (fields(first), fields(second));
    let mut differences = Vec::new();
    for (field, facts) in &first {
        let other = second.iter().position(|it| it.0 == *field).map(|at| second.remove(at).1);
        differences.push(compare_field(field, facts, &other.unwrap_or_default()));
    }
    differences
        .extend(second.iter().map(|(field, facts)| compare_field(field, &Vec::new(), facts)));
    differences.retain(|difference| difference.count > 0);
    differences
}

fn compare_field<'a>(field: &'a str, first: &Facts<'a>, second: &Facts<'a>) -> Difference<'a> {
    let mut difference = Difference { field, ..Difference::default() };
    let size = |facts: &Facts<'a>| facts.first().filter(|it| it.0 == SIZE).map(|it| it.1);
    match [size(first), size(second)] {
        [None, None] => {
            let mut others: BTreeMap<_, _> = second.iter().copied().collect();
            for &(place, value) in first {
                match others.remove(place) {
                    Some(other) if other == value => {}
                    other => difference.add(|| format!("{field}{place}"), [Some(value), other]),
                }
            }
            for &(place, value) in second.iter().filter(|it| others.contains_key(it.0)) {
                difference.add(|| format!("{field}{place}"), [None, Some(value)]);
            }
        }
        [one, other] if one == other => {
            let rows: Vec<_> = first.iter().zip(second).skip(1).map(|(a, b)| [a.1, b.1]).collect();
            for (y, [a, b]) in rows.iter().enumerate().filter(|(_, [a, b])| a != b) {
                let cells = a.split(' ').zip(b.split(' ')).enumerate();
                for (x, (a, b)) in cells.filter(|(_, (a, b))| a != b) {
                    difference.add(|| format!("{field} at cell ({x}, {y})"), [Some(a), Some(b)]);
                }
            }
            difference.rows = rows;
        }
        sizes => difference.add(|| format!("the size of {field}"), sizes),
    }
    difference
}
