//! Solves games in the integer form by memoised search, in native code where it can.

mod account;
mod cell;
mod dense;
mod evaluate;
mod expansion;
mod fuel;
mod host;
mod lines;
mod listing;
mod lookup;
#[cfg(feature = "native")]
mod native;
mod plan;
mod point_map;
mod program;
mod representatives;
mod runs;
mod seen;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod trial;
mod value_set;

use std::ops::RangeInclusive;

use grundy_core::{Budget, Convention, Flow, Stop, finished};

use self::cell::{Cell, LOSS, WIN};
use self::dense::{Bounds, Dense, advance};
use self::expansion::{Expansion, Finding};
use self::fuel::Fuel;
use self::host::Break;
pub(super) use self::host::Point;
use self::lines::Lines;
use self::listing::Listing;
use self::lookup::Lookup;
use self::plan::{Function, Plan};
use self::program::Program;
use self::representatives::{Representatives, Source};
use self::seen::Seen;
use self::stack::Stack;
use self::table::MemoTable;
pub(super) use self::trial::Trial;
use super::{IntegerRules, Symmetry};

/// What to find for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// Its Grundy value. A position that `terminal` decides has none, and bails.
    Grundy,
    /// 1 if the player to move wins, and 0 if they lose.
    Outcome(Convention),
}

/// Optimisations that can be switched off to compare. None changes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Compile the rules, if this build and this machine can.
    pub native: bool,
    /// Take a loop of moves along a line as one set of values.
    pub runs: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { native: true, runs: true }
    }
}

/// Why there is no answer. The solver keeps what it has solved, and can be asked again.
#[derive(Clone, Debug)]
pub enum Unfinished {
    /// The rules bailed, or split a position under [`Goal::Outcome`].
    Bail,
    /// There is no time limit, and the rules looped 2 * 10^8 times on this position. Like a limit,
    /// this ends the work: see [`RuleFile::endless`](crate::RuleFile::endless).
    Endless(Vec<i64>),
    /// Play can return to a position.
    Cycle,
    /// A line of play is longer than the depth limit.
    TooDeep {
        /// Its first four positions.
        first: Vec<Vec<i64>>,
        /// Its last four.
        last: Vec<Vec<i64>>,
        /// How many it has.
        depth: usize,
    },
    /// The budget ran out.
    Stop(Stop),
}

impl From<Stop> for Unfinished {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

fn unfinished(position: &[i64]) -> impl FnOnce(Break) -> Unfinished {
    |reason| match reason {
        Break::Bail | Break::Enough => Unfinished::Bail,
        Break::Endless => Unfinished::Endless(position.to_vec()),
        Break::Stop(stop) => Unfinished::Stop(stop),
    }
}

/// The values of one game, found on demand and kept.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_rules::integer::{Goal, IntegerRules, IntegerSolver, Operand, Step, Tuning, Var};
///
/// // Nim: for left in range(n): yield left
/// let (n, left) = (Var(0), Var(1));
/// let body = vec![Step::Yield(vec![vec![Operand::Var(left)]])];
/// let (start, end) = (Operand::Constant(0), Operand::Var(n));
/// let moves = vec![Step::For { counter: left, start, end, stride: 1, body }];
/// let rules = IntegerRules { arity: 1, variables: 2, moves, ..IntegerRules::default() };
/// let mut solver = IntegerSolver::new(&rules, Goal::Grundy, Tuning::default());
/// assert_eq!(solver.solve(&[100_000], &Budget::default()).unwrap(), Some(100_000));
/// ```
pub struct IntegerSolver {
    goal: Goal,
    depth_limit: usize,
    program: Program,
    table: MemoTable,
    seen: Seen,
    lines: Lines,
    stack: Stack,
    fuel: Fuel,
    representatives: Representatives,
    /// The fuel to burn in the evaluator before compiling, until that is done.
    #[cfg(feature = "native")]
    compile_after: Option<u64>,
}

impl IntegerSolver {
    /// The depth limit until [`set_depth_limit`](Self::set_depth_limit) changes it.
    pub const DEFAULT_DEPTH_LIMIT: usize = 1 << 24;

    /// What [`fill`](Self::fill) gives for a point that is not legal.
    pub const NOT_LEGAL: u32 = u32::MAX;

    /// A solver that knows no values yet.
    pub fn new(rules: &IntegerRules, goal: Goal, tuning: Tuning) -> Self {
        let plan = Plan::new(rules, tuning.runs);
        Self {
            goal,
            depth_limit: Self::DEFAULT_DEPTH_LIMIT,
            #[cfg(feature = "native")]
            compile_after: native::delay(&plan).filter(|_| tuning.native),
            program: Program::new(plan),
            table: MemoTable::new(rules.arity),
            seen: Seen::new(),
            lines: Lines::new(rules.arity),
            stack: Stack::new(rules.arity),
            fuel: Fuel::new(),
            representatives: Representatives::default(),
        }
    }

    /// Limits how many unsolved positions may wait on one another in a chain.
    pub fn set_depth_limit(&mut self, limit: usize) {
        self.depth_limit = limit;
    }

    /// Lets symmetric positions share their work, if there is much of it and `rules`, which are the
    /// solver's own, show a [`Symmetry`].
    pub fn use_symmetry(&mut self, rules: &IntegerRules) {
        if rules.arity > 1 {
            self.representatives.source = Source::Unread(rules.clone().into());
        }
    }

    /// Looks for that symmetry now, without waiting for much work.
    pub fn read_symmetry(&mut self, budget: &Budget) -> Option<&Symmetry> {
        self.representatives.read_if_due(u64::MAX, budget);
        self.symmetry()
    }

    /// The symmetry that is in use, if one is.
    pub fn symmetry(&self) -> Option<&Symmetry> {
        if let Source::Read(symmetry) = &self.representatives.source {
            Some(symmetry)
        } else {
            None
        }
    }

    /// In place of that, gives each position the value of the one that `canonical` yields for it.
    /// This is taken on trust: see [`take_samples`](Self::take_samples).
    pub fn set_canonical(&mut self, canonical: &IntegerRules) {
        let program = Program::new(Plan::new(canonical, false));
        self.representatives.source = Source::Canonical(program.into());
    }

    /// A few of the positions that have taken the value of their canonical form since the last call.
    pub fn take_samples(&mut self) -> Vec<Vec<i64>> {
        std::mem::take(&mut self.representatives.samples)
    }

    /// The position's value under the [`Goal`], or `None` if it is not legal.
    ///
    /// # Panics
    /// If the position does not have the rules' arity.
    pub fn solve(&mut self, position: &[i64], budget: &Budget) -> Result<Option<u32>, Unfinished> {
        assert_eq!(position.len(), self.program.plan.arity);
        self.fuel.progress.total = None;
        self.representatives.expect_position(position);
        self.value(position, budget)
    }

    /// Whether the positions so far look like those of a board: quick to expand, and never to fill a box.
    pub fn is_sparse(&self) -> bool {
        /// With more iterations than this, the time goes to the rules and not to the table.
        const MOST_FUEL_PER_POSITION: u64 = 4096;
        self.fuel.burnt() <= MOST_FUEL_PER_POSITION * self.table.solved() && self.table.is_sparse()
    }

    /// Passes the values of a whole box to `sink`, last range fastest, a batch at a time as they
    /// are found. A point that is not legal gives [`NOT_LEGAL`](Self::NOT_LEGAL).
    ///
    /// # Panics
    /// If there is not one range for each coordinate.
    pub fn fill(
        &mut self,
        ranges: &[RangeInclusive<i64>],
        budget: &Budget,
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Result<(), Unfinished> {
        const LARGEST_BATCH: usize = 4096;
        const FUEL_PER_BATCH: u64 = 1 << 20;
        assert_eq!(ranges.len(), self.program.plan.arity);
        if ranges.iter().any(RangeInclusive::is_empty) {
            return Ok(());
        }
        let bounds: Bounds = ranges.iter().map(|range| (*range.start(), *range.end())).collect();
        self.table.expect(&bounds);
        self.representatives.expect_box(&bounds);
        self.fuel.progress.total = Some(Dense::volume(&bounds));
        self.fuel.progress.done = 0;
        let mut point: Point = bounds.iter().map(|&(low, _)| low).collect();
        let (mut batch, mut batch_size) = (Vec::new(), 1);
        loop {
            let due = self.fuel.burnt() + FUEL_PER_BATCH;
            let ending = loop {
                match self.value(&point, budget) {
                    Ok(value) => batch.push(value.unwrap_or(Self::NOT_LEGAL)),
                    Err(reason) => break Some(Err(reason)),
                }
                self.fuel.progress.done += 1;
                if !advance(&mut point, &bounds) {
                    break Some(Ok(()));
                }
                if batch.len() == batch_size || self.fuel.burnt() > due {
                    break None;
                }
            };
            if !batch.is_empty() && !finished(sink(&batch))? {
                return Ok(());
            }
            if let Some(ending) = ending {
                return ending;
            }
            batch.clear();
            batch_size = LARGEST_BATCH.min(2 * batch_size);
        }
    }

    /// The legal options that `moves` yields, each as its components. They are in order, except
    /// that those of one loop may come line by line. Neither `legal` nor `terminal` is asked about
    /// the position itself.
    ///
    /// # Panics
    /// If the position does not have the rules' arity.
    pub fn options(
        &mut self,
        position: &[i64],
        budget: &Budget,
    ) -> Result<Vec<Vec<Vec<i64>>>, Unfinished> {
        assert_eq!(position.len(), self.program.plan.arity);
        self.compile_if_due(u64::MAX, budget);
        self.fuel.begin_position(budget).map_err(unfinished(position))?;
        let mut listing = Listing::new(&self.program, &mut self.fuel, budget);
        self.program.call(Function::Moves, position, &mut listing).map_err(unfinished(position))?;
        Ok(listing.options)
    }

    #[inline]
    fn value(&mut self, position: &[i64], budget: &Budget) -> Result<Option<u32>, Unfinished> {
        // A panic in the budget's listener would have left positions open.
        self.abandon_search();
        self.fuel.begin_position(budget).map_err(unfinished(position))?;
        let Self { program, table, fuel, .. } = self;
        match (Lookup { program, table, fuel, budget })
            .cell(position)
            .map_err(unfinished(position))?
        {
            Cell::UNKNOWN => loop {
                let result = self.search(position, budget);
                self.abandon_search();
                // The lines only save time, so they are the first to go.
                if !(matches!(result, Err(Unfinished::Stop(Stop::Memory))) && self.lines.close()) {
                    return result.map(Some);
                }
            },
            cell => Ok(cell.value()),
        }
    }

    fn search(&mut self, root: &[i64], budget: &Budget) -> Result<u32, Unfinished> {
        self.stack.push(root, budget)?;
        let (mut position, mut value) = (Point::from_slice(root), 0);
        while let Some(top) = self.stack.top() {
            position.iter_mut().zip(top).for_each(|(to, &from)| *to = from);
            let (height, cell) = (self.stack.height(), self.table.get(&position));
            if cell == Cell::OPEN && !self.stack.top_is_open() {
                return Err(Unfinished::Cycle);
            }
            value = match cell.value() {
                Some(known) => known,
                None if cell != Cell::OPEN
                    && self.representatives.may_help()
                    && self.defer(&position, budget).map_err(unfinished(&position))? =>
                {
                    continue;
                }
                None => match self.expand(&position, budget).map_err(unfinished(&position))? {
                    Finding::Solved(found) => {
                        self.seen.admit(found, budget)?;
                        self.table.set(&position, Cell::solved(found), budget)?;
                        found
                    }
                    Finding::Waiting { provisional } => {
                        self.stack.wait(height, provisional, budget)?;
                        if cell != Cell::OPEN {
                            self.check_depth()?;
                            self.table.set(&position, Cell::OPEN, budget)?;
                        }
                        continue;
                    }
                },
            };
            self.stack.finish(height, value);
            if value == LOSS
                && self.goal != Goal::Grundy
                && let Some(parent) = self.stack.back_to_parent()
            {
                self.table.set(parent, Cell::solved(WIN), budget)?;
            }
        }
        Ok(value)
    }

    /// Gives the position the value of its representative, or puts that on the stack, where it counts
    /// as one more option of the same parent. False if the position must be expanded itself.
    fn defer(&mut self, position: &[i64], budget: &Budget) -> Result<bool, Break> {
        self.compile_if_due(self.fuel.burnt(), budget);
        let Self { program, table, fuel, stack, representatives: all, .. } = self;
        all.read_if_due(fuel.burnt(), budget);
        let Some(other) = all.of(position, fuel, budget)? else { return Ok(false) };
        fuel.begin_position(budget)?;
        let cell = Lookup { program, table, fuel, budget }.cell(&other)?;
        if cell.value().is_some() {
            table.set(position, cell, budget)?;
        // A wrong `canonical` could otherwise lead from form to form for ever.
        } else if cell == Cell::ILLEGAL || all.of(&other, fuel, budget)?.is_some() {
            return Ok(false);
        } else {
            stack.push(&other, budget)?;
        }
        Ok(true)
    }

    #[inline]
    fn expand(&mut self, position: &[i64], budget: &Budget) -> Result<Finding, Break> {
        if let Some(value) = self.stack.confirmed() {
            self.fuel.begin_position(budget)?;
            return Ok(Finding::Solved(value));
        }
        self.compile_if_due(self.fuel.burnt(), budget);
        let Self { program, table, fuel, seen, lines, stack, .. } = self;
        if fuel.progress.total.is_none() {
            fuel.progress.done = table.solved();
        }
        let (lookup, quota) = (Lookup { program, table, fuel, budget }, stack.quota());
        Expansion {
            goal: self.goal,
            lookup,
            seen,
            lines,
            stack,
            quota,
            unsolved: 0,
            has_unsolved_sum: false,
        }
        .expand(position)
    }

    fn check_depth(&self) -> Result<(), Unfinished> {
        let depth = self.stack.chain().len();
        if depth <= self.depth_limit {
            return Ok(());
        }
        let four_from = |start| self.stack.chain().skip(start).take(4).map(<[_]>::to_vec).collect();
        Err(Unfinished::TooDeep {
            first: four_from(0),
            last: four_from(depth.saturating_sub(4)),
            depth,
        })
    }

    #[inline]
    fn abandon_search(&mut self) {
        for position in self.stack.chain() {
            if self.table.get(position) == Cell::OPEN {
                self.table.overwrite(position, Cell::UNKNOWN);
            }
        }
        self.stack.clear();
    }

    #[cfg(feature = "native")]
    #[inline]
    fn compile_if_due(&mut self, burnt: u64, budget: &Budget) {
        if self
            .compile_after
            .take_if(|delay| *delay == 0 || burnt >= budget.threshold(*delay))
            .is_some()
        {
            self.program.native = native::Native::compile(&self.program.plan, self.goal);
            if let Source::Canonical(program) = &mut self.representatives.source {
                program.native = native::Native::compile(&program.plan, self.goal);
            }
        }
    }

    #[cfg(not(feature = "native"))]
    fn compile_if_due(&mut self, _burnt: u64, _budget: &Budget) {}
}
