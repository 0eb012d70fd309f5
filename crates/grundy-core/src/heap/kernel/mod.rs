//! The inner loops, in a portable form that compilers vectorise, and for the vector unit found at
//! run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(test)]
mod tests;

use crate::heap::table::Cell;
#[cfg(target_arch = "x86_64")]
use crate::processor::Avx2;

/// Cells compared between looks for a hit, so that the compiler can vectorise each run.
const CHUNK: usize = 128;

/// The heaps whose values are collected at once.
pub(super) const LANES: usize = 32;
pub(super) const BLOCK: usize = 512;

/// Cells that begin a cache line.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Block<T>(pub [T; BLOCK]);

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

/// Calls the kernel's own function of that name.
macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*)) => {
        match $kernel {
            Kernel::Portable => $name($($argument),*),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.$name($($argument),*),
        }
    };
}

impl Kernel {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// Runs `work`, compiled for this kernel's instructions as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        dispatch!(self, run(work))
    }

    /// ORs into `union` the runs of `WORDS` little-endian words that begin each of `rows`.
    #[inline(always)]
    pub fn or_rows<'a, const WORDS: usize>(
        self,
        rows: impl Iterator<Item = &'a [u8]>,
        union: &mut [u64; WORDS],
    ) {
        dispatch!(self, or_rows(rows, union))
    }

    /// A bit for each of `cells`, set if it is `target`. There are 64 cells for each word.
    pub fn equal_bits<T: Cell>(self, cells: &[T], target: u32, words: &mut [[u8; 8]]) {
        if target > T::MAX {
            return words.fill([0; 8]);
        }
        dispatch!(self, equal_bits(cells, T::narrow(target), words))
    }

    /// Sets bit `v % 8` of `sets[v / 8][i]` where `v` is `cells[start + i]` for one of `starts`.
    /// `sets` has room for every cell, in a multiple of 16 values.
    pub fn collect_values<T: Cell>(
        self,
        cells: &[T],
        starts: impl Iterator<Item = usize> + Clone,
        sets: &mut [[u8; LANES]],
    ) {
        dispatch!(self, collect_values(cells, starts, sets))
    }

    /// The xors of the first block of `rising`, and the first block of `falling` read backwards.
    #[inline(always)]
    pub fn xor_pairs<T: Cell>(self, rising: &[T], falling: &[T], sums: &mut Block<T>) {
        dispatch!(self, xor_pairs(rising, falling, sums))
    }

    #[inline(always)]
    pub fn contains<T: Cell>(self, sums: &Block<T>, target: T) -> bool {
        dispatch!(self, contains(sums, target))
    }

    /// Roughly where a cell of `rising`, and the cell as far from the end of `falling`, first have
    /// the xor `target`. The slices are equally long.
    #[inline(always)]
    pub fn find_pair<T: Cell>(self, rising: &[T], falling: &[T], target: T) -> Option<usize> {
        dispatch!(self, find_pair(rising, falling, target))
    }
}

#[inline(always)]
fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline]
fn or_rows<'a, const WORDS: usize>(rows: impl Iterator<Item = &'a [u8]>, union: &mut [u64; WORDS]) {
    let mut words = *union;
    for row in rows {
        for (word, &bytes) in words.iter_mut().zip(row[..8 * WORDS].as_chunks().0) {
            *word |= u64::from_le_bytes(bytes);
        }
    }
    *union = words;
}

fn equal_bits<T: Cell>(cells: &[T], target: T, words: &mut [[u8; 8]]) {
    /// Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (word, cells) in words.iter_mut().zip(cells.as_chunks::<64>().0) {
        let flags = cells.map(|cell| u8::from(cell == target));
        for (byte, &flags) in word.iter_mut().zip(flags.as_chunks().0) {
            *byte = (u64::from_le_bytes(flags).wrapping_mul(GATHER) >> 56) as u8;
        }
    }
}

fn collect_values<T: Cell>(
    cells: &[T],
    starts: impl Iterator<Item = usize>,
    sets: &mut [[u8; LANES]],
) {
    for start in starts {
        for (lane, cell) in cells[start..start + LANES].iter().enumerate() {
            sets[cell.index() / 8][lane] |= 1 << (cell.index() % 8);
        }
    }
}

fn xor_pairs<T: Cell>(rising: &[T], falling: &[T], sums: &mut Block<T>) {
    let pairs = rising[..BLOCK].iter().zip(falling[..BLOCK].iter().rev());
    sums.0.iter_mut().zip(pairs).for_each(|(sum, (&a, &b))| *sum = a ^ b);
}

fn contains<T: Cell>(sums: &Block<T>, target: T) -> bool {
    sums.0.iter().fold(false, |hit, &sum| hit | (sum == target))
}

fn find_pair<T: Cell>(rising: &[T], falling: &[T], target: T) -> Option<usize> {
    let chunk =
        rising.chunks(CHUNK).zip(falling.rchunks(CHUNK)).position(|(rising, falling)| {
            rising
                .iter()
                .zip(falling.iter().rev())
                .fold(false, |hit, (&a, &b)| hit | (a ^ b == target))
        })?;
    Some(chunk * CHUNK)
}
