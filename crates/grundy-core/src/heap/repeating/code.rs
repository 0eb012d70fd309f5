//! An octal code whose last digits repeat for ever.

use std::fmt;

use crate::Flow;
use crate::heap::{HeapRule, OctalCode};

/// A code such as `0.30[3]`, with digits as in an [`OctalCode`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RepeatingCode {
    /// From `d0` on, and as few as can be.
    prefix: Vec<u8>,
    /// As few as can be, and not all 0.
    cycle: Vec<u8>,
}

impl HeapRule {
    /// The octal game with `digits` after the point, and then `cycle` over and over. Fails if a
    /// digit is above 7.
    ///
    /// ```
    /// use grundy_core::heap::HeapRule;
    ///
    /// let rule = HeapRule::repeating(false, vec![1, 7], vec![3, 7, 3, 7]).unwrap();
    /// assert_eq!(rule.to_string(), "octal:0.1[73]");
    /// ```
    pub fn repeating(splits_without_taking: bool, digits: Vec<u8>, cycle: Vec<u8>) -> Option<Self> {
        if digits.iter().chain(&cycle).any(|&digit| digit > 7) {
            return None;
        } else if cycle.iter().all(|&digit| digit == 0) {
            return OctalCode::new(splits_without_taking, digits).map(Self::Octal);
        }
        let repeats = |&length: &usize| cycle.chunks(length).all(|part| *part == cycle[..length]);
        let mut cycle = cycle[..(1..=cycle.len()).find(repeats)?].to_vec();
        let mut prefix = [vec![if splits_without_taking { 4 } else { 0 }], digits].concat();
        while prefix.len() > 1 && prefix.last() == cycle.last() {
            prefix.pop();
            cycle.rotate_right(1);
        }
        Some(Self::Repeating(RepeatingCode { prefix, cycle }))
    }
}

impl RepeatingCode {
    /// The least take whose digit repeats.
    pub(super) fn start(&self) -> usize {
        self.prefix.len()
    }

    pub(super) fn cycle_length(&self) -> usize {
        self.cycle.len()
    }

    /// Whether `take` tokens may be taken so as to leave exactly `heaps` heaps.
    pub(in crate::heap) fn allows(&self, take: u64, heaps: usize) -> bool {
        let digit = match take.checked_sub(self.start() as u64) {
            Some(past) => self.cycle[(past % self.cycle.len() as u64) as usize],
            None => self.prefix[take as usize],
        };
        heaps <= 2 && digit >> heaps & 1 == 1
    }

    pub(in crate::heap) fn splits(&self) -> bool {
        self.prefix.iter().chain(&self.cycle).any(|digit| digit & 4 != 0)
    }

    /// Whether each amount may be taken from any heap that is large enough, or else from none.
    pub(in crate::heap) fn is_subtraction(&self) -> bool {
        self.prefix.iter().chain(&self.cycle).all(|digit| matches!(digit, 0 | 3))
    }

    /// Visits the options of `heap`, those with the fewest tokens first.
    pub(in crate::heap) fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut(&[u64]) -> Flow,
    ) -> Flow {
        if self.allows(heap, 0) {
            visit(&[])?;
        }
        let only_empties = self.cycle.iter().all(|&digit| digit <= 1);
        let least = if only_empties { heap.saturating_sub(self.start() as u64) } else { 0 };
        (least.max(1)..=heap).try_for_each(|rest| {
            if self.allows(heap - rest, 1) {
                visit(&[rest])?;
            }
            let last_small = if self.allows(heap - rest, 2) { rest / 2 } else { 0 };
            (1..=last_small).try_for_each(|small| visit(&[small, rest - small]))
        })
    }
}

impl fmt::Display for RepeatingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |digits: &[u8]| digits.iter().map(u8::to_string).collect::<String>();
        write!(f, "{}.{}[{}]", self.prefix[0], text(&self.prefix[1..]), text(&self.cycle))
    }
}
