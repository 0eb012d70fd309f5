//! What is true of one position, in the terms in which a formula is judged.

use grundy_core::{Nimber, Outcome, Points, Value};
use grundy_rules::Datum;
use grundy_rules::integer::Payoff;
use num_bigint::BigInt;
use num_traits::Zero;

use super::claim::{as_integer, claimed_outcome};
use crate::table::Row;
use crate::target::Target;

#[derive(Clone, Debug)]
pub(super) struct Truth {
    pub outcome: Outcome,
    pub grundy: Option<Nimber>,
    pub lead: Option<BigInt>,
}

impl Truth {
    pub fn of_row(row: &Row) -> Self {
        Self { outcome: row.outcome(), grundy: row.grundy().cloned(), lead: row.lead() }
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        let (grundy, lead) = (value.nimber().cloned(), value.lead().map(BigInt::from));
        Some(Self { outcome: value.outcome()?, grundy, lead })
    }

    /// From the number that a prover gives.
    pub fn proved(number: &BigInt, payoff: Payoff, is_outcome: bool) -> Self {
        let kept = Some(number).filter(|_| !is_outcome);
        match payoff {
            Payoff::Winner => Self {
                outcome: Outcome::win_if(!number.is_zero()),
                grundy: kept.map(|value| value.magnitude().clone().into()),
                lead: None,
            },
            _ => Self {
                outcome: Points::from(number.clone()).outcome(),
                grundy: None,
                lead: kept.cloned(),
            },
        }
    }

    /// Whether a formula's result says this.
    pub fn agrees(&self, result: &Datum, target: Target) -> bool {
        let is = |number: Option<BigInt>| number.is_some() && as_integer(result) == number;
        match target {
            Target::Outcome => claimed_outcome(result) == Some(self.outcome),
            Target::Grundy if self.lead.is_some() => is(self.lead.clone()),
            Target::Grundy => is(self.grundy.as_ref().map(|value| value.heap().clone().into())),
        }
    }

    /// Whether a limit has kept back what the target asks for.
    pub fn is_hidden(&self, target: Target) -> bool {
        target == Target::Grundy
            && self.grundy.is_none()
            && self.lead.is_none()
            && self.outcome != Outcome::Draw
    }
}
