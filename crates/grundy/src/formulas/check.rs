//! `check`, and its answer.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use grundy_core::{Budget, Halt, Nimber, Outcome, Stop, finished};
use grundy_rules::Datum;
use num_bigint::BigInt;
use num_traits::Zero;
use serde::Serialize;

use super::claim::{Formula, as_integer};
use super::domain::Explorer;
use super::proofs::{Proof, Proofs, Refutation};
use super::{Claim, Domain};
use crate::solution::verdict;
use crate::{Error, InputError, Move, Position, Row, Solver, Target, json};

/// Most wrong formulas fail early, where a table shows it sooner than a proof.
const TESTED_FIRST: u64 = 2000;
const FIRST_TRY: Duration = Duration::from_secs(1);
const TIME_FOR_WITNESS: Duration = Duration::from_millis(500);

/// What became of a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is wrong at the counterexample.
    Refuted,
    /// It is right wherever it was tested.
    Holds,
    /// It is right at every position.
    Proved,
}

/// The result of testing a formula.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The game and its ranges, as they were understood.
    pub domain: String,
    /// What the formula was taken to give.
    pub target: Target,
    /// `None` if a limit came before any position could be tested.
    pub verdict: Option<Verdict>,
    /// The smallest position at which the formula is wrong. Beyond the table, that is the least
    /// in the order that shows that play ends.
    #[serde(serialize_with = "json::optional_text")]
    pub counterexample: Option<Position>,
    /// What the formula gives there, or how it fails.
    pub claimed: Option<String>,
    /// Who really wins there.
    #[serde(serialize_with = "json::optional_text")]
    pub outcome: Option<Outcome>,
    /// The true Grundy value there.
    #[serde(serialize_with = "json::optional_text")]
    pub grundy: Option<Nimber>,
    /// A move that shows the formula wrong, if one move can.
    #[serde(rename = "move")]
    pub witness: Option<Move>,
    /// At how many positions it held.
    pub checked: u64,
    /// If it is proved: for which positions, and the steps that were checked.
    pub theorem: Option<String>,
    /// If it only holds: why it is not proved.
    pub unproved: Option<String>,
    /// The limit that ended the test, or `None` if every position was tested or one was wrong.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

struct Miss {
    size: (u64, u64),
    position: Position,
    result: Result<Datum, Stop>,
    outcome: Outcome,
    grundy: Option<Nimber>,
}

impl Miss {
    /// A proof's counterexample, unless running the formula there shows it right after all.
    fn confirmed(
        refutation: Refutation,
        formula: &Formula,
        target: Target,
        budget: &Budget,
    ) -> Option<Self> {
        let Refutation { position, arguments, truth } = refutation;
        let outcome = Outcome::win_if(!truth.is_zero());
        let grundy = (target == Target::Grundy).then(|| Nimber::from(truth));
        let result = formula.at(&arguments, budget);
        let is_wrong = match &result {
            Ok(result) => !agrees(result, (outcome, grundy.as_ref()), target),
            Err(stop) => matches!(stop, Stop::Fault(_)),
        };
        is_wrong.then_some(Self { size: (0, 0), position, result, outcome, grundy })
    }
}

fn agrees(result: &Datum, (outcome, grundy): (Outcome, Option<&Nimber>), target: Target) -> bool {
    as_integer(result).is_some_and(|claimed| match target {
        Target::Outcome => Outcome::win_if(!claimed.is_zero()) == outcome,
        Target::Grundy => {
            grundy.is_some_and(|value| claimed.to_biguint().as_ref() == Some(value.heap()))
        }
    })
}

impl Solver {
    /// Tests a formula on the smallest positions, and then proves or refutes it. If it can do
    /// neither, it tests on outwards until the budget ends.
    pub fn check(&mut self, domain: &Domain, claim: Claim, target: Target) -> Result<Check, Error> {
        let budget = self.settings.budget.clone();
        let formula = Formula::load(claim, domain, &self.settings)?;
        let target = if self.has_values(&domain.game) { target } else { Target::Outcome };
        let (mut explorer, mut checked, mut miss, mut stop) =
            (Explorer::new(domain), 0, None::<Miss>, None);
        let (mut only_bools, mut failure) = (true, None);
        let (mut proofs, mut proof, first_look) =
            (Proofs::new(domain, self), None, budget.share(0.03));
        while miss.is_none() && stop.is_none() {
            let has_looked =
                checked >= TESTED_FIRST || (checked > 0 && first_look.check().is_err());
            if proof.is_none() && (has_looked || explorer.is_exhausted) {
                match self.proof_of(&formula, domain, target, &mut proofs) {
                    Ok(Proof::Refuted(refutation)) => {
                        miss = Miss::confirmed(refutation, &formula, target, &budget);
                        proof = Some(Proof::Open("the formula computes with floats or numbers that a proof cannot follow".to_owned()));
                    }
                    Ok(other) => proof = Some(other),
                    Err(reason) => stop = Some(reason),
                }
                continue;
            } else if explorer.is_exhausted || matches!(proof, Some(Proof::Proved(_))) {
                break;
            }
            let visit = &mut |row: &Row| {
                let arguments = match domain.arguments(row) {
                    Ok(arguments) => arguments,
                    Err(error) => {
                        failure = Some(error);
                        return ControlFlow::Break(());
                    }
                };
                let result = formula.at(&arguments, &budget);
                only_bools &= matches!(result, Ok(Datum::Bool(_)));
                match result {
                    Ok(ref result) if agrees(result, (row.outcome(), row.grundy()), target) => {
                        checked += 1
                    }
                    Err(reason) if !matches!(reason, Stop::Fault(_)) => {
                        stop = Some(reason);
                        return ControlFlow::Break(());
                    }
                    // A value that a limit hides refutes nothing.
                    Ok(_)
                        if target == Target::Grundy
                            && row.grundy().is_none()
                            && row.outcome() != Outcome::Draw => {}
                    result => {
                        let size = domain.size(&arguments);
                        if miss.as_ref().is_none_or(|miss| size < miss.size) {
                            miss = Some(Miss {
                                size,
                                position: row.position(),
                                result,
                                outcome: row.outcome(),
                                grundy: row.grundy().cloned(),
                            });
                        }
                    }
                }
                ControlFlow::Continue(())
            };
            let ended = budget.check().and_then(|()| explorer.round(domain, self, target, visit));
            stop = stop.or(ended.err());
            failure.take().map_or(Ok(()), Err::<(), InputError>)?;
        }
        match (&miss, &stop) {
            (None, Some(fault @ Stop::Fault(_))) => return Err(fault.clone().into()),
            // A formula that fails before it is ever right is more likely mistyped than wrong.
            (Some(Miss { result: Err(fault), .. }), _) if checked == 0 => {
                return Err(fault.clone().into());
            }
            (Some(_), _) if only_bools && target == Target::Grundy => {
                return self.check(domain, claim, Target::Outcome);
            }
            _ => {}
        }
        if let (None, Some(Proof::Open(_))) = (&miss, &proof)
            && let Some(corner) = proofs.finite_corner(&budget)
        {
            proof = proofs.by_exhaustion(&corner, &explorer, checked as usize).or(proof);
        }
        let (theorem, unproved) =
            proof.filter(|_| miss.is_none()).map_or((None, None), |proof| proof.in_words());
        let witness = miss.as_ref().and_then(|miss| {
            self.under(budget.at_most(TIME_FOR_WITNESS), |solver| solver.witness(miss, target))
        });
        Ok(Check {
            domain: domain.to_string(),
            target,
            verdict: if miss.is_some() {
                Some(Verdict::Refuted)
            } else if theorem.is_some() && checked > 0 {
                Some(Verdict::Proved)
            } else {
                (checked > 0).then_some(Verdict::Holds)
            },
            claimed: miss.as_ref().map(|miss| {
                miss.result
                    .as_ref()
                    .map_or_else(|fault| format!("an error: {fault}"), Datum::to_string)
            }),
            outcome: miss.as_ref().map(|miss| miss.outcome),
            grundy: miss.as_ref().and_then(|miss| miss.grundy.clone()),
            witness,
            checked,
            theorem,
            unproved,
            stop: stop.filter(|_| miss.is_none()),
            counterexample: miss.map(|miss| miss.position),
        })
    }

    /// A formula with far exceptions makes large automata by induction, and small ones when it is
    /// compared with a plain formula that is proved. So if the one fails, the other is tried.
    fn proof_of(
        &mut self,
        formula: &Formula,
        domain: &Domain,
        target: Target,
        proofs: &mut Proofs,
    ) -> Result<Proof, Stop> {
        let (budget, is_outcome) = (self.settings.budget.clone(), target == Target::Outcome);
        let proof =
            proofs.of_function(&formula.0, is_outcome, &budget.share(0.1).at_most(FIRST_TRY))?;
        if !proofs.wants_lemma || domain.is_closed() {
            return Ok(proof);
        }
        self.within(0.3, |solver| solver.find_lemma(domain, target, proofs))?;
        proofs.of_function(&formula.0, is_outcome, &budget.share(0.6))
    }

    /// A move to the value that the formula claims, which no position has to its own value.
    fn witness(&mut self, miss: &Miss, target: Target) -> Option<Move> {
        let claimed = as_integer(miss.result.as_ref().ok()?)?;
        let mut witness = None;
        let flow = miss.position.steps(&self.settings.budget.clone(), &mut |step| {
            let (value, _) = self.value(&miss.position.after(&step), target)?;
            let is_claimed = match target {
                Target::Outcome => claimed.is_zero() && value.outcome() == Some(Outcome::Loss),
                Target::Grundy => value
                    .nimber()
                    .is_some_and(|value| BigInt::from(value.heap().clone()) == claimed),
            };
            witness = is_claimed.then(|| miss.position.describe(&step));
            if is_claimed { Err(Halt::Enough) } else { Ok(()) }
        });
        finished(flow).ok().and(witness)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.domain)?;
        let subject = if self.target == Target::Grundy {
            "the Grundy value"
        } else {
            "whether the player to move wins"
        };
        let (Some(position), Some(claimed)) = (&self.counterexample, &self.claimed) else {
            match (self.checked, &self.stop) {
                (0, _) => return writeln!(formatter, "No position was tested."),
                _ if let Some(theorem) = &self.theorem => {
                    writeln!(formatter, "Proved: the formula gives {subject}.\n{theorem}")
                }
                (count, None) => {
                    writeln!(
                        formatter,
                        "The formula gives {subject} at all {count} positions that were found."
                    )
                }
                (count, _) => writeln!(
                    formatter,
                    "The formula gives {subject} at the first {count} positions."
                ),
            }?;
            return self
                .unproved
                .as_ref()
                .map_or(Ok(()), |reason| writeln!(formatter, "Not proved: {reason}."));
        };
        writeln!(
            formatter,
            "Refuted as {subject}. The smallest counterexample is {position}.\nThere the formula gives {claimed}."
        )?;
        match &self.grundy {
            Some(value) => writeln!(formatter, "The Grundy value is {value}.")?,
            None => writeln!(formatter, "{}.", verdict(self.outcome))?,
        }
        match (&self.witness, &self.grundy, self.outcome) {
            (Some(Move { text, to }), Some(_), _) => writeln!(
                formatter,
                "A move reaches the formula's value, so that is not the mex: {text}  ->  {to}"
            ),
            (Some(Move { text, to }), None, _) => {
                writeln!(formatter, "Winning move: {text}  ->  {to}")
            }
            (None, Some(value), _) => {
                writeln!(formatter, "Moves reach every smaller value, and none reaches {value}.")
            }
            (None, None, Some(Outcome::Loss)) => {
                writeln!(formatter, "No move leaves a losing position.")
            }
            _ => Ok(()),
        }
    }
}
