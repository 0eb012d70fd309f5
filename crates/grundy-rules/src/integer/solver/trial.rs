//! Runs the integer form on one position for a few steps, to compare it with the interpreter.

use grundy_core::{Budget, Outcome};

use super::fuel::Fuel;
use super::host::{Break, Host, Point};
use super::plan::{Function, Plan};
use super::program::Program;
use crate::integer::original::MOST_OPTIONS;
use crate::integer::{Behaviour, IntegerRules};

/// For all three functions at one position.
const MOST_ITERATIONS: u64 = 10_000;

pub struct Trial {
    program: Program,
}

struct Run<'a> {
    program: &'a Program,
    fuel: Fuel,
    budget: Budget,
    options: Vec<Point>,
}

impl Trial {
    pub fn new(rules: &IntegerRules) -> Self {
        Self { program: Program::new(Plan::new(rules, false)) }
    }

    /// The same with even short loops taken as runs, if the rules have any.
    pub fn with_runs(rules: &IntegerRules) -> Option<Self> {
        let plan = Plan::with_runs_from(Some(2), rules);
        plan.has_runs().then(|| Self { program: Program::new(plan) })
    }

    /// An option is its components end to end. `None` if the form bails, or takes too long.
    pub fn behaviour(&self, point: &[i64]) -> Option<Behaviour<Vec<Point>>> {
        let (program, budget) = (&self.program, Budget::default());
        let mut run = Run { program, fuel: Fuel::new(), budget, options: Vec::new() };
        if !run.is_legal(point).ok()? {
            return Some(Behaviour::Illegal);
        }
        match program.call(Function::Terminal, point, &mut run).ok()? {
            0 => {}
            1 => return Some(Behaviour::Decided(Outcome::Win)),
            _ => return Some(Behaviour::Decided(Outcome::Loss)),
        }
        let ended = program.call(Function::Moves, point, &mut run);
        match ended {
            Ok(_) => Some(Behaviour::Moves(run.options)),
            Err(Break::Enough) => Some(Behaviour::Includes(run.options)),
            Err(_) => None,
        }
    }
}

impl Run<'_> {
    fn is_legal(&mut self, point: &[i64]) -> Result<bool, Break> {
        let program = self.program;
        Ok(!program.plan.has(Function::Legal) || program.call(Function::Legal, point, self)? != 0)
    }
}

impl Host for Run<'_> {
    fn meter(&mut self) -> (&mut Fuel, &Budget) {
        (&mut self.fuel, &self.budget)
    }

    fn burn(&mut self, iterations: i64) -> Result<(), Break> {
        self.fuel.burn(iterations, &self.budget)?;
        if self.fuel.burnt() > MOST_ITERATIONS { Err(Break::Bail) } else { Ok(()) }
    }

    fn option(&mut self, coordinates: &[i64]) -> Result<(), Break> {
        for part in coordinates.chunks(self.program.plan.arity) {
            if !self.is_legal(part)? {
                return Ok(());
            }
        }
        self.options.push(Point::from_slice(coordinates));
        if self.options.len() > MOST_OPTIONS { Err(Break::Enough) } else { Ok(()) }
    }
}
