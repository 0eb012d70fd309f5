//! Rule files on a fixed number of integers, compiled and solved in a dense table.

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_core::search::runaway;
use grundy_core::{Budget, Flow, Outcome, Stop};
use grundy_rules::RuleFile;
use grundy_rules::integer::{IntegerSolver, Shape, Symmetry, Tuning, Unfinished, specialise};
use hashbrown::HashMap;

use super::{Attempt, Evaluation, Filling, Goal, Method, Observed, Task};
use crate::game::{Game, State};
use crate::settings::Engine;

/// A game with more shapes than this is not worth compiling for each.
const MOST_SHAPES: usize = 64;
/// More symmetries than a board has.
const LARGE_GROUP: u32 = 1000;
/// The steps after each of which it looks at whether the positions are sparse.
const TRIALS: [u64; 3] = [1 << 12, 1 << 15, 1 << 18];

struct IntegerTable {
    game: Game,
    file: Arc<RuleFile>,
    engine: Engine,
    /// `None` where the rules have no integer form, or it has proved to be of no use.
    solvers: HashMap<(Shape, Goal), Option<IntegerSolver>>,
    has_met_other_values: bool,
    has_ignored_canonical: bool,
}

pub(super) fn start(game: &Game, engine: Engine) -> Option<Box<dyn Method>> {
    let file = game.facts().rule_file.clone().filter(|_| engine != Engine::Interpreter)?;
    Some(Box::new(IntegerTable {
        game: game.clone(),
        file,
        engine,
        solvers: HashMap::new(),
        has_met_other_values: false,
        has_ignored_canonical: false,
    }))
}

impl IntegerTable {
    /// The solver for positions of this shape that are no further out than `farthest`.
    fn solver(
        &mut self,
        key: &(Shape, Goal),
        farthest: &State,
        budget: &Budget,
    ) -> Result<Option<&mut IntegerSolver>, Stop> {
        if self.solvers.len() < MOST_SHAPES && !self.solvers.contains_key(key) {
            let rules = specialise(&self.file, &key.0, budget).ok();
            let canonical =
                rules.as_ref().and_then(|_| self.file.compiled_canonical(&key.0, budget));
            // A limit that was reached on the way says nothing about the rules.
            budget.check()?;
            let tuning = Tuning { runs: self.engine == Engine::Auto, ..Tuning::default() };
            let mut solver = rules.map(|rules| {
                let mut solver = IntegerSolver::new(&rules, key.1, tuning);
                if self.engine == Engine::Auto {
                    solver.use_symmetry(&rules);
                }
                solver
            });
            match (&mut solver, canonical) {
                (Some(solver), Some(canonical)) => solver.set_canonical(&canonical),
                // To interpret it would cost more than it saves.
                (Some(_), None) => self.has_ignored_canonical |= self.file.has_canonical(),
                (None, _) => {}
            }
            self.solvers.insert(key.clone(), solver);
        }
        let Some(Some(solver)) = self.solvers.get_mut(key) else { return Ok(None) };
        if let Some(reduction) = &self.game.facts().reduction {
            reduction.canonical.check_question(farthest, budget)?;
        }
        solver
            .set_depth_limit(self.game.rules().depth_limit(farthest, budget).unwrap_or(usize::MAX));
        Ok(Some(solver))
    }

    /// The solver's answer, or `None` if the interpreter must take over.
    fn settle<T>(
        &mut self,
        result: Result<T, Unfinished>,
        key: (Shape, Goal),
        budget: &Budget,
        observed: &mut Observed,
    ) -> Result<Option<T>, Stop> {
        if let (Some(reduction), Some(Some(solver))) =
            (&self.game.facts().reduction, self.solvers.get_mut(&key))
        {
            for point in solver.take_samples() {
                reduction.canonical.check(&State::new(key.0.position(&point)), budget)?;
            }
        }
        match result {
            Ok(answer) => Ok(Some(answer)),
            Err(Unfinished::Bail) => Ok(None),
            Err(Unfinished::Endless(at)) => Err(self.file.endless(&key.0.position(&at), budget)),
            Err(Unfinished::Cycle) => {
                observed.has_cycle = true;
                self.solvers.insert(key, None);
                Ok(None)
            }
            Err(Unfinished::TooDeep { first, last, depth }) => {
                let write = |point: &Vec<i64>| {
                    self.game.notation().write(&State::new(key.0.position(point)))
                };
                let [first, last] =
                    [first, last].map(|chain| chain.iter().map(write).collect::<Vec<_>>());
                Err(runaway(&first, &last, depth))
            }
            Err(Unfinished::Stop(stop)) => Err(stop),
        }
    }

    fn fill_box(&mut self, table: &mut Filling, observed: &mut Observed) -> Flow {
        let key = (Shape::flat(table.ranges.len()), table.goal);
        let corner: Vec<_> = (table.ranges.iter())
            .map(|range| range.start().saturating_abs().max(range.end().saturating_abs()))
            .collect();
        let corner = State::new(key.0.position(&corner));
        let Some(solver) = self.solver(&key, &corner, table.budget)? else { return Ok(()) };
        let mut halt = Ok(());
        let filled = solver.fill(table.ranges, table.budget, &mut |values| {
            (table.sink)(values).inspect_err(|reason| halt = Err(reason.clone()))
        });
        self.settle(filled, key, table.budget, observed)?;
        halt
    }
}

/// `None` if the positions turn out to be sparse. A table is then no quicker than the nimber search,
/// which skips most of them.
fn solve_unless_sparse(
    solver: &mut IntegerSolver,
    position: &[i64],
    budget: &Budget,
) -> Option<Result<Option<u32>, Unfinished>> {
    for steps in TRIALS {
        let trial = budget.ration(steps, |budget| match solver.solve(position, budget) {
            Err(Unfinished::Stop(stop)) => Err(stop),
            ended => Ok(ended),
        });
        match trial {
            Ok(Some(ended)) => return Some(ended),
            Ok(None) if solver.is_sparse() && !has_large_group(solver, budget) => return None,
            Ok(None) => {}
            Err(stop) => return Some(Err(stop.into())),
        }
    }
    Some(solver.solve(position, budget))
}

/// Whether the table skips more by symmetry than the nimber search is likely to by its own means.
fn has_large_group(solver: &mut IntegerSolver, budget: &Budget) -> bool {
    solver.read_symmetry(budget).is_some_and(|symmetry| symmetry.order() >= LARGE_GROUP.into())
}

impl Method for IntegerTable {
    fn attempt(&mut self, task: &Task, observed: &mut Observed) -> Result<Attempt, Stop> {
        let is_suited = task.goal == Goal::Grundy || !(observed.has_cycle || observed.has_split);
        if !is_suited || !task.allows_search() {
            return Ok(Attempt::Unsuited);
        }
        let Some((shape, coordinates)) = Shape::of(&task.state.get()) else {
            self.has_met_other_values = true;
            return Ok(Attempt::Unsuited);
        };
        let key = (shape, task.goal);
        let Some(solver) = self.solver(&key, task.state, task.budget)? else {
            return Ok(Attempt::Unsuited);
        };
        let may_give_way = !observed.defies_nimber_search && !observed.has_cycle;
        let solved = match may_give_way {
            true => solve_unless_sparse(solver, &coordinates, task.budget),
            false => Some(solver.solve(&coordinates, task.budget)),
        };
        let Some(solved) = solved else { return Ok(Attempt::Unsuited) };
        Ok(match (self.settle(solved, key, task.budget, observed)?.flatten(), task.goal) {
            (None, _) => Attempt::Unsuited,
            (Some(value), Goal::Grundy) => Attempt::Settled(Evaluation::computed(value)),
            (Some(wins), Goal::Outcome(_)) => {
                Attempt::Settled(Evaluation::computed_outcome(Outcome::win_if(wins != 0)))
            }
        })
    }

    fn fill(&mut self, table: &mut Filling, observed: &mut Observed) -> Option<Flow> {
        (table.ranges.len() == self.file.arguments().len()).then(|| self.fill_box(table, observed))
    }

    fn findings(&self) -> Vec<String> {
        let symmetries = self.solvers.values().flatten().filter_map(IntegerSolver::symmetry);
        let orders: BTreeSet<_> = symmetries.map(Symmetry::order).collect();
        let line = |order| format!("symmetric under {order} arrangements of a position's numbers");
        orders.into_iter().map(line).collect()
    }

    fn obstacles(&self) -> Vec<String> {
        let refused = self.solvers.iter().filter(|(_, solver)| solver.is_none());
        let why = |((shape, _), _): (&(Shape, _), _)| {
            self.file.why_not_compiled(shape, &Budget::default())
        };
        let mut reasons: BTreeSet<_> = refused.filter_map(why).map(|it| it.to_string()).collect();
        if self.has_met_other_values {
            reasons
                .insert("a position holds something other than integers of up to 64 bits".into());
        }
        if self.has_ignored_canonical {
            reasons.insert("`canonical`, so the integer table does without it".into());
        }
        reasons.into_iter().map(|reason| format!("no dense table: {reason}")).collect()
    }
}
