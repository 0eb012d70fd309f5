//! What the solver needs from a game, behind object-safe traits.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grundy_core::misere::Reach;
use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Outcome, Stop, Value, finished};
use grundy_rules::RuleFile;
use grundy_rules::integer::Goal;
use num_bigint::{BigInt, BigUint};

use crate::controls::Controls;
use crate::formulas::ProvedValues;
use crate::input::Text;
use crate::plot::Drawing;
use crate::state::{State, Visit};
use crate::{Basis, Error, Periodicity};

/// How much work an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Theorems, and what is already computed.
    None,
    /// Up to about a second, counted in steps so that every run gives the same answer.
    Slight,
    /// Whatever the budget allows.
    Full,
}

impl Effort {
    /// Whether work of `cost` is worth doing, if `slight` is the most that is slight.
    pub fn allows(self, cost: u64, slight: u64) -> bool {
        self == Self::Full || (self == Self::Slight && cost <= slight)
    }
}

/// What is known about a position, and why.
#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub value: Value,
    pub basis: Basis,
}

impl Evaluation {
    pub const UNKNOWN: Self = Self::theorem(Value::Unknown);

    pub const fn theorem(value: Value) -> Self {
        Self { value, basis: Basis::Theorem }
    }

    /// What an answer made from all of these rests on.
    pub fn basis_of(all: &[Self]) -> Basis {
        all.iter().map(|known| known.basis).max().unwrap_or(Basis::Theorem)
    }

    pub fn computed(value: u32) -> Self {
        Self { value: Value::Nimber(value.into()), basis: Basis::Computed }
    }
}

/// Whether play can return to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cycles {
    Never,
    Possible,
    /// Winning moves are worth ranking, so that the first makes progress.
    Likely,
}

/// What is known of the moves from heaps of every size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeapMoves {
    Unknown,
    /// They leave smaller heaps.
    Shrinking,
    /// They are also those of an octal or a finite subtraction game.
    Bounded(Reach),
}

/// In a run of a table's values, a point that is no position.
pub(crate) const SKIPPED: u32 = u32::MAX;

/// How a game's positions are written.
pub(crate) trait Notation {
    /// The components that `text` describes.
    fn read(&self, text: Text) -> Result<Vec<State>, Error>;

    /// The text that `read` takes back.
    fn write(&self, state: &State) -> String;

    /// What one component is called, if several can follow the game's name, as heaps do.
    fn listed_as(&self) -> Option<&'static str> {
        None
    }

    /// Whether a component is one number, which [`at`](Self::at) takes.
    fn has_heaps(&self) -> bool {
        false
    }

    /// That number, if the component is one and it is not negative.
    fn heap_size(&self, _state: &State) -> Option<BigUint> {
        None
    }

    /// Whether a position may be a picture of `.`, `#` and `/`.
    fn has_pictures(&self) -> bool {
        false
    }

    /// Whether a position may hold negative numbers.
    fn is_signed(&self) -> bool {
        false
    }

    /// The names of a table's arguments given `count` ranges, or else what the game expects.
    fn axes(&self, count: usize) -> Result<Vec<String>, String>;

    /// The components at one point of a table, or `None` if that is no position.
    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop>;

    /// Visits the positions of a table that has no ranges.
    fn listing(&self, _visit: Visit) -> Flow {
        Ok(())
    }

    /// The bytes that a state holds, for the memory limit.
    fn footprint(&self, _state: &State) -> usize {
        64
    }

    /// A rough lower bound on the positions within reach, to refuse a hopeless search at once.
    fn magnitude(&self, state: &State) -> u64;
}

/// One game with its parameters: the moves, and whatever is known about them.
pub(crate) trait Ruleset: Send + Sync {
    /// The game as `solve` accepts it.
    fn name(&self) -> &str;

    fn notation(&self) -> &dyn Notation;

    /// How to draw the game and type its moves, if a numbered list is not the best way.
    fn controls(&self) -> Option<&dyn Controls> {
        None
    }

    /// How `plot` draws one position, if the game has a board.
    fn drawing(&self) -> Option<Drawing> {
        None
    }

    /// The numbers in the rules that a formula may keep as names.
    fn parameters(&self) -> Vec<(String, i64)> {
        crate::games::parameters(self.name()).unwrap_or_default()
    }

    /// The name of the game with other values for its [`parameters`](Self::parameters).
    fn variant(&self, values: &[i64]) -> String {
        let values: Vec<_> = values.iter().map(i64::to_string).collect();
        format!("{}:{}", self.name().split(':').next().unwrap_or_default(), values.join(","))
    }

    /// The rules in the form that proofs start from, if the game has one.
    fn rule_file(&self, _budget: &Budget) -> Option<Arc<RuleFile>> {
        None
    }

    /// Where a game keeps the values that were proved from its rule file, if it has use for them.
    fn proved_values(&self) -> Option<&Mutex<ProvedValues>> {
        None
    }

    /// What was assumed in reading the game.
    fn notes(&self) -> &[String] {
        &[]
    }

    /// Resumes from the [`Checkpoint`](crate::checkpoint::Checkpoint) at `path` and saves there
    /// from now on. Returns whether the game does so. It is asked once, before any other work.
    fn resume(&self, _path: &Path, _budget: &Budget) -> Result<bool, Error> {
        Ok(false)
    }

    /// Whether the rules themselves ask for misère play.
    fn is_misere(&self) -> bool {
        false
    }

    /// Whether any position may have a [`verdict`](Self::verdict).
    fn has_verdicts(&self) -> bool {
        false
    }

    /// See [`grundy_core::Game::verdict`].
    fn verdict(&self, _state: &State, _budget: &Budget) -> Result<Option<Outcome>, Stop> {
        Ok(None)
    }

    /// See [`grundy_core::Game::depth_limit`].
    fn depth_limit(&self, _state: &State, _budget: &Budget) -> Option<usize> {
        None
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow;

    fn has_move(&self, state: &State, budget: &Budget) -> Result<bool, Stop> {
        Ok(!finished(self.options(state, budget, &mut |_| Err(Halt::Enough)))?)
    }

    /// A move in words.
    fn label(&self, from: &State, to: &[State]) -> String;

    /// The value under normal play. [`Effort::Full`] gives a complete one, if there is any, or fails.
    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop>;

    /// Does the work for the outcome under normal play, if that is less than for the value.
    /// [`evaluate`](Self::evaluate) then gives it with no effort.
    fn find_outcome(&self, _state: &State, _budget: &Budget) -> Result<(), Stop> {
        Ok(())
    }

    /// Whether a slight effort on a whole question goes on to the value, once the winner is known.
    fn is_value_always_sought(&self) -> bool {
        false
    }

    /// The values that unfinished work has shown a position not to have.
    fn ruled_out(&self, _state: &State) -> Vec<u32> {
        Vec::new()
    }

    /// Whether the sum of `parts` has the value `target`, if that is easier than to evaluate them.
    fn has_value(
        &self,
        _parts: &[State],
        _target: &Nimber,
        _budget: &Budget,
    ) -> Result<Option<bool>, Stop> {
        Ok(None)
    }

    /// Visits the options of value `target`. [`Halt::Enough`] says that there may be others.
    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        moves_by_value(self, state, target, effort, budget, visit)
    }

    /// Whether, in misère sums of such positions, this one plays as the Nim heap of its value.
    fn is_misere_nim(&self, _state: &State) -> bool {
        false
    }

    fn heap_moves(&self) -> HeapMoves {
        HeapMoves::Unknown
    }

    /// Visits positions whose sum has the same game tree as `state`, for a search to take in its
    /// place: its independent regions, each turned to a standard form.
    fn pieces(&self, state: &State, visit: &mut dyn FnMut(State)) {
        visit(state.clone());
    }

    /// Who wins a position alone, if the game has a better way than its value or a general search.
    fn outcome_alone(
        &self,
        _state: &State,
        _convention: Convention,
        _budget: &Budget,
    ) -> Result<Option<(Outcome, Basis)>, Stop> {
        Ok(None)
    }

    /// Visits the winning moves of a position alone, if the game has a better way than trying all.
    fn winning_moves_alone(
        &self,
        _state: &State,
        _convention: Convention,
        _budget: &Budget,
        _visit: Visit,
    ) -> Option<Flow> {
        None
    }

    fn cycles(&self) -> Cycles {
        Cycles::Never
    }

    /// If known: a number such that a winner who keeps the total of it least ends the game.
    fn rank(&self, _state: &State, _convention: Convention) -> Option<u64> {
        (self.cycles() == Cycles::Never).then_some(0)
    }

    /// The theorem that decides this position, applied to it.
    fn explain(&self, _state: &State, _convention: Convention, _budget: &Budget) -> Option<String> {
        None
    }

    /// Looks for a period up to heap `limit`, if the game is played on one heap.
    fn period(&self, _limit: u64, _budget: &Budget) -> Option<Periodicity> {
        None
    }

    /// How far to look for a period unless the user says, if it is `usual` for most games.
    fn period_limit(&self, usual: u64) -> u64 {
        usual
    }

    /// A shortcut past `read` and `evaluate`: the value of one heap, if it is at hand.
    fn heap_value(&self, _heap: u64) -> Option<u64> {
        None
    }

    /// A shortcut past `at` and `evaluate`: a table's values in runs, from its start and as far as
    /// the game can give them. For outcomes, 0 is a loss and any other value a win.
    fn tabulate(
        &self,
        _ranges: &[RangeInclusive<i64>],
        _goal: Goal,
        _budget: &Budget,
        _sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Flow {
        Ok(())
    }
}

/// Finds the moves to a value by evaluating every option.
pub(crate) fn moves_by_value(
    rules: &(impl Ruleset + ?Sized),
    state: &State,
    target: &Nimber,
    effort: Effort,
    budget: &Budget,
    visit: Visit,
) -> Flow {
    let mut meter = budget.meter("moves");
    rules.options(state, budget, &mut |parts| {
        meter.advance(1)?;
        if let Some(is_wanted) = rules.has_value(parts, target, budget)? {
            return if is_wanted { visit(parts) } else { Ok(()) };
        }
        match option_value(rules, parts, effort, budget)? {
            Value::Nimber(value) if value == *target => visit(parts),
            Value::Nimber(_) | Value::Loopy(_) => Ok(()),
            Value::Outcome(outcome) if target.is_zero() && outcome != Outcome::Loss => Ok(()),
            Value::Outcome(_) | Value::Unknown => Err(Halt::Enough),
        }
    })
}

/// The same, for a game in which evaluating a position evaluates all its options. If that is not
/// worth the effort, none is looked at.
pub(crate) fn moves_from_table(
    rules: &impl Ruleset,
    state: &State,
    target: &Nimber,
    effort: Effort,
    budget: &Budget,
    visit: Visit,
) -> Flow {
    if !rules.evaluate(state, effort, budget)?.value.is_complete() {
        return Err(Halt::Enough);
    }
    moves_by_value(rules, state, target, effort, budget, visit)
}

/// The value of the components that a move leaves.
pub(crate) fn option_value(
    rules: &(impl Ruleset + ?Sized),
    parts: &[State],
    effort: Effort,
    budget: &Budget,
) -> Result<Value, Stop> {
    let value = |part| Ok(rules.evaluate(part, effort, budget)?.value);
    Ok(Value::sum(&parts.iter().map(value).collect::<Result<Vec<_>, Stop>>()?))
}

/// Opens a ruleset's cache. Caches only hold finished results, so a panic elsewhere spoils none.
pub(crate) fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A built-in game's rules, written as a rule file.
pub(crate) fn written_out(source: &str, budget: &Budget) -> Option<Arc<RuleFile>> {
    RuleFile::load("the rules", source, &[], budget).ok().map(Arc::new)
}
