//! The API as a Rhai module, built once for a process.

use std::any::TypeId;
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{
    Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Module, NativeCallContext, RhaiFunc,
};
use smallvec::SmallVec;
use tickwright_core::Value;

use super::convert::{self, Held, give};
use super::frames::Site;
use super::vars::{self, Vars};
use super::{Answer, Link};
use crate::syntax::Kind;
use crate::{Outcome, Place, Runtime, Session, Stop};

/// Rhai picks a function by its number of arguments. Each is registered for all of these, so that
/// a wrong count gets the same error as in Lua.
const MOST_ARGUMENTS: usize = 9;

/// What `world` in `world.money` is.
#[derive(Clone)]
pub(super) struct Owner(pub &'static str);

pub(super) type Arguments<'a, 'b> = &'a mut [&'b mut Dynamic];

/// The names under which Rhai looks for indexers.
pub(super) const GET: &str = "index$get$";
pub(super) const SET: &str = "index$set$";

pub(super) const ANY: fn() -> TypeId = TypeId::of::<Dynamic>;
pub(super) const TEXT: fn() -> TypeId = TypeId::of::<ImmutableString>;

/// The standard library, then the API, which takes precedence.
pub(super) fn modules(runtime: &Runtime) -> [Rc<Module>; 2] {
    let mut api = Builder(Module::new());
    for (number, entry) in runtime.entries.iter().enumerate() {
        match entry.place {
            Place::Global => (0..=MOST_ARGUMENTS)
                .for_each(|count| api.function(entry.name, &vec![ANY(); count], number)),
            Place::Method(_) => (0..MOST_ARGUMENTS).for_each(|count| {
                api.function(
                    entry.name,
                    &[vec![TypeId::of::<Held>()], vec![ANY(); count]].concat(),
                    number,
                );
            }),
            Place::Field(_) => {}
        }
    }
    for constant in &runtime.host().constants {
        api.0.set_var(constant.name.as_str(), give(constant.value.clone()));
    }
    for owner in runtime.host().owners() {
        api.0.set_var(owner, Owner(owner));
    }
    api.0.set_var("vars", Vars);
    api.0
        .set_custom_type::<Held>("handle")
        .set_custom_type::<Owner>("properties")
        .set_custom_type::<Vars>("vars");
    api.objects();
    api.properties();
    vars::register(&mut api);
    api.rewrite_functions();
    api.exact_comparisons();
    for count in [0, 1] {
        api.native("exit", &vec![ANY(); count], |session, _, _| Err(session.refuse_exit()));
    }
    api.0.build_index();
    [StandardPackage::new().as_shared_module(), Rc::new(api.0)]
}

fn session_of(context: &NativeCallContext<'_>) -> Answer<Rc<Session>> {
    let link = context.tag().and_then(|tag| tag.read_lock::<Link>());
    link.and_then(|link| link.0.upgrade()).ok_or_else(|| "the suite is over".into())
}

/// The error that carries a stop through Rhai. `try` does not catch a termination.
pub(super) fn throw(session: &Session, stop: Stop, position: rhai::Position) -> Box<EvalAltResult> {
    let wrap = if matches!(stop, Stop::Error(_)) {
        EvalAltResult::ErrorRuntime
    } else {
        EvalAltResult::ErrorTerminated
    };
    Box::new(wrap(session.raise(stop).into(), position))
}

pub(super) fn name_of(arguments: Arguments<'_, '_>) -> ImmutableString {
    arguments[1].clone().into_immutable_string().unwrap_or_default()
}

pub(super) struct Builder(Module);

impl Builder {
    /// Registers a function as it is. The first argument is lent, not copied.
    fn raw(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&Session, &NativeCallContext<'_>, Arguments<'_, '_>) -> Answer + 'static,
    ) {
        let func =
            Rc::new(move |context: Option<NativeCallContext<'_>>, arguments: Arguments<'_, '_>| {
                let context = context.expect("the function is registered as having a context");
                body(&*session_of(&context)?, &context, arguments)
            });
        // "Pure" lets a setter be used on a module's variable, which Rhai takes for a constant.
        let function = match name {
            SET => RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true },
            _ => RhaiFunc::Pure { func, has_context: true, is_pure: true, is_volatile: true },
        };
        FuncRegistration::new(name).in_global_namespace().set_into_module_raw(
            &mut self.0,
            types,
            function,
        );
    }

    /// Registers a function whose call is a frame, and whose errors are the session's.
    pub fn framed(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&Session, &NativeCallContext<'_>, Arguments<'_, '_>) -> Outcome<Dynamic> + 'static,
    ) {
        self.raw(name, types, move |session, context, arguments| {
            let (calls, position) = (&session.rhai().calls, context.call_position());
            let depth = calls.borrow().len();
            calls.borrow_mut().push(Site { position, token: None, level: context.call_level() });
            session.watch.pass_rhai_position(position);
            let outcome =
                body(session, context, arguments).map_err(|stop| session.place_at_call(stop));
            calls.borrow_mut().truncate(depth);
            outcome.map_err(|stop| throw(session, stop, position))
        });
    }

    /// The same, for a function that gives one of the runtime's values.
    pub fn native(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&Session, &NativeCallContext<'_>, Arguments<'_, '_>) -> Outcome<Value> + 'static,
    ) {
        self.framed(name, types, move |session, context, given| {
            body(session, context, given).map(give)
        });
    }

    fn function(&mut self, name: &str, types: &[TypeId], entry: usize) {
        self.native(name, types, move |session, context, arguments| {
            let mut values: SmallVec<[Value; 6]> = SmallVec::new();
            for (index, argument) in arguments.iter().enumerate() {
                let refuse = |error| session.refuse_argument(entry, arguments.len(), error, index);
                values.push(convert::read(session, argument, Some(context), 0).map_err(refuse)?);
            }
            session.dispatch(entry, &mut values)
        });
    }

    fn objects(&mut self) {
        let held = TypeId::of::<Held>();
        // Rhai falls back on the indexer for a property that has no getter.
        self.native(GET, &[held, TEXT()], |session, _, arguments| {
            let (object, name) =
                (convert::read(session, arguments[0], None, 0)?, name_of(arguments));
            let kind = object.handle_kind();
            match session
                .runtime()
                .members(kind)
                .find(|(_, it)| it.name == name && it.place == Place::Field(kind))
            {
                Some((entry, _)) => session.dispatch(entry, &mut [object]),
                None => {
                    Err(session.place_at_name(session.runtime().unknown_member(kind, &name), &name))
                }
            }
        });
        for (operator, wanted) in [("==", true), ("!=", false)] {
            self.native(operator, &[held, held], move |session, _, pair| {
                let [a, b] = [0, 1].map(|side| convert::read(session, pair[side], None, 0));
                Ok(((a? == b?) == wanted).into())
            });
        }
        for ty in [held, TypeId::of::<Owner>(), TypeId::of::<Vars>()] {
            for name in ["to_string", "to_debug", "print", "debug"] {
                self.native(name, &[ty], |session, _, value| {
                    Ok(convert::read(session, value[0], None, 0)?.to_text().into())
                });
            }
        }
    }

    fn properties(&mut self) {
        let owner = TypeId::of::<Owner>();
        let owner_of = |arguments: Arguments<'_, '_>| {
            arguments[0].read_lock::<Owner>().map_or("", |owner| owner.0)
        };
        self.native(GET, &[owner, TEXT()], move |session, _, arguments| {
            session.get_property(owner_of(arguments), &name_of(arguments))
        });
        self.native(SET, &[owner, TEXT(), ANY()], move |session, _, arguments| {
            let (owner, name) = (owner_of(arguments), name_of(arguments));
            let value = convert::read(session, arguments[2], None, 0)?;
            let is_table = matches!(value, Value::List(_) | Value::Map(_));
            // After `bot.bag.ore = 5`, and even `bot.bag.len()`, Rhai hands the table back.
            match is_table.then(|| reaches_inside(session, &name)).flatten() {
                None => session.set_property(owner, &name, value).map(Value::from),
                Some(false) if session.get_property(owner, &name)? == value => Ok(Value::Nil),
                Some(_) => Err(session.refuse_copy_write(owner, &name)),
            }
        });
    }

    /// The functions that the rewrite inserts.
    fn rewrite_functions(&mut self) {
        let number = TypeId::of::<i64>();
        self.raw("__probe", &[number, ANY()], |session, _, arguments| {
            let value = arguments[1].take();
            session
                .rhai()
                .slots
                .borrow_mut()
                .insert(arguments[0].as_int().unwrap_or(0), value.clone());
            Ok(value)
        });
        self.raw("__enter", &[number], |session, context, token| {
            let (calls, position) = (&session.rhai().calls, context.call_position());
            let token = token[0].as_int().ok().map(|token| token as usize);
            calls.borrow_mut().push(Site { position, token, level: context.call_level() });
            session.check_stopped().map_err(|stop| throw(session, stop, position))?;
            Ok(Dynamic::from_int(calls.borrow().len() as i64 - 1))
        });
        self.raw("__leave", &[number, ANY()], |session, context, arguments| {
            session.rhai().forget_scopes(session, context.call_level());
            session.rhai().calls.borrow_mut().truncate(arguments[0].as_int().unwrap_or(0) as usize);
            Ok(arguments[1].take())
        });
        self.raw("__loop", &[], |session, context, _| {
            // With no column, the position stands for the whole line.
            let line = context.call_position().line().unwrap_or(1);
            let position = rhai::Position::new(line as u16, 0);
            session.watch.pass_rhai_position(position);
            if session.watch.is_interrupted() {
                let site = Site { position, token: None, level: context.call_level() };
                session.rhai().calls.borrow_mut().push(site);
                session.check_stopped().map_err(|stop| throw(session, stop, position))?;
            }
            Ok(Dynamic::UNIT)
        });
    }

    /// Rhai's own comparisons of floats allow a margin, within which a check would pass wrongly.
    fn exact_comparisons(&mut self) {
        type Compare = fn(&f64, &f64) -> bool;
        let comparisons: [(&str, Compare); 6] = [
            ("==", f64::eq),
            ("!=", f64::ne),
            ("<", f64::lt),
            ("<=", f64::le),
            (">", f64::gt),
            (">=", f64::ge),
        ];
        for (sign, holds) in comparisons {
            self.0.set_native_fn(sign, move |a: f64, b: f64| Ok(holds(&a, &b)));
            self.0.set_native_fn(sign, move |a: f64, b: i64| Ok(holds(&a, &(b as f64))));
            self.0.set_native_fn(sign, move |a: i64, b: f64| Ok(holds(&(a as f64), &b)));
        }
    }
}

/// If the running code goes on past the property's name, whether it assigns to what it reaches.
fn reaches_inside(session: &Session, name: &str) -> Option<bool> {
    let trace = session.trace();
    let frame = trace.innermost()?;
    let (chunk, tokens) = (&frame.chunk, &frame.chunk.tokens);
    let from = tokens.starting_within(frame.bytes.clone()).start;
    let name = chunk.find_name(name, from..tokens.len().min(from + 3)).next()?;
    let is_step =
        |&at: &usize| matches!(tokens.kind(at), Kind::Dot | Kind::Name) || chunk.text(at) == "[";
    let end =
        tokens.outermost(name + 1..tokens.len()).find(|at| !is_step(at)).unwrap_or(tokens.len());
    (end > name + 1).then(|| chunk.text(end) == "=")
}
