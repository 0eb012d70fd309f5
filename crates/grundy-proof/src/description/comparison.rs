//! Compares a description with the interpreter: at small, long and far positions, around the rules'
//! constants, and with other values for the open parameters. Agreement establishes nothing.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::{Budget, Game, Halt, Outcome, Stop};
use grundy_formula::{Expr, Point};
use grundy_rules::{Datum, Module, Position, RuleFile};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Answer, Function, Instance, Layout, Move, Part, Placing, Rules, View};
use crate::algebra::{Case, evaluate, is_possible, terms};
use crate::refusal::{Result, inexact, rationed};

const STEPS_FOR_LOADING: u64 = 1_000_000;
const STEPS_FOR_A_POSITION: u64 = 3000;
/// Of a position that has more options than this, only the first few are compared.
const MOST_OPTIONS: usize = 150;
const FIRST_FEW: usize = 4;
/// How many choices of counters are tried at each end of a long loop, and in all for a position.
const ROUNDS_AT_AN_END: u64 = 24;
const MOST_TRIALS: usize = 5000;
const MOST_CONSTANTS: usize = 6;

type Parameters = Vec<(String, BigInt)>;

/// Positions for each choice of the open parameters. The seed is fixed.
pub(crate) struct Samples(Vec<(Vec<BigInt>, Vec<Instance>)>);

impl Samples {
    pub fn new(layout: &Layout, constants: &[BigInt]) -> Self {
        let random = &mut Rng::with_seed(1902);
        let mut large: Vec<BigInt> =
            [10, 33, 61].map(|bits| random.u64(1 << bits..2 << bits).into()).into();
        for constant in constants.iter().rev().take(MOST_CONSTANTS) {
            large.extend([-1, 0, 1].map(|offset| constant + offset));
        }
        let given: Vec<BigInt> = layout.open_parameters().map(|(_, value)| value.into()).collect();
        let mut settings = vec![given.clone()];
        if !given.is_empty() {
            settings.extend((0..4).map(|_| given.iter().map(|_| random.u8(1..9).into()).collect()));
            let moved = |by: &BigInt| given.iter().map(|value| value + by).collect();
            settings.extend(large.iter().skip(2).step_by(3).map(moved));
        }
        let samples = settings.into_iter().enumerate().map(|(index, setting)| {
            let mut instance = |length: u64, far: Option<&BigInt>, small: i64| {
                let least = layout.list.map_or(0, |list| list.least_item);
                let mut draw = |count: usize, least: i64| {
                    let number = |_| match far.filter(|_| count == 1 || random.bool()) {
                        Some(far) => far.clone().max(least.into()),
                        None => random.i64(least..=least + small).into(),
                    };
                    (0..count).map(number).collect::<Vec<_>>()
                };
                let inputs = [draw(layout.numbers, 0), setting.clone()].concat();
                let mut items = draw(layout.list.map_or(0, |_| length as usize), least);
                layout.list.inspect(|list| list.order.arrange(&mut items));
                Instance { inputs, items }
            };
            let (mut all, count) = (BTreeSet::new(), if index == 0 { 40 } else { 16 });
            all.extend((0..count).map(|at| instance(at % 5, None, 1 + at as i64 / 3)));
            let long =
                constants.iter().filter_map(BigInt::to_u64).filter(|it| (5..40).contains(it));
            let long = long.take(MOST_CONSTANTS).flat_map(|it| [it, it + 1]).chain([5, 8, 13, 24]);
            all.extend(long.map(|length| instance(length, None, 3)));
            for (far, at) in large.iter().chain(&setting).zip(0..) {
                all.extend([1, 2 + at % 3].map(|length| instance(length, Some(far), 5)));
            }
            (setting, all.into_iter().collect())
        });
        Self(samples.collect())
    }

    /// Each choice of parameters by name, with its positions.
    fn named(&self, layout: &Layout, module: &Module) -> Vec<(Parameters, &[Instance])> {
        let named = |setting: &Vec<BigInt>| {
            let mut all = module.parameters().to_vec();
            for ((name, given), value) in layout.open_parameters().zip(setting) {
                let own = all.iter_mut().filter(|it| it.0 == name && it.1 == given.into());
                own.for_each(|it| it.1 = value.clone());
            }
            all
        };
        self.0.iter().map(|(setting, all)| (named(setting), &all[..])).collect()
    }
}

/// What the interpreter gives in a few steps: `None` if those are too few, and `Some(None)` for an
/// error in the rules.
fn briefly<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> std::result::Result<T, Stop>,
) -> Result<Option<Option<T>>> {
    match budget.unrationed().ration(steps, work) {
        Err(stop @ (Stop::Time | Stop::Interrupted)) => Err(stop.into()),
        Err(Stop::Fault(_)) => Ok(Some(None)),
        ended => Ok(ended.ok().flatten().map(Some)),
    }
}

fn differs<T>(module: &Module, arguments: &[Datum]) -> Result<T> {
    module.note_difference(format!(
        "at {}, the prover's reading and the interpreter disagree, so only the interpreter is used \
         and nothing is proved. This is a fault in Grundy; please report it with the file",
        Position::from_arguments(arguments)
    ));
    inexact("a move that Grundy translated wrongly")
}

impl Function {
    /// For the fitted formula that it was made of.
    pub fn agrees_with(&self, formula: &Expr, layout: &Layout, samples: &Samples) -> bool {
        let agrees = |instance: &Instance| {
            let (variables, structure) = (instance.variables(0), layout.list.map(|it| it.place));
            let parameters =
                layout.parameters.iter().map(|it| evaluate(&layout.parameter(&it.0)?, &variables));
            let numbers =
                instance.inputs[..layout.numbers].iter().cloned().map(Some).chain(parameters);
            let point = Point {
                numbers: numbers.map(|it| it?.to_i64()).collect::<Option<_>>()?,
                structures: Vec::from_iter(
                    structure.map(|place| layout.arguments(instance).swap_remove(place).into()),
                ),
            };
            Some(self.of(instance)? == formula.value(&point)?.into())
        };
        samples.0.iter().flat_map(|it| &it.1).all(|instance| agrees(instance) != Some(false))
    }

    /// For a function of a module. If it has no value somewhere, nothing is proved there.
    pub fn confirm(
        &self,
        (module, function): (&Module, &str),
        (meaning, layout): (Answer, &Layout),
        samples: &Samples,
        budget: &Budget,
    ) -> Result<()> {
        for (parameters, instances) in samples.named(layout, module) {
            let (name, source) = module.source();
            let load = |budget: &Budget| Module::load(name, source, &parameters, budget);
            let variant = match parameters == module.parameters() {
                true => Some(module.clone()),
                false => briefly(STEPS_FOR_LOADING, budget, load)?.flatten(),
            };
            let Some(variant) = variant else { continue };
            for instance in instances {
                let Some(ours) = self.of(instance) else { continue };
                let arguments = layout.arguments(instance);
                let call = |budget: &Budget| variant.call(function, &arguments, budget);
                let is_same = match briefly(STEPS_FOR_A_POSITION, budget, call)? {
                    None => true,
                    Some(Some(Datum::Int(theirs))) if meaning == Answer::Truth => {
                        theirs.is_zero() == ours.is_zero()
                    }
                    Some(Some(Datum::Int(theirs))) => theirs == ours,
                    Some(Some(Datum::Bool(theirs))) => BigInt::from(theirs) == ours,
                    Some(Some(Datum::Text(theirs))) => (theirs == "loss") == ours.is_zero(),
                    Some(Some(_)) => meaning == Answer::Truth,
                    Some(None) => false,
                };
                if !is_same {
                    return differs(module, &arguments);
                }
            }
        }
        Ok(())
    }
}

/// What some moves give at a position.
struct Listing<'a> {
    instance: &'a Instance,
    /// `None` stands for a target that could not be worked out.
    targets: BTreeSet<Option<Instance>>,
    is_complete: bool,
    trials: usize,
}

impl<'a> Listing<'a> {
    fn of(moves: &[Move], instance: &'a Instance) -> Self {
        let mut listing = Self { instance, targets: BTreeSet::new(), is_complete: true, trials: 0 };
        for one in moves {
            listing.trials = 0;
            for placing in one.placings(instance.items.len()) {
                match one
                    .bound_with_folds(instance, &placing)
                    .filter(|_| listing.trials <= MOST_TRIALS)
                {
                    Some(mut variables) => listing.add(one, &placing, &mut variables, 0),
                    None => {
                        listing.is_complete = false;
                        break;
                    }
                }
            }
        }
        listing
    }

    fn add(&mut self, one: &Move, placing: &Placing, variables: &mut [BigInt], depth: usize) {
        self.trials += 1;
        let Some((counter, end)) = one.counters.get(depth) else {
            if one.applies(variables) {
                self.targets.insert(one.target(self.instance, placing, variables));
            }
            return;
        };
        let end = evaluate(end, variables);
        self.is_complete &= end.is_some();
        let end = end.unwrap_or_default().max(BigInt::ZERO);
        let first = end.to_u64().filter(|&end| end <= 2 * ROUNDS_AT_AN_END);
        self.is_complete &= first.is_some();
        let last = (1..=ROUNDS_AT_AN_END).filter(|_| first.is_none()).map(|back| &end - back);
        for round in (0..first.unwrap_or(ROUNDS_AT_AN_END)).map(BigInt::from).chain(last) {
            if self.trials > MOST_TRIALS {
                self.is_complete = false;
                return;
            }
            variables[*counter] = round;
            self.add(one, placing, variables, depth + 1);
        }
    }
}

impl Rules {
    pub fn confirm(&self, file: &RuleFile, samples: &Samples, budget: &Budget) -> Result<()> {
        for (parameters, instances) in samples.named(&self.layout, file.module()) {
            let (name, source) = file.module().source();
            let load = |budget: &Budget| RuleFile::load(name, source, &parameters, budget);
            let variant = match parameters == file.parameters() {
                true => Some(file.clone()),
                false => briefly(STEPS_FOR_LOADING, budget, load)?.flatten(),
            };
            let Some(variant) = variant else { continue };
            for instance in instances {
                if !self.agrees(&variant, instance, budget)? {
                    return differs(file.module(), &self.layout.arguments(instance));
                }
            }
        }
        Ok(())
    }

    /// Where the description says that the rules fail, nothing is proved, so anything agrees.
    fn agrees(&self, file: &RuleFile, instance: &Instance, budget: &Budget) -> Result<bool> {
        let position = Position::from_arguments(&self.layout.arguments(instance));
        let Some(is_legal) = self.legal.of(instance).map(|it| !it.is_zero()) else {
            return Ok(true);
        };
        let verdict = match self.terminal.of(instance).and_then(|code| code.to_u8()) {
            _ if !is_legal => None,
            None => return Ok(true),
            Some(code) => (code > 0).then(|| Outcome::win_if(code == 1)),
        };
        let ask = |budget: &Budget| match file.is_legal(&position, budget)? {
            true => Ok((true, file.verdict(&position, budget)?)),
            false => Ok((false, None)),
        };
        match briefly(STEPS_FOR_A_POSITION, budget, ask)? {
            Some(theirs) if theirs != Some((is_legal, verdict)) => return Ok(false),
            Some(_) if is_legal && verdict.is_none() => {}
            _ => return Ok(true),
        }
        let (faults, listing) =
            (Listing::of(&self.faults, instance), Listing::of(&self.moves, instance));
        let mut ours = BTreeSet::new();
        for target in listing.targets {
            let least = self.layout.list.map_or(0, |list| list.least_item).into();
            // `legal` was read only for the items of the layout.
            let target = target.filter(|it| it.items.iter().all(|item| *item >= least));
            match target.and_then(|it| Some((self.legal.of(&it)?, it))) {
                Some((is_legal, target)) => {
                    ours.extend((!is_legal.is_zero()).then_some(Some(target)))
                }
                None => return Ok(true),
            }
        }
        let (mut theirs, parameters) = (Vec::new(), &instance.inputs[self.layout.numbers..]);
        let list = |budget: &Budget| {
            grundy_core::finished(file.options(&position, budget, &mut |parts| {
                let only = parts.first().filter(|_| parts.len() == 1);
                theirs.push(only.and_then(|only| self.layout.instance(only, parameters)));
                if theirs.len() < MOST_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
            }))
        };
        let has_all = match briefly(STEPS_FOR_A_POSITION, budget, list)? {
            _ if !faults.targets.is_empty() => return Ok(true),
            Some(None) => return Ok(!faults.is_complete || !listing.is_complete),
            ended => ended.flatten() == Some(true),
        };
        if has_all && !ours.iter().all(|option| theirs.contains(option)) {
            return Ok(false);
        } else if listing.is_complete {
            return Ok(theirs.iter().all(|option| ours.contains(option)));
        }
        // The first options of a long loop are at one of its ends, unless it passes over many rounds.
        let is_found = |option: &Option<Instance>| match option {
            Some(option) if !ours.contains(&Some(option.clone())) => {
                let may_lead = |budget: &Budget| self.may_lead(instance, option, budget);
                rationed(STEPS_FOR_A_POSITION, budget, may_lead)?.unwrap_or(Ok(true))
            }
            _ => Ok(option.is_some()),
        };
        theirs.iter().take(FIRST_FEW).try_fold(true, |all, option| Ok(all && is_found(option)?))
    }

    /// False if no choice of counters leads from one position to the other. Lists are compared only
    /// by their sums.
    fn may_lead(&self, from: &Instance, to: &Instance, budget: &Budget) -> Result<bool> {
        let known = |number: &BigInt| number.to_i64().map_or(terms::undefined(), Expr::from);
        for one in &self.moves {
            for placing in one.placings(from.items.len()) {
                let Some(variables) = one.bound_with_folds(from, &placing) else { return Ok(true) };
                let mut conditions = one.guard.clone();
                conditions.extend(
                    one.numbers.iter().zip(&to.inputs).map(|(a, b)| terms::equal(a, &known(b))),
                );
                let total = one.list.iter().try_fold(Expr::from(0), |total, part| match part {
                    Part::Item(item) => Some(terms::add(&total, item)),
                    Part::Run(view) if *view == View::whole(view.run) => {
                        let sum = from.items[placing[view.run].clone()].iter().sum::<BigInt>();
                        Some(terms::add(&total, &sum.to_i64()?.into()))
                    }
                    Part::Run(_) => None,
                });
                conditions
                    .extend(total.map(|it| terms::equal(&it, &known(&to.items.iter().sum()))));
                let value = |index: usize| {
                    one.counters.iter().all(|it| it.0 != index).then(|| known(&variables[index]))
                };
                let conditions: Vec<_> =
                    conditions.iter().map(|it| terms::substituted(it, &value)).collect();
                let case = Case::new(one.variables, budget);
                if is_possible(case, &conditions.iter().collect::<Vec<_>>())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
