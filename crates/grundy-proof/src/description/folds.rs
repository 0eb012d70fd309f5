//! The ways in which a list becomes one number. The fold of two lists end to end follows from the
//! folds of each, which is why the items that a move leaves alone can be summed up.

use grundy_formula::{Binary, Expr};
use num_bigint::BigInt;
use num_traits::Zero;

use super::{ITEM, Order, PARITY, Part, View};
use crate::algebra::evaluate;
use crate::algebra::terms::{self, add, binary, choose, equal, less};
use crate::refusal::{Result, inexact};

/// Each passes over the terms that are 0, and gives 0 if there are no others. No term is negative,
/// except perhaps in a sum or an xor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoldKind {
    Xor,
    Sum,
    Max,
    Min,
    First,
    Last,
    /// How many terms equal the largest, or the smallest.
    CountOfMax,
    CountOfMin,
    /// How many terms are 1, before the first that is 2.
    Before,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fold {
    pub kind: FoldKind,
    /// In the item, the parity of its place, and the inputs.
    pub term: Expr,
}

fn for_item(term: &Expr, item: &Expr, parity: &Expr) -> Expr {
    terms::substituted(term, &|index| [item, parity].get(index).copied().cloned())
}

fn parity(place: &Expr) -> Expr {
    binary(Binary::Modulo, place, &2.into())
}

impl View {
    /// Whether the item at a place of the run is kept, and what it becomes.
    pub fn at(&self, item: &Expr, place: &Expr) -> [Expr; 2] {
        [&self.keep, &self.value].map(|term| for_item(term, item, &parity(place)))
    }
}

impl Fold {
    pub fn length() -> Self {
        Self { kind: FoldKind::Sum, term: 1.into() }
    }

    /// The length modulo 2, which unlike the length has only two values.
    pub fn parity_of_length() -> Self {
        Self { kind: FoldKind::Xor, term: 1.into() }
    }

    /// 1 if some item meets the condition.
    pub fn any(condition: &Expr) -> Self {
        Self { kind: FoldKind::Max, term: terms::truth(condition) }
    }

    /// A fold that must be known beside this one, to join two lists.
    pub fn companion(&self) -> Option<Self> {
        let term = self.term.clone();
        match self.kind {
            FoldKind::CountOfMax => Some(Self { kind: FoldKind::Max, term }),
            FoldKind::CountOfMin => Some(Self { kind: FoldKind::Min, term }),
            FoldKind::Before => Some(Self::any(&equal(&term, &2.into()))),
            _ => None,
        }
    }

    /// The same fold for a list that starts at an odd place.
    pub fn shifted(&self) -> Self {
        let other = terms::subtract(&1.into(), &Expr::Number(PARITY));
        Self { kind: self.kind, term: terms::with(&self.term, PARITY, &other) }
    }

    pub fn minds_order(&self) -> bool {
        matches!(self.kind, FoldKind::First | FoldKind::Last | FoldKind::Before)
            || self.term.uses(PARITY)
    }

    /// Whether it may grow for ever as the same items are added.
    pub fn counts(&self) -> bool {
        self.kind == FoldKind::Sum || self.companion().is_some()
    }

    /// Its value on one item at a place.
    pub fn of_item(&self, item: &Expr, place: &Expr) -> Expr {
        let term = for_item(&self.term, item, &parity(place));
        match self.kind {
            FoldKind::CountOfMax | FoldKind::CountOfMin => terms::truth(&term),
            FoldKind::Before => equal(&term, &1.into()),
            _ => term,
        }
    }

    /// Its value on two lists end to end, from its value and its companion's on each.
    pub fn join(&self, [a, beside_a]: [&Expr; 2], [b, beside_b]: [&Expr; 2]) -> Expr {
        let zero = &Expr::from(0);
        let ties = |wins: &dyn Fn(&Expr, &Expr) -> Expr| {
            let level = choose(&wins(beside_b, beside_a), b, &add(a, b));
            choose(&wins(beside_a, beside_b), a, &level)
        };
        match self.kind {
            FoldKind::Xor => binary(Binary::Xor, a, b),
            FoldKind::Sum => add(a, b),
            FoldKind::Max if a == zero => b.clone(),
            FoldKind::Max => binary(Binary::Max, a, b),
            FoldKind::Min => choose(a, &choose(b, &binary(Binary::Min, a, b), a), b),
            FoldKind::First => choose(a, a, b),
            FoldKind::Last => choose(b, b, a),
            FoldKind::CountOfMax | FoldKind::CountOfMin if beside_a == zero => b.clone(),
            FoldKind::CountOfMax => ties(&|own, other| less(other, own)),
            FoldKind::CountOfMin => ties(&|own, other| terms::both(own, &less(own, other))),
            FoldKind::Before => choose(beside_a, a, &add(a, b)),
        }
    }

    /// Its value on a list, given that of any fold on any run.
    pub fn over(
        &self,
        (parts, order): (&[Part], Order),
        of_run: &mut impl FnMut(Self, usize) -> Result<Expr>,
    ) -> Result<Expr> {
        let has_places = self.term.uses(PARITY);
        if order != Order::Kept && self.minds_order() {
            return inexact("a use of the order of items that were sorted or moved about");
        }
        let (mut totals, mut place) = ([0.into(), 0.into()], Expr::from(0));
        let companion = self.companion();
        for (index, part) in parts.iter().enumerate() {
            let mut value = |fold: &Self| match part {
                Part::Item(item) => Ok(fold.of_item(item, &place)),
                Part::Run(view) if !fold.term.uses(PARITY) => of_run(fold.through(view), view.run),
                Part::Run(view) if view.is_filtered() || view.reads(|it| it == PARITY) => {
                    inexact("a use of the places of items after some were dropped")
                }
                Part::Run(view) => {
                    let mut from = |fold: &Self| of_run(fold.through(view), view.run);
                    match terms::constant(&parity(&place)) {
                        Some(0) => from(fold),
                        Some(_) => from(&fold.shifted()),
                        None => Ok(choose(&parity(&place), &from(&fold.shifted())?, &from(fold)?)),
                    }
                }
            };
            let own = value(self)?;
            let beside = companion.as_ref().filter(|_| parts.len() > 1).map(value).transpose()?;
            let (beside, zero) = (beside.unwrap_or(0.into()), &Expr::from(0));
            totals = [
                self.join(totals.each_ref(), [&own, &beside]),
                companion
                    .as_ref()
                    .map_or(0.into(), |it| it.join([&totals[1], zero], [&beside, zero])),
            ];
            terms::check_size(&totals[0])?;
            match part {
                Part::Run(view) if has_places && index + 1 < parts.len() => {
                    place = add(&place, &of_run(Self::parity_of_length(), view.run)?)
                }
                _ => place = terms::plus(&place, 1),
            }
        }
        let [total, _] = totals;
        Ok(total)
    }

    /// The fold that gives on a run what this gives on the view.
    pub fn through(&self, view: &View) -> Self {
        let term = choose(&view.keep, &terms::with(&self.term, ITEM, &view.value), &0.into());
        Self { kind: self.kind, term }
    }

    /// Its value on the first 0, 1, 2 and more items of a list, or on the last so many.
    pub fn running(
        &self,
        items: &[BigInt],
        variables: &[BigInt],
        from_end: bool,
    ) -> Option<Vec<BigInt>> {
        let [a, beside_a, b, beside_b] = &[0, 1, 2, 3].map(Expr::Number);
        let (zero, companion) = (&Expr::from(0), self.companion());
        let joins = [
            self.join([a, beside_a], [b, beside_b]),
            companion.as_ref().map_or(0.into(), |it| it.join([beside_a, zero], [beside_b, zero])),
        ];
        let own = |fold: &Self| fold.of_item(&Expr::Number(ITEM), &Expr::Number(PARITY));
        let own = [own(self), companion.as_ref().map_or(0.into(), own)];
        let both = |terms: &[Expr; 2], numbers: &[BigInt]| {
            Some([evaluate(&terms[0], numbers)?, evaluate(&terms[1], numbers)?])
        };
        // For a list that starts at an even place, and at an odd one.
        let (mut totals, mut variables) = (<[[BigInt; 2]; 2]>::default(), variables.to_vec());
        let mut values = vec![BigInt::ZERO];
        for count in 1..=items.len() {
            let place = if from_end { items.len() - count } else { count - 1 };
            variables[ITEM] = items[place].clone();
            for (start, total) in totals.iter_mut().enumerate() {
                variables[PARITY] = ((place + start) % 2).into();
                let mut sides = [std::mem::take(total), both(&own, &variables)?];
                sides.rotate_left(from_end.into());
                *total = both(&joins, sides.as_flattened())?;
            }
            values.push(totals[if from_end { place % 2 } else { 0 }][0].clone());
        }
        Some(values)
    }

    /// Its value on some numbers, straight from its definition.
    pub fn of(&self, items: &[BigInt], variables: &[BigInt]) -> Option<BigInt> {
        let mut variables = variables.to_vec();
        let term = |(place, item): (usize, &BigInt)| {
            (variables[ITEM], variables[PARITY]) = (item.clone(), (place % 2).into());
            evaluate(&self.term, &variables)
        };
        let mut terms = items.iter().enumerate().map(term).collect::<Option<Vec<_>>>()?;
        terms.retain(|term| !term.is_zero());
        let one = |term: Option<&BigInt>| term.cloned().unwrap_or_default();
        let count = |wanted| terms.iter().filter(|&term| Some(term) == wanted).count().into();
        Some(match self.kind {
            FoldKind::Xor => terms.iter().fold(BigInt::ZERO, |total, term| total ^ term),
            FoldKind::Sum => terms.iter().sum(),
            FoldKind::Max => one(terms.iter().max()),
            FoldKind::Min => one(terms.iter().min()),
            FoldKind::First => one(terms.first()),
            FoldKind::Last => one(terms.last()),
            FoldKind::CountOfMax => count(terms.iter().max()),
            FoldKind::CountOfMin => count(terms.iter().min()),
            FoldKind::Before => terms.iter().take_while(|&term| *term != 2.into()).count().into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::FoldKind::*;
    use super::*;

    #[test]
    fn a_fold_over_parts_has_the_value_of_the_fold_over_their_items() {
        let (mut random, item) = (fastrand::Rng::with_seed(1901), Expr::Number(ITEM));
        let all_terms = [
            binary(Binary::Modulo, &item, &3.into()),
            choose(&Expr::Number(PARITY), &binary(Binary::Min, &item, &2.into()), &0.into()),
            equal(&item, &Expr::Number(PARITY)),
        ];
        for _ in 0..5000 {
            let kinds = [Xor, Sum, Max, Min, First, Last, CountOfMax, CountOfMin, Before];
            let (kind, term) = (random.choice(kinds).unwrap(), random.choice(&all_terms).unwrap());
            let fold = Fold { kind, term: term.clone() };
            let (mut runs, mut parts, mut items) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..random.u8(..5) {
                let run: Vec<_> = (0..random.u8(..4)).map(|_| random.i64(0..6)).collect();
                let mut view = View::whole(runs.len());
                items.extend(run.iter().map(|&it| BigInt::from(it)));
                if !term.uses(PARITY) && random.bool() {
                    (view.keep, view.value) = (terms::truth(&item), terms::plus(&item, -1));
                    items.truncate(items.len() - run.len());
                    items.extend(run.iter().filter(|&&it| it != 0).map(|it| BigInt::from(it - 1)));
                }
                parts.push(match run[..] {
                    [only] if !view.is_filtered() => Part::Item(only.into()),
                    _ => Part::Run(view),
                });
                runs.push(run.into_iter().map(BigInt::from).collect::<Vec<_>>());
            }
            // Variables, so that no shortcut for constants hides a fault.
            let mut values = vec![BigInt::ZERO; 2];
            let of_run = &mut |fold: Fold, run: usize| {
                values.push(fold.of(&runs[run], &values).unwrap());
                Ok(Expr::Number(values.len() - 1))
            };
            let joined = fold.over((&parts, Order::Kept), of_run).unwrap();
            assert_eq!(
                evaluate(&joined, &values),
                fold.of(&items, &values),
                "{fold:?} {parts:?} {runs:?}"
            );
            let [starts, ends] =
                [false, true].map(|end| fold.running(&items, &values, end).unwrap());
            for (count, start) in starts.iter().enumerate() {
                assert_eq!(Some(start), fold.of(&items[..count], &values).as_ref(), "{fold:?}");
                let end = fold.of(&items[items.len() - count..], &values);
                assert_eq!(Some(&ends[count]), end.as_ref(), "{fold:?}");
            }
        }
    }
}
