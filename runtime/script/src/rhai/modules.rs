//! `import`.

use std::rc::{Rc, Weak};

use rhai::{Engine, Module, ModuleResolver, Position, Scope};

use super::api::throw;
use super::frames::Site;
use super::{Answer, RhaiVm};
use crate::{Language, Outcome, Session, Stop};

pub(super) struct Resolver(pub Weak<Session>);

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        _: &Engine,
        _: Option<&str>,
        name: &str,
        position: Position,
    ) -> Answer<Rc<Module>> {
        let session = self.0.upgrade().ok_or("the suite is over")?;
        session.rhai().import(&session, name, position)
    }
}

impl RhaiVm {
    pub(super) fn import(
        &self,
        session: &Session,
        name: &str,
        position: Position,
    ) -> Answer<Rc<Module>> {
        let depth = self.calls.borrow().len();
        self.calls.borrow_mut().push(Site { position, token: None, level: usize::MAX - 1 });
        let loaded = self.load_module(session, name).map_err(|stop| session.place_at_call(stop));
        self.calls.borrow_mut().truncate(depth);
        loaded.map_err(|stop| throw(session, stop, position))
    }

    /// Gives a module, running its code if this is the first time.
    fn load_module(&self, session: &Session, name: &str) -> Outcome<Rc<Module>> {
        let importer = session.trace().innermost().and_then(|frame| frame.chunk.file.clone());
        let found = session.find_module(name, Language::Rhai, importer.as_deref())?;
        if let Some(known) = self.modules.borrow().get(&found) {
            return known
                .clone()
                .ok_or_else(|| Stop::error(format_args!("module '{name}' imports itself")));
        }
        let ast = self.compile(session, session.module_chunk(&found, Language::Rhai)?)?;
        self.modules.borrow_mut().insert(found.clone(), None);
        let loaded =
            self.enter(session, || Module::eval_ast_as_new(Scope::new(), &ast, &self.engine));
        self.modules.borrow_mut().remove(&found);
        let module = Rc::new(loaded?);
        self.modules.borrow_mut().insert(found, Some(Rc::clone(&module)));
        Ok(module)
    }
}
