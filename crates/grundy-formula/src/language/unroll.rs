//! On a tuple of one length, a fold is plain arithmetic, which a proof can follow.

use super::Binary::{Add, Equal, NotEqual, Subtract, Xor};
use super::{Argument, Binary, Expr, Fold, Signature, Step};

/// An item of a list, and the condition under which the list has it, unless it always does.
struct Item {
    value: Expr,
    guard: Option<Expr>,
}

impl Item {
    fn always(value: Expr) -> Self {
        Self { value, guard: None }
    }
}

/// If some items may be absent, the places of the others are not known.
fn is_fixed(items: &[Item]) -> bool {
    items.iter().all(|item| item.guard.is_none())
}

impl Expr {
    /// The same formula for tuples of `length` integers, with no fold. Its numbers are the arguments
    /// in order, with the tuple's elements in the tuple's place, and then the parameters. `None`
    /// where a fold has no such form, or the tuple is not the only argument that is no number.
    pub fn unrolled(&self, signature: &Signature, length: usize) -> Option<Self> {
        (signature.structures().count() == 1).then_some(())?;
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
            Self::Fold(fold, list, term) => {
                let whole = heaps.iter().cloned().map(Item::always).collect();
                let items = list.steps.iter().try_fold(whole, after)?;
                (is_fixed(&items) || !term.uses(numbers.len() + 1)).then_some(())?;
                let mapped = |(Item { value, guard }, place): (_, i64)| {
                    let numbers = [numbers, &[value, place.into()]].concat();
                    Some(Item { value: term.substituted(&numbers, heaps)?, guard })
                };
                folded(*fold, items.into_iter().zip(0..).map(mapped).collect::<Option<_>>()?)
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

fn after(items: Vec<Item>, step: &Step) -> Option<Vec<Item>> {
    is_fixed(&items).then_some(())?;
    let values: Vec<_> = items.iter().map(|item| item.value.clone()).collect();
    let at = |index: usize| {
        let (own, earlier) = (|| values[index].clone(), &values[..index]);
        let with = |operator| move |other: &Expr| other.clone().with(operator, own());
        Some(match (step, earlier.last().cloned()) {
            (Step::Differences | Step::Gaps, None) => Item::always(own()),
            (Step::Differences, Some(last)) => Item::always(own().with(Subtract, last)),
            (Step::Gaps, Some(last)) => Item::always(own().with(Subtract, last).with(Subtract, 1)),
            (Step::Totals, _) => Item::always(joined(Add, values[..=index].iter().cloned())),
            (Step::Places(mark), _) => {
                Item { value: (index as i64).into(), guard: Some(own().with(Equal, *mark)) }
            }
            (Step::Multiplicities, _) => Item {
                value: joined(Add, values.iter().map(with(Equal))),
                guard: earlier.iter().map(with(NotEqual)).reduce(Expr::and),
            },
            _ => return None,
        })
    };
    // A step may make items out of none.
    step.pick(items)
        .or_else(|| (0..values.len()).map(at).collect::<Option<_>>().filter(|_| !values.is_empty()))
}

fn folded(fold: Fold, items: Vec<Item>) -> Option<Expr> {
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
        Fold::Gcd => values().fold(0.into(), |a: Expr, b| a.with(Binary::Gcd, b)),
        _ if !is_fixed(&items) => return None,
        Fold::All => {
            values().map(|value| value.with(NotEqual, 0)).reduce(Expr::and).unwrap_or(1.into())
        }
        Fold::Mating => {
            let mate = |apart: Expr| apart.clone().with(Xor, apart.with(Subtract, 1));
            let with_earlier = |(count, a): (usize, Expr)| {
                values().take(count).map(move |b| mate(b.with(Xor, a.clone())))
            };
            joined(Xor, values().enumerate().flat_map(with_earlier))
        }
        Fold::PlaceOfMax | Fold::PlaceOfMin => return None,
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
    use crate::language::Binary::Modulo;
    use crate::language::{List, Point};

    #[test]
    fn an_unrolled_fold_has_the_value_of_the_fold() {
        use {Fold::*, Step::*};
        let kinds = [Argument::Number, Argument::Tuple, Argument::Number];
        let arguments = kinds.map(|kind| (String::new(), kind)).to_vec();
        let signature =
            Signature { arguments, parameters: vec![("M".into(), 3)], ..Signature::default() };
        let terms = [0, 4].map(|added| Expr::Number(3).with(Add, Expr::Number(added)));
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3000 {
            let changes = [Differences, Gaps, Totals, Multiplicities, Places(2)];
            let parts = [Even, Odd, EvenFromEnd, OddFromEnd, First, Last, AllButLast, LateMiddle];
            let folds =
                [Fold::Xor, Sum, Max, Min, Gcd, Any, All, Leading, CountOfMax, CountOfMin, Mating];
            let mut steps = vec![random.choice(changes).unwrap(), random.choice(parts).unwrap()];
            steps.retain(|_| random.bool());
            let mut term = random.choice(&terms).unwrap().clone();
            if random.bool() {
                term = term.with(Modulo, Expr::Number(2));
            }
            let formula =
                Expr::Fold(random.choice(folds).unwrap(), List::new(0, &steps), term.into())
                    .with(Subtract, Expr::Number(1));
            let heaps: Vec<_> = (0..random.usize(..5)).map(|_| random.i64(0..6)).collect();
            let [before, after] = [random.i64(0..9), random.i64(0..9)];
            let Some(unrolled) = formula.unrolled(&signature, heaps.len()) else { continue };
            let tuple = Datum::Tuple(heaps.iter().map(|&heap| Datum::Int(heap.into())).collect());
            let whole =
                Point { numbers: [before, after, 3][..].into(), structures: vec![Arc::new(tuple)] };
            let flat = Point {
                numbers: [&[before], &heaps[..], &[after, 3]].concat().into(),
                ..Point::default()
            };
            assert_eq!(unrolled.value(&flat), formula.value(&whole), "{formula:?} on {heaps:?}");
            compared += 1;
        }
        assert!(compared > 1500);
    }
}
