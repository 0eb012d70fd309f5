//! Proofs by cases on linear inequalities. They allow division by a parameter, which automata do not.
//!
//! Grundy does all the searching. It splits a statement into cases, names each move that must
//! exist, and leaves Lean's `omega` only short lists of inequalities that contradict each other.

mod forms;
mod meanings;
mod rules;
mod tableau;
mod witnesses;

use grundy_core::Budget;

use self::tableau::Tableau;
use crate::document::Proof;
use crate::induction::{self, Obligation, Plan};
use crate::statement::Statement;
use crate::syntax::{Prop, variables};
use crate::{NoForm, Result, Subject, fitted};

const MOST_STEPS: u64 = 100_000_000;

pub(crate) fn prove(statement: &Statement, subject: &Subject, budget: &Budget) -> Result<Proof> {
    let mut plan = Plan::direct(statement, subject)?;
    if let Some(bounds) = subject.theorem.general().and_then(|it| it.wider_bounds()) {
        let numbers = variables(&[&statement.position[..], &statement.parameters].concat());
        let bounds = bounds.iter().map(|bound| fitted::prop(bound, &numbers));
        let is_legal = statement.is_legal(&variables(&statement.position));
        plan.inside = Prop::all(bounds.collect::<Result<Vec<_>>>()?).and(is_legal);
    }
    let mut proof = close(&induction::obligations(statement, &plan), budget)?;
    let conclusion = induction::conclusion(statement, &plan);
    proof.needs.extend(conclusion.needs);
    proof.text += &conclusion.text;
    Ok(proof)
}

/// A theorem for each obligation. Terms that are not linear are taken as unknown numbers.
pub(crate) fn close(obligations: &[Obligation], budget: &Budget) -> Result<Proof> {
    let all = |budget: &Budget| {
        let theorem = |it: &Obligation| Tableau::new(it.name, budget).theorem(&it.claim);
        obligations.iter().map(theorem).collect::<std::result::Result<Option<String>, _>>()
    };
    let text = budget.ration(MOST_STEPS, all)?.flatten();
    let text = text.ok_or(NoForm("no short proof by linear cases was found".to_owned()))?;
    Ok(Proof { needs: vec!["Linear"], text, is_native: false })
}
