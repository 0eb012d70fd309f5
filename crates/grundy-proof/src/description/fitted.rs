//! A fitted formula as a function of the inputs and of folds.

use std::cell::RefCell;

use grundy_formula::{Binary, Expr, Fold as Fitted, List, Step};

use super::{FIRST_INPUT, Fold, FoldKind, Function, ITEM, Layout, Order, PARITY};
use crate::algebra::terms::{self, binary, choose, not, plus};
use crate::refusal::{Result, inexact};

const NO_SUMMARY: &str =
    "a fold over something other than the items themselves, such as gaps or counts";

struct Conversion<'a> {
    layout: &'a Layout,
    /// What each of the formula's numbers is. The last is a fold's item.
    numbers: Vec<Expr>,
    folds: Vec<(usize, Fold)>,
}

impl Function {
    pub fn fitted(formula: &Expr, layout: &Layout) -> Result<Self> {
        let arguments = (FIRST_INPUT..FIRST_INPUT + layout.numbers).map(Expr::Number);
        let parameters = layout.parameters.iter().filter_map(|it| layout.parameter(&it.0));
        let numbers = arguments.chain(parameters).chain([Expr::Number(ITEM)]).collect();
        let conversion = RefCell::new(Conversion { layout, numbers, folds: Vec::new() });
        let refusal = RefCell::new(None);
        let value = terms::replaced(formula, &|part| match part {
            Expr::Number(index) => conversion.borrow().numbers.get(*index).cloned(),
            Expr::Binary(operator, pair)
                if let Some(count) = distinct_up_to_two(*operator, pair) =>
            {
                let mut pair = pair.clone();
                pair[count] = conversion.borrow_mut().distinct_up_to_two();
                Some(Expr::Binary(*operator, pair))
            }
            Expr::Fold(..) => {
                let converted = conversion.borrow_mut().fold(part);
                Some(
                    converted
                        .map_err(|why| refusal.replace(Some(why)))
                        .unwrap_or(terms::undefined()),
                )
            }
            _ => None,
        });
        if value.any(&|part| matches!(part, Expr::Recurse(_))) {
            return inexact("a recursion");
        }
        refusal.into_inner().map_or(Ok(Self { value, folds: conversion.into_inner().folds }), Err)
    }
}

/// The side of a comparison that counts distinct items, if it does not tell 2 of them from more.
fn distinct_up_to_two(operator: Binary, pair: &[Expr; 2]) -> Option<usize> {
    let count =
        Expr::Fold(Fitted::Sum, List::new(0, &[Step::Multiplicities]), Expr::from(1).into());
    let side = pair.iter().position(|it| *it == count).filter(|_| operator.is_comparison())?;
    let other = terms::constant(&pair[1 - side]).filter(|&other| other <= 2)?;
    let at =
        |count| if side == 0 { operator.apply(count, other) } else { operator.apply(other, count) };
    (at(2) == at(3)).then_some(side)
}

impl Conversion<'_> {
    /// How many distinct items there are, or 2 if there are more.
    fn distinct_up_to_two(&mut self) -> Expr {
        let [most, least] = [FoldKind::Max, FoldKind::Min]
            .map(|it| self.variable(it, plus(&Expr::Number(ITEM), 1)));
        choose(&terms::equal(&most, &least), &terms::truth(&most), &2.into())
    }

    fn variable(&mut self, kind: FoldKind, term: Expr) -> Expr {
        let fold = Fold { kind, term };
        let known = self.folds.iter().find(|it| it.1 == fold).map(|it| it.0);
        Expr::Number(known.unwrap_or_else(|| {
            self.folds.push((self.layout.inputs().end + self.folds.len(), fold));
            self.folds[self.folds.len() - 1].0
        }))
    }

    /// One less than a fold of terms that were raised by 1, or 0 for no terms.
    fn lowered(&mut self, kind: FoldKind, term: Expr) -> Expr {
        binary(Binary::Max, &plus(&self.variable(kind, term), -1), &0.into())
    }

    fn fold(&mut self, formula: &Expr) -> Result<Expr> {
        let (Expr::Fold(fold, List { argument: 0, steps }, term), Some(list)) =
            (formula, self.layout.list)
        else {
            return inexact(NO_SUMMARY);
        };
        // The number after the item is its place, of which a summary knows only the parity.
        if term.uses(self.numbers.len()) {
            return inexact("a term that reads an item's place");
        }
        let body = terms::substituted(term, &|index| self.numbers.get(index).cloned());
        let (item, odd) = (Expr::Number(ITEM), Expr::Number(PARITY));
        let raised = plus(&body, 1);
        // The proof checks that no term is negative, and this keeps it from being 0.
        let raised = choose(&terms::less(&body, &0.into()), &(-1).into(), &raised);
        let raised = if body == item { plus(&item, 1) } else { raised };
        let mut keeping = |keep: &Expr| {
            let kept = |term: &Expr| choose(keep, term, &0.into());
            Ok(match fold {
                Fitted::Gcd | Fitted::Mating | Fitted::PlaceOfMax | Fitted::PlaceOfMin => {
                    return inexact("a gcd, the place of an extreme, or a fold over pairs");
                }
                Fitted::All => not(&self.variable(FoldKind::Max, kept(&not(&body)))),
                Fitted::Xor => self.variable(FoldKind::Xor, kept(&body)),
                Fitted::Sum => self.variable(FoldKind::Sum, kept(&body)),
                Fitted::Any => self.variable(FoldKind::Max, kept(&terms::truth(&body))),
                Fitted::Max => self.lowered(FoldKind::Max, kept(&raised)),
                Fitted::Min => self.lowered(FoldKind::Min, kept(&raised)),
                Fitted::CountOfMax => self.variable(FoldKind::CountOfMax, kept(&raised)),
                Fitted::CountOfMin => self.variable(FoldKind::CountOfMin, kept(&raised)),
                Fitted::Leading => {
                    self.variable(FoldKind::Before, kept(&choose(&body, &1.into(), &2.into())))
                }
            })
        };
        Ok(match (&steps[..], fold) {
            ([], _) => keeping(&1.into())?,
            ([Step::Even], _) => keeping(&not(&odd))?,
            ([Step::Odd], _) => keeping(&odd)?,
            ([end @ (Step::First | Step::Last)], Fitted::Sum) if body == item => {
                let kind = match (list.order, *end == Step::First) {
                    (Order::Ascending, true) | (Order::Descending, false) => FoldKind::Min,
                    (Order::Ascending, false) | (Order::Descending, true) => FoldKind::Max,
                    (_, true) => FoldKind::First,
                    (_, false) => FoldKind::Last,
                };
                self.lowered(kind, raised)
            }
            ([rest @ (Step::AllButFirst | Step::AllButLast)], Fitted::Sum | Fitted::Xor)
                if body == item =>
            {
                let whole = keeping(&1.into())?;
                let end = if *rest == Step::AllButFirst { Step::First } else { Step::Last };
                let end =
                    self.fold(&Expr::Fold(Fitted::Sum, List::new(0, &[end]), term.clone()))?;
                binary(
                    if *fold == Fitted::Sum { Binary::Subtract } else { Binary::Xor },
                    &whole,
                    &end,
                )
            }
            ([step @ (Step::EvenFromEnd | Step::OddFromEnd)], _) if *fold != Fitted::Leading => {
                let (even, odd) = (keeping(&not(&odd))?, keeping(&odd)?);
                let is_odd = self.variable(FoldKind::Xor, 1.into());
                match step {
                    Step::EvenFromEnd => choose(&is_odd, &even, &odd),
                    _ => choose(&is_odd, &odd, &even),
                }
            }
            _ => return inexact(NO_SUMMARY),
        })
    }
}
