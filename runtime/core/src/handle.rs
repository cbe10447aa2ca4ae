//! Typed references from scripts to things in a world.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use serde::de::{self, EnumAccess, IgnoredAny, VariantAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The enum name under which a handle passes through serde, so that [`Value`](crate::Value)
/// conversion can tell it from data, wherever in a struct or list it sits.
pub(crate) const HANDLE_MARK: &str = "$tickwright::Handle";

/// A kind of thing that scripts can hold a [`Handle`] to. Declare it with
/// [`Api::entity`](crate::Api::entity).
pub trait Entity: 'static {
    /// What messages call it, such as `"body"`.
    const KIND: &'static str;
}

/// A script's reference to one entity. As an argument it has been checked already: it is of this
/// kind, from the current world, and alive.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::{Entity, Handle};
///
/// struct Ship;
/// impl Entity for Ship {
///     const KIND: &'static str = "ship";
/// }
/// let fleet = std::collections::BTreeSet::from([7, 2].map(Handle::<Ship>::new));
/// assert_eq!(fleet.first().map(|ship| ship.id()), Some(2));
/// ```
pub struct Handle<E> {
    id: u64,
    kind: PhantomData<fn() -> E>,
}

impl<E> Handle<E> {
    /// The handle for an id. A world should not give a removed entity's id to another.
    pub fn new(id: u64) -> Self {
        Self { id, kind: PhantomData }
    }

    /// The id that it was made with.
    pub fn id(self) -> u64 {
        self.id
    }
}

impl<E> Clone for Handle<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Handle<E> {}

impl<E> PartialEq for Handle<E> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<E> Eq for Handle<E> {}

impl<E> PartialOrd for Handle<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<E> Ord for Handle<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl<E> Hash for Handle<E> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl<E: Entity> fmt::Debug for Handle<E> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{} {}>", E::KIND, self.id)
    }
}

impl<E: Entity> Serialize for Handle<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant(HANDLE_MARK, 0, E::KIND, &self.id)
    }
}

impl<'de, E: Entity> Deserialize<'de> for Handle<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum(HANDLE_MARK, const { &[E::KIND] }, IdVisitor).map(Self::new)
    }
}

struct IdVisitor;

impl<'de> de::Visitor<'de> for IdVisitor {
    type Value = u64;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a handle")
    }

    fn visit_u64<E>(self, id: u64) -> Result<u64, E> {
        Ok(id)
    }

    // Other formats come this way, as when a host keeps handles in its snapshots.
    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<u64, A::Error> {
        data.variant::<IgnoredAny>()?.1.newtype_variant()
    }
}
