//! One run of a suite or script: its world, its two script engines and its results.

mod call_info;
mod calls;
mod cases;
mod checks;
mod code;
mod drawing;
mod observers;
mod output;
mod panics;
mod stage;
mod trace;
mod vars;
mod watch;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

pub use call_info::CallInfo;
pub(crate) use call_info::fingerprint_of;
pub(crate) use checks::Mismatch;
pub(crate) use code::{Callback, Module, ScriptFunction};
pub use observers::Observer;
pub use panics::quiet_panics;
use tickwright_core::{Diagnostic, Event, Value};
pub(crate) use trace::{Focus, Frame, Trace};
pub(crate) use vars::check_plain_data;
pub use watch::Watch;
pub(crate) use watch::{Activation, Whereabouts};

use crate::audit::Auditor;
use crate::explore::Exploration;
use crate::lua::LuaVm;
use crate::rhai::RhaiVm;
use crate::syntax::Role;
use crate::{Language, Outcome, Project, Runtime, Settings};

/// Fresh script engines and a fresh world, each made when it is first needed.
pub struct Session {
    pub(crate) this: Weak<Self>,
    runtime: Rc<Runtime>,
    project: Project,
    settings: Settings,
    sink: RefCell<Box<dyn FnMut(Event)>>,
    pub(crate) watch: Watch,
    /// The suite, or the last file run from the command line.
    script: RefCell<Option<PathBuf>>,
    observers: RefCell<Vec<Rc<dyn Observer>>>,
    /// Nothing that the script prints or checks is passed on.
    is_hushed: Cell<bool>,
    stops: RefCell<calls::Stops>,
    stage: RefCell<stage::Stage>,
    history: RefCell<stage::History>,
    cases: RefCell<cases::Cases>,
    output: RefCell<output::Output>,
    pub(crate) vars: vars::Vars,
    /// The language of the code that is running, or that ran last.
    language: Cell<Language>,
    nested_runs: Cell<usize>,
    /// Counts script functions handed to the runtime: code that made one must stay known.
    pub(crate) callbacks_made: Cell<u64>,
    /// The files of the goldens checked so far, by their names in lower case.
    pub(crate) goldens: RefCell<rustc_hash::FxHashMap<String, String>>,
    pub(crate) scenario: RefCell<Option<Rc<crate::scenario::Scenario>>>,
    pub(crate) exploration: RefCell<Option<Rc<Exploration>>>,
    pub(crate) debugger: OnceCell<Rc<crate::prompt::Debugger>>,
    lua: OnceCell<Rc<LuaVm>>,
    rhai: OnceCell<Rc<RhaiVm>>,
}

impl Session {
    /// A session that sends what happens to `sink`.
    pub fn new(
        runtime: &Rc<Runtime>,
        project: Project,
        settings: Settings,
        sink: Box<dyn FnMut(Event)>,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            runtime: Rc::clone(runtime),
            project,
            sink: RefCell::new(sink),
            watch: Watch::new(settings.seed),
            script: RefCell::default(),
            observers: RefCell::default(),
            is_hushed: Cell::new(false),
            stops: RefCell::default(),
            stage: RefCell::new(stage::Stage::new(settings.seed)),
            history: RefCell::default(),
            cases: RefCell::default(),
            output: RefCell::default(),
            vars: vars::Vars::default(),
            language: Cell::new(Language::Lua),
            nested_runs: Cell::new(0),
            callbacks_made: Cell::new(0),
            goldens: RefCell::default(),
            scenario: RefCell::default(),
            exploration: RefCell::default(),
            debugger: OnceCell::new(),
            lua: OnceCell::new(),
            rhai: OnceCell::new(),
            settings,
        })
    }

    /// Runs a suite. Everything that happens, errors too, arrives as events.
    pub fn run_suite(&self, path: &Path) {
        self.output.borrow_mut().limited = true;
        let auditor = Auditor::start(self);
        let ended = self.run_file(path).and_then(|_| self.outermost(|| self.drop_world()));
        self.finish_suite(ended);
        auditor.inspect(|auditor| auditor.finish(self));
        self.flush_output();
    }

    /// Runs a script file and gives its value. Failed checks arrive as events.
    pub fn run_file(&self, path: &Path) -> Outcome<Value> {
        *self.script.borrow_mut() = Some(path.to_owned());
        let language = Language::of_path(path).ok_or_else(|| {
            Diagnostic::new(format_args!("{} is not a script", self.project.show(path)))
                .help("a script's name ends in `.lua` or `.rhai`")
        })?;
        self.outermost(|| {
            let source = self.project.read(path)?;
            self.require_modules(language)?;
            self.evaluate(self.chunk(source, language, Role::Script, Some(path)))
        })
    }

    /// Evaluates an expression or statements, with the same globals as [`run_file`](Self::run_file).
    pub fn run_code(&self, language: Language, code: &str) -> Outcome<Value> {
        self.outermost(|| {
            self.require_modules(language)?;
            self.evaluate(self.chunk(code::snippet("<code>", code)?, language, Role::Snippet, None))
        })
    }

    /// Does the set-up of the `shot` command: files, then code (Lua unless said), then ticks.
    pub fn set_up(
        &self,
        files: impl IntoIterator<Item = impl AsRef<Path>>,
        code: &[String],
        language: Option<Language>,
        ticks: Option<u32>,
    ) -> Outcome<()> {
        for path in files {
            self.run_file(path.as_ref())?;
        }
        for code in code {
            self.run_code(language.unwrap_or(Language::Lua), code)?;
        }
        ticks.map_or(Ok(()), |ticks| self.call("ticks", vec![ticks.into()]).map(drop))
    }

    /// Calls a function of the API by name.
    pub fn call(&self, name: &str, mut arguments: Vec<Value>) -> Outcome<Value> {
        let unknown = || Diagnostic::unknown("function", name, self.runtime.global_names());
        let entry = self.runtime.function(name).ok_or_else(unknown)?;
        self.outermost(|| self.dispatch(entry, &mut arguments))
    }

    /// The handle by which another thread stops this session.
    pub fn watch(&self) -> Watch {
        self.watch.clone()
    }

    /// The host and vocabulary that it runs on.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The project that its paths are relative to.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// How it was asked to run.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The running script's path below `suites/`, without the extension.
    pub fn suite_key(&self) -> PathBuf {
        let script = self.script.borrow();
        script.as_deref().map_or_else(|| "code".into(), |script| self.project.suite_key(script))
    }

    /// The folder for the files that this session writes.
    pub fn runs_folder(&self) -> PathBuf {
        let own = self.settings.runs_folder.clone().unwrap_or_else(|| self.suite_key());
        self.project.root().join("runs").join(own)
    }

    pub(crate) fn script(&self) -> Option<PathBuf> {
        self.script.borrow().clone()
    }

    pub(crate) fn language(&self) -> Language {
        self.language.get()
    }

    /// Another session on the same runtime. If the host has one world at a time, this one's goes.
    pub fn apart(
        &self,
        project: Project,
        settings: Settings,
        sink: Box<dyn FnMut(Event)>,
    ) -> Rc<Self> {
        self.make_way();
        Self::new(&self.runtime, project, settings, sink)
    }

    pub(crate) fn exploration(&self) -> Option<Rc<Exploration>> {
        self.exploration.borrow().clone()
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.sink.borrow_mut())(event);
    }

    /// Reports that the outcome depends on a file, and gives its name as users know it.
    pub(crate) fn note_loaded(&self, path: &Path) -> String {
        let shown = self.project.show(path);
        self.emit(Event::Loaded(shown.clone()));
        shown
    }

    /// What the running language calls the first item of a list.
    pub(crate) fn first_index(&self) -> usize {
        usize::from(self.language.get() == Language::Lua)
    }

    pub(crate) fn lua(&self) -> Outcome<&Rc<LuaVm>> {
        if let Some(vm) = self.lua.get() {
            return Ok(vm);
        }
        let vm = LuaVm::new(self)?;
        Ok(self.lua.get_or_init(|| vm))
    }

    pub(crate) fn rhai(&self) -> &Rc<RhaiVm> {
        self.rhai.get_or_init(|| RhaiVm::new(self))
    }
}
