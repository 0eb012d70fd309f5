//! Loops, and the elements of collections.
//!
//! A loop's body is run once, on any element. That is exact if no round reads what another has set,
//! so the variables that the body sets are unknown around it. Failing that, a short loop is written
//! out round by round.

use grundy_rules::Node;
use grundy_rules::integer::Binary::{Add, Modulo, Subtract};
use grundy_rules::ir::{Statement, Target, Variable};

use super::Reader;
use super::lists::sorted_by;
use super::statements::{Run, local};
use super::values::{Frame, Value};
use crate::options::{Yields, bounds};
use crate::syntax::{Prop, Relation, Term};
use crate::traversal::Syntax;
use crate::{Result, names};

const LONGEST_UNROLLED: usize = 64;
/// To list a position's moves, Lean tries every round of a loop, even those after a `break`.
const LONGEST_LEFT_EARLY: i64 = 200;

/// The locals that a block may set.
pub(super) fn assigned(block: &[Statement]) -> Vec<usize> {
    let set = |node| match node {
        Node::Target(Target::Variable(Variable::Local(local))) => Some(*local),
        Node::Target(Target::Item(list, _)) => local(list),
        Node::Statement(statement) => sorted_by(statement),
        _ => None,
    };
    Node::all_in(block).filter_map(set).collect()
}

/// A frame that does not know the variables which a loop sets.
fn without<'a>(target: &Target, body: &[Statement], frame: &Frame<'a>) -> Frame<'a> {
    let (mut frame, mut targets) = (frame.clone(), vec![target]);
    assigned(body).into_iter().for_each(|local| frame.locals[local] = None);
    while let Some(target) = targets.pop() {
        match target {
            Target::Variable(Variable::Local(local)) => frame.locals[*local] = None,
            Target::Unpack(inner, _) => targets.extend(inner),
            _ => {}
        }
    }
    frame
}

/// The numbers of a short constant range.
fn written_out<'a>(range: &Value) -> Option<Vec<Value<'a>>> {
    let Value::Range(start, end, stride) = range else { return None };
    let end = end.constant()?;
    let numbers = std::iter::successors(Some(start.constant()?), |it| it.checked_add(*stride));
    let inside = numbers.take_while(|&it| if *stride > 0 { it < end } else { it > end });
    let all: Vec<_> = inside.take(LONGEST_UNROLLED + 1).map(|it| Value::Int(it.into())).collect();
    (all.len() <= LONGEST_UNROLLED).then_some(all)
}

/// A counter in a range: its least value, one more than its greatest, and what the stride asks.
fn span(counter: &str, (start, end, stride): (Term, Term, i64)) -> (Term, Term, Prop) {
    let counter = Term::Variable(counter.to_owned());
    let (low, high, distance) = match stride > 0 {
        true => (start.clone(), end, counter.with(Subtract, start)),
        false => (end.with(Add, 1), start.clone().with(Add, 1), start.with(Subtract, counter)),
    };
    match stride.saturating_abs() {
        1 => (low, high, true.into()),
        size => (low, high, distance.with(Modulo, size).is(Relation::Equal, 0)),
    }
}

impl<'a> Reader<'a> {
    fn counter(&mut self, name: &str) -> String {
        self.counters += 1;
        names::tagged(name, self.counters)
    }

    /// Any element of a collection. A new counter is called `name`.
    pub(super) fn elements(&mut self, all: Value<'a>, name: &str) -> Result<Yields<Value<'a>>> {
        let listed = |items: Vec<_>| Yields::each(items.into_iter().map(Yields::Yield));
        Ok(match all {
            Value::Items(_, items) | Value::Iterator(items) => listed(items),
            _ if let Some(items) = written_out(&all).filter(|_| self.unrolls) => listed(items),
            Value::Range(start, end, stride) => {
                let counter = self.counter(name);
                let (low, high, is_met) = span(&counter, (start, end, stride));
                let element = Yields::Yield(Value::Int(Term::Variable(counter.clone())));
                element.when(is_met).over(counter, low, high)
            }
            Value::Union(all) => {
                let each = all.into_iter().map(|one| self.elements(one, name));
                Yields::each(each.collect::<Result<Vec<_>>>()?)
            }
            Value::Deferred(it) => {
                self.nested(|this| this.block(it.body, &mut it.frame.clone()))?.yields
            }
            Value::Choice(test, cases) => {
                let [then, otherwise] = cases.map(|case| self.elements(case, name));
                Yields::each([then?.when(test.clone()), otherwise?.when(test.negated())])
            }
            _ => return self.refuse("a loop over what is no range, tuple or list"),
        })
    }

    /// The elements in order, each with the condition that it is there.
    pub(super) fn guarded(&mut self, all: Value<'a>) -> Result<Vec<(Prop, Value<'a>)>> {
        fn flat<T>(tree: Yields<T>, test: &Prop) -> Option<Vec<(Prop, T)>> {
            match tree {
                Yields::Yield(one) => Some(vec![(test.clone(), one)]),
                Yields::When(own, body) => flat(*body, &test.clone().and(own)),
                Yields::Range { .. } => None,
                Yields::Each(all) => all.into_iter().try_fold(Vec::new(), |mut found, one| {
                    found.extend(flat(one, test)?);
                    Some(found)
                }),
            }
        }
        let outer = std::mem::replace(&mut self.unrolls, true);
        let tree = self.ordered(&all).and_then(|()| self.elements(all, "k"));
        self.unrolls = outer;
        flat(tree?, &true.into()).map_or_else(|| self.refuse("a list of unknown length"), Ok)
    }

    /// The elements in order, if there is a fixed number of them.
    pub(super) fn items(&mut self, all: Value<'a>) -> Result<Vec<Value<'a>>> {
        let certain = |(test, item): (Prop, _)| (test.constant() == Some(true)).then_some(item);
        let items: Option<_> = self.guarded(all)?.into_iter().map(certain).collect();
        items.map_or_else(|| self.refuse("a list of unknown length"), Ok)
    }

    fn ordered(&self, all: &Value) -> Result<()> {
        match all {
            Value::Union(_) => self.refuse("a count or an order of a set's elements"),
            Value::Choice(_, cases) => cases.iter().try_for_each(|case| self.ordered(case)),
            _ => Ok(()),
        }
    }

    pub(super) fn for_loop(
        &mut self,
        target: &'a Target,
        iterable: Value<'a>,
        body: &'a [Statement],
        frame: &mut Frame<'a>,
    ) -> Result<Run<'a>> {
        let is_short = written_out(&iterable).is_some();
        let is_fixed = is_short || matches!(iterable, Value::Items(..) | Value::Iterator(_));
        if is_fixed && (self.unrolls || !is_short) {
            return self.unrolled(target, iterable, body, frame);
        } else if self.unrolls {
            self.ordered(&iterable)?;
        }
        let around = without(target, body, frame);
        match self.any_round(target, iterable.clone(), body, &around) {
            Ok(run) => {
                *frame = around;
                Ok(run)
            }
            Err(refusal) => self.unrolled(target, iterable, body, frame).map_err(|_| refusal),
        }
    }

    fn unrolled(
        &mut self,
        target: &'a Target,
        iterable: Value<'a>,
        body: &'a [Statement],
        frame: &mut Frame<'a>,
    ) -> Result<Run<'a>> {
        let (mut whole, set) = (Run::default(), assigned(body));
        let mut is_cut_short = false;
        for item in self.items(iterable)? {
            let copied = frame.copied.clone();
            self.assign(target, item, frame)?;
            let round = self.block(body, frame)?;
            if round.continues.constant() != Some(false) {
                set.iter().for_each(|&local| frame.locals[local] = None);
            }
            // The round's closures are gone, unless a variable still holds one.
            if !set.iter().any(|&local| matches!(frame.locals[local], Some(Value::Function(_)))) {
                frame.copied = copied;
            }
            is_cut_short |= round.breaks.constant() != Some(false);
            whole = whole.then(Run { continues: false.into(), ..round });
        }
        if is_cut_short {
            // The variables are as some round left them, and it is not known which.
            *frame = without(target, body, frame);
        }
        Ok(Run { breaks: false.into(), ..whole })
    }

    fn any_round(
        &mut self,
        target: &'a Target,
        iterable: Value<'a>,
        body: &'a [Statement],
        frame: &Frame<'a>,
    ) -> Result<Run<'a>> {
        let name = match (target, frame.function) {
            (Target::Variable(Variable::Local(local)), Some(function)) => &function.locals[*local],
            _ => "k",
        };
        let round = |this: &mut Self, element| {
            let mut frame = frame.clone();
            this.assign(target, element, &mut frame)?;
            this.block(body, &mut frame)
        };
        let is_short = written_out(&iterable).is_some();
        let Value::Range(start, end, stride) = iterable else {
            let yields = self.elements(iterable, name)?.bind(&mut |element| match round(
                self, element,
            )? {
                run if run.has_returned().or(run.breaks.clone()).constant() == Some(false) => {
                    Ok(run.yields)
                }
                _ => self.refuse("a `break` or a `return` in a loop that is not over a range"),
            })?;
            return Ok(yields.into());
        };
        let (counter, outer) = (self.counter(name), self.short_loops.len());
        self.short_loops.extend(is_short.then(|| counter.clone()));
        let run = round(self, Value::Int(Term::Variable(counter.clone())));
        self.short_loops.truncate(outer);
        let (low, high, is_met) = span(&counter, (start, end, stride));
        let mut run = run?.when(&is_met);
        let leaves = run.has_returned().or(run.breaks.clone());
        if leaves.constant() != Some(false) {
            if high.constant().is_some_and(|high| high > LONGEST_LEFT_EARLY) {
                return self.refuse("a very long loop that is left early");
            }
            let (earlier, now) = (self.counter("earlier"), Term::Variable(counter.clone()));
            let is_earlier = match stride > 0 {
                true => bounds(&earlier, &low, &now),
                false => bounds(&earlier, &now.with(Add, 1), &high),
            };
            let left = leaves.substituted(&[(counter.clone(), Term::Variable(earlier.clone()))]);
            run = run.when(&left.negated().given(is_earlier).for_all(&[earlier]));
        }
        let mut returns = Vec::new();
        for (test, value) in run.returns {
            let is_same_in_all_rounds = match &value {
                Value::Int(term) => !term.mentions(&counter),
                Value::Bool(prop) => !prop.mentions(&counter),
                other => matches!(other, Value::None | Value::Text(_) | Value::Unreached),
            };
            if !is_same_in_all_rounds {
                return self.refuse("a value that is carried out of a loop");
            }
            let round = Yields::Yield(test).over(counter.clone(), low.clone(), high.clone());
            returns.push((round.some(&Prop::clone), value));
        }
        Ok(Run { returns, ..run.yields.over(counter, low, high).into() })
    }
}
