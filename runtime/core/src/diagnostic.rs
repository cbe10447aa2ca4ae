//! Errors as data. Helpers make them without spans, callers attach the spans, the edge prints.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Span;

/// Any error of a host. `?` and `"text".into()` both make one; a boxed [`Diagnostic`] keeps its
/// help and the argument that it blames.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// What a host's fallible functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do about it.
///
/// ```
/// # use tickwright_core as tickwright;
/// use tickwright::Diagnostic;
///
/// let error = Diagnostic::new("no door is called `frnt`")
///     .blame("door")
///     .suggest("frnt", ["front", "back"]);
/// assert_eq!(error.help.as_deref(), Some("did you mean `front`?"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostic {
    /// One line that names the cause.
    pub message: String,
    /// The places involved. The first is where it happened; callers follow, innermost first.
    pub labels: Vec<Label>,
    /// Further facts. A note may be several lines, to be shown in a fixed-width font as it is.
    pub notes: Vec<String>,
    /// What to do next.
    pub help: Option<String>,
    /// The parameter whose argument is at fault, until the call's span has been attached.
    pub blamed: Option<String>,
}

/// How a diagnostic is serialised, for `#[serde(with = "DiagnosticData")]`. It is not `Serialize`
/// itself, or a host function's `Result<T, Diagnostic>` would pass for a plain serde value too.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Diagnostic")]
pub struct DiagnosticData {
    message: String,
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
    #[serde(skip)]
    blamed: Option<String>,
}

/// A stretch of source and what is said about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// Where.
    pub span: Span,
    /// Such as an operand's value. Empty for a plain underline.
    pub message: String,
}

impl Diagnostic {
    /// A diagnostic with a message and nothing else.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    /// Says what the message is about, in front of it: "in `seed`: expected a whole number".
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// Adds a place.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Adds a fact.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to do next.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Has the argument for this parameter underlined, instead of the whole call.
    pub fn blame(mut self, parameter: impl Into<String>) -> Self {
        self.blamed = Some(parameter.into());
        self
    }

    /// Helps with "did you mean" if one of the `known` names is close to the `typed` one.
    pub fn suggest<N: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = N>) -> Self {
        match closest(typed, known) {
            Some(name) => self.help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// The error for a name that is not among the `known` ones: it suggests the closest, or else
    /// lists them. `kind` is a singular noun such as "option".
    pub fn unknown<N: AsRef<str>>(
        kind: &str,
        typed: &str,
        known: impl IntoIterator<Item = N>,
    ) -> Self {
        let known: Vec<N> = known.into_iter().collect();
        let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let choices = match names.as_slice() {
            [] => "there are none".to_owned(),
            _ => format!("choose from: {}", names.join(", ")),
        };
        Self::new(format_args!("unknown {kind} `{typed}`")).help(choices).suggest(typed, names)
    }

    /// Where it happened, if that is known.
    pub fn span(&self) -> Option<&Span> {
        self.labels.first().map(|label| &label.span)
    }
}

/// The known name that `typed` most likely is a slip for.
pub fn closest<N: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = N>) -> Option<N> {
    let allowed = (typed.chars().count() + 1) / 3;
    let lower = typed.to_lowercase();
    known
        .into_iter()
        .filter(|name| name.as_ref() != typed && name.as_ref().len().abs_diff(typed.len()) <= 8)
        .map(|name| (strsim::osa_distance(&lower, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, name)| name)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        if let Some(Unsupported { capability, methods }) = error.downcast_ref() {
            return Self::new(format_args!("this host cannot {capability}"))
                .help(format!("add {methods} to its `impl Simulation`"));
        }
        match error.downcast::<Self>() {
            Ok(diagnostic) => *diagnostic,
            Err(error) => std::iter::successors(error.source(), |cause| cause.source())
                .fold(Self::new(&error), |all, cause| all.note(format!("caused by: {cause}"))),
        }
    }
}

/// The error from an optional [`Simulation`](crate::Simulation) method that a host left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unsupported {
    capability: &'static str,
    methods: &'static str,
}

impl Unsupported {
    /// The host has no `draw`.
    pub const DRAW: Self = Self { capability: "draw", methods: "`fn draw`" };
    /// The host has no `input`.
    pub const INPUT: Self = Self {
        capability: "take input",
        methods: "`fn input`, and `api.button`, `api.axis` or `api.pointer` in `fn register`,",
    };
    /// The host has no `snapshot` or no `restore`.
    pub const SNAPSHOT: Self =
        Self { capability: "save or restore a world", methods: "`fn snapshot` and `fn restore`" };
}

impl fmt::Display for Unsupported {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "this host cannot {}", self.capability)
    }
}

impl std::error::Error for Unsupported {}

impl From<Unsupported> for Diagnostic {
    fn from(missing: Unsupported) -> Self {
        Error::from(missing).into()
    }
}
