//! `guess`, and its answer.

use std::fmt;

use grundy_core::Stop;
use grundy_formula::{Depth, Expr, Language, Signature, emit, python_expression};
use grundy_rules::Datum;
use serde::Serialize;

use super::search::{self, Conjecture};
use super::study::{Obstacle, Study};
use super::{Domain, symbolic};
use crate::{Basis, Error, Solver, Target};

/// A game's formula, or what was seen instead.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Guess {
    /// The game and its ranges, as they were understood.
    pub domain: String,
    /// Whether there is a formula.
    pub found: bool,
    /// What the formula gives.
    pub target: Target,
    /// The formula as a Python expression, in which `f` is the formula itself.
    pub formula: Option<String>,
    /// A self-contained Python module that defines `f`.
    pub python: Option<String>,
    /// What the formula rests on.
    pub basis: Option<Basis>,
    /// How many positions it was fitted on.
    pub fitted_on: Option<usize>,
    /// On how many others it then held.
    pub confirmed_on: Option<usize>,
    /// What the table shows, when there is no formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Observations>,
    /// The limit that ended the search, if one did.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    pub(super) source: Option<(Expr, Signature)>,
}

/// What a table shows without a formula.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Observations {
    /// How many positions were solved.
    pub positions: usize,
    /// How many of them the player to move loses.
    pub losses: usize,
    /// The first few of those.
    pub first_losses: Vec<String>,
    /// The largest Grundy value.
    pub max: Option<String>,
    /// Why no formula was looked for, if none was.
    pub obstacle: Option<&'static str>,
}

impl Solver {
    /// Looks for the shortest exact formula, and tests it on positions that it has not seen. The
    /// work is planned around the budget's time limit, so give it one.
    pub fn guess(&mut self, domain: &Domain, target: Target) -> Result<Guess, Error> {
        let mut study = Study::new(
            domain.clone(),
            if self.has_values(&domain.game) { target } else { Target::Outcome },
        );
        let (conjecture, stop) = match self.search_for_formula(&mut study) {
            Ok(conjecture) => (conjecture, None),
            Err(fault @ Stop::Fault(_)) => return Err(fault.into()),
            Err(stop) => (None, Some(stop)),
        };
        let formula = conjecture.as_ref().map(|found| &found.formula);
        Ok(Guess {
            domain: domain.to_string(),
            found: conjecture.is_some(),
            target: study.target(),
            formula: formula.map(|formula| python_expression(formula, &study.signature)),
            python: formula.and_then(|formula| emit(formula, &study.signature, Language::Python)),
            basis: formula.map(|_| Basis::Conjectured),
            fitted_on: conjecture.as_ref().map(|found| found.fitted_on),
            confirmed_on: conjecture.as_ref().map(|found| found.confirmed_on),
            seen: conjecture.is_none().then(|| Observations::of(&study)),
            stop,
            source: conjecture.map(|found| (found.formula, study.signature)),
        })
    }

    fn search_for_formula(&mut self, study: &mut Study) -> Result<Option<Conjecture>, Stop> {
        search::begin(study, self)?;
        if study.obstacle == Some(Obstacle::NoValues) {
            *study = Study::new(study.domain.clone(), Target::Outcome);
            search::begin(study, self)?;
        }
        if study.obstacle.is_some() {
            return Ok(None);
        }
        let mut variants = symbolic::study_variants(study, self)?;
        let mut plain = None;
        for depth in [Depth::Quick, Depth::Thorough] {
            if let Some(symbolic) = symbolic::conjecture(study, &mut variants, depth, self)? {
                return Ok(Some(symbolic));
            }
            if plain.is_none() {
                plain = search::conjecture(study, depth, self)?;
            }
        }
        Ok(plain)
    }
}

impl Guess {
    /// The formula as self-contained source code that defines `f`. Only Python takes nested tuples.
    pub fn code(&self, language: Language) -> Option<String> {
        self.source.as_ref().and_then(|(formula, signature)| emit(formula, signature, language))
    }
}

impl Observations {
    fn of(study: &Study) -> Self {
        let losses = study.rows.iter().filter(|row| row.value == 0);
        let count = study.signature.number_names().count() - study.signature.parameters.len();
        let written = |row: &grundy_formula::Sample| {
            let mut arguments: Vec<_> = row.point.numbers[..count]
                .iter()
                .map(|&number| Datum::Int(number.into()))
                .collect();
            arguments.extend(row.point.structure.as_deref().cloned());
            if arguments.len() == 1 {
                arguments[0].to_string()
            } else {
                Datum::Tuple(arguments).to_string()
            }
        };
        Self {
            positions: study.rows.len(),
            losses: losses.clone().count(),
            first_losses: losses.take(20).map(written).collect(),
            max: study.rows.iter().map(|row| row.value).max().filter(|_| !study.signature.is_outcome).map(|max| max.to_string()),
            obstacle: study.obstacle.map(|obstacle| match obstacle {
                Obstacle::Draws => "The game has draws, which no formula of this kind describes.",
                Obstacle::NoValues => "The Grundy values are not all known.",
                Obstacle::OddPositions => "Formulas take 64-bit integers and at most one tuple or string, the same in every position.",
            }),
        }
    }
}

impl fmt::Display for Observations {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(obstacle) = self.obstacle {
            return writeln!(formatter, "{obstacle}");
        }
        let percent = 100.0 * self.losses as f64 / self.positions.max(1) as f64;
        writeln!(
            formatter,
            "The player to move loses {} of the first {} positions ({percent:.2}%).",
            self.losses, self.positions
        )?;
        if self.losses > 0 {
            writeln!(formatter, "The first losses: {}", self.first_losses.join(", "))?;
        }
        self.max
            .as_ref()
            .map_or(Ok(()), |max| writeln!(formatter, "The largest Grundy value is {max}."))
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.domain)?;
        let (Some(formula), Some(basis), Some(fitted), Some(confirmed)) =
            (&self.formula, self.basis, self.fitted_on, self.confirmed_on)
        else {
            writeln!(formatter, "No formula was found.")?;
            return self.seen.as_ref().map_or(Ok(()), |seen| seen.fmt(formatter));
        };
        let lead = if self.target == Target::Grundy {
            "The Grundy value is"
        } else {
            "The player to move wins when"
        };
        writeln!(formatter, "{lead}\n\n    {formula}\n")?;
        writeln!(
            formatter,
            "Basis: {basis}. Fitted on {fitted} positions, and confirmed on {confirmed} more."
        )
    }
}
