//! Misère sums of tame games, which play as misère Nim.
//!
//! A component is tame by a theorem about its game, or as a heap of a game that was computed to be
//! tame throughout. The others are taken together, and their genus is computed.

use grundy_core::misere::{Genus, Tame, TameHeaps};
use grundy_core::search::Unsolved;
use grundy_core::{Budget, Flow, Halt, Outcome, Stop, finished};

use super::heaps::{each_component, heap_of, unless_faulty};
use super::pieces::InPieces;
use super::{Misere, NormalPlay};
use crate::basis::Basis;
use crate::game::{Component, Position, Step};
use crate::methods::{Analysis, Derivation, TameSum};

impl TameSum {
    fn is_other(&self, index: usize) -> bool {
        self.known[index].is_none()
    }

    fn into_analysis(self) -> Analysis {
        let outcome = self.total().map_or(Outcome::Win, |total| total.outcome());
        Analysis::of(outcome, self.basis, Derivation::Tame(self))
    }
}

impl Misere {
    /// The genus of a position of a game that has no verdicts, unless play can cycle.
    pub fn genus(
        &mut self,
        position: &Position,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<Option<Genus>, Stop> {
        if let Some(total) = self.tame_sum(position, normal, budget)?.total() {
            return Ok(Some(total.into()));
        }
        if position.is_too_large_to_search(budget) {
            return Err(Stop::Memory);
        }
        unless_cyclic(self.genus.genus(
            &InPieces,
            &InPieces::of(&position.components, budget)?,
            budget,
        ))
    }

    pub(super) fn by_tame_heaps(
        &mut self,
        position: &Position,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<Option<Analysis>, Stop> {
        let is_heap = |part: &Component| heap_of(part).is_some() || part.is_misere_nim();
        if !position.components.iter().all(is_heap) {
            return Ok(None);
        }
        let sum = self.tame_sum(position, normal, budget)?;
        Ok(sum.others.is_some().then(|| sum.into_analysis()))
    }

    pub(super) fn by_genus(
        &mut self,
        position: &Position,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<Option<Analysis>, Stop> {
        if position.components.len() < 2 {
            return Ok(None);
        }
        budget.check()?;
        let mut sum = self.tame_sum(position, normal, budget)?;
        let others = others(position, &sum);
        if others.is_too_large_to_search(budget) {
            return Ok(None);
        }
        let pieces = InPieces::of(&others.components, budget)?;
        let Some(tame) = unless_cyclic(self.genus.tame(&InPieces, &pieces, budget))? else {
            return Ok(None);
        };
        (sum.others, sum.basis) = (tame, sum.basis.max(Basis::Computed));
        let is_decided = sum.others.is_some()
            || !finished(self.steps_in_others(position, &sum, budget, &mut |_, outcome| {
                if outcome == Some(Outcome::Loss) { Err(Halt::Enough) } else { Ok(()) }
            }))?;
        Ok(is_decided.then(|| sum.into_analysis()))
    }

    /// Visits the winning moves that leave a tame position, and gives the moves that leave a wild one.
    pub fn tame_steps(
        &mut self,
        position: &Position,
        sum: &TameSum,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Result<Vec<Step>, Halt> {
        let mut doubtful = Vec::new();
        self.steps_in_others(position, sum, budget, &mut |step, outcome| {
            match outcome {
                Some(Outcome::Loss) => visit(step)?,
                Some(_) => {}
                None => doubtful.push(step),
            }
            Ok(())
        })?;
        self.steps_in_known(position, sum, normal, budget, visit)?;
        Ok(doubtful)
    }

    /// The sum as far as theorems and tame heap games go. The others are left as if they were wild.
    fn tame_sum(
        &mut self,
        position: &Position,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<TameSum, Stop> {
        let (mut known, mut basis) = (Vec::new(), Basis::Theorem);
        for component in &position.components {
            let found = self.tame_component(component, normal, budget)?;
            basis = found.as_ref().map_or(basis, |(_, own)| basis.max(*own));
            known.push(found.map(|(tame, _)| tame));
        }
        let others = known.iter().all(Option::is_some).then(Tame::default);
        Ok(TameSum { known, others, basis })
    }

    fn tame_component(
        &mut self,
        component: &Component,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
    ) -> Result<Option<(Tame, Basis)>, Stop> {
        if component.is_misere_nim() {
            let known = normal.value(component, &budget.unrationed())?;
            return Ok(known.value.nimber().map(|it| (Tame::nim_heap(it.clone()), known.basis)));
        }
        let Some((game, heap)) = heap_of(component) else { return Ok(None) };
        let new = || TameHeaps::new(game, budget);
        let heaps = self.tame_heaps.entry(component.game.clone()).or_insert_with(new);
        let tame = unless_faulty(heaps.tame(&heap, budget))?.flatten();
        let basis = if heaps.rests_on_period(&heap) { Basis::Proved } else { Basis::Computed };
        Ok(tame.map(|tame| (tame, basis)))
    }

    fn steps_in_known(
        &self,
        position: &Position,
        sum: &TameSum,
        normal: &mut dyn NormalPlay,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let total = sum.total().ok_or(Halt::Enough)?;
        let firm =
            sum.known.iter().chain([&sum.others]).flatten().filter(|tame| tame.is_firm()).count();
        each_component(position.components.len(), visit, |index, visit| {
            let (Some(own), component) = (&sum.known[index], &position.components[index]) else {
                return Ok(());
            };
            let rest = Tame::new(total.value() ^ own.value(), firm > usize::from(own.is_firm()));
            match heap_of(component).filter(|_| !component.is_misere_nim()) {
                Some((game, heap)) => {
                    let visit = &mut game.steps(index, visit);
                    self.tame_heaps[&component.game].winning_moves(&heap, &rest, budget, visit)
                }
                None => normal.moves_to(component, &rest.misere_value(), budget, &mut |parts| {
                    visit(Step::new(index, parts.to_vec()))
                }),
            }
        })
    }

    /// Visits each move in the other components, with the outcome that it leaves if that is tame.
    fn steps_in_others(
        &mut self,
        position: &Position,
        sum: &TameSum,
        budget: &Budget,
        visit: &mut dyn FnMut(Step, Option<Outcome>) -> Flow,
    ) -> Flow {
        let places: Vec<_> = (0..sum.known.len()).filter(|&index| sum.is_other(index)).collect();
        let (others, rest) = (others(position, sum), sum.known_total());
        others.steps(budget, &mut |step| {
            budget.check()?;
            let pieces = InPieces::of(&others.after(&step).components, budget)?;
            let tame = unless_cyclic(self.genus.tame(&InPieces, &pieces, budget))?.flatten();
            visit(
                Step { index: places[step.index], ..step },
                tame.map(|tame| (&tame + &rest).outcome()),
            )
        })
    }
}

fn others(position: &Position, sum: &TameSum) -> Position {
    let (mut others, mut known) = (position.clone(), sum.known.iter());
    others.components.retain(|_| known.next().is_some_and(Option::is_none));
    others
}

fn unless_cyclic<T>(found: Result<T, Unsolved>) -> Result<Option<T>, Stop> {
    match found {
        Err(Unsolved::Stop(stop)) => Err(stop),
        found => Ok(found.ok()),
    }
}
