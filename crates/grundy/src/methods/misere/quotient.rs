//! Misère sums of heaps, by the quotient of all their games together.

use grundy_core::misere::{HeapGame, HeapQuotient};
use grundy_core::{Budget, Flow, Outcome, Stop};
use hashbrown::hash_map::Entry;

use super::Misere;
use super::heaps::{MOST_HEAPS, Numbered, each_component, heap_of, unless_faulty};
use crate::basis::Basis;
use crate::game::{Position, Step, saturated};
use crate::methods::analysis::Factor;
use crate::methods::{Analysis, Derivation, Product};

impl Misere {
    pub(super) fn by_quotient(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<Analysis>, Stop> {
        let Some(heaps) = position.components.iter().map(heap_of).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let mut games: Vec<_> = position.components.iter().map(|part| part.game.clone()).collect();
        games.sort_by(|a, b| a.name().cmp(b.name()));
        games.dedup();
        let (mut factors, mut largest) = (Vec::new(), vec![0; games.len()]);
        for (component, (_, heap)) in position.components.iter().zip(heaps) {
            let game = games.iter().position(|game| *game == component.game).unwrap_or_default();
            largest[game] = saturated(&heap).max(largest[game]);
            factors.push(Factor { game, heap, element: 0 });
        }
        let numbered = || games.iter().filter_map(Numbered::new);
        if numbered().zip(&largest).any(|(game, &heap)| game.reach().is_none() && heap > MOST_HEAPS)
        {
            return Ok(None);
        }
        let quotient = match self.quotients.entry(games.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(HeapQuotient::new(numbered(), budget)?),
        };
        if unless_faulty(quotient.cover(&largest, budget))?.is_none() {
            return Ok(None);
        }
        for Factor { game, heap, element } in &mut factors {
            *element = quotient.element(*game, heap).expect("the quotient covers these heaps");
        }
        let monoid = quotient.monoid();
        let total = monoid.total(factors.iter().map(|factor| factor.element));
        let product = Product {
            solved: quotient.period(0).is_none().then(|| quotient.elements(0).len()),
            games,
            order: monoid.order(),
            words: factors.iter().map(|factor| monoid.word(factor.element)).collect(),
            total: monoid.word(total),
            factors,
        };
        let outcome = Outcome::win_if(!monoid.is_losing(total));
        let is_computed = |(game, &heap)| heap < quotient.elements(game).len() as u64;
        let basis = if largest.iter().enumerate().all(is_computed) {
            Basis::Computed
        } else {
            Basis::Proved
        };
        Ok(Some(Analysis::of(outcome, basis, Derivation::Quotient(product))))
    }

    /// Visits the winning moves of the position that was analysed last.
    pub fn quotient_steps(
        &self,
        Product { games, factors, .. }: &Product,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let quotient = &self.quotients[games];
        let monoid = quotient.monoid();
        let (mut before, mut after) = (monoid.total([]), vec![monoid.total([])]);
        for factor in factors.iter().skip(1).rev() {
            after.push(monoid.product(factor.element, after[after.len() - 1]));
        }
        each_component(factors.len(), visit, |index, visit| {
            budget.check()?;
            let Factor { game, ref heap, element } = factors[index];
            let rest = monoid.product(before, after[factors.len() - 1 - index]);
            before = monoid.product(before, element);
            let heaps = Numbered::new(&games[game]).expect("the factors are heaps");
            quotient.winning_moves(game, heap, rest, budget, &mut heaps.steps(index, visit))
        })
    }
}
