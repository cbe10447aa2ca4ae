//! A call as observers tell it apart from others, and as they show it.

use std::fmt;

use tickwright_core::{Fingerprint, Image, Value};

use crate::Effect;

/// A call that is about to be made.
pub struct CallInfo<'a> {
    /// The function's name, or for a property the part after the dot.
    pub name: &'static str,
    /// For a property, the part before the dot.
    pub owner: Option<&'static str>,
    /// What it does to the world.
    pub effect: Effect,
    /// Its arguments, not yet checked.
    pub arguments: &'a [Value],
}

impl CallInfo<'_> {
    /// A checksum of its name and arguments.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let name = Fingerprint::of_bytes(self.name.as_bytes());
        let name = self.owner.map_or(name, |it| name.with(Fingerprint::of_bytes(it.as_bytes()).0));
        // An image was looked into when some call gave it, and may be passed for every pixel.
        self.arguments.iter().fold(name, |all, value| all.with(fingerprint_of(value, false).0))
    }

    /// The call as source code, given that of its arguments.
    pub(crate) fn with_arguments(&self, arguments: &str) -> String {
        match (self.owner, self.effect) {
            (None, _) => format!("{}({arguments})", self.name),
            (Some(owner), Effect::Reads) => format!("{owner}.{}", self.name),
            (Some(owner), _) => format!("{owner}.{} = {arguments}", self.name),
        }
    }
}

impl fmt::Display for CallInfo<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Value::brief).collect();
        out.write_str(&self.with_arguments(&arguments.join(", ")))
    }
}

/// A checksum of a value. A snapshot's bytes are left out: equal worlds need not save alike.
pub(crate) fn fingerprint_of(value: &Value, with_pixels: bool) -> Fingerprint {
    let add = |all: Fingerprint, value: &Value| all.with(fingerprint_of(value, with_pixels).0);
    match value {
        Value::List(items) => items.iter().fold(Fingerprint(1), add),
        Value::Map(entries) => entries
            .iter()
            .fold(Fingerprint(2), |all, (key, entry)| add(add(all, &key.clone().into()), entry)),
        Value::Object(object) => match value.downcast::<Image>().filter(|_| with_pixels) {
            Some(image) => Fingerprint::of_bytes(image.rgba()).with(image.width().into()),
            None => Fingerprint::of_bytes(object.kind().as_bytes()),
        },
        plain => Fingerprint::of(plain).unwrap_or_default(),
    }
}
