//! What is asked of a list as a whole: its length, totals, extremes and order.

use grundy_formula::{Binary, Expr};

use super::values::{Piece, Sequence, Value};
use super::{End, Reader, Result, refuse};
use crate::algebra::terms::{self, at_most, binary, equal, less, plus};
use crate::description::{Fold, FoldKind, ITEM, Order, Part};
use crate::refusal::inexact;

const MOST_SORTED: usize = 5;

/// A fold of the items plus 1, which leaves 0 to stand for no item.
pub(super) fn raised(kind: FoldKind) -> Fold {
    Fold { kind, term: plus(&Expr::Number(ITEM), 1) }
}

impl Reader<'_> {
    pub(super) fn fold(&mut self, fold: &Fold, items: &Sequence) -> Result<Expr> {
        let is_natural =
            !matches!(fold.kind, FoldKind::Sum | FoldKind::Xor) || fold.term == 1.into();
        let of_run = &mut |fold: Fold, run| {
            if terms::mentions(&fold.term, |index| index >= self.layout.inputs().end) {
                return inexact("a total, a count or a search that depends on another unknown");
            }
            Ok(self.state.fold_of(fold, run, is_natural))
        };
        Ok(fold.over((&items.parts()?, items.order), of_run)?)
    }

    pub(super) fn length(&mut self, items: &Sequence) -> Result<Expr> {
        let counted = |piece: &Piece| match piece {
            Piece::Run(_) => piece.clone(),
            _ => Piece::One(Value::Int(0.into())),
        };
        let pieces: Vec<_> = items.pieces.iter().map(counted).collect();
        self.fold(&Fold::length(), &items.with(&pieces))
    }

    /// A fold that needs the items to be natural numbers.
    pub(super) fn raised_fold(&mut self, kind: FoldKind, items: &Sequence) -> Result<Expr> {
        for part in items.parts()? {
            let is_negative = match part {
                Part::Item(item) => less(&item, &0.into()),
                Part::Run(view) => terms::both(&view.keep, &less(&view.value, &0.into())),
            };
            if !self.entails(&terms::not(&is_negative))? {
                return refuse("an extreme or an end of a list that may hold negative numbers");
            }
        }
        self.fold(&raised(kind), items)
    }

    /// The largest, smallest, first or last item, unless the list is empty.
    pub(super) fn extreme(&mut self, kind: FoldKind, items: &Sequence) -> Result<Option<Expr>> {
        if !items.has_runs() && matches!(kind, FoldKind::Max | FoldKind::Min) {
            let operator = if kind == FoldKind::Max { Binary::Max } else { Binary::Min };
            let number = |part| if let Part::Item(number) = part { Some(number) } else { None };
            let numbers = items.parts()?.into_iter().filter_map(number);
            return Ok(numbers.reduce(|a, b| binary(operator, &a, &b)));
        }
        let raised = self.raised_fold(kind, items)?;
        Ok(self.decide(&less(&0.into(), &raised))?.then(|| plus(&raised, -1)))
    }

    /// Whether a number is plainly the largest or the smallest item.
    pub(super) fn as_extreme(&mut self, number: &Expr, items: &Sequence) -> Option<FoldKind> {
        let is_number = |kind: &FoldKind| {
            self.fold(&raised(*kind), items).is_ok_and(|it| plus(&it, -1) == *number)
        };
        [FoldKind::Max, FoldKind::Min].into_iter().find(is_number)
    }

    /// Makes any one item a piece of its own. Gives its place, and the item.
    pub(super) fn any_item(&mut self, items: &mut Sequence) -> Result<(usize, Piece)> {
        self.expand(items)?;
        let place = self.choose(items.pieces.len())?;
        match items.pieces[place].clone() {
            Piece::Run(_) => Ok((place + 1, Piece::One(self.any_item_of(items, place)?))),
            piece => Ok((place, piece)),
        }
    }

    /// Cuts the run at a place into a run, any one item and a run.
    pub(super) fn any_item_of(&mut self, items: &mut Sequence, place: usize) -> Result<Value> {
        let Piece::Run(view) = &items.pieces[place] else { return Err(End::Impossible) };
        let [before, item] = self.cut(view.run, [true, true])?;
        let [keep, value] = view.at(&item, &before);
        self.assume(&keep)?;
        let mut own = items.with(&items.pieces[place..=place]);
        self.expand(&mut own)?;
        if own.pieces.len() != 3 {
            return Err(End::Impossible);
        }
        items.pieces.splice(place..=place, own.pieces);
        Ok(Value::Int(value))
    }

    /// The place of any item that equals a number, of which the list is known to have one.
    pub(super) fn pick(&mut self, items: &mut Sequence, number: &Expr) -> Result<usize> {
        let (place, Piece::One(value)) = self.any_item(items)? else { return Err(End::Impossible) };
        self.assume(&equal(&value.number()?, number))?;
        Ok(place)
    }

    pub(super) fn sorted(&mut self, mut items: Sequence, is_descending: bool) -> Result<Sequence> {
        if items.is_partial {
            return Ok(items);
        }
        let parts = items.parts()?;
        items.order = if is_descending { Order::Descending } else { Order::Ascending };
        if items.has_runs() {
            return Ok(items);
        }
        let mut sorted: Vec<Expr> = Vec::new();
        for part in parts {
            let Part::Item(number) = part else { continue };
            let mut place = 0;
            while place < sorted.len() && self.decide(&at_most(&sorted[place], &number))? {
                place += 1;
            }
            sorted.insert(place, number);
            if sorted.iter().filter(|it| terms::constant(it).is_none()).count() > MOST_SORTED {
                return refuse("a sort of more than five unknown numbers");
            }
        }
        if is_descending {
            sorted.reverse();
        }
        Ok(Sequence::of(sorted.into_iter().map(Value::Int)))
    }
}
