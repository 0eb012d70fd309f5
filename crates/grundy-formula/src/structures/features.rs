//! The folds that are tried, as columns of values.

use grundy_core::{Budget, Stop};
use grundy_rules::Datum;
use hashbrown::HashSet;

use crate::language::Binary::{
    Add, And, Equal, FloorDivide, Less, Modulo, Multiply, NotEqual, Subtract, Xor,
};
use crate::language::{Expr, Fold, Sample, Samples, Slice, Source};

const MOST_CHARACTERS: usize = 4;
/// A longer tuple has too many pairs to list.
const LONGEST_PAIRED: usize = 64;

/// A formula and its value on each chosen sample.
#[derive(Clone)]
pub(super) struct Column {
    pub formula: Expr,
    pub values: Vec<i128>,
}

pub(super) struct Vocabulary {
    pub lists: Vec<(Source, Slice)>,
    pub moduli: Vec<Expr>,
    numbers: Vec<Expr>,
    item: Expr,
}

impl Vocabulary {
    pub fn new(samples: Samples, number_count: usize) -> Self {
        use Slice::{All, Even, EvenFromEnd, First, Last, Odd, OddFromEnd};
        let (mut characters, mut longest) = (Vec::new(), 0);
        for row in samples.rows {
            match row.point.structure.as_deref() {
                Some(Datum::Text(text)) => characters.extend(text.chars()),
                Some(Datum::Tuple(elements)) => longest = longest.max(elements.len()),
                _ => {}
            }
            characters.sort_unstable();
            characters.dedup();
        }
        characters.retain(|&c| (' '..='~').contains(&c) && !matches!(c, '\'' | '\\'));
        characters.truncate(MOST_CHARACTERS);
        let mut lists = Vec::new();
        let of_text = characters.iter().flat_map(|&c| [Source::Places(c), Source::Runs(c)]);
        for source in [Source::Heaps, Source::Differences, Source::Gaps].into_iter().chain(of_text)
        {
            let slices = [All, Even, Odd, EvenFromEnd, OddFromEnd, First, Last];
            lists.extend(slices.map(|slice| (source, slice)));
        }
        lists.extend(
            [Source::Multiplicities, Source::BitColumns, Source::OddPlaces].map(|s| (s, All)),
        );
        lists.extend((longest <= LONGEST_PAIRED).then_some((Source::PairXors, All)));
        let numbers: Vec<_> = samples.varying().into_iter().map(Expr::Number).collect();
        let named = numbers.iter().flat_map(|number| [number.clone(), number.clone().with(Add, 1)]);
        let moduli = (2..=6).map(Expr::from).chain(named).collect();
        Self { lists, moduli, numbers, item: Expr::Number(number_count) }
    }

    /// Functions of one item, each with the folds that suit it.
    fn bodies(&self, source: Source, slice: Slice) -> Vec<(Expr, &'static [Fold])> {
        use Fold::{Any, CountOfMax, CountOfMin, Leading, Max, Min, Sum};
        let x = || self.item.clone();
        let residues = self.moduli.iter().map(|modulus| x().with(Modulo, modulus.clone()));
        let xor_only = |body| (body, &[Fold::Xor][..]);
        match (source, slice) {
            (_, Slice::First | Slice::Last) => return vec![(x(), &[Sum])],
            (Source::BitColumns, _) => return residues.map(|body| (body, &[Any][..])).collect(),
            (Source::PairXors, _) => return vec![xor_only(x().with(Xor, x().with(Subtract, 1)))],
            _ => {}
        }
        let mut bodies: Vec<(Expr, &[Fold])> = vec![(x(), &[Fold::Xor, Sum, Any])];
        bodies.extend(residues.map(|body| (body, &[Fold::Xor, Any][..])));
        bodies.extend([Add, Subtract].map(|operator| xor_only(x().with(operator, 1))));
        if slice != Slice::All {
            return bodies;
        }
        let next = || x().with(Add, 1);
        let lowest_bit = |n: Expr| n.clone().with(And, n.with(Multiply, -1));
        bodies.extend([lowest_bit(x()), lowest_bit(next())].map(xor_only));
        bodies.push((x(), &[Max, Min, CountOfMax, CountOfMin]));
        bodies.push((1.into(), &[Sum]));
        bodies.extend([x(), next()].map(|n| (n.with(FloorDivide, 2), &[Fold::Xor, Sum][..])));
        let counted: &[Fold] = if source == Source::Heaps { &[Sum, Leading] } else { &[Sum] };
        let tests =
            [x().with(Equal, 0), x().with(NotEqual, 0), x().with(Equal, 1), x().with(Equal, 2)];
        let more = [Expr::from(1).with(Less, x()), x().with(Modulo, 2)];
        bodies.extend(tests.into_iter().chain(more).map(|test| (test, counted)));
        bodies
    }

    /// Folds over the values of the children, if the positions are trees.
    pub fn recursions(&self, samples: Samples) -> Vec<Expr> {
        let is_tree = |row: &Sample| {
            matches!(row.point.structure.as_deref(), Some(Datum::Tuple(children))
                if children.iter().all(|child| matches!(child, Datum::Tuple(_))))
        };
        if !samples.rows.iter().all(is_tree) {
            return Vec::new();
        }
        let mut formulas = Vec::new();
        for (body, _) in self.bodies(Source::Children, Slice::All) {
            for fold in [Fold::Xor, Fold::Sum, Fold::Max, Fold::Any] {
                let whole = Expr::Fold(fold, Source::Children, Slice::All, body.clone().into());
                let changes = [(Add, 1), (Xor, 1), (Modulo, 2), (NotEqual, 0)];
                formulas.extend(changes.map(|(operator, n)| whole.clone().with(operator, n)));
                formulas.push(whole);
            }
        }
        formulas
    }

    /// The shortest formula for each distinct column, shortest first.
    pub fn columns(&self, rows: &[&Sample], budget: &Budget) -> Result<Vec<Column>, Stop> {
        let mut columns = Vec::new();
        for formula in &self.numbers {
            let values: Option<_> = rows.iter().map(|row| formula.value(&row.point)).collect();
            columns.extend(values.map(|values| Column { formula: formula.clone(), values }));
        }
        for &(source, slice) in &self.lists {
            let list = |row: &&Sample| Some(slice.of(source.items(row.point.structure.as_ref()?)?));
            let Some(lists) = rows.iter().map(list).collect::<Option<Vec<_>>>() else { continue };
            for (body, folds) in self.bodies(source, slice) {
                budget.spend(lists.iter().map(|items| 2 + items.len() as u64 / 4).sum())?;
                let map =
                    |(row, items): (&&Sample, &Vec<i64>)| body.value_on_each(items, &row.point);
                let mapped: Option<Vec<_>> = rows.iter().zip(&lists).map(map).collect();
                let Some(mapped) = mapped else { continue };
                for &fold in folds {
                    let values: Option<_> = mapped.iter().map(|items| fold.apply(items)).collect();
                    let formula = Expr::Fold(fold, source, slice, body.clone().into());
                    columns.extend(values.map(|values| Column { formula, values }));
                }
            }
        }
        columns.sort_by_cached_key(|column| column.formula.bits().to_bits());
        let mut seen = HashSet::new();
        columns.retain(|column| seen.insert(column.values.clone()));
        Ok(columns)
    }
}
