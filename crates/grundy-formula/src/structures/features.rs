//! The folds that are tried, as columns of values.

use grundy_core::{Budget, Stop};
use grundy_rules::Datum;
use hashbrown::HashSet;

use super::rows::Column;
use super::views::{self, Detail};
use crate::language::Binary::{
    self, Add, And, Equal, FloorDivide, Less, LessOrEqual, Modulo, Multiply, NotEqual, Subtract,
    Xor,
};
use crate::language::{Expr, Fold, List, Sample, Samples, Step};

/// How many of the plainest measures are joined in pairs, to make columns of their own.
const MOST_MEASURES: usize = 8;

pub(super) struct Vocabulary {
    pub lists: Vec<(List, Detail)>,
    pub moduli: Vec<Expr>,
    numbers: Vec<Expr>,
    item: Expr,
    place: Expr,
}

impl Vocabulary {
    pub fn new(samples: Samples, number_count: usize) -> Self {
        let numbers: Vec<_> = samples.varying().into_iter().map(Expr::Number).collect();
        let named = numbers.iter().flat_map(|number| [number.clone(), number.clone().with(Add, 1)]);
        let moduli = (2..=6).map(Expr::from).chain(named).collect();
        let [item, place] = [number_count, number_count + 1].map(Expr::Number);
        Self { lists: views::of(samples), moduli, numbers, item, place }
    }

    /// Functions of one item, each with the folds that suit it.
    fn terms(&self, list: &List, detail: Detail) -> Vec<(Expr, &'static [Fold])> {
        use Fold::{All, Any, CountOfMax, CountOfMin, Gcd, Leading, Mating, Max, Min, Sum};
        let (x, i) = (|| self.item.clone(), || self.place.clone());
        let (next, odd) = (|| x().with(Add, 1), || x().with(Modulo, 2));
        let residues = self.moduli.iter().map(|modulus| x().with(Modulo, modulus.clone()));
        let xor_only = |term| (term, &[Fold::Xor][..]);
        match detail {
            Detail::Length => return vec![(1.into(), &[Sum])],
            Detail::Item => return vec![(x(), &[Sum])],
            Detail::Order => return vec![(x(), &[Max, Min, CountOfMax, CountOfMin])],
            Detail::Residues => return residues.map(|term| (term, &[Any][..])).collect(),
            Detail::Plain | Detail::Full => {}
        }
        let mut terms: Vec<(Expr, &[Fold])> = vec![(x(), &[Fold::Xor, Sum, Any, Max, Min])];
        terms.extend(residues.map(|term| (term, &[Fold::Xor, Any][..])));
        terms.extend([Add, Subtract].map(|operator| xor_only(x().with(operator, 1))));
        terms.push((odd(), &[All, Sum]));
        if detail == Detail::Plain {
            return terms;
        }
        let lowest_bit = |n: Expr| n.clone().with(And, n.with(Multiply, -1));
        terms.extend([lowest_bit(x()), lowest_bit(next())].map(xor_only));
        terms.push((x(), &[CountOfMax, CountOfMin, All]));
        terms.push((1.into(), &[Sum, Any]));
        terms.extend([x(), next()].map(|n| (n.with(FloorDivide, 2), &[Fold::Xor, Sum][..])));
        let is_argument = matches!(list.steps[..], [] | [Step::Digits]);
        let counted: &[Fold] = if is_argument { &[Sum, Leading] } else { &[Sum] };
        let tests =
            [x().with(Equal, 0), x().with(NotEqual, 0), x().with(Equal, 1), x().with(Equal, 2)];
        let more = [Expr::from(1).with(Less, x()), odd()];
        terms.extend(tests.into_iter().chain(more).map(|test| (test, counted)));
        if is_argument {
            terms.push((x(), &[Fold::PlaceOfMax, Fold::PlaceOfMin]));
        }
        if is_argument || matches!(list.steps[..], [Step::Places(_)]) {
            terms.push((x(), &[Gcd, Mating]));
        }
        if is_argument || list.steps == [Step::Sorted] {
            terms.extend([odd(), x()].map(|n| (n.with(Multiply, i()), &[Fold::Xor, Sum][..])));
            terms.extend([xor_only(odd().with(Multiply, i().with(Add, 1)))]);
            terms.extend([(x().with(Subtract, i()), &[Sum, Max, Min][..])]);
            terms.push((i().with(Less, x()), &[Sum]));
        }
        if is_argument || list.steps == [Step::Multiplicities] {
            for k in self.numbers.iter().cloned() {
                let tests = [Equal, Less, LessOrEqual].map(|sign| k.clone().with(sign, x()));
                terms.extend(tests.map(|test| (test, &[Sum][..])));
                let quotient = x().with(FloorDivide, k.clone());
                terms.push((quotient, &[Fold::Xor, Sum]));
                terms.push((x().with(Modulo, k), &[Sum, All]));
            }
        }
        terms
    }

    /// Folds over the values of the children, for each argument that is a tree.
    pub fn recursions(&self, samples: Samples) -> Vec<Expr> {
        let is_tree = |&argument: &usize| {
            samples.rows.iter().all(|row| {
                matches!(&*row.point.structures[argument], Datum::Tuple(children)
                    if children.iter().all(|child| matches!(child, Datum::Tuple(_))))
            })
        };
        let mut formulas = Vec::new();
        for argument in (0..samples.signature.structures().count()).filter(is_tree) {
            let list = List::new(argument, &[Step::Children]);
            for (term, _) in self.terms(&list, Detail::Full) {
                for fold in [Fold::Xor, Fold::Sum, Fold::Max, Fold::Any] {
                    let whole = Expr::Fold(fold, list.clone(), term.clone().into());
                    let changes = [(Add, 1), (Xor, 1), (Modulo, 2), (NotEqual, 0)];
                    formulas.extend(changes.map(|(operator, n)| whole.clone().with(operator, n)));
                    formulas.push(whole);
                }
            }
        }
        formulas
    }

    /// Whether a statement would name it: a number, a length, a count, a total or an extreme.
    fn is_measure(&self, formula: &Expr) -> bool {
        let Expr::Fold(fold, list, term) = formula else { return true };
        match (fold, &list.steps[..]) {
            (Fold::Sum, [] | [Step::Places(_) | Step::Multiplicities]) if **term == 1.into() => {
                true
            }
            (Fold::Sum | Fold::Max | Fold::Min | Fold::Gcd, []) => **term == self.item,
            _ => false,
        }
    }

    /// The shortest formula for each distinct column, shortest first.
    pub fn columns(&self, rows: &[&Sample], budget: &Budget) -> Result<Vec<Column>, Stop> {
        let mut columns = Vec::new();
        for formula in &self.numbers {
            let values: Option<_> = rows.iter().map(|row| formula.value(&row.point)).collect();
            columns.extend(values.map(|values| Column { formula: formula.clone(), values }));
        }
        for (list, detail) in &self.lists {
            let lists: Option<Vec<_>> = rows.iter().map(|row| list.items(&row.point)).collect();
            let Some(lists) = lists else { continue };
            for (term, folds) in self.terms(list, *detail) {
                budget.spend(lists.iter().map(|items| 2 + items.len() as u64 / 4).sum())?;
                let map =
                    |(row, items): (&&Sample, &Vec<i64>)| term.value_on_each(items, &row.point);
                let mapped: Option<Vec<_>> = rows.iter().zip(&lists).map(map).collect();
                let Some(mapped) = mapped else { continue };
                for &fold in folds {
                    let values: Option<_> = mapped.iter().map(|items| fold.apply(items)).collect();
                    let formula = Expr::Fold(fold, list.clone(), term.clone().into());
                    columns.extend(values.map(|values| Column { formula, values }));
                }
            }
        }
        keep_shortest(&mut columns);
        let measures = columns.iter().filter(|column| self.is_measure(&column.formula));
        let joined = joined(&measures.take(MOST_MEASURES).collect::<Vec<_>>());
        budget.spend((joined.len() * rows.len() / 4) as u64)?;
        columns.extend(joined);
        keep_shortest(&mut columns);
        Ok(columns)
    }
}

fn joined(measures: &[&Column]) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, &a) in measures.iter().enumerate() {
        for &b in &measures[..index] {
            let either_way =
                [Subtract, FloorDivide].into_iter().flat_map(|it| [(a, it, b), (b, it, a)]);
            let all = either_way.chain([Add, Multiply, Binary::Min].map(|it| (b, it, a)));
            columns.extend(all.filter_map(|(left, operator, right)| left.with(operator, right)));
        }
    }
    columns
}

/// A constant column is dropped too, since it is a fact about the samples and not about the game.
fn keep_shortest(columns: &mut Vec<Column>) {
    columns.sort_by_cached_key(|column| column.formula.bits().to_bits());
    let mut seen = HashSet::new();
    columns.retain(|Column { values, .. }| {
        values.iter().any(|value| *value != values[0]) && seen.insert(values.clone())
    });
}
