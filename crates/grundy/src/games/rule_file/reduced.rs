//! A user's game in which every move leads to a canonical form.

use std::sync::Arc;

use grundy_core::{Budget, Flow, Outcome, Stop};
use grundy_rules::Position;
use smallvec::SmallVec;

use super::UsersRules;
use super::canonical::Samples;
use crate::game::{Canonical, Rules, ScoredVisit, State, Visit};

#[derive(Clone)]
pub(super) struct Reduced {
    rules: UsersRules,
    samples: Arc<Samples>,
}

impl Reduced {
    pub fn new(rules: UsersRules) -> Self {
        Self { rules, samples: Arc::default() }
    }
}

impl Canonical for Reduced {
    fn form(&self, state: &State, budget: &Budget) -> Result<State, Stop> {
        self.check_question(state, budget)?;
        self.rules.source.canonical(&state.get(), budget).map(State::new)
    }

    fn check_question(&self, state: &State, budget: &Budget) -> Result<(), Stop> {
        self.samples.check_question(&self.rules.source, &state.get(), budget)
    }

    fn standing(&self) -> Result<(), Stop> {
        self.samples.standing()
    }

    fn check(&self, state: &State, budget: &Budget) -> Result<(), Stop> {
        self.samples.check(&self.rules.source, &state.get(), budget)
    }

    fn is_proved_from(&self, roots: &[State], budget: &Budget) -> Result<bool, Stop> {
        self.samples.check_all(&self.rules.source, roots.iter().map(State::get).collect(), budget)
    }
}

impl Rules for Reduced {
    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.scored_options(state, budget, &mut |_, parts| visit(parts))
    }

    fn scored_options(&self, state: &State, budget: &Budget, visit: ScoredVisit) -> Flow {
        let (source, position) = (&self.rules.source, &state.get());
        self.samples.check_in_search(source, position, budget)?;
        let form = |part: &Position| source.canonical(part, budget).map(State::new);
        source.scored_options(position, budget, &mut |points, parts| match parts {
            [only] => visit(points, &[form(only)?]),
            _ => visit(points, &parts.iter().map(form).collect::<Result<SmallVec<[_; 2]>, _>>()?),
        })
    }

    fn magnitude(&self, state: &State) -> u64 {
        self.rules.magnitude(state)
    }

    fn is_legal(&self, state: &State, budget: &Budget) -> Result<bool, Stop> {
        self.rules.is_legal(state, budget)
    }

    fn verdict(&self, state: &State, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        self.rules.verdict(state, budget)
    }

    fn depth_limit(&self, root: &State, budget: &Budget) -> Option<usize> {
        self.rules.depth_limit(root, budget)
    }

    /// No text of a rule file ends in this byte, which is not UTF-8.
    fn fingerprint(&self) -> Vec<u8> {
        [self.rules.fingerprint(), vec![0xfe]].concat()
    }
}
