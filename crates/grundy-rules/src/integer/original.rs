//! The Python that an integer form was made from, as a check on whatever is made of that form.
//!
//! The specialiser, the heap-game reader and the prover are each meant to be exact. In case one is
//! not, its result is compared with the interpreter at some positions before it is used. Agreement
//! establishes nothing. A difference leaves the whole file to the interpreter from then on.

use std::collections::BTreeSet;

use grundy_core::{Budget, Halt, Outcome, Stop};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::obstacle::Refusal;
use super::probes::{self, Probes, Reach};
use super::solver::Trial;
use super::{IntegerRules, Shape};
use crate::error::{Cause, Result};
use crate::machine::Vm;
use crate::value::{Value, integer};
use crate::{Module, Position, RuleFile};

/// Of a position that has more, only the first are compared.
pub(super) const MOST_OPTIONS: usize = 100;

/// What it costs to keep and compare one number of an option.
const STEPS_PER_COORDINATE: usize = 12;

pub(super) const DIFFERS: Refusal =
    Refusal::because("a faster form of the rules gave other moves than the interpreter");

/// Each option as its components, and each of those as its coordinates.
pub type Options = BTreeSet<Vec<Vec<BigInt>>>;

/// What rules do at one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviour {
    /// They raise an error, or give something that is no position of the same shape.
    Fault,
    /// It is not legal.
    Illegal,
    /// `terminal` decides it.
    Decided(Outcome),
    /// These are all its legal options.
    Moves(Options),
    /// These are some of them.
    Includes(Options),
}

/// A position's coordinates, and what the interpreter finds there.
pub type Sample = (Vec<BigInt>, Behaviour);

/// See [`IntegerRules::original`].
#[derive(Clone, Debug)]
pub struct Original {
    subject: Subject,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Subject {
    Game(RuleFile),
    /// A function's name, and the shape of its result.
    Call(Module, String, Shape),
}

impl Original {
    pub(super) fn game(file: &RuleFile, shape: &Shape) -> Self {
        Self { subject: Subject::Game(file.clone()), shape: shape.clone() }
    }

    pub(super) fn call(file: &Module, name: &str, (shape, result): (&Shape, &Shape)) -> Self {
        let subject = Subject::Call(file.clone(), name.to_owned(), result.clone());
        Self { subject, shape: shape.clone() }
    }

    fn module(&self) -> &Module {
        match &self.subject {
            Subject::Game(file) => file.module(),
            Subject::Call(module, ..) => module,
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
        let (machine, arity) = (self.module().machine(budget)?, self.shape.arity());
        let mut groups = vec![probes::small(arity)];
        if reach == Reach::Far {
            groups.extend([probes::around(arity, &self.module().constants()), probes::far(arity)]);
        }
        let (mut samples, mut seen, unlimited) = (Vec::new(), BTreeSet::new(), Budget::default());
        for Probes { points, steps_for_each, mut steps_for_all } in groups {
            for point in points {
                if steps_for_all == 0 || !seen.insert(point.clone()) {
                    continue;
                }
                let steps = steps_for_each.min(steps_for_all);
                let vm = Vm::trial(&machine, &unlimited, steps);
                match crate::stack::with_room(|| self.behaviour(&vm, &point)) {
                    Ok(behaviour) => {
                        if let Behaviour::Moves(all) | Behaviour::Includes(all) = &behaviour {
                            let numbers = all.iter().flatten().flatten().count();
                            _ = vm.spend(numbers * STEPS_PER_COORDINATE);
                        }
                        samples.push((point, behaviour));
                    }
                    Err(error) if matches!(error.0.cause, Cause::Fault(_)) => {
                        samples.push((point, Behaviour::Fault))
                    }
                    Err(_) => {}
                }
                steps_for_all -= steps - vm.steps_left();
            }
        }
        Ok(samples)
    }

    fn behaviour(&self, vm: &Vm, point: &[BigInt]) -> Result<Behaviour> {
        let arguments = self.shape.position(point).values(vm)?;
        match &self.subject {
            Subject::Game(file) => self.of_game(file, vm, &arguments),
            Subject::Call(module, name, result) => {
                let function = module.global(vm.machine, name).unwrap_or_default().1;
                Ok(match vm.call(&function, &arguments)? {
                    Value::None => Behaviour::Moves(Options::new()),
                    value => parts(&value, result)
                        .map_or(Behaviour::Fault, |parts| Behaviour::Moves([parts].into())),
                })
            }
        }
    }

    fn of_game(&self, file: &RuleFile, vm: &Vm, arguments: &[Value]) -> Result<Behaviour> {
        if let Some(legal) = &file.rules.legal
            && !legal.call(vm, arguments)?.is_true()
        {
            return Ok(Behaviour::Illegal);
        } else if let Some(outcome) = file.decree(vm, arguments)? {
            return Ok(Behaviour::Decided(outcome));
        }
        let (mut options, mut count, mut fits) = (Options::new(), 0, true);
        let flow = file.each_option(vm, arguments, &mut |parts| {
            let coordinates = |part| {
                Shape::of_any_size(part).filter(|(shape, _)| *shape == self.shape).map(|it| it.1)
            };
            let option: Option<_> = parts.iter().map(coordinates).collect();
            (count, fits) = (count + 1, option.is_some());
            options.extend(option);
            if fits && count <= MOST_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        })?;
        Ok(match flow {
            _ if !fits => Behaviour::Fault,
            Ok(()) => Behaviour::Moves(options),
            Err(_) => Behaviour::Includes(options),
        })
    }

    /// Hands out `rules` as the form of this Python, unless they differ from it.
    pub(super) fn confirm(
        self,
        rules: IntegerRules,
        reach: Reach,
        budget: &Budget,
    ) -> Result<IntegerRules, Refusal> {
        let stopped = |_| Refusal::because("the time or the memory ran out");
        let trial = Trial::new(
            &rules,
            match &self.subject {
                Subject::Game(_) => rules.arity,
                Subject::Call(.., result) => result.arity(),
            },
        );
        for (point, expected) in self.samples(reach, budget).map_err(stopped)? {
            let small: Option<Vec<_>> = point.iter().map(BigInt::to_i64).collect();
            let agrees = match (small.and_then(|point| trial.behaviour(&point)), &expected) {
                (None, _) => true,
                // The order of the options may differ, so their first few need not be the same.
                (Some(Behaviour::Includes(_)), Behaviour::Includes(_) | Behaviour::Fault) => true,
                (Some(Behaviour::Includes(some)), Behaviour::Moves(all)) => some.is_subset(all),
                (Some(Behaviour::Moves(all)), Behaviour::Includes(some)) => some.is_subset(&all),
                (Some(found), _) => found == expected,
            };
            if !agrees {
                self.differs("the compiled rules", &point);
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
