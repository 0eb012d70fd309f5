//! Numbered lines of text from a file or a pipe, whatever system saved them.

use std::io::{self, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr2, memchr3};

/// The most bytes that one line may hold.
pub const LONGEST_LINE: usize = 64 << 20;

const FIRST_BUFFER: usize = 64 << 10;

/// Why a line is not text. Reading can go on with the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    /// The bytes are in some other encoding.
    #[error("the line is not valid UTF-8; save the text as UTF-8")]
    NotUtf8,
    /// The line holds a zero byte.
    #[error(
        "the line holds NUL bytes, so it looks binary or like UTF-16 with no byte order mark; \
         save the text as UTF-8"
    )]
    Nul,
    /// The line is longer than [`LONGEST_LINE`].
    #[error("the line is longer than the limit of {} MiB", LONGEST_LINE >> 20)]
    TooLong,
}

/// A line's number, from 1, and its text without the line end.
pub type Line<'a> = (u64, Result<&'a str, BadLine>);

/// Streams UTF-8, or UTF-16 with a byte order mark, as lines that end in LF, CRLF or CR. It reads
/// only when it holds no whole line, so it suits a terminal.
pub struct Lines<R: Read> {
    reader: DecodeReaderBytes<Source<R>, Vec<u8>>,
    /// The unread text is `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    number: u64,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    exhausted: bool,
}

impl<R: Read> Lines<R> {
    /// Wraps `reader`, which needs no buffer of its own.
    pub fn new(reader: R) -> Self {
        let source = Source { reader, delivered: 0, pause: false, ended: false };
        Self {
            reader: DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(source),
            buffer: vec![0; FIRST_BUFFER],
            start: 0,
            end: 0,
            number: 0,
            after_cr: false,
            exhausted: false,
        }
    }

    /// The next line, or None at the end of the input.
    #[inline]
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut scanned = 0;
        let mut fault = None;
        let length = loop {
            if self.after_cr && self.start < self.end {
                self.after_cr = false;
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let unread = &self.buffer[self.start..self.end];
            match memchr3(b'\n', b'\r', 0, &unread[scanned..]).map(|at| scanned + at) {
                Some(at) if unread[at] == 0 => (fault, scanned) = (Some(BadLine::Nul), at + 1),
                Some(at) => {
                    self.after_cr = unread[at] == b'\r';
                    break at;
                }
                None if self.exhausted && unread.is_empty() && fault.is_none() => return Ok(None),
                None if self.exhausted => break unread.len(),
                None => {
                    scanned = unread.len();
                    if scanned > LONGEST_LINE {
                        fault.get_or_insert(BadLine::TooLong);
                        (self.start, scanned) = (self.end, 0);
                    }
                    self.refill()?;
                }
            }
        };
        let bytes = &self.buffer[self.start..self.start + length];
        self.start = self.end.min(self.start + length + 1);
        self.number += 1;
        let text = match fault {
            Some(fault) => Err(fault),
            None => str::from_utf8(bytes).map_err(|_| BadLine::NotUtf8),
        };
        Ok(Some((self.number, text)))
    }

    /// Whether a whole line is in hand. If not, the next call may wait, so flush output first.
    #[inline]
    pub fn has_buffered_line(&self) -> bool {
        let unread = match &self.buffer[self.start..self.end] {
            [b'\n', rest @ ..] if self.after_cr => rest,
            all => all,
        };
        memchr2(b'\n', b'\r', unread).is_some()
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.resize((2 * self.end).min(LONGEST_LINE + 1), 0);
        }
        let count = self.reader.read(&mut self.buffer[self.end..])?;
        self.end += count;
        self.exhausted = count == 0;
        Ok(())
    }
}

/// Keeps the decoder from waiting on a terminal. It wants three bytes to look for a byte order
/// mark, so a shorter first line such as `7\n` is followed by one empty read, which ends the look.
struct Source<R> {
    reader: R,
    delivered: usize,
    pause: bool,
    /// A terminal reports its end only once.
    ended: bool,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::take(&mut self.pause) || self.ended || buffer.is_empty() {
            return Ok(0);
        }
        let count = loop {
            match self.reader.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.delivered = self.delivered.saturating_add(count);
        self.ended = count == 0;
        if self.delivered < 3 && memchr2(b'\n', b'\r', &buffer[..count]).is_some() {
            (self.pause, self.delivered) = (true, 3);
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte for each read.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    struct Silent;

    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::WouldBlock.into())
        }
    }

    fn all(reader: impl Read) -> Vec<Result<String, BadLine>> {
        let (mut lines, mut found) = (Lines::new(reader), Vec::new());
        while let Some((number, line)) = lines.next_line().unwrap() {
            found.push(line.map(String::from));
            assert_eq!(number, found.len() as u64);
        }
        found
    }

    #[test]
    fn encodings_and_line_ends_give_the_same_lines_however_the_bytes_arrive() {
        let expected = ["", "é", "", "b"].map(|line| Ok(line.to_owned()));
        for text in ["\né\n\nb\n", "\r\né\r\n\r\nb\r\n", "\ré\r\rb"] {
            let marked = format!("\u{feff}{text}");
            let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
                assert_eq!(all(bytes), expected);
                assert_eq!(all(Trickle(bytes)), expected);
            }
        }
    }

    #[test]
    fn reading_goes_on_after_a_bad_line() {
        let long = io::repeat(b'x').take(LONGEST_LINE as u64 + 1);
        let found = all((&b"a\xe9\nb\0\n"[..]).chain(long).chain(&b"\nok"[..]));
        let faults = [BadLine::NotUtf8, BadLine::Nul, BadLine::TooLong].map(Err);
        assert_eq!(found[..3], faults);
        assert_eq!(found[3..], [Ok("ok".to_owned())]);
    }

    #[test]
    fn a_typed_line_is_given_without_waiting_for_more() {
        for typed in ["\n", "7\n", "7\r\n", "3 4 5\r\n"] {
            let mut lines = Lines::new(typed.as_bytes().chain(Silent));
            assert_eq!(lines.next_line().unwrap(), Some((1, Ok(typed.trim()))));
            assert!(!lines.has_buffered_line());
        }
    }
}
