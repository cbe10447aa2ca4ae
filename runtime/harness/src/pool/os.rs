//! What the pool needs of the operating system beyond the standard library.

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::ffi::c_int;
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::sync::OnceLock;

    const FATAL: [(c_int, &str); 5] = [
        (libc::SIGABRT, "aborted (SIGABRT)"),
        (libc::SIGSEGV, "overflowed its stack or touched memory not its own (SIGSEGV)"),
        (libc::SIGBUS, "had a bus error (SIGBUS)"),
        (libc::SIGILL, "ran an illegal instruction (SIGILL)"),
        (libc::SIGFPE, "had an arithmetic fault (SIGFPE)"),
    ];

    struct LastRites {
        call: fn(&'static str),
        earlier: [libc::sigaction; FATAL.len()],
    }

    static LAST_RITES: OnceLock<LastRites> = OnceLock::new();

    /// Gives a worker a process group, so that Ctrl-C reaches the parent alone and whatever the
    /// worker starts can be ended with it.
    pub fn set_apart(command: &mut Command) {
        command.process_group(0);
    }

    fn kill_group(leader: u32) {
        // SAFETY: it takes no pointer. Only a group that this very process leads has this id.
        unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
    }

    /// Kills a worker that has not been waited for, and all that it started.
    pub fn kill(worker: &mut Child) {
        kill_group(worker.id());
    }

    /// Ends this worker and all that it started, whatever its other threads are doing.
    pub fn end_worker() -> ! {
        kill_group(std::process::id());
        exit_at_once(1)
    }

    /// Makes stdin an empty file.
    pub fn empty_stdin() -> io::Result<()> {
        let empty = File::open("/dev/null")?;
        // SAFETY: both descriptors are open, and no Rust object owns descriptor 0.
        let failed = unsafe { libc::dup2(empty.as_raw_fd(), libc::STDIN_FILENO) } < 0;
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Writes out what C code has printed and its library still holds.
    pub fn flush_c_streams() {
        // SAFETY: a null stream stands for all of them.
        unsafe { libc::fflush(std::ptr::null_mut()) };
    }

    /// How a process died, to follow "the process".
    pub fn cause_of_death(status: ExitStatus) -> String {
        let known = FATAL.iter().find(|(signal, _)| Some(*signal) == status.signal());
        match (known, status.signal(), status.code()) {
            (Some((_, cause)), ..) => (*cause).to_owned(),
            (_, Some(libc::SIGKILL), _) => "was killed (SIGKILL), perhaps for its memory".into(),
            (_, _, Some(code)) => format!("exited with status {code}"),
            _ => format!("was ended by {status}"),
        }
    }

    /// Ends the process, though another thread is in the middle of exiting.
    pub fn exit_at_once(status: i32) -> ! {
        // SAFETY: it has no preconditions.
        unsafe { libc::_exit(status) }
    }

    /// Has `call` run before the process aborts, faults or exits, with words to follow "the
    /// process". It runs in a signal handler, so it may only use atomics and sleep.
    pub fn before_death(call: fn(&'static str)) {
        extern "C" fn on_exit() {
            if let Some(rites) = LAST_RITES.get() {
                (rites.call)("exited");
            }
        }

        extern "C" fn on_signal(signal: c_int) {
            let index = FATAL.iter().position(|(fatal, _)| *fatal == signal);
            if let Some((rites, index)) = LAST_RITES.get().zip(index) {
                (rites.call)(FATAL[index].1);
                // The fault repeats on return, and meets the handler that was there before: the
                // one that names a stack overflow, or the default.
                // SAFETY: the action came from `sigaction`, which is safe in a handler.
                unsafe { libc::sigaction(signal, &rites.earlier[index], std::ptr::null_mut()) };
            }
        }

        // SAFETY: all zeroes is a valid `sigaction`, the pointers outlive the calls, and the
        // handlers do nothing that a signal handler may not.
        let earlier = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
            libc::atexit(on_exit);
            FATAL.map(|(signal, _)| {
                let mut earlier = std::mem::zeroed();
                libc::sigaction(signal, &action, &mut earlier);
                earlier
            })
        };
        let _ = LAST_RITES.set(LastRites { call, earlier });
    }
}

#[cfg(not(unix))]
mod other {
    use std::process::{Child, Command, ExitStatus};

    /// Keeps Ctrl-C from a worker, so that it reaches the parent alone.
    pub fn set_apart(command: &mut Command) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }

    /// Kills a worker.
    pub fn kill(worker: &mut Child) {
        let _ = worker.kill();
    }

    /// Ends this worker, whatever its other threads are doing.
    pub fn end_worker() -> ! {
        // An exit resets the channel, so the parent needs a moment to read what is in it.
        std::thread::sleep(std::time::Duration::from_millis(200));
        std::process::exit(1)
    }

    /// Each C library has its own streams here, so there is no one call that flushes them.
    pub fn flush_c_streams() {}

    /// How a process died, to follow "the process".
    pub fn cause_of_death(status: ExitStatus) -> String {
        format!("ended with {status}")
    }

    /// An abort here ends the process with no handler run.
    pub fn before_death(_: fn(&'static str)) {}

    /// Ends the process.
    pub fn exit_at_once(status: i32) -> ! {
        std::process::exit(status)
    }
}
