//! All that formulas ask of games and of the solver, beyond the public interface.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Outcome, Stop, Value};
use grundy_proof::Periodic;
use grundy_rules::{Datum, RuleFile};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::input::{Text, literals};
use crate::ruleset::Effort;
use crate::state::State;
use crate::{Error, Game, Move, Position, Row, Solver, Table, Target};

pub(super) use crate::games::python_source;

const FIRST_HEAPS: u64 = 4096;
const RARE_HEAPS_PER_STEP: u64 = 128;

/// The names of `count` arguments, or else what the game expects. With 0, those of its own list.
pub(super) fn argument_names(game: &Game, count: usize) -> Result<Vec<String>, String> {
    let axes = game.rules().notation().axes(count)?;
    Ok(axes.iter().flat_map(|names| names.split(' ')).map(str::to_owned).collect())
}

pub(super) fn has_negative_positions(game: &Game) -> bool {
    game.rules().notation().is_signed()
}

pub(super) fn parameters(game: &Game) -> Vec<(String, i64)> {
    game.rules().parameters()
}

/// The rules in the form that proofs start from.
pub(super) fn rule_file(game: &Game, budget: &Budget) -> Option<Arc<RuleFile>> {
    game.rules().rule_file(budget)
}

/// The numbers at which the rules may change their ways, ascending.
pub(super) fn constants(game: &Game, budget: &Budget) -> Vec<i64> {
    let written = rule_file(game, budget).map(|file| file.constants()).unwrap_or_default();
    let given = parameters(game).into_iter().map(|(_, value)| value.into());
    let mut all: Vec<_> =
        written.into_iter().chain(given).filter_map(|number| number.magnitude().to_i64()).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Spends the steps that a heap game's table takes to grow from heap `known` to `wanted`. The table
/// itself counts the same for every game, though each split is tried against every rare heap.
pub(super) fn pay_for_heaps(
    game: &Game,
    known: u64,
    wanted: u64,
    budget: &Budget,
) -> Result<(), Stop> {
    let rules = game.rules();
    if rules.heap_value(known).is_none() || rules.heap_value(wanted).is_some() {
        return Ok(());
    }
    let unproved = rules.period(known, budget).filter(|periodicity| !periodicity.found);
    let rare =
        unproved.and_then(|periodicity| periodicity.statistics?.rare).map_or(0, |rare| rare.count);
    budget.spend((wanted - known).saturating_mul(rare) / RARE_HEAPS_PER_STEP)
}

/// The values of a heap game, if the heaps up to its usual limit prove a period.
pub(super) fn period(game: &Game, budget: &Budget) -> Result<Option<Periodic>, Stop> {
    let (rules, limit) = (game.rules(), game.usual_period_limit());
    let mut last_heap = FIRST_HEAPS.min(limit);
    let found = loop {
        let Some(found) = rules.period(last_heap, budget) else { return Ok(None) };
        match &found.stop {
            Some(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop.clone()),
            None if !found.found && last_heap < limit => {}
            _ => break found,
        }
        let next = limit.min(2 * last_heap);
        pay_for_heaps(game, last_heap, next, budget)?;
        last_heap = next;
    };
    let periodic = || {
        let preperiod = found.preperiod?.to_usize()?;
        let end = (found.period? + preperiod).to_u64().filter(|&end| end <= limit)?;
        let values = (0..end).map(|heap| rules.heap_value(heap)?.try_into().ok());
        let saltus = found.saltus?.try_into().ok()?;
        Some(Periodic { values: values.collect::<Option<_>>()?, preperiod, saltus })
    };
    Ok(periodic())
}

/// The position at one point of a table, if there is one.
pub(super) fn position_at(game: &Game, point: &[BigInt]) -> Result<Option<Position>, Stop> {
    Ok(game.rules().notation().at(point)?.map(|states| Position::of(game, states)))
}

/// A position of a rule file, from the arguments of its `moves`.
pub(super) fn rule_file_position(game: &Game, whole: grundy_rules::Position) -> Position {
    Position::of(game, vec![State::new(whole)])
}

/// Visits the positions that a rule file lists.
pub(super) fn visit_listed(
    game: &Game,
    visit: &mut dyn FnMut(&grundy_rules::Position) -> Flow,
) -> Flow {
    game.rules().notation().listing(&mut |states| visit(states[0].get()))
}

/// The independent parts of a position.
pub(super) fn parts(position: &Position) -> impl ExactSizeIterator<Item = Position> {
    position.components.iter().map(|part| Position::of(&part.game, vec![part.state.clone()]))
}

/// What a formula would be given for a position, part after part.
pub(super) fn arguments(position: &Position) -> Option<Vec<Datum>> {
    let mut all = Vec::new();
    for part in &position.components {
        let notation = part.rules().notation();
        if part.rules().proved_values().is_some() {
            all.extend(part.state.get::<grundy_rules::Position>().arguments());
        } else if let Some(heap) = notation.heap_size(&part.state) {
            all.push(Datum::Int(heap.into()));
        } else {
            // The other built-in games show their numbers only in writing.
            all.extend(literals(Text::new(&notation.write(&part.state))).ok()?);
        }
    }
    Some(all)
}

/// Visits the position that each move leaves, with a way to put that move in words.
pub(super) fn visit_options(
    position: &Position,
    budget: &Budget,
    mut visit: impl FnMut(&Position, &dyn Fn() -> Move) -> Flow,
) -> Flow {
    position.steps(budget, &mut |step| visit(&position.after(&step), &|| position.describe(&step)))
}

/// The value of one part, if a theorem or earlier work gives it at once.
pub(super) fn known_value(part: &Position, budget: &Budget) -> Option<Value> {
    let [only] = &part.components[..] else { return None };
    let known = only.rules().evaluate(&only.state, Effort::None, budget).ok()?.value;
    known.is_complete().then_some(known)
}

impl Solver {
    pub(super) fn budget(&self) -> &Budget {
        &self.settings.budget
    }

    /// Runs `work` with another budget.
    pub(super) fn under<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.settings.budget, budget);
        let result = work(self);
        self.settings.budget = whole;
        result
    }

    /// Reads the game at the start of a domain.
    pub(super) fn game_of_domain(&mut self, text: &mut Text) -> Result<Game, Error> {
        self.read_game(text)
    }

    pub(super) fn play_convention(&self, game: &Game) -> Convention {
        self.convention_of(game)
    }

    /// The same game with other values for its [`parameters`], if there is one.
    pub(super) fn variant(&mut self, game: &Game, values: &[i64]) -> Result<Option<Game>, Stop> {
        // A rule file keeps the budget that it was loaded with, which must outlast any ration.
        let name = game.rules().variant(values);
        let variant = self.under(self.budget().unrationed(), |solver| solver.game(&name));
        self.budget().check()?;
        Ok(variant.ok())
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

    /// The true value of a position, or at least its outcome.
    pub(super) fn true_value(
        &mut self,
        position: &Position,
        target: Target,
    ) -> Result<Value, Stop> {
        Ok(self.value(position, target)?.0)
    }

    /// Who has won at a position with no move.
    pub(super) fn outcome_at_end(&self, position: &Position) -> Result<Outcome, Stop> {
        self.final_outcome(position)
    }
}
