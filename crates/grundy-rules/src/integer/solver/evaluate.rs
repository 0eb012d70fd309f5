//! Runs a plan step by step: the plain twin of native code, and its stand-in where there is none.

use super::host::{Break, Host, Point, Run};
use super::plan::{For, Op, Runs};
use crate::integer::{Label, Operand, Var};

pub struct Evaluator<'a, H> {
    pub variables: &'a mut [i64],
    pub data: &'a [i64],
    pub host: &'a mut H,
}

/// Why a block was left before its end.
enum Jump {
    Exit(Label),
    Return(i64),
    Break(Break),
}

const BAIL: Jump = Jump::Break(Break::Bail);

impl From<Break> for Jump {
    fn from(reason: Break) -> Self {
        Self::Break(reason)
    }
}

impl<H: Host> Evaluator<'_, H> {
    pub fn call(&mut self, function: &[Op], position: &[i64]) -> Result<i64, Break> {
        self.variables[..position.len()].copy_from_slice(position);
        match self.block(function) {
            Ok(()) => Ok(0),
            Err(Jump::Return(answer)) => Ok(answer),
            Err(Jump::Break(reason)) => Err(reason),
            Err(Jump::Exit(_)) => Err(Break::Bail),
        }
    }

    fn block(&mut self, ops: &[Op]) -> Result<(), Jump> {
        for op in ops {
            match *op {
                Op::Copy(to, a) => self.variables[to.0] = self.read(a),
                Op::Unary(to, op, a) => self.set(to, op.apply(self.read(a)))?,
                Op::Binary(to, op, a, b) => self.set(to, op.apply(self.read(a), self.read(b)))?,
                Op::Load(to, index) => {
                    let index = usize::try_from(self.read(index)).ok();
                    self.set(to, index.and_then(|index| self.data.get(index).copied()))?;
                }
                Op::If(test, ref then, ref otherwise) => {
                    self.block(if self.read(test) != 0 { then } else { otherwise })?;
                }
                Op::Labelled(label, ref body) => match self.block(body) {
                    Err(Jump::Exit(target)) if target == label => {}
                    other => other?,
                },
                Op::Exit(label) => return Err(Jump::Exit(label)),
                Op::Loop(ref body) => loop {
                    self.host.burn(1)?;
                    self.block(body)?;
                },
                Op::For(ref header) => self.count(header)?,
                Op::Yield(ref coordinates) => self.host.option(&self.read_all(coordinates))?,
                Op::Return(answer) => return Err(Jump::Return(self.read(answer))),
                Op::Bail => return Err(BAIL),
                Op::Runs(ref runs, ref as_written) => match self.block(&runs.setup) {
                    Ok(()) => self.take_runs(runs)?,
                    Err(_) => self.block(std::slice::from_ref(as_written))?,
                },
            }
        }
        Ok(())
    }

    fn take_runs(&mut self, runs: &Runs) -> Result<(), Jump> {
        for run in &runs.runs {
            if let count @ 1.. = self.read(run.count) {
                let (first, direction) = (&self.read_all(&run.first), &run.direction);
                self.host.run(Run { site: run.site, first, direction, count })?;
            }
        }
        self.block(&runs.after)
    }

    fn count(&mut self, header: &For) -> Result<(), Jump> {
        let (mut counter, end) = (self.read(header.start), self.read(header.end));
        while if header.stride > 0 { counter < end } else { counter > end } {
            self.host.burn(1)?;
            self.variables[header.counter.0] = counter;
            self.block(&header.body)?;
            counter = counter.saturating_add(header.stride);
        }
        Ok(())
    }

    fn set(&mut self, to: Var, value: Option<i64>) -> Result<(), Jump> {
        let Some(value) = value else { return Err(BAIL) };
        self.variables[to.0] = value;
        Ok(())
    }

    fn read(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Constant(number) => number,
            Operand::Var(var) => self.variables[var.0],
        }
    }

    fn read_all(&self, operands: &[Operand]) -> Point {
        operands.iter().map(|&operand| self.read(operand)).collect()
    }
}
