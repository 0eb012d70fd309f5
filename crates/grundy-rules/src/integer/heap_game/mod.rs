//! Recognises subtraction and take-and-break games from the integer form.
//!
//! The rules are run on a symbolic heap `n >= 0`. Each `yield` becomes a *piece*: the heaps that it
//! leaves, as linear terms in `n` and a loop counter, under linear conditions. A piece is accepted
//! only if its conditions say exactly "take this much, whenever the heap allows it". So a rule
//! that changes at some far heap is never mistaken for a plain one. Samples can only veto the result.

mod pieces;
mod symbolic;
mod terms;

use grundy_core::heap::{Family, HeapRule, OctalCode, SubtractionSet};
use grundy_core::{Budget, Game, Halt};
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use self::pieces::Allowance;
use super::behaviour::Listed;
use super::obstacle::Refusal;
use super::original::DIFFERS;
use super::{Behaviour, IntegerRules, Reach, Shape, Var, specialise};
use crate::RuleFile;

const NOT_ONE_HEAP: &str = "a position is not one heap";

const LONGEST_CODE: u64 = 1000;

/// What a rule file turns out to be, on every heap from 0 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeapGame {
    /// Take any number.
    Nim,
    /// A game for the heap engine.
    Rule(HeapRule),
}

/// The heap game that `rules` are, if they can be shown to be one and the interpreter agrees.
pub fn recognise(rules: &IntegerRules) -> Option<HeapGame> {
    confirmed(rules).ok()
}

impl RuleFile {
    /// As [`recognise`], straight from the file. Only the heap game is compared with the interpreter.
    pub fn heap_game(&self, budget: &Budget) -> Option<HeapGame> {
        of_file(self, budget).ok()
    }
}

pub(super) fn of_file(file: &RuleFile, budget: &Budget) -> Result<HeapGame, Refusal> {
    match file.arguments() {
        _ if file.is_scored() => Err(Refusal::because("moves earn points")),
        [_] => confirmed(&specialise::unconfirmed(file, &Shape::flat(1), budget)?),
        _ => Err(Refusal::because(NOT_ONE_HEAP)),
    }
}

fn confirmed(rules: &IntegerRules) -> Result<HeapGame, Refusal> {
    let game = read(rules)?;
    let Some(original) = &rules.original else { return Ok(game) };
    let rule = match &game {
        HeapGame::Nim => &HeapRule::Subtraction(SubtractionSet::new(vec![1..=u64::MAX], vec![])),
        HeapGame::Rule(rule) => rule,
    };
    let stopped = |_| Refusal::because("the time or the memory ran out");
    for (point, expected) in original.findings(Reach::Far, &Budget::default()).map_err(stopped)? {
        if point[0].to_u64().is_some_and(|heap| agrees(rule, heap, expected) != Some(true)) {
            original.differs("the heap game that the rules were taken for", point);
            break;
        }
    }
    if original.is_trusted() { Ok(game) } else { Err(DIFFERS) }
}

/// Whether the rule does at a heap what the interpreter does.
fn agrees(rule: &HeapRule, heap: u64, expected: &Behaviour<Listed>) -> Option<bool> {
    let mut known = Vec::new();
    for parts in expected.options()?.iter() {
        let mut heaps = SmallVec::<[u64; 2]>::new();
        for part in parts {
            let large = || Shape::of_any_size(part)?.1[0].to_u64();
            heaps.push(part.reader().small().map_or_else(large, |left| left.to_u64())?);
        }
        heaps.retain(|left| *left != 0);
        heaps.sort_unstable();
        let taken = heaps.iter().try_fold(heap, |rest, &left| rest.checked_sub(left))?;
        let is_even_split = *rule == HeapRule::UnequalSplit && heaps.first() == heaps.last();
        if !rule.allows(taken, heaps.len()) || is_even_split {
            return Some(false);
        }
        known.push(heaps);
    }
    if matches!(expected, Behaviour::Includes(_)) {
        return Some(true);
    }
    known.sort_unstable();
    let is_known = &mut |heaps: &[u64]| {
        known.binary_search_by(|it| it[..].cmp(heaps)).map(drop).map_err(|_| Halt::Enough)
    };
    Some(rule.options(&heap, &Budget::default(), is_known).is_ok())
}

/// Blames the place that a variable is from.
fn refusal(rules: &IntegerRules, var: Option<Var>, reason: &'static str) -> Refusal {
    let place = var.filter(|var| var.0 >= rules.arity).and_then(|var| rules.places.get(var.0));
    Refusal { place: place.cloned(), reason }
}

fn read(rules: &IntegerRules) -> Result<HeapGame, Refusal> {
    if rules.arity != 1 {
        return Err(Refusal::because(NOT_ONE_HEAP));
    } else if rules.terminal.is_some() {
        return Err(Refusal::because("the game has a `terminal`"));
    }
    let mut allowances = Vec::new();
    for piece in symbolic::pieces(rules)? {
        let odd = "a move is not to take a set amount, or to split, whenever the heap allows it";
        let odd = refusal(rules, piece.source, odd);
        allowances.extend(piece.allowances().ok_or(odd)?);
    }
    let mixed =
        "the moves together are no subtraction game, and no octal game of 1000 digits or fewer";
    combined(allowances).ok_or(Refusal::because(mixed))
}

fn combined(allowances: Vec<Allowance>) -> Option<HeapGame> {
    let (mut whole, mut partial, mut splits, mut others) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for allowance in allowances {
        match allowance {
            Allowance::Whole(takes) => whole.push(takes),
            Allowance::Partial(takes) => partial.push(takes),
            Allowance::Split(take) => splits.push(take),
            other => others.push(other),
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
