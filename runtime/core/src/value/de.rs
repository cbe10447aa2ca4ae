//! From a script's value to a host's type, strictly: nothing is coerced and no key is ignored.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use super::{Key, Map, Value};
use crate::Diagnostic;
use crate::handle::HANDLE_MARK;

type Result<T> = std::result::Result<T, Diagnostic>;

impl Value {
    /// Converts to any serde type. `"2"` is not 2, 2.5 is not a whole number, NaN is not a
    /// number, and a key that a struct does not have is an error.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self)
    }

    /// The error for finding this value where `expected`, such as "a number", should be.
    #[cold]
    pub fn mismatch(&self, expected: impl fmt::Display) -> Diagnostic {
        Diagnostic::new(format_args!("expected {expected}, got {}", self.describe()))
    }

    #[inline]
    fn whole<T: TryFrom<i64>>(&self, lowest: i128, highest: i128) -> Result<T> {
        let number = self.as_i64().ok_or_else(|| self.mismatch("a whole number"))?;
        T::try_from(number).map_err(|_| match lowest {
            0 if number < 0 => self.mismatch("a whole number, 0 or more"),
            _ => self.mismatch(format_args!("a whole number from {lowest} to {highest}")),
        })
    }

    fn number(&self) -> Result<f64> {
        self.as_f64().filter(|number| !number.is_nan()).ok_or_else(|| self.mismatch("a number"))
    }

    fn items(&self) -> Result<&[Value]> {
        match self {
            Self::List(items) => Ok(items),
            _ if self.is_empty_table() => Ok(&[]),
            _ => Err(self.mismatch("a list")),
        }
    }

    fn entries(&self) -> Option<&Map> {
        match self {
            Self::Map(entries) => Some(entries),
            _ => self.is_empty_table().then_some(const { &Map::new() }),
        }
    }

    fn fields(&self, known: &[&str]) -> Result<&Map> {
        let entries = self.entries().ok_or_else(|| match known {
            [] => self.mismatch("nothing"),
            _ => self.mismatch(format_args!("a table with the keys {}", known.join(", "))),
        })?;
        let is_known = |key: &&Key| matches!(key, Key::Str(name) if known.contains(&&**name));
        match entries.keys().find(|key| !is_known(key)) {
            Some(key) => Err(Diagnostic::unknown("option", &key.to_string(), known)),
            None => Ok(entries),
        }
    }
}

impl de::Error for Diagnostic {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("choice", typed, known)
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("option", typed, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format_args!("the table needs `{name}`"))
    }
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $number:ty),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.whole::<$number>(<$number>::MIN.into(), <$number>::MAX.into())?)
        }
    )*};
}

impl<'de> Deserializer<'de> for &Value {
    type Error = Diagnostic;

    serde::forward_to_deserialize_any!(i128 u128 char bytes byte_buf identifier ignored_any);

    whole_numbers!(
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64
    );

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::Nil => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Int(number) => visitor.visit_i64(*number),
            Value::Float(_) => visitor.visit_f64(self.number()?),
            Value::Str(text) => visitor.visit_str(text),
            Value::Bytes(bytes) => visitor.visit_bytes(bytes),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Map(_) => self.deserialize_map(visitor),
            Value::Entity(_) | Value::Object(_) => Err(self.mismatch("plain data")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            _ => Err(self.mismatch("true or false")),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.number()?;
        if number.is_finite() && (number as f32).is_infinite() {
            return Err(self.mismatch("a number within ±3.4e38"));
        }
        visitor.visit_f32(number as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::Str(text) => visitor.visit_str(text),
            _ => Err(self.mismatch("a string")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Value::Nil => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if !matches!(self, Value::Nil) {
            self.fields(&[])?;
        }
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Items(self.items()?.iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.items() {
            Ok(items) if items.len() == length => visitor.visit_seq(Items(items.iter())),
            _ => Err(self.mismatch(format_args!("a list of {length}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Entries::new(self.entries().ok_or_else(|| self.mismatch("a table"))?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_map(Entries::new(self.fields(fields)?))
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self {
            Value::Entity(entity) if name == HANDLE_MARK && variants == [entity.kind] => {
                visitor.visit_u64(entity.id)
            }
            _ if name == HANDLE_MARK => {
                Err(self.mismatch(format_args!("a {} handle", variants.concat())))
            }
            Value::Str(text) => {
                visitor.visit_enum(StrDeserializer::new(text)).map_err(|error: Diagnostic| {
                    if variants.contains(&text.as_str()) {
                        Diagnostic::new(format_args!("`{text}` needs a value: {{{text} = ...}}"))
                            .note(error.message)
                    } else {
                        Diagnostic::unknown(&noun(name), text, variants)
                    }
                })
            }
            Value::Map(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(entries)))
            }
            _ => Err(self
                .mismatch(format_args!("a {}", noun(name)))
                .help(format!("choose from: {}", variants.join(", ")))),
        }
    }
}

/// A type's name as words: `BlockKind` is "block kind".
fn noun(type_name: &str) -> String {
    let spaced = |letter: char| letter.is_uppercase().then_some(' ').into_iter().chain([letter]);
    type_name.chars().flat_map(spaced).collect::<String>().trim().to_lowercase()
}

struct Items<'a>(std::slice::Iter<'a, Value>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Diagnostic;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.0.next().map(|item| seed.deserialize(item)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'a> {
    rest: std::collections::btree_map::Iter<'a, Key, Value>,
    current: Option<(&'a Key, &'a Value)>,
}

impl<'a> Entries<'a> {
    fn new(entries: &'a Map) -> Self {
        Self { rest: entries.iter(), current: None }
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Diagnostic;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.next();
        self.current.map(|(key, _)| seed.deserialize(&Value::from(key.clone()))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (key, value) = self.current.ok_or_else(|| Diagnostic::new("a value has no key"))?;
        seed.deserialize(value).map_err(|error| error.about(format_args!("in `{key}`")))
    }
}
