//! Exit statuses, and Ctrl-C.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tickwright_core::Diagnostic;

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// All passed.
    Passed = 0,
    /// Something failed, crashed or timed out.
    Failed = 1,
    /// The call was wrong, or nothing ran.
    Misused = 2,
    /// Ctrl-C, or a request to terminate.
    Interrupted = 130,
    /// Nobody was reading any more, so the run stopped with no verdict.
    ClosedPipe = 141,
}

/// What a command returns. An error says that the call was wrong: it is printed, and the status
/// is [`Exit::Misused`].
pub type Outcome = Result<Exit, Diagnostic>;

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

static INTERRUPTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Makes the first Ctrl-C set [`is_interrupted`], for a command that has things to put in order.
/// A second one ends the process.
pub fn catch_interrupts() {
    INTERRUPTED.get_or_init(|| {
        let interrupted = Arc::new(AtomicBool::new(false));
        exit_on_interrupt_if(&interrupted);
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal still ends the process, and workers follow it.
            let _ = flag::register(signal, Arc::clone(&interrupted));
        }
        interrupted
    });
}

/// Makes Ctrl-C end the process at once with [`Exit::Interrupted`].
pub fn exit_on_interrupt() {
    exit_on_interrupt_if(&Arc::new(AtomicBool::new(true)));
}

fn exit_on_interrupt_if(condition: &Arc<AtomicBool>) {
    let status = Exit::Interrupted as i32;
    let _ = flag::register_conditional_shutdown(SIGINT, status, Arc::clone(condition));
}

/// Makes a write past `ulimit -f` fail as on a full disk, with a message and no draft left behind,
/// where it would kill the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Whether Ctrl-C has been pressed since [`catch_interrupts`].
pub fn is_interrupted() -> bool {
    INTERRUPTED.get().is_some_and(|interrupted| interrupted.load(SeqCst))
}
