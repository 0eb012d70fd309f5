//! An xor or a sum of some unknown function of each item.
//!
//! A sample in which all items but one are known gives the function's value on that one, so the
//! values spread from the smallest positions. They are then a table in one number, and a short one:
//! its formula is believed only if it predicts the larger sizes from the smaller.

use std::collections::BTreeMap;

use grundy_core::{Budget, Stop};
use smallvec::SmallVec;

use super::features::Vocabulary;
use super::views::Detail;
use crate::language::{Argument, Expr, Fold, Point, Sample, Samples, Signature};
use crate::numeric;
use crate::shortlist::{Depth, Shortlist};

const PASSES: usize = 4;
const FEWEST_SIZES: usize = 6;
/// Heap games often repeat a few times and then break, and no larger heap is there to show it.
const FEWEST_PERIODS: usize = 6;
const MOST_FITS: usize = 2;
const SPARE_BITS: f64 = 16.0;
const BITS_PER_SIZE: f64 = 2.5;

/// The values by item, and then by the point's numbers.
type ItemValues = BTreeMap<(i64, SmallVec<[i64; 4]>), i64>;

/// The only table that agrees with the samples, taking the value at 0 to be 0 if nothing fixes it.
fn learn(rows: &[Sample], lists: &[Vec<i64>], fold: Fold) -> Option<ItemValues> {
    let mut table = ItemValues::new();
    for pass in 0..PASSES {
        for (row, items) in rows.iter().zip(lists) {
            let (mut left, mut unknown) = (row.value, Vec::new());
            for &item in items {
                let key = (item, row.point.numbers.clone());
                if pass > 0 && item == 0 {
                    table.entry(key.clone()).or_insert(0);
                }
                match table.get(&key) {
                    Some(value) if fold == Fold::Xor => left ^= value,
                    Some(value) => left = left.checked_sub(*value)?,
                    None => unknown.push(key),
                }
            }
            if unknown.len() == 1 {
                table.insert(unknown.pop()?, left);
            } else if unknown.is_empty() && left != 0 {
                return None;
            }
        }
    }
    Some(table)
}

fn formula_for(table: &ItemValues, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let mut sizes: Vec<_> = table.keys().map(|(item, _)| *item).collect();
    sizes.dedup();
    if sizes.len() < FEWEST_SIZES {
        return Ok(None);
    }
    let sample = |((item, numbers), &value): (&(i64, SmallVec<[i64; 4]>), _)| {
        let numbers = numbers.iter().chain([item]).copied().collect();
        Sample { point: Point { numbers, ..Point::default() }, value }
    };
    let rows: Vec<_> = table.iter().map(sample).collect();
    let arguments = vec![(String::new(), Argument::Number); rows[0].point.numbers.len()];
    let signature = Signature { arguments, ..Signature::default() };
    let fitted = table.keys().filter(|(item, _)| *item < sizes[2 * sizes.len() / 3]).count();
    let found =
        numeric::fit(Samples { signature: &signature, rows: &rows[..fitted] }, depth, budget)?;
    let is_unsupported = |part: &Expr| match part {
        Expr::Table(values, _) => FEWEST_PERIODS * values.len() > sizes.len(),
        Expr::Among(_, members) => FEWEST_PERIODS * members.len() > sizes.len(),
        Expr::Exceptions(listed, _) => listed.iter().any(|(key, _)| *key > sizes[sizes.len() / 3]),
        Expr::Recurse(_) => true,
        _ => false,
    };
    Ok(found.filter(|formula| {
        formula.bits() <= SPARE_BITS + BITS_PER_SIZE * sizes.len() as f64
            && !formula.any(&is_unsupported)
            && formula.first_miss(&rows).is_none()
    }))
}

pub(super) fn search(
    samples: Samples,
    vocabulary: &Vocabulary,
    depth: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let rows = &samples.rows[..samples.rows.len().min(4000)];
    let mut tried = Vec::new();
    let has_amounts = |detail| matches!(detail, Detail::Item | Detail::Plain | Detail::Full);
    for (list, _) in vocabulary.lists.iter().filter(|(_, detail)| has_amounts(*detail)) {
        let lists: Option<Vec<_>> = rows.iter().map(|row| list.items(&row.point)).collect();
        let Some(lists) = lists else { continue };
        for fold in [Fold::Xor, Fold::Sum] {
            budget.spend(lists.iter().map(|items| 1 + items.len() as u64).sum())?;
            let table = learn(rows, &lists, fold);
            let Some(table) = table.filter(|t| t.len() >= FEWEST_SIZES && !tried.contains(t))
            else {
                continue;
            };
            if let Some(body) = formula_for(&table, depth, budget)? {
                shortlist.propose(Expr::Fold(fold, list.clone(), body.into()))?;
            }
            tried.push(table);
            if tried.len() == MOST_FITS || shortlist.has_formula() {
                return Ok(());
            }
        }
    }
    Ok(())
}
