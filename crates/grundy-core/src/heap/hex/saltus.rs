//! Proofs that a hexadecimal game has `g(n + p) = g(n) + s` for ever, where `s` is a power of 2.
//!
//! Howse and Nowakowski, "Periodicity and arithmetic-periodicity in hexadecimal games" (2004), treat
//! such sequences. The test here is not theirs, so its proof follows.
//!
//! Let the equation hold in the table from heap `e >= 1` on, and let `h` continue the table by it.
//! Call a heap free if it is at least `e`, call `value / s` its height, and let the window be the
//! table's last `2p` heaps, all at least `3(e + p)` plus the largest take. Then `h = g` if each heap
//! `n` past the table has no option worth `h(n)` and has one worth each smaller value.
//!
//! **None is worth `h(n)`.** Such an option would agree with `h(n)` modulo `2s`, and the heights of
//! its parts would add up to at least that of `h(n)`, since a xor is at most the sum. Its largest part
//! stays free when it shrinks by `p`. That lowers both heights by 1 and flips the bit `s` on both
//! sides, so both facts pass down to the window. We check that no option there has both.
//!
//! **Each smaller value is reached.** An option *rises* if it has a free part while the others' xor
//! is below `s`: adding `p` to that part adds `s` to the value. It *stays* if it has two free parts
//! whose xor is below `s`: adding `p` to both keeps the value. Either can be repeated, and three free
//! parts that stay can do both. We check for some `t`, and each heap of the window, that options that
//! stay give the values below `t`, options that do both give those from `t` to below `t + s`, and
//! options that rise give the rest. From any later heap and smaller value, step back by `(p, s)` while
//! the value is at least `t + s`, and then by `(2p, 0)`. That ends at such an option in the window.
//!
//! A failed test is tried again with `2p` and `2s`, which make more options rise and stay.

use super::HexCode;
use crate::heap::Period;
use crate::heap::table::ValueTable;
use crate::{Budget, Stop};

const RISES: u8 = 1;
const STAYS: u8 = 2;
const DOES_BOTH: u8 = 4;

/// The least period with a saltus that `table` proves, and the multiple of it that passed the test.
pub(in crate::heap) fn prove_saltus(
    code: &HexCode,
    table: &ValueTable,
    budget: &Budget,
) -> Result<Option<(Period, u64)>, Stop> {
    let values: Vec<usize> = (0..table.len()).map(|heap| table.get(heap) as usize).collect();
    let has_room = |preperiod: usize, period: usize| {
        3 * preperiod.max(1) + 5 * period + code.largest_take() <= values.len()
    };
    let candidate = |period: usize| {
        let saltus = values.last()?.checked_sub(values[values.len() - 1 - period])?;
        let last_exception =
            values.iter().zip(&values[period..]).rposition(|(a, b)| a + saltus != *b);
        let preperiod = last_exception.map_or(0, |heap| heap + 1);
        has_room(preperiod, period).then_some((preperiod, period, saltus))
    };
    let least = (1..).take_while(|&period| has_room(0, period)).find_map(candidate);
    let Some((preperiod, period, saltus)) = least.filter(|found| found.2.is_power_of_two()) else {
        return Ok(None);
    };
    let multiples = (0..).map(|doublings| 1 << doublings);
    for multiple in multiples.take_while(|multiple| has_room(preperiod, multiple * period)) {
        let test =
            Test { code, values: &values, free: preperiod.max(1), saltus: multiple * saltus };
        if test.passes(multiple * period, budget)? {
            let [preperiod, period, saltus] = [preperiod, period, saltus].map(|it| it as u64);
            return Ok(Some((Period { preperiod, period, saltus }, multiple as u64)));
        }
    }
    Ok(None)
}

struct Test<'a> {
    code: &'a HexCode,
    values: &'a [usize],
    /// The least free heap.
    free: usize,
    saltus: usize,
}

/// What the test needs to know of one total's splits in two.
struct Pairs {
    /// By value modulo `2s`, the largest sum of heights.
    tallest: Vec<Option<u32>>,
    /// The values below `s`, each with whether two free parts give it.
    low: Vec<(usize, bool)>,
}

impl Test<'_> {
    fn passes(&self, period: usize, budget: &Budget) -> Result<bool, Stop> {
        let len = self.values.len();
        let mut lease = budget.lease();
        // Without room for the test, the values are still worth computing.
        if lease.resize(len.saturating_mul(32 * self.saltus)).is_err() {
            return Ok(false);
        }
        let pairs = (0..len).map(|total| budget.check().map(|()| self.pairs(total)));
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        // By `t`, whether it suits the heaps so far.
        let mut suits = vec![true; self.values[len - 1]];
        for heap in len - 2 * period..len {
            budget.check()?;
            if self.may_reach_own_value(heap, &pairs) {
                return Ok(false);
            }
            let kinds = self.kinds_by_value(heap, &pairs);
            let staying = kinds.iter().take_while(|&&kind| kind & STAYS != 0).count();
            let rising = kinds.iter().rposition(|&kind| kind & RISES == 0).map_or(0, |at| at + 1);
            for (start, suits) in suits.iter_mut().enumerate() {
                let both = kinds.get(start..start + self.saltus);
                *suits = *suits
                    && (rising..=staying).contains(&start)
                    && both.is_some_and(|kinds| kinds.iter().all(|&kind| kind & DOES_BOTH != 0));
            }
            if !suits.contains(&true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn height(&self, value: usize) -> u32 {
        (value >> self.saltus.ilog2()) as u32
    }

    fn modulo(&self, value: usize) -> usize {
        value & (2 * self.saltus - 1)
    }

    fn pairs(&self, total: usize) -> Pairs {
        let (mut tallest, mut low) = (vec![None; 2 * self.saltus], vec![None; self.saltus]);
        for part in 1..=total / 2 {
            let (a, b) = (self.values[part], self.values[total - part]);
            let slot = &mut tallest[self.modulo(a ^ b)];
            *slot = Some(self.height(a) + self.height(b)).max(*slot);
            if let Some(slot) = low.get_mut(a ^ b) {
                *slot = Some(part >= self.free).max(*slot);
            }
        }
        let low = low.into_iter().enumerate().filter_map(|(value, it)| Some((value, it?)));
        Pairs { tallest, low: low.collect() }
    }

    /// The totals that a move from `heap` may share among `heaps` heaps.
    fn totals(&self, heap: usize, heaps: u32) -> impl Iterator<Item = usize> {
        self.code.takes_leaving(heaps).map(move |take| heap - take)
    }

    fn may_reach_own_value(&self, heap: usize, pairs: &[Pairs]) -> bool {
        let own = self.values[heap];
        let with_pair = |value: usize, total: usize| {
            let tallest = pairs[total].tallest[self.modulo(own ^ value)];
            tallest.is_some_and(|height| height + self.height(value) >= self.height(own))
        };
        let alone = |value| self.modulo(own ^ value) == 0 && value >= own;
        self.totals(heap, 1).any(|total| alone(self.values[total]))
            || self.totals(heap, 2).any(|total| with_pair(0, total))
            || self
                .totals(heap, 3)
                .any(|total| (1..total).any(|part| with_pair(self.values[part], total - part)))
    }

    /// For each value below that of `heap`, what the options of that value can do.
    fn kinds_by_value(&self, heap: usize, pairs: &[Pairs]) -> Vec<u8> {
        let mut kinds = vec![0; self.values[heap]];
        let mut note = |value: usize, rises: bool, stays: bool| {
            if let Some(kind) = kinds.get_mut(value) {
                *kind |= (u8::from(rises) * RISES)
                    | (u8::from(stays) * STAYS)
                    | (u8::from(rises && stays) * DOES_BOTH);
            }
        };
        self.totals(heap, 1).for_each(|total| note(self.values[total], true, false));
        for total in self.totals(heap, 2) {
            pairs[total].low.iter().for_each(|&(value, are_free)| note(value, false, are_free));
            for part in (self.free..total).filter(|part| self.values[total - part] < self.saltus) {
                note(self.values[part] ^ self.values[total - part], true, false);
            }
        }
        for total in self.totals(heap, 3) {
            for part in 1..total {
                for &(value, are_free) in &pairs[total - part].low {
                    note(self.values[part] ^ value, part >= self.free, are_free);
                }
            }
        }
        kinds
    }
}
