//! What is known along one path, and how all paths are visited: the code is run afresh for each,
//! with a trail of the choices to make.

use grundy_formula::Expr;

use super::loops::Round;
use super::values::{Frame, Object, Place};
use super::{End, Reader, Result, refuse};
use crate::algebra::{Case, is_possible, terms};
use crate::description::{Fold, ITEM, Layout, Name, PARITY};

const MOST_PATHS: usize = 3000;
const MOST_CHOICES: usize = 150;

#[derive(Clone, PartialEq)]
pub(super) enum Variable {
    /// An input, or one of the two that stand for any item.
    Given,
    Item,
    /// A natural number below this.
    Counter(Expr),
    /// A counter that turned out to be a place in the tuple.
    Defined(Expr),
    /// Over a run.
    Fold(Fold, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grounds {
    /// It is what the variables mean.
    Meaning,
    /// This path is taken only where it holds.
    Guard,
    /// It follows from the facts before it.
    Entailed,
}

/// What a run was cut into.
#[derive(Clone, Copy)]
pub(super) enum Cut {
    Item(usize),
    Run(usize),
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub facts: Vec<(Expr, Grounds)>,
    pub variables: Vec<Variable>,
    /// The first local that each was given to.
    pub names: Vec<Name>,
    /// The first is the whole tuple. One that is not cut has no parts.
    pub runs: Vec<Vec<Cut>>,
    pub frames: Vec<Frame>,
    pub objects: Vec<Object>,
    /// The rounds that are open, and how many loops the path has entered for any one round.
    pub rounds: Vec<Round>,
    pub entered: usize,
    /// Counts the changes to variables and objects.
    pub clock: usize,
    /// Counts the elements that were added to collections.
    pub added: usize,
    pub reads: Vec<Place>,
    /// What `moves` yields to.
    pub options: Option<usize>,
    /// While a global's definition is run: the statement that it is.
    pub horizon: Option<usize>,
}

pub(super) struct Choice {
    taken: usize,
    first: usize,
    last: usize,
}

impl State {
    pub fn new(layout: &Layout) -> Self {
        let variables = vec![Variable::Given; layout.inputs().end];
        let mut state = Self { variables, runs: vec![Vec::new()], ..Self::default() };
        if let Some(list) = layout.list {
            state.note(terms::at_most(&list.least_item.into(), &Expr::Number(ITEM)));
            state.note(terms::at_most(&0.into(), &Expr::Number(PARITY)));
            state.note(terms::at_most(&Expr::Number(PARITY), &1.into()));
            state.fold_of(Fold::length(), 0, true);
        }
        state
    }

    pub fn note(&mut self, meaning: Expr) {
        self.facts.push((meaning, Grounds::Meaning));
    }

    pub fn fresh(&mut self, variable: Variable) -> Expr {
        self.variables.push(variable);
        Expr::Number(self.variables.len() - 1)
    }

    /// Notes what the file calls a term, if that is one variable plus a constant.
    pub fn name(&mut self, text: &str, term: &Expr) {
        if let [variable] = terms::variables([term])[..]
            && self.names.iter().all(|known| known.variable != variable)
            && let Some((1, Expr::Constant(offset))) = terms::separated(term, variable)
        {
            self.names.push(Name { text: text.to_owned(), variable, offset });
        }
    }

    pub fn fold_of(&mut self, fold: Fold, run: usize, is_natural: bool) -> Expr {
        let wanted = Variable::Fold(fold, run);
        if let Some(known) = self.variables.iter().position(|variable| *variable == wanted) {
            return Expr::Number(known);
        }
        let variable = self.fresh(wanted);
        if is_natural {
            self.note(terms::at_most(&0.into(), &variable));
        }
        variable
    }

    pub fn guard_since(&self, first: usize) -> impl Iterator<Item = &Expr> {
        self.facts[first..].iter().filter(|it| it.1 == Grounds::Guard).map(|it| &it.0)
    }
}

/// One formula for the results of all paths, each with its guard, in the order of their visit.
pub(super) fn merged(paths: &[(Vec<Expr>, Expr)]) -> Expr {
    fn from(depth: usize, paths: &[(Vec<Expr>, Expr)]) -> Expr {
        let Some((guard, value)) = paths.first() else { return terms::undefined() };
        let Some(condition) = guard.get(depth) else { return value.clone() };
        let count = paths.iter().take_while(|it| it.0.get(depth) == Some(condition)).count();
        match paths.split_at(count) {
            // No position takes the other way.
            (all, []) => from(depth + 1, all),
            (these, others) => {
                terms::choose(condition, &from(depth + 1, these), &from(depth + 1, others))
            }
        }
    }
    from(0, paths)
}

impl Reader<'_> {
    /// Does `work` along each path from here, and comes back.
    pub(super) fn explore<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (start, trail, depth) =
            (self.state.clone(), std::mem::take(&mut self.trail), self.depth);
        let (mut results, mut reads) = (Vec::new(), Vec::new());
        let ended = loop {
            (self.depth, self.paths) = (0, self.paths + 1);
            match work(self) {
                Ok(result) => results.push(result),
                Err(End::Impossible) => {}
                Err(end) => break Err(end),
            }
            // An iterator that is being made depends on what any of the paths has read.
            for place in &self.state.reads[start.reads.len()..] {
                if place.is_before(start.frames.len(), start.objects.len())
                    && !reads.contains(place)
                {
                    reads.push(*place);
                }
            }
            while self.trail.pop_if(|choice| choice.taken == choice.last).is_some() {}
            match self.trail.last_mut() {
                None => break Ok(results),
                Some(_) if self.paths > MOST_PATHS => {
                    break refuse("a choice among too many cases");
                }
                Some(choice) => choice.taken += 1,
            }
            self.state = start.clone();
        };
        (self.state, self.trail, self.depth) = (start, trail, depth);
        self.state.reads.extend(reads);
        ended
    }

    /// The next choice of the trail. If it is new, `range` gives its first and last way.
    fn next_choice(
        &mut self,
        range: impl FnOnce(&Self) -> Result<(usize, usize)>,
    ) -> Result<&Choice> {
        if self.depth == MOST_CHOICES {
            return refuse("a loop whose rounds depend on each other");
        } else if self.depth == self.trail.len() {
            let (first, last) = range(self)?;
            self.trail.push(Choice { taken: first, first, last });
        }
        self.depth += 1;
        Ok(&self.trail[self.depth - 1])
    }

    /// Any one of so many ways, each of which the same position may take.
    pub(super) fn choose(&mut self, count: usize) -> Result<usize> {
        if self.is_function {
            return refuse("a loop that is no sum, xor, count, extreme or search");
        }
        let last = count.checked_sub(1).ok_or(End::Impossible)?;
        Ok(self.next_choice(|_| Ok((0, last)))?.taken)
    }

    fn allows(&self, conditions: &[&Expr]) -> Result<bool> {
        let facts = self.state.facts.iter().filter(|it| it.1 != Grounds::Entailed);
        let all: Vec<_> = facts.map(|it| &it.0).chain(conditions.iter().copied()).collect();
        Ok(is_possible(Case::new(self.state.variables.len(), self.budget), &all)?)
    }

    /// Whether the condition is shown to hold wherever this path is taken.
    pub(super) fn entails(&mut self, condition: &Expr) -> Result<bool> {
        if let Some(known) = terms::constant(condition) {
            return Ok(known != 0);
        }
        let only = |this: &Self| this.allows(&[&terms::not(condition)]).map(usize::from);
        Ok(self.next_choice(|this| only(this).map(|way| (way, way)))?.taken == 0)
    }

    /// Splits the path by a condition.
    pub(super) fn decide(&mut self, condition: &Expr) -> Result<bool> {
        if let Some(known) = terms::constant(condition) {
            return Ok(known != 0);
        }
        let ways = [terms::truth(condition), terms::not(condition)];
        let &Choice { taken, first, last } = self.next_choice(|this| {
            Ok(match this.allows(&[&ways[1]])? {
                false => (0, 0),
                true => (usize::from(!this.allows(&[&ways[0]])?), 1),
            })
        })?;
        let grounds = if first == last { Grounds::Entailed } else { Grounds::Guard };
        self.state.facts.push((ways[taken].clone(), grounds));
        Ok(taken == 0)
    }

    /// Goes on only where the condition holds. The other positions must have a path of their own.
    pub(super) fn assume(&mut self, condition: &Expr) -> Result {
        if self.decide(condition)? { Ok(()) } else { Err(End::Impossible) }
    }

    /// Python raises an error unless the condition holds.
    pub(super) fn require(&mut self, condition: &Expr) -> Result {
        if self.decide(condition)? { Ok(()) } else { Err(End::Fault) }
    }
}
