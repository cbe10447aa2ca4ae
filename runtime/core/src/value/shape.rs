//! The script-side type of a Rust type, for the reference and for editors.
//!
//! A host writes no types by hand. A parameter's is found by letting its `Deserialize` impl ask
//! a deserializer that only takes notes; a result has no such impl, so its name has to do.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use crate::Diagnostic;
use crate::handle::HANDLE_MARK;

/// Where tracing gives up on a type that contains itself.
const DEEPEST: usize = 8;

/// What a parameter takes or a function gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// Anything, or something that could not be told.
    #[default]
    Any,
    /// Nothing.
    Nil,
    /// True or false.
    Bool,
    /// A whole number.
    Int,
    /// Any number.
    Number,
    /// Text.
    Str,
    /// A script function.
    Function,
    /// One of some strings, under the name of the Rust enum.
    Choice(&'static str, &'static [&'static str]),
    /// A list of one type.
    List(Box<Type>),
    /// A table with any keys, and values of one type.
    Map(Box<Type>),
    /// A table with these keys.
    Record(Vec<(&'static str, Type)>),
    /// A type, or nil.
    Optional(Box<Type>),
    /// Any of these.
    Either(Vec<Type>),
    /// An entity or object of this kind, such as `"image"`.
    Handle(&'static str),
    /// A type known only by its name, for the reference to look up in the host's registry.
    Named(Cow<'static, str>),
}

impl Type {
    /// The type of a parameter.
    pub fn of<T: DeserializeOwned>() -> Self {
        let mut found = Self::Any;
        // The made-up value may well be refused; by then the notes have been taken.
        let _ = T::deserialize(Tracer { found: &mut found, depth: 0 });
        found
    }

    /// The type of a result.
    pub fn of_result<T>() -> Self {
        Self::named(std::any::type_name::<T>())
    }

    /// The keys of a record; any other type has none.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let fields = if let Self::Record(fields) = self { fields } else { Vec::new() };
        fields.into_iter().map(|(key, _)| key)
    }

    /// What [`of_result`](Self::of_result) calls a type that it cannot see into.
    pub(crate) fn name_of<T>() -> &'static str {
        last_segment(std::any::type_name::<T>())
    }

    fn named(name: &'static str) -> Self {
        let name = name.trim_start_matches([' ', '&']);
        let argument = |index| {
            let inner = name.find(['<', '[']).map_or("", |open| &name[open + 1..name.len() - 1]);
            let mut depth = 0;
            let mut arguments = inner.split(|letter| {
                depth += i32::from("<[(".contains(letter)) - i32::from(">])".contains(letter));
                depth == 0 && ",;".contains(letter)
            });
            Box::new(arguments.nth(index).map_or(Self::Any, Self::named))
        };
        match last_segment(name) {
            "()" => Self::Nil,
            _ if name.starts_with('(') => Self::List(Box::default()),
            _ if name.starts_with('[') => Self::List(argument(0)),
            "bool" => Self::Bool,
            "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" => Self::Int,
            "f32" | "f64" => Self::Number,
            "String" | "str" | "char" => Self::Str,
            "Result" | "Handle" | "Box" => *argument(0),
            "Option" => Self::Optional(argument(0)),
            "Vec" | "VecDeque" | "BTreeSet" => Self::List(argument(0)),
            "BTreeMap" | "HashMap" => Self::Map(argument(1)),
            other => Self::Named(other.into()),
        }
    }
}

/// "Vec" of "alloc::vec::Vec<u8>".
fn last_segment(name: &str) -> &str {
    let path = name.split('<').next().unwrap_or(name);
    path.rsplit("::").next().unwrap_or(path)
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => out.write_str("any"),
            Self::Nil => out.write_str("nil"),
            Self::Bool => out.write_str("boolean"),
            Self::Int => out.write_str("integer"),
            Self::Number => out.write_str("number"),
            Self::Str => out.write_str("string"),
            Self::Function => out.write_str("function"),
            Self::Choice(name, _) | Self::Handle(name) => out.write_str(name),
            Self::Named(name) => out.write_str(name),
            Self::List(item) => write!(out, "{item}[]"),
            Self::Map(_) => out.write_str("table"),
            Self::Optional(inner) => write!(out, "{inner}?"),
            Self::Record(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
                write!(out, "{{{}}}", fields.join(", "))
            }
            Self::Either(types) => {
                out.write_str(&types.iter().map(Self::to_string).collect::<Vec<_>>().join(" or "))
            }
        }
    }
}

type Result<T> = std::result::Result<T, Diagnostic>;

struct Tracer<'a> {
    found: &'a mut Type,
    depth: usize,
}

impl Tracer<'_> {
    /// Lets the visitor ask for up to `count` values, and gives their types along with its answer.
    fn parts<T>(
        &self,
        keys: &'static [&'static str],
        count: usize,
        visit: impl FnOnce(&mut Parts) -> T,
    ) -> (Vec<Type>, T) {
        let count = if self.depth < DEEPEST { count } else { 0 };
        let mut parts = Parts { keys, count, types: Vec::new(), depth: self.depth + 1 };
        let answer = visit(&mut parts);
        (parts.types, answer)
    }
}

macro_rules! scalars {
    ($($found:ident $visit:ident($($sample:expr)?): $($method:ident)*;)*) => {$(
        scalars!(@each $found $visit ($($sample)?) $($method)*);
    )*};
    (@each $found:ident $visit:ident $sample:tt $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            *self.found = Type::$found;
            visitor.$visit $sample
        }
    )*};
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Diagnostic;

    serde::forward_to_deserialize_any!(bytes byte_buf identifier ignored_any unit_struct tuple_struct);

    scalars! {
        Any visit_unit(): deserialize_any;
        Nil visit_unit(): deserialize_unit;
        Bool visit_bool(false): deserialize_bool;
        Int visit_u8(1): deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        Number visit_f32(1.0): deserialize_f32 deserialize_f64;
        Str visit_str("1"): deserialize_char deserialize_str deserialize_string;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.depth >= DEEPEST {
            return visitor.visit_none();
        }
        let mut inner = Type::Any;
        let answer = visitor.visit_some(Tracer { found: &mut inner, depth: self.depth + 1 });
        *self.found = Type::Optional(Box::new(inner));
        answer
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(1, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let (mut types, answer) = self.parts(&[], length, |parts| visitor.visit_seq(parts));
        types.dedup();
        let item = if types.len() == 1 { types.remove(0) } else { Type::Any };
        *self.found = Type::List(Box::new(item));
        answer
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        *self.found = Type::Map(Box::default());
        self.parts(&[], 0, |parts| visitor.visit_map(parts)).1
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let (types, answer) = self.parts(fields, fields.len(), |parts| visitor.visit_map(parts));
        let types = types.into_iter().chain(std::iter::repeat(Type::Any));
        *self.found = Type::Record(fields.iter().copied().zip(types).collect());
        answer
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let first = variants.first().copied().unwrap_or_default();
        if name == HANDLE_MARK {
            *self.found = Type::Handle(first);
            return visitor.visit_u64(0);
        }
        let answer = visitor.visit_enum(StrDeserializer::new(first));
        if answer.is_ok() {
            *self.found = Type::Choice(name, variants);
        }
        answer
    }
}

struct Parts {
    keys: &'static [&'static str],
    count: usize,
    types: Vec<Type>,
    depth: usize,
}

impl<'de> de::SeqAccess<'de> for Parts {
    type Error = Diagnostic;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let more = self.types.len() < self.count;
        more.then(|| de::MapAccess::next_value_seed(self, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts {
    type Error = Diagnostic;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let key = self.keys[..self.count].get(self.types.len());
        key.map(|key| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let mut found = Type::Any;
        let answer = seed.deserialize(Tracer { found: &mut found, depth: self.depth });
        self.types.push(found);
        answer
    }
}
