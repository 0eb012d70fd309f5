//! `nim`.

use grundy_core::classics::Nim;
use num_bigint::BigUint;

use super::closed_heaps::ClosedHeaps;
use super::{Build, GameInfo};
use crate::game::{Game, HeapTheorem};

pub(super) const NIM: GameInfo = GameInfo {
    name: "nim",
    aliases: &[],
    position: "heaps",
    rule: "Take any number of stones from one heap.",
    example: "nim 3 4 5",
    build: Build::Plain(game),
};

pub(super) fn game() -> Game {
    Nim.describe(NIM.name).game()
}

impl ClosedHeaps for Nim {
    fn allows(&self, heap: &BigUint, parts: &[BigUint]) -> bool {
        parts.iter().sum::<BigUint>() < *heap
    }

    fn rule(&self) -> String {
        NIM.rule.to_owned()
    }

    fn transcript(&self) -> String {
        "def moves(n): return range(n)".to_owned()
    }
}

impl HeapTheorem for Nim {
    fn is_misere_nim(&self) -> bool {
        true
    }

    fn periodicity(&self) -> (u64, BigUint, u64) {
        (0, 1u32.into(), 1)
    }

    fn reason(&self, _: &BigUint) -> String {
        "A Nim heap can become any smaller one, so its value is its size.".to_owned()
    }

    fn small_value(&self, heap: u64) -> Option<u64> {
        Some(heap)
    }
}
