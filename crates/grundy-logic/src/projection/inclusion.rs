//! Whether a projection holds a set, decided without building the projection.
//!
//! More guesses can only help. So a set of them is followed only if none of its subsets has met the
//! same node of the members' automaton (De Wulf, Doyen, Henzinger and Raskin, "Antichains: a new
//! algorithm for checking universality of finite automata", 2006).

use std::collections::BTreeMap;

use grundy_core::Budget;
use hashbrown::HashMap;

use super::guesses::{Guesser, Guesses, Pruner, WORK_OF_A_STEP};
use crate::Result;
use crate::acceptor::{Acceptor, DEAD, START};
use crate::automaton::{MOST_CELLS, State, TOO_LARGE};

/// The sets of nodes that have been followed.
struct Followed {
    /// By the members' node and the state of the numerals.
    sets: HashMap<(u32, u128), Vec<Box<[u32]>>>,
    /// False between two questions.
    is_marked: Vec<bool>,
    work: u64,
}

impl Followed {
    fn has_subset_of(&mut self, node: u32, guesses: &Guesses) -> bool {
        let Some(sets) = self.sets.get(&(node, guesses.numerals)) else { return false };
        guesses.nodes.iter().for_each(|&it| self.is_marked[it as usize] = true);
        let found = sets.iter().position(|set| set.iter().all(|&it| self.is_marked[it as usize]));
        guesses.nodes.iter().for_each(|&it| self.is_marked[it as usize] = false);
        self.work += (guesses.nodes.len() + 2 * found.unwrap_or(sets.len())) as u64;
        found.is_some()
    }
}

/// `members` reads the layers that are not guessed, and accepts only numerals.
pub(crate) fn is_included(
    members: &Acceptor,
    mut guesser: Guesser,
    budget: &Budget,
) -> Result<bool> {
    let start = guesser.start(budget)?;
    if members.accepts(START) && !start.accepts {
        return Ok(false);
    }
    let is_marked = vec![false; guesser.acceptor.nodes().len()];
    let mut followed = Followed { sets: HashMap::new(), is_marked, work: 0 };
    let (mut pruner, mut lease, mut cells) =
        (Pruner::new(guesser, budget), budget.lease(), start.size());
    // By size and then by arrival, since the smallest sets spare the most others.
    let mut waiting = BTreeMap::from([((0, 0), (START, start))]);
    let mut arrivals = 0u64;
    while let Some((_, (node, guesses))) = waiting.pop_first() {
        if cells > MOST_CELLS {
            return Err(TOO_LARGE);
        }
        lease.resize(8 * cells)?;
        pruner.settle()?;
        budget.spend(1 + std::mem::take(&mut followed.work) / WORK_OF_A_STEP)?;
        cells -= guesses.size();
        // Pruning costs far more than this test, and would hide subsets from it.
        if followed.has_subset_of(node, &guesses) {
            continue;
        }
        let track = members.layer(node);
        let guesses = if track == 0 { pruner.pruned(guesses) } else { guesses };
        if guesses.nodes.is_empty() {
            continue;
        }
        cells += guesses.size();
        followed.sets.entry((node, guesses.numerals)).or_default().push(guesses.nodes.clone());
        for (digit, &to) in members.row(node).iter().enumerate().filter(|(_, to)| **to != DEAD) {
            let onward = pruner.guesser.step(&guesses, track, digit);
            let Some(onward) = onward.filter(|it| it.accepts || !members.accepts(to)) else {
                return Ok(false);
            };
            if !followed.has_subset_of(to, &onward) {
                cells += onward.size();
                arrivals += 1;
                waiting.insert((onward.nodes.len(), arrivals), (to, onward));
            }
        }
    }
    Ok(true)
}
