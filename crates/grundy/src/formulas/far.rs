//! Tests a formula where no table reaches. If it is right, its value at any position is the mex of
//! its values at the options, and that needs only the position's own moves. With ties or points,
//! the best move takes the place of the mex.

use fastrand::Rng;
use grundy_core::{Budget, Halt, Outcome, Stop, finished};
use grundy_formula::Expr;
use grundy_rules::Datum;
use grundy_rules::integer::Payoff;
use hashbrown::HashSet;
use num_bigint::BigInt;

use super::games;
use super::study::{Study, point};
use crate::game::Position;
use crate::solver::Solver;
use crate::target::Target;

const SCALES: [i64; 6] =
    [1_000, 100_000, 10_000_000, 10_000_000_000, 100_000_000_000_000, 1_000_000_000_000_000_000];
/// Each pass draws one position at each site.
const PASSES: usize = 60;
const STEPS_PER_PART: u64 = 20;
const STEPS_PER_POSITION: u64 = 40_000;
/// Near a constant up to this size, even a position with that many moves is worth testing.
const LARGEST_WALKED: i64 = 1_000_000;
const STEPS_PER_WALK: u64 = 10_000_000;

/// How far a test went.
#[derive(Clone, Debug, Default)]
pub(super) struct FarTest {
    /// At how many positions the formula obeys the mex rule.
    pub positions: usize,
    /// The largest number in those.
    pub reach: Option<i64>,
    /// Where it does not.
    pub broken_at: Option<Vec<Datum>>,
}

/// Where positions are drawn.
#[derive(Clone, Copy)]
enum Site {
    Scale(i64),
    Constant(i64),
}

/// Many games change their ways near a diagonal, an edge or a power of two, where random points
/// never fall.
#[derive(Clone, Copy)]
enum Layout {
    Scattered,
    Diagonal,
    Edge,
    Round,
}

const LAYOUTS: [Layout; 4] = [Layout::Diagonal, Layout::Scattered, Layout::Edge, Layout::Round];

struct Test<'a> {
    formula: &'a Expr,
    study: &'a Study,
    solver: &'a Solver,
    random: Rng,
    found: FarTest,
}

/// Tests at every scale, and around the ascending `constants`. `None` if the table holds all the
/// positions, or they are a list.
pub(super) fn test(
    formula: &Expr,
    study: &Study,
    constants: &[i64],
    steps: u64,
    solver: &Solver,
) -> Result<Option<FarTest>, Stop> {
    if !(0..study.domain.ranges.len()).any(|axis| study.explorer.grows(axis)) {
        return Ok(None);
    }
    let (random, budget) = (Rng::with_seed(1935), solver.budget());
    let mut test = Test { formula, study, solver, random, found: FarTest::default() };
    let (near, far) = constants.split_at(constants.partition_point(|&size| size <= LARGEST_WALKED));
    let mut sites = SCALES.map(Site::Scale).to_vec();
    sites.extend(far.iter().copied().map(Site::Constant));
    sites.sort_by_key(|(Site::Scale(size) | Site::Constant(size))| *size);
    budget.ration(steps, |budget| test.run(&sites, STEPS_PER_POSITION, budget))?;
    let sites: Vec<_> = near.iter().copied().map(Site::Constant).collect();
    budget.ration(STEPS_PER_WALK + steps, |budget| test.run(&sites, STEPS_PER_WALK, budget))?;
    Ok(Some(test.found))
}

impl Test<'_> {
    /// The sites ascend, so one that is too much work rules out the later ones too.
    fn run(&mut self, sites: &[Site], steps_each: u64, budget: &Budget) -> Result<(), Stop> {
        let (mut within_reach, mut seen) = ([sites.len(); LAYOUTS.len()], HashSet::new());
        for pass in 0..PASSES {
            let (kind, lap) = (pass % LAYOUTS.len(), pass / LAYOUTS.len());
            for (index, &site) in sites[..within_reach[kind]].iter().enumerate() {
                let coordinates = self.draw(site, LAYOUTS[kind], lap);
                if self.found.broken_at.is_some() || !seen.insert(coordinates.clone()) {
                    continue;
                }
                match budget.ration(steps_each, |budget| self.judge(&coordinates, budget)) {
                    Ok(Some(())) => {}
                    Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
                    // The rules are too slow out here, or were never meant for it.
                    Ok(None) | Err(_) => {
                        within_reach[kind] = index;
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self, site: Site, layout: Layout, lap: usize) -> Vec<i64> {
        let (explorer, random) = (&self.study.explorer, &mut self.random);
        let (centre, span) = match site {
            Site::Scale(scale) => (random.i64(scale / 2..scale), 0..=scale),
            Site::Constant(size) => {
                let offset = [1, 0, 2, -1, 3, 4].get(lap).copied().unwrap_or(lap as i64);
                (size.saturating_add(offset), size..=size.saturating_mul(4))
            }
        };
        let power = 1i64 << (centre.max(1).ilog2() + 1).min(60);
        let coordinate = |(axis, (low, high)): (usize, (i64, Option<i64>))| {
            let known = low..=explorer.reach[axis].unwrap_or(low);
            let wanted = match layout {
                _ if !explorer.grows(axis) => return random.i64(known),
                Layout::Edge if random.bool() => return random.i64(known),
                Layout::Edge => centre,
                Layout::Diagonal if axis == 0 => centre,
                Layout::Diagonal => centre.saturating_add(random.i64(-3..=4)),
                Layout::Scattered => random.i64(span.clone()),
                Layout::Round => power / 2 * random.i64(1..=4) - (lap % 2) as i64,
            };
            // A range that starts further out is tested as far beyond its start.
            let wanted = if wanted < low { low.saturating_add(wanted.max(0)) } else { wanted };
            match high {
                Some(high) if wanted > high => random.i64(low..=high),
                _ => wanted,
            }
        };
        self.study.domain.outer_ranges().into_iter().enumerate().map(coordinate).collect()
    }

    fn judge(&mut self, coordinates: &[i64], budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        let point: Vec<_> = coordinates.iter().map(|&at| BigInt::from(at)).collect();
        let Some(position) = games::position_at(&self.study.domain.game, &point)? else {
            return Ok(());
        };
        let arguments: Vec<_> = point.into_iter().map(Datum::Int).collect();
        let Some(claimed) = self.value(arguments.clone()) else { return Ok(()) };
        let obeys = match (self.study.domain.payoff, self.study.target()) {
            (Payoff::Winner, _) => self.obeys_mex_rule(&position, claimed, budget)?,
            // The winner on points does not follow from the winners one move on.
            (Payoff::Points, Target::Outcome) => None,
            _ => self.best_result(&position, budget)?.map(|best| best == claimed.into()),
        };
        match obeys {
            Some(true) => {
                self.found.positions += 1;
                self.found.reach = self.found.reach.max(coordinates.iter().copied().max());
            }
            Some(false) => self.found.broken_at = Some(arguments),
            None => {}
        }
        Ok(())
    }

    /// `None` if the formula does not give the value of every option.
    fn obeys_mex_rule(
        &self,
        position: &Position,
        claimed: i128,
        budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        let is_outcome = self.study.signature.is_outcome;
        let (mut reached, mut is_known, mut meter) = (HashSet::new(), true, budget.meter("moves"));
        // One option can be enough to refute, however many others there are.
        let keeps_all_apart = finished(games::visit_options(position, budget, |option, _| {
            meter.advance(STEPS_PER_PART * (1 + games::parts(option).len() as u64) / 2)?;
            match self.option_value(option)? {
                Some(value) if value == claimed && (!is_outcome || value == 0) => Err(Halt::Enough),
                Some(value) => {
                    reached.insert(value);
                    Ok(())
                }
                None => {
                    is_known = false;
                    Ok(())
                }
            }
        }))?;
        let expected = match (is_outcome, reached.is_empty()) {
            _ if !keeps_all_apart => return Ok(Some(false)),
            _ if !is_known => return Ok(None),
            (true, true) => (self.solver.final_outcome(position)? == Outcome::Win).into(),
            (true, false) => reached.contains(&0).into(),
            (false, _) => (0..).find(|value| !reached.contains(value)).unwrap_or_default(),
        };
        Ok(Some(claimed == expected))
    }

    /// The lead, or the outcome as a margin, if the formula is right one move on.
    fn best_result(&self, position: &Position, budget: &Budget) -> Result<Option<BigInt>, Stop> {
        let (mut best, mut meter) = (None, budget.meter("moves"));
        let is_known = finished(position.steps(budget, &mut |step| {
            meter.advance(STEPS_PER_PART)?;
            let left = self.claimed(&position.after(&step))?.ok_or(Halt::Enough)?;
            best = best.take().max(Some(BigInt::from(&step.points) - left));
            Ok(())
        }))?;
        let ending = || Ok(self.solver.final_outcome(position)?.margin().into());
        match best {
            _ if !is_known => Ok(None),
            None if self.study.domain.payoff == Payoff::Points => Ok(Some(BigInt::ZERO)),
            best => best.map_or_else(ending, Ok).map(Some),
        }
    }

    fn claimed(&self, position: &Position) -> Result<Option<i128>, Stop> {
        Ok(self.study.domain.locate(position)?.and_then(|arguments| self.value(arguments)))
    }

    fn value(&self, arguments: Vec<Datum>) -> Option<i128> {
        self.formula.value(&point(arguments, &self.study.signature)?)
    }

    fn option_value(&self, option: &Position) -> Result<Option<i128>, Stop> {
        let whole = self.claimed(option)?;
        if whole.is_some() || self.study.signature.is_outcome {
            return Ok(whole);
        }
        games::parts(option).try_fold(Some(0), |total, part| {
            Ok(total.zip(self.claimed(&part)?).map(|(a, b)| a ^ b))
        })
    }
}
