//! What can be said of a run only when all its suites are in.

use crate::host::Host;
use crate::report::{Remark, Run};

/// The remarks on a finished run. `report` asks again of merged shards, perhaps on another
/// machine, so this changes no file.
pub fn review(run: &Run, host: &Host) -> Vec<Remark> {
    [super::goldens::remarks(run, host), super::recordings::remarks(run)].concat()
}
