//! Sets of assignments to variables, and the logical operations on them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};

use grundy_core::Budget;

use crate::acceptor::{Acceptor, DEAD, START};
use crate::automaton::State;
use crate::projection::{Guesser, is_included, projected};
use crate::{Automaton, Numeration, Result};

/// A variable that ranges over the natural numbers. Automata read their digits in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var {
    group: u64,
    number: u64,
}

impl Var {
    /// A variable that differs from all others.
    pub fn fresh() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Relaxed);
        Self { group: number, number }
    }

    /// A fresh variable that is read next to this one. Where the two are compared, an automaton
    /// then need not remember a digit while it reads others.
    pub fn neighbour(self) -> Self {
        Self { group: self.group, ..Self::fresh() }
    }
}

/// The assignments that make a statement true. Its automaton is the smallest, and rejects whatever
/// is not a numeral.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    /// Ascending, one for each layer.
    pub(crate) tracks: Vec<Var>,
    pub(crate) acceptor: Arc<Acceptor>,
}

impl From<bool> for Set {
    fn from(holds: bool) -> Self {
        static BOTH: LazyLock<[Arc<Acceptor>; 2]> =
            LazyLock::new(|| [false, true].map(|holds| Acceptor::constant(holds).into()));
        Self { tracks: Vec::new(), acceptor: BOTH[usize::from(holds)].clone() }
    }
}

impl Set {
    /// Whether nothing makes the statement true.
    pub fn is_empty(&self) -> bool {
        self.acceptor.is_empty()
    }

    /// Whether it is plain that everything does. In a base, that is always plain.
    pub fn is_trivial(&self) -> bool {
        self.tracks.is_empty() && !self.is_empty()
    }

    /// Whether the statement may depend on the variable.
    pub fn mentions(&self, variable: Var) -> bool {
        self.tracks.contains(&variable)
    }

    /// How many states its automaton has, between two columns.
    pub fn states(&self) -> usize {
        self.acceptor.nodes().filter(|&node| self.acceptor.layer(node) == 0).count()
    }
}

pub(crate) fn sorted(variables: impl IntoIterator<Item = Var>) -> Vec<Var> {
    let mut tracks: Vec<_> = variables.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// Where each of `some` is among `all`.
pub(crate) fn places(some: &[Var], all: &[Var]) -> Vec<usize> {
    let place = |var| all.iter().position(|other| other == var).expect("all variables are named");
    some.iter().map(place).collect()
}

/// Builds sets and terms in one numeration, within a budget. Those of two numerations must not meet.
#[derive(Clone)]
pub struct Logic {
    pub(crate) numeration: Numeration,
    pub(crate) budget: Budget,
    numerals: OnceLock<Arc<Acceptor>>,
}

impl Logic {
    /// For numbers written in `numeration`.
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        Self { numeration, budget: budget.clone(), numerals: OnceLock::new() }
    }

    /// How numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The limits on the work.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Leaves out the tracks whose digits make no difference.
    fn set(&self, tracks: Vec<Var>, acceptor: Acceptor) -> Result<Set> {
        let mut is_read = vec![false; tracks.len()];
        for node in acceptor.nodes().filter(|&node| !acceptor.ignores_digit(node)) {
            is_read[acceptor.layer(node)] = true;
        }
        let read: Vec<_> = (0..tracks.len()).filter(|&layer| is_read[layer]).collect();
        if read.is_empty() {
            return Ok((!acceptor.is_empty()).into());
        } else if read.len() == tracks.len() {
            return Ok(Set { tracks, acceptor: acceptor.into() });
        }
        // An unread layer may as well have the digit of a neighbour.
        let source = |layer| read.partition_point(|&it| it < layer).min(read.len() - 1);
        let sources: Vec<_> = (0..tracks.len()).map(source).collect();
        let acceptor =
            acceptor.rearranged(&sources, (self.numeration, read.len()), &self.budget)?;
        Ok(Set {
            tracks: read.iter().map(|&layer| tracks[layer]).collect(),
            acceptor: acceptor.into(),
        })
    }

    /// The words that a machine accepts, which reads a digit of each track in turn. It must come
    /// back to `start` on a column of zeros.
    pub(crate) fn words<S: State>(
        &self,
        tracks: Vec<Var>,
        start: S,
        step: impl FnMut(&S, usize, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let shape = (self.numeration, tracks.len());
        self.set(tracks, Acceptor::explore(shape, start, step, accepts, &self.budget)?)
    }

    /// The set that a machine accepts, which reads the same letters as an [`Automaton`] of `variables`.
    pub(crate) fn accepted<S: State>(
        &self,
        variables: &[Var],
        start: S,
        mut step: impl FnMut(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Set> {
        let tracks = sorted(variables.iter().copied());
        let mut weights = vec![0; tracks.len()];
        for (place, power) in places(variables, &tracks).into_iter().zip(0..) {
            weights[place] += self.numeration.radix().pow(power);
        }
        let step = |(state, letter): &(S, usize), layer: usize, digit: usize| {
            let letter = letter + weights[layer] * digit;
            match layer + 1 == weights.len() {
                true => Some((step(state, letter)?, 0)),
                false => Some((state.clone(), letter)),
            }
        };
        self.numerals_in(self.words(tracks, (start, 0), step, |it| accepts(&it.0))?, variables)
    }

    /// Accepts the numerals, unless all words are.
    pub(crate) fn numerals(&self) -> Result<Option<&Arc<Acceptor>>> {
        if !self.numeration.is_base() && self.numerals.get().is_none() {
            drop(self.numerals.set(self.numeration.numerals(&self.budget)?.into()));
        }
        Ok(self.numerals.get())
    }

    /// The words that are numerals on each of these tracks.
    pub(crate) fn numerals_in(&self, words: Set, tracks: &[Var]) -> Result<Set> {
        let Some(numerals) = self.numerals()? else { return Ok(words) };
        tracks.iter().try_fold(words, |words, &track| {
            self.and(&words, &Set { tracks: vec![track], acceptor: numerals.clone() })
        })
    }

    /// Where an automaton gives `output`, if it reads these variables.
    pub fn gives(&self, automaton: &Automaton, variables: &[Var], output: u32) -> Result<Set> {
        let step = |&state: &u32, letter| Some(automaton.step(state, letter));
        self.accepted(variables, 0, step, |&state| automaton.output(state) == output)
    }

    /// Runs two automata side by side. `operator` is false on two rejections.
    fn product(&self, a: &Set, b: &Set, operator: impl Fn(bool, bool) -> bool) -> Result<Set> {
        let tracks = sorted(a.tracks.iter().chain(&b.tracks).copied());
        let readers: Vec<_> = tracks.iter().map(|&it| [a.mentions(it), b.mentions(it)]).collect();
        let (a_suffices, b_suffices) = (operator(true, false), operator(false, true));
        // Where one rejects and the other does not read a track, nothing has checked its digits.
        let is_unchecked =
            |(_, [in_a, in_b]): &(&Var, &[bool; 2])| (a_suffices && !in_a) || (b_suffices && !in_b);
        let unchecked: Vec<_> =
            tracks.iter().zip(&readers).filter(is_unchecked).map(|it| *it.0).collect();
        let (a, b) = (&*a.acceptor, &*b.acceptor);
        let step = |&(x, y): &(u32, u32), layer: usize, digit| {
            let [in_a, in_b] = readers[layer];
            let x = if in_a { a.step(x, digit) } else { x };
            let y = if in_b { b.step(y, digit) } else { y };
            let may_accept = match (x, y) {
                (DEAD, DEAD) => false,
                (DEAD, _) => b_suffices,
                (_, DEAD) => a_suffices,
                _ => true,
            };
            may_accept.then_some((x, y))
        };
        let accepts = |&(x, y): &(u32, u32)| operator(a.accepts(x), b.accepts(y));
        let words = self.words(tracks, (START, START), step, accepts)?;
        if unchecked.is_empty() { Ok(words) } else { self.numerals_in(words, &unchecked) }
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
        if b.is_empty() || a.is_trivial() || a == b {
            Ok(a.clone())
        } else if a.is_empty() || b.is_trivial() {
            Ok(b.clone())
        } else {
            self.product(a, b, |x, y| x || y)
        }
    }

    /// The first holds and the second does not.
    pub fn without(&self, a: &Set, b: &Set) -> Result<Set> {
        if a.is_empty() || b.is_empty() {
            Ok(a.clone())
        } else if b.is_trivial() || a == b {
            Ok(false.into())
        } else {
            self.product(a, b, |x, y| x && !y)
        }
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

    /// It holds for some values of `variables`.
    pub fn exists(&self, variables: &[Var], set: &Set) -> Result<Set> {
        let is_guessed: Vec<_> = set.tracks.iter().map(|var| variables.contains(var)).collect();
        let kept: Vec<_> =
            set.tracks.iter().copied().filter(|var| !variables.contains(var)).collect();
        if kept.is_empty() {
            Ok((!set.is_empty()).into())
        } else if kept.len() == set.tracks.len() {
            Ok(set.clone())
        } else {
            let numerals = self.numerals()?.map(|it| &**it);
            let guesser = Guesser::new(&set.acceptor, &is_guessed, numerals);
            self.set(kept, projected(guesser, &self.budget)?)
        }
    }

    /// Whether at each of `members`, which do not mention `variables`, the statement holds for some
    /// values of those. This is often far cheaper than [`exists`](Self::exists).
    pub fn exists_for_all(&self, members: &Set, variables: &[Var], set: &Set) -> Result<bool> {
        let tracks = sorted(members.tracks.iter().chain(&set.tracks).copied());
        let is_guessed: Vec<_> = tracks.iter().map(|var| variables.contains(var)).collect();
        let kept: Vec<_> = tracks.iter().copied().filter(|var| !variables.contains(var)).collect();
        if members.is_empty() || set.is_empty() || kept.is_empty() {
            return Ok(members.is_empty() || !set.is_empty());
        }
        let reading = |set: &Set, tracks: &[Var]| {
            if set.tracks == tracks {
                return Ok(set.acceptor.clone());
            }
            let shape = (self.numeration, tracks.len());
            set.acceptor.rearranged(&places(&set.tracks, tracks), shape, &self.budget).map(Arc::new)
        };
        let members = reading(&self.numerals_in(members.clone(), &kept)?, &kept)?;
        let (acceptor, numerals) = (reading(set, &tracks)?, self.numerals()?.map(|it| &**it));
        is_included(&members, Guesser::new(&acceptor, &is_guessed, numerals), &self.budget)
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
        let renamed: Vec<_> = set.tracks.iter().map(rename).collect();
        let tracks = sorted(renamed.iter().copied());
        if tracks == renamed {
            return Ok(Set { tracks, acceptor: set.acceptor.clone() });
        }
        let (sources, shape) = (places(&renamed, &tracks), (self.numeration, tracks.len()));
        self.set(tracks, set.acceptor.rearranged(&sources, shape, &self.budget)?)
    }
}
