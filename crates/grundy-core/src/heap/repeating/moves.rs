//! The moves of a repeating code, from a heap of any size to a given value. They come in the order
//! of the tokens that they leave.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::RepeatingCode;
use crate::heap::moves::Finder;
use crate::heap::{HeapValues, Period};
use crate::numbers::saturating_sub;
use crate::{Flow, Halt, Nimber};

impl RepeatingCode {
    fn allows_large(&self, take: &BigUint, heaps: usize) -> bool {
        let length = self.cycle_length() as u64;
        let like = || Some(self.start() as u64 * length + (take % length).to_u64()?);
        take.to_u64().or_else(like).is_some_and(|take| self.allows(take, heaps))
    }

    /// With a saltus no move splits, and each place in the period has a value only once.
    pub(in crate::heap) fn rising_moves_to(
        &self,
        (values, found): (&HeapValues, Period),
        heap: &BigUint,
        target: &Nimber,
        visit: &mut dyn FnMut(&[BigUint]) -> Flow,
    ) -> Flow {
        let with_target = |first: u64| {
            let rise = target.heap().checked_sub(&values.get(first)?.into())?;
            let (periods, remainder) = rise.div_rem(&found.saltus.into());
            let is_reached = remainder.is_zero() && (first >= found.preperiod || periods.is_zero());
            is_reached.then(|| periods * found.period + first)
        };
        let mut rests: Vec<_> =
            (0..found.preperiod + found.period).filter_map(with_target).collect();
        rests.sort();
        rests.into_iter().take_while(|rest| rest < heap).try_for_each(|rest| {
            let heaps = usize::from(!rest.is_zero());
            if self.allows_large(&(heap - &rest), heaps) { visit(&[rest][..heaps]) } else { Ok(()) }
        })
    }

    /// Past the preperiod, the remainders that allow such a move repeat. So one round of them is
    /// tried, and only those that succeed are tried again.
    pub(in crate::heap) fn moves_to(&self, heap: &BigUint, finder: &mut Finder) -> Flow {
        let (repeats_from, round) = finder.period().map_or((u64::MAX, 0), |found| {
            let round = found.period.lcm(&(self.cycle_length() as u64));
            (2 * (found.preperiod + 1 + round), round)
        });
        // From here on the take has a digit of the prefix.
        let near = saturating_sub(&(heap + 1u32), &self.start().into());
        let mut fruitful = Vec::new();
        for rest in 0..near.to_u64().unwrap_or(u64::MAX).min(repeats_from + round) {
            if self.leave(heap, rest.into(), finder)? && rest >= repeats_from {
                fruitful.push(rest);
            }
        }
        let mut shift = BigUint::from(round);
        while fruitful.first().is_some_and(|&first| &shift + first < near) {
            for rest in fruitful.iter().map(|&first| &shift + first).filter(|rest| *rest < near) {
                self.leave(heap, rest, finder)?;
            }
            shift += round;
        }
        let mut rests = (0..self.start()).map(|more| &near + more).take_while(|rest| rest <= heap);
        rests.try_for_each(|rest| self.leave(heap, rest, finder).map(drop))
    }

    /// Visits the moves that leave `rest` tokens, and says whether there are any.
    fn leave(&self, heap: &BigUint, rest: BigUint, finder: &mut Finder) -> Result<bool, Halt> {
        let (take, before) = (heap - &rest, finder.found);
        if self.allows_large(&take, usize::from(!rest.is_zero())) {
            finder.leave(rest.clone())?;
        }
        if self.allows_large(&take, 2) {
            finder.split(&rest, &(&rest / 2u32))?;
        }
        Ok(finder.found > before)
    }
}
