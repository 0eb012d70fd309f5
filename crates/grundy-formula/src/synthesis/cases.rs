//! Splitting into cases, by a beam search over decision lists.
//!
//! A case is a guard and a value that is right wherever the guard holds. Taking a case's samples
//! away leaves a smaller problem of the same kind, until one value covers all that is left. With
//! the values 0 and 1, such a list is a nest of `and` and `or`.

use grundy_core::{Budget, Stop};
use hashbrown::HashSet;

use super::Effort;
use super::claims::{Claim, Claims, Rows};
use super::logic::case;
use crate::Expr;

const MOST_CASES: usize = 10;
/// What joining a case to a list adds to its length.
const CASE_BITS: f64 = 4.0;
/// What a look at a claim costs when its rows are counted, and not just tested.
const COUNTING_STEPS: usize = 5;

#[derive(Clone)]
struct List {
    cases: Vec<(Claim, Claim)>,
    left: Rows,
    bits: f64,
}

struct Splitter<'a> {
    claims: &'a Claims,
    effort: Effort,
    steps: usize,
}

/// The `count` claims that score highest.
fn best(claims: &[Claim], count: usize, score: impl Fn(&Claim) -> Option<f64>) -> Vec<&Claim> {
    let mut top: Vec<(f64, &Claim)> = Vec::new();
    for claim in claims {
        let Some(score) = score(claim) else { continue };
        if top.get(count - 1).is_none_or(|last| last.0 < score) {
            top.insert(top.partition_point(|other| other.0 >= score), (score, claim));
            top.truncate(count);
        }
    }
    top.into_iter().map(|(_, claim)| claim).collect()
}

/// The shortest `1 / divisor` of the claims.
fn shortest(claims: &[Claim], divisor: usize) -> &[Claim] {
    &claims[..(claims.len() / divisor).max(1000).min(claims.len())]
}

impl<'a> Splitter<'a> {
    /// The shortest value, if under `limit`, that is right on all of `rows`.
    fn covering(&mut self, values: &'a [Claim], rows: &Rows, limit: f64) -> Option<&'a Claim> {
        let values = &values[..values.partition_point(|value| value.bits < limit)];
        let place = values.iter().position(|value| rows.is_within(&value.rows));
        self.steps += place.unwrap_or(values.len());
        place.map(|place| &values[place])
    }

    /// Guards that take in much of `right` for their length, and none of `wrong`.
    fn pure_guards(&mut self, right: &Rows, wrong: &Rows) -> Vec<&'a Claim> {
        self.steps += self.claims.guards.len();
        // The first guard favours reach, and the second brevity.
        let mut top: [(f64, Option<&Claim>); 2] = [(f64::MIN, None); 2];
        for guard in &self.claims.guards {
            if !guard.rows.meets(wrong) && guard.rows.meets(right) {
                let reach = f64::from(guard.rows.and(right).count());
                let scores = [reach - guard.bits / 3.0, reach / (guard.bits * guard.bits)];
                for (slot, score) in top.iter_mut().zip(scores).filter(|(slot, s)| slot.0 < *s) {
                    *slot = (score, Some(guard));
                }
                self.steps += COUNTING_STEPS;
            }
        }
        top.into_iter().filter_map(|(_, guard)| guard).collect()
    }

    /// Guards of one or two conditions, under which `value` is right on the rows `left`.
    fn guards_for(&mut self, value: &Claim, left: &Rows) -> Vec<Claim> {
        let (right, wrong) = (left.and(&value.rows), left.without(&value.rows));
        let mut guards: Vec<_> = self.pure_guards(&right, &wrong).into_iter().cloned().collect();
        let share = f64::from(right.count()) / f64::from(left.count());
        let short = shortest(&self.claims.guards, 8);
        self.steps += 2 * COUNTING_STEPS * short.len();
        let information = |guard: &Claim| {
            let [good, bad] = [&right, &wrong].map(|rows| f64::from(guard.rows.and(rows).count()));
            (bad > 0.0 && good > share * (good + bad))
                .then(|| good * (good / (good + bad) / share).log2() - guard.bits / 4.0)
        };
        for first in best(short, 1 + self.effort.beam / 6, information) {
            let seconds = self.pure_guards(&right.and(&first.rows), &wrong.and(&first.rows));
            guards.extend(seconds.into_iter().map(|second| first.and(second)));
        }
        guards
    }

    fn next_cases(&mut self, left: &Rows) -> Vec<(Claim, Claim)> {
        let Claims { guards, values, ones, .. } = self.claims;
        let constants = if ones.is_some() { values.len().min(2) } else { 0 };
        let reach =
            |value: &Claim| Some(f64::from(value.rows.and(left).count()) - value.bits / 3.0);
        let likely = best(&values[constants..], 4 - constants, reach);
        self.steps += COUNTING_STEPS * values.len();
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
        let Some(ones) = &self.claims.ones else { return list.bits + 12.0 * count.sqrt() };
        let ones = f64::from(list.left.and(ones).count());
        let part = |class: f64| class * (count / class.max(1.0)).log2();
        list.bits + 12.0 * (part(ones) + part(count - ones)).sqrt()
    }

    fn formula(&self, list: &List, last: &Claim) -> Expr {
        list.cases.iter().rev().fold(last.term(), |rest, (guard, value)| {
            case(guard.term(), value.term(), rest, self.claims.ones.is_some())
        })
    }
}

/// The shortest list found under `limit` bits. Each improvement is also passed to `report`.
pub(super) fn split(
    claims: &Claims,
    mut limit: f64,
    effort: Effort,
    budget: &Budget,
    report: &mut dyn FnMut(&Expr),
) -> Result<Option<Expr>, Stop> {
    let mut splitter = Splitter { claims, effort, steps: 0 };
    let mut lists = vec![List { cases: Vec::new(), left: claims.all, bits: 0.0 }];
    let (mut found, mut seen) = (None, HashSet::new());
    for _ in 0..=MOST_CASES {
        lists.sort_by_cached_key(|list| (16.0 * splitter.promise(list)) as u64);
        lists.retain(|list| list.bits < limit && seen.insert(list.left));
        lists.truncate(8 * effort.beam);
        let mut open = Vec::new();
        for list in lists {
            budget.check()?;
            let last = splitter.covering(&claims.values, &list.left, limit - list.bits);
            let formula = last.map(|last| splitter.formula(&list, last));
            if let Some(formula) = formula.filter(|formula| formula.bits() < limit) {
                report(&formula);
                (limit, found) = (formula.bits(), Some(formula));
            }
            open.push(list);
        }
        open.retain(|list| list.bits + 20.0 < limit);
        lists = Vec::new();
        for list in open.iter().take(effort.beam) {
            budget.check()?;
            if splitter.steps > effort.steps {
                break;
            }
            for (guard, value) in splitter.next_cases(&list.left) {
                // A truth value vanishes into `and` or `or`.
                let is_free = claims.ones.is_some() && matches!(value.term(), Expr::Constant(_));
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
