//! A rule file's positions: the arguments of `moves`, as Python literals.

use std::sync::Arc;

use grundy_core::{Budget, Flow, Stop};
use grundy_rules::{Datum, Position};
use num_bigint::BigInt;

use super::bare::{Findings, Reader};
use super::source::Source;
use crate::error::{Error, InputError};
use crate::game::{Notation, State, Visit};
use crate::input::{Text, literals};

pub(super) struct Literals {
    pub file: Arc<Source>,
    /// Absent for a known heap game, whose numbers are numbers.
    pub findings: Option<Findings>,
    pub budget: Budget,
}

fn written(position: &Position) -> String {
    position.arguments().iter().map(Datum::to_string).collect::<Vec<_>>().join(" ")
}

impl Literals {
    /// The position as one Python value.
    fn bracketed(&self, state: &State) -> String {
        match &state.get::<Position>().arguments()[..] {
            [only] => only.to_string(),
            arguments => Datum::Tuple(arguments.to_vec()).to_string(),
        }
    }

    /// The names for `count` typed values, if so many make one position.
    fn names(&self, count: usize) -> Option<&[String]> {
        [Some(self.file.arguments()), self.file.start_arguments()]
            .into_iter()
            .flatten()
            .find(|names| names.len() == count)
    }

    fn expected(&self, things: &str) -> String {
        let forms =
            [self.file.start_arguments(), Some(self.file.arguments())].into_iter().flatten();
        format!(
            "{things} for {}",
            forms.map(|names| format!("({})", names.join(", "))).collect::<Vec<_>>().join(" or ")
        )
    }

    /// The typed values as one position, or as one for each if they are a sum of heaps.
    fn grouped(&self, values: Vec<Datum>) -> Option<Vec<Vec<Datum>>> {
        match &values[..] {
            _ if self.names(values.len()).is_some() => Some(vec![values]),
            _ if self.listed_as().is_some() => {
                Some(values.into_iter().map(|value| vec![value]).collect())
            }
            [Datum::Tuple(inner)] if self.names(inner.len()).is_some() => Some(vec![inner.clone()]),
            _ => None,
        }
    }

    /// The position for typed values, and whether it is legal.
    fn started(&self, values: &[Datum]) -> Result<(Position, bool), Stop> {
        let position = self.file.started(values, &self.budget)?;
        let is_legal = self.file.is_legal(&position, &self.budget)?;
        Ok((position, is_legal))
    }

    fn components(&self, text: Text, is_row: bool) -> Result<Vec<State>, Error> {
        let Self { file, findings, budget } = self;
        let values = match findings {
            Some(findings) => Reader { file, findings, budget }.values(text, is_row)?,
            None => literals(text)?,
        };
        let groups = self
            .grouped(values)
            .ok_or_else(|| text.error(format!("expected {}", self.expected("a value each"))))?;
        let state = |values: Vec<Datum>| match self.started(&values)? {
            (position, true) => Ok(State::new(position)),
            (position, false) => Err(InputError::into(
                text.error(format!("`legal` says that {} is no position", written(&position))),
            )),
        };
        groups.into_iter().map(state).collect()
    }
}

impl Notation for Literals {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        self.components(text, false)
    }

    fn read_row(&self, text: Text) -> Result<Vec<State>, Error> {
        self.components(text, true)
    }

    fn write(&self, state: &State) -> String {
        written(&state.get())
    }

    fn listed_as(&self) -> Option<&'static str> {
        self.file.has_sums_of_one_value().then_some("part")
    }

    fn is_signed(&self) -> bool {
        true
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        match self.names(count) {
            _ if count == 0 && self.file.has_positions() => {
                Ok(vec![self.file.arguments().join(" ")])
            }
            Some(names) if count > 0 => Ok(names.to_vec()),
            _ if count > 1 && self.listed_as().is_some() => {
                Ok((1..=count).map(|part| format!("{}{part}", self.file.arguments()[0])).collect())
            }
            _ => Err(format!("{}, or a `positions` function", self.expected("a range each"))),
        }
    }

    fn is_sum_of(&self, count: usize) -> bool {
        count > 1 && self.names(count).is_none() && self.listed_as().is_some()
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        let groups =
            self.grouped(point.iter().cloned().map(Datum::Int).collect()).unwrap_or_default();
        let state = |values: Vec<Datum>| {
            self.started(&values).map(|(position, is_legal)| is_legal.then(|| State::new(position)))
        };
        groups.into_iter().map(state).collect()
    }

    fn listing(&self, visit: Visit) -> Flow {
        self.file.positions(&self.budget, &mut |position| {
            if self.file.is_legal(&position, &self.budget)? {
                visit(&[State::new(position)])
            } else {
                Ok(())
            }
        })
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        state.get::<Position>().arguments()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let parts: Vec<_> = to.iter().map(|part| self.bracketed(part)).collect();
        match &parts[..] {
            [] => format!("remove {}", self.bracketed(from)),
            [only] => format!("move to {only}"),
            _ => format!("split into {}", parts.join(" and ")),
        }
    }
}
