//! How a host declares what scripts see.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::callable::{argument, downcast, downcast_mut};
use super::{
    Body, Callable, Constant, EntityKind, Function, Named, Property, Registry, Returned,
    ShotOption, Signature,
};
use crate::value::Type;
use crate::{Diagnostic, Entity, Handle, Simulation, Value};

/// What [`Simulation::register`] declares things to. A faulty declaration, such as a repeated or
/// reserved name, stops the host at start-up with a message that names it.
///
/// ```
/// # use tickwright_core::*;
/// # #[derive(Default)]
/// # struct Tank { litres: u32 }
/// # impl Simulation for Tank {
/// # type Options = ();
/// # fn new(_: &Setup, _: ()) -> Result<Self> { Ok(Tank::default()) }
/// # fn tick(&mut self) {}
/// # fn step(&self) -> std::time::Duration { std::time::Duration::from_millis(20) }
/// # fn state<'a>(&'a self, _: &mut State<'a>) {}
/// fn register(api: &mut Api<Tank>) {
///     api.constant("CAPACITY", "What a tank holds, in litres.", 100);
///     api.function("full_tank()", "Starts again with a full tank.", |_: &Setup| -> Result<Tank> {
///         Ok(Tank { litres: 100 })
///     });
///     api.function("drain(litres?)", "Lets water out.", |tank: &mut Tank, litres: Option<u32>| {
///         let left = tank.litres.checked_sub(litres.unwrap_or(tank.litres));
///         tank.litres = left.ok_or(Diagnostic::new("there is not that much").blame("litres"))?;
///         Ok::<_, Diagnostic>(tank.litres)
///     });
///     api.property("tank.litres", "The water inside.", |tank| tank.litres)
///         .setter(|tank, litres: u32| tank.litres = litres);
/// }
/// # }
/// # assert_eq!(Registry::of::<Tank>().unwrap().functions.len(), 2);
/// ```
pub struct Api<S> {
    registry: Registry,
    fault: Option<Diagnostic>,
    host: PhantomData<fn(S)>,
}

/// A function just declared, to which more forms can be added.
pub struct FunctionBuilder<'a, S>(&'a mut Api<S>);

/// A property just declared, read-only so far.
pub struct PropertyBuilder<'a, S>(&'a mut Property, PhantomData<fn(S)>);

impl<S: Simulation> Api<S> {
    pub(super) fn new(registry: Registry) -> Self {
        Self { registry, fault: None, host: PhantomData }
    }

    pub(super) fn finish(self) -> Result<Registry, Diagnostic> {
        self.fault.map_or(Ok(self.registry), Err)
    }

    fn accept<T>(&mut self, declaration: Result<T, Diagnostic>) -> Option<T> {
        declaration.map_err(|fault| self.fault.get_or_insert(fault)).ok()
    }

    fn form<F: Callable<S, M>, M>(
        &mut self,
        text: &'static str,
        f: F,
    ) -> Option<(Signature, Body)> {
        Some((self.accept(Signature::parse(text, F::PARAMETERS, F::returns))?, f.into_body()))
    }

    /// Declares a function as `"name(parameter, optional?)"`; see [`Callable`] for the closure.
    /// An optional parameter is an `Option`. A function called `dump` replaces the default one.
    pub fn function<M>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        function: impl Callable<S, M>,
    ) -> FunctionBuilder<'_, S> {
        if let Some(form) = self.form(signature, function) {
            self.registry.functions.push(Function { name: form.0.name, doc, forms: vec![form] });
        }
        FunctionBuilder(self)
    }

    /// Declares a constant.
    pub fn constant(&mut self, name: impl Into<String>, doc: &'static str, value: impl Serialize) {
        if let Some(value) = self.accept(Value::of(&value)) {
            self.registry.constants.push(Constant { name: name.into(), doc, value });
        }
    }

    /// Declares a property as `"owner.name"`.
    pub fn property<R: Returned<M>, M>(
        &mut self,
        path: &'static str,
        doc: &'static str,
        get: impl Fn(&S) -> R + 'static,
    ) -> PropertyBuilder<'_, S> {
        let fault = || Diagnostic::new(format!("cannot register `{path}`: write `owner.name`"));
        let (owner, name) = self.accept(path.split_once('.').ok_or_else(fault)).unwrap_or_default();
        let property = self.registry.properties.push_mut(Property {
            owner,
            name,
            doc,
            ty: Type::of_result::<R>,
            get: Box::new(move |world, _| get(downcast(world)).into_answer()),
            set: None,
        });
        PropertyBuilder(property, PhantomData)
    }

    /// Declares a kind of entity. A handle for which `is_alive` is false never reaches a function.
    pub fn entity<E: Entity>(
        &mut self,
        doc: &'static str,
        is_alive: impl Fn(&S, Handle<E>) -> bool + 'static,
    ) {
        self.registry.types.push((Type::name_of::<E>(), Type::of::<Handle<E>>));
        self.registry.entities.push(EntityKind {
            kind: E::KIND,
            doc,
            is_alive: Box::new(move |world, id| is_alive(downcast(world), Handle::new(id))),
        });
    }

    /// Tells editors and the reference the fields of a struct that functions or properties give.
    /// Without this it is `any` to them, since only a `Deserialize` impl can be asked for its fields.
    pub fn result_type<T: DeserializeOwned>(&mut self) {
        self.registry.types.push((Type::name_of::<T>(), Type::of::<T>));
    }

    /// Gives the `init` command a file to start a project with, such as `"suites/t_first.lua"`, in
    /// place of the ones that suit any host. A project gets the scripts of one language.
    pub fn starter(&mut self, path: &'static str, text: &'static str) {
        self.registry.starters.push((path, text));
    }

    /// Declares a button, for `press`, `release` and `hold`.
    pub fn button(&mut self, name: &'static str, doc: &'static str) {
        self.registry.buttons.push(Named { name, doc });
    }

    /// Declares an axis that runs from -1 to 1, for `axis`.
    pub fn axis(&mut self, name: &'static str, doc: &'static str) {
        self.registry.axes.push(Named { name, doc });
    }

    /// Declares that there is a pointer, for `pointer`.
    pub fn pointer(&mut self, doc: &'static str) {
        self.registry.pointer = Some(doc);
    }

    /// Declares an option of `shot`, which [`View::option`](crate::View::option) reads. The command
    /// line gets `--name VALUE`, or for a boolean `--name` or `--no-name`.
    pub fn shot_option<T>(&mut self, name: &'static str, doc: &'static str, default: T)
    where
        T: Serialize + DeserializeOwned,
    {
        if let Some(default) = self.accept(Value::of(&default)) {
            let check = |value: &Value| value.parse::<T>().map(drop);
            let option = ShotOption { name, doc, default, ty: Type::of::<T>, check };
            self.registry.shot_options.push(option);
        }
    }

    /// Declares a way of running that must change no outcome, such as without a cache. The
    /// `verify` command tries each, through [`Setup::variant`](crate::Setup::variant).
    pub fn variant(&mut self, name: &'static str, doc: &'static str) {
        self.registry.variants.push(Named { name, doc });
    }

    /// Names the phases that [`Simulation::tick_in_phases`] can enter.
    pub fn phases(&mut self, names: &'static [&'static str]) {
        self.registry.phases = names;
    }

    /// Names the stages that drawing can [enter](crate::View::stage), so that a profile shows
    /// those which a picture did without.
    pub fn stages(&mut self, names: &'static [&'static str]) {
        self.registry.stages = names;
    }

    /// Compiles in a scene, as Lua code, for the `perf` command to time when it is given none.
    pub fn perf_scene(&mut self, name: &'static str, lua: &'static str) {
        self.registry.perf_scenes.push((name, lua));
    }

    /// Compiles in a module for `require` or `import`, under a name such as `"rigs.lua"`.
    pub fn module(&mut self, file_name: &'static str, source: &'static str) {
        self.registry.modules.push((file_name, source));
    }

    /// Names the simulation in saved worlds, which a host of another name refuses. The default is
    /// the type's name.
    pub fn name(&mut self, name: &'static str) {
        self.registry.name = name;
    }

    /// Declares that worlds share statics. Each suite then gets a process of its own, and a world
    /// is dropped before the next is made rather than after.
    pub fn keeps_global_state(&mut self) {
        self.registry.keeps_global_state = true;
    }
}

impl<S: Simulation> FunctionBuilder<'_, S> {
    /// Adds a way to call the function with another number of arguments.
    pub fn or<M>(self, signature: &'static str, function: impl Callable<S, M>) -> Self {
        let api = &mut *self.0;
        if let Some(form) = api.form(signature, function)
            && let Some(first) = api.registry.functions.last_mut()
        {
            let mut counts = form.0.required..=form.0.parameters.len();
            if first.name != form.0.name || counts.any(|count| first.form(count).is_ok()) {
                api.fault.get_or_insert(Diagnostic::new(format_args!(
                    "cannot register `{signature}`: another form of `{}` has that name and \
                     another number of arguments",
                    first.name
                )));
            }
            first.forms.push(form);
        }
        self
    }
}

impl<S: Simulation> PropertyBuilder<'_, S> {
    /// Lets scripts assign to the property. The closure may return a `Result` to refuse a value.
    pub fn setter<T: DeserializeOwned, R: Returned<M>, M>(
        self,
        set: impl Fn(&mut S, T) -> R + 'static,
    ) {
        // A parameter's type can be seen into, and a result's only if it is plain or declared.
        if matches!((self.0.ty)(), Type::Named(_)) && !matches!(Type::of::<T>(), Type::Optional(_))
        {
            self.0.ty = Type::of::<T>;
        }
        self.0.set = Some(Box::new(move |world, value| {
            set(downcast_mut(world), argument(value, 0)?).into_answer()
        }));
    }
}
