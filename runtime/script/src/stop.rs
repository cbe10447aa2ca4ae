//! The ways in which a script ends early.

use tickwright_core::Diagnostic;
use tickwright_core::event::FailureKind;

/// The result of anything that runs on a script's behalf.
pub type Outcome<T> = Result<T, Stop>;

/// Why a script cannot go on.
#[derive(Clone, Debug)]
pub enum Stop {
    /// An error, which the script may catch.
    Error(Box<Diagnostic>),
    /// `skip` was called, for this reason. No script can catch it; it ends the current case.
    Skip(String),
    /// A panic, an exit, or a limit of time or memory. Nothing catches it; it ends the suite.
    Fatal(FailureKind, Box<Diagnostic>),
}

impl Stop {
    /// An error with this message.
    pub fn error(message: impl std::fmt::Display) -> Self {
        Diagnostic::new(message).into()
    }

    /// What to tell the user.
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Error(diagnostic) | Self::Fatal(_, diagnostic) => *diagnostic,
            Self::Skip(reason) => Diagnostic::new(format_args!("skipped: {reason}")),
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(Box::new(diagnostic))
    }
}

impl From<tickwright_core::Error> for Stop {
    fn from(error: tickwright_core::Error) -> Self {
        Diagnostic::from(error).into()
    }
}
