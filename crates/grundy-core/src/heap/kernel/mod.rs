//! The inner loops. Each is written once over [`Vectors`], and runs on the widest that the
//! processor has. The choice changes no result, and no count of steps.

mod bits;
mod collect;
mod pairs;
#[cfg(test)]
mod tests;
mod vectors;

pub(super) use self::bits::BIT_ROW;
pub(super) use self::collect::{Anchor, Sets};
pub(super) use self::pairs::{Rows, Width};
use self::vectors::Baseline;
#[cfg(target_arch = "x86_64")]
use crate::processor::{Avx2, Avx512, Sse4};

/// The heaps, or the splits, that a kernel takes at once.
pub(super) const ROW: usize = 64;

/// A number for each of some heaps, in two parts that a vector can look up and compare.
#[derive(Clone, Default)]
pub(super) struct Nibbles {
    /// The lowest four bits.
    pub lows: Vec<u8>,
    /// The other bits.
    pub highs: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {
    Baseline,
    #[cfg(test)]
    Plain,
    #[cfg(target_arch = "x86_64")]
    Sse4(Sse4),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

/// Evaluates `$body` with `$vectors` standing for the kernel's instruction set, and compiled for it.
macro_rules! with_vectors {
    ($kernel:expr, $vectors:ident => $body:expr) => {
        match $kernel {
            Kernel::Baseline => {
                let $vectors = $crate::heap::kernel::Baseline;
                $body
            }
            #[cfg(test)]
            Kernel::Plain => {
                let $vectors = $crate::heap::kernel::vectors::Plain;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Sse4($vectors) => $vectors.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2($vectors) => $vectors.run(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512($vectors) => $vectors.run(
                #[inline(always)]
                || $body,
            ),
        }
    };
}
use with_vectors;

impl Kernel {
    /// Those that this processor can run, the fastest first.
    fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let detected = [
            Avx512::detect().map(Self::Avx512),
            Avx2::detect().map(Self::Avx2),
            Sse4::detect().map(Self::Sse4),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let detected = [None];
        detected.into_iter().flatten().chain([Self::Baseline])
    }

    /// With the plain one, which may not be the baseline.
    #[cfg(test)]
    pub fn tested() -> impl Iterator<Item = Self> {
        Self::available().chain((!cfg!(target_arch = "x86_64")).then_some(Self::Plain))
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Baseline)
    }

    /// Runs `work`, compiled for this kernel's instructions as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        with_vectors!(self, _vectors => work())
    }
}
