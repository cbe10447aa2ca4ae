//! The entries that made the world what it is.

use std::ops::Range;
use std::path::PathBuf;

use tickwright_script::{Language, Moment, Prompt};

pub struct Log {
    pub entries: Vec<Entry>,
    /// How many of them are a stopped script's doing, and not the user's.
    inherited: usize,
}

pub struct Entry {
    /// None if running it again would not do the same: it failed, was cut short or was not typed.
    pub typed: Option<Typed>,
    pub moments: Range<Moment>,
    changed_the_world: bool,
}

pub struct Typed {
    pub language: Language,
    pub code: String,
    /// Where it was loaded from.
    pub file: Option<PathBuf>,
}

impl Log {
    /// The log of a world that has this much history already.
    pub fn starting_at(now: Moment) -> Self {
        let history = Entry { typed: None, moments: 0..now, changed_the_world: true };
        let entries = Vec::from_iter((now > 0).then_some(history));
        Self { inherited: entries.len(), entries }
    }

    /// Adds what has happened since `start`, and tells whether that changed the world.
    pub fn add(&mut self, prompt: &Prompt, start: Moment, typed: Option<Typed>) -> bool {
        let moments = start..prompt.now();
        let changed_the_world = prompt.changed(moments.clone());
        if changed_the_world || typed.is_some() {
            self.entries.push(Entry { typed, moments, changed_the_world });
        }
        changed_the_world
    }

    /// The last of the user's entries that changed the world.
    pub fn last_change(&self) -> Option<&Entry> {
        self.entries.iter().skip(self.inherited).rfind(|entry| entry.changed_the_world)
    }

    /// Drops what the world has gone back past.
    pub fn cut(&mut self, prompt: &Prompt) {
        let now = prompt.now();
        let trim = |entry: &mut Entry| {
            let is_cut = entry.changed_the_world && entry.moments.end > now;
            entry.moments = entry.moments.start.min(now)..entry.moments.end.min(now);
            entry.typed.take_if(|_| is_cut);
            !is_cut || prompt.changed(entry.moments.clone())
        };
        self.entries.retain_mut(trim);
        self.inherited = self.inherited.min(usize::from(now > 0));
    }
}
