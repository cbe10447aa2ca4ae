//! The data that crosses between scripts, the runtime and a host.

mod de;
mod display;
mod ser;
mod serde_impls;
mod shape;

use std::any::Any;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

pub use display::is_identifier;
pub use shape::Type;

/// A table of values, in key order.
pub type Map = BTreeMap<Key, Value>;

/// A script value, whichever language it came from.
///
/// Equality is deep; 1 equals 1.0, NaN equals nothing, and an empty list equals an empty map
/// because Lua cannot tell them apart.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::Value;
///
/// let value = Value::of(&[0.1_f32, 2.0])?;
/// assert_eq!(value.to_string(), "[0.1, 2.0]");
/// assert_eq!(value.parse::<(f64, u8)>()?, (0.1, 2));
/// # Ok::<(), tickwright_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Lua's `nil`, Rhai's `()`.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text.
    Str(String),
    /// A Lua string that is not UTF-8, or a Rhai blob.
    Bytes(Vec<u8>),
    /// A Rhai array, or a Lua table whose keys are exactly 1 to n.
    List(Vec<Value>),
    /// Any other table.
    Map(Map),
    /// A [`Handle`](crate::Handle) of any kind.
    Entity(EntityRef),
    /// Something that scripts pass around but cannot take apart: an image, snapshot or function.
    Object(Rc<dyn Object>),
}

/// A key of a [`Map`]. Numbers sort before text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// A whole number.
    Int(i64),
    /// The bits of a number that is not whole.
    Float(u64),
    /// Text.
    Str(String),
    /// True or false.
    Bool(bool),
}

/// An entity as scripts hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntityRef {
    /// Its [`Entity::KIND`](crate::Entity::KIND).
    pub kind: &'static str,
    /// The host's id for it.
    pub id: u64,
    /// Which of the suite's worlds it is in.
    pub world: u32,
}

/// A value that is opaque to scripts. Its `Debug` form is what they print, so it has no address.
pub trait Object: Any + fmt::Debug {
    /// What messages call it, such as `"image"`.
    fn kind(&self) -> &'static str;

    /// The memory that it holds, of which a script's garbage collector should know.
    fn bytes(&self) -> usize {
        0
    }

    /// Whether it equals an object other than itself.
    fn equals(&self, other: &dyn Any) -> bool {
        let _ = other;
        false
    }
}

impl Object for crate::Image {
    fn kind(&self) -> &'static str {
        "image"
    }

    fn bytes(&self) -> usize {
        self.rgba().len()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Value {
    /// A map with these text keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Wraps an object.
    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(object))
    }

    /// The object inside, if it is of this type.
    pub fn downcast<T: Object>(&self) -> Option<Rc<T>> {
        match self {
            Self::Object(object) => (Rc::clone(object) as Rc<dyn Any>).downcast().ok(),
            _ => None,
        }
    }

    /// The kind of an entity or object, such as `"image"`. Plain data has the kind `"value"`.
    pub fn handle_kind(&self) -> &'static str {
        match self {
            Self::Entity(entity) => entity.kind,
            Self::Object(object) => object.kind(),
            _ => "value",
        }
    }

    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The number, if it is exactly a whole one.
    pub fn as_i64(&self) -> Option<i64> {
        // 2^63: the first float past the integers, to which `as` would quietly saturate.
        const END: f64 = -(i64::MIN as f64);
        match *self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 && (-END..END).contains(&number) => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    /// Whether it is a list or map with nothing in it.
    pub fn is_empty_table(&self) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Visits this value and every value inside it, stopping at the first error.
    pub fn try_visit<E>(
        &mut self,
        visit: &mut impl FnMut(&mut Value) -> Result<(), E>,
    ) -> Result<(), E> {
        visit(self)?;
        match self {
            Self::List(items) => items.iter_mut().try_for_each(|item| item.try_visit(visit)),
            Self::Map(entries) => entries.values_mut().try_for_each(|item| item.try_visit(visit)),
            _ => Ok(()),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b) == Some(Ordering::Equal),
            (Self::Int(whole), number) | (number, Self::Int(whole)) => {
                number.as_i64() == Some(*whole)
            }
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Entity(a), Self::Entity(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b) || a.equals(b.as_ref()),
            _ => self.is_empty_table() && other.is_empty_table(),
        }
    }
}

impl Key {
    /// The key for a value, if that sort of value can be one.
    pub fn of(value: Value) -> Result<Self, Value> {
        match value {
            Value::Str(text) => Ok(Self::Str(text)),
            Value::Bool(flag) => Ok(Self::Bool(flag)),
            Value::Int(number) => Ok(Self::Int(number)),
            Value::Float(number) => {
                Ok(value.as_i64().map_or(Self::Float(number.to_bits()), Self::Int))
            }
            other => Err(other),
        }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self::Str(text.to_owned())
    }
}

impl From<Key> for Value {
    fn from(key: Key) -> Self {
        match key {
            Key::Int(number) => Self::Int(number),
            Key::Float(bits) => Self::Float(f64::from_bits(bits)),
            Key::Str(text) => Self::Str(text),
            Key::Bool(flag) => Self::Bool(flag),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(bool => Bool, f64 => Float, String => Str, &str => Str, Vec<Value> => List);
value_from!(u8 => Int, u16 => Int, u32 => Int, i8 => Int, i16 => Int, i32 => Int, i64 => Int);

impl From<f32> for Value {
    /// Goes by the shortest decimal, so that a host's 0.1 is a script's 0.1 and not 0.10000000149.
    fn from(number: f32) -> Self {
        Self::Float(zmij::Buffer::new().format(number).parse().unwrap_or(f64::NAN))
    }
}

impl<T: Object> From<Rc<T>> for Value {
    fn from(object: Rc<T>) -> Self {
        Self::Object(object)
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Nil
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Nil, Into::into)
    }
}
