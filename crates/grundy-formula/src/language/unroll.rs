//! On a tuple of one length, a fold is plain arithmetic, which a proof can follow.

use super::Binary::{Add, Equal, Modulo, NotEqual, Subtract, Xor};
use super::{Argument, Binary, Expr, Fold, Signature, Slice, Source};

/// An item of a list, and the condition under which the list has it, unless it always does.
struct Item {
    value: Expr,
    guard: Option<Expr>,
}

impl Expr {
    /// The same formula for tuples of `length` integers, with no fold. Its numbers are the arguments
    /// in order, with the tuple's elements in the tuple's place, and then the parameters. `None`
    /// where a fold has no such form.
    pub fn unrolled(&self, signature: &Signature, length: usize) -> Option<Self> {
        let place = signature.arguments.iter().position(|(_, kind)| *kind == Argument::Tuple)?;
        let moved = |index| Self::Number(if index < place { index } else { index + length });
        let numbers: Vec<_> = (0..signature.number_names().count()).map(moved).collect();
        let heaps: Vec<_> = (place..place + length).map(Self::Number).collect();
        self.substituted(&numbers, &heaps)
    }

    fn substituted(&self, numbers: &[Self], heaps: &[Self]) -> Option<Self> {
        match self {
            Self::Number(index) => numbers.get(*index).cloned(),
            Self::Recurse(_) => None,
            Self::Fold(fold, source, slice, body) => {
                let all = items(*source, heaps)?;
                // Which items are the even ones is not fixed if some may be absent.
                let is_fixed = all.iter().all(|item| item.guard.is_none());
                (*slice == Slice::All || is_fixed).then_some(())?;
                let mapped = |Item { value, guard }| {
                    Some(Item {
                        value: body.substituted(&[numbers, &[value]].concat(), heaps)?,
                        guard,
                    })
                };
                folded(*fold, slice.of(all).into_iter().map(mapped).collect::<Option<_>>()?)
            }
            _ => {
                let operands = self.operands().iter().map(|part| part.substituted(numbers, heaps));
                Some(self.with_operands(operands.collect::<Option<_>>()?))
            }
        }
    }
}

fn joined(operator: Binary, terms: impl Iterator<Item = Expr>) -> Expr {
    terms.reduce(|a, b| a.with(operator, b)).unwrap_or(0.into())
}

fn items(source: Source, heaps: &[Expr]) -> Option<Vec<Item>> {
    let always = |value| Item { value, guard: None };
    let at = |index: usize| -> Option<Vec<Item>> {
        let (heap, earlier) = (|| heaps[index].clone(), &heaps[..index]);
        let with = |operator| move |other: &Expr| other.clone().with(operator, heap());
        Some(match (source, earlier.last()) {
            (Source::Heaps, _) | (Source::Differences | Source::Gaps, None) => vec![always(heap())],
            (Source::Differences, Some(last)) => vec![always(heap().with(Subtract, last.clone()))],
            (Source::Gaps, Some(last)) => {
                vec![always(heap().with(Subtract, last.clone()).with(Subtract, 1))]
            }
            (Source::PairXors, _) => earlier.iter().map(with(Xor)).map(always).collect(),
            (Source::OddPlaces, _) => vec![Item {
                value: (index as i64).into(),
                guard: Some(heap().with(Modulo, 2).with(NotEqual, 0)),
            }],
            (Source::Multiplicities, _) => vec![Item {
                value: joined(Add, heaps.iter().map(with(Equal))),
                guard: earlier.iter().map(with(NotEqual)).reduce(Expr::and),
            }],
            _ => return None,
        })
    };
    Some((0..heaps.len()).map(at).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}

fn folded(fold: Fold, items: Vec<Item>) -> Option<Expr> {
    let is_fixed = items.iter().all(|item| item.guard.is_none());
    let or_zero = |item: &Item| match item.guard.clone() {
        Some(guard) => Expr::choose(guard, item.value.clone(), 0),
        None => item.value.clone(),
    };
    let values = || items.iter().map(or_zero);
    let extreme = |operator| joined(operator, values());
    let count_of =
        |operator| joined(Add, values().map(|value| value.with(Equal, extreme(operator))));
    Some(match fold {
        Fold::Xor => joined(Xor, values()),
        Fold::Sum => joined(Add, values()),
        Fold::Any => {
            values().map(|value| value.with(NotEqual, 0)).reduce(Expr::or).unwrap_or(0.into())
        }
        _ if !is_fixed => return None,
        Fold::Max => extreme(Binary::Max),
        Fold::Min => extreme(Binary::Min),
        Fold::CountOfMax => count_of(Binary::Max),
        Fold::CountOfMin => count_of(Binary::Min),
        Fold::Leading => values()
            .rev()
            .fold(0.into(), |rest: Expr, value| Expr::choose(value, rest.with(Add, 1), 0)),
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use grundy_rules::Datum;

    use super::*;
    use crate::language::Point;

    #[test]
    fn an_unrolled_fold_has_the_value_of_the_fold() {
        use {Fold::*, Slice::*, Source::*};
        let kinds = [Argument::Number, Argument::Tuple, Argument::Number];
        let arguments = kinds.map(|kind| (String::new(), kind)).to_vec();
        let signature =
            Signature { arguments, parameters: vec![("M".into(), 3)], ..Signature::default() };
        let body = Expr::Number(3).with(Add, Expr::Number(0)).with(Modulo, Expr::Number(2));
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let sources = [Heaps, Differences, Gaps, Multiplicities, PairXors, OddPlaces];
            let folds = [Fold::Xor, Sum, Max, Min, Any, Leading, CountOfMax, CountOfMin];
            let slices = [All, All, Even, Odd, EvenFromEnd, OddFromEnd, First, Last];
            let (fold, source) = (random.choice(folds).unwrap(), random.choice(sources).unwrap());
            let formula =
                Expr::Fold(fold, source, random.choice(slices).unwrap(), body.clone().into())
                    .with(Subtract, Expr::Number(1));
            let heaps: Vec<_> = (0..random.usize(..5)).map(|_| random.i64(0..6)).collect();
            let [before, after] = [random.i64(0..9), random.i64(0..9)];
            let Some(unrolled) = formula.unrolled(&signature, heaps.len()) else { continue };
            let tuple = Datum::Tuple(heaps.iter().map(|&heap| Datum::Int(heap.into())).collect());
            let whole =
                Point { numbers: [before, after, 3][..].into(), structure: Some(Arc::new(tuple)) };
            let flat = Point {
                numbers: [&[before], &heaps[..], &[after, 3]].concat().into(),
                structure: None,
            };
            assert_eq!(unrolled.value(&flat), formula.value(&whole), "{formula:?} on {heaps:?}");
            compared += 1;
        }
        assert!(compared > 2000);
    }
}
