//! Proves that play ends, by measures that cannot fall for ever.
//!
//! A measure is taken if no move raises it. The next need only mind the moves that keep it.

use grundy_formula::{Binary, Expr};

use super::setting::Claim;
use super::transitions::Transition;
use crate::algebra::terms::{self, add, at_most, binary, both, equal, less, not, subtract};
use crate::description::{FIRST_INPUT, Fold, FoldKind, ITEM, Order, PARITY, Part, View};
use crate::refusal::{Refusal, Result};

#[derive(Clone, Debug)]
pub(super) enum Measure {
    /// The sum of some integer arguments, and perhaps of the items.
    Sum {
        numbers: Vec<usize>,
        has_items: bool,
    },
    /// How far an argument is below a bound that no move changes.
    Distance(usize, Expr),
    /// The sum of the items, less 1 for each that is not 0. A split lowers it.
    Surplus,
    Length,
    /// Tuples of one length in the order of a dictionary, read from the start or from the end.
    Dictionary {
        from_end: bool,
    },
    /// Some items give way to any number of smaller ones (Dershowitz and Manna, 1979).
    Multiset,
}

/// The conditions that a move does not raise a measure, and that it lowers it.
type Change = [Expr; 2];

fn falling_by(drop: &Expr) -> Change {
    [at_most(&0.into(), drop), less(&0.into(), drop)]
}

impl Transition<'_> {
    /// By how much the sum of a term over the items falls.
    fn drop(&mut self, term: Expr) -> Result<Expr> {
        let (fold, mut drop) = (Fold { kind: FoldKind::Sum, term }, Expr::from(0));
        for (state, sign) in [(&self.source, 1), (&self.target, -1)] {
            for item in state.items() {
                drop = add(&drop, &terms::times(&fold.of_item(item, &0.into()), sign));
            }
        }
        for View { run, .. } in self.source.views() {
            let own = self.target.views().filter(|view| view.run == *run);
            let term =
                own.fold(fold.term.clone(), |rest, view| subtract(&rest, &fold.through(view).term));
            drop = add(&drop, &self.frame.of_run(&Fold { kind: FoldKind::Sum, term }, *run)?);
        }
        Ok(drop)
    }

    fn in_dictionary(&self, from_end: bool) -> Option<Change> {
        let (old, new) = (&self.source.list, &self.target.list);
        (self.target.order == Order::Kept && old.len() == new.len()).then_some(())?;
        let mut pairs: Vec<_> = old.iter().zip(new).collect();
        if !from_end {
            pairs.reverse();
        }
        pairs.into_iter().try_fold([1.into(), 0.into()], |later: Change, pair| match pair {
            (Part::Item(old), Part::Item(new)) => {
                Some(later.map(|later| less(new, old).or(both(&equal(new, old), &later))))
            }
            (old, new) => (old == new).then_some(later),
        })
    }

    fn as_multisets(&self) -> Option<Change> {
        let runs: Vec<_> = self.target.views().collect();
        let is_plain = |view: &&View| {
            view.value == Expr::Number(ITEM)
                && runs.iter().filter(|it| it.run == view.run).count() == 1
        };
        runs.iter().all(is_plain).then_some(())?;
        let (mut gone, mut new): (Vec<_>, _) = (self.source.items().collect(), Vec::new());
        for item in self.target.items() {
            match gone.iter().position(|old| *old == item) {
                Some(place) => drop(gone.remove(place)),
                None => new.push(item),
            }
        }
        let Some(largest) = gone.into_iter().cloned().reduce(|a, b| binary(Binary::Max, &a, &b))
        else {
            return new.is_empty().then(|| [1.into(), 0.into()]);
        };
        let falls = terms::all(&Vec::from_iter(new.into_iter().map(|item| less(item, &largest))));
        Some([falls.clone(), falls])
    }

    fn change(&mut self, measure: &Measure) -> Result<Option<Change>> {
        let (item, zero) = (Expr::Number(ITEM), Expr::from(0));
        let drop = match measure {
            Measure::Sum { numbers, has_items } => {
                let drop = if *has_items { self.drop(item)? } else { zero };
                let own =
                    |&at: &usize| subtract(&self.source.numbers[at], &self.target.numbers[at]);
                numbers.iter().map(own).fold(drop, |sum, own| add(&sum, &own))
            }
            Measure::Distance(at, bound) => {
                let [before, after] = [&self.source, &self.target]
                    .map(|state| binary(Binary::Max, &subtract(bound, &state.numbers[*at]), &zero));
                subtract(&before, &after)
            }
            Measure::Surplus => self.drop(binary(Binary::Max, &terms::plus(&item, -1), &zero))?,
            Measure::Length => self.drop(1.into())?,
            Measure::Dictionary { from_end } => return Ok(self.in_dictionary(*from_end)),
            Measure::Multiset => return Ok(self.as_multisets()),
        };
        Ok(Some(falling_by(&drop)))
    }
}

fn candidates(claim: &Claim) -> Vec<Measure> {
    let (rules, has_items) = (&claim.rules, claim.rules.layout.list.is_some());
    let changed: Vec<_> = (0..rules.layout.numbers).filter(|&at| rules.changes(at)).collect();
    let mut all = Vec::new();
    all.extend(has_items.then(|| Measure::Sum { numbers: Vec::new(), has_items }));
    all.extend(changed.iter().map(|&at| Measure::Sum { numbers: vec![at], has_items: false }));
    if changed.len() + usize::from(has_items) > 1 {
        all.push(Measure::Sum { numbers: changed.clone(), has_items });
    }
    if has_items {
        let dictionaries = [true, false].map(|from_end| Measure::Dictionary { from_end });
        all.extend(
            [Measure::Length, Measure::Surplus, Measure::Multiset].into_iter().chain(dictionaries),
        );
    }
    let guards = || {
        rules
            .moves
            .iter()
            .flat_map(|one| &one.guard)
            .chain([&rules.legal.value, &rules.terminal.value])
    };
    let is_fixed =
        |at: &usize| *at > PARITY && *at < claim.wanted() && !changed.contains(&(at - FIRST_INPUT));
    let fixed = terms::variables(guards()).into_iter().filter(is_fixed).map(Expr::Number);
    let constants = terms::parts(guards()).into_iter().filter_map(terms::constant);
    let largest = constants.map(i64::saturating_abs).max().unwrap_or(0);
    let bound = fixed.fold(terms::plus(&largest.into(), 1), |sum, it| add(&sum, &it));
    all.extend(changed.iter().map(|&at| Measure::Distance(at, bound.clone())));
    all
}

/// The moves that may keep a measure, each with the condition that it does. `None` if one may
/// raise it.
fn keeping(measure: &Measure, moves: &mut [Transition]) -> Result<Option<Vec<Option<Expr>>>> {
    let mut kept = Vec::new();
    for one in moves {
        let [does_not_rise, falls] = match one.change(measure) {
            Err(Refusal::Weak(_)) | Ok(None) => [0.into(), 0.into()],
            Ok(Some(change)) => change,
            Err(other) => return Err(other),
        };
        if one.frame.shows(&one.given, falls.clone())? {
            kept.push(None);
        } else if one.frame.shows(&one.given, does_not_rise)? {
            kept.push(Some(not(&falls)));
        } else {
            return Ok(None);
        }
    }
    Ok(Some(kept))
}

/// Measures of which every move lowers one, and keeps those before it.
pub(super) fn ranking<'a>(claim: &Claim, mut moves: Vec<Transition<'a>>) -> Result<Vec<Measure>> {
    let (mut candidates, mut ranking) = (candidates(claim), Vec::new());
    while !moves.is_empty() {
        let mut best: Option<(usize, usize, Vec<_>)> = None;
        for (index, measure) in candidates.iter().enumerate() {
            let Some(kept) = keeping(measure, &mut moves)? else { continue };
            // A move that it never lowers counts twice.
            let left = kept.iter().flatten().map(|it| 1 + usize::from(*it == 1.into())).sum();
            if best.as_ref().is_none_or(|best| left < best.0) {
                best = Some((left, index, kept));
            }
            if left == 0 {
                break;
            }
        }
        let (_, index, kept) = best.ok_or(Refusal::NoRanking)?;
        ranking.push(candidates.remove(index));
        let narrowed = |(mut one, kept): (Transition<'a>, Option<Expr>)| {
            one.given.push(kept?);
            Some(one)
        };
        moves = moves.into_iter().zip(kept).filter_map(narrowed).collect();
    }
    Ok(ranking)
}

impl Measure {
    /// As the object of "lowers". `numbers` are the names of the integer arguments.
    pub fn words(&self, names: &[String]) -> String {
        match self {
            Self::Sum { numbers, has_items } => {
                let items = has_items.then_some("the sum of the items");
                Vec::from_iter(numbers.iter().map(|&at| &*names[at]).chain(items)).join(" + ")
            }
            Self::Distance(at, _) => {
                format!("the distance from {} up to a fixed bound", names[*at])
            }
            Self::Surplus => "the sum of the items less the number that are not 0".to_owned(),
            Self::Length => "the length".to_owned(),
            Self::Dictionary { from_end: true } => "the last item that it changes".to_owned(),
            Self::Dictionary { from_end: false } => "the first item that it changes".to_owned(),
            Self::Multiset => "the items as a multiset".to_owned(),
        }
    }
}
