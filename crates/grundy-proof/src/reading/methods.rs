//! The methods of lists, tuples, sets and integers.

use grundy_formula::{Expr, Function};

use super::calls::Keywords;
use super::folding::raised;
use super::indexing::reversed;
use super::maps::Items;
use super::values::{Piece, Sequence, Sort, Value, Watch};
use super::{End, Reader, Result, refuse};
use crate::algebra::terms::{self, equal, less};
use crate::description::{Fold, FoldKind, ITEM, Order};

const UNKNOWN: &str = "a method that a proof cannot follow";

impl Reader<'_> {
    pub(super) fn list_to_change(&mut self, list: &Value) -> Result<(usize, Sequence)> {
        match (list, self.contents(list)?) {
            (Value::Object(object), items) => Ok((*object, items)),
            _ => Err(End::Fault),
        }
    }

    pub(super) fn method(
        &mut self,
        owner: &Value,
        name: &str,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Result<Value> {
        let sort =
            if let Value::Object(it) = owner { Some(self.state.objects[*it].sort) } else { None };
        match (owner, name, arguments, sort) {
            _ if name != "sort" && !keywords.is_empty() => return refuse(UNKNOWN),
            (Value::Int(number), "bit_length" | "bit_count", [], _) => {
                let function =
                    if name == "bit_count" { Function::Popcount } else { Function::BitLength };
                return Ok(Value::Int(Expr::Call(function, vec![number.clone()])));
            }
            (Value::Object(object), "append", [value], Some(Sort::List))
            | (Value::Object(object), "add", [value], Some(Sort::Set)) => {
                self.add(*object, Sequence::of([self.storable(value.clone())?]))?
            }
            (Value::Object(object), "extend", [iterable], Some(Sort::List))
            | (Value::Object(object), "update", [iterable], Some(Sort::Set)) => {
                let source = self.source(iterable)?;
                if source.first_number.is_some() {
                    return refuse(UNKNOWN);
                }
                self.add(*object, source.sequence)?;
                self.check_watch(&source.watch)?;
            }
            (_, "copy", [], Some(Sort::List)) => {
                let items = self.contents(owner)?;
                return Ok(self.list(items));
            }
            (_, "count", [wanted], _) => {
                let items = self.contents(owner)?;
                return self.count(&items, &wanted.number()?).map(Value::Int);
            }
            (_, "index", [wanted], _) => {
                let items = self.contents(owner)?;
                return self.index(items, &wanted.number()?).map(Value::Int);
            }
            (_, _, _, Some(Sort::List)) => {
                let (object, mut items) = self.list_to_change(owner)?;
                let result = self.change(&mut items, name, arguments, keywords)?;
                *self.changing(object)? = items;
                return Ok(result);
            }
            _ => return refuse(UNKNOWN),
        }
        Ok(Value::None)
    }

    fn change(
        &mut self,
        items: &mut Sequence,
        name: &str,
        arguments: &[Value],
        keywords: &Keywords,
    ) -> Result<Value> {
        match (name, arguments) {
            ("pop", []) => return self.take(items, &(-1).into()),
            ("pop", [index]) => return self.take(items, &index.number()?),
            ("reverse", []) => *items = reversed(items.clone()),
            ("sort", []) => {
                let is_descending = self.is_reversed(keywords)?;
                *items = self.sorted(items.clone(), is_descending)?;
            }
            ("insert", [index, value]) => {
                let index = Some(index.number()?);
                let mut front = self.slice(items.clone(), [None, index.clone(), None])?;
                front.extend(Sequence::of([self.storable(value.clone())?]));
                front.extend(self.slice(items.clone(), [index, None, None])?);
                *items = front;
            }
            ("remove", [wanted]) => self.remove(items, &wanted.number()?)?,
            _ => return refuse(UNKNOWN),
        }
        Ok(Value::None)
    }

    fn count(&mut self, items: &Sequence, wanted: &Expr) -> Result<Expr> {
        match self.as_extreme(wanted, items).filter(|_| items.has_runs()) {
            Some(FoldKind::Max) => self.raised_fold(FoldKind::CountOfMax, items),
            Some(_) => self.raised_fold(FoldKind::CountOfMin, items),
            None => self.fold(
                &Fold { kind: FoldKind::Sum, term: equal(&Expr::Number(ITEM), wanted) },
                items,
            ),
        }
    }

    fn index(&mut self, mut items: Sequence, wanted: &Expr) -> Result<Expr> {
        if let Some(kind) = self.as_extreme(wanted, &items).filter(|_| items.has_runs()) {
            let total = self.raised_fold(kind, &items)?;
            self.require(&less(&0.into(), &total))?;
            let place = self.pick(&mut items, wanted)?;
            let earlier = self.fold(&raised(kind), &items.with(&items.pieces[..place]))?;
            self.assume(&terms::not(&equal(&earlier, &total)))?;
            return Ok(self.offsets(&items)?.swap_remove(place));
        }
        let items = Items {
            sequence: items,
            first_number: Some(0.into()),
            gives_item: true,
            watch: Watch::default(),
        };
        let part = |pair: &Value, index: usize| match pair {
            Value::Tuple(pair) if let Piece::One(value) = &pair.pieces[index] => value.number(),
            _ => refuse(UNKNOWN),
        };
        let found =
            self.first(&items, &|this, pair| this.decide(&equal(&part(&pair, 1)?, wanted)))?;
        part(&found.ok_or(End::Fault)?, 0)
    }

    /// Of equal items, it matters only to the order which one goes.
    fn remove(&mut self, items: &mut Sequence, wanted: &Expr) -> Result {
        if items.order != Order::Kept
            && let Some(kind) = self.as_extreme(wanted, items).filter(|_| items.has_runs())
        {
            self.extreme(kind, items)?.ok_or(End::Fault)?;
            let place = self.pick(items, wanted)?;
            items.pieces.remove(place);
            return Ok(());
        }
        let mut expanded = items.clone();
        self.expand(&mut expanded)?;
        match expanded.pieces.iter().position(|it| *it == Piece::One(Value::Int(wanted.clone()))) {
            Some(place) if items.has_runs() => {
                expanded.pieces.remove(place);
                expanded.order =
                    if items.order == Order::Kept { Order::Unknown } else { items.order };
                *items = expanded;
            }
            _ => {
                let index = self.index(items.clone(), wanted)?;
                self.take(items, &index)?;
            }
        }
        Ok(())
    }
}
