//! Tests a formula where no table reaches. If it is right, its value at any position is the mex of
//! its values at the options, and that needs only the position's own moves.

use fastrand::Rng;
use grundy_core::{Budget, Outcome, Stop};
use grundy_formula::Expr;
use grundy_rules::Datum;
use num_bigint::BigInt;

use super::study::{Study, point};
use crate::position::Component;
use crate::{Position, Solver};

const SCALES: [i64; 6] =
    [1_000, 100_000, 10_000_000, 10_000_000_000, 100_000_000_000_000, 1_000_000_000_000_000_000];
const POINTS_PER_SCALE: usize = 60;
const MOST_MOVES: usize = 500;

struct Test<'a> {
    formula: &'a Expr,
    study: &'a Study,
    solver: &'a Solver,
    budget: Budget,
}

pub(super) fn breaks_rules_far_out(
    formula: &Expr,
    study: &Study,
    solver: &Solver,
) -> Result<bool, Stop> {
    let test = Test { formula, study, solver, budget: solver.settings.budget.share(0.005) };
    let (domain, mut random) = (&study.domain, Rng::with_seed(1935));
    let is_open =
        |axis: usize| domain.ranges[axis].1.is_none() && study.explorer.grows(domain, axis);
    if !(0..domain.ranges.len()).any(is_open) {
        return Ok(false);
    }
    for (scale, round) in
        SCALES.into_iter().flat_map(|scale| (0..POINTS_PER_SCALE).map(move |round| (scale, round)))
    {
        let centre = random.i64(scale / 2..scale);
        // Many games change their ways near a diagonal or an edge, where random points never fall.
        let coordinate = |(axis, &(low, _)): (usize, &(i64, _))| match (is_open(axis), round % 3) {
            (true, 0) => low + random.i64(0..scale),
            (true, 1) => low + centre + random.i64(0..8),
            (true, _) if random.bool() => low + centre,
            _ => random.i64(low..=study.explorer.reach[axis].unwrap_or(low)),
        };
        match test.holds_at(&domain.ranges.iter().enumerate().map(coordinate).collect::<Vec<_>>()) {
            Ok(Some(false)) => return Ok(true),
            Ok(_) => {}
            Err(Stop::Interrupted) => return Err(Stop::Interrupted),
            // The rules are too slow out here, or were never meant for it.
            Err(_) => break,
        }
    }
    Ok(false)
}

impl Test<'_> {
    /// `None` if the position cannot be judged.
    fn holds_at(&self, coordinates: &[i64]) -> Result<Option<bool>, Stop> {
        self.budget.check()?;
        let game = &self.study.domain.game;
        let Some(states) = game.rules().notation().at(&as_point(coordinates))? else {
            return Ok(None);
        };
        let position = Position::of(game, states);
        let steps = position.first_steps(MOST_MOVES, &self.budget)?;
        let Some(claimed) = self.value_at(coordinates).filter(|_| steps.len() < MOST_MOVES) else {
            return Ok(None);
        };
        let Some(options) = steps
            .iter()
            .map(|step| self.option_value(&position.after(step).components))
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let expected = match (self.study.signature.is_outcome, steps.is_empty()) {
            (true, true) => (self.solver.final_outcome(&position)? == Outcome::Win).into(),
            (true, false) => options.contains(&0).into(),
            (false, _) => (0..).find(|value| !options.contains(value)).unwrap_or_default(),
        };
        Ok(Some(claimed == expected))
    }

    fn value_at(&self, coordinates: &[i64]) -> Option<i128> {
        self.formula.value(&point(
            as_point(coordinates).into_iter().map(Datum::Int).collect(),
            &self.study.signature,
        )?)
    }

    fn option_value(&self, parts: &[Component]) -> Option<i128> {
        let whole = |parts: &[Component]| {
            let notation = self.study.domain.game.rules().notation();
            let written: Vec<_> = parts.iter().map(|part| notation.write(&part.state)).collect();
            let coordinates: Vec<i64> = written
                .join(" ")
                .split(' ')
                .map(|number| number.parse().ok())
                .collect::<Option<_>>()?;
            self.study.domain.contains(&coordinates).then_some(())?;
            let states = notation.at(&as_point(&coordinates)).ok()??;
            states
                .iter()
                .eq(parts.iter().map(|part| &part.state))
                .then(|| self.value_at(&coordinates))?
        };
        let added = || parts.chunks(1).try_fold(0, |total, part| Some(total ^ whole(part)?));
        whole(parts).or_else(|| if self.study.signature.is_outcome { None } else { added() })
    }
}

fn as_point(coordinates: &[i64]) -> Vec<BigInt> {
    coordinates.iter().map(|&at| at.into()).collect()
}
