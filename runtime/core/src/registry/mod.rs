//! The one place where script functions are declared. Bindings for both languages, argument
//! errors, help, completion, editor definitions and the reference all read it.

mod api;
mod callable;
mod names;
mod signature;

pub use api::{Api, FunctionBuilder, PropertyBuilder};
pub use callable::{Callable, Returned};
pub use names::check_names;
pub use signature::{Parameter, Signature};

use crate::value::Type;
use crate::{Diagnostic, Gpu, Setup, Simulation, Value};

type Answer<T = Value> = Result<T, Diagnostic>;
type World = Box<dyn Simulation>;
type Reader = Box<dyn Fn(&dyn Simulation, &[Value]) -> Answer>;
type Writer = Box<dyn Fn(&mut dyn Simulation, &[Value]) -> Answer>;
type Maker = Box<dyn Fn(&Setup, &[Value]) -> Answer<World>>;
type NamedType = (&'static str, fn() -> Type);
type Liveness = Box<dyn Fn(&dyn Simulation, u64) -> bool>;

/// A host with its type erased: all that it declared, and the ways to make its worlds.
pub struct Registry {
    /// What the simulation is called in saved worlds.
    pub name: &'static str,
    /// Its functions.
    pub functions: Vec<Function<Body>>,
    /// Its constants.
    pub constants: Vec<Constant>,
    /// Its properties.
    pub properties: Vec<Property>,
    /// The kinds of entity that it gives handles to.
    pub entities: Vec<EntityKind>,
    /// The types of its results, by the names of the Rust types.
    pub types: Vec<NamedType>,
    /// The first suites and scenes of a new project, by path.
    pub starters: Vec<(&'static str, &'static str)>,
    /// Its buttons.
    pub buttons: Vec<Named>,
    /// Its axes.
    pub axes: Vec<Named>,
    /// What its pointer is for, if it has one.
    pub pointer: Option<&'static str>,
    /// Its own options for `shot`.
    pub shot_options: Vec<ShotOption>,
    /// Ways of running that must change no outcome.
    pub variants: Vec<Named>,
    /// The parts of a tick that can be timed.
    pub phases: &'static [&'static str],
    /// The parts of drawing that can be timed.
    pub stages: &'static [&'static str],
    /// The scenes to profile when none is named: each one's name and Lua code.
    pub perf_scenes: Vec<(&'static str, &'static str)>,
    /// Script modules compiled in, by file name.
    pub modules: Vec<(&'static str, &'static str)>,
    /// Whether each world needs its process to itself.
    pub keeps_global_state: bool,
    /// The type of `new_world`'s options, less `seed`.
    pub options_type: fn() -> Type,
    /// [`Simulation::new`], from a table of options.
    pub new_world: fn(&Setup, &Value) -> Answer<World>,
    /// [`Simulation::restore`].
    pub restore: fn(&Setup, &[u8]) -> Answer<World>,
    /// [`Simulation::adapter`].
    pub adapter: fn(Gpu) -> Option<crate::Adapter>,
    /// [`Simulation::caps`].
    pub caps: fn(Gpu) -> crate::Result<String>,
}

/// A script function. `B` is what runs when it is called.
pub struct Function<B> {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The ways to call it, which differ in their number of arguments.
    pub forms: Vec<(Signature, B)>,
}

/// The code behind a host's function.
pub enum Body {
    /// It looks at the world.
    Read(Reader),
    /// It changes the world.
    Write(Writer),
    /// It makes a world, which replaces the current one.
    Create(Maker),
}

/// A named value.
pub struct Constant {
    /// Its name.
    pub name: String,
    /// What it stands for.
    pub doc: &'static str,
    /// Its value.
    pub value: Value,
}

/// A value of the world that scripts reach as `owner.name`.
pub struct Property {
    /// The part before the dot.
    pub owner: &'static str,
    /// The part after it.
    pub name: &'static str,
    /// What it is.
    pub doc: &'static str,
    /// Its type.
    pub ty: fn() -> Type,
    /// Reads it; takes no arguments.
    pub get: Reader,
    /// Writes it, unless it is read-only; takes the new value.
    pub set: Option<Writer>,
}

/// A kind of entity.
pub struct EntityKind {
    /// Its [`Entity::KIND`](crate::Entity::KIND).
    pub kind: &'static str,
    /// What it is.
    pub doc: &'static str,
    /// Whether the world still has the entity with this id.
    pub is_alive: Liveness,
}

/// A name and its doc line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Named {
    /// The name.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
}

/// An option that a host adds to `shot` and to the command line.
pub struct ShotOption {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its value when it is not given.
    pub default: Value,
    /// Its type.
    pub ty: fn() -> Type,
    /// Refuses a value of another type.
    pub check: fn(&Value) -> Answer<()>,
}

impl Registry {
    /// Runs a host's [`Simulation::register`]. A faulty declaration is an error.
    pub fn of<S: Simulation>() -> Answer<Self> {
        let mut api = Api::<S>::new(Self {
            name: std::any::type_name::<S>().rsplit("::").next().unwrap_or_default(),
            functions: Vec::new(),
            constants: Vec::new(),
            properties: Vec::new(),
            entities: Vec::new(),
            types: Vec::new(),
            starters: Vec::new(),
            buttons: Vec::new(),
            axes: Vec::new(),
            pointer: None,
            shot_options: Vec::new(),
            variants: Vec::new(),
            phases: &[],
            stages: &[],
            perf_scenes: Vec::new(),
            modules: Vec::new(),
            keeps_global_state: false,
            options_type: Type::of::<S::Options>,
            new_world: |setup, options| {
                let options = options.parse().map_err(|error| error.blame("options"))?;
                Ok(Box::new(S::new(setup, options)?))
            },
            restore: |setup, snapshot| Ok(Box::new(S::restore(setup, snapshot)?)),
            adapter: S::adapter,
            caps: S::caps,
        });
        S::register(&mut api);
        let registry = api.finish()?;
        check_names(registry.global_names())?;
        for owner in registry.owners() {
            let owned = registry.properties.iter().filter(|property| property.owner == owner);
            names::check_member_names(owned.map(|property| property.name))?;
        }
        names::check_distinct(
            registry.buttons.iter().chain(&registry.axes).map(|input| input.name),
        )?;
        let built_in = ["freeze", "viewport", "zoom", "camera"].into_iter();
        names::check_member_names(built_in.chain(registry.shot_options.iter().map(|it| it.name)))?;
        Ok(registry)
    }

    /// The names that properties belong to, such as `world`, each once.
    pub fn owners(&self) -> Vec<&'static str> {
        let mut owners: Vec<_> = self.properties.iter().map(|property| property.owner).collect();
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// Every global name that the host declares.
    pub fn global_names(&self) -> impl Iterator<Item = &str> {
        let functions = self.functions.iter().map(|function| function.name);
        let constants = self.constants.iter().map(|constant| constant.name.as_str());
        functions.chain(self.owners()).map(|name| name as &str).chain(constants)
    }

    /// Whether the host declares any player input.
    pub fn takes_input(&self) -> bool {
        !self.buttons.is_empty() || !self.axes.is_empty() || self.pointer.is_some()
    }
}

impl<B> Function<B> {
    /// The form that takes this many arguments.
    #[inline]
    pub fn form(&self, arguments: usize) -> Answer<&(Signature, B)> {
        let fits = |(signature, _): &&(Signature, B)| signature.takes(arguments);
        self.forms.iter().find(fits).ok_or_else(|| self.wrong_count(arguments))
    }

    #[cold]
    fn wrong_count(&self, given: usize) -> Diagnostic {
        let signatures = || self.forms.iter().map(|(signature, _)| signature);
        let longer = signatures().filter(|form| form.required > given);
        let error = match longer.min_by_key(|form| form.required) {
            Some(form) => {
                let missing = form.parameters[given].name;
                Diagnostic::new(format_args!("`{}` is missing its argument `{missing}`", self.name))
            }
            None => {
                let most = signatures().map(|form| form.parameters.len()).max().unwrap_or(0);
                let plural = if most == 1 { "" } else { "s" };
                let name = self.name;
                Diagnostic::new(format_args!("`{name}` takes {most} argument{plural}, not {given}"))
                    .blame(most.to_string())
            }
        };
        let usage: Vec<_> = signatures().map(|form| format!("`{}`", form.text)).collect();
        error.help(format!("call it as {}", usage.join(" or ")))
    }
}
