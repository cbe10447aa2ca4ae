//! Drains a worker's stdout and stderr, and parts the text by suite.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};

use memchr::memmem::Finder;
use tickwright_core::limits::OUTPUT_BYTES;

/// Room for the line in which a session says how much of its own output it left out.
const SLACK: usize = 200;
const HALF: usize = OUTPUT_BYTES / 2 + SLACK;

/// Gives the text before each mark, and lastly the text before the end of the stream.
pub fn start(stream: impl Read + Send + 'static, mark: String) -> io::Result<Receiver<String>> {
    let (sender, parts) = mpsc::channel();
    std::thread::Builder::new().spawn(move || split(stream, mark.as_bytes(), &sender))?;
    Ok(parts)
}

fn split(mut stream: impl Read, mark: &[u8], parts: &Sender<String>) {
    let finder = Finder::new(mark);
    let mut chunk = [0; 8192];
    let mut unsorted = Vec::new();
    let mut part = Ends::default();
    loop {
        match stream.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(length) => unsorted.extend_from_slice(&chunk[..length]),
        }
        while let Some(at) = finder.find(&unsorted) {
            part.push(&unsorted[..at]);
            unsorted.drain(..at + mark.len());
            let _ = parts.send(std::mem::take(&mut part).into_text());
        }
        // The last bytes may be the start of a mark.
        let settled = unsorted.len().saturating_sub(mark.len());
        part.push(&unsorted[..settled]);
        unsorted.drain(..settled);
    }
    part.push(&unsorted);
    let _ = parts.send(part.into_text());
}

/// The start and the end of a stream of any length.
#[derive(Default)]
struct Ends {
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: u64,
}

impl Ends {
    fn push(&mut self, bytes: &[u8]) {
        let (start, end) = bytes.split_at(bytes.len().min(HALF - self.start.len()));
        self.start.extend_from_slice(start);
        self.end.extend(end);
        let excess = self.end.len().saturating_sub(HALF);
        self.end.drain(..excess);
        self.left_out += excess as u64;
    }

    fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.start.extend(format!("\n[{} bytes of output left out]\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        String::from_utf8_lossy(&self.start).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..self.1])
        }
    }

    fn parts(text: &str, step: usize) -> Vec<String> {
        let (sender, parts) = mpsc::channel();
        split(Trickle(text.as_bytes(), step), b"\0end\0", &sender);
        parts.try_iter().collect()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn parts_are_whole_however_the_bytes_arrive(
            texts in prop::collection::vec("[a-eé\n]{0,12}", 1..5),
            step in 1..20usize,
        ) {
            prop_assert_eq!(parts(&texts.join("\0end\0"), step), texts);
        }
    }

    #[test]
    fn a_flood_keeps_its_two_ends() {
        let flood = format!("first{}last", ".".repeat(3 * OUTPUT_BYTES));
        let kept = parts(&flood, 8192).remove(0);
        assert!(kept.starts_with("first") && kept.ends_with("last"));
        assert!(kept.contains(&format!("[{} bytes of output left out]", flood.len() - 2 * HALF)));
        assert!(kept.len() < OUTPUT_BYTES + 1000);
    }
}
