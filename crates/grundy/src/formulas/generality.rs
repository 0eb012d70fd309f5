//! Puts a game and a formula to the prover for any number of heaps and any parameter.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Stop};
use grundy_formula::{Argument, Signature, python_expression};
use grundy_proof::{Family, Formula, GeneralProver, Reach, Refusal, Region, Theorem};
use grundy_rules::{Position, RuleFile};

use super::domain::Domain;

/// For each claim. The automata on summaries are small, or they explode.
const MOST_STEPS: u64 = 12_000_000;
/// For a theorem about other parameters, once there is one about the given ones.
const STEPS_FOR_OTHER_PARAMETERS: u64 = 8_000_000;

pub(super) struct Generality {
    prover: GeneralProver,
    /// Of the positions that the file lists, if they have a tuple.
    listed: Option<Family>,
}

impl Generality {
    /// `None` unless the formula's arguments are those of `moves`.
    pub fn new(
        domain: &Domain,
        file: &Arc<RuleFile>,
        listed: &[Position],
        convention: Convention,
    ) -> Option<Self> {
        (domain.names.len() == file.arguments().len()).then_some(())?;
        // No built-in game takes 0 stones a move.
        let least = i64::from(domain.game.facts().rule_file.is_none());
        let parameters = (domain.game.parameters().to_vec(), least);
        let prover = GeneralProver::new(file.clone(), parameters, convention);
        Some(Self { prover, listed: Family::around(listed) })
    }

    /// Whether the rules can be read, and have a tuple or an argument that no move changes.
    pub fn is_promising(&mut self, region: &Region, budget: &Budget) -> bool {
        (self.has_tuples() || !region.ranges.is_empty())
            && self.prover.is_promising(&self.family(region), budget)
    }

    pub fn has_tuples(&self) -> bool {
        self.listed.is_some()
    }

    fn family(&self, region: &Region) -> Family {
        self.listed.clone().unwrap_or_else(|| Family { numbers: region.clone(), tuples: None })
    }

    /// The region is for positions without a tuple. `None` if more steps might settle it.
    pub fn prove(
        &mut self,
        claim: (Formula, bool),
        region: &Region,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Result<Theorem, Refusal>>, Stop> {
        let family = (&self.family(region), Reach::Any);
        match self.prover.prove(claim, family, steps.min(MOST_STEPS), budget) {
            Err(Refusal::Limit(stop @ (Stop::Time | Stop::Interrupted))) => Err(stop),
            Ok(None) if steps >= MOST_STEPS => {
                Ok(Some(Err(Refusal::Weak("no short proof was found"))))
            }
            ended => Ok(ended.transpose()),
        }
    }

    /// A theorem on a region of integers that leaves some parameter open.
    pub fn for_other_parameters(
        &mut self,
        claim: (Formula, bool),
        region: &Region,
        budget: &Budget,
    ) -> Result<Option<Theorem>, Stop> {
        let family = (&self.family(region), Reach::OtherParameters);
        match self.prover.prove(claim, family, STEPS_FOR_OTHER_PARAMETERS, budget) {
            Err(Refusal::Limit(stop @ (Stop::Time | Stop::Interrupted))) => Err(stop),
            ended => Ok(ended.ok().flatten()),
        }
    }

    /// What `legal` asks of integer arguments, in Python.
    pub fn legal(&self, domain: &Domain, budget: &Budget) -> Option<String> {
        let signature = Signature {
            arguments: domain.names.iter().map(|name| (name.clone(), Argument::Number)).collect(),
            parameters: domain.game.parameters().to_vec(),
            is_outcome: true,
            has_ties: false,
        };
        let legal = python_expression(&self.prover.legal(budget)?, &signature);
        Some(if legal.contains(" or ") || legal.contains(" if ") {
            format!("({legal})")
        } else {
            legal
        })
    }
}
