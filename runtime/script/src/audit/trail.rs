//! The file of a run's steps. It lasts for one command, and [`Audit`](super::Audit) has its version.
//!
//! A step is its kind (a byte) and its checksum (8 bytes). A state also has a count (a byte), and
//! a byte for each field, which tells the fields that differ even if the run cannot be repeated.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

const BUFFER: usize = 64 << 10;

/// What sort of thing a step is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(u8)]
pub enum StepKind {
    /// The script calls a function, with these arguments.
    Call,
    /// A call gives this value or error.
    Result,
    /// The script prints this.
    Print,
    /// A check or the script fails.
    Failure,
    /// The world is in this state.
    State,
    /// The suite is over.
    End,
}

/// One thing that two runs must agree on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What sort it is.
    pub kind: StepKind,
    /// Its checksum.
    pub print: u64,
}

pub(super) enum Trail {
    Recording(BufWriter<File>),
    Following(BufReader<File>),
}

impl Trail {
    pub fn open(path: &Path, records: bool) -> io::Result<Self> {
        Ok(match records {
            true => Self::Recording(BufWriter::with_capacity(BUFFER, File::create(path)?)),
            false => Self::Following(BufReader::with_capacity(BUFFER, File::open(path)?)),
        })
    }

    /// Takes a step, and tells whether it is the trail's. `marks` are a state's, and are replaced
    /// by the trail's.
    #[inline]
    pub fn take(&mut self, step: Step, marks: &mut Vec<u8>) -> io::Result<bool> {
        let mut bytes = [step.kind as u8; 9];
        bytes[1..].copy_from_slice(&step.print.to_le_bytes());
        match self {
            Self::Recording(file) => {
                file.write_all(&bytes)?;
                if step.kind == StepKind::State {
                    let count = u8::try_from(marks.len()).unwrap_or(u8::MAX);
                    file.write_all(&[count])?;
                    file.write_all(&marks[..count.into()])?;
                }
                Ok(true)
            }
            Self::Following(file) => {
                let (mut recorded, mut count) = ([0; 9], [0]);
                file.read_exact(&mut recorded)?;
                if recorded[0] == StepKind::State as u8 {
                    file.read_exact(&mut count)?;
                }
                marks.resize(count[0].into(), 0);
                file.read_exact(marks)?;
                Ok(recorded == bytes)
            }
        }
    }

    pub fn close(&mut self) -> io::Result<()> {
        match self {
            Self::Recording(file) => file.flush(),
            Self::Following(_) => Ok(()),
        }
    }
}
