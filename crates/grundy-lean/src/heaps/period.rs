//! A period, by the theorem in `Periods.lean` and a table that Lean checks.

use grundy_core::Budget;
use grundy_proof::Periodic;

use super::shifts::Sizes;
use super::{Ending, lowest, masks};
use crate::document::Proof;
use crate::induction::Obligation;
use crate::splits::{Splits, both_ways};
use crate::statement::{Answer, Statement};
use crate::syntax::Relation::{AtMost, Equal, Less};
use crate::syntax::{Prop, Term};
use crate::traversal::{Node, Syntax};
use crate::{Result, no_form};

/// The kernel keeps all that it computes until a theorem is done, so the table is cut into several.
const WORK_PER_THEOREM: u64 = 8000;
const MOST_WORK_IN_THE_KERNEL: u64 = 130_000;
/// Compiled code is some 300 times as fast.
const MOST_WORK: u64 = 30_000_000;
const MOST_HEAPS: i64 = 40_000;
/// For a heap's value and its bits in the planes.
const WORK_PER_HEAP: u64 = 5;
const TOO_LONG: &str = "its period needs a table that would take Lean too long";

/// The largest number that the rules mention, which is usually the most that a move takes.
fn largest_constant(splits: &Splits) -> i64 {
    let whole = splits.lower().claim;
    let constant = |node| match node {
        Node::Term(term) => term.constant().map(i64::saturating_abs),
        Node::Prop(_) => None,
    };
    whole.node().all().filter_map(constant).max().unwrap_or(0)
}

/// A proof of `Sums.Between`, by computation.
fn between(low: i64, high: i64, work_per_heap: u64, is_native: bool) -> String {
    let (tactic, rows) = match is_native {
        true => ("native_decide", usize::MAX),
        false => ("decide +kernel", (WORK_PER_THEOREM / work_per_heap).max(1) as usize),
    };
    let test = format!("(.byTest (by {tactic}))");
    let cuts = (low..high).step_by(rows).skip(1);
    cuts.fold(test.clone(), |earlier, cut| {
        format!("(.append (middle := {cut}) {earlier}\n    {test})")
    })
}

/// The work to evaluate a formula, which is mostly to walk along its tables.
fn work_of(formula: Node) -> u64 {
    let own =
        |node| if let Node::Term(Term::Table(table, _)) = node { table.len() as u64 } else { 3 };
    1 + formula.all().map(own).sum::<u64>() / 50
}

/// Whether a test is plainly false of all `late` heaps.
fn is_early(test: &Prop, late: &Splits) -> bool {
    let Prop::Compare(relation, pair) = test else { return false };
    let Some(bound) = pair[1].constant().filter(|_| pair[0] == late.variable()) else {
        return false;
    };
    match relation {
        Equal | AtMost => bound < late.least,
        Less => bound <= late.least,
        _ => false,
    }
}

/// What must be shown for the formula to repeat on `late` heaps, and the proof `steady₀` that it does.
/// A long list of early exceptions would be too many cases, so it is set aside first.
fn repetition(formula: &Answer, late: &Splits, sizes: Sizes) -> (Obligation, String) {
    let (Splits { heap, least, .. }, period) = (late, sizes.period);
    let next = [(heap.clone(), sizes.later(&late.variable()))];
    let (step, text) = match formula {
        Answer::Wins(wins) => (
            both_ways(wins.substituted(&next), wins.clone()),
            "def steady₀ := Formula₀.repeats\n\n".to_owned(),
        ),
        Answer::Value(value) => {
            let (whole, mut exceptions) = (value.inlined(), 0);
            let mut usual = &whole;
            while let Term::If(test, cases) = usual
                && is_early(test, late)
            {
                (usual, exceptions) = (&cases[1], exceptions + 1);
            }
            let text = format!(
                "theorem usual₀ ({heap} : Int) (late₀ : {least} ≤ {heap}) : formula {heap} = {usual} := by
  unfold formula
  iterate {exceptions} refine Eq.trans (if_neg (by omega)) ?_
  all_goals rfl

theorem steady₀ ({heap} : Int) (late₀ : {least} ≤ {heap}) : formula ({heap} + {period}) = formula {heap} :=
  (usual₀ _ (by omega)).trans ((Formula₀.repeats {heap} late₀).trans (usual₀ {heap} late₀).symm)

"
            );
            (Prop::compare(usual.substituted(&next), Equal, usual.clone()), text)
        }
    };
    (Obligation { name: "repeats", claim: late.for_all(step) }, text)
}

pub(super) fn prove(
    statement: &Statement,
    splits: &Splits,
    (Periodic { values, preperiod, .. }, low): (&Periodic, i64),
    budget: &Budget,
) -> Result<(Proof, Ending)> {
    let (start, period) = (*preperiod as i64, (values.len() - preperiod) as i64);
    let (heap, taken) = (&splits.heap, largest_constant(splits).min(MOST_HEAPS));
    let with_room = |room: i64| {
        // Some part of so large a heap is a period past the start.
        let sizes = Sizes {
            start,
            period,
            bound: splits.widest().max(1) as i64 * (start + period + 1) + room,
        };
        if sizes.bound + period > MOST_HEAPS {
            return no_form(TOO_LONG);
        }
        Ok((sizes, sizes.recurs(splits, budget)?))
    };
    let (sizes, mut proof) = with_room(taken + 2).or_else(|_| with_room(8 * taken + 64))?;
    let (count, settled) = (sizes.bound + period, start.max(low));

    let (lemma, formula_work) = match &statement.formula {
        Answer::Value(it) => ("values_agree (formula := formula)", work_of(it.inlined().node())),
        Answer::Wins(it) => ("outcomes_agree (wins := Formula)", work_of(it.inlined().node())),
    };
    let late = Splits { least: settled, ..splits.clone() };
    let (repeats, steady) = repetition(&statement.formula, &late, sizes);
    proof.close("Formula₀", vec![lowest(statement, low), repeats], budget)?;
    proof.text += &steady;

    let mask_work = masks::work(&splits.parts, count / 2).saturating_add(WORK_PER_HEAP);
    let work =
        mask_work.saturating_mul(count as u64).saturating_add(formula_work * values.len() as u64);
    if work > MOST_WORK {
        return no_form(TOO_LONG);
    }
    let is_native = work > MOST_WORK_IN_THE_KERNEL;
    proof.is_native |= is_native;
    let depth = values.iter().max().map_or(1, |largest| largest.max(&1).ilog2() + 1);
    let table =
        format!("{} {depth} {start} {period}", masks::packed(values.iter().copied(), depth));
    proof.text += &format!(
        "def table₀ : Int → Nat := Sums.periodic {table}

theorem repeats₀ : ∀ heap, {start} ≤ heap → table₀ (heap + {period}) = table₀ heap :=
  Sums.periodic_repeats _ {depth} {start} {period}

"
    );
    let mask = masks::mask(&splits.parts);
    if mask.contains("planes₀") {
        let all = values[..*preperiod].iter().chain(values[*preperiod..].iter().cycle());
        proof.text += &format!(
            "def planes₀ : Sums.Planes table₀ := ⟨{},\n  {}⟩\n\n",
            masks::planes(&Vec::from_iter(all.copied().take(count as usize)), depth),
            between(0, count, WORK_PER_HEAP, is_native),
        );
    }
    proof.text += &format!(
        "def masks₀ ({heap} : Int) : Sums.Mask table₀ (Splits₀ {heap}) :=
  {mask}

theorem solves₁ : Sums.Solves Splits₀ 0 {widest} table₀ :=
  recurs₀.solves masks₀ repeats₀ {mex} (by decide)

def agrees₀ := Sums.{lemma} (least := {low}) (bound := {settled})
  (by decide) repeats₀ {first} steady₀

",
        widest = splits.widest(),
        mex = between(0, count, mask_work, is_native),
        first = between(low, settled + period, formula_work + WORK_PER_HEAP, is_native),
    );
    let lowest = format!("(Formula₀.lowest {heap} domain₀)");
    let ending = Ending {
        solves: "solves₁".to_owned(),
        inside: format!("(Int.le_trans (by decide) {lowest})"),
        same: "rfl".to_owned(),
        agrees: format!("(agrees₀ {heap} {lowest})"),
    };
    Ok((proof, ending))
}
