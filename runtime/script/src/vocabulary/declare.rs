//! How vocabulary functions are declared. Unlike a host's, they get the session and may take
//! script functions and objects.

use std::rc::Rc;

use serde::de::DeserializeOwned;
use tickwright_core::registry::{Function, Signature};
use tickwright_core::value::Type;
use tickwright_core::{Diagnostic, Image, Value};

use crate::session::{Callback, ScriptFunction};
use crate::{Outcome, Place, Session, Snapshot};

/// What a call does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It at most looks at the world, or acts on it only through further calls.
    Reads,
    /// It changes or replaces the world.
    Writes,
    /// It sets the player's input or lets time pass.
    Plays,
}

pub(crate) type Body = Box<dyn Fn(&Session, &mut [Value]) -> Outcome<Value>>;

pub(crate) struct Word {
    pub function: Function<Body>,
    pub group: &'static str,
    pub place: Place,
    pub effect: Effect,
}

#[derive(Default)]
pub(crate) struct Vocabulary {
    pub words: Vec<Word>,
    group: &'static str,
}

impl Vocabulary {
    /// Starts a heading of the reference.
    pub fn group(&mut self, heading: &'static str) -> &mut Self {
        self.group = heading;
        self
    }

    /// Declares a global function that [reads](Effect::Reads).
    pub fn add<F: Action<M>, M>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        action: F,
    ) -> &mut Word {
        let signature = Signature::parse(signature, F::PARAMETERS, F::RETURNS)
            .expect("the vocabulary's own declarations are right");
        let function =
            Function { name: signature.name, doc, forms: vec![(signature, action.into_body())] };
        self.words.push_mut(Word {
            function,
            group: self.group,
            place: Place::Global,
            effect: Effect::Reads,
        })
    }
}

/// A type that crosses between a script and a vocabulary function.
pub(crate) trait Crossing {
    fn ty() -> Type;
}

pub(crate) trait Argument: Crossing + Sized {
    fn take(value: &mut Value) -> Result<Self, Diagnostic>;
}

/// Any serde type, as an argument.
pub(crate) struct Data<T>(pub T);

impl<T: DeserializeOwned> Crossing for Data<T> {
    fn ty() -> Type {
        Type::of::<T>()
    }
}

impl<T: DeserializeOwned> Argument for Data<T> {
    fn take(value: &mut Value) -> Result<Self, Diagnostic> {
        value.parse().map(Self)
    }
}

macro_rules! crossing {
    ($($rust:ty => $script:expr),* $(,)?) => {$(
        impl Crossing for $rust {
            fn ty() -> Type {
                $script
            }
        }
    )*};
}

crossing! {
    () => Type::Nil, bool => Type::Bool, u32 => Type::Int, u64 => Type::Int, i64 => Type::Int,
    f64 => Type::Number, String => Type::Str, Value => Type::Any, Callback => Type::Function,
    Rc<Image> => Type::Handle("image"), Rc<Snapshot> => Type::Handle("snapshot"),
}

macro_rules! parsed {
    ($($rust:ty),*) => {$(
        impl Argument for $rust {
            fn take(value: &mut Value) -> Result<Self, Diagnostic> {
                value.parse()
            }
        }
    )*};
}

parsed!(bool, u32, u64, i64, f64);

macro_rules! objects {
    ($($object:ty => $expected:literal),*) => {$(
        impl Argument for Rc<$object> {
            fn take(value: &mut Value) -> Result<Self, Diagnostic> {
                value.downcast().ok_or_else(|| value.mismatch($expected))
            }
        }
    )*};
}

objects!(Image => "an image", Snapshot => "a snapshot", ScriptFunction => "a function");

impl Argument for Value {
    fn take(value: &mut Value) -> Result<Self, Diagnostic> {
        Ok(std::mem::take(value))
    }
}

impl Argument for String {
    fn take(value: &mut Value) -> Result<Self, Diagnostic> {
        match value {
            Value::Str(text) => Ok(std::mem::take(text)),
            other => other.parse(),
        }
    }
}

impl<T: Crossing> Crossing for Option<T> {
    fn ty() -> Type {
        Type::Optional(Box::new(T::ty()))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn take(value: &mut Value) -> Result<Self, Diagnostic> {
        if matches!(value, Value::Nil) { Ok(None) } else { T::take(value).map(Some) }
    }
}

#[inline]
fn argument<T: Argument>(all: &mut [Value], index: usize) -> Result<T, Diagnostic> {
    T::take(all.get_mut(index).unwrap_or(&mut Value::Nil))
        .map_err(|error| error.blame(index.to_string()))
}

/// A function of the session and up to five [`Argument`]s.
pub(crate) trait Action<Marker> {
    const PARAMETERS: &[fn() -> Type];
    const RETURNS: fn() -> Type;

    fn into_body(self) -> Body;
}

macro_rules! actions {
    ($($parameter:ident $index:tt)*) => {
        impl<F, R, $($parameter: Argument),*> Action<(R, $($parameter,)*)> for F
        where
            F: Fn(&Session, $($parameter),*) -> Outcome<R> + 'static,
            R: Crossing + Into<Value>,
        {
            const PARAMETERS: &[fn() -> Type] = &[$($parameter::ty),*];
            const RETURNS: fn() -> Type = R::ty;

            fn into_body(self) -> Body {
                Box::new(move |session, _all| self(session, $(argument(_all, $index)?),*).map(R::into))
            }
        }
    };
}

actions!();
actions!(A0 0);
actions!(A0 0 A1 1);
actions!(A0 0 A1 1 A2 2);
actions!(A0 0 A1 1 A2 2 A3 3);
actions!(A0 0 A1 1 A2 2 A3 3 A4 4);
