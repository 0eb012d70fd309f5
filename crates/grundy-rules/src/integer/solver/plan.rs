//! The integer form with its runs marked: what the evaluator and the compiler both read.

use super::runs::Recogniser;
use crate::integer::{Binary, IntegerRules, Label, Operand, Step, Unary, Var};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Moves,
    Legal,
    Terminal,
}

pub struct Plan {
    pub arity: usize,
    pub variables: usize,
    pub data: Vec<i64>,
    /// Indexed by [`Function`].
    pub functions: [Option<Vec<Op>>; 3],
}

/// A [`Step`], or a loop that may be taken as a run.
pub enum Op {
    Copy(Var, Operand),
    Unary(Var, Unary, Operand),
    Binary(Var, Binary, Operand, Operand),
    Load(Var, Operand),
    If(Operand, Vec<Op>, Vec<Op>),
    Labelled(Label, Vec<Op>),
    Exit(Label),
    Loop(Vec<Op>),
    For(For),
    /// The components' coordinates, end to end.
    Yield(Vec<Operand>),
    Return(Operand),
    Bail,
    Run(Box<RunPlan>, For),
}

pub struct For {
    pub counter: Var,
    pub start: Operand,
    pub end: Operand,
    pub stride: i64,
    pub body: Vec<Op>,
}

/// How to find the run that a loop yields.
pub struct RunPlan {
    pub site: usize,
    /// Sets `first` and `count`. If it bails, the loop runs as written.
    pub setup: Vec<Op>,
    pub first: Vec<Operand>,
    pub direction: Vec<i64>,
    /// The run is empty unless this is positive.
    pub count: Operand,
}

impl Plan {
    pub fn new(rules: &IntegerRules, runs: bool) -> Self {
        let mut recogniser = runs.then(|| Recogniser::new(rules));
        let functions = [
            Some(lower(&rules.moves, &mut recogniser)),
            rules.legal.as_ref().map(|steps| lower(steps, &mut None)),
            rules.terminal.as_ref().map(|steps| lower(steps, &mut None)),
        ];
        let variables = recogniser.map_or(rules.variables, |recogniser| recogniser.variables);
        let (arity, data) = (rules.arity, rules.data.clone());
        Self { arity, variables: variables.max(arity), data, functions }
    }

    pub fn has(&self, function: Function) -> bool {
        self.functions[function as usize].is_some()
    }
}

pub fn lower(steps: &[Step], recogniser: &mut Option<Recogniser>) -> Vec<Op> {
    let lower_step = |step: &Step| match *step {
        Step::Copy(to, a) => Op::Copy(to, a),
        Step::Unary(to, op, a) => Op::Unary(to, op, a),
        Step::Binary(to, op, a, b) => Op::Binary(to, op, a, b),
        Step::Load(to, index) => Op::Load(to, index),
        Step::If(test, ref then, ref otherwise) => {
            Op::If(test, lower(then, recogniser), lower(otherwise, recogniser))
        }
        Step::Labelled(label, ref body) => Op::Labelled(label, lower(body, recogniser)),
        Step::Exit(label) => Op::Exit(label),
        Step::Loop(ref body) => Op::Loop(lower(body, recogniser)),
        Step::For { counter, start, end, stride, ref body } => {
            let as_written = For { counter, start, end, stride, body: lower(body, recogniser) };
            match recogniser.as_mut().and_then(|recogniser| recogniser.run(&as_written, body)) {
                Some(run) => Op::Run(Box::new(run), as_written),
                None => Op::For(as_written),
            }
        }
        Step::Yield(ref parts) => Op::Yield(parts.concat()),
        Step::Return(answer) => Op::Return(answer),
        Step::Bail => Op::Bail,
    };
    steps.iter().map(lower_step).collect()
}

/// Visits every operation, each before those inside it.
#[cfg(any(feature = "native", test))]
pub fn walk(ops: &[Op], visit: &mut impl FnMut(&Op)) {
    for op in ops {
        visit(op);
        match op {
            Op::If(_, then, otherwise) => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            Op::Labelled(_, body) | Op::Loop(body) | Op::For(For { body, .. }) => walk(body, visit),
            Op::Run(run, as_written) => {
                walk(&run.setup, visit);
                walk(&as_written.body, visit);
            }
            _ => {}
        }
    }
}
