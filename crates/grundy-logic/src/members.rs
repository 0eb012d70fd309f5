//! The members of a set, one by one.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::set::restriction;
use crate::{Automaton, Logic, Result, Set, Var};

impl Set {
    /// Whether the statement holds for these values of `variables`, which must be all that it mentions.
    pub fn contains(&self, variables: &[Var], values: &[BigUint]) -> bool {
        let value = |track: &Var| {
            variables
                .iter()
                .position(|own| own == track)
                .map_or(BigUint::ZERO, |at| values[at].clone())
        };
        self.automaton.run(&self.tracks.iter().map(value).collect::<Vec<_>>()) != 0
    }
}

impl Logic {
    /// An automaton that reads exactly `variables`, which must be all that the set mentions.
    pub(crate) fn reader(&self, set: &Set, variables: &[Var]) -> Result<Automaton> {
        let letters = restriction(variables, &set.tracks);
        let step = |state: &Option<(u32, u32)>, letter: usize| {
            let (state, _) =
                state.filter(|(_, last)| self.numeration.allows(*last as usize, letter))?;
            let last = if self.numeration.allows(letter, letter) { 0 } else { letter as u32 };
            Some((set.automaton.step(state, letters[letter]), last))
        };
        let output = |state: &Option<_>| state.map_or(0, |(state, _)| set.automaton.output(state));
        Automaton::explore(
            (self.numeration, variables.len()),
            Some((0, 0)),
            (1, step),
            output,
            &self.budget,
        )
    }

    /// The smallest automaton that gives each output on its set, and 0 elsewhere. The sets must be
    /// disjoint, and mention only `variables`.
    pub fn automaton(&self, cases: &[(Set, u32)], variables: &[Var]) -> Result<Automaton> {
        let readers = cases.iter().map(|(set, _)| self.reader(set, variables));
        let readers = readers.collect::<Result<Vec<_>>>()?;
        let step = |states: &Vec<u32>, letter| {
            readers.iter().zip(states).map(|(reader, &state)| reader.step(state, letter)).collect()
        };
        let output = |states: &Vec<u32>| {
            let accepting =
                readers.iter().zip(states).position(|(reader, &at)| reader.output(at) != 0);
            accepting.map_or(0, |case| cases[case].1)
        };
        let shape = (self.numeration, variables.len());
        Automaton::explore(shape, vec![0; cases.len()], (1, step), output, &self.budget)
    }

    /// Visits the values of `variables`, which must be all that the set mentions, that make it true.
    /// Those with fewer digits come first, and the values of one variable ascend.
    pub fn members(
        &self,
        set: &Set,
        variables: &[Var],
        mut visit: impl FnMut(Vec<BigUint>) -> ControlFlow<()>,
    ) -> Result<()> {
        let automaton = self.reader(set, variables)?;
        let (states, letters, dead) = (automaton.states(), automaton.letters(), automaton.sink(0));
        let (mut lease, mut meter) = (self.budget.lease(), self.budget.meter("members"));
        // Which states accept after exactly so many more letters.
        let mut finishes =
            vec![automaton.outputs.iter().map(|&output| output != 0).collect::<Vec<_>>()];
        let mut frontier = vec![0];
        for length in 0.. {
            let mut path = vec![(0, 1)];
            while let Some(&(state, first)) = path.last() {
                meter.advance(1)?;
                let left = length + 1 - path.len();
                if left == 0 && finishes[0][state as usize] {
                    let word: Vec<_> = path[..length].iter().map(|(_, after)| after - 1).collect();
                    let numbers =
                        (0..variables.len()).map(|track| self.numeration.number(&word, track));
                    if visit(numbers.collect()).is_break() {
                        return Ok(());
                    }
                }
                let leads_on =
                    |&letter: &usize| finishes[left - 1][automaton.step(state, letter) as usize];
                path.pop();
                if let Some(letter) = (first..letters).filter(|_| left > 0).find(leads_on) {
                    path.extend([(state, letter + 1), (automaton.step(state, letter), 0)]);
                }
            }
            let after = |&state: &u32| {
                let automaton = &automaton;
                (usize::from(length == 0)..letters).map(move |letter| automaton.step(state, letter))
            };
            frontier = frontier.iter().flat_map(after).filter(|&to| Some(to) != dead).collect();
            frontier.sort_unstable();
            frontier.dedup();
            if frontier.is_empty() {
                break;
            } else if length > 0 {
                meter.advance(automaton.steps_to_read())?;
                lease.grow(states)?;
                let last = &finishes[length - 1];
                let finish = |row: &[u32]| row.iter().any(|&to| last[to as usize]);
                finishes.push(automaton.next.chunks(letters).map(finish).collect());
            }
        }
        Ok(())
    }

    /// The first of the [`members`](Self::members).
    pub fn example(&self, set: &Set, variables: &[Var]) -> Result<Option<Vec<BigUint>>> {
        let mut first = None;
        self.members(set, variables, |member| {
            first = Some(member);
            ControlFlow::Break(())
        })?;
        Ok(first)
    }
}
