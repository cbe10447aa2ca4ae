//! The one path from a script into the API, and the way back for whatever stops it.

use tickwright_core::event::FailureKind;
use tickwright_core::registry::{Body, Property, Signature};
use tickwright_core::{Diagnostic, Simulation, Value};

use super::Session;
use super::trace::Focus;
use crate::runtime::Target;
use crate::{Effect, Outcome, Stop};

/// What has been thrown into a script. The script only ever sees a string.
#[derive(Default)]
pub(super) struct Stops {
    /// A stop that no script may catch. While it is set, whatever the script does raises it again.
    latched: Option<Stop>,
    /// The last error raised, to be recognised by its message if it comes back uncaught.
    raised: Option<Box<Diagnostic>>,
}

impl Session {
    /// Calls the function at a position of the runtime's list. Errors come back with their spans.
    #[inline]
    pub(crate) fn dispatch(&self, entry: usize, arguments: &mut [Value]) -> Outcome<Value> {
        let mut signature = None;
        let outcome = self.guard(|| {
            self.check_stopped()?;
            let entry = &self.runtime.entries[entry];
            let name = (None, entry.name);
            match entry.target {
                Target::Vocabulary(index) => {
                    let word = &self.runtime.vocabulary.words[index];
                    let (form, body) = word.function.form(arguments.len())?;
                    signature = Some(form);
                    self.announced(name, word.effect, arguments, |given| body(self, given))
                }
                Target::Host(index) => {
                    let (form, body) =
                        self.runtime.host().functions[index].form(arguments.len())?;
                    signature = Some(form);
                    self.announced(name, body.into(), arguments, |given| {
                        self.call_host(body, given)
                    })
                }
            }
        });
        outcome.map_err(|stop| self.place_call_error(stop, signature))
    }

    /// The error for an argument that could not even be taken from the script.
    pub(crate) fn refuse_argument(
        &self,
        entry: usize,
        count: usize,
        error: Diagnostic,
        index: usize,
    ) -> Stop {
        let signature = match self.runtime.entries[entry].target {
            Target::Vocabulary(at) => {
                self.runtime.vocabulary.words[at].function.form(count).map(|it| &it.0)
            }
            Target::Host(at) => self.runtime.host().functions[at].form(count).map(|it| &it.0),
        };
        self.place_call_error(error.blame(index.to_string()).into(), signature.ok())
    }

    fn call_host(&self, body: &Body, arguments: &mut [Value]) -> Outcome<Value> {
        match body {
            Body::Read(read) => {
                self.with_entities(arguments, |world, arguments| read(world, arguments))
            }
            Body::Write(write) => self.with_entities(arguments, write),
            Body::Create(make) => {
                self.replace_world(None, |setup| make(setup, arguments)).map(Value::from)
            }
        }
    }

    #[cold]
    fn place_call_error(&self, stop: Stop, signature: Option<&Signature>) -> Stop {
        self.place(stop, |error| {
            let Some(blamed) = error.blamed.take() else { return Focus::Call };
            let by_number = blamed.parse::<usize>().ok();
            let Some(signature) = signature else {
                return by_number
                    .map_or(Focus::Call, |extra| Focus::Argument(extra, "one too many".into()));
            };
            let by_name = || signature.parameters.iter().position(|it| it.name == blamed);
            let index = by_number.or_else(by_name).filter(|&at| at < signature.parameters.len());
            let Some(index) = index else { return Focus::Call };
            let parameter = signature.parameters[index].name;
            if by_number.is_some() {
                error.message =
                    format!("bad `{parameter}` for `{}`: {}", signature.name, error.message);
            }
            Focus::Argument(index, format!("parameter `{parameter}`"))
        })
    }

    /// Gives a stop its spans, unless it comes from code further in, which has done so already.
    pub(crate) fn place(
        &self,
        mut stop: Stop,
        focus: impl FnOnce(&mut Diagnostic) -> Focus,
    ) -> Stop {
        if let Stop::Error(error) | Stop::Fatal(_, error) = &mut stop
            && error.labels.is_empty()
        {
            let focus = focus(error);
            self.trace().attach(error, focus);
        }
        stop
    }

    /// Gives an error the span of a name on the line that is running.
    pub(crate) fn place_at_name(&self, stop: impl Into<Stop>, name: &str) -> Stop {
        self.place(stop.into(), |_| Focus::Name(name.to_owned()))
    }

    /// Gives an error the span of the call that is running.
    pub(crate) fn place_at_call(&self, stop: impl Into<Stop>) -> Stop {
        self.place(stop.into(), |_| Focus::Call)
    }

    fn property(&self, owner: &str, name: &str) -> Outcome<&Property> {
        let owned = || self.runtime.host().properties.iter().filter(|it| it.owner == owner);
        let unknown = || Diagnostic::unknown("property", name, owned().map(|it| it.name)).into();
        owned().find(|property| property.name == name).ok_or_else(unknown)
    }

    /// Reads `owner.name`.
    pub fn get_property(&self, owner: &str, name: &str) -> Outcome<Value> {
        self.guard(|| {
            self.check_stopped()?;
            let property = self.property(owner, name)?;
            self.announced((Some(property.owner), property.name), Effect::Reads, &mut [], |none| {
                self.with_entities(none, |world, _| (property.get)(world, &[]))
            })
        })
        .map_err(|stop| self.place_at_name(stop, name))
    }

    /// Every property of an owner, as a table.
    pub(crate) fn get_properties(&self, owner: &str) -> Outcome<Value> {
        let owned = self.runtime.host().properties.iter().filter(|it| it.owner == owner);
        let fields = owned.map(|it| Ok((it.name, self.get_property(owner, it.name)?)));
        fields.collect::<Outcome<Vec<_>>>().map(Value::record)
    }

    /// Assigns to `owner.name`.
    pub fn set_property(&self, owner: &str, name: &str, value: Value) -> Outcome<()> {
        self.guard(|| {
            self.check_stopped()?;
            let property = self.property(owner, name)?;
            let read_only = || Stop::error(format_args!("`{owner}.{name}` is read-only"));
            let set = property.set.as_ref().ok_or_else(read_only)?;
            let write = |world: &mut dyn Simulation, arguments: &[Value]| {
                set(world, arguments)
                    .map_err(|error| error.about(format_args!("cannot set `{owner}.{name}`")))
            };
            let name = (Some(property.owner), property.name);
            self.announced(name, Effect::Writes, &mut [value], |it| self.with_entities(it, write))
        })
        .map(drop)
        .map_err(|stop| self.place_at_name(stop, name))
    }

    /// The error for changing a table that a property gave.
    pub(crate) fn refuse_copy_write(&self, owner: &str, name: &str) -> Stop {
        let error = Diagnostic::new(format_args!(
            "`{owner}.{name}` is a copy, so writing into it would change nothing"
        ));
        let error = match self.property(owner, name) {
            Ok(Property { set: Some(_), .. }) => {
                error.help(format!("assign all of it: `{owner}.{name} = ...`"))
            }
            _ => error.note(format!("`{owner}.{name}` is read-only")),
        };
        self.place_at_name(error, name)
    }

    /// The end of a script that called `exit`.
    pub(crate) fn refuse_exit(&self) -> Stop {
        let error = Diagnostic::new("the script tried to exit")
            .help("a suite passes only by reaching its end; to leave early, use `skip(reason)`");
        self.place_at_call(Stop::Fatal(FailureKind::Error, Box::new(error)))
    }

    /// Notes a stop that is about to be thrown into a script, and gives the string to throw.
    pub(crate) fn raise(&self, stop: Stop) -> String {
        let mut stops = self.stops.borrow_mut();
        match stop {
            Stop::Error(error) => stops.raised.insert(error).message.clone(),
            final_stop => {
                self.watch.interrupt();
                stops.latched.get_or_insert(final_stop).clone().into_diagnostic().message
            }
        }
    }

    /// The full error behind a string that a script did not catch, if the runtime threw it.
    pub(crate) fn recognise(&self, message: &str) -> Option<Stop> {
        let stops = self.stops.borrow();
        stops.raised.clone().filter(|error| error.message == message).map(Stop::Error)
    }

    /// Fails with the latched stop, or with the one that another thread has asked for.
    #[inline]
    pub fn check_stopped(&self) -> Outcome<()> {
        if self.watch.is_interrupted() { self.latched().map_or(Ok(()), Err) } else { Ok(()) }
    }

    #[cold]
    fn latched(&self) -> Option<Stop> {
        // A skip must not outrank a timeout, or skipping in a loop would never end.
        if let Some((kind, reason)) = self.watch.take_request() {
            let stop = self.place_at_call(Stop::Fatal(kind, Box::new(reason)));
            self.stops.borrow_mut().latched = Some(stop);
        }
        self.stops.borrow().latched.clone()
    }

    /// Lets scripts run again, once a latched stop has reached the place that it was to end.
    pub(crate) fn unlatch(&self) {
        self.stops.borrow_mut().latched = None;
        self.watch.resume();
    }

    /// Runs something on behalf of the command line, leaving the session fit for more.
    pub fn outermost<T>(&self, run: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let outcome = self.guard(run);
        if self.watch.whereabouts().activations.is_empty() {
            self.unlatch();
        }
        outcome
    }
}
