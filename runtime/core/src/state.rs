//! A world's state as named fields, and the hash and text that derive from them.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::value::Key;
use crate::{Diagnostic, Fingerprint, Simulation, Value};

/// Collects the fields that [`Simulation::state`] shows.
///
/// ```
/// # use tickwright_core::*;
/// struct Pond {
///     frogs: u32,
///     depths: Vec<u8>,
/// }
///
/// impl Simulation for Pond {
///     fn state<'a>(&'a self, state: &mut State<'a>) {
///         state.value("frogs", &self.frogs);
///         state.grid("depths", || Grid::new(2, 1, &self.depths[..]));
///     }
///     // ...
/// # type Options = ();
/// # fn new(_: &Setup, _: ()) -> Result<Self> { Ok(Pond { frogs: 3, depths: vec![1, 4] }) }
/// # fn tick(&mut self) {}
/// # fn step(&self) -> std::time::Duration { std::time::Duration::from_millis(20) }
/// # fn register(_: &mut Api<Self>) {}
/// }
///
/// let pond = Pond { frogs: 3, depths: vec![1, 4] };
/// assert_eq!(State::of(&pond, None)?.dump(), "frogs = 3\ndepths = 2x1 grid\n  1 4");
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct State<'a> {
    wanted: Option<&'a [String]>,
    names: Vec<&'static str>,
    fields: Vec<(&'static str, Field<'a>)>,
    error: Option<Diagnostic>,
    /// Takes the place of `fields` when only checksums are wanted.
    prints: Option<Fingerprints>,
}

/// A checksum of each field of a state.
#[derive(Default)]
pub struct Fingerprints {
    fields: Vec<(&'static str, Fingerprint)>,
    /// The last checksum of each grid that has a revision, with that revision.
    kept: Vec<(&'static str, u64, Fingerprint)>,
    /// Room to gather a grid's rows in, kept from one tick to the next.
    rows: Vec<u8>,
}

impl Fingerprints {
    /// Replaces the checksums with this world's, which are in the order that the host shows them.
    pub fn take(&mut self, world: &dyn Simulation) -> Result<&[(&str, Fingerprint)], Diagnostic> {
        self.fields.clear();
        let mut state = State { prints: Some(std::mem::take(self)), ..State::empty(None) };
        world.state(&mut state);
        *self = state.prints.unwrap_or_default();
        state.error.map_or(Ok(&self.fields), Err)
    }

    /// Has the next [`take`](Self::take) trust no revision, as it must not for another world.
    pub fn forget(&mut self) {
        self.kept.clear();
    }
}

/// One field of a state.
#[derive(Clone, Debug)]
pub enum Field<'a> {
    /// Any serde value.
    Value(Value),
    /// A plane of numbers.
    Grid(Grid<'a>),
}

/// A plane of numbers, row by row, usually borrowed from the world.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::{Grid, Value};
///
/// let padded: &[u8] = &[1, 2, 0, 3, 4, 0];
/// assert_eq!(Grid::new(2, 2, padded).stride(3).cell(0, 1), Value::Int(3));
/// ```
#[derive(Clone, Debug)]
pub struct Grid<'a> {
    width: usize,
    height: usize,
    stride: usize,
    cells: Cells<'a>,
}

macro_rules! cells {
    ($($variant:ident($number:ty)),*) => {
        /// The numbers of a [`Grid`]: a slice or a `Vec` of one of these types.
        #[derive(Clone, Debug)]
        pub enum Cells<'a> {
            $(#[doc = concat!("Cells of `", stringify!($number), "`.")]
            $variant(Cow<'a, [$number]>)),*
        }

        $(impl<'a> From<&'a [$number]> for Cells<'a> {
            fn from(cells: &'a [$number]) -> Self {
                Self::$variant(cells.into())
            }
        }

        impl From<Vec<$number>> for Cells<'_> {
            fn from(cells: Vec<$number>) -> Self {
                Self::$variant(cells.into())
            }
        })*

        impl Cells<'_> {
            /// All the bytes, and how many of them make a cell.
            fn bytes(&self) -> (&[u8], usize) {
                match self {
                    $(Self::$variant(cells) => (bytemuck::cast_slice(cells), size_of::<$number>())),*
                }
            }

            fn get(&self, index: usize) -> Value {
                match self {
                    $(Self::$variant(cells) => cells[index].into()),*
                }
            }
        }
    };
}

cells!(U8(u8), U16(u16), I16(i16), U32(u32), I32(i32), F32(f32));

impl<'a> Grid<'a> {
    /// A grid whose rows follow each other with no gap.
    pub fn new(width: usize, height: usize, cells: impl Into<Cells<'a>>) -> Self {
        Self { width, height, stride: width, cells: cells.into() }
    }

    /// Sets the cells from the start of one row to the next. Padding is no part of the state.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Cells in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// One cell, which must be inside the grid.
    pub fn cell(&self, x: usize, y: usize) -> Value {
        self.cells.get(y * self.stride + x)
    }

    /// A row as the bytes that are hashed: two rows are the same state if these are equal.
    pub fn row_bytes(&self, y: usize) -> Cow<'_, [u8]> {
        let (start, end) = (y * self.stride, y * self.stride + self.width);
        if let Cells::F32(cells) = &self.cells {
            let bits = |&cell: &f32| (canonical(cell.into()) as f32).to_le_bytes();
            return cells[start..end].iter().flat_map(bits).collect();
        }
        let (bytes, size) = self.cells.bytes();
        Cow::Borrowed(&bytes[start * size..end * size])
    }

    fn fingerprint(&self, gathered: &mut Vec<u8>) -> Fingerprint {
        // The checksum is several times quicker on long stretches than row by row.
        const STRETCH: usize = 16 << 10;
        let mut checksum = crc32fast::Hasher::new();
        let (bytes, size) = self.cells.bytes();
        if self.stride == self.width && !matches!(self.cells, Cells::F32(_)) {
            checksum.update(&bytes[..self.width * self.height * size]);
        } else {
            let is_raw = !matches!(self.cells, Cells::F32(_));
            for y in 0..self.height {
                match is_raw {
                    true => gathered
                        .extend_from_slice(&bytes[y * self.stride * size..][..self.width * size]),
                    false => gathered.extend_from_slice(&self.row_bytes(y)),
                }
                if gathered.len() >= STRETCH || y + 1 == self.height {
                    checksum.update(gathered);
                    gathered.clear();
                }
            }
        }
        Fingerprint(self.width as u64).with(self.height as u64).with(checksum.finalize().into())
    }

    fn is_complete(&self) -> bool {
        let (bytes, size) = self.cells.bytes();
        let needed = self.height.checked_sub(1).map_or(0, |last| last * self.stride + self.width);
        self.stride >= self.width && bytes.len() / size >= needed
    }
}

impl<'a> State<'a> {
    fn empty(wanted: Option<&'a [String]>) -> Self {
        Self { wanted, names: Vec::new(), fields: Vec::new(), error: None, prints: None }
    }

    /// A world's fields: all of them, or only those named.
    pub fn of(world: &'a dyn Simulation, only: Option<&'a [String]>) -> Result<Self, Diagnostic> {
        let mut state = Self::empty(only);
        world.state(&mut state);
        let mut missing =
            only.into_iter().flatten().filter(|name| !state.names.contains(&&***name));
        if let Some(name) = missing.next() {
            return Err(Diagnostic::unknown("state field", name, &state.names));
        }
        state.error.take().map_or(Ok(state), Err)
    }

    /// Shows a serde value. Maps are put in key order; a set must have an order of its own.
    pub fn value(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) {
        if let Some(prints) = &mut self.prints
            && let Ok(print) = Fingerprint::of(value)
        {
            return prints.fields.push((name, print));
        }
        self.field(name, || Value::of(value).map(Field::Value));
    }

    /// Shows a grid. `grid` is called only if the field is wanted.
    pub fn grid(&mut self, name: &'static str, grid: impl FnOnce() -> Grid<'a>) {
        self.field(name, || match grid() {
            grid if grid.is_complete() => Ok(Field::Grid(grid)),
            _ => Err(Diagnostic::new("the grid has fewer cells than its size says")),
        });
    }

    /// Shows a grid that stays as it is for as long as `revision` does. That spares `verify` from
    /// reading it after every tick of a world at rest. Count every mutable borrow of its cells.
    pub fn revised_grid(
        &mut self,
        name: &'static str,
        revision: u64,
        grid: impl FnOnce() -> Grid<'a>,
    ) {
        let Some(prints) = &mut self.prints else { return self.grid(name, grid) };
        if let Some(&(.., print)) = prints.kept.iter().find(|it| (it.0, it.1) == (name, revision)) {
            return prints.fields.push((name, print));
        }
        self.grid(name, grid);
        if let Some(Fingerprints { fields, kept, .. }) = &mut self.prints {
            kept.retain(|it| it.0 != name);
            kept.extend(fields.last().map(|&(_, print)| (name, revision, print)));
        }
    }

    fn field(&mut self, name: &'static str, make: impl FnOnce() -> Result<Field<'a>, Diagnostic>) {
        let repeated = self.names.contains(&name);
        self.names.push(name);
        if self.wanted.is_some_and(|wanted| !wanted.iter().any(|field| field == name)) {
            return;
        }
        match if repeated { Err(Diagnostic::new("it is shown twice")) } else { make() } {
            Ok(field) => match (&mut self.prints, field) {
                (Some(prints), Field::Grid(grid)) => {
                    prints.fields.push((name, grid.fingerprint(&mut prints.rows)));
                }
                (_, field) => self.fields.push((name, field)),
            },
            Err(error) => {
                self.error = Some(Diagnostic::new(format_args!("state field `{name}`: {error}")));
            }
        }
    }

    /// The fields, in the order that the host showed them.
    pub fn fields(&self) -> &[(&'static str, Field<'a>)] {
        &self.fields
    }

    /// SHA-256 of the fields, in hex. All NaNs hash alike, and -0.0 hashes as 0.0.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for (name, field) in &self.fields {
            feed_bytes(b'F', name.as_bytes(), &mut |bytes| hasher.update(bytes));
            field.feed(&mut |bytes| hasher.update(bytes));
        }
        hex::encode(hasher.finalize())
    }

    /// The fields as text, for a host with no `dump` of its own.
    pub fn dump(&self) -> String {
        let mut lines = Vec::new();
        for (name, field) in &self.fields {
            match field {
                Field::Value(value) => lines.push(format!("{name} = {value:#}")),
                Field::Grid(grid) => {
                    lines.push(format!("{name} = {}x{} grid", grid.width, grid.height));
                    lines.extend((0..grid.height).map(|y| {
                        (0..grid.width).fold(" ".to_owned(), |mut row, x| {
                            let _ = write!(row, " {}", grid.cell(x, y));
                            row
                        })
                    }));
                }
            }
        }
        lines.join("\n")
    }
}

impl Field<'_> {
    /// Gives the field's canonical bytes to a hasher. Pinned state hashes depend on this encoding.
    pub fn feed(&self, sink: &mut impl FnMut(&[u8])) {
        match self {
            Self::Value(value) => feed_value(value, sink),
            Self::Grid(grid) => {
                feed_number(b'G', grid.width as u64, sink);
                feed_number(b'x', grid.height as u64, sink);
                (0..grid.height).for_each(|y| sink(&grid.row_bytes(y)));
            }
        }
    }
}

/// The one form of all NaNs, and of both zeros.
#[inline]
pub fn canonical(number: f64) -> f64 {
    // Processors disagree on a NaN's sign and payload. Adding zero turns -0.0 into 0.0.
    if number.is_nan() { f64::from_bits(0x7ff8 << 48) } else { number + 0.0 }
}

fn feed_number(tag: u8, number: u64, sink: &mut impl FnMut(&[u8])) {
    let mut bytes = [tag; 9];
    bytes[1..].copy_from_slice(&number.to_le_bytes());
    sink(&bytes);
}

fn feed_bytes(tag: u8, bytes: &[u8], sink: &mut impl FnMut(&[u8])) {
    feed_number(tag, bytes.len() as u64, sink);
    sink(bytes);
}

fn feed_value(value: &Value, sink: &mut impl FnMut(&[u8])) {
    match value {
        Value::Nil | Value::Object(_) => sink(b"0"),
        Value::Bool(flag) => feed_number(b'b', u64::from(*flag), sink),
        Value::Int(number) => feed_number(b'i', *number as u64, sink),
        Value::Float(number) => feed_number(b'f', canonical(*number).to_bits(), sink),
        Value::Str(text) => feed_bytes(b's', text.as_bytes(), sink),
        Value::Bytes(bytes) => feed_bytes(b'y', bytes, sink),
        Value::Entity(entity) => feed_number(b'e', entity.id, sink),
        Value::List(items) => {
            feed_number(b'l', items.len() as u64, sink);
            items.iter().for_each(|item| feed_value(item, sink));
        }
        Value::Map(entries) => {
            feed_number(b'm', entries.len() as u64, sink);
            for (key, entry) in entries {
                match key {
                    Key::Str(text) => feed_bytes(b's', text.as_bytes(), sink),
                    other => feed_value(&other.clone().into(), sink),
                }
                feed_value(entry, sink);
            }
        }
    }
}
