//! Splitting into cases, by a beam search over decision lists.
//!
//! A case is a guard and a value that is right wherever the guard holds. Taking a case's samples
//! away leaves a smaller problem of the same kind, until one value covers all that is left. With
//! the values 0 and 1, such a list is a nest of `and` and `or`.

use grundy_core::{Budget, Stop};
use hashbrown::HashSet;

use super::effort::Effort;
use super::logic::case;
use super::pieces::{Piece, Pieces, Rows};
use super::style::{Plainest, length};
use crate::language::Expr;

const MOST_CASES: usize = 10;
const MOST_CONJUNCTS: usize = 4;
/// What joining a case to a list adds to its length.
const CASE_BITS: f64 = 4.0;
/// What a look at a piece costs when its rows are counted, and not just tested.
const COUNTING_LOOKS: usize = 5;
const LOOKS_PER_STEP: usize = 16;

#[derive(Clone)]
struct List {
    cases: Vec<(Piece, Piece)>,
    left: Rows,
    bits: f64,
}

struct Splitter<'a> {
    pieces: &'a Pieces,
    effort: Effort,
    looks: usize,
    /// The looks that the budget has been told of.
    charged: usize,
}

/// The `count` pieces that score highest.
fn best(pieces: &[Piece], count: usize, score: impl Fn(&Piece) -> Option<f64>) -> Vec<&Piece> {
    let mut top: Vec<(f64, &Piece)> = Vec::new();
    for piece in pieces {
        let Some(score) = score(piece) else { continue };
        if top.get(count - 1).is_none_or(|last| last.0 < score) {
            top.insert(top.partition_point(|other| other.0 >= score), (score, piece));
            top.truncate(count);
        }
    }
    top.into_iter().map(|(_, piece)| piece).collect()
}

/// The shortest `1 / divisor` of the pieces.
fn shortest(pieces: &[Piece], divisor: usize) -> &[Piece] {
    &pieces[..(pieces.len() / divisor).max(1000).min(pieces.len())]
}

impl<'a> Splitter<'a> {
    fn charge(&mut self, budget: &Budget) -> Result<(), Stop> {
        let looks = self.looks - std::mem::replace(&mut self.charged, self.looks);
        budget.spend(1 + (looks / LOOKS_PER_STEP) as u64)
    }

    /// The shortest value, if under `limit`, that is right on all of `rows`.
    fn covering(&mut self, values: &'a [Piece], rows: &Rows, limit: f64) -> Option<&'a Piece> {
        let values = &values[..values.partition_point(|value| value.bits < limit)];
        let place = values.iter().position(|value| rows.is_within(&value.rows));
        self.looks += place.unwrap_or(values.len());
        place.map(|place| &values[place])
    }

    /// Guards that take in much of `right` for their length, and none of `wrong`.
    fn pure_guards(&mut self, right: &Rows, wrong: &Rows) -> Vec<&'a Piece> {
        self.looks += self.pieces.guards.len();
        // The first guard favours reach, and the second brevity.
        let mut top: [(f64, Option<&Piece>); 2] = [(f64::MIN, None); 2];
        for guard in &self.pieces.guards {
            if !guard.rows.meets(wrong) && guard.rows.meets(right) {
                let reach = f64::from(guard.rows.and(right).count());
                let scores = [reach - guard.bits / 3.0, reach / (guard.bits * guard.bits)];
                for (slot, score) in top.iter_mut().zip(scores).filter(|(slot, s)| slot.0 < *s) {
                    *slot = (score, Some(guard));
                }
                self.looks += COUNTING_LOOKS;
            }
        }
        top.into_iter().filter_map(|(_, guard)| guard).collect()
    }

    /// Guards that keep much of `right` and little of `wrong`, but need another to finish the job.
    fn narrowing(&mut self, right: &Rows, wrong: &Rows, count: usize) -> Vec<&'a Piece> {
        let share = f64::from(right.count()) / f64::from(right.count() + wrong.count());
        let short = shortest(&self.pieces.guards, 8);
        self.looks += 2 * COUNTING_LOOKS * short.len();
        best(short, count, |guard| {
            let [good, bad] = [right, wrong].map(|rows| f64::from(guard.rows.and(rows).count()));
            (bad > 0.0 && good > share * (good + bad))
                .then(|| good * (good / (good + bad) / share).log2() - guard.bits / 4.0)
        })
    }

    /// Guards of one to `MOST_CONJUNCTS` conditions, under which `value` is right on the rows `left`.
    fn guards_for(&mut self, value: &Piece, left: &Rows) -> Vec<Piece> {
        let (right, wrong) = (left.and(&value.rows), left.without(&value.rows));
        let mut guards: Vec<_> = self.pure_guards(&right, &wrong).into_iter().cloned().collect();
        let is_thorough = self.effort.beam > MOST_CONJUNCTS;
        for first in self.narrowing(&right, &wrong, 1 + usize::from(is_thorough)) {
            let mut guard = first.clone();
            for conjuncts in 2..=MOST_CONJUNCTS {
                let (right, wrong) = (right.and(&guard.rows), wrong.and(&guard.rows));
                let lasts = self.pure_guards(&right, &wrong);
                let is_complete = lasts.iter().any(|last| right.is_within(&last.rows));
                guards.extend(lasts.into_iter().map(|last| guard.and(last)));
                if is_complete || !is_thorough || conjuncts == MOST_CONJUNCTS {
                    break;
                }
                let Some(next) = self.narrowing(&right, &wrong, 1).pop() else { break };
                guard = guard.and(next);
            }
        }
        guards
    }

    fn next_cases(&mut self, left: &Rows) -> Vec<(Piece, Piece)> {
        let Pieces { guards, values, ones, .. } = self.pieces;
        let constants = if ones.is_some() { values.len().min(2) } else { 0 };
        let reach =
            |value: &Piece| Some(f64::from(value.rows.and(left).count()) - value.bits / 3.0);
        let likely = best(&values[constants..], 4 - constants, reach);
        self.looks += COUNTING_LOOKS * values.len();
        let mut cases = Vec::new();
        for value in values[..constants].iter().chain(likely) {
            let guards = self.guards_for(value, left);
            cases.extend(guards.into_iter().map(|guard| (guard, value.clone())));
        }
        // A value that is right in one plain case only need not be right often.
        let mut seen = HashSet::<_>::from_iter([*left, Rows::default()]);
        let plain = guards.iter().filter(|guard| seen.insert(guard.rows.and(left)));
        for guard in plain.filter(|guard| guard.bits < 26.0).take(16 * self.effort.beam) {
            let value = self.covering(shortest(values, 8), &guard.rows.and(left), f64::MAX);
            cases.extend(value.map(|value| (guard.clone(), value.clone())));
        }
        cases
    }

    /// The list's length, plus a guess at what the rest will take.
    fn promise(&self, list: &List) -> f64 {
        let count = f64::from(list.left.count());
        let Some(ones) = &self.pieces.ones else { return list.bits + 12.0 * count.sqrt() };
        let ones = f64::from(list.left.and(ones).count());
        let part = |class: f64| class * (count / class.max(1.0)).log2();
        list.bits + 12.0 * (part(ones) + part(count - ones)).sqrt()
    }

    fn formula(&self, list: &List, last: &Piece) -> Expr {
        list.cases.iter().rev().fold(last.term(), |rest, (guard, value)| {
            case(guard.term(), value.term(), rest, self.pieces.ones.is_some())
        })
    }
}

/// The shortest list that fits the pieces, if it might beat `plainest`, which is offered each one.
pub(super) fn split(
    pieces: &Pieces,
    effort: Effort,
    budget: &Budget,
    plainest: &mut Plainest,
) -> Result<Option<Expr>, Stop> {
    let mut limit = plainest.limit;
    let mut splitter = Splitter { pieces, effort, looks: 0, charged: 0 };
    let mut lists = vec![List { cases: Vec::new(), left: pieces.all, bits: 0.0 }];
    let (mut found, mut seen) = (None, HashSet::new());
    for _ in 0..=MOST_CASES {
        lists.sort_by_cached_key(|list| (16.0 * splitter.promise(list)) as u64);
        lists.retain(|list| list.bits < limit && seen.insert(list.left));
        lists.truncate(8 * effort.beam);
        let mut open = Vec::new();
        for list in lists {
            splitter.charge(budget)?;
            let last = splitter.covering(&pieces.values, &list.left, limit - list.bits);
            let formula = last.map(|last| splitter.formula(&list, last));
            if let Some(formula) = formula.filter(|formula| length(formula) < limit) {
                plainest.offer(&formula, budget)?;
                (limit, found) = (length(&formula).min(plainest.limit), Some(formula));
            }
            open.push(list);
        }
        open.retain(|list| list.bits + 20.0 < limit);
        lists = Vec::new();
        for list in open.iter().take(effort.beam) {
            splitter.charge(budget)?;
            if splitter.looks > effort.looks {
                break;
            }
            for (guard, value) in splitter.next_cases(&list.left) {
                // A truth value vanishes into `and` or `or`.
                let is_free = pieces.ones.is_some() && matches!(value.term(), Expr::Constant(_));
                let mut longer = list.clone();
                longer.bits += CASE_BITS + guard.bits + if is_free { 0.0 } else { value.bits };
                longer.left = list.left.without(&guard.rows);
                longer.cases.push((guard, value));
                lists.extend((longer.left != Rows::default()).then_some(longer));
            }
        }
    }
    Ok(found)
}
