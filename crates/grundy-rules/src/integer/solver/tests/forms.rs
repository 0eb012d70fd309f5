//! Shorthand for writing forms by hand.

use crate::integer::Binary::{Add, Min, Subtract};
use crate::integer::Operand::Constant;
use crate::integer::{Binary, Block, IntegerRules, Operand, Step, Var};

pub const A: Operand = Operand::Var(Var(0));
pub const B: Operand = Operand::Var(Var(1));

pub struct Writer {
    pub arity: usize,
    variables: usize,
    pub steps: Block,
}

impl Writer {
    pub fn new(arity: usize) -> Self {
        Self { arity, variables: arity, steps: Vec::new() }
    }

    pub fn fresh(&mut self) -> Var {
        self.variables += 1;
        Var(self.variables - 1)
    }

    pub fn op(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        let result = self.fresh();
        self.steps.push(Step::Binary(result, op, a, b));
        Operand::Var(result)
    }

    pub fn block(&mut self, write: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.steps);
        write(self);
        std::mem::replace(&mut self.steps, outer)
    }

    pub fn when(&mut self, test: Operand, write: impl FnOnce(&mut Self)) {
        let then = self.block(write);
        self.steps.push(Step::If(test, then, Vec::new()));
    }

    pub fn range(
        &mut self,
        start: Operand,
        end: Operand,
        stride: i64,
        write: impl FnOnce(&mut Self, Operand),
    ) {
        let counter = self.fresh();
        let body = self.block(|writer| write(writer, Operand::Var(counter)));
        self.steps.push(Step::For { counter, start, end, stride, body });
    }

    /// `for k in range(1, most + 1)`.
    pub fn up_to(&mut self, most: Operand, write: impl FnOnce(&mut Self, Operand)) {
        let end = self.op(Add, most, Constant(1));
        self.range(Constant(1), end, 1, write);
    }

    pub fn option(&mut self, point: &[Operand]) {
        self.steps.push(Step::Yield(vec![point.to_vec()]));
    }

    pub fn finish(self) -> IntegerRules {
        let Self { arity, variables, steps } = self;
        IntegerRules { arity, variables, moves: steps, ..IntegerRules::default() }
    }
}

pub fn rules(arity: usize, write: impl FnOnce(&mut Writer)) -> IntegerRules {
    let mut writer = Writer::new(arity);
    write(&mut writer);
    writer.finish()
}

/// Nim, with the smallest or the largest heap yielded first.
pub fn nim(ascending: bool) -> IntegerRules {
    rules(1, |w| match ascending {
        true => w.range(Constant(0), A, 1, |w, left| w.option(&[left])),
        false => w.up_to(A, |w, k| {
            let left = w.op(Subtract, A, k);
            w.option(&[left]);
        }),
    })
}

pub fn wythoff() -> IntegerRules {
    rules(2, |w| {
        let both = w.op(Min, A, B);
        for (most, from) in [(A, [true, false]), (B, [false, true]), (both, [true, true])] {
            w.up_to(most, |w, k| {
                let point = [(A, from[0]), (B, from[1])]
                    .map(|(heap, takes)| if takes { w.op(Subtract, heap, k) } else { heap });
                w.option(&point);
            });
        }
    })
}

/// The one move is from `n` to `n - 1`, if `n` is not 0.
pub fn countdown() -> IntegerRules {
    rules(1, |w| {
        w.when(A, |w| {
            let left = w.op(Subtract, A, Constant(1));
            w.option(&[left]);
        });
    })
}
