//! What running rules ask of their caller.

use grundy_core::{Budget, Stop};
use smallvec::SmallVec;

use super::fuel::Fuel;

pub type Point = SmallVec<[i64; 8]>;

/// Why a function of the rules did not reach its end.
#[derive(Debug)]
pub enum Break {
    Bail,
    /// The host has seen the options it needs.
    Enough,
    /// They have looped for too long on one position.
    Endless,
    Stop(Stop),
}

impl From<Stop> for Break {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

/// The options `first + i * direction` for `i` in `0..count`. All of them fit 64 bits.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Which `yield` of the rules this is. It decides the direction, which is not zero.
    pub site: usize,
    pub first: &'a [i64],
    pub direction: &'a [i64],
    /// At least 1.
    pub count: i64,
}

impl Run<'_> {
    #[inline]
    pub fn point(&self, i: i64) -> impl Iterator<Item = i64> {
        let axes = self.first.iter().zip(self.direction);
        axes.map(move |(first, step)| first.wrapping_add(step.wrapping_mul(i)))
    }
}

pub trait Host {
    fn meter(&mut self) -> (&mut Fuel, &Budget);

    /// Takes one option: the coordinates of its components, end to end.
    fn option(&mut self, coordinates: &[i64]) -> Result<(), Break>;

    fn run(&mut self, run: Run) -> Result<(), Break> {
        (0..run.count).try_for_each(|i| {
            self.burn(1)?;
            self.option(&run.point(i).collect::<Point>())
        })
    }

    /// Lets native code note solved options itself, in place of calling [`Host::option`]. Until
    /// the function ends, the host must neither move nor resize the two.
    #[cfg(feature = "native")]
    fn window(&mut self) -> Option<(&super::dense::Dense, &mut super::seen::Seen)> {
        None
    }

    #[inline]
    fn burn(&mut self, iterations: i64) -> Result<(), Break> {
        let (fuel, budget) = self.meter();
        fuel.burn(iterations, budget)
    }
}

/// The host of `legal` and `terminal`, which yield nothing.
pub struct Question<'a>(pub &'a mut Fuel, pub &'a Budget);

impl Host for Question<'_> {
    fn meter(&mut self) -> (&mut Fuel, &Budget) {
        (self.0, self.1)
    }

    fn option(&mut self, _: &[i64]) -> Result<(), Break> {
        Err(Break::Bail)
    }
}
