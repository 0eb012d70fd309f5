//! Recent values as one bit string for each value, so that one load asks a question of hundreds of
//! neighbouring heaps.

use crate::heap::table::Cell;
use crate::{Budget, Lease, Stop};

const CACHE_LINE: usize = 64;
/// Heaps that can be added beyond those that must be kept, before the planes start afresh.
const SLACK: usize = 1 << 14;

/// Bit `heap - first` of plane `v` is set if that heap has been added and has the value `v`.
pub(super) struct Planes {
    bytes: Vec<u8>,
    stride: usize,
    /// A multiple of 8.
    first: usize,
    end: usize,
    look_back: usize,
    look_ahead: usize,
    _lease: Lease,
}

impl Planes {
    /// Planes for values below `bound`, readable from `look_back` heaps before the end of the
    /// values to `look_ahead` after it. Heaps not yet added read as having no value.
    pub fn new(
        bound: usize,
        look_back: usize,
        look_ahead: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        // An odd number of lines spreads the planes over the cache's sets.
        let lines = (look_back + SLACK + look_ahead).div_ceil(8 * CACHE_LINE) | 1;
        let stride = lines * CACHE_LINE;
        let mut lease = budget.lease();
        lease.resize(bound * stride)?;
        let bytes = vec![0; bound * stride];
        Ok(Self { bytes, stride, first: 0, end: 0, look_back, look_ahead, _lease: lease })
    }

    /// Adds the values that are new since the last call.
    pub fn catch_up<T: Cell>(&mut self, values: &[T]) {
        if values.len() + self.look_ahead > self.first + 8 * self.stride {
            self.bytes.fill(0);
            self.first = values.len().saturating_sub(self.look_back) / 8 * 8;
            self.end = self.first;
        }
        // The empty heap is never a part of a split.
        for (heap, value) in values.iter().enumerate().skip(self.end.max(1)) {
            self.bytes[value.index() * self.stride + (heap - self.first) / 8] |= 1 << (heap % 8);
        }
        self.end = values.len();
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes from one plane to the next.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The byte of plane 0 that holds `heap`.
    pub fn byte_of(&self, heap: usize) -> usize {
        (heap - self.first) / 8
    }
}
