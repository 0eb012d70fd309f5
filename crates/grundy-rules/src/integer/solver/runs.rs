//! Finds the loops that yield evenly spaced points on a line.
//!
//! Number a loop's iterations `i = 0, 1, ...`. A value that is affine in `i` is known from its first
//! value and its slope. Comparing two of them bounds `i` on one side, and fixing a remainder leaves
//! every so-many-th `i`, so a conjunction of such guards leaves an arithmetic progression.
//!
//! An affine value is monotonic, so if it fits 64 bits in the first and last iterations, it does in
//! all. The setup therefore computes the whole body at both ends, guards ignored. If that bails,
//! nothing is concluded, and the loop runs as written.

use hashbrown::{HashMap, HashSet};

use super::lines::SHORTEST_RUN;
use super::plan::{For, Op, RunPlan, lower};
use crate::integer::Operand::Constant;
use crate::integer::{Binary, IntegerRules, Label, Operand, Step, Var};

pub struct Recogniser {
    /// Grows as setups need temporaries.
    pub variables: usize,
    /// How often all of `moves` reads each variable.
    reads: HashMap<Var, usize>,
    sites: usize,
}

/// How a value depends on the iteration. Operands stand for their values in the first one.
#[derive(Clone)]
enum Shape {
    /// Grows by this much in each iteration.
    Affine(i64),
    Remainder(Remainder),
    /// 1 where all of these hold, and otherwise 0.
    All(Vec<Guard>),
}

const INVARIANT: Shape = Shape::Affine(0);

/// `(first + slope * i) % modulus`, where the slope is 1 or -1.
#[derive(Clone, Copy)]
struct Remainder {
    first: Operand,
    slope: i64,
    modulus: i64,
}

#[derive(Clone, Copy)]
enum Guard {
    /// This operation on a loop invariant and a number does not give 0.
    Invariant(Binary, Operand, i64),
    /// `above - below + slope * i` is at least 0, or at least 1 if strict. The slope is not 0.
    Bound { below: Operand, above: Operand, slope: i64, strict: bool },
    /// The remainder equals a loop invariant.
    Residue(Remainder, Operand),
}

/// What is known of a loop's body so far.
#[derive(Default)]
struct Body {
    /// What the body sets. Reading one too early would see the iteration before.
    assigned: HashSet<Var>,
    shapes: HashMap<Var, Shape>,
    arithmetic: Vec<Step>,
    guards: Vec<Guard>,
    /// The labels whose exit ends the iteration.
    continues: Vec<Label>,
}

impl Recogniser {
    pub fn new(rules: &IntegerRules) -> Self {
        let variables = rules.variables.max(rules.arity);
        Self { variables, reads: Uses::of(&rules.moves).reads, sites: 0 }
    }

    pub fn run(&mut self, header: &For, steps: &[Step]) -> Option<RunPlan> {
        let Uses { reads, assigned } = Uses::of(steps);
        let is_private = |var: &Var| self.reads.get(var) == reads.get(var);
        let bounds_read_counter =
            [header.start, header.end].contains(&Operand::Var(header.counter));
        if !assigned.iter().all(is_private) || bounds_read_counter {
            return None;
        }
        let mut body = Body { assigned, ..Body::default() };
        body.shapes.insert(header.counter, Shape::Affine(header.stride));
        let point = body.follow(steps)?;
        let slopes: Vec<i64> = point.iter().map(|&x| body.slope(x)).collect::<Option<_>>()?;
        if slopes.iter().all(|&slope| slope == 0) {
            return None;
        }
        let setup = Setup { ops: Vec::new(), variables: &mut self.variables };
        let run = setup.write(self.sites, header, &body, point, &slopes)?;
        self.sites += 1;
        Some(run)
    }
}

impl Body {
    /// Follows the one path to a yield that ends the iteration, and gives the point yielded.
    fn follow<'a>(&mut self, steps: &'a [Step]) -> Option<&'a [Operand]> {
        let (last, before) = steps.split_last()?;
        for step in before {
            match step {
                Step::If(test, then, otherwise) => {
                    let goes_on_if = then.is_empty();
                    let (skip, go_on) =
                        if goes_on_if { (otherwise, then) } else { (then, otherwise) };
                    if !self.is_continue(skip) || !go_on.is_empty() {
                        return None;
                    }
                    self.require(*test, goes_on_if)?;
                }
                _ => self.compute(step)?,
            }
        }
        match last {
            Step::Yield(parts) if parts.len() == 1 => Some(&parts[0]),
            Step::Labelled(label, inner) => {
                self.continues.push(*label);
                self.follow(inner)
            }
            Step::If(test, then, otherwise) => {
                let skips = |block: &[Step]| block.is_empty() || self.is_continue(block);
                let (truth, inner) = match (skips(then), skips(otherwise)) {
                    (false, true) => (true, then),
                    (true, false) => (false, otherwise),
                    _ => return None,
                };
                self.require(*test, truth)?;
                self.follow(inner)
            }
            _ => None,
        }
    }

    fn is_continue(&self, steps: &[Step]) -> bool {
        matches!(steps, [Step::Exit(label)] if self.continues.contains(label))
    }

    fn require(&mut self, test: Operand, truth: bool) -> Option<()> {
        let guards = self.guards_for(test, truth)?;
        self.guards.extend(guards);
        Some(())
    }

    /// Guards that all hold exactly when `test` has this truth value.
    fn guards_for(&self, test: Operand, truth: bool) -> Option<Vec<Guard>> {
        let guard = match (self.shape(test)?, truth) {
            (Shape::Affine(0), true) => Guard::Invariant(Binary::NotEqual, test, 0),
            (Shape::Affine(0), false) => Guard::Invariant(Binary::Equal, test, 0),
            (Shape::Remainder(of), true) if of.modulus == 2 => Guard::Residue(of, Constant(1)),
            (Shape::Remainder(of), false) => Guard::Residue(of, Constant(0)),
            (Shape::All(guards), true) => return Some(guards),
            (Shape::All(guards), false) => match guards[..] {
                [Guard::Bound { below, above, slope, strict }] => {
                    let slope = slope.checked_neg()?;
                    Guard::Bound { below: above, above: below, slope, strict: !strict }
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(vec![guard])
    }

    fn compute(&mut self, step: &Step) -> Option<()> {
        let (to, shape) = match *step {
            Step::Copy(to, a) => (to, self.shape(a)?),
            Step::Unary(to, _, a) | Step::Load(to, a) if self.slope(a)? == 0 => (to, INVARIANT),
            Step::Binary(to, op, a, b) => (to, self.combine(to, op, a, b)?),
            _ => return None,
        };
        self.arithmetic.push(step.clone());
        // Shapes name variables, so each must keep the one value.
        self.shapes.insert(to, shape).is_none().then_some(())
    }

    fn combine(&self, result: Var, op: Binary, a: Operand, b: Operand) -> Option<Shape> {
        use Shape::{Affine, All};
        let bound = |below, above, slope, strict| Guard::Bound { below, above, slope, strict };
        let remainder = |slope: i64, modulus: i64| {
            let slope = [1, -1].into_iter().find(|unit| {
                modulus > 1 && slope.rem_euclid(modulus) == i64::rem_euclid(*unit, modulus)
            })?;
            Some(Shape::Remainder(Remainder { first: Operand::Var(result), slope, modulus }))
        };
        Some(match (op, self.shape(a)?, self.shape(b)?) {
            (_, Affine(0), Affine(0)) => INVARIANT,
            (Binary::Add | Binary::Subtract, Affine(s), Affine(t)) => Affine(op.apply(s, t)?),
            (Binary::Multiply | Binary::ShiftLeft, Affine(s), Affine(0)) => {
                Affine(op.apply(s, constant(b)?)?)
            }
            (Binary::Multiply, Affine(0), Affine(t)) => Affine(t.checked_mul(constant(a)?)?),
            (Binary::Modulo, Affine(s), Affine(0)) => remainder(s, constant(b)?)?,
            (Binary::And, Affine(s), Affine(0)) if b == Constant(1) => remainder(s, 2)?,
            (Binary::Less | Binary::LessOrEqual | Binary::Equal, Affine(s), Affine(t)) => {
                match t.checked_sub(s)? {
                    0 => INVARIANT,
                    slope if op == Binary::Equal => All(vec![
                        bound(a, b, slope, false),
                        bound(b, a, slope.checked_neg()?, false),
                    ]),
                    slope => All(vec![bound(a, b, slope, op == Binary::Less)]),
                }
            }
            (Binary::Equal, Shape::Remainder(of), Affine(0)) => All(vec![Guard::Residue(of, b)]),
            (Binary::Equal, Affine(0), Shape::Remainder(of)) => All(vec![Guard::Residue(of, a)]),
            (Binary::Equal | Binary::NotEqual, ..) if b == Constant(0) => {
                All(self.guards_for(a, op == Binary::NotEqual)?)
            }
            (Binary::And, All(left), All(right)) => {
                // Shared conditions could otherwise double the list at every step.
                (left.len() + right.len() <= 256).then(|| All([left, right].concat()))?
            }
            (Binary::And, All(guards), Affine(0)) => {
                All([guards, vec![Guard::Invariant(Binary::And, b, 1)]].concat())
            }
            (Binary::And, Affine(0), All(guards)) => {
                All([guards, vec![Guard::Invariant(Binary::And, a, 1)]].concat())
            }
            _ => return None,
        })
    }

    fn shape(&self, operand: Operand) -> Option<Shape> {
        let Operand::Var(var) = operand else { return Some(INVARIANT) };
        let from_outside = || (!self.assigned.contains(&var)).then_some(INVARIANT);
        self.shapes.get(&var).cloned().or_else(from_outside)
    }

    fn slope(&self, operand: Operand) -> Option<i64> {
        match self.shape(operand)? {
            Shape::Affine(slope) => Some(slope),
            _ => None,
        }
    }
}

fn constant(operand: Operand) -> Option<i64> {
    match operand {
        Constant(number) => Some(number),
        Operand::Var(_) => None,
    }
}

/// Writes the code that finds a run's first point and length.
struct Setup<'a> {
    ops: Vec<Op>,
    variables: &'a mut usize,
}

impl Setup<'_> {
    fn write(
        mut self,
        site: usize,
        header: &For,
        body: &Body,
        point: &[Operand],
        slopes: &[i64],
    ) -> Option<RunPlan> {
        use Binary::{Add, FloorDivide, Less, Max, Min, Modulo, Multiply, Subtract};
        let &For { counter, start, end, stride, .. } = header;
        let (from, to) = if stride > 0 { (start, end) } else { (end, start) };
        let span = self.emit(Subtract, to, from);
        let span = self.emit(Subtract, span, Constant(1));
        let mut high = self.emit(FloorDivide, span, Constant(stride.checked_abs()?));
        let is_short = self.emit(Less, high, Constant(SHORTEST_RUN - 1));
        self.ops.push(Op::If(is_short, vec![Op::Bail], Vec::new()));
        let last = self.advance(start, stride, high);
        for value in [last, start] {
            self.ops.push(Op::Copy(counter, value));
            self.ops.extend(lower(&body.arithmetic, &mut None));
        }

        // The guards leave the iterations `low`, `low + spacing`, ... up to `high`.
        let (mut low, mut phase) = (Constant(0), None);
        for &guard in &body.guards {
            match guard {
                Guard::Invariant(op, a, b) => {
                    let holds = self.emit(op, a, Constant(b));
                    high = self.empty_unless(holds, high);
                }
                Guard::Bound { below, above, slope, strict } => {
                    let gap = self.emit(Subtract, above, below);
                    let gap = self.emit(Subtract, gap, Constant(strict.into()));
                    let room = self.emit(FloorDivide, gap, Constant(slope.checked_abs()?));
                    if slope < 0 {
                        high = self.emit(Min, high, room);
                    } else {
                        let least = self.emit(Subtract, Constant(0), room);
                        low = self.emit(Max, low, least);
                    }
                }
                Guard::Residue(..) if phase.is_some() => return None,
                Guard::Residue(Remainder { first, slope, modulus }, wanted) => {
                    let reduced = self.emit(Modulo, wanted, Constant(modulus));
                    let is_possible = self.emit(Binary::Equal, reduced, wanted);
                    high = self.empty_unless(is_possible, high);
                    let gap = self.emit(Subtract, reduced, first);
                    phase = Some((self.emit(Multiply, gap, Constant(slope)), modulus));
                }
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
        let first =
            point.iter().zip(slopes).map(|(&x, &slope)| self.advance(x, slope, low)).collect();
        let direction = slopes.iter().map(|s| s.checked_mul(spacing)).collect::<Option<_>>()?;
        Some(RunPlan { site, setup: self.ops, first, direction, count })
    }

    fn advance(&mut self, from: Operand, slope: i64, iterations: Operand) -> Operand {
        let distance = self.emit(Binary::Multiply, iterations, Constant(slope));
        self.emit(Binary::Add, from, distance)
    }

    /// `high` if `holds` is 1, and -1 if it is 0.
    fn empty_unless(&mut self, holds: Operand, high: Operand) -> Operand {
        let mask = self.emit(Binary::Subtract, holds, Constant(1));
        self.emit(Binary::Or, high, mask)
    }

    fn emit(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        match (op, a, b) {
            (Binary::Add | Binary::Subtract, _, Constant(0))
            | (Binary::Multiply | Binary::FloorDivide, _, Constant(1)) => a,
            (Binary::Multiply, Constant(0), _) | (Binary::Multiply, _, Constant(0)) => Constant(0),
            _ => {
                let result = Var(*self.variables);
                *self.variables += 1;
                self.ops.push(Op::Binary(result, op, a, b));
                Operand::Var(result)
            }
        }
    }
}

#[derive(Default)]
struct Uses {
    reads: HashMap<Var, usize>,
    assigned: HashSet<Var>,
}

impl Uses {
    fn of(steps: &[Step]) -> Self {
        let mut uses = Self::default();
        uses.add(steps);
        uses
    }

    fn add(&mut self, steps: &[Step]) {
        for step in steps {
            match *step {
                Step::Copy(to, a) | Step::Unary(to, _, a) | Step::Load(to, a) => {
                    self.assigned.insert(to);
                    self.read(&[a]);
                }
                Step::Binary(to, _, a, b) => {
                    self.assigned.insert(to);
                    self.read(&[a, b]);
                }
                Step::If(test, ref then, ref otherwise) => {
                    self.read(&[test]);
                    self.add(then);
                    self.add(otherwise);
                }
                Step::Labelled(_, ref body) | Step::Loop(ref body) => self.add(body),
                Step::For { start, end, ref body, .. } => {
                    self.read(&[start, end]);
                    self.add(body);
                }
                Step::Yield(ref parts) => parts.iter().for_each(|part| self.read(part)),
                Step::Return(answer) => self.read(&[answer]),
                Step::Exit(_) | Step::Bail => {}
            }
        }
    }

    fn read(&mut self, operands: &[Operand]) {
        for operand in operands {
            if let Operand::Var(var) = operand {
                *self.reads.entry(*var).or_default() += 1;
            }
        }
    }
}
