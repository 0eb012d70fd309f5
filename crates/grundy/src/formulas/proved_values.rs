//! Finds and proves a formula, so that `solve` can answer where search cannot.

use grundy_core::Stop;
use grundy_formula::{Depth, Expr, python_expression};
use grundy_rules::integer::Shape;

use super::domain::{Domain, amounts_from_1};
use super::games::fixed_arguments;
use super::proofs::{Proof, Proofs};
use super::search::Found;
use super::study::Study;
use crate::game::{Component, Position};
use crate::methods::{ProvedFormula, ProvedValues};
use crate::solver::Solver;
use crate::target::Target;

impl Solver {
    /// Looks for a theorem on the game's usual domain, and then on all positions of this shape.
    pub(crate) fn theorem_covering(
        &mut self,
        Component { game, state }: &Component,
        target: Target,
    ) -> Result<Option<ProvedFormula>, Stop> {
        let Some((shape, point)) = Shape::of_any_size(&state.get()) else { return Ok(None) };
        let flat = (shape == Shape::flat(point.len())).then(|| vec![(0, None); point.len()]);
        let domain = |ranges| Domain::new(game.clone(), ranges).ok();
        let mut domains: Vec<_> = [Vec::new()].into_iter().chain(flat).filter_map(domain).collect();
        domains.dedup_by(|one, other| one.ranges == other.ranges);
        let (convention, count) = (self.convention_of(game), domains.len() as u64);
        let mut has_fixed = false;
        if shape == Shape::flat(point.len()) {
            let is_fixed =
                fixed_arguments(&Position::of(game, vec![state.clone()]), &point, self.budget())?;
            has_fixed = is_fixed.contains(&true);
            domains.extend(domain(amounts_from_1(&is_fixed)).filter(|_| has_fixed));
        }
        for (domain, tried) in domains.into_iter().zip(0..) {
            let share = count.saturating_sub(tried).max(1);
            let steps = self.budget().steps_left().map_or(u64::MAX, |left| left / share);
            let found = self
                .rationed(steps, |solver| solver.theorem_on(domain, target, (&shape, has_fixed)))?;
            if let Some(formula) = found.flatten().filter(|it| it.covers(state, convention)) {
                return Ok(Some(formula));
            }
        }
        Ok(None)
    }

    fn theorem_on(
        &mut self,
        domain: Domain,
        target: Target,
        (shape, has_fixed_argument): (&Shape, bool),
    ) -> Result<Option<ProvedFormula>, Stop> {
        let (mut proofs, mut found) = (Proofs::new(&domain, self), Found::default());
        if !proofs.are_possible(has_fixed_argument, self.budget()) {
            self.budget().check()?;
            // The obstacle may be a draw.
            let Some(tied) = domain.with_ties() else { return Ok(None) };
            return self.theorem_on(tied, Target::Outcome, (shape, has_fixed_argument));
        }
        let target = domain.provable_target(target);
        let mut study = Study::new(domain, target);
        // Whatever ended the search, what it has proved stands.
        let ended = self.search_for_formula(&mut study, &mut proofs, Depth::Quick, &mut found);
        let shape =
            if study.domain.ranges.is_empty() { proofs.shape } else { Shape::flat(shape.arity()) };
        let proved = found.best().0.and_then(|best| {
            let Proof::Proved(statement) = best.proof else { return None };
            let values = match statement.theorem.general() {
                Some(general) => ProvedValues::General(general.clone()),
                None if let Some(leads) = statement.theorem.leads() => {
                    ProvedValues::Leads(shape, leads.clone())
                }
                None => ProvedValues::Fixed(shape, statement.theorem.solved()?.clone()),
            };
            Some((values, best.formula, statement))
        });
        let Some((values, formula, statement)) = proved else {
            // The rules may fail on positions of this domain that play cannot reach.
            return match ended {
                Err(stop @ (Stop::Time | Stop::Interrupted)) => Err(stop),
                _ => Ok(None),
            };
        };
        let subject = study.lead_in();
        let formula = match &formula {
            Expr::Automaton(..) => "what an automaton gives, which `guess` prints".to_owned(),
            formula => python_expression(formula, &study.signature),
        };
        Ok(Some(ProvedFormula { values, reason: format!("{subject} {formula}.\n{statement}") }))
    }
}
