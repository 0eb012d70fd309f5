//! Sets of assignments to variables, and the logical operations on them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use grundy_core::Budget;

use crate::automaton::State;
use crate::{Automaton, Numeration, Result};

/// A variable that ranges over the natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u64);

impl Var {
    /// A variable that differs from all others.
    pub fn fresh() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Relaxed))
    }
}

/// The assignments that make a statement true. Its automaton is the smallest, and rejects whatever
/// is not a numeral.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// Ascending, one for each number that the automaton reads.
    pub(crate) tracks: Vec<Var>,
    pub(crate) automaton: Arc<Automaton>,
}

impl From<bool> for Set {
    fn from(holds: bool) -> Self {
        let (numeration, outputs) = (Numeration::Binary, vec![holds.into()]);
        let automaton = Arc::new(Automaton { numeration, arity: 0, next: vec![0], outputs });
        Self { tracks: Vec::new(), automaton }
    }
}

impl Set {
    fn new(tracks: Vec<Var>, automaton: Automaton) -> Self {
        match automaton.outputs[..] {
            [only] => (only != 0).into(),
            _ => Self { tracks, automaton: Arc::new(automaton) },
        }
    }

    /// Whether nothing makes the statement true.
    pub fn is_empty(&self) -> bool {
        self.automaton.outputs == [0]
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.automaton.outputs == [1]
    }

    /// Whether the statement may depend on the variable.
    pub fn mentions(&self, variable: Var) -> bool {
        self.tracks.contains(&variable)
    }

    /// How many states its automaton has.
    pub fn states(&self) -> usize {
        self.automaton.states()
    }
}

/// For each letter over the tracks `all`, its digits on the tracks `some`.
pub(crate) fn restriction(all: &[Var], some: &[Var]) -> Vec<usize> {
    let places: Vec<_> = some.iter().map(|var| all.iter().position(|other| other == var)).collect();
    let restricted = |letter: usize| {
        let digit = |place: &Option<usize>| place.map_or(0, |place| letter >> place & 1);
        places.iter().rev().fold(0, |digits, place| digits << 1 | digit(place))
    };
    // More tracks than this are refused before any letter is looked up.
    (0..1 << all.len().min(16)).map(restricted).collect()
}

fn sorted(variables: impl IntoIterator<Item = Var>) -> Vec<Var> {
    let mut tracks: Vec<_> = variables.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// Builds sets and terms in one numeration, within a budget. Those of two numerations must not meet.
#[derive(Clone)]
pub struct Logic {
    pub(crate) numeration: Numeration,
    pub(crate) budget: Budget,
}

impl Logic {
    /// For numbers written in `numeration`.
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        Self { numeration, budget: budget.clone() }
    }

    /// How numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The limits on the work.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    fn explore<S: State>(
        &self,
        tracks: Vec<Var>,
        start: S,
        step: impl FnMut(&S, usize) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let (shape, output) = ((self.numeration, tracks.len()), |state: &S| accepts(state).into());
        Ok(Set::new(tracks, Automaton::explore(shape, start, (1, step), output, &self.budget)?))
    }

    /// The set that a machine accepts, in whose letters bit `i` is a digit of `variables[i]`. It
    /// must stay at `start` on a column of zeros.
    pub(crate) fn accepted<S: State>(
        &self,
        variables: &[Var],
        start: S,
        mut step: impl FnMut(&S, usize) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let tracks = sorted(variables.iter().copied());
        let letters = restriction(&tracks, variables);
        let step = |state: &S, letter: usize| step(state, letters[letter]);
        self.numerals_in(&self.explore(tracks, start, step, accepts)?)
    }

    fn numerals_in(&self, words: &Set) -> Result<Set> {
        if self.numeration == Numeration::Binary {
            return Ok(words.clone());
        }
        let (automaton, dead) = (&words.automaton, words.automaton.sink(0));
        let step = |state: &Option<(u32, u32)>, letter| {
            let (state, _) =
                state.filter(|(_, last)| self.numeration.allows(*last as usize, letter))?;
            Some((automaton.step(state, letter), letter as u32)).filter(|(to, _)| Some(*to) != dead)
        };
        let accepts = |state: &Option<_>| state.is_some_and(|(at, _)| automaton.output(at) != 0);
        self.explore(words.tracks.clone(), Some((0, 0)), step, accepts)
    }

    /// Where an automaton gives `output`, if it reads these variables.
    pub fn gives(&self, automaton: &Automaton, variables: &[Var], output: u32) -> Result<Set> {
        let step = |state: &usize, letter| automaton.step(*state as u32, letter) as usize;
        self.accepted(variables, 0, step, |state| automaton.output(*state as u32) == output)
    }

    /// Runs two automata side by side. `operator` is false on two rejections.
    fn product(&self, a: &Set, b: &Set, operator: fn(bool, bool) -> bool) -> Result<Set> {
        let tracks = sorted(a.tracks.iter().chain(&b.tracks).copied());
        let [a_letters, b_letters] = [a, b].map(|set| restriction(&tracks, &set.tracks));
        let (a, b) = (&*a.automaton, &*b.automaton);
        let a_dead = a.sink(0).filter(|_| !operator(false, true));
        let b_dead = b.sink(0).filter(|_| !operator(true, false));
        let step = |state: &Option<(u32, u32)>, letter: usize| {
            let (x, y) = (*state)?;
            let (x, y) = (a.step(x, a_letters[letter]), b.step(y, b_letters[letter]));
            (Some(x) != a_dead && Some(y) != b_dead).then_some((x, y))
        };
        let accepts = |state: &Option<_>| {
            state.is_some_and(|(x, y)| operator(a.output(x) != 0, b.output(y) != 0))
        };
        self.explore(tracks, Some((0, 0)), step, accepts)
    }

    /// Both statements hold.
    pub fn and(&self, a: &Set, b: &Set) -> Result<Set> {
        if a.is_empty() || b.is_trivial() || a == b {
            Ok(a.clone())
        } else if b.is_empty() || a.is_trivial() {
            Ok(b.clone())
        } else {
            self.product(a, b, |x, y| x && y)
        }
    }

    /// At least one holds.
    pub fn or(&self, a: &Set, b: &Set) -> Result<Set> {
        if b.is_empty() || a.is_trivial() {
            Ok(a.clone())
        } else if a.is_empty() || b.is_trivial() {
            Ok(b.clone())
        } else {
            let either = self.product(a, b, |x, y| x || y)?;
            if a.tracks == b.tracks { Ok(either) } else { self.numerals_in(&either) }
        }
    }

    /// The first holds and the second does not.
    pub fn without(&self, a: &Set, b: &Set) -> Result<Set> {
        if a.is_empty() || b.is_empty() {
            return Ok(a.clone());
        }
        let rest = self.product(a, b, |x, y| x && !y)?;
        if rest.tracks == a.tracks { Ok(rest) } else { self.numerals_in(&rest) }
    }

    /// It does not hold.
    pub fn not(&self, set: &Set) -> Result<Set> {
        self.without(&true.into(), set)
    }

    /// Every statement holds.
    pub fn all(&self, sets: impl IntoIterator<Item = Result<Set>>) -> Result<Set> {
        sets.into_iter().try_fold(true.into(), |all, set| self.and(&all, &set?))
    }

    /// Some statement holds.
    pub fn any(&self, sets: impl IntoIterator<Item = Result<Set>>) -> Result<Set> {
        sets.into_iter().try_fold(false.into(), |any, set| self.or(&any, &set?))
    }

    /// It holds for some values of `variables`. Their digits are guessed, so a state of the result is
    /// the set of states that some guess reaches.
    pub fn exists(&self, variables: &[Var], set: &Set) -> Result<Set> {
        let kept: Vec<_> =
            set.tracks.iter().copied().filter(|var| !variables.contains(var)).collect();
        if kept.len() == set.tracks.len() {
            return Ok(set.clone());
        } else if kept.is_empty() {
            return Ok((!set.is_empty()).into());
        }
        let automaton = &*set.automaton;
        let mut guesses = vec![Vec::new(); 1 << kept.len()];
        for (whole, seen) in restriction(&set.tracks, &kept).into_iter().enumerate() {
            guesses[seen].push(whole);
        }
        let (dead, sure) = (automaton.sink(0), automaton.sink(1));
        let mut is_reached = vec![false; automaton.states()];
        let mut step = |states: &Vec<u32>, letter: usize| {
            let mut reached = Vec::new();
            for &state in states {
                for &guess in &guesses[letter] {
                    let to = automaton.step(state, guess);
                    if Some(to) != dead && !std::mem::replace(&mut is_reached[to as usize], true) {
                        reached.push(to);
                    }
                }
            }
            let decided = sure.filter(|&sure| is_reached[sure as usize]);
            reached.iter().for_each(|&state| is_reached[state as usize] = false);
            reached.sort_unstable();
            decided.map_or(reached, |sure| vec![sure])
        };
        // The guessed numbers may be longer than the others, which are all zeros until then.
        let mut start = vec![0];
        while let further = step(&start, 0)
            && further != start
        {
            self.budget.spend(further.len() as u64)?;
            start = further;
        }
        let accepts = |states: &Vec<u32>| states.iter().any(|&state| automaton.output(state) != 0);
        let (shape, output) = ((self.numeration, kept.len()), |states: &_| accepts(states).into());
        let guesses = guesses[0].len();
        Ok(Set::new(kept, Automaton::explore(shape, start, (guesses, step), output, &self.budget)?))
    }

    /// It holds for some values of all other variables than these.
    pub fn keeping(&self, variables: &[Var], set: &Set) -> Result<Set> {
        let others: Vec<_> =
            set.tracks.iter().copied().filter(|var| !variables.contains(var)).collect();
        self.exists(&others, set)
    }

    /// The statement with each variable of `old` replaced by that of `new`, all at once.
    pub fn renamed(&self, set: &Set, old: &[Var], new: &[Var]) -> Result<Set> {
        let rename =
            |var: &Var| old.iter().position(|other| other == var).map_or(*var, |at| new[at]);
        let tracks: Vec<_> = set.tracks.iter().map(rename).collect();
        if tracks.is_sorted_by(|a, b| a < b) {
            Ok(Set { tracks, automaton: set.automaton.clone() })
        } else {
            self.gives(&set.automaton, &tracks, 1)
        }
    }
}
