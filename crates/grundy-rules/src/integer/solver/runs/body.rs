//! Follows one iteration of a loop, to see what it yields under which guards, and when it is the last.

use hashbrown::HashMap;

use super::trend::{Guard, INVARIANT, Trend, Value};
use crate::integer::uses::Uses;
use crate::integer::{Label, Operand, Step, Var};

/// A loop with more is left as it is, since each has code of its own.
const MOST_YIELDS: usize = 64;

/// A value that each iteration changes by the same amount.
pub struct Induction {
    /// Its variable in the rules, unless it is the counter of a `for`.
    pub carried_in: Option<Var>,
    pub start: Operand,
    pub slope: i64,
    /// What the arithmetic reads in its place.
    pub stand_in: Var,
    /// What an iteration leaves for the next. Only its slope is known to be right.
    pub next: Option<Operand>,
}

pub struct Yield {
    pub guards: Vec<Guard>,
    /// How many of the breaks come before it in an iteration.
    pub earlier_breaks: usize,
    /// The coordinates, each with its slope.
    pub point: Vec<(Operand, i64)>,
}

/// The loop ends with `action` in the first iteration in which one of the guards fails.
pub struct Break {
    pub guards: Vec<Guard>,
    pub action: Step,
}

pub struct Body<'a> {
    pub inductions: Vec<Induction>,
    /// All that an iteration computes, whatever its guards, in variables of its own.
    pub arithmetic: Vec<Step>,
    /// Invariants that must be 1 or 0.
    pub flags: Vec<Operand>,
    pub yields: Vec<Yield>,
    pub breaks: Vec<Break>,
    /// One more than the highest variable in use.
    pub variables: usize,
    uses: &'a Uses<'a>,
    /// What variables hold at this point. Any other that the body sets cannot be read here.
    values: HashMap<Var, Value>,
    /// The variables that have been set so far, in order.
    log: Vec<Var>,
    /// For each branch that this point is in, its guards.
    branches: Vec<Vec<Guard>>,
}

impl<'a> Body<'a> {
    pub fn of(whole: &Step, steps: &[Step], uses: &'a Uses, variables: usize) -> Option<Self> {
        let (inductions, arithmetic, flags, yields, breaks, values, log, branches) =
            Default::default();
        let mut body = Self {
            inductions,
            arithmetic,
            flags,
            yields,
            breaks,
            variables,
            uses,
            values,
            log,
            branches,
        };
        if let Step::For { counter, start, stride, .. } = *whole {
            body.induct(counter, None, start, stride);
        }
        for &var in &uses.read_before_set {
            if let Some(slope) = uses.increment(var) {
                body.induct(var, Some(var), Operand::Var(var), slope);
            }
        }
        body.block(steps, &[])?;
        for induction in &mut body.inductions {
            let Some(var) = induction.carried_in else { continue };
            let next =
                body.values.get(&var).filter(|next| next.slope() == Some(induction.slope))?;
            induction.next = Some(next.first);
        }
        (1..=MOST_YIELDS).contains(&body.yields.len()).then_some(body)
    }

    fn induct(&mut self, var: Var, carried_in: Option<Var>, start: Operand, slope: i64) {
        let stand_in = self.fresh();
        self.values
            .insert(var, Value { first: Operand::Var(stand_in), trend: Trend::Affine(slope) });
        self.inductions.push(Induction { carried_in, start, slope, stand_in, next: None });
    }

    /// An exit to one of `ends` skips the rest of the steps, and nothing else.
    fn block(&mut self, steps: &[Step], ends: &[Label]) -> Option<()> {
        for (at, step) in steps.iter().enumerate() {
            let rest = &steps[at + 1..];
            let own_ends = if rest.is_empty() { ends } else { &[] };
            let skips =
                |arm: &[Step]| matches!(arm.last(), Some(Step::Exit(to)) if ends.contains(to));
            match step {
                Step::Exit(label) if ends.contains(label) => break,
                Step::Labelled(label, inner) => {
                    self.block(inner, &[own_ends, &[*label]].concat())?
                }
                Step::Yield(parts) => self.note_yield(parts)?,
                Step::If(test, then, otherwise) => {
                    let test = self.value(*test)?;
                    let arms = [(true, then, otherwise), (false, otherwise, then)];
                    if let Some((truth, arm, other)) = arms.iter().find(|it| self.is_break(it.1)) {
                        self.note_break(test.truth()?.guards(!truth)?, &arm[0])?;
                        self.block(other, own_ends)?;
                    } else if let Some((truth, arm, other)) = arms.iter().find(|it| skips(it.1)) {
                        self.branch((&test, *truth), &arm[..arm.len() - 1], ends)?;
                        return self.branch((&test, !truth), &[other, rest].concat(), ends);
                    } else {
                        self.branch((&test, true), then, own_ends)?;
                        self.branch((&test, false), otherwise, own_ends)?;
                    }
                }
                _ => self.compute(step)?,
            }
        }
        Some(())
    }

    fn branch(&mut self, test: (&Value, bool), steps: &[Step], ends: &[Label]) -> Option<()> {
        if !steps.is_empty() {
            self.branches.push(test.0.truth()?.guards(test.1)?);
            let known = self.log.len();
            crate::stack::with_room(|| self.block(steps, ends))?;
            self.log[known..].iter().for_each(|var| drop(self.values.remove(var)));
            self.branches.pop();
        }
        Some(())
    }

    fn is_break(&self, steps: &[Step]) -> bool {
        match steps {
            [Step::Exit(label)] => !self.uses.labels.contains(label),
            [Step::Return(Operand::Constant(_)) | Step::Bail] => true,
            _ => false,
        }
    }

    /// Every iteration must come here, and with its inductions as it found them.
    fn note_break(&mut self, guards: Vec<Guard>, action: &Step) -> Option<()> {
        let is_changed = |it: &Induction| it.carried_in.is_some_and(|var| self.log.contains(&var));
        (self.branches.is_empty() && !self.inductions.iter().any(is_changed))
            .then(|| self.breaks.push(Break { guards, action: action.clone() }))
    }

    fn note_yield(&mut self, parts: &[Vec<Operand>]) -> Option<()> {
        let [coordinates] = parts else { return None };
        let affine = |&operand| self.value(operand).and_then(|it| Some((it.first, it.slope()?)));
        let point: Vec<_> = coordinates.iter().map(affine).collect::<Option<_>>()?;
        let (guards, earlier_breaks) = (self.branches.concat(), self.breaks.len());
        (point.iter().any(|&(_, slope)| slope != 0))
            .then(|| self.yields.push(Yield { guards, earlier_breaks, point }))
    }

    fn compute(&mut self, step: &Step) -> Option<()> {
        let value = match *step {
            Step::Copy(_, a) => self.value(a)?,
            Step::Unary(_, op, a) => {
                let (a, result) = (self.invariant(a)?, self.fresh());
                self.record(Step::Unary(result, op, a), INVARIANT)?
            }
            Step::Load(_, index) => {
                let (index, result) = (self.invariant(index)?, self.fresh());
                self.record(Step::Load(result, index), INVARIANT)?
            }
            Step::Binary(_, op, a, b) => {
                let (a, b, result) = (self.value(a)?, self.value(b)?, self.fresh());
                let trend = a.combine(op, &b, Operand::Var(result), &mut self.flags)?;
                self.record(Step::Binary(result, op, a.first, b.first), trend)?
            }
            _ => return None,
        };
        self.log.push(step.sets()?);
        self.values.insert(step.sets()?, value);
        Some(())
    }

    fn record(&mut self, step: Step, trend: Trend) -> Option<Value> {
        let first = Operand::Var(step.sets()?);
        self.arithmetic.push(step);
        Some(Value { first, trend })
    }

    fn value(&self, operand: Operand) -> Option<Value> {
        let Operand::Var(var) = operand else { return Some(Value::invariant(operand)) };
        let is_from_outside = !self.uses.definitions.contains_key(&var);
        self.values.get(&var).cloned().or(is_from_outside.then(|| Value::invariant(operand)))
    }

    fn invariant(&self, operand: Operand) -> Option<Operand> {
        self.value(operand).filter(|value| value.slope() == Some(0)).map(|value| value.first)
    }

    fn fresh(&mut self) -> Var {
        self.variables += 1;
        Var(self.variables - 1)
    }
}
