//! Recognises subtraction and take-and-break games from the integer form.
//!
//! The rules are run on a symbolic heap `n >= 0`. Each `yield` becomes a *piece*: the heaps that it
//! leaves, as linear terms in `n` and a loop counter, under linear conditions. A piece is accepted
//! only if its conditions say exactly "take this much, whenever the heap allows it". No move is
//! ever sampled, so a rule that changes at some far heap is never mistaken for a plain one.

mod pieces;
mod symbolic;
mod terms;

use grundy_core::heap::{Family, HeapRule, OctalCode, SubtractionSet};

use self::pieces::Allowance;
use super::IntegerRules;

const LONGEST_CODE: u64 = 1000;

/// What a rule file turns out to be, on every heap from 0 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeapGame {
    /// Take any number.
    Nim,
    /// A game for the heap engine.
    Rule(HeapRule),
}

/// The heap game that `rules` are, if they can be shown to be one.
pub fn recognise(rules: &IntegerRules) -> Option<HeapGame> {
    if rules.arity != 1 || rules.terminal.is_some() {
        return None;
    }
    let (mut whole, mut partial, mut splits, mut others) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for piece in symbolic::pieces(rules)? {
        for allowance in piece.allowances()? {
            match allowance {
                Allowance::Whole(takes) => whole.push(takes),
                Allowance::Partial(takes) => partial.push(takes),
                Allowance::Split(take) => splits.push(take),
                other => others.push(other),
            }
        }
    }
    let as_set = |takes: &Vec<_>, families| SubtractionSet::new(takes.clone(), families);
    let is_subtraction = splits.is_empty() && as_set(&whole, vec![]) == as_set(&partial, vec![]);
    let is_endless = whole.iter().chain(&partial).any(|takes| *takes.end() == u64::MAX);
    others.dedup();
    let rule = match others[..] {
        [] if is_subtraction && is_endless => {
            return (as_set(&whole, vec![]).as_interval()?.0 == 1).then_some(HeapGame::Nim);
        }
        [] if is_subtraction && !whole.is_empty() => HeapRule::Subtraction(as_set(&whole, vec![])),
        [Allowance::Squares] if is_subtraction && !is_endless => {
            HeapRule::Subtraction(as_set(&whole, vec![Family::Squares]))
        }
        [Allowance::UnequalSplit] if is_subtraction && whole.is_empty() => HeapRule::UnequalSplit,
        [] => {
            let last = whole
                .iter()
                .chain(&partial)
                .map(|takes| *takes.end())
                .chain(splits.iter().copied())
                .max();
            let digit = |take: u64| {
                let [none, one] = [&whole, &partial]
                    .map(|ranges| ranges.iter().any(|takes| takes.contains(&take)));
                u8::from(none) + 2 * u8::from(one) + 4 * u8::from(splits.contains(&take))
            };
            HeapRule::Octal(OctalCode::new(
                splits.contains(&0),
                (1..=last.filter(|&last| last <= LONGEST_CODE)?).map(digit).collect(),
            )?)
        }
        _ => return None,
    };
    Some(HeapGame::Rule(rule))
}
