//! The whole proof of one claim.

use grundy_core::{Budget, Convention};
use grundy_formula::Expr;

use super::existence::{Promise, kept_at_length};
use super::frame::Frame;
use super::mirror::mirrored;
use super::setting::{Claim, Setting};
use super::sweep::kept_at_every_length;
use super::termination::{Measure, ranking};
use super::transitions::{Transition, check_positions};
use super::witnesses::Witness;
use crate::algebra::terms;
use crate::description::{FoldKind, Function, Move, PARITY, Part, Slot};
use crate::refusal::{Refusal, Result};

#[derive(Debug)]
pub(super) struct Proof {
    pub ranking: Vec<Measure>,
    /// If the game is the sum of its items: the claim about one item that was proved.
    pub one_item: Option<Claim>,
    /// If the proof was about reversed tuples: its claim.
    pub mirrored: Option<Claim>,
    /// For the claim about one item, or for a game without a tuple.
    pub witnesses: Vec<Witness>,
}

/// The claim that the formula's xor is the Grundy value, if that would do and each move changes
/// one of its terms and reads no other item. Then it is enough to prove it for one item: some term
/// has the top bit in which the xor exceeds a smaller value, and can be lowered to match.
fn about_one_item(setting: &Setting) -> Result<Option<Claim>> {
    let (claim, mut frame) = (setting.claim, Frame::whole(setting));
    let mut folds = Vec::new();
    for own in &claim.formula.folds {
        folds.extend((!setting.is_zero(&own.1)?).then(|| own.clone()));
    }
    let [(variable, fold)] = &folds[..] else { return Ok(None) };
    if fold.kind != FoldKind::Xor || fold.term.uses(PARITY) || claim.is_misere() {
        return Ok(None);
    }
    let is_local = |one: &Move| matches!(one.pattern[..], [Slot::Run, Slot::Item(_), Slot::Run]);
    let state = frame.state(frame.all());
    let is_free = frame.is_in_play(&state)?[1..].iter().all(|it| *it == 1.into());
    let is_changed = (0..claim.rules.layout.numbers).any(|at| claim.rules.changes(at));
    if !is_free || is_changed || !claim.rules.moves.iter().all(is_local) {
        return Ok(None);
    }
    for one in &claim.rules.moves {
        for (_, read, _) in &one.folds {
            if !setting.is_zero(read)? {
                return Ok(None);
            }
        }
        let mut runs = Vec::new();
        for part in &one.list {
            let Part::Run(view) = part else { continue };
            if setting.standard(&fold.through(view))? != setting.standard(fold)? {
                return Ok(None);
            }
            runs.push(view.run);
        }
        if runs != [0, 2] && runs != [2, 0] {
            return Ok(None);
        }
    }
    let (value, total) = (frame.value(&state)?, frame.fold(fold, &state)?);
    let total = if claim.outcome_under.is_some() { terms::truth(&total) } else { total };
    let formula = Function { value: Expr::Number(*variable), folds: folds.clone() };
    let about_one =
        Claim { formula, outcome_under: None, least_length: 0, when_empty: None, ..claim.clone() };
    Ok(frame.shows(&[], terms::equal(&value, &total))?.then_some(about_one))
}

fn prove_for_one_item(claim: &Claim, budget: &Budget) -> Result<Vec<Witness>> {
    let setting = Setting::new(claim, budget);
    for one in &claim.rules.moves {
        Transition::alone(&setting, one)?.check_change()?;
    }
    kept_at_length(&setting, Promise::Value, 1)
}

pub(super) fn prove(claim: &Claim, budget: &Budget) -> Result<Proof> {
    let setting = &Setting::new(claim, budget);
    let Some(mirrored) = mirrored(setting)? else { return prove_as_it_is(setting) };
    let mut ranking = prove_as_it_is(&Setting::new(&mirrored, budget))?.ranking;
    for measure in &mut ranking {
        if let Measure::Dictionary { from_end } = measure {
            *from_end = !*from_end;
        }
    }
    Ok(Proof { ranking, one_item: None, mirrored: Some(mirrored), witnesses: Vec::new() })
}

fn prove_as_it_is(setting: &Setting) -> Result<Proof> {
    let Setting { claim, budget, .. } = setting;
    check_positions(setting)?;
    let moves = claim.rules.moves.iter().map(|one| Transition::within_domain(setting, one));
    let mut moves = moves.collect::<Result<Vec<_>>>()?;
    if let Some(one_item) = about_one_item(setting)? {
        match prove_for_one_item(&one_item, budget) {
            Ok(witnesses) => {
                return Ok(Proof {
                    ranking: ranking(claim, moves)?,
                    one_item: Some(one_item),
                    mirrored: None,
                    witnesses,
                });
            }
            // An xor may tell the winner without being the Grundy value.
            Err(Refusal::Weak(_)) if claim.outcome_under == Some(Convention::Normal) => {}
            Err(refusal) => return Err(refusal),
        }
    }
    moves.iter_mut().try_for_each(Transition::check_change)?;
    let kept = |promise| match claim.rules.layout.list {
        Some(_) => kept_at_every_length(setting, promise).map(|()| Vec::new()),
        None => kept_at_length(setting, promise, 0),
    };
    if claim.is_misere() {
        kept(Promise::AnyMove)?;
    }
    let witnesses = kept(Promise::Value)?;
    Ok(Proof { ranking: ranking(claim, moves)?, one_item: None, mirrored: None, witnesses })
}
