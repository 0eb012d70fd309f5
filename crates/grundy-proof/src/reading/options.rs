//! Turns what `moves` gives on a path into a move of the description.

use std::ops::Range;

use grundy_formula::Expr;

use super::paths::{Cut, Variable};
use super::values::{Piece, Sequence, Sort, Value};
use super::{End, Reader, Result, refuse};
use crate::algebra::{Case, is_possible, terms};
use crate::description::{Move, Order, Part, Slot, View};

const MOST_MOVES: usize = 200;
const OTHER_SHAPE: &str = "a move to something other than a position of the same kind";

impl Reader<'_> {
    pub(super) fn list_moves(&mut self) -> Result {
        let Value::Function(closure) = self.global_named("moves")? else {
            return refuse(OTHER_SHAPE);
        };
        if self.globals.program.functions[closure.function].is_generator && !closure.is_cached {
            let frame = self.enter(&closure, self.arguments(), Vec::new())?;
            let options =
                self.object(Sort::Iterator, Sequence { is_partial: true, ..Sequence::of([]) });
            (self.state.options, self.state.frames[frame].yields) = (Some(options), Some(options));
            return self.body(frame).map(drop);
        }
        match self.call(&Value::Function(closure), self.arguments(), Vec::new())? {
            Value::None => Ok(()),
            options => {
                let options = self.items(&options)?;
                self.give_options(&options)
            }
        }
    }

    /// An element counts only on the path that entered no loop but those that it came from. That
    /// path exists, since any other loop may have no round.
    pub(super) fn give_options(&mut self, options: &Sequence) -> Result {
        for piece in &options.pieces {
            match piece {
                Piece::Run(_) => return refuse(OTHER_SHAPE),
                Piece::One(value) if self.state.entered == 0 => self.give_option(value)?,
                Piece::Sample(value, depth) if self.state.entered == *depth => {
                    self.give_option(value)?
                }
                Piece::Sample(_, depth) if self.state.entered < *depth => {
                    return refuse(super::UNFOLLOWED);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn give_option(&mut self, option: &Value) -> Result {
        let count = self.arguments().len();
        let mut arguments = match count {
            1 => vec![option.clone()],
            _ => self.contents(option)?.fixed().map_or_else(|| refuse(OTHER_SHAPE), Ok)?,
        };
        if arguments.len() != count {
            return Err(End::Fault);
        }
        let mut items = match self.layout.list {
            Some(list) => match arguments.remove(list.place) {
                tuple @ Value::Tuple(_) => self.contents(&tuple)?,
                _ => return refuse(OTHER_SHAPE),
            },
            None => Sequence::of([]),
        };
        self.expand(&mut items)?;
        if items.order == Order::Unknown {
            return refuse("a move that leaves the items in an order that a proof cannot follow");
        }
        let numbers = arguments.iter().map(Value::number).collect::<Result<_>>()?;
        let new = self.finished(numbers, items.parts()?, items.order)?;
        if !self.moves.contains(&new) {
            self.moves.push(new);
            self.names.push(self.state.names.clone());
        }
        if self.moves.len() > MOST_MOVES { refuse("a choice among too many cases") } else { Ok(()) }
    }

    /// Lays a run out as slots, and notes which of them each run covers.
    fn lay_out(&self, run: usize, pattern: &mut Vec<Slot>, spans: &mut [Range<usize>]) {
        let (start, cuts) = (pattern.len(), &self.state.runs[run]);
        pattern.extend(cuts.is_empty().then_some(Slot::Run));
        for cut in cuts {
            match *cut {
                Cut::Item(variable) => pattern.push(Slot::Item(variable)),
                Cut::Run(run) => self.lay_out(run, pattern, spans),
            }
        }
        spans[run] = start..pattern.len();
    }

    /// The conditions of the path, but for those that follow from the pattern and the earlier ones.
    fn guard(&self) -> Result<Vec<Expr>> {
        let mut known = Vec::new();
        for (variable, index) in self.state.variables.iter().zip(0..) {
            let least = match variable {
                Variable::Item => self.layout.list.map_or(0, |list| list.least_item),
                Variable::Counter(_) => 0,
                Variable::Fold(fold, _) if fold.term == 1.into() => 0,
                _ => continue,
            };
            known.push(terms::at_most(&least.into(), &Expr::Number(index)));
        }
        let first = known.len();
        for condition in self.state.guard_since(0).map(|it| self.resolved(it)) {
            let (fails, case) =
                (terms::not(&condition), Case::new(self.state.variables.len(), self.budget));
            if is_possible(case, &known.iter().chain([&fails]).collect::<Vec<_>>())? {
                known.push(condition);
            }
        }
        Ok(known.split_off(first))
    }

    pub(super) fn finished(
        &self,
        numbers: Vec<Expr>,
        list: Vec<Part>,
        order: Order,
    ) -> Result<Move> {
        let (mut pattern, mut spans) = (Vec::new(), vec![0..0; self.state.runs.len()]);
        if self.layout.list.is_some() {
            self.lay_out(0, &mut pattern, &mut spans);
        }
        let part = |part: &Part| match part {
            Part::Item(item) => Part::Item(self.resolved(item)),
            Part::Run(View { run, keep, value }) => Part::Run(View {
                run: spans[*run].start,
                keep: self.resolved(keep),
                value: self.resolved(value),
            }),
        };
        let mut new = Move {
            pattern,
            folds: Vec::new(),
            counters: Vec::new(),
            guard: self.guard()?,
            numbers: numbers.iter().map(|number| self.resolved(number)).collect(),
            list: list.iter().map(part).collect(),
            order,
            variables: self.state.variables.len(),
        };
        for (index, variable) in self.state.variables.iter().enumerate() {
            if let Variable::Counter(end) = variable {
                new.counters.push((index, self.resolved(end)));
            }
        }
        for (index, variable) in self.state.variables.iter().enumerate() {
            let is_in_part = |part: &Part| match part {
                Part::Item(item) => item.uses(index),
                Part::Run(view) => view.reads(|other| other == index),
            };
            let ends = new.counters.iter().map(|it| &it.1);
            if let Variable::Fold(fold, run) = variable
                && (new.guard.iter().chain(&new.numbers).chain(ends).any(|it| it.uses(index))
                    || new.list.iter().any(is_in_part))
            {
                new.folds.push((index, fold.clone(), spans[*run].clone()));
            }
        }
        Ok(new)
    }
}
