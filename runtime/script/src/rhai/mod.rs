//! The Rhai adapter: the API as native functions of an engine with Rhai's standard library.

mod api;
mod convert;
mod errors;
mod frames;
mod modules;
mod prompt;
mod vars;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

pub(crate) use frames::{frame_at, pack_position, unpack_position};
pub(crate) use prompt::Locals;
use rhai::{
    AST, Dynamic, Engine, EvalAltResult, FnPtr, NativeCallContext, OptimizationLevel, Scope,
};
use rustc_hash::FxHashMap;
use tickwright_core::Value;
pub(crate) use vars::read_vars;

use crate::session::{Activation, Module};
use crate::syntax::{Chunk, Role};
use crate::{Language, Outcome, Session};

/// Rhai's own defaults differ between debug and release builds, and ordinary helpers exceed them.
const CALL_DEPTH: usize = 256;
const EXPRESSION_DEPTH: usize = 256;
/// An interrupted script normally stops at its next loop or call, whose place is known. Code that
/// was not rewritten is stopped by the engine, after this many more operations.
const GRACE_OPERATIONS: u32 = 10_000;

type Answer<T = Dynamic> = Result<T, Box<EvalAltResult>>;

pub(crate) struct RhaiVm {
    engine: Engine,
    /// The calls that are being made, outermost first.
    calls: RefCell<Vec<frames::Site>>,
    slots: RefCell<FxHashMap<i64, Dynamic>>,
    /// The variables and functions that scripts from the command line leave for the next.
    top_level: RefCell<(Scope<'static>, AST)>,
    /// Under `--debug`, the variables of the running functions, outermost first.
    noted: RefCell<Vec<prompt::Noted>>,
    /// None while a module is being loaded.
    modules: RefCell<FxHashMap<Module, Option<Rc<rhai::Module>>>>,
}

/// A function, with what is needed to call it after the call that it was passed to has returned.
pub(crate) struct Closure {
    function: FnPtr,
    state: rhai::GlobalRuntimeState,
}

impl Closure {
    pub fn is_same_function(&self, other: &Self) -> bool {
        self.function.fn_name() == other.function.fn_name() && !self.function.is_curried()
    }
}

/// The engine's tag, by which functions that all sessions share find the one they serve.
#[derive(Clone)]
struct Link(Weak<Session>);

impl RhaiVm {
    pub fn new(session: &Session) -> Rc<Self> {
        let mut engine = Engine::new_raw();
        let [standard, api] =
            session.runtime().rhai_modules.get_or_init(|| api::modules(session.runtime())).clone();
        engine.register_global_module(standard).register_global_module(Rc::clone(&api));
        engine
            .set_default_tag(Dynamic::from(Link(session.this.clone())))
            .set_module_resolver(modules::Resolver(session.this.clone()))
            .set_max_call_levels(CALL_DEPTH)
            .set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH)
            .set_max_strings_interned(256)
            // The fast operators cannot be replaced, and they take 1e-20 for equal to 0.0.
            .set_fast_operators(false)
            .set_fail_on_invalid_map_property(true)
            // The optimiser would fold a missing key of a constant map to `()`.
            .set_optimization_level(OptimizationLevel::None);

        let print = |session: Weak<Session>| {
            move |text: &str| {
                session.upgrade().map_or((), |session| session.print(format!("{text}\n")))
            }
        };
        let debug = print(session.this.clone());
        engine.on_print(print(session.this.clone())).on_debug(move |text, _, _| debug(text));

        // A closure captures every name that it does not declare, and looks only in the scope.
        let link = session.this.clone();
        engine.on_var(move |name, index, mut context| {
            if let Some(size) = name.strip_prefix("__scope")
                && let Some(session) = link.upgrade()
            {
                session.rhai().note_scope(&session, &mut context, size.is_empty());
                return Ok(Some(Dynamic::UNIT));
            }
            let is_free = index == 0 && !context.scope().contains(name);
            Ok(is_free.then(|| api.get_var(name)).flatten())
        });

        let (watch, overrun) = (session.watch(), Cell::new(0));
        engine.on_progress(move |_| {
            overrun.set(if watch.is_interrupted() { overrun.get() + 1 } else { 0 });
            (overrun.get() > GRACE_OPERATIONS).then_some(Dynamic::UNIT)
        });
        Rc::new(Self {
            engine,
            calls: RefCell::default(),
            slots: RefCell::default(),
            top_level: RefCell::default(),
            noted: RefCell::default(),
            modules: RefCell::default(),
        })
    }

    /// Runs a chunk and gives its value.
    pub fn evaluate(&self, session: &Session, chunk: Chunk) -> Outcome<Value> {
        let role = chunk.role;
        let ast = self.compile(session, chunk)?;
        if matches!(role, Role::Run | Role::Scene) {
            let result = self.enter(session, || self.engine.eval_ast(&ast))?;
            return Ok(convert::take(session, result, None)?);
        }
        let (mut scope, functions) = self.top_level.take();
        let mut ast = if functions.has_functions() { functions.merge(&ast) } else { ast };
        let result = self.enter(session, || self.engine.eval_ast_with_scope(&mut scope, &ast));
        ast.clear_statements();
        self.top_level.replace((scope, ast));
        Ok(convert::glimpse(session, result?))
    }

    pub fn call(&self, session: &Session, closure: &Closure, keep_value: bool) -> Outcome<Value> {
        let Closure { function, state } = closure;
        let context = NativeCallContext::new_with_all_fields(
            &self.engine,
            "",
            None,
            state,
            rhai::Position::NONE,
        );
        let result = self.enter(session, || function.call_raw(&context, None, []))?;
        Ok(if keep_value { convert::take(session, result, None)? } else { Value::Nil })
    }

    pub fn require(&self, session: &Session, name: &str) -> Outcome<()> {
        self.enter(session, || self.import(session, name, rhai::Position::NONE)).map(drop)
    }

    fn enter<T>(&self, session: &Session, run: impl FnOnce() -> Answer<T>) -> Outcome<T> {
        let start = self.calls.borrow().len();
        let depth = session.watch.enter(Activation::Rhai(start));
        let outcome = run().map_err(|error| self.diagnose(session, *error, start));
        if outcome.is_err() {
            session.note_wreck(Language::Rhai);
        }
        self.forget_scopes(session, 0);
        session.watch.leave(depth);
        self.calls.borrow_mut().truncate(start);
        session.check_stopped()?;
        outcome
    }

    /// Compiles a chunk, rewritten if that works, on lines that no other chunk has.
    fn compile(&self, session: &Session, mut chunk: Chunk) -> Outcome<AST> {
        let whereabouts = session.watch.whereabouts();
        let last = whereabouts.chunks.iter().rfind(|other| other.language == Language::Rhai);
        chunk.lines_before =
            last.map_or(0, |last| last.lines_before + last.source.line_of(usize::MAX));
        drop(whereabouts);
        chunk.notes_scopes = session.is_debugged();
        let padding = "\n".repeat(chunk.lines_before.min(u16::MAX.into()));
        let compile = |code: &str| self.engine.compile(format!("{padding}{code}"));

        if let Some((code, rewrite)) =
            chunk.rewritten(|name| session.runtime().function(name).is_some())
            && let Ok(ast) = compile(&code)
        {
            chunk.rewrite = rewrite;
            session.keep(chunk);
            return Ok(ast);
        }
        let chunk = session.keep(chunk);
        compile(&chunk.plain_code()).map_err(|error| errors::syntax_error(session, &chunk, &error))
    }

    /// The value that a probe noted last.
    pub fn probed(&self, session: &Session, slot: i64) -> Value {
        let noted = self.slots.borrow().get(&slot).cloned();
        convert::glimpse(session, noted.unwrap_or_default())
    }
}
