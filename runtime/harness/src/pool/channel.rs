//! The two-way channel to a worker. It is apart from stdout and stderr, so a simulation may print.
//!
//! On Unix it is a socket pair, handed over as the worker's stdin. Elsewhere a child inherits no
//! socket, so the worker connects over the loopback interface and proves itself with a token.

#[cfg(not(unix))]
pub use loopback::{Channel, connect, spawn};
#[cfg(unix)]
pub use pair::{Channel, connect, spawn};

#[cfg(unix)]
mod pair {
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};
    use std::process::{Child, Command};

    pub type Channel = std::os::unix::net::UnixStream;

    /// Starts a worker, and gives the parent's end.
    pub fn spawn(mut command: Command, _token: &str) -> io::Result<(Child, Channel)> {
        let (ours, theirs) = Channel::pair()?;
        Ok((command.stdin(OwnedFd::from(theirs)).spawn()?, ours))
    }

    /// Gives the worker's end.
    pub fn connect(_token: &str, _address: Option<&str>) -> io::Result<Channel> {
        let channel = io::stdin().as_fd().try_clone_to_owned()?;
        crate::pool::os::empty_stdin()?;
        Ok(channel.into())
    }
}

#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
mod loopback {
    use std::io::{self, Read, Write};
    use std::net::{Ipv4Addr, TcpListener};
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    pub type Channel = std::net::TcpStream;

    const PATIENCE: Duration = Duration::from_secs(60);

    /// Starts a worker, and gives the parent's end.
    pub fn spawn(mut command: Command, token: &str) -> io::Result<(Child, Channel)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        command.arg(listener.local_addr()?.to_string()).stdin(Stdio::null());
        let mut child = command.spawn()?;
        match accept(&listener, token, || matches!(child.try_wait(), Ok(None))) {
            Ok(channel) => Ok((child, channel)),
            Err(error) => {
                let _ = child.kill().and_then(|()| child.wait());
                Err(error)
            }
        }
    }

    fn accept(
        listener: &TcpListener,
        token: &str,
        mut is_alive: impl FnMut() -> bool,
    ) -> io::Result<Channel> {
        listener.set_nonblocking(true)?;
        let start = Instant::now();
        while is_alive() && start.elapsed() < PATIENCE {
            let Ok((mut channel, _)) = listener.accept() else {
                std::thread::sleep(Duration::from_millis(1));
                continue;
            };
            channel.set_nonblocking(false)?;
            channel.set_nodelay(true)?;
            channel.set_read_timeout(Some(Duration::from_secs(1)))?;
            let mut proof = vec![0; token.len()];
            if channel.read_exact(&mut proof).is_ok() && proof == token.as_bytes() {
                return Ok(channel);
            }
        }
        Err(io::Error::other("it never connected"))
    }

    /// Gives the worker's end.
    pub fn connect(token: &str, address: Option<&str>) -> io::Result<Channel> {
        let mut channel = Channel::connect(address.unwrap_or_default())?;
        channel.set_nodelay(true)?;
        channel.write_all(token.as_bytes())?;
        Ok(channel)
    }

    #[test]
    fn only_the_holder_of_the_token_is_accepted() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let _stranger = connect("wrong", Some(&address)).unwrap();
        let worker = connect("right", Some(&address)).unwrap();
        let accepted = accept(&listener, "right", || true).unwrap();
        assert_eq!(accepted.peer_addr().unwrap(), worker.local_addr().unwrap());
        assert!(accept(&listener, "right", || false).is_err());
    }
}
