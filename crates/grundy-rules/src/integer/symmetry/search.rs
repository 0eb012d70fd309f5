//! Tries rearrangements of the coordinates: first exchanges of two, and then all others that the
//! shape of the moves allows.

use super::reading::{Action, Effect, Effects, effects};
use super::terms::{Node, Term, Terms};
use super::{Permutation, Symmetry, arranged};
use crate::integer::IntegerRules;

/// For the whole search. It takes a few hundredths of a second.
const FUEL: usize = 1_000_000;
/// Each is tried on every position.
const MOST_PERMUTATIONS: usize = 128;

struct Search<'a> {
    rules: &'a IntegerRules,
    terms: Terms,
    position: Vec<Term>,
    effects: Effects,
    /// For two coordinates, how many yields change both. A symmetry keeps these counts.
    together: Vec<Vec<usize>>,
    /// For each coordinate, the first that it can be exchanged with, perhaps itself.
    leaders: Vec<usize>,
    generators: Vec<Permutation>,
    /// All that the generators give.
    permutations: Vec<Permutation>,
}

/// `None` if none is found.
pub fn symmetry(rules: &IntegerRules) -> Option<Symmetry> {
    let (arity, mut terms) = (rules.arity, Terms::new(FUEL));
    let position: Vec<_> = (0..arity).map(|axis| terms.of(Node::Coordinate(axis))).collect();
    let effects = effects(rules, &position, &mut terms)?;
    let mut together = vec![vec![0; arity]; arity];
    for effect in effects.keys() {
        let Action::Yield(parts) = &effect.action else { continue };
        for part in parts {
            let changed: Vec<_> = (0..arity).filter(|&axis| part[axis] != position[axis]).collect();
            terms.conditions.burn(changed.len().pow(2))?;
            changed.iter().for_each(|&a| changed.iter().for_each(|&b| together[a][b] += 1));
        }
    }
    let identity: Permutation = (0..arity).collect();
    let (leaders, generators, permutations) = (identity.clone(), Vec::new(), vec![identity]);
    let mut search =
        Search { rules, terms, position, effects, together, leaders, generators, permutations };
    search.find_exchanges();
    search.find_permutations();
    let Search { leaders, permutations, .. } = search;
    let class = |leader| (0..arity).filter(|&axis| leaders[axis] == leader).collect::<Vec<_>>();
    let classes: Vec<_> = (0..arity).map(class).filter(|class| class.len() > 1).collect();
    (!classes.is_empty() || permutations.len() > 1).then(|| Symmetry {
        classes,
        permutations,
        axes: (0..arity).collect(),
    })
}

impl Search<'_> {
    fn find_exchanges(&mut self) {
        let arity = self.rules.arity;
        for axis in 0..arity {
            for leader in 0..axis {
                let mut exchange: Permutation = (0..arity).collect();
                exchange.swap(leader, axis);
                if self.leaders[leader] == leader && self.is_symmetry(&exchange) == Some(true) {
                    self.leaders[axis] = leader;
                    break;
                }
            }
        }
    }

    /// If the fuel runs out, what has been found stands.
    fn find_permutations(&mut self) -> Option<()> {
        // Where the counts tell nothing, the fuel would not last until these two.
        let arity = self.rules.arity;
        self.consider((1..arity).chain([0]).collect())?;
        self.consider((0..arity).rev().collect())?;
        self.extend(&mut Vec::new())
    }

    fn extend(&mut self, start: &mut Permutation) -> Option<()> {
        if start.len() == self.rules.arity {
            return self.consider(start.clone());
        }
        for next in 0..self.rules.arity {
            self.terms.conditions.burn(1 + start.len() / 4)?;
            start.push(next);
            if self.keeps_counts(start) && self.keeps_order(start) {
                self.extend(start)?;
            }
            start.pop();
        }
        Some(())
    }

    /// Whether the last of a permutation's first entries suits the others.
    fn keeps_counts(&self, start: &[usize]) -> bool {
        let last = start.len() - 1;
        (0..=last).all(|axis| self.together[axis][last] == self.together[start[axis]][start[last]])
    }

    /// Likewise whether it is new, and takes each class to a class in the same order. Exchanges give
    /// the other orders.
    fn keeps_order(&self, start: &[usize]) -> bool {
        let (last, leaders) = (start.len() - 1, &self.leaders);
        let rank = |of: usize| leaders[..of].iter().filter(|&&it| it == leaders[of]).count();
        !start[..last].contains(&start[last])
            && rank(last) == rank(start[last])
            && leaders[start[last]] == start[leaders[last]]
    }

    fn consider(&mut self, candidate: Permutation) -> Option<()> {
        if (1..=candidate.len()).all(|length| self.keeps_order(&candidate[..length]))
            && !self.permutations.contains(&candidate)
            && self.is_symmetry(&candidate)?
        {
            self.generators.push(candidate);
            self.permutations = self.closure()?;
        }
        Some(())
    }

    /// `None` if it is too large.
    fn closure(&self) -> Option<Vec<Permutation>> {
        let (mut all, mut done) = (self.permutations.clone(), 0);
        while done < all.len() {
            for generator in &self.generators {
                let product = arranged(&all[done], generator);
                if !all.contains(&product) {
                    all.push(product);
                }
            }
            (all.len() <= MOST_PERMUTATIONS).then_some(())?;
            done += 1;
        }
        Some(all)
    }

    /// Whether the rules do at the rearranged position what they do at the position itself, with
    /// each option rearranged in the same way, or with each as it is.
    fn is_symmetry(&mut self, permutation: &[usize]) -> Option<bool> {
        self.terms.conditions.burn(permutation.len())?;
        if !(1..=permutation.len()).all(|length| self.keeps_counts(&permutation[..length])) {
            return Some(false);
        }
        let position: Vec<_> = arranged(&self.position, permutation);
        let found = effects(self.rules, &position, &mut self.terms)?;
        let is_found = |(effect, condition): (&Effect, _)| {
            let mut effect = effect.clone();
            if let Action::Yield(parts) = &mut effect.action {
                parts.iter_mut().for_each(|part| *part = arranged(part, permutation));
                parts.sort();
            }
            found.get(&effect) == Some(condition)
        };
        let is_rearranged = found.len() == self.effects.len() && self.effects.iter().all(is_found);
        Some(is_rearranged || found == self.effects)
    }
}
