//! The Python that an integer form was made from, as a check on whatever is made of that form.
//!
//! The specialiser, the heap-game reader and the prover are each meant to be exact. In case one is
//! not, its result is compared with the interpreter at some positions before it is used. Agreement
//! establishes nothing. A difference leaves the whole file to the interpreter from then on.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use fastrand::Rng;
use grundy_core::{Budget, Halt, Stop};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::behaviour::{Behaviour, Finding, Listed, Sample, margin};
use super::obstacle::Refusal;
use super::probes::{self, Probes, Reach};
use super::solver::{Point, Trial};
use super::{IntegerRules, Shape, Symmetry};
use crate::error::{Cause, Result};
use crate::machine::{Machine, Vm};
use crate::value::{Value, integer};
use crate::{Module, Position, RuleFile};

/// Of a position that has more, only the first are compared.
pub(super) const MOST_OPTIONS: usize = 100;

/// What it costs to keep and compare one number of an option.
const STEPS_PER_COORDINATE: usize = 12;

pub(super) const DIFFERS: Refusal =
    Refusal::because("a faster form of the rules gave other moves than the interpreter");

/// See [`IntegerRules::original`].
#[derive(Clone, Debug)]
pub struct Original {
    subject: Subject,
    shape: Shape,
    /// What the interpreter finds at the small positions, and at the others, once it has been asked.
    near: Arc<OnceLock<Vec<Finding>>>,
    far: Arc<OnceLock<Vec<Finding>>>,
}

#[derive(Clone, Debug)]
enum Subject {
    Game(RuleFile),
    /// A function's name, and the shape of its result.
    Call(Module, String, Shape),
    /// The same for one that gives an outcome, which counts as its margin.
    Outcome(Module, String, Shape),
}

impl Original {
    pub(super) fn game(file: &RuleFile, shape: &Shape) -> Self {
        Self::new(Subject::Game(file.clone()), shape)
    }

    pub(super) fn call(file: &Module, name: &str, (shape, result): (&Shape, &Shape)) -> Self {
        Self::new(Subject::Call(file.clone(), name.to_owned(), result.clone()), shape)
    }

    pub(super) fn outcome(file: &Module, name: &str, shape: &Shape) -> Self {
        Self::new(Subject::Outcome(file.clone(), name.to_owned(), Shape::flat(1)), shape)
    }

    fn new(subject: Subject, shape: &Shape) -> Self {
        Self { subject, shape: shape.clone(), near: Arc::default(), far: Arc::default() }
    }

    /// The shape of a component of an option.
    fn part_shape(&self) -> &Shape {
        match &self.subject {
            Subject::Game(_) => &self.shape,
            Subject::Call(.., result) | Subject::Outcome(.., result) => result,
        }
    }

    fn module(&self) -> &Module {
        match &self.subject {
            Subject::Game(file) => file.module(),
            Subject::Call(module, ..) | Subject::Outcome(module, ..) => module,
        }
    }

    /// Whether no difference has been found in this file so far.
    pub fn is_trusted(&self) -> bool {
        self.module().difference().is_none()
    }

    /// Records that `form`, a noun phrase, differs from the interpreter at `point`.
    pub fn differs(&self, form: &str, point: &[BigInt]) {
        let place = Position::to_string(&match point.len() == self.shape.arity() {
            true => self.shape.position(point),
            false => Shape::flat(point.len()).position(point),
        });
        self.module().note_difference(format!(
            "at {place}, {form} and the interpreter disagree, so only the interpreter is used and \
             nothing is proved. This is a fault in Grundy; please report it with the file"
        ));
    }

    /// What the interpreter finds at a fixed choice of positions, within a fixed number of steps.
    /// The budget is only for the file's top level, if this thread has yet to run it.
    pub fn samples(&self, reach: Reach, budget: &Budget) -> Result<Vec<Sample>, Stop> {
        let coordinates =
            |part: &Position| Shape::of_any_size(part).map(|it| it.1).unwrap_or_default();
        let sample = |(point, behaviour): &Finding| {
            let options = |listed: &Listed| {
                listed.iter().map(|parts| parts.iter().map(coordinates).collect()).collect()
            };
            (point.clone(), behaviour.map(options))
        };
        Ok(self.findings(reach, budget)?.map(sample).collect())
    }

    pub(super) fn findings(
        &self,
        reach: Reach,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = &Finding> + use<'_>, Stop> {
        let (machine, arity) = (self.module().machine(budget)?, self.shape.arity());
        let near = self.near.get_or_init(|| self.probe(&machine, vec![probes::small(arity)], &[]));
        let far = (reach == Reach::Far).then(|| {
            self.far.get_or_init(|| {
                let around = probes::around(arity, &self.module().constants());
                self.probe(&machine, vec![around, probes::far(arity)], near)
            })
        });
        Ok(near.iter().chain(far.into_iter().flatten()))
    }

    fn probe(&self, machine: &Machine, groups: Vec<Probes>, known: &[Finding]) -> Vec<Finding> {
        let (mut findings, unlimited) = (Vec::new(), Budget::default());
        let mut seen: BTreeSet<_> = known.iter().map(|(point, _)| point).collect();
        for group in &groups {
            let mut steps_left = group.steps_for_all;
            for point in &group.points {
                if steps_left == 0 || !seen.insert(point) {
                    continue;
                }
                let steps = group.steps_for_each.min(steps_left);
                let vm = Vm::trial(machine, &unlimited, steps);
                match crate::stack::with_room(|| self.behaviour(&vm, point)) {
                    Ok(behaviour) => {
                        let parts = behaviour.options().map_or(0, Listed::part_count);
                        _ = vm.spend(parts * self.part_shape().arity() * STEPS_PER_COORDINATE);
                        findings.push((point.clone(), behaviour));
                    }
                    Err(error) if matches!(error.0.cause, Cause::Fault(_)) => {
                        findings.push((point.clone(), Behaviour::Fault))
                    }
                    Err(_) => {}
                }
                steps_left -= steps - vm.steps_left();
            }
        }
        findings
    }

    fn behaviour(&self, vm: &Vm, point: &[BigInt]) -> Result<Behaviour<Listed>> {
        let arguments = self.shape.position(point).values(vm)?;
        match &self.subject {
            Subject::Game(file) => self.of_game(file, vm, &arguments),
            Subject::Call(module, name, result) | Subject::Outcome(module, name, result) => {
                let function = module.global(vm.machine, name).unwrap_or_default().1;
                let (value, mut listed) = (vm.call(&function, &arguments)?, Listed::default());
                if !value.is_none() {
                    let parts = match (&self.subject, &value) {
                        (Subject::Call(..), _) => parts(&value, result),
                        (_, Value::Text(word)) => {
                            margin(word.as_str()).map(|it| vec![vec![it.into()]])
                        }
                        _ => Some(vec![vec![if value.is_true() { 1 } else { -1 }.into()]]),
                    };
                    let Some(parts) = parts else { return Ok(Behaviour::Fault) };
                    listed.push(&parts.iter().map(|it| result.position(it)).collect::<Vec<_>>());
                }
                Ok(Behaviour::Moves(listed))
            }
        }
    }

    fn of_game(&self, file: &RuleFile, vm: &Vm, arguments: &[Value]) -> Result<Behaviour<Listed>> {
        if !file.allows(vm, arguments)? {
            return Ok(Behaviour::Illegal);
        } else if let Some(outcome) = file.decree(vm, arguments)? {
            return Ok(Behaviour::Decided(outcome));
        }
        let has_shape = |part: &Position| {
            self.shape.read(part, &mut drop)
                || Shape::of_any_size(part).is_some_and(|(shape, _)| shape == self.shape)
        };
        let (mut listed, mut fits) = (Listed::default(), true);
        let flow = file.each_move(vm, arguments, &mut |points, parts| {
            fits = parts.iter().all(has_shape);
            match file.is_scored() {
                // As under `Payoff::Points`.
                true => listed
                    .push(&[parts, &[Shape::flat(1).position(&[BigInt::from(points)])]].concat()),
                false => listed.push(parts),
            }
            if fits && listed.option_count() <= MOST_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        })?;
        Ok(match flow {
            _ if !fits => Behaviour::Fault,
            Ok(()) => Behaviour::Moves(listed),
            Err(_) => Behaviour::Includes(listed),
        })
    }

    /// Whether the integer form has `found` what the interpreter did.
    fn agrees(&self, found: &Behaviour<Vec<Point>>, expected: &Behaviour<Listed>) -> bool {
        let Some((found_options, listed)) = found.options().zip(expected.options()) else {
            // The order of the options may differ, so a fault may lie beyond the first few.
            return matches!((found, expected), (Behaviour::Includes(_), Behaviour::Fault))
                || found.map(|_| ()) == expected.map(|_| ());
        };
        // `None` stands for an option beyond 64 bits, which the integer form cannot have.
        let end_to_end = |parts: &[Position]| {
            let mut point = Point::new();
            let keep = &mut |number| point.push(number);
            parts.iter().all(|part| self.part_shape().read(part, keep)).then_some(point)
        };
        let ours = || found_options.iter().cloned().map(Some);
        let theirs = || listed.iter().map(end_to_end);
        if matches!((found, expected), (Behaviour::Moves(_), Behaviour::Moves(_)))
            && ours().eq(theirs())
        {
            return true;
        }
        let (ours, theirs): (BTreeSet<_>, BTreeSet<_>) = (ours().collect(), theirs().collect());
        (matches!(expected, Behaviour::Includes(_)) || ours.is_subset(&theirs))
            && (matches!(found, Behaviour::Includes(_)) || theirs.is_subset(&ours))
    }

    /// Whether the interpreter finds the same at symmetric positions, up to that symmetry.
    pub(super) fn confirms(&self, symmetry: &Symmetry, budget: &Budget) -> bool {
        let (Ok(findings), Ok(machine)) =
            (self.findings(Reach::Near, budget), self.module().machine(budget))
        else {
            return false;
        };
        let kind = |part: &Position| Shape::of(part).map(|(_, at)| symmetry.least_image(&at, &[]));
        let kinds = |listed: &Listed| {
            let option = |parts: &[Position]| {
                let mut kinds: Vec<_> = parts.iter().map(kind).collect();
                kinds.sort();
                kinds
            };
            listed.iter().map(option).collect::<BTreeSet<_>>()
        };
        let random = &mut Rng::with_seed(4);
        for (point, expected) in findings {
            let small: Point = point.iter().filter_map(BigInt::to_i64).collect();
            let image = symmetry.random_image(&small, random).into_iter().map(BigInt::from);
            for (_, found) in self.probe(&machine, vec![probes::single(image.collect())], &[]) {
                let is_whole = |it: &Behaviour<Listed>| !matches!(it, Behaviour::Includes(_));
                if is_whole(&found) && is_whole(expected) && found.map(kinds) != expected.map(kinds)
                {
                    self.differs("a symmetry of the rules", point);
                }
            }
        }
        self.is_trusted()
    }

    /// Hands out `rules` as the form of this Python, unless they differ from it.
    pub(super) fn confirm(
        self,
        rules: IntegerRules,
        reach: Reach,
        budget: &Budget,
    ) -> Result<IntegerRules, Refusal> {
        let stopped = |_| Refusal::because("the time or the memory ran out");
        let trials = [Some(Trial::new(&rules)), Trial::with_runs(&rules)];
        for (point, expected) in self.findings(reach, budget).map_err(stopped)? {
            let small: Option<Point> = point.iter().map(BigInt::to_i64).collect();
            let mut found = trials.iter().flatten().filter_map(|it| it.behaviour(small.as_ref()?));
            if found.any(|found| !self.agrees(&found, expected)) {
                self.differs("the compiled rules", point);
                break;
            }
        }
        if self.is_trusted() {
            Ok(IntegerRules { original: Some(self), ..rules })
        } else {
            Err(DIFFERS)
        }
    }
}

/// What a function returned, as the components of an option. `shape` is one of arguments.
fn parts(value: &Value, shape: &Shape) -> Option<Vec<Vec<BigInt>>> {
    match (value, shape) {
        (Value::Sum(all), _) => {
            Some(all.iter().map(|part| parts(part, shape)).collect::<Option<Vec<_>>>()?.concat())
        }
        (_, Shape::Tuple(only)) if only.len() == 1 => Some(vec![coordinates(value, &only[0])?]),
        _ => Some(vec![coordinates(value, shape)?]),
    }
}

fn coordinates(value: &Value, shape: &Shape) -> Option<Vec<BigInt>> {
    let Shape::Tuple(shapes) = shape else { return Some(vec![integer::big(value)?.into_owned()]) };
    let of_items = |items: &[Value]| {
        let each = items.iter().zip(shapes).map(|(item, shape)| coordinates(item, shape));
        Some(each.collect::<Option<Vec<_>>>()?.concat()).filter(|_| items.len() == shapes.len())
    };
    match value {
        Value::Tuple(items) => of_items(items),
        Value::List(items) => of_items(&items.borrow()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::specialise;

    const SOURCE: &str = "def legal(a, b): return a <= b
def terminal(a, b): return 'win' if b == 5 else None
def moves(a, b):
    for k in range(1, a + 1): yield a - k, b
";

    fn load(source: &str) -> RuleFile {
        RuleFile::load("rules.py", source, &[], &Budget::default()).unwrap()
    }

    /// Offers the form of one source as that of another.
    fn is_accepted(file: &RuleFile, other: &str, reach: Reach) -> bool {
        let (shape, budget) = (Shape::flat(file.arguments().len()), Budget::default());
        let corrupted = specialise(&load(other), &shape, &budget).unwrap();
        Original::game(file, &shape).confirm(corrupted, reach, &budget).is_ok()
    }

    #[test]
    fn a_corrupted_form_leaves_the_file_to_the_interpreter() {
        assert!(is_accepted(&load(SOURCE), SOURCE, Reach::Far));
        for (right, wrong) in
            [("a <= b", "a < b"), ("'win'", "'loss'"), ("a + 1", "a"), ("range(1", "range(0")]
        {
            let (file, budget) = (load(SOURCE), Budget::default());
            assert!(!is_accepted(&file, &SOURCE.replace(right, wrong), Reach::Near), "{wrong}");
            assert!(file.difference().unwrap().contains("the compiled rules and the interpreter"));
            assert!(specialise(&file, &Shape::flat(2), &budget).is_err());
            let obstacle = file.why_not_compiled(&Shape::flat(2), &budget).unwrap();
            assert_eq!(obstacle.reason, DIFFERS.reason);
        }
    }

    #[test]
    fn a_form_may_not_answer_where_the_rules_fail() {
        let file = load("def moves(n): yield n // (n - 3) * 0");
        assert!(!is_accepted(&file, "def moves(n): yield 0", Reach::Near));
        assert!(file.difference().unwrap().starts_with("rules.py: at 3, "));
    }

    #[test]
    fn rules_that_never_end_cost_only_a_few_steps() {
        let file = load("def moves(n):\n    while n: pass\n    yield 0");
        let samples =
            Original::game(&file, &Shape::flat(1)).samples(Reach::Far, &Budget::default());
        assert_eq!(samples.unwrap().len(), 1);
    }
}
