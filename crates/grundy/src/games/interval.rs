//! `bash:M` and `take:P,Q`.

use grundy_core::ClosedForm;
use grundy_core::classics::Interval;
use grundy_core::misere::Reach;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::closed_heaps::ClosedHeaps;
use super::family::Family;
use super::{Build, GameInfo};
use crate::game::HeapTheorem;

pub(super) const BASH: GameInfo = GameInfo {
    name: "bash:M",
    aliases: &[],
    position: "heaps",
    rule: "Take 1 to M stones from one heap.",
    example: "bash:3 21",
    build: Build::Parameters(|text| BASH_FAMILY.read(text)),
};

pub(super) const TAKE: GameInfo = GameInfo {
    name: "take:P,Q",
    aliases: &[],
    position: "heaps",
    rule: "Take P to Q stones from one heap. A remainder below P must be taken whole.",
    example: "take:3,7 25",
    build: Build::Parameters(|text| TAKE_FAMILY.read(text)),
};

const BASH_FAMILY: Family<1> = Family {
    name: "bash",
    letters: ["M"],
    rules: Some("def moves(n): return range(max(n - M, 0), n)"),
    member: |name, [most]| Ok(up_to(most)?.describe(name)),
};

const TAKE_FAMILY: Family<2> = Family {
    name: "take",
    letters: ["P", "Q"],
    rules: Some("def moves(n): return [0] if 0 < n < P else range(max(n - Q, 0), n - P + 1)"),
    member: |name, [least, most]| {
        let game = Interval::new(least, most).ok_or("expected 1 <= P <= Q")?;
        Ok(game.taking_remainder().describe(name))
    },
};

/// Taking from 1 to `most`.
pub(super) fn up_to(most: BigUint) -> Result<Interval, &'static str> {
    Interval::new(BigUint::one(), most).ok_or("expected M to be at least 1")
}

impl ClosedHeaps for Interval {
    fn allows(&self, heap: &BigUint, parts: &[BigUint]) -> bool {
        self.reach(heap).contains(&parts.iter().sum())
    }

    fn rule(&self) -> String {
        let (least, most) = (self.period() - self.most(), self.most());
        let amount = match least == *most {
            true if least.is_one() => "1 stone".to_owned(),
            true => format!("{least} stones"),
            false => format!("{least} to {most} stones"),
        };
        let remainder = match least.is_one() || self.reach(&BigUint::one()).is_empty() {
            true => String::new(),
            false => format!(" A heap of fewer than {least} must be taken whole."),
        };
        format!("Take {amount} from one heap.{remainder}")
    }

    fn transcript(&self) -> String {
        let left = self.reach(&self.period());
        let (least, most) = (left.start, left.end - 1u8);
        let whole = if self.reach(&BigUint::one()).is_empty() { 0u8.into() } else { least.clone() };
        format!(
            "def moves(n): return [0] if 0 < n < {whole} else range(max(n - {most}, 0), n - {least} + 1)"
        )
    }
}

impl HeapTheorem for Interval {
    fn is_misere_nim(&self) -> bool {
        true
    }

    fn periodicity(&self) -> (u64, BigUint, u64) {
        (0, self.period(), 0)
    }

    fn reach(&self) -> Option<Reach> {
        Some(Reach { taken: self.most().to_u64()?, parts: 1 })
    }

    fn reason(&self, heap: &BigUint) -> String {
        let period = self.period();
        format!(
            "Whatever one player takes, the other can bring the total to {period}, so only the remainder\n\
             modulo {period} matters. {heap} leaves {}, which has value {}.",
            heap % &period,
            self.value(heap)
        )
    }
}
