//! The records of one save, which stay readable after later saves have replaced the file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::sync::Arc;

use super::format::{Cursor, Flaw};

pub(crate) struct Snapshot {
    pub(super) file: Arc<File>,
    pub(super) first: Cursor,
    pub(super) end: u64,
}

impl Snapshot {
    /// The bytes that the records take on the disk.
    pub fn bytes(&self) -> u64 {
        self.end - self.first.offset
    }

    /// Reads the records from the disk again, one at a time. An error ends them.
    pub fn records(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let (mut file, mut cursor) = (&*self.file, self.first);
        std::iter::from_fn(move || {
            (cursor.offset < self.end).then(|| {
                let record = file.seek(SeekFrom::Start(cursor.offset)).and_then(|_| {
                    cursor.read(&mut file, self.end).map_err(|flaw| match flaw {
                        Flaw::Unreadable(error) => error,
                        _ => io::Error::other("something else has changed it"),
                    })
                });
                record.inspect_err(|_| cursor.offset = self.end)
            })
        })
    }
}
