//! `lasker`.

use grundy_core::ClosedForm;
use grundy_core::classics::Lasker;
use num_bigint::BigUint;

use super::closed_heaps::ClosedHeaps;
use super::{Build, GameInfo};
use crate::game::HeapTheorem;

pub(super) const LASKER: GameInfo = GameInfo {
    name: "lasker",
    aliases: &["laskers-nim"],
    position: "heaps",
    rule: "Take any number of stones from one heap, or split a heap in two.",
    example: "lasker 2 5 7",
    build: Build::Plain(|| Lasker.describe(LASKER.name).game()),
};

impl ClosedHeaps for Lasker {
    const SPLITS: bool = true;

    fn allows(&self, heap: &BigUint, parts: &[BigUint]) -> bool {
        (parts.iter().sum::<BigUint>() == *heap) == (parts.len() == 2) && *heap != BigUint::ZERO
    }

    fn rule(&self) -> String {
        LASKER.rule.to_owned()
    }

    fn transcript(&self) -> String {
        "from grundy import Sum\n\
         def moves(n): return list(range(n)) + [Sum(part, n - part) for part in range(1, n)]"
            .to_owned()
    }
}

impl HeapTheorem for Lasker {
    fn is_misere_nim(&self) -> bool {
        false
    }

    fn periodicity(&self) -> (u64, BigUint, u64) {
        (1, 4u32.into(), 4)
    }

    fn reason(&self, heap: &BigUint) -> String {
        format!(
            "In Lasker's Nim a heap's value is its size, except that 4k+3 and 4k+4 swap values.\nSo {heap} has value {}.",
            self.value(heap)
        )
    }
}
