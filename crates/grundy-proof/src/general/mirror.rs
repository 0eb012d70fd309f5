//! A formula that counts places from the end is simpler for the reversed tuple, where it need not
//! know whether the length is odd.

use grundy_formula::Expr;

use super::setting::{Claim, Setting};
use crate::description::{Fold, FoldKind, Function, Move, Order, PARITY, Part, Rules, View};
use crate::refusal::Result;

fn mirrored_move(one: &Move) -> Option<Move> {
    let count = one.pattern.len();
    let part = |part: &Part| match part {
        Part::Run(view) if view.reads(|variable| variable == PARITY) => None,
        Part::Run(view) => Some(Part::Run(View { run: count - 1 - view.run, ..view.clone() })),
        item => Some(item.clone()),
    };
    let mut new = one.clone();
    new.pattern.reverse();
    new.list = one.list.iter().rev().map(part).collect::<Option<_>>()?;
    for (_, fold, slots) in &mut new.folds {
        (!fold.minds_order()).then_some(())?;
        *slots = count - slots.end..count - slots.start;
    }
    (one.order == Order::Kept).then_some(new)
}

/// The formula on the reversed tuple, if that is the same for odd and even lengths.
fn mirrored_formula(setting: &Setting) -> Result<Option<Function>> {
    let (claim, mut folds, mut values) = (setting.claim, Vec::new(), Vec::new());
    for is_odd in [false, true] {
        let mut own = Vec::new();
        for (_, fold) in &claim.formula.folds {
            let reversed = if is_odd { fold.clone() } else { fold.shifted() };
            own.push(match (fold.kind, setting.standard(&reversed)?) {
                (FoldKind::First | FoldKind::Last | FoldKind::Before, _) | (_, None) => {
                    return Ok(None);
                }
                _ if *fold == Fold::parity_of_length() => i64::from(is_odd).into(),
                (_, Some(fold)) => {
                    let place = folds.iter().position(|it| *it == fold).unwrap_or(folds.len());
                    folds.extend((place == folds.len()).then_some(fold));
                    Expr::Number(claim.wanted() + place)
                }
            });
        }
        values.push(claim.formula.at(&[], &own));
    }
    let folds = (claim.wanted()..).zip(folds).filter(|it| values[0].uses(it.0)).collect();
    Ok((values[0] == values[1]).then(|| Function { value: values.remove(0), folds }))
}

/// A simpler claim that says the same of reversed tuples, if there is one.
pub(super) fn mirrored(setting: &Setting) -> Result<Option<Claim>> {
    let (claim, rules) = (setting.claim, &*setting.claim.rules);
    let all = |moves: &[Move]| moves.iter().map(mirrored_move).collect::<Option<Vec<_>>>();
    if claim.order == Order::Kept
        && claim.formula.folds.iter().any(|it| it.1 == Fold::parity_of_length())
        && !rules.legal.folds.iter().chain(&rules.terminal.folds).any(|it| it.1.minds_order())
        && let Some((moves, faults)) = all(&rules.moves).zip(all(&rules.faults))
        && let Some(formula) = mirrored_formula(setting)?
    {
        let rules = Rules { moves, faults, ..rules.clone() }.into();
        return Ok(Some(Claim { rules, formula, ..claim.clone() }));
    }
    Ok(None)
}
