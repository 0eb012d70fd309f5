//! Keeps two runs from saving to one file, on the file systems that have locks.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use same_file::Handle;

use super::refusal;
use crate::error::InputError;

/// How a lock is taken, so that a test can stand in for a file system that has none.
pub(super) type Locker = fn(&File) -> Result<(), TryLockError>;

/// Opens or creates the file and locks it. The second part is a note, if it could not be locked.
pub(super) fn open(path: &Path, lock: Locker) -> Result<(File, Option<String>), InputError> {
    let failed = |error| refusal(path, &format!("cannot be opened: {error}"));
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(refusal(path, "is not a regular file"));
    }
    let mut options = File::options();
    let file = options.read(true).write(true).create(true).open(path).map_err(failed)?;
    let is_ours = match lock(&file) {
        // Another run may have put a new file in its place between the opening and the locking.
        Ok(()) => {
            let opened = file.try_clone().and_then(Handle::from_file).map_err(failed)?;
            opened == Handle::from_path(path).map_err(failed)?
        }
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(cause)) => {
            let note = format!(
                "the checkpoint {} cannot be locked ({cause}), so take care that no other run \
                 uses it at the same time",
                path.display()
            );
            return Ok((file, Some(note)));
        }
    };
    if is_ours { Ok((file, None)) } else { Err(refusal(path, "is in use by another run")) }
}
