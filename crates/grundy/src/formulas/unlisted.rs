//! Looks for a counterexample among the tuples that a file's `positions` does not reach.
//!
//! Most items of a tuple that is tried are as small as they can be, so even a long one can be solved.
//! Nothing is tried unless the list holds every small tuple of its family, since otherwise the user
//! may mean a narrower family than Grundy can see.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::{Budget, Stop};
use grundy_proof::{Family, Tuples};
use grundy_rules::{Datum, Position, RuleFile};
use num_traits::ToPrimitive;

/// The list must be complete for so many of the least lengths and the least items.
const COMPLETE_FOR: usize = 3;
/// Items that stay this small are kinds of thing, such as the sides of a coin, and not amounts.
const LARGEST_KIND: i64 = 2;
const MOST_FRAMES: usize = 64;
const EVERY_LENGTH_UP_TO: i64 = 16;
const LARGEST_TRIED: i64 = 2000;
const TRIES_PER_LENGTH: usize = 48;

/// A position, with its tuple set apart.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Parts {
    numbers: Vec<i64>,
    items: Vec<i64>,
}

/// The family of tuples that a list is the start of.
pub(super) struct Unlisted<'a> {
    file: &'a RuleFile,
    tuples: Tuples,
    /// Each row of integers that is listed beside a tuple.
    frames: Vec<Vec<i64>>,
    largest_item: i64,
}

impl Parts {
    fn of(position: &Position, place: usize) -> Option<Self> {
        let integers = |all: &[Datum]| {
            all.iter().map(|it| if let Datum::Int(it) = it { it.to_i64() } else { None }).collect()
        };
        let mut arguments = position.arguments();
        let Datum::Tuple(items) = arguments.remove(place) else { return None };
        let (numbers, items): (Option<_>, Option<_>) = (integers(&arguments), integers(&items));
        Some(Self { numbers: numbers?, items: items? })
    }

    /// Those that are one step simpler.
    fn simpler(&self, tuples: &Tuples) -> impl Iterator<Item = Self> {
        let (places, least) = (0..self.items.len(), tuples.least_item);
        let with = |at: usize, item: Option<i64>| {
            let mut simpler = self.clone();
            simpler.items.splice(at..=at, item);
            simpler
        };
        let may_shrink = self.items.len() > tuples.least_length;
        let shorter = places.clone().filter(move |_| may_shrink).map(move |at| with(at, None));
        let lower = places.filter(move |&at| self.items[at] > least).flat_map(move |at| {
            let item = self.items[at];
            [least, least.midpoint(item), item - 1].map(|item| with(at, Some(item)))
        });
        shorter.chain(lower)
    }
}

impl<'a> Unlisted<'a> {
    /// `None` unless the list is seen to fill its family.
    pub fn beyond(
        listed: &[Position],
        file: &'a RuleFile,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some(tuples) = Family::around(listed).and_then(|it| it.tuples) else { return Ok(None) };
        let all: Option<BTreeSet<_>> =
            listed.iter().map(|it| Parts::of(it, tuples.place)).collect();
        let Some(all) = all.filter(|_| !file.has_settings()) else { return Ok(None) };
        let mut frames: Vec<_> = all.iter().map(|it| it.numbers.clone()).collect();
        frames.dedup();
        frames.truncate(MOST_FRAMES);
        let largest_item = all.iter().flat_map(|it| &it.items).copied().max().unwrap_or(0);
        let longest = all.iter().map(|it| it.items.len()).max().unwrap_or(0);
        let this = Self { file, tuples, frames, largest_item };
        // One length alone is no sign that others are meant.
        let is_filled =
            longest > tuples.least_length && this.is_filled_by(&all, longest, budget)?;
        Ok(is_filled.then_some(this))
    }

    fn is_filled_by(
        &self,
        all: &BTreeSet<Parts>,
        longest: usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let small = (self.tuples.least_item..=self.largest_item).take(COMPLETE_FOR);
        let mut rows = vec![Vec::new()];
        for length in 0..=longest.min(self.tuples.least_length + COMPLETE_FOR - 1) {
            if length > 0 {
                let longer = |item| rows.iter().map(move |row| [&row[..], &[item]].concat());
                rows = small.clone().flat_map(longer).collect();
            }
            if rows.len() > all.len() * COMPLETE_FOR.pow(3) {
                return Ok(false);
            }
            for items in rows.iter().filter(|_| length >= self.tuples.least_length) {
                for numbers in &self.frames {
                    let parts =
                        self.in_order(Parts { numbers: numbers.clone(), items: items.clone() });
                    if !all.contains(&parts) && self.legal(&parts, budget)?.is_some() {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn in_order(&self, mut parts: Parts) -> Parts {
        if let Some(is_ascending) = self.tuples.is_ascending {
            parts.items.sort_unstable_by_key(|&item| if is_ascending { item } else { -item });
        }
        parts
    }

    fn legal(&self, parts: &Parts, budget: &Budget) -> Result<Option<Position>, Stop> {
        let integers = |all: &[i64]| Vec::from_iter(all.iter().map(|&it| Datum::Int(it.into())));
        let mut arguments = integers(&parts.numbers);
        arguments.insert(self.tuples.place, Datum::Tuple(integers(&parts.items)));
        let position = Position::from_arguments(&arguments);
        Ok(self.file.is_legal(&position, budget)?.then_some(position))
    }

    /// Positions to try, the shorter first. Their lengths and items go just past each constant.
    fn drawn(&self, constants: &[i64]) -> impl Iterator<Item = Parts> {
        let least = self.tuples.least_item;
        let within_reach = constants.iter().filter(|&&constant| constant < LARGEST_TRIED);
        let mut sizes: Vec<_> = within_reach.flat_map(|&it| [it, it + 1]).collect();
        sizes.extend(0..=EVERY_LENGTH_UP_TO);
        sizes.sort_unstable();
        sizes.dedup();
        let is_amount = self.largest_item > LARGEST_KIND;
        let is_item = |&size: &i64| least <= size && (is_amount || size <= self.largest_item);
        let any: Vec<_> = sizes.iter().copied().filter(is_item).collect();
        let lengths = sizes.into_iter().map(|size| size as usize);
        let lengths = lengths.filter(|&length| length >= self.tuples.least_length.max(1));
        let mut random = Rng::with_seed(1901);
        lengths.flat_map(|length| (0..TRIES_PER_LENGTH).map(move |it| (length, it))).map(
            move |(length, tried)| {
                let mut items = vec![least; length];
                let (changed, choices) = match tried % 4 {
                    0 => (1, any.len()),
                    1 => (2, any.len()),
                    2 => (3, COMPLETE_FOR + 1),
                    _ => (tried / 4 * length / 2, 2),
                };
                for _ in 0..changed {
                    let item = random.choice(&any[..choices.min(any.len())]);
                    items[random.usize(..length)] = item.copied().unwrap_or(least);
                }
                let numbers = random.choice(&self.frames).cloned().unwrap_or_default();
                Parts { numbers, items }
            },
        )
    }

    /// Calls `is_wrong` until it holds, and then on simpler positions for as long as it still does.
    pub fn search(
        &self,
        constants: &[i64],
        budget: &Budget,
        is_wrong: &mut dyn FnMut(Position) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let mut seen = BTreeSet::new();
        let mut first_wrong = |all: &mut dyn Iterator<Item = Parts>| {
            for parts in all.map(|parts| self.in_order(parts)) {
                budget.spend(parts.items.len() as u64)?;
                if seen.insert(parts.clone())
                    && let Some(position) = self.legal(&parts, budget)?
                    && is_wrong(position)?
                {
                    return Ok(Some(parts));
                }
            }
            Ok::<_, Stop>(None)
        };
        let mut wrong = first_wrong(&mut self.drawn(constants))?;
        while let Some(parts) = wrong {
            wrong = first_wrong(&mut parts.simpler(&self.tuples))?;
        }
        Ok(())
    }
}
