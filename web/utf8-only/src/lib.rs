//! The reader of UTF-16 brings the tables of every legacy encoding with it. The page's files are
//! text that the browser has decoded already, so there the bytes pass straight through.

use std::io::{Read, Result};
use std::marker::PhantomData;

pub struct DecodeReaderBytes<R, B>(R, PhantomData<B>);

pub struct DecodeReaderBytesBuilder;

impl DecodeReaderBytesBuilder {
    pub fn new() -> Self {
        Self
    }

    pub fn utf8_passthru(self, _: bool) -> Self {
        self
    }

    pub fn strip_bom(self, _: bool) -> Self {
        self
    }

    pub fn build<R: Read>(self, reader: R) -> DecodeReaderBytes<R, Vec<u8>> {
        DecodeReaderBytes(reader, PhantomData)
    }
}

impl<R: Read, B> Read for DecodeReaderBytes<R, B> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.0.read(buffer)
    }
}
