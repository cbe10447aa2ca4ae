//! Running other code against the same world.

use super::{Data, Vocabulary};
use crate::{Language, Session};

pub(super) fn declare(words: &mut Vocabulary) {
    words.add(
        "run(code, lang?)",
        "Evaluates an expression or statements against the live world and returns the value. \
         The code is in the caller's language unless `lang` says otherwise, and sees only the \
         API and `vars`.",
        |session: &Session, code: String, language: Option<Data<Language>>| {
            session.run_nested(code, language.map(|Data(language)| language))
        },
    );
    words.add(
        "scene(name)",
        "Runs `scenes/<name>.lua` or `.rhai`, from either language, and returns its value.",
        |session: &Session, name: String| session.run_scene(&name),
    );
    words.add(
        "breakpoint()",
        "Under `--debug`, stops here and opens the REPL with the script's variables in reach. \
         Without it, this is an error.",
        |session: &Session| session.breakpoint(),
    );
}
