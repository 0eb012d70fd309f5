//! Who runs the rules: Grundy itself, or the host program through callbacks.

use std::sync::Arc;

use grundy_core::{Budget, Flow, Game, Outcome, Points, Stop};
use grundy_rules::{CompiledRules, Datum, Position, RuleFile};
use num_bigint::BigInt;

use crate::callbacks::{Callbacks, Outline};
use crate::error::InputError;

type Visit<'a> = &'a mut dyn FnMut(&Points, &[Position]) -> Flow;

pub(super) enum Source {
    File(CompiledRules),
    Host(Box<dyn Callbacks>, Outline),
}

impl Source {
    /// The rules as a program that can be read and compiled.
    pub fn readable(&self) -> Option<&Arc<RuleFile>> {
        match self {
            Self::File(rules) => Some(rules.file()),
            Self::Host(..) => None,
        }
    }

    pub fn arguments(&self) -> &[String] {
        match self {
            Self::File(rules) => rules.file().arguments(),
            Self::Host(_, outline) => &outline.arguments,
        }
    }

    pub fn start_arguments(&self) -> Option<&[String]> {
        match self {
            Self::File(rules) => rules.file().start_arguments(),
            Self::Host(_, outline) => outline.start_arguments.as_deref(),
        }
    }

    pub fn parameters(&self) -> &[(String, BigInt)] {
        match self {
            Self::File(rules) => rules.file().parameters(),
            Self::Host(_, outline) => &outline.parameters,
        }
    }

    pub fn is_misere(&self) -> bool {
        match self {
            Self::File(rules) => rules.file().is_misere(),
            Self::Host(_, outline) => outline.is_misere,
        }
    }

    pub fn has_terminal(&self) -> bool {
        match self {
            Self::File(rules) => rules.file().has_terminal(),
            Self::Host(_, outline) => outline.has_terminal,
        }
    }

    pub fn is_scored(&self) -> bool {
        match self {
            Self::File(rules) => rules.file().is_scored(),
            Self::Host(_, outline) => outline.is_scored,
        }
    }

    /// Whether a position is one value, and several make a sum, as heaps do.
    pub fn has_sums_of_one_value(&self) -> bool {
        self.arguments().len() == 1 && !self.has_terminal() && !self.is_scored()
    }

    pub fn has_positions(&self) -> bool {
        match self {
            Self::File(rules) => rules.file().has_positions(),
            Self::Host(_, outline) => outline.has_positions,
        }
    }

    pub fn is_legal(&self, position: &Position, budget: &Budget) -> Result<bool, Stop> {
        match self {
            Self::File(rules) => rules.is_legal(position, budget),
            Self::Host(_, outline) if !outline.has_legal => Ok(true),
            Self::Host(host, _) => budget.check().and_then(|()| host.legal(&position.arguments())),
        }
    }

    pub fn has_canonical(&self) -> bool {
        match self {
            Self::File(rules) => rules.file().has_canonical(),
            Self::Host(_, outline) => outline.has_canonical,
        }
    }

    pub fn canonical(&self, position: &Position, budget: &Budget) -> Result<Position, Stop> {
        match self {
            Self::File(rules) => rules.canonical(position, budget),
            Self::Host(host, _) => {
                Ok(Position::from_arguments(&host.canonical(&position.arguments())?))
            }
        }
    }

    pub fn fault_in_canonical(&self, message: String, evidence: String, help: &str) -> Stop {
        match self {
            Self::File(rules) => rules.file().fault_in_canonical(message, evidence, help),
            Self::Host(..) => {
                InputError::new(format!("{message}: {evidence}")).help(help).into_fault()
            }
        }
    }

    /// Does `work` without what a rule file would print.
    pub fn quietly<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match self {
            Self::File(rules) => rules.file().module().quietly(budget, work),
            Self::Host(..) => work(),
        }
    }

    /// The position for typed values, which are the arguments of `moves` or else of `start`.
    pub fn started(&self, values: &[Datum], budget: &Budget) -> Result<Position, Stop> {
        let is_whole = values.len() == self.arguments().len();
        if is_whole { self.typed(values, budget) } else { self.start(values, budget) }
    }

    /// The position whose arguments were all typed.
    fn typed(&self, arguments: &[Datum], budget: &Budget) -> Result<Position, Stop> {
        match self {
            Self::File(rules) => rules.file().typed(arguments, budget),
            Self::Host(..) => Ok(Position::from_arguments(arguments)),
        }
    }

    fn start(&self, typed: &[Datum], budget: &Budget) -> Result<Position, Stop> {
        match self {
            Self::File(rules) => rules.file().start(typed, budget),
            Self::Host(host, _) => Ok(Position::from_arguments(&host.start(typed)?)),
        }
    }

    pub fn positions(&self, budget: &Budget, visit: &mut dyn FnMut(Position) -> Flow) -> Flow {
        match self {
            Self::File(rules) => rules.file().positions(budget, visit),
            Self::Host(host, _) => host.positions(&mut |arguments| {
                budget.check()?;
                visit(Position::from_arguments(arguments))
            }),
        }
    }

    /// The options, with what each move earns.
    pub fn scored_options(&self, position: &Position, budget: &Budget, visit: Visit) -> Flow {
        match self {
            Self::File(rules) => rules.scored_options(position, budget, visit),
            Self::Host(host, _) => self.host_options(&**host, position, budget, visit),
        }
    }

    /// Lets the host's `moves` finish before the first visit, since a visitor may call it again.
    fn host_options(
        &self,
        host: &dyn Callbacks,
        from: &Position,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        budget.check()?;
        if self.verdict(from, budget)?.is_some() {
            return Ok(());
        }
        let (mut all, mut moves, mut lease) = (Vec::new(), Vec::new(), budget.lease());
        let mut keep = |points: Points, parts: &[Vec<Datum>]| -> Flow {
            budget.check()?;
            let first = all.len();
            for part in parts {
                let position = Position::from_arguments(part);
                if !self.is_legal(&position, budget)? {
                    all.truncate(first);
                    return Ok(());
                }
                lease.grow(2 * size_of::<Position>() + position.bytes())?;
                all.push(position);
            }
            if parts.len() != 1 && self.has_terminal() {
                let error = InputError::new("a game with `terminal` cannot split into a Sum");
                return Err(error.into_fault().into());
            }
            lease.grow(2 * size_of::<(Points, [usize; 2])>() + points.footprint())?;
            moves.push((points, first..all.len()));
            Ok(())
        };
        let from = &from.arguments();
        match self.is_scored() {
            true => host.scored_moves(from, &mut |points, to| keep(points.into(), &[to.to_vec()])),
            false => host.moves(from, &mut |parts| keep(Points::ZERO, parts)),
        }?;
        moves.into_iter().try_for_each(|(points, parts)| visit(&points, &all[parts]))
    }
}

impl Game for Source {
    type Position = Position;

    fn options(
        &self,
        position: &Position,
        budget: &Budget,
        visit: &mut impl FnMut(&[Position]) -> Flow,
    ) -> Flow {
        match self {
            Self::File(rules) => rules.options(position, budget, visit),
            host => host.scored_options(position, budget, &mut |_, parts| visit(parts)),
        }
    }

    fn verdict(&self, position: &Position, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        match self {
            Self::File(rules) => rules.verdict(position, budget),
            Self::Host(_, outline) if !outline.has_terminal => Ok(None),
            Self::Host(host, _) => host.terminal(&position.arguments()),
        }
    }
}
