//! Finding, loading and entering script code.

use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use tickwright_core::value::Object;
use tickwright_core::{Diagnostic, Source, Value, limits};
use walkdir::WalkDir;

use super::{Session, check_plain_data};
use crate::project::check_script_size;
use crate::syntax::{Chunk, Role};
use crate::{Language, Outcome, Stop, rhai};

/// The stack that script code is sure to have when it is entered: enough for each engine to reach
/// its own recursion limit, in a debug build too.
const STACK_NEEDED: usize = 6 << 20;
const STACK_GROWTH: usize = 32 << 20;

/// A script's function, in the runtime's hands.
pub(crate) type Callback = Rc<ScriptFunction>;

pub(crate) enum ScriptFunction {
    Lua(mlua::Function),
    Rhai(Box<rhai::Closure>),
}

impl ScriptFunction {
    /// Calls it for its value.
    pub fn call(&self, session: &Session) -> Outcome<Value> {
        self.invoke(session, true)
    }

    /// Calls it for what it does.
    pub fn run(&self, session: &Session) -> Outcome<()> {
        self.invoke(session, false).map(drop)
    }

    fn invoke(&self, session: &Session, keep_value: bool) -> Outcome<Value> {
        match self {
            Self::Lua(function) => {
                session.enter(Language::Lua, || session.lua()?.call(session, function, keep_value))
            }
            Self::Rhai(closure) => {
                session.enter(Language::Rhai, || session.rhai().call(session, closure, keep_value))
            }
        }
    }
}

impl Object for ScriptFunction {
    fn kind(&self) -> &'static str {
        "function"
    }

    fn equals(&self, other: &dyn Any) -> bool {
        match (self, other.downcast_ref()) {
            (Self::Lua(this), Some(Self::Lua(other))) => this == other,
            (Self::Rhai(this), Some(Self::Rhai(other))) => this.is_same_function(other),
            _ => false,
        }
    }
}

impl fmt::Debug for ScriptFunction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("<function>")
    }
}

/// Code that is in no file.
pub(super) fn snippet(name: &str, code: &str) -> Outcome<Source> {
    check_script_size("the code", code.len())?;
    Ok(Source::new(name, code))
}

impl Session {
    /// The next chunk. It must be [kept](Self::keep) before another is made.
    pub(crate) fn chunk(
        &self,
        source: Source,
        language: Language,
        role: Role,
        file: Option<&Path>,
    ) -> Chunk {
        let id = self.watch.whereabouts().chunks.len() as u32;
        Chunk { file: file.map(Path::to_owned), ..Chunk::new(id, source, language, role) }
    }

    pub(crate) fn keep(&self, chunk: Chunk) -> Arc<Chunk> {
        Arc::clone(self.watch.whereabouts().chunks.push_mut(Arc::new(chunk)))
    }

    /// Passes control to a language.
    pub(crate) fn enter<T>(
        &self,
        language: Language,
        run: impl FnOnce() -> Outcome<T>,
    ) -> Outcome<T> {
        self.move_vars_to(language)?;
        let caller = self.language.replace(language);
        let outcome = stacker::maybe_grow(STACK_NEEDED, STACK_GROWTH, run);
        let is_nested = caller != language && !self.watch.whereabouts().activations.is_empty();
        if is_nested {
            self.language.set(caller);
            self.move_vars_to(caller)?;
        }
        outcome
    }

    pub(super) fn evaluate(&self, chunk: Chunk) -> Outcome<Value> {
        self.enter(chunk.language, || match chunk.language {
            Language::Lua => self.lua()?.evaluate(self, chunk),
            Language::Rhai => self.rhai().evaluate(self, chunk),
        })
    }

    /// Loads the modules that the command line names, if the language has them.
    pub(super) fn require_modules(&self, language: Language) -> Outcome<()> {
        for name in &self.settings.require {
            let has = |language| self.find_module(name, language, None).is_ok();
            if !has(language) && Language::ALL.into_iter().any(has) {
                continue;
            }
            self.enter(language, || match language {
                Language::Lua => self.lua()?.require(self, name),
                Language::Rhai => self.rhai().require(self, name),
            })?;
        }
        Ok(())
    }

    pub(crate) fn run_nested(&self, code: String, language: Option<Language>) -> Outcome<Value> {
        let language = language.unwrap_or(self.language.get());
        self.evaluate_nested(self.chunk(snippet("<run>", &code)?, language, Role::Run, None))
    }

    /// Runs a scene by name.
    pub fn run_scene(&self, name: &str) -> Outcome<Value> {
        let folder = self.project.root().join("scenes");
        let paths =
            Language::ALL.map(|language| (folder.join(format!("{name}.{language}")), language));
        let shown = paths.each_ref().map(|(path, _)| self.note_loaded(path));
        let refuse = |message: String| Diagnostic::new(message).blame("name");
        match Vec::from_iter(paths.iter().filter(|(path, _)| path.exists()))[..] {
            [(path, language)] => {
                let source = self.project.read(path).map_err(|error| error.blame("name"))?;
                self.evaluate_nested(self.chunk(source, *language, Role::Scene, Some(path)))
            }
            [] => Err(refuse(format!("there is no scene `{name}`"))
                .note(format!("looked for {}", shown.join(" and ")))
                .suggest(name, script_names(&folder, usize::MAX))
                .into()),
            _ => Err(refuse(format!("two scenes are called `{name}`: {}", shown.join(" and ")))
                .help("rename one of them")
                .into()),
        }
    }

    /// The names that [`run_scene`](Self::run_scene) takes.
    pub fn scene_names(&self) -> Vec<String> {
        script_names(&self.project.root().join("scenes"), usize::MAX).collect()
    }

    fn evaluate_nested(&self, chunk: Chunk) -> Outcome<Value> {
        let depth = self.nested_runs.get();
        if depth == limits::NESTED_RUNS {
            return Err(Stop::error(format_args!(
                "`run` and `scene` calls are nested past the limit of {depth}"
            )));
        }
        let (id, callbacks_before) = (chunk.id as usize, self.callbacks_made.get());
        self.nested_runs.set(depth + 1);
        let outcome = self.evaluate(chunk);
        self.nested_runs.set(depth);
        // Forgetting code that nothing can call again keeps `run` in a loop from using memory.
        let mut whereabouts = self.watch.whereabouts();
        if whereabouts.chunks.len() == id + 1 && self.callbacks_made.get() == callbacks_before {
            whereabouts.chunks.pop();
        }
        drop(whereabouts);
        let mut value = outcome?;
        check_plain_data(&mut value, "the result")?;
        Ok(value)
    }

    /// Finds a module's source and, unless it is built in, its file.
    pub(crate) fn find_module(
        &self,
        name: &str,
        language: Language,
        importer: Option<&Path>,
    ) -> Result<Module, Diagnostic> {
        let file_names = match language {
            Language::Lua => ["{}.lua", "{}/init.lua"]
                .map(|form| form.replace("{}", &name.replace('.', "/")))
                .into(),
            Language::Rhai => vec![format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(name))],
        };
        let script = self.script.borrow();
        let beside = [importer, script.as_deref()].into_iter().flatten().filter_map(Path::parent);
        let root = self.project.root();
        let mut folders: Vec<PathBuf> = beside.chain([root]).map(Path::to_owned).collect();
        folders.push(root.join("stdlib"));
        let mut tried = Vec::new();
        for path in
            folders.iter().flat_map(|folder| file_names.iter().map(|name| folder.join(name)))
        {
            let shown = self.note_loaded(&path);
            if path.is_file() {
                return Ok(Module::File(path));
            } else if !tried.contains(&shown) {
                tried.push(shown);
            }
        }
        let built_in = || tickwright_stdlib::COMMON.iter().chain(&self.runtime.host().modules);
        if let Some(module) =
            built_in().find(|(file, _)| file_names.iter().any(|name| name == file))
        {
            return Ok(Module::BuiltIn(module.0, module.1));
        }
        let stems = built_in().filter_map(|(file, _)| Some(file.rsplit_once('.')?.0.to_owned()));
        Err(Diagnostic::new(format_args!("module '{name}' not found"))
            .note(format!("looked for {}, and among the built-in modules", tried.join(", ")))
            .suggest(name, stems.chain(folders.iter().flat_map(|folder| script_names(folder, 1)))))
    }

    pub(crate) fn module_chunk(
        &self,
        module: &Module,
        language: Language,
    ) -> Result<Chunk, Diagnostic> {
        Ok(match module {
            Module::File(path) => {
                self.chunk(self.project.read(path)?, language, Role::Module, Some(path))
            }
            Module::BuiltIn(name, text) => self.chunk(
                Source::new(format!("<stdlib>/{name}"), *text),
                language,
                Role::Module,
                None,
            ),
        })
    }
}

/// Where a module's code is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Module {
    File(PathBuf),
    /// Its file name and text.
    BuiltIn(&'static str, &'static str),
}

/// The scripts under a folder, by the names that `scene` and `import` take.
fn script_names(folder: &Path, depth: usize) -> impl Iterator<Item = String> {
    WalkDir::new(folder).max_depth(depth).into_iter().flatten().filter_map(move |entry| {
        Language::of_path(entry.path())?;
        let name = entry.path().strip_prefix(folder).ok()?.with_extension("");
        Some(name.to_string_lossy().replace('\\', "/"))
    })
}
