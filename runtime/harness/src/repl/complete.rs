//! What Tab offers: names, members, options, the strings that a parameter takes, and commands.

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use tickwright_core::Value;
use tickwright_core::value::{Key, Type, is_identifier};
use tickwright_script::{Language, Place, Tint};

use super::commands;
use super::console::command_in;
use super::editing::Editing;

const LUA_WORDS: &str = "and break do else elseif end false for function goto if in local nil not \
    or repeat return then true until while";
const RHAI_WORDS: &str = "as break catch const continue debug do else false fn for if import in let \
    loop print return switch throw true try type_of until while";

/// A name, and what to type after it.
type Offer = (String, &'static str);

impl Completer for Editing {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..at];
        let before = typed.trim_end_matches(is_word_letter);
        let offers = match command_in(typed).map(|it| it.split(' ').next().unwrap_or(it)) {
            Some(_) if before.trim_start() == ":" => plain(commands::names(self.is_stopped)),
            Some("load" | "save" | "save!") => {
                return FilenameCompleter::new().complete_path(line, at);
            }
            Some("lang") => plain(Language::ALL.map(Language::extension)),
            Some("help") if !before.ends_with('.') => plain(self.reference.topics()),
            Some("show" | "play") => self.offers(&format!(
                "shot({}",
                before.trim_start().split_once(' ').unwrap_or_default().1
            )),
            _ if before.len() == typed.len()
                && typed.rsplit('\n').next().is_some_and(|it| it.trim().is_empty())
                && typed.contains('\n') =>
            {
                return Ok((
                    at,
                    vec![Pair { display: String::new(), replacement: "  ".to_owned() }],
                ));
            }
            _ => self.offers(before),
        };
        let word = &typed[before.len()..];
        let fits = |(name, _): &Offer| {
            name.starts_with(word) && (word.starts_with('_') || !name.starts_with('_'))
        };
        let mut offers: Vec<_> = offers.into_iter().filter(fits).collect();
        offers.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(a.1)));
        offers.dedup_by(|a, b| a.0 == b.0);
        let pair =
            |(name, after): Offer| Pair { replacement: format!("{name}{after}"), display: name };
        Ok((before.len(), offers.into_iter().map(pair).collect()))
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn plain(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<Offer> {
    names.into_iter().map(|name| (name.into(), "")).collect()
}

impl Editing {
    /// All that could follow this code.
    fn offers(&self, before: &str) -> Vec<Offer> {
        let in_string = (self.language.tints(&format!("{before}x")).pop())
            .is_some_and(|(bytes, tint)| tint == Tint::Text && bytes.end > before.len());
        let call = self.language.open_call(before);
        let function = call.as_ref().and_then(|call| self.reference.callee(call));
        let forms = function.into_iter().flat_map(|function| &function.forms);
        let types =
            forms.filter_map(|form| Some(&form.parameters.get(call.as_ref()?.argument)?.ty));
        let (in_table, last) = (call.as_ref().is_some_and(|it| it.in_table), before.trim_end());
        let fields: Vec<_> = types.clone().flat_map(|ty| self.reference.fields(ty)).collect();

        if in_string && in_table {
            let key = last.trim_end_matches(['"', '\'', '=', ':', ' ']);
            let key = &key[key.trim_end_matches(is_word_letter).len()..];
            let field = fields.iter().filter(|(name, _)| *name == key);
            plain(field.flat_map(|(_, ty)| self.reference.words(ty)))
        } else if in_string && function.is_some_and(|function| function.name == "scene") {
            plain(self.prompt.session().scene_names())
        } else if in_string {
            plain(types.flat_map(|ty| self.reference.words(ty)))
        } else if in_table && !fields.is_empty() && last.ends_with(['{', ',']) {
            let after = if self.language == Language::Lua { " = " } else { ": " };
            fields.into_iter().map(|(name, _)| (name.to_owned(), after)).collect()
        } else {
            self.members(before).unwrap_or_else(|| self.names())
        }
    }

    fn names(&self) -> Vec<Offer> {
        let keywords = if self.language == Language::Lua { LUA_WORDS } else { RHAI_WORDS };
        let mut names = plain(keywords.split(' '));
        names.extend(plain(self.prompt.names(self.language, None)));
        names.extend(plain(self.prompt.session().runtime().global_names()));
        let functions = self.reference.functions.iter().filter(|it| it.place == Place::Global);
        names.extend(functions.map(|function| (function.name.to_owned(), function.opening())));
        names.extend(self.reference.properties.iter().map(|it| (it.owner.to_owned(), ".")));
        names
    }

    /// The members of what stands before a dot or colon, if the code ends with one.
    fn members(&self, before: &str) -> Option<Vec<Offer>> {
        let signs: &[_] = if self.language == Language::Lua { &[".", ":"] } else { &[".", "::"] };
        let owner = signs
            .iter()
            .find_map(|sign| before.strip_suffix(sign))
            .filter(|it| !it.ends_with('.'))?;
        let path = &owner[owner.trim_end_matches(|it| is_word_letter(it) || it == '.').len()..];
        let mut path = path.split('.');
        let first = path.next().unwrap_or_default();
        if before.ends_with("::") {
            return Some(
                self.prompt
                    .names(self.language, Some(first))
                    .into_iter()
                    .map(|it| (it, "("))
                    .collect(),
            );
        }
        let properties = || self.reference.properties.iter().filter(|it| it.owner == first);
        if properties().next().is_some() {
            let Some(name) = path.next() else {
                return Some(plain(properties().map(|it| it.name)));
            };
            let fields = properties()
                .filter(|it| it.name == name)
                .flat_map(|it| self.reference.fields(&it.ty));
            return Some(plain(fields.map(|(name, _)| name)));
        }
        let step = |value: Value, key: &str| match value {
            Value::Map(mut entries) => entries.remove(&key.into()).unwrap_or_default(),
            _ => Value::Nil,
        };
        Some(match path.fold(self.prompt.peek(self.language, first), step) {
            Value::Map(entries) => entries
                .into_iter()
                .filter_map(|(key, value)| match key {
                    Key::Str(name) if is_identifier(&name) => {
                        Some((name, if value.handle_kind() == "function" { "(" } else { "" }))
                    }
                    _ => None,
                })
                .collect(),
            Value::Nil => self.members_of_result(owner),
            other => self.members_of_kind(other.handle_kind()),
        })
    }

    /// What follows a call such as `shot():`.
    fn members_of_result(&self, call: &str) -> Vec<Offer> {
        let open = call.strip_suffix([')', '}']).and_then(|open| self.language.open_call(open));
        let forms =
            open.and_then(|call| self.reference.callee(&call)).into_iter().flat_map(|it| &it.forms);
        let members = |ty: &Type| match ty {
            Type::Handle(kind) => self.members_of_kind(kind),
            other => plain(self.reference.fields(other).into_iter().map(|(name, _)| name)),
        };
        forms.flat_map(|form| members(&form.returns)).collect()
    }

    fn members_of_kind(&self, kind: &str) -> Vec<Offer> {
        self.reference.members(kind).map(|it| (it.name.to_owned(), it.opening())).collect()
    }
}
