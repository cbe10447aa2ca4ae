//! Checksums that are cheap enough to take of a whole world after every tick.
//!
//! They tell runs apart that differ by accident, and are no defence against forgery. Two builds
//! compare theirs, so they depend on no address, word size or order of a map.

use serde::ser::{self, Serialize};

use crate::Diagnostic;
use crate::state::canonical;

type Result<T = Fingerprint> = std::result::Result<T, Diagnostic>;

/// A checksum of some data.
///
/// ```
/// use std::collections::{BTreeMap, HashMap};
/// use tickwright_core::Fingerprint;
///
/// let pairs = [("a", 1), ("b", 2)];
/// assert_eq!(Fingerprint::of(&HashMap::from(pairs))?, Fingerprint::of(&BTreeMap::from(pairs))?);
/// assert_ne!(Fingerprint::of(&[1, 2])?, Fingerprint::of(&[2, 1])?);
/// # Ok::<(), tickwright_core::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// Of a serde value, with no copy made of it.
    #[inline]
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result {
        value.serialize(Printer)
    }

    /// Of bytes or text.
    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let start = Self::tagged(b's', bytes.len() as u64);
        if bytes.len() > 64 {
            return start.with(crc32fast::hash(bytes).into());
        }
        let (words, rest) = bytes.as_chunks();
        let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        words.iter().fold(start, |all, &word| all.with(u64::from_le_bytes(word))).with(last)
    }

    /// Of this followed by a number. Changing either always changes the result.
    #[inline(always)]
    pub const fn with(self, number: u64) -> Self {
        let spread = (self.0.rotate_left(23) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(spread ^ (spread >> 32))
    }

    #[inline(always)]
    const fn tagged(tag: u8, number: u64) -> Self {
        Self(0).with(tag as u64).with(number)
    }
}

struct Printer;

macro_rules! leaves {
    ($($method:ident($name:ident: $source:ty) => $print:expr;)*) => {$(
        #[inline]
        fn $method(self, $name: $source) -> Result {
            Ok($print)
        }
    )*};
}

macro_rules! whole_numbers {
    ($($method:ident $source:ty),*) => {
        leaves!($($method(number: $source) => Fingerprint::tagged(b'i', number as u64);)*);
    };
}

impl ser::Serializer for Printer {
    type Ok = Fingerprint;
    type Error = Diagnostic;
    type SerializeSeq = Table;
    type SerializeTuple = Table;
    type SerializeTupleStruct = Table;
    type SerializeTupleVariant = Table;
    type SerializeMap = Table;
    type SerializeStruct = Table;
    type SerializeStructVariant = Table;

    whole_numbers!(
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64
    );
    leaves! {
        serialize_bool(flag: bool) => Fingerprint::tagged(b'b', flag.into());
        serialize_i128(number: i128) => Fingerprint::of_bytes(&number.to_le_bytes());
        serialize_u128(number: u128) => Fingerprint::of_bytes(&number.to_le_bytes());
        serialize_f32(number: f32) => Fingerprint::tagged(b'f', canonical(number.into()).to_bits());
        serialize_f64(number: f64) => Fingerprint::tagged(b'f', canonical(number).to_bits());
        serialize_char(letter: char) => Fingerprint::tagged(b'c', letter.into());
        serialize_str(text: &str) => Fingerprint::of_bytes(text.as_bytes());
        serialize_bytes(bytes: &[u8]) => Fingerprint::of_bytes(bytes);
        serialize_unit_struct(_name: &'static str) => Fingerprint::tagged(b'0', 0);
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        self.serialize_unit_struct("")
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result {
        Ok(Fingerprint::of_bytes(variant.as_bytes()).with(value.serialize(self)?.0))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Table> {
        Ok(Table::named(""))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Table> {
        Ok(Table::named(""))
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Table> {
        Ok(Table::named(""))
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Table> {
        Ok(Table::named(name))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Table> {
        Ok(Table::named(""))
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Table> {
        Ok(Table::named(""))
    }

    #[inline]
    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Table> {
        Ok(Table::named(name))
    }
}

/// A list or a map on its way to being a fingerprint.
struct Table {
    items: Fingerprint,
    /// A sum, which the order of the entries does not change.
    entries: u64,
    key: Fingerprint,
}

impl Table {
    #[inline]
    fn named(variant: &str) -> Self {
        let items = Fingerprint::of_bytes(variant.as_bytes());
        Self { items, entries: 0, key: items }
    }

    #[inline]
    fn insert(&mut self, key: Fingerprint, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.entries = self.entries.wrapping_add(key.with(Fingerprint::of(value)?.0).0);
        Ok(())
    }
}

macro_rules! tables {
    ($($kind:ident { $($methods:tt)* })*) => {$(
        impl ser::$kind for Table {
            type Ok = Fingerprint;
            type Error = Diagnostic;

            $($methods)*

            #[inline]
            fn end(self) -> Result {
                Ok(self.items.with(self.entries))
            }
        }
    )*};
}

macro_rules! item {
    ($method:ident) => {
        #[inline]
        fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
            self.items = self.items.with(Fingerprint::of(item)?.0);
            Ok(())
        }
    };
}

macro_rules! named_field {
    () => {
        #[inline]
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
            self.insert(Fingerprint::of_bytes(name.as_bytes()), value)
        }
    };
}

tables! {
    SerializeSeq { item!(serialize_element); }
    SerializeTuple { item!(serialize_element); }
    SerializeTupleStruct { item!(serialize_field); }
    SerializeTupleVariant { item!(serialize_field); }
    SerializeStruct { named_field!(); }
    SerializeStructVariant { named_field!(); }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
            self.key = Fingerprint::of(key)?;
            Ok(())
        }

        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
            self.insert(self.key, value)
        }
    }
}
