//! Rhai at a prompt: variables, functions and imports last from one entry to the next.

use rhai::{
    Caches, Dynamic, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, LexError,
    ParseErrorType, Position, Scope, StmtBlock,
};
use tickwright_core::Value;
use tickwright_core::registry::Constant;
use tickwright_core::value::is_identifier;

use super::api::Owner;
use super::vars::Vars;
use super::{RhaiVm, convert};
use crate::syntax::Chunk;
use crate::{Outcome, Session};

/// A list or map with more in it than this is copied only before a statement that checks something.
const LARGE: usize = 1000;

/// What an entry sees besides the API.
pub(crate) struct Locals {
    scope: Scope<'static>,
    /// Has the functions and imports.
    state: GlobalRuntimeState,
}

/// The variables of a running function, as they were at the start of its current statement.
pub(super) struct Noted {
    /// How many entries into script code it is inside, and the engine's call depth there.
    depth: (usize, usize),
    variables: Vec<(String, Dynamic)>,
    state: GlobalRuntimeState,
    /// What was assigned at a prompt, for the function to take at its next statement.
    assigned: Vec<(String, Dynamic)>,
}

impl Locals {
    pub fn names(&self) -> Vec<String> {
        self.scope.iter_raw().map(|(name, ..)| name.to_owned()).collect()
    }

    /// The script functions, or with a module's name that module's.
    pub fn functions(&self, module: Option<&str>) -> Vec<String> {
        let imported = self.state.iter_imports().filter(|(name, _)| Some(*name) == module);
        let own = self.state.lib.iter().map(|lib| &**lib).filter(|_| module.is_none());
        let functions = imported.map(|(_, module)| module).chain(own);
        let names = functions.flat_map(|it| it.iter_script_fn_info()).map(|info| info.2.to_owned());
        names.filter(|name| is_identifier(name)).collect()
    }
}

impl RhaiVm {
    /// Notes a function's variables. Under `--debug`, the rewrite has each statement start with this.
    pub(super) fn note_scope(&self, session: &Session, context: &mut EvalContext, in_full: bool) {
        let depth = (session.watch.whereabouts().activations.len(), context.call_level());
        let mut noted = self.noted.borrow_mut();
        noted.retain(|other| other.depth <= depth);
        for (name, value) in
            noted.pop_if(|it| it.depth == depth).into_iter().flat_map(|it| it.assigned)
        {
            if let Some(variable) = context.scope_mut().get_mut(&name) {
                *variable = value;
            }
        }
        let copy = |(name, _, value): (&str, bool, &Dynamic)| {
            let is_kept = in_full || value.is_shared() || fits(value, &mut { LARGE });
            let value = if is_kept { value.clone() } else { "<too large to keep>".into() };
            (name.to_owned(), value)
        };
        let variables = context.scope().iter_raw().map(copy).collect();
        let state = context.global_runtime_state().clone();
        noted.push(Noted { depth, variables, state, assigned: Vec::new() });
    }

    /// Forgets the variables of functions that have returned to a caller of this level.
    pub(super) fn forget_scopes(&self, session: &Session, level: usize) {
        let mut noted = self.noted.borrow_mut();
        if !noted.is_empty() {
            let depth = (session.watch.whereabouts().activations.len(), level);
            noted.retain(|other| other.depth < depth);
        }
    }

    /// The variables of the Rhai code that is running, if any is.
    pub fn locals(&self, session: &Session, has_failed: bool) -> Locals {
        // An error has unwound the calls by now, and what was noted last is where it arose.
        let caller = self.calls.borrow().last().filter(|_| !has_failed).map(|site| site.level);
        self.forget_scopes(session, caller.unwrap_or(usize::MAX));
        let noted = self.noted.borrow();
        let (mut scope, constants) = (Scope::new(), &session.runtime().host().constants);
        for (name, value) in noted.iter().flat_map(|it| &it.variables) {
            // A closure's scope also has the API names that it mentions.
            let is_constant = |it: &Constant| {
                it.name == *name && it.value == convert::glimpse(session, value.clone())
            };
            let is_api =
                || value.is::<Owner>() || value.is::<Vars>() || constants.iter().any(is_constant);
            if !name.starts_with("__") && !value.is_locked() && !is_api() {
                scope.push_dynamic(name.as_str(), value.clone());
            }
        }
        let fresh = || self.engine.new_global_runtime_state();
        let mut state = noted.last().map_or_else(fresh, |it| it.state.clone());
        // Rhai keeps constants for `global::` only once there is a function that could ask.
        let mut placeholder = rhai::Module::new();
        placeholder.set_var("prompt", ());
        state.lib.insert(0, placeholder.into());
        (state.scope_level, state.always_search_scope) = (0, true);
        Locals { scope, state }
    }

    /// Hands the variables that were changed at a prompt to the functions that they came from.
    pub fn assign_locals(&self, locals: &Locals) {
        let mut seen = Vec::new();
        for noted in self.noted.borrow_mut().iter_mut().rev() {
            for (name, old) in noted.variables.iter().rev().filter(|(_, old)| !old.is_shared()) {
                let new = locals.scope.get(name).filter(|_| !seen.contains(name));
                seen.push(name.clone());
                if let Some(new) = new.filter(|new| format!("{new:?}") != format!("{old:?}")) {
                    noted.assigned.push((name.clone(), new.flatten_clone()));
                }
            }
        }
    }

    pub fn peek(&self, session: &Session, locals: &Locals, name: &str) -> Value {
        convert::glimpse(session, locals.scope.get(name).cloned().unwrap_or_default())
    }

    /// Runs an entry. What it declares is added to `locals`.
    pub fn run_entry(
        &self,
        session: &Session,
        chunk: Chunk,
        locals: &mut Locals,
    ) -> Outcome<Value> {
        let ast = self.compile(session, chunk)?;
        let Locals { scope, state } = locals;
        if ast.has_functions() {
            state.lib.push(ast.shared_lib().clone());
        }
        let statements = ast.statements().iter().cloned();
        let block = Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into());
        let result = self.enter(session, || {
            EvalContext::new(&self.engine, state, &mut Caches::new(), scope, None)
                .eval_expression_tree_raw(&(&block).into(), false)
                .or_else(|error| match *error {
                    EvalAltResult::Return(value, _) => Ok(value),
                    _ => Err(error),
                })
        })?;
        Ok(convert::glimpse(session, result))
    }

    /// Whether more lines could make this code right.
    pub fn is_unfinished(&self, code: &str) -> bool {
        // Rhai puts an early end at the last token, so one more is added that is always wrong.
        let Err(spoiled) = self.engine.compile(format!("{code}\n@")) else {
            // It is inside a comment.
            return true;
        };
        let Err(error) = self.engine.compile(format!("{code}\n")) else { return false };
        match error.err_type() {
            // Only these two kinds of string may hold a line end.
            ParseErrorType::BadInput(LexError::UnterminatedString) => {
                ["`", "\"#", "\"##"].iter().any(|end| {
                    let closed = self.engine.compile(format!("{code}\n{end}\n"));
                    closed.err().is_none_or(|again| again.err_type() != error.err_type())
                })
            }
            _ => spoiled.position().line() > Some(code.split('\n').count()),
        }
    }
}

/// Whether a value has at most `room` items in it, at any depth.
fn fits(value: &Dynamic, room: &mut usize) -> bool {
    let mut take = |count| room.checked_sub(count).map(|left| *room = left).is_some();
    if value.is_shared() {
        true
    } else if let Ok(items) = value.as_array_ref() {
        take(items.len()) && items.iter().all(|item| fits(item, room))
    } else if let Ok(entries) = value.as_map_ref() {
        take(entries.len()) && entries.values().all(|entry| fits(entry, room))
    } else {
        true
    }
}
