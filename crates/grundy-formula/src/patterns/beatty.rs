//! Beatty sequences: the multiples of a quadratic irrational, rounded down.
//!
//! They arise where each loss takes the least number not yet used. For whole p, c and q, the floor
//! of (p k + c + k √d) / q is (p k + c + isqrt(d k²)) // q, so the formula is exact at any size.

use num_integer::Integer;

use super::phrases::{choose, divided, excepting, linear, shifted, sorted};
use super::region::{Region, Sequence};
use crate::Expr;
use crate::expr::Operator::{Either, Modulo, Multiply, NotEqual, Subtract};
use crate::functions::Function;

const FEWEST_TERMS: usize = 8;
const LARGEST_RADICAND: i64 = 150;
const LARGEST_DENOMINATOR: i64 = 10;

/// `(whole * k + offset + isqrt(radicand * k * k)) // denominator`.
struct Beatty {
    whole: i64,
    offset: i64,
    radicand: i64,
    denominator: i64,
}

impl Beatty {
    fn formula(&self, index: &Expr) -> Expr {
        let square = Expr::from(self.radicand).with(Multiply, index.clone());
        let root = Expr::Call(Function::Isqrt, vec![square.with(Multiply, index.clone())]);
        divided(linear([(1, root), (self.whole, index.clone())], self.offset), self.denominator)
    }

    /// The one with the smallest constants that gives each term at its index.
    fn through(terms: &[(i64, i64)]) -> Option<Self> {
        let (&(first, low), &(last, high)) = (terms.first()?, terms.last()?);
        (terms.len() >= FEWEST_TERMS && 0 <= first && first < last && last < 1 << 24)
            .then_some(())?;
        let slope = (high - low) as f64 / (last - first) as f64;
        let drift = |&(k, term): &(i64, i64)| (term - low) as f64 - slope * (k - first) as f64;
        terms.iter().all(|term| drift(term).abs() < 2.0).then_some(())?;
        let fit = |radicand: i64, denominator: i64| {
            let whole = (slope * denominator as f64 - (radicand as f64).sqrt()).round() as i64;
            let (mut least, mut most) = (i64::MIN, i64::MAX);
            for &(k, term) in terms.iter().rev() {
                let lacking = term * denominator - whole * k - (radicand * k * k).isqrt();
                (least, most) = (least.max(lacking), most.min(lacking + denominator - 1));
                (least <= most).then_some(())?;
            }
            Some(Self { whole, offset: 0.clamp(least, most), radicand, denominator })
        };
        (2..=LARGEST_RADICAND)
            .filter(|radicand| radicand.isqrt().pow(2) != *radicand)
            .flat_map(|radicand| (1..=LARGEST_DENOMINATOR).filter_map(move |q| fit(radicand, q)))
            .min_by_key(|found| found.radicand * found.denominator * (1 + found.offset.abs()))
    }
}

/// Values that are a Beatty sequence, or that say whether one steps up.
pub(super) fn fit_sequence(sequence: &Sequence) -> Vec<Expr> {
    let variable = &sequence.variable;
    if sequence.values.iter().any(|value| !(0..=1).contains(value)) {
        let found = Beatty::through(&sequence.entries().collect::<Vec<_>>());
        return found.iter().map(|beatty| beatty.formula(variable)).collect();
    }
    // Two values say little each, and a short run of them fits some slope by chance.
    if sequence.values.len() < 16 * FEWEST_TERMS {
        return Vec::new();
    }
    let forms = [(1, 1), (0, 1), (1, 0), (0, 0)].into_iter().filter_map(|(counted, shift)| {
        let totals = sequence.entries().scan(0, |total, (place, value)| {
            *total += i64::from(value == counted);
            Some((place + shift, *total))
        });
        let mut count = Beatty::through(&totals.collect::<Vec<_>>())?;
        count.offset = count.offset.rem_euclid(count.denominator);
        let at = |offset: i64| count.formula(&shifted(variable, shift + offset));
        let usual =
            choose(at(-1).with(NotEqual, at(0)), counted.into(), (1 - counted).into(), true);
        // The totals leave the first value open.
        let first = [(sequence.start, sequence.values[0])];
        Some([excepting(usual.clone(), variable, &first, sequence.start, true), usual])
    });
    forms.flatten().collect()
}

/// Losses whose differences rise evenly while their smaller numbers follow a Beatty sequence.
pub(super) fn fit_pairs(region: &Region) -> Option<Expr> {
    let &[a, b] = &region.axes[..] else { return None };
    region.is_outcome.then_some(())?;
    let mut losses: Vec<_> = (region.rows.iter().filter(|row| row.value == 0))
        .map(|row| (row.point.numbers[a], row.point.numbers[b]))
        .map(|(a, b)| ((a - b).abs(), a.min(b)))
        .collect();
    losses.sort_unstable();
    losses.dedup();
    let &(first_gap, first_low) = losses.first()?;
    let common = |(step, scale): (i64, i64), &(gap, low): &(i64, i64)| {
        (step.gcd(&(gap - first_gap)), scale.gcd(&(low - first_low)))
    };
    let (step, scale) = losses.iter().fold((0, 0), common);
    (step > 0 && scale > 0).then_some(())?;
    let terms: Vec<_> =
        losses.iter().map(|&(gap, low)| (gap / step, low.div_euclid(scale))).collect();
    let gap = Expr::Number(b).with(Subtract, Expr::Number(a));
    let low = Beatty::through(&terms)?.formula(&divided(gap.clone(), step));
    let mut wins =
        Expr::Number(a).with(NotEqual, linear([(scale, low)], first_low.rem_euclid(scale)));
    if step > 1 {
        wins = gap.with(Modulo, step).with(NotEqual, first_gap % step).with(Either, wins);
    }
    Some(sorted(&wins, &region.axes))
}
