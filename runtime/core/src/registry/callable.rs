//! Turns ordinary closures into script functions.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Body;
use crate::value::Type;
use crate::{Diagnostic, Error, Setup, Simulation, Value};

/// A closure that [`Api::function`](super::Api::function) accepts. Its first parameter says what
/// it does: `&S` reads the world, `&mut S` changes it, and `&Setup` (with a `Result<S>` for a
/// result) makes a new one. Up to eight more parameters are any serde types.
///
/// `Marker` only keeps the implementations apart; it is inferred.
pub trait Callable<S, Marker> {
    /// The types of the parameters after the first.
    const PARAMETERS: &[fn() -> Type];

    /// The type of the result.
    fn returns() -> Type;

    /// The closure, taking and giving script values.
    fn into_body(self) -> Body;
}

/// What a script function may return: any serde value, or a `Result` of one whose error is an
/// [`Error`], a `String` or any type that implements `std::error::Error` but not `Serialize`.
pub trait Returned<Marker> {
    /// The value for the script, or the error for its caller.
    fn into_answer(self) -> Result<Value, Diagnostic>;
}

pub struct Plain;
pub struct Boxed;
pub struct Typed;

impl<T: Serialize> Returned<Plain> for T {
    fn into_answer(self) -> Result<Value, Diagnostic> {
        Value::of(&self)
    }
}

impl<T: Serialize> Returned<Boxed> for Result<T, Error> {
    fn into_answer(self) -> Result<Value, Diagnostic> {
        Value::of(&self?)
    }
}

impl<T: Serialize, E: std::error::Error + Send + Sync + 'static> Returned<Typed> for Result<T, E> {
    fn into_answer(self) -> Result<Value, Diagnostic> {
        Value::of(&self.map_err(Error::from)?)
    }
}

pub(super) fn downcast<S: Simulation>(world: &dyn Simulation) -> &S {
    (world as &dyn Any).downcast_ref().expect("a registry only meets its own host's worlds")
}

pub(super) fn downcast_mut<S: Simulation>(world: &mut dyn Simulation) -> &mut S {
    (world as &mut dyn Any).downcast_mut().expect("a registry only meets its own host's worlds")
}

#[inline]
pub(super) fn argument<T: DeserializeOwned>(all: &[Value], index: usize) -> Result<T, Diagnostic> {
    all.get(index).unwrap_or(&Value::Nil).parse().map_err(|error| error.blame(index.to_string()))
}

pub struct Reads;
pub struct Writes;
pub struct Creates;

macro_rules! callables {
    ($($parameter:ident $index:tt)*) => {
        callables!(@on_world Reads Read downcast [&S] $($parameter $index)*);
        callables!(@on_world Writes Write downcast_mut [&mut S] $($parameter $index)*);

        impl<S, F, E, $($parameter),*> Callable<S, (Creates, E, ($($parameter,)*))> for F
        where
            S: Simulation,
            F: Fn(&Setup, $($parameter),*) -> Result<S, E> + 'static,
            E: Into<Error>,
            $($parameter: DeserializeOwned,)*
        {
            const PARAMETERS: &[fn() -> Type] = &[$(Type::of::<$parameter>),*];

            fn returns() -> Type {
                Type::Nil
            }

            fn into_body(self) -> Body {
                Body::Create(Box::new(move |setup, _all| {
                    Ok(Box::new(self(setup, $(argument(_all, $index)?),*).map_err(E::into)?))
                }))
            }
        }
    };
    (@on_world $marker:ident $body:ident $cast:ident [$world:ty] $($parameter:ident $index:tt)*) => {
        impl<S, F, R, M, $($parameter),*> Callable<S, ($marker, R, M, ($($parameter,)*))> for F
        where
            S: Simulation,
            F: Fn($world, $($parameter),*) -> R + 'static,
            R: Returned<M>,
            $($parameter: DeserializeOwned,)*
        {
            const PARAMETERS: &[fn() -> Type] = &[$(Type::of::<$parameter>),*];

            fn returns() -> Type {
                Type::of_result::<R>()
            }

            fn into_body(self) -> Body {
                Body::$body(Box::new(move |world, _all| {
                    self($cast(world), $(argument(_all, $index)?),*).into_answer()
                }))
            }
        }
    };
}

callables!();
callables!(A0 0);
callables!(A0 0 A1 1);
callables!(A0 0 A1 1 A2 2);
callables!(A0 0 A1 1 A2 2 A3 3);
callables!(A0 0 A1 1 A2 2 A3 3 A4 4);
callables!(A0 0 A1 1 A2 2 A3 3 A4 4 A5 5);
callables!(A0 0 A1 1 A2 2 A3 3 A4 4 A5 5 A6 6);
callables!(A0 0 A1 1 A2 2 A3 3 A4 4 A5 5 A6 6 A7 7);
