//! Which names both languages can use.

use std::collections::BTreeSet;

use crate::Diagnostic;
use crate::value::is_identifier;

const LUA_KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil \
    not or repeat return then true until while";

const RHAI_KEYWORDS: &str = "as async await break call case catch const continue curry debug \
    default do else eval exit export false fn Fn for go goto if import in is is_def_fn \
    is_def_var is_shared let loop match module new nil null package print private protected \
    public return shared spawn static super switch sync this thread throw true try type_of \
    until use var void while with yield";

/// Globals that are no keywords, but that scripts count on.
const STANDARD_NAMES: &str = "_ENV _G _VERSION assert collectgarbage coroutine dofile error \
    getmetatable global io ipairs load loadfile math next os pairs pcall rawequal rawget rawlen \
    rawset require select setmetatable string table tonumber tostring type utf8 warn xpcall";

/// Refuses global names that repeat, or that Lua or Rhai keeps for itself.
pub fn check_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<(), Diagnostic> {
    check(names, &[("Lua", LUA_KEYWORDS), ("Rhai", RHAI_KEYWORDS), ("Lua or Rhai", STANDARD_NAMES)])
}

/// The same for names that follow a dot or are keys in a table.
pub(super) fn check_member_names<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), Diagnostic> {
    check(names, &[("Lua", LUA_KEYWORDS), ("Rhai", RHAI_KEYWORDS)])
}

/// The same for names that scripts write in quotes.
pub(super) fn check_distinct<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> Result<(), Diagnostic> {
    check(names, &[])
}

fn check<'a>(
    names: impl IntoIterator<Item = &'a str>,
    reserved: &[(&str, &str)],
) -> Result<(), Diagnostic> {
    let fault = |name: &str, why: &str| {
        Err(Diagnostic::new(format_args!("cannot register `{name}`: {why}")))
    };
    let mut seen = BTreeSet::new();
    for name in names {
        if !is_identifier(name) || !name.trim_start_matches('_').starts_with(char::is_alphabetic) {
            return fault(name, "a name is letters, digits and `_`, and starts with a letter");
        }
        if !seen.insert(name) {
            return fault(name, "the name is taken");
        }
    }
    for (language, words) in reserved {
        if let Some(word) = words.split(' ').find(|word| seen.contains(word)) {
            return fault(word, &format!("{language} reserves that word"));
        }
    }
    Ok(())
}
