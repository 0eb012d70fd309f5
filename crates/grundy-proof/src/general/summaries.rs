//! What is known of a frame's variables: above all, which values a run's folds can have together.
//!
//! Those are found by adding one item at a time until nothing new appears. A count would grow for
//! ever, so once it is large it is allowed every larger value with the same residue. That only adds
//! to the set, and the work ends only on a set that is closed, so no real summary is left out.

use grundy_formula::{Binary, Expr};
use grundy_logic::Set;
use num_integer::Integer;

use super::frame::Frame;
use super::setting::Summaries;
use crate::algebra::terms::{self, at_most, binary, both, equal, not, subtract};
use crate::description::{Fold, Slot};
use crate::refusal::{Refusal, Result};

/// Up to this many items, and up to this count, nothing is added.
const EXACT: usize = 2;
const MOST_ROUNDS: usize = 16;
const LARGEST_MODULUS: i64 = 30;

/// How the folds of a frame's first run change when it takes in the item after it.
pub(super) struct Growth {
    /// Each variable and its change, in an order in which none reads one that has changed.
    changes: Vec<(usize, Set)>,
    /// The same for the counts, to the larger values that they are allowed.
    widenings: Vec<(usize, Set)>,
    spare: usize,
}

impl Growth {
    /// The run gets every fold that this needs.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let (longer, mut values) = (frame.state(0..2), Vec::new());
        while let Some((variable, fold, _)) =
            frame.folds.iter().filter(|it| it.2 == 0).nth(values.len()).cloned()
        {
            values.push((variable, fold.counts(), frame.fold(&fold, &longer)?));
        }
        let (spare, automata) = (frame.fresh(), &frame.setting.automata);
        let (new, mut growth) =
            (Expr::Number(spare), Self { changes: Vec::new(), widenings: Vec::new(), spare });
        while !values.is_empty() {
            let is_unread = |(own, ..): &(usize, bool, Expr)| {
                values.iter().all(|(other, _, value)| other == own || !value.uses(*own))
            };
            let next = values.iter().position(is_unread).ok_or(UNSETTLED)?;
            let (variable, counts, value) = values.remove(next);
            growth.changes.push((variable, automata.surely(&equal(&new, &value))?));
            if counts {
                let old = Expr::Number(variable);
                let residue =
                    binary(Binary::Modulo, &subtract(&new, &old), &frame.modulus().into());
                let is_large = both(&at_most(&(EXACT as i64).into(), &old), &at_most(&old, &new));
                let allowed = equal(&new, &old).or(both(&is_large, &not(&residue)));
                growth.widenings.push((variable, automata.surely(&allowed)?));
            }
        }
        Ok(growth)
    }

    /// The set in which the run has no items.
    pub fn start(&self, frame: &Frame) -> Result<Set> {
        let are_zero: Vec<_> = self.changes.iter().map(|it| not(&Expr::Number(it.0))).collect();
        frame.setting.automata.narrowed(true.into(), &are_zero)
    }

    /// The set after the run has taken in the item, and the later items have each moved up.
    pub fn next(&self, frame: &Frame, set: &Set) -> Result<Set> {
        let (automata, items) = (&frame.setting.automata, frame.items());
        let longer = automata.exists(&items[..1], &self.changed(frame, set, &self.changes)?)?;
        automata.renamed(&longer, &items[1..], &items[..items.len() - 1])
    }

    fn changed(&self, frame: &Frame, set: &Set, changes: &[(usize, Set)]) -> Result<Set> {
        changes.iter().try_fold(set.clone(), |set, (variable, relation)| {
            frame.setting.automata.changed(&set, [*variable, self.spare], relation)
        })
    }

    /// A set that holds `first`, and all that follows from its part within `allowed`.
    pub fn closure(&self, frame: &Frame, first: Set, allowed: &Set) -> Result<Set> {
        let logic = &frame.setting.automata.logic;
        let (mut all, mut newest) = (first.clone(), first);
        for round in 0..MOST_ROUNDS {
            newest = logic.without(&self.next(frame, &logic.and(&newest, allowed)?)?, &all)?;
            if newest.is_empty() {
                return Ok(all);
            } else if round >= EXACT {
                newest = self.changed(frame, &newest, &self.widenings)?;
            }
            all = logic.or(&all, &newest)?;
        }
        Err(UNSETTLED)
    }
}

const UNSETTLED: Refusal = Refusal::Weak("longer and longer tuples keep giving new summaries");

impl Frame<'_> {
    pub fn items(&self) -> Vec<usize> {
        let variable = |slot: &Slot| if let Slot::Item(it) = slot { Some(*it) } else { None };
        self.slots.iter().filter_map(variable).collect()
    }

    /// A multiple of the small numbers by which the rules or the formula divide.
    fn modulus(&self) -> i64 {
        let claim = self.setting.claim;
        let guards = claim.rules.moves.iter().flat_map(|one| &one.guard);
        let mut modulus = 2;
        for part in terms::parts(guards.chain(claim.functions().map(|it| &it.value))) {
            if let Expr::Binary(Binary::Modulo, pair) = part
                && let Expr::Constant(divisor @ 1..=LARGEST_MODULUS) = pair[1]
                && divisor.lcm(&modulus) <= LARGEST_MODULUS
            {
                modulus = divisor.lcm(&modulus);
            }
        }
        modulus
    }

    /// The bounds of the domain on some variables.
    pub fn premises(&self, variables: &[usize]) -> Vec<Expr> {
        let least = self.setting.claim.least_item();
        let items = self.items().into_iter().map(|item| at_most(&least, &Expr::Number(item)));
        let folds = self.folds.iter().map(|it| at_most(&0.into(), &Expr::Number(it.0)));
        self.setting.premises(items.chain(folds).collect(), variables)
    }

    fn summaries(&self, folds: Vec<Fold>) -> Result<Summaries> {
        if let Some((_, known)) = self.setting.summaries.borrow().iter().find(|it| it.0 == folds) {
            return Ok(known.clone());
        }
        let (mut frame, automata) =
            (Frame::new(self.setting, &[Slot::Run, Slot::Item(0)]), &self.setting.automata);
        let own: Vec<_> = folds.iter().map(|fold| frame.variable(fold, 0)).collect();
        let growth = Growth::new(&mut frame)?;
        let read =
            [frame.items(), terms::variables(frame.folds.iter().map(|it| &it.1.term))].concat();
        let allowed = automata.narrowed(true.into(), &frame.premises(&read))?;
        let set = match growth.closure(&frame, growth.start(&frame)?, &allowed) {
            Err(Refusal::Weak(_)) => true.into(),
            set => automata
                .keeping(&Vec::from_iter(own.iter().copied().chain(self.inputs())), &set?)?,
        };
        self.setting.summaries.borrow_mut().push((folds, (set.clone(), own.clone())));
        Ok((set, own))
    }

    pub fn inputs(&self) -> std::ops::Range<usize> {
        self.setting.claim.rules.layout.inputs()
    }

    /// A set that holds all the values that some variables can have.
    pub fn possible(&self, variables: &[usize]) -> Result<Set> {
        let automata = &self.setting.automata;
        let mut possible = automata.narrowed(true.into(), &self.premises(variables))?;
        for run in self.all() {
            let own = self.folds.iter().filter(|it| it.2 == run && variables.contains(&it.0));
            let (own, folds): (Vec<_>, Vec<_>) = own.map(|it| (it.0, it.1.clone())).unzip();
            if !own.is_empty() {
                let (set, theirs) = self.summaries(folds)?;
                possible =
                    automata.logic.and(&possible, &automata.renamed(&set, &theirs, &own)?)?;
            }
        }
        Ok(possible)
    }

    /// Whether `goal` is shown to have a value and to hold, wherever `given` does.
    pub fn shows(&self, given: &[Expr], goal: Expr) -> Result<bool> {
        if terms::constant(&goal).is_some_and(|it| it != 0) || given.contains(&0.into()) {
            return Ok(true);
        }
        let conditions = [given, &[Expr::Not(goal.into())]].concat();
        let variables = terms::variables(&conditions);
        let has_runs = self.folds.iter().any(|it| variables.contains(&it.0));
        let within = || self.possible(&variables);
        self.setting
            .refutes(&[self.premises(&variables), conditions].concat(), has_runs.then_some(&within))
    }
}
