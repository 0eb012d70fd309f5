//! Runs the integer form on one position for a few steps, to compare it with the interpreter.

use grundy_core::{Budget, Outcome};

use super::fuel::Fuel;
use super::host::{Break, Host, Point};
use super::plan::{Function, Plan};
use super::program::Program;
use crate::integer::original::MOST_OPTIONS;
use crate::integer::{Behaviour, IntegerRules, Options};

/// For all three functions at one position.
const MOST_ITERATIONS: u64 = 10_000;

pub struct Trial {
    program: Program,
    /// How many coordinates a component of an option has.
    width: usize,
}

struct Run<'a> {
    program: &'a Program,
    fuel: Fuel,
    budget: Budget,
    options: Vec<Point>,
}

impl Trial {
    pub fn new(rules: &IntegerRules, width: usize) -> Self {
        Self { program: Program::new(Plan::new(rules, false)), width }
    }

    /// `None` if the form bails, or takes too long.
    pub fn behaviour(&self, point: &[i64]) -> Option<Behaviour> {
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
        let part = |part: &[i64]| part.iter().map(|&number| number.into()).collect();
        let parts = |option: &Point| option.chunks(self.width.max(1)).map(part).collect();
        let options: Options = run.options.iter().map(parts).collect();
        match ended {
            Ok(_) => Some(Behaviour::Moves(options)),
            Err(Break::Enough) => Some(Behaviour::Includes(options)),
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
        self.options.push(coordinates.into());
        if self.options.len() > MOST_OPTIONS { Err(Break::Enough) } else { Ok(()) }
    }
}
