//! Two folds in one term.
//!
//! There are too many pairs to keep them all for the case splits. So a pair is kept only if it is the
//! whole answer, or a comparison that settles many samples alone. A few samples rule out most.

use grundy_core::{Budget, Stop};
use hashbrown::HashSet;

use super::rows::{Column, Rows};
use crate::language::Binary::{
    Add, Equal, FloorDivide, Less, LessOrEqual, Max, Min, Modulo, NotEqual, Subtract, Xor,
};
use crate::language::Expr;
use crate::shortlist::Depth;

const PROBED_ROWS: usize = 64;
/// Of those, how many a comparison must settle.
const FEWEST_SETTLED: u32 = 6;
const MOST_COMPARISONS: usize = 500;
const STEPS_PER_PAIR: u64 = 4;

pub(super) struct Pairs<'a> {
    /// Shortest first.
    columns: Vec<&'a Column>,
    truth: &'a Column,
    is_outcome: bool,
    /// The largest product of two ranks, so that the longer one column is, the shorter the other.
    reach: usize,
}

impl<'a> Pairs<'a> {
    pub fn new(columns: &'a [Column], truth: &'a Column, is_outcome: bool, depth: Depth) -> Self {
        let columns = columns.iter().filter(|column| !column.formula.is_condition()).collect();
        let reach = if depth == Depth::Quick { 20_000 } else { 150_000 };
        Self { columns, truth, is_outcome, reach }
    }

    fn visit(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&'a Column, &'a Column),
    ) -> Result<(), Stop> {
        for (rank, later) in self.columns.iter().enumerate() {
            let earlier = &self.columns[..rank.min(self.reach / (rank + 1))];
            budget.spend(STEPS_PER_PAIR * earlier.len() as u64)?;
            earlier.iter().for_each(|earlier| visit(earlier, later));
        }
        Ok(())
    }

    /// The terms that are right on every sample, as they are or by their parity.
    pub fn answers(&self, budget: &Budget) -> Result<Vec<Expr>, Stop> {
        let mut answers = Vec::new();
        self.visit(budget, |a, b| {
            let one_way = [Add, Subtract, Xor, Min, Max, FloorDivide].map(|it| (a, it, b));
            for (a, operator, b) in
                one_way.into_iter().chain([(b, Subtract, a), (b, FloorDivide, a)])
            {
                let mut rows = a.values.iter().zip(&b.values).zip(&self.truth.values).rev();
                let (mut is_value, mut is_odd, mut is_even) = (!self.is_outcome, true, true);
                let fits = rows.all(|((&a, &b), &truth)| {
                    operator.apply(a, b).is_some_and(|value| {
                        is_value &= value == truth;
                        is_odd &= value & 1 == truth;
                        is_even &= !value & 1 == truth;
                        is_value || is_odd || is_even
                    })
                });
                answers.extend(fits.then(|| {
                    let term = a.formula.clone().with(operator, b.formula.clone());
                    match (is_value, is_odd) {
                        (true, _) => term,
                        (_, true) if self.is_outcome => term.with(Modulo, 2).with(NotEqual, 0),
                        (_, true) => term.with(Modulo, 2),
                        _ => term.with(Modulo, 2).with(Equal, 0),
                    }
                }));
            }
        })?;
        Ok(answers)
    }

    /// The shortest comparisons that seem to settle the winner where they hold, or where they fail.
    pub fn comparisons(&self, budget: &Budget) -> Result<Vec<(Expr, Rows)>, Stop> {
        let all = self.truth.matching(self.truth);
        let start = self.truth.values.len().saturating_sub(PROBED_ROWS);
        let probe = |a: &Column, b: &Column, test: fn(i128, i128) -> bool| {
            let pairs = a.values[start..].iter().zip(&b.values[start..]);
            pairs.fold(0u64, |word, (&a, &b)| word << 1 | u64::from(test(a, b)))
        };
        let probed = probe(self.truth, self.truth, |_, _| true);
        let losses = probe(self.truth, self.truth, |value, _| value == 0);
        let is_settled = |rows: u64| {
            rows.count_ones() >= FEWEST_SETTLED
                && (rows & !losses == 0 || (self.is_outcome && rows & losses == 0))
        };
        let splits = |rows: u64| is_settled(rows) || is_settled(probed & !rows);
        let mut found = Vec::new();
        self.visit(budget, |a, b| {
            let (below, above) = (probe(a, b, |a, b| a < b), probe(a, b, |a, b| a > b));
            for (rows, a, sign, b) in
                [(below, a, Less, b), (above, b, Less, a), (below | above, a, NotEqual, b)]
            {
                found.extend(
                    splits(rows).then(|| (a.formula.bits() + b.formula.bits(), a, sign, b)),
                );
            }
        })?;
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut seen, mut comparisons) = (HashSet::new(), Vec::new());
        for (_, a, sign, b) in found {
            budget.spend(STEPS_PER_PAIR)?;
            let rows = if sign == Less { a.below(b) } else { all & !a.matching(b) };
            if seen.insert(rows) {
                let (a, b) = (|| a.formula.clone(), || b.formula.clone());
                let opposite =
                    if sign == Less { b().with(LessOrEqual, a()) } else { a().with(Equal, b()) };
                comparisons.extend([(a().with(sign, b()), rows), (opposite, all & !rows)]);
            }
            if seen.len() == MOST_COMPARISONS {
                break;
            }
        }
        Ok(comparisons)
    }
}
