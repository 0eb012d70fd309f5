//! Games and positions, in the forms that formulas need.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use grundy_core::{Budget, Flow, Halt, Stop, Value, finished};
use grundy_proof::Periodic;
use grundy_rules::{Datum, RuleFile};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::game::{Game, Move, Position, State};
use crate::solver::Solver;
use crate::table::{Row, Table};
use crate::target::Target;

/// How many of the positions that a file lists are read to see their family.
const MOST_LISTED: usize = 20_000;
const FIRST_HEAPS: u64 = 4096;
const RARE_HEAPS_PER_STEP: u64 = 128;
/// How many positions are looked at to see which arguments play changes, and the steps for that.
const MOST_PLAYED: usize = 200;
const STEPS_FOR_PLAYING: u64 = 500_000;

/// The names of `count` arguments, or else what the game expects. With 0, those of its own list.
pub(super) fn argument_names(game: &Game, count: usize) -> Result<Vec<String>, String> {
    let axes = game.notation().axes(count)?;
    Ok(axes.iter().flat_map(|names| names.split(' ')).map(str::to_owned).collect())
}

/// The rules in the form that proofs start from.
pub(super) fn rule_file(game: &Game, budget: &Budget) -> Option<Arc<RuleFile>> {
    let facts = game.facts();
    let load = |source| RuleFile::load("the rules", source, &[], budget).ok().map(Arc::new);
    facts.rule_file.clone().or_else(|| load(facts.transcript.as_ref()?))
}

/// Spends the steps that a heap game's table takes to grow from heap `known` to `wanted`. The table
/// itself counts the same for every game, though each split is tried against every rare heap.
pub(super) fn pay_for_heaps(
    game: &Game,
    known: u64,
    wanted: u64,
    solver: &mut Solver,
) -> Result<(), Stop> {
    let (planner, budget) = solver.working();
    let methods = planner.methods(game);
    if methods.heap_value(known).is_none() || methods.heap_value(wanted).is_some() {
        return Ok(());
    }
    let unproved = methods.period(known, budget).filter(|periodicity| !periodicity.found);
    let rare =
        unproved.and_then(|periodicity| periodicity.statistics?.rare).map_or(0, |rare| rare.count);
    budget.spend((wanted - known).saturating_mul(rare) / RARE_HEAPS_PER_STEP)
}

/// The values of a heap game, if the heaps up to its usual limit prove a period.
pub(super) fn period(game: &Game, solver: &mut Solver) -> Result<Option<Periodic>, Stop> {
    let limit = game.usual_period_limit();
    let mut last_heap = FIRST_HEAPS.min(limit);
    let found = loop {
        let (planner, budget) = solver.working();
        let Some(found) = planner.methods(game).period(last_heap, budget) else { return Ok(None) };
        match &found.stop {
            Some(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop.clone()),
            None if !found.found && last_heap < limit => {}
            _ => break found,
        }
        let next = limit.min(2 * last_heap);
        pay_for_heaps(game, last_heap, next, solver)?;
        last_heap = next;
    };
    let methods = solver.working().0.methods(game);
    let periodic = || {
        let preperiod = found.preperiod?.to_usize()?;
        let end = (found.period? + preperiod).to_u64().filter(|&end| end <= limit)?;
        let values = (0..end).map(|heap| methods.heap_value(heap)?.try_into().ok());
        let saltus = found.saltus?.try_into().ok()?;
        Some(Periodic { values: values.collect::<Option<_>>()?, preperiod, saltus })
    };
    Ok(periodic())
}

/// The position at one point of a table, if there is one.
pub(super) fn position_at(game: &Game, point: &[BigInt]) -> Result<Option<Position>, Stop> {
    Ok(game.notation().at(point)?.map(|states| Position::of(game, states)))
}

/// A position of a rule file, from the arguments of its `moves`.
pub(super) fn rule_file_position(game: &Game, whole: grundy_rules::Position) -> Position {
    Position::of(game, vec![State::new(whole)])
}

/// The first positions that a rule file lists.
pub(super) fn first_listed(game: &Game) -> Result<Vec<grundy_rules::Position>, Stop> {
    let mut positions = Vec::new();
    finished(game.notation().listing(&mut |states| {
        positions.push(states[0].get());
        if positions.len() == MOST_LISTED { Err(Halt::Enough) } else { Ok(()) }
    }))?;
    Ok(positions)
}

/// The independent parts of a position.
pub(super) fn parts(position: &Position) -> impl ExactSizeIterator<Item = Position> {
    position.components.iter().map(|part| Position::of(&part.game, vec![part.state.clone()]))
}

/// What a formula would be given for a position, part after part.
pub(super) fn arguments(position: &Position) -> Vec<Datum> {
    position.parts().flat_map(|part| part.values).collect()
}

/// The same game with other values for its parameters, if there is one.
pub(super) fn variant(game: &Game, values: &[i64], budget: &Budget) -> Result<Option<Game>, Stop> {
    let variant = game.variant(values);
    // If the time ran out while it was loaded, that is no fault of the values.
    budget.check().map(|()| variant)
}

/// Visits the position that each move leaves, with a way to put that move in words.
pub(super) fn visit_options(
    position: &Position,
    budget: &Budget,
    mut visit: impl FnMut(&Position, &dyn Fn() -> Move) -> Flow,
) -> Flow {
    position.steps(budget, &mut |step| visit(&position.after(&step), &|| position.describe(&step)))
}

/// The arguments, if they are all integers.
pub(super) fn integers(arguments: &[Datum]) -> Option<Vec<BigInt>> {
    let number = |datum: &Datum| if let Datum::Int(n) = datum { Some(n.clone()) } else { None };
    arguments.iter().map(number).collect()
}

/// Which arguments stay as they are in the first positions that play reaches.
pub(super) fn fixed_arguments(
    part: &Position,
    point: &[BigInt],
    budget: &Budget,
) -> Result<Vec<bool>, Stop> {
    let (mut is_fixed, mut reached, mut next) = (vec![true; point.len()], vec![part.clone()], 0);
    let played = budget.ration(STEPS_FOR_PLAYING, |budget| {
        while let Some(from) = reached.get(next).cloned().filter(|_| reached.len() < MOST_PLAYED) {
            next += 1;
            finished(visit_options(&from, budget, |option, _| {
                reached.extend(parts(option));
                if reached.len() < MOST_PLAYED { Ok(()) } else { Err(Halt::Enough) }
            }))?;
        }
        Ok(())
    });
    if let Err(stop @ (Stop::Time | Stop::Interrupted)) = played {
        return Err(stop);
    }
    for other in reached.iter().filter_map(|position| integers(&arguments(position))) {
        for (axis, is_fixed) in is_fixed.iter_mut().enumerate() {
            *is_fixed &= other.get(axis) == Some(&point[axis]);
        }
    }
    Ok(is_fixed)
}

impl Solver {
    /// The value of one part, if a theorem or earlier work gives it at once.
    pub(super) fn known_value(&self, part: &Position, budget: &Budget) -> Option<Value> {
        let [only] = &part.components[..] else { return None };
        self.locked_planner().known_value(only, budget).ok().filter(Value::is_complete)
    }

    /// Visits the table of a box, or with no ranges, of the game's own list.
    pub(super) fn visit_table(
        &mut self,
        (game, names): (&Game, &[String]),
        ranges: Vec<RangeInclusive<BigInt>>,
        target: Target,
        visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        self.visit_rows(&Table::new(game.clone(), names.to_vec(), ranges), target, visit)
    }
}
