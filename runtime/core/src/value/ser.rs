//! From a host's type to a script's value.

use std::fmt;

use serde::ser::{self, Serialize};

use super::{EntityRef, Key, Map, Value};
use crate::Diagnostic;
use crate::handle::HANDLE_MARK;

type Result<T = Value> = std::result::Result<T, Diagnostic>;

impl Value {
    /// Converts from any serde type. A unit variant becomes its name, `Ok(x)` becomes `x`, and
    /// `Err` is an error. A whole number past 64 signed bits becomes its digits, as text.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result {
        value.serialize(Builder)
    }
}

impl ser::Error for Diagnostic {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

struct Builder;

macro_rules! direct {
    ($($method:ident $source:ty),*) => {$(
        #[inline]
        fn $method(self, source: $source) -> Result {
            Ok(source.into())
        }
    )*};
}

macro_rules! wide {
    ($($method:ident $source:ty),*) => {$(
        #[inline]
        fn $method(self, number: $source) -> Result {
            Ok(i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::Int))
        }
    )*};
}

impl ser::Serializer for Builder {
    type Ok = Value;
    type Error = Diagnostic;
    type SerializeSeq = Table;
    type SerializeTuple = Table;
    type SerializeTupleStruct = Table;
    type SerializeTupleVariant = Table;
    type SerializeMap = Table;
    type SerializeStruct = Table;
    type SerializeStructVariant = Table;

    direct!(
        serialize_bool bool, serialize_str &str, serialize_f32 f32, serialize_f64 f64,
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32
    );
    wide!(serialize_u64 u64, serialize_i128 i128, serialize_u128 u128);

    fn serialize_char(self, letter: char) -> Result {
        Ok(letter.to_string().into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(Value::Bytes(bytes.to_vec()))
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Nil)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Value::of(value)
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Nil)
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        Ok(Value::Nil)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        Value::of(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let value = Value::of(value)?;
        match (name, variant) {
            ("Result", "Ok") => Ok(value),
            ("Result", "Err") => Err(Diagnostic::new(value.to_text())),
            (HANDLE_MARK, kind) => {
                let id = value.to_text().parse().map_err(Diagnostic::new)?;
                Ok(Value::Entity(EntityRef { kind, id, world: 0 }))
            }
            _ => Ok(Value::record([(variant, value)])),
        }
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Table> {
        Ok(Table { items: Vec::with_capacity(length.unwrap_or(0)), ..Table::default() })
    }

    fn serialize_tuple(self, length: usize) -> Result<Table> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Table> {
        self.serialize_seq(Some(length))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Table> {
        Ok(Table { variant: Some(name), ..Table::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Table> {
        Ok(Table { entries: Some(Map::new()), ..Table::default() })
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Table> {
        self.serialize_map(None)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Table> {
        Ok(Table { variant: Some(name), ..self.serialize_map(None)? })
    }
}

/// A list or a map on its way to being a value.
#[derive(Default)]
struct Table {
    /// A list's items, or the key that waits for its value.
    items: Vec<Value>,
    entries: Option<Map>,
    variant: Option<&'static str>,
}

impl Table {
    fn push(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        self.items.push(Value::of(item)?);
        Ok(())
    }

    fn insert(&mut self, key: Key, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.entries.get_or_insert_default().insert(key, Value::of(value)?);
        Ok(())
    }

    fn finish(self) -> Result {
        let table = self.entries.map_or(Value::List(self.items), Value::Map);
        Ok(match self.variant {
            Some(variant) => Value::record([(variant, table)]),
            None => table,
        })
    }
}

macro_rules! lists {
    ($($kind:ident $method:ident),*) => {$(
        impl ser::$kind for Table {
            type Ok = Value;
            type Error = Diagnostic;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                self.push(item)
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

lists!(
    SerializeSeq serialize_element, SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field
);

macro_rules! structs {
    ($($kind:ident),*) => {$(
        impl ser::$kind for Table {
            type Ok = Value;
            type Error = Diagnostic;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
                self.insert(name.into(), value)
            }

            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Table {
    type Ok = Value;
    type Error = Diagnostic;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        self.push(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        // A host may key a map by a tuple or a handle; scripts see such a key as its text.
        let key = Key::of(self.items.pop().unwrap_or_default());
        self.insert(key.unwrap_or_else(|other| Key::Str(other.to_string())), value)
    }

    fn end(self) -> Result {
        self.finish()
    }
}
