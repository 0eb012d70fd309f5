//! Places in a list. To look at an item of a run, the run is cut there.

use grundy_formula::{Binary, Expr};

use super::paths::{Cut, Grounds, Variable};
use super::values::{Piece, Sequence, Value};
use super::{End, Reader, Result, refuse};
use crate::algebra::terms::{self, add, at_most, equal, less, plus, subtract};
use crate::description::{Fold, FoldKind, Order, PARITY, View};

const UNORDERED: &str = "an index into a list that was sorted, filtered or moved about";
/// Nearer to the end of a run than this, each item on the way gets a variable.
const MOST_UNROLLED: i64 = 3;

impl Order {
    /// After a change to one item.
    pub(super) fn disturbed(self) -> Self {
        if self == Self::Kept { self } else { Self::Unknown }
    }
}

impl Reader<'_> {
    pub(super) fn run_length(&mut self, run: usize) -> Expr {
        self.state.fold_of(Fold::length(), run, true)
    }

    /// Cuts a run at one item, with a run before it and a run after it as asked. Gives the number
    /// of items before it, and the item.
    pub(super) fn cut(&mut self, run: usize, [before, after]: [bool; 2]) -> Result<[Expr; 2]> {
        if !self.state.runs[run].is_empty() {
            return refuse("a search whose test reads other items of the list");
        }
        let mut side = |is_there: bool| {
            self.state.runs.extend(is_there.then(Vec::new));
            let run = is_there.then(|| self.state.runs.len() - 1);
            (run.map(Cut::Run), run.map_or(0.into(), |run| self.run_length(run)))
        };
        let ((left, place), (right, rest)) = (side(before), side(after));
        let variable = self.state.variables.len();
        let (item, whole) = (self.state.fresh(Variable::Item), self.run_length(run));

        self.state.runs[run] =
            [left, Some(Cut::Item(variable)), right].into_iter().flatten().collect();
        self.state.note(at_most(&self.layout.list.map_or(0, |it| it.least_item).into(), &item));
        self.state.note(equal(&whole, &plus(&add(&place, &rest), 1)));
        Ok([place, item])
    }

    /// The same list, with no run in it that has been cut.
    pub(super) fn expand(&mut self, items: &mut Sequence) -> Result {
        let mut index = 0;
        while let Some(piece) = items.pieces.get(index) {
            let view = match piece {
                Piece::Run(view) if !self.state.runs[view.run].is_empty() => view.clone(),
                _ => {
                    index += 1;
                    continue;
                }
            };
            if view.reads(|variable| variable == PARITY) {
                return refuse("a list that is made of alternate items");
            }
            let mut pieces = Vec::new();
            for cut in self.state.runs[view.run].clone() {
                match cut {
                    Cut::Run(run) => pieces.push(Piece::Run(View { run, ..view.clone() })),
                    Cut::Item(item) => {
                        let [keep, value] = view.at(&Expr::Number(item), &0.into());
                        pieces.extend(self.decide(&keep)?.then_some(Piece::One(Value::Int(value))));
                    }
                }
            }
            items.pieces.splice(index..=index, pieces);
        }
        Ok(())
    }

    /// A term without the counters that have become places, and the lengths of runs that were cut.
    pub(super) fn resolved(&self, term: &Expr) -> Expr {
        let variables = &self.state.variables;
        let length = |cut: &Cut| match *cut {
            Cut::Item(_) => 1.into(),
            Cut::Run(run) => {
                let wanted = Variable::Fold(Fold::length(), run);
                variables
                    .iter()
                    .position(|it| *it == wanted)
                    .map_or(terms::undefined(), Expr::Number)
            }
        };
        terms::substituted(term, &|index| match &variables[index] {
            Variable::Defined(definition) => Some(self.resolved(definition)),
            Variable::Fold(fold, run) if *fold == Fold::length() => {
                let total = self.state.runs[*run].iter().map(length).reduce(|a, b| add(&a, &b));
                Some(self.resolved(&total?))
            }
            _ => None,
        })
    }

    /// Where each piece starts, and where the last ends.
    pub(super) fn offsets(&mut self, items: &Sequence) -> Result<Vec<Expr>> {
        let mut offsets = vec![Expr::from(0)];
        for piece in &items.whole()?.pieces {
            let length = match piece {
                _ if items.order != Order::Kept => return refuse(UNORDERED),
                Piece::Run(view) if view.is_filtered() => return refuse(UNORDERED),
                Piece::Run(view) => self.run_length(view.run),
                _ => 1.into(),
            };
            offsets.push(add(&offsets[offsets.len() - 1], &length));
        }
        Ok(offsets)
    }

    /// Makes the item at an index, which is within the list, a piece of its own. Gives its place.
    fn locate(&mut self, items: &mut Sequence, index: &Expr) -> Result<usize> {
        loop {
            self.expand(items)?;
            let (offsets, index) = (self.offsets(items)?, self.resolved(index));
            let mut place = 0;
            while place + 1 < items.pieces.len()
                && !self.decide(&less(&index, &offsets[place + 1]))?
            {
                place += 1;
            }
            let run = match items.pieces.get(place).ok_or(End::Impossible)? {
                Piece::Run(_) if self.is_function => return refuse("an index into the tuple"),
                Piece::Run(view) => view.run,
                _ => return Ok(place),
            };
            let before = subtract(&index, &offsets[place]);
            let after = plus(&subtract(&offsets[place + 1], &index), -1);
            let is_few = |count: &Expr| terms::constant(count).is_some_and(|it| it < MOST_UNROLLED);
            if is_few(&before) {
                self.cut(run, [false, true])?;
            } else if is_few(&after) {
                self.cut(run, [true, false])?;
            } else {
                let [count, _] = self.cut(run, [true, true])?;
                self.identify(&before, &count);
            }
        }
    }

    /// Notes that a term is the length of a new run. If a counter is free to make it so, it goes.
    fn identify(&mut self, term: &Expr, length: &Expr) {
        let is_free = |index: &usize| {
            matches!(self.state.variables[*index], Variable::Counter(_)) && term.uses(*index)
        };
        let counter = (0..self.state.variables.len()).rfind(is_free);
        let grounds = match counter.and_then(|it| Some((it, terms::separated(term, it)?))) {
            Some((counter, (sign @ (1 | -1), rest))) => {
                let value = terms::times(&subtract(length, &rest), sign);
                self.state.variables[counter] = Variable::Defined(value);
                Grounds::Meaning
            }
            _ => Grounds::Guard,
        };
        self.state.facts.push((equal(term, length), grounds));
    }

    /// The piece that Python's index means.
    pub(super) fn place(&mut self, items: &mut Sequence, index: &Expr) -> Result<usize> {
        if let Some(kind) = end_of_sorted(items, index) {
            let extreme = self.extreme(kind, items)?.ok_or(End::Fault)?;
            return self.pick(items, &extreme);
        }
        let length = self.length(items)?;
        let index =
            if self.decide(&less(index, &0.into()))? { add(index, &length) } else { index.clone() };
        self.require(&at_most(&0.into(), &index))?;
        self.require(&less(&index, &length))?;
        self.locate(items, &index)
    }

    /// Removes the item at an index.
    pub(super) fn take(&mut self, items: &mut Sequence, index: &Expr) -> Result<Value> {
        let place = self.place(items, index)?;
        match items.pieces.remove(place) {
            Piece::One(value) => Ok(value),
            _ => refuse(UNORDERED),
        }
    }

    pub(super) fn item(&mut self, container: &Value, index: &Expr) -> Result<Value> {
        let mut items = self.contents(container)?;
        let known = |value: &Value| terms::constant(&value.number().ok()?);
        let table = items.fixed().and_then(|all| all.iter().map(known).collect::<Option<Vec<_>>>());
        let end = match terms::constant(index) {
            None if let Some(table) = table => {
                let length = Expr::from(table.len() as i64);
                let is_negative = self.decide(&less(index, &0.into()))?;
                let index = if is_negative { add(index, &length) } else { index.clone() };
                self.require(&at_most(&0.into(), &index))?;
                self.require(&less(&index, &length))?;
                return Ok(Value::Int(Expr::Table(table, index.into())));
            }
            Some(0) if self.is_function && items.has_runs() => Some(FoldKind::First),
            Some(-1) if self.is_function && items.has_runs() => Some(FoldKind::Last),
            _ => None,
        };
        match end_of_sorted(&items, index).or(end) {
            Some(kind) => Ok(Value::Int(self.extreme(kind, &items)?.ok_or(End::Fault)?)),
            None => self.take(&mut items, index),
        }
    }

    /// How many pieces come before a slice's bound.
    fn boundary(&mut self, items: &mut Sequence, bound: &Expr) -> Result<usize> {
        self.expand(items)?;
        let offsets = self.offsets(items)?;
        let length = &offsets[offsets.len() - 1];
        let bound =
            if self.decide(&less(bound, &0.into()))? { add(bound, length) } else { bound.clone() };
        let bound = self.resolved(&bound);
        if let Some(place) = offsets.iter().position(|it| equal(it, &bound) == 1.into()) {
            return Ok(place);
        }
        // The item before the bound may be the one that is sure to be there.
        let is_after = terms::constant(&bound).is_some_and(|it| it > 0)
            || (self.entails(&less(&0.into(), &bound))? && !self.entails(&less(&bound, length))?);
        let index = plus(&bound, -i64::from(is_after));
        if self.decide(&less(&index, &0.into()))? {
            Ok(0)
        } else if self.decide(&less(&index, length))? {
            Ok(self.locate(items, &index)? + usize::from(is_after))
        } else {
            Ok(items.pieces.len())
        }
    }

    pub(super) fn slice(
        &mut self,
        mut items: Sequence,
        bounds: [Option<Expr>; 3],
    ) -> Result<Sequence> {
        let known = bounds.each_ref().map(|bound| bound.as_ref().map(terms::constant));
        let is_sorted = end_of_sorted(&items, &0.into()).is_some();
        match known {
            [None, None, None] => return Ok(items),
            [None, None, Some(Some(-1))] => return Ok(reversed(items)),
            [start, None, Some(Some(stride @ (2 | -2)))] => {
                return self.alternate(items, start, stride);
            }
            [_, _, Some(_)] => return refuse("a slice with such a step"),
            [Some(Some(1)), None, _] | [None, Some(Some(-1)), _] if is_sorted => {
                let length = self.length(&items)?;
                if self.decide(&less(&0.into(), &length))? {
                    self.take(&mut items, &if known[0].is_some() { 0 } else { -1 }.into())?;
                }
                return Ok(items);
            }
            [None, Some(Some(1)), _] | [Some(Some(-1)), None, _]
                if is_sorted || self.is_function =>
            {
                let length = self.length(&items)?;
                let end = if known[0].is_some() { -1 } else { 0 }.into();
                let is_there = self.decide(&less(&0.into(), &length))?;
                let only = is_there.then(|| self.item(&Value::Tuple(items.into()), &end));
                return Ok(Sequence::of(only.transpose()?));
            }
            _ => {}
        }
        let mut places = [0, usize::MAX];
        // The second cut may move the first, and then nothing is left to cut.
        for side in [0, 1, 0] {
            if let Some(bound) = &bounds[side] {
                places[side] = self.boundary(&mut items, bound)?;
            }
        }
        let (count, end) = (items.pieces.len(), places[1]);
        if let Some(bound) = &bounds[1]
            && (self.boundary(&mut items, bound)?, items.pieces.len()) != (end, count)
        {
            return refuse("a slice with such bounds");
        }
        Ok(items.with(items.pieces.get(places[0]..end.min(count)).unwrap_or_default()))
    }

    /// Every other item, from one of the first two or back from one of the last two.
    fn alternate(
        &mut self,
        items: Sequence,
        start: Option<Option<i64>>,
        stride: i64,
    ) -> Result<Sequence> {
        let first = match (start, stride) {
            (None | Some(Some(0)), 2) => 0.into(),
            (Some(Some(1)), 2) => 1.into(),
            (None | Some(Some(-1)), -2) => plus(&self.length(&items)?, -1),
            (Some(Some(-2)), -2) => self.length(&items)?,
            _ => return refuse("a slice with such a step"),
        };
        let (offsets, mut pieces) = (self.offsets(&items)?, Vec::new());
        for (piece, offset) in items.pieces.iter().zip(&offsets) {
            let is_odd = terms::binary(Binary::Modulo, &add(offset, &first), &2.into());
            match (piece, self.decide(&is_odd)?) {
                (Piece::Run(view), is_odd) => {
                    let keep = if is_odd {
                        Expr::Number(PARITY)
                    } else {
                        terms::not(&Expr::Number(PARITY))
                    };
                    pieces.push(Piece::Run(View { keep, ..view.clone() }));
                }
                (_, is_odd) => pieces.extend((!is_odd).then(|| piece.clone())),
            }
        }
        Ok(if stride < 0 { reversed(items.with(&pieces)) } else { items.with(&pieces) })
    }
}

/// The extreme that an index means, if it is an end of a sorted list.
fn end_of_sorted(items: &Sequence, index: &Expr) -> Option<FoldKind> {
    match (items.order, terms::constant(index)?) {
        (Order::Ascending, 0) | (Order::Descending, -1) => Some(FoldKind::Min),
        (Order::Ascending, -1) | (Order::Descending, 0) => Some(FoldKind::Max),
        _ => None,
    }
}

pub(super) fn reversed(mut items: Sequence) -> Sequence {
    items.pieces.reverse();
    items.order = match items.order {
        Order::Kept if !items.has_runs() => Order::Kept,
        Order::Ascending => Order::Descending,
        Order::Descending => Order::Ascending,
        _ => Order::Unknown,
    };
    items
}
