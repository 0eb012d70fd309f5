//! Writes the code that finds each run's first point and length.

use super::body::{Body, Yield};
use super::trend::{Guard, Remainder};
use crate::integer::Binary::{
    self, Add, Equal, FloorDivide, Less, Max, Min, Modulo, Multiply, Subtract,
};
use crate::integer::Operand::{self, Constant};
use crate::integer::solver::plan::{Op, RunPlan, Runs, lower};
use crate::integer::{Step, Var};

struct Setup<'a> {
    body: &'a Body<'a>,
    ops: Vec<Op>,
    variables: usize,
    shortest: i64,
}

/// Also gives how many variables are then in use.
pub fn write(whole: &Step, body: &Body, first_site: usize, shortest: i64) -> Option<(Runs, usize)> {
    let mut setup = Setup { body, ops: Vec::new(), variables: body.variables, shortest };
    let last_counted = match *whole {
        Step::For { start, end, stride, .. } => Some(setup.last_in_range(start, end, stride)?),
        _ => None,
    };
    if !body.breaks.is_empty() {
        setup.compute_iteration(Constant(0));
    }
    // For each break, the iteration in which it would end the loop, if there is one.
    let mut endings = Vec::new();
    for guards in body.breaks.iter().map(|it| &it.guards) {
        let failures = guards.iter().map(|&guard| setup.first_failure(guard));
        let failures: Vec<_> = failures.collect::<Option<_>>()?;
        endings.push(setup.least(failures.into_iter().flatten()));
    }
    let ending = setup.least(endings.iter().flatten().copied());
    let last = setup.least(last_counted.into_iter().chain(ending))?;
    if ending.is_some() {
        setup.bail_if_short(last);
    }
    setup.compute_iteration(last);
    setup.compute_iteration(Constant(0));
    setup.check_assumptions();

    let mut runs = Vec::new();
    for (option, site) in body.yields.iter().zip(first_site..) {
        let mut high = last;
        for &ending in endings[..option.earlier_breaks].iter().flatten() {
            let before = setup.emit(Subtract, ending, Constant(1));
            high = setup.emit(Min, high, before);
        }
        runs.push(setup.run(site, option, high)?);
    }
    let mut after = Vec::new();
    for induction in &body.inductions {
        if let Some(var) = induction.carried_in {
            let all = setup.emit(Add, last, Constant(1));
            let completed = setup.least([all].into_iter().chain(ending))?;
            after.push(Op::Copy(var, setup.advance(induction.start, induction.slope, completed)));
        }
    }
    for (ending, cause) in endings.into_iter().zip(&body.breaks) {
        if let Some(ending) = ending {
            let action = lower(std::slice::from_ref(&cause.action), &mut None);
            after.push(Op::If(setup.emit(Equal, ending, last), action, Vec::new()));
        }
    }
    Some((Runs { setup: setup.ops, runs, after }, setup.variables))
}

impl Setup<'_> {
    /// The number of a range's last iteration. It bails for a short one.
    fn last_in_range(&mut self, start: Operand, end: Operand, stride: i64) -> Option<Operand> {
        let (from, to) = if stride > 0 { (start, end) } else { (end, start) };
        let span = self.emit(Subtract, to, from);
        let span = self.emit(Subtract, span, Constant(1));
        let last = self.emit(FloorDivide, span, Constant(stride.checked_abs()?));
        self.bail_if_short(last);
        Some(last)
    }

    fn bail_if_short(&mut self, last: Operand) {
        self.bail_if(Less, last, Constant(self.shortest - 1));
    }

    fn compute_iteration(&mut self, number: Operand) {
        for induction in &self.body.inductions {
            let value = self.advance(induction.start, induction.slope, number);
            self.ops.push(Op::Copy(induction.stand_in, value));
        }
        self.ops.extend(lower(&self.body.arithmetic, &mut None));
    }

    /// What is left for the next iteration has the induction's slope. So if it is right after the
    /// first, it is after all.
    fn check_assumptions(&mut self) {
        for induction in &self.body.inductions {
            if let Some(next) = induction.next {
                let expected = self.emit(Add, induction.start, Constant(induction.slope));
                self.bail_if(Binary::NotEqual, next, expected);
            }
        }
        for &flag in &self.body.flags {
            self.bail_if(Binary::And, flag, Constant(!1));
        }
    }

    /// The first iteration in which a guard fails, or an inner `None` for never. Where that would be
    /// the very first, the result is at most 0, or the setup bails.
    fn first_failure(&mut self, guard: Guard) -> Option<Option<Operand>> {
        Some(match guard {
            Guard::Invariant(op, a, b) => {
                let holds = self.emit(op, a, b);
                self.bail_if(Equal, holds, Constant(0));
                None
            }
            Guard::Bound { below, above, slope, strict } => {
                let room = self.room(below, above, slope, strict)?;
                if slope > 0 {
                    self.bail_if(Less, room, Constant(0));
                }
                (slope < 0).then(|| self.emit(Add, room, Constant(1)))
            }
            // If the two only move further apart, the loop is taken for a short one, and runs as written.
            Guard::Apart { below, above } => {
                let room = self.room(below, above, -1, true)?;
                Some(self.emit(Add, room, Constant(1)))
            }
            Guard::Residue(..) => return None,
        })
    }

    /// How many steps of the slope's size fit in the gap that a bound has at first.
    fn room(
        &mut self,
        below: Operand,
        above: Operand,
        slope: i64,
        strict: bool,
    ) -> Option<Operand> {
        let gap = self.emit(Subtract, above, below);
        let gap = self.emit(Subtract, gap, Constant(strict.into()));
        Some(self.emit(FloorDivide, gap, Constant(slope.checked_abs()?)))
    }

    /// The guards leave the iterations `low`, `low + spacing`, ... up to `high`.
    fn run(&mut self, site: usize, option: &Yield, mut high: Operand) -> Option<RunPlan> {
        let (mut low, mut phase) = (Constant(0), None);
        for &guard in &option.guards {
            match guard {
                Guard::Invariant(op, a, b) => {
                    let holds = self.emit(op, a, b);
                    high = self.empty_unless(holds, high);
                }
                Guard::Bound { below, above, slope, strict } => {
                    let room = self.room(below, above, slope, strict)?;
                    if slope < 0 {
                        high = self.emit(Min, high, room);
                    } else {
                        let least = self.emit(Subtract, Constant(0), room);
                        low = self.emit(Max, low, least);
                    }
                }
                Guard::Residue(Remainder { first, slope, modulus }, wanted) if phase.is_none() => {
                    let reduced = self.emit(Modulo, wanted, Constant(modulus));
                    let is_possible = self.emit(Equal, reduced, wanted);
                    high = self.empty_unless(is_possible, high);
                    let gap = self.emit(Subtract, reduced, first);
                    phase = Some((self.emit(Multiply, gap, Constant(slope)), modulus));
                }
                Guard::Residue(..) | Guard::Apart { .. } => return None,
            }
        }
        let spacing = phase.map_or(1, |(_, modulus)| modulus);
        if let Some((phase, _)) = phase {
            let gap = self.emit(Subtract, phase, low);
            let wait = self.emit(Modulo, gap, Constant(spacing));
            low = self.emit(Add, low, wait);
        }
        let span = self.emit(Subtract, high, low);
        let gaps = self.emit(FloorDivide, span, Constant(spacing));
        let count = self.emit(Add, gaps, Constant(1));
        let first = option.point.iter().map(|&(x, slope)| self.advance(x, slope, low)).collect();
        let direction = option.point.iter().map(|(_, slope)| slope.checked_mul(spacing));
        Some(RunPlan { site, first, direction: direction.collect::<Option<_>>()?, count })
    }

    fn least(&mut self, all: impl Iterator<Item = Operand>) -> Option<Operand> {
        all.reduce(|a, b| self.emit(Min, a, b))
    }

    fn advance(&mut self, from: Operand, slope: i64, iterations: Operand) -> Operand {
        let distance = self.emit(Multiply, iterations, Constant(slope));
        self.emit(Add, from, distance)
    }

    /// `high` if `holds` is 1, and -1 if it is 0.
    fn empty_unless(&mut self, holds: Operand, high: Operand) -> Operand {
        let mask = self.emit(Subtract, holds, Constant(1));
        self.emit(Binary::Or, high, mask)
    }

    fn bail_if(&mut self, op: Binary, a: Operand, b: Operand) {
        let test = self.emit(op, a, b);
        self.ops.push(Op::If(test, vec![Op::Bail], Vec::new()));
    }

    fn emit(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        match (op, a, b) {
            (Add | Subtract, _, Constant(0)) | (Multiply | FloorDivide, _, Constant(1)) => a,
            (Multiply, Constant(0), _) | (Multiply, _, Constant(0)) => Constant(0),
            _ => {
                self.variables += 1;
                self.ops.push(Op::Binary(Var(self.variables - 1), op, a, b));
                Operand::Var(Var(self.variables - 1))
            }
        }
    }
}
