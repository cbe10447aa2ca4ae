//! What all of a process's sessions share: the joined API, and whatever is costly to make.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tickwright_core::registry::{Body, Function, Registry, Signature, check_names};
use tickwright_core::{Cache, Diagnostic};

use crate::vocabulary::{self, Effect, Vocabulary};

/// A host joined with the test vocabulary.
pub struct Runtime {
    host: Registry,
    pub(crate) vocabulary: Vocabulary,
    /// Every function that scripts can call by name. The adapters call by position in this list.
    pub(crate) entries: Vec<Entry>,
    by_name: FxHashMap<&'static str, usize>,
    pub(crate) draw_cache: RefCell<Cache>,
    pub(crate) lua_prelude: OnceCell<Vec<u8>>,
    pub(crate) busted_parts: RefCell<FxHashMap<&'static str, Vec<u8>>>,
    pub(crate) rhai_modules: OnceCell<[Rc<rhai::Module>; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub place: Place,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Vocabulary(usize),
    Host(usize),
}

/// How scripts reach a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// By its name.
    Global,
    /// As a method of this kind of object, which is its first parameter.
    Method(&'static str),
    /// As a field of this kind of object, which is its only parameter.
    Field(&'static str),
}

/// A function as help and documentation show it.
pub struct Documented<'a> {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The heading that it belongs under; none for the host's own.
    pub group: Option<&'static str>,
    /// How it is reached.
    pub place: Place,
    /// The ways to call it.
    pub forms: Vec<&'a Signature>,
}

impl Runtime {
    /// Joins a host with the vocabulary. A name that both have is an error, except for `dump`.
    pub fn new(host: Registry) -> Result<Rc<Self>, Diagnostic> {
        let vocabulary = vocabulary::declare_all();
        let replaced = |name| name == "dump" && host.functions.iter().any(|it| it.name == name);
        let words = vocabulary.words.iter().enumerate().map(|(index, word)| Entry {
            name: word.function.name,
            place: word.place,
            target: Target::Vocabulary(index),
        });
        let mut entries: Vec<_> = words.filter(|entry| !replaced(entry.name)).collect();
        let globals = entries.iter().filter(|entry| entry.place == Place::Global);
        check_names(globals.map(|entry| entry.name).chain(["vars"]).chain(host.global_names()))?;

        entries.extend(host.functions.iter().enumerate().map(|(index, function)| Entry {
            name: function.name,
            place: Place::Global,
            target: Target::Host(index),
        }));
        let globals = entries.iter().enumerate().filter(|(_, entry)| entry.place == Place::Global);
        let by_name = globals.map(|(index, entry)| (entry.name, index)).collect();
        Ok(Rc::new(Self {
            host,
            vocabulary,
            entries,
            by_name,
            draw_cache: RefCell::default(),
            lua_prelude: OnceCell::new(),
            busted_parts: RefCell::default(),
            rhai_modules: OnceCell::new(),
        }))
    }

    /// What the host declared: its constants, properties, inputs and the rest.
    pub fn host(&self) -> &Registry {
        &self.host
    }

    /// Every function, method and field, the vocabulary first.
    pub fn catalog(&self) -> Vec<Documented<'_>> {
        fn document<'a, B>(
            function: &'a Function<B>,
            place: Place,
            group: Option<&'static str>,
        ) -> Documented<'a> {
            let forms = function.forms.iter().map(|(signature, _)| signature).collect();
            Documented { name: function.name, doc: function.doc, group, place, forms }
        }
        let documented = |entry: &Entry| match entry.target {
            Target::Host(index) => document(&self.host.functions[index], entry.place, None),
            Target::Vocabulary(index) => {
                let word = &self.vocabulary.words[index];
                document(&word.function, entry.place, Some(word.group))
            }
        };
        self.entries.iter().map(documented).collect()
    }

    /// Every global name of the API.
    pub fn global_names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().copied().chain(["vars"]).chain(self.host.global_names())
    }

    pub(crate) fn function(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The methods and fields of a kind of object, with their positions.
    pub(crate) fn members(&self, kind: &str) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().filter(move |(_, entry)| match entry.place {
            Place::Method(of) | Place::Field(of) => of == kind,
            Place::Global => false,
        })
    }

    pub(crate) fn unknown_member(&self, kind: &str, name: &str) -> Diagnostic {
        let members = self.members(kind).map(|(_, entry)| entry.name);
        Diagnostic::unknown(&format!("{kind} member"), name, members)
    }
}

impl From<&Body> for Effect {
    fn from(body: &Body) -> Self {
        match body {
            Body::Read(_) => Self::Reads,
            Body::Write(_) | Body::Create(_) => Self::Writes,
        }
    }
}
