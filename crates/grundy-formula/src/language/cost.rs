//! Description lengths, in bits. A formula explains data only if it is much the shorter.

use hashbrown::HashMap;

use super::{Expr, Fold, Sample, Step};

const NODE: f64 = 4.0;

fn number_bits(number: i64) -> f64 {
    1.0 + 1.5 * (number.unsigned_abs() as f64 + 1.0).log2()
}

fn step_bits(step: Step) -> f64 {
    use Step::*;
    match step {
        Children => 0.0,
        // Where the samples are all sorted, a formula that ignores their order is the safer one.
        // So these cost only enough to lose to the length, which is their sum.
        Multiplicities => 0.55,
        Digits => 1.0,
        Places(_) | Pieces(_) | At(_) => 2.0,
        Sorted | Codes => 3.0,
        Even | Odd | EvenFromEnd | OddFromEnd | First | Last | Runs => NODE,
        Before(_) | Through(_) | From(_) | After(_) => NODE,
        Differences | Gaps | BitColumns => 6.0,
        AllButFirst | AllButLast | EarlyMiddle | LateMiddle | Totals => 7.0,
    }
}

impl Expr {
    /// How long the formula is.
    pub fn bits(&self) -> f64 {
        let own = match self {
            Self::Constant(number) => number_bits(*number) - NODE / 2.0,
            Self::Table(values, _) => {
                let spread = values
                    .iter()
                    .max()
                    .zip(values.iter().min())
                    .map_or(0, |(most, least)| most.abs_diff(*least));
                NODE + values.len() as f64 * (spread as f64 + 2.0).log2()
            }
            Self::Among(_, members) => NODE + members.iter().copied().map(number_bits).sum::<f64>(),
            Self::InRecurrence { first, coefficients, .. } => {
                NODE + first.iter().chain(coefficients).copied().map(number_bits).sum::<f64>()
            }
            Self::Exceptions(listed, _) => {
                NODE + listed
                    .iter()
                    .map(|&(key, value)| number_bits(key) + number_bits(value))
                    .sum::<f64>()
            }
            Self::Automaton(automaton, _) => {
                (automaton.states() * automaton.letters()) as f64
                    * (automaton.states() as f64).log2()
            }
            Self::Fold(fold, list, term) => {
                let own = match fold {
                    // Nothing about a list is plainer than its length.
                    Fold::Sum if **term == 1.into() => -1.0,
                    // A sum has the parity of the xor, and tells a proof more.
                    Fold::Xor => 0.01,
                    Fold::All => 0.6,
                    Fold::Gcd => 3.0,
                    Fold::PlaceOfMax | Fold::PlaceOfMin => 5.0,
                    Fold::Mating => 10.0,
                    _ => 0.0,
                };
                own + list.steps.iter().copied().map(step_bits).sum::<f64>()
            }
            _ => 0.0,
        };
        NODE + own + self.operands().iter().map(Self::bits).sum::<f64>()
    }
}

/// What it takes to list the values, given how often each occurs.
pub(crate) fn data_bits(rows: &[Sample]) -> f64 {
    let mut counts: HashMap<i64, f64> = HashMap::new();
    rows.iter().for_each(|row| *counts.entry(row.value).or_default() += 1.0);
    counts.values().map(|count| count * (rows.len() as f64 / count).log2()).sum()
}
