//! The check of a user's `canonical`, on positions that play reaches.
//!
//! It is right at a position if the position and its canonical form are both legal, have the same
//! verdict, and have options with the same points and canonical forms. If that holds wherever play leads, the
//! two have the same game tree, and so the same value under any convention. Samples can only show
//! that it does not.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use fastrand::Rng;
use grundy_core::{Budget, Game as _, Halt, Outcome, Points, Stop, finished};
use grundy_rules::{Datum, Position};
use hashbrown::HashSet;
use smallvec::SmallVec;

use super::source::Source;
use crate::games::locked;
use crate::markup::clipped;

/// Play from the first question is followed for so many moves, and from the k-th for a k²-th.
const FIRST_MOVES: usize = 6_000;
const STEPS_PER_CHECK: u64 = 2_000_000;
/// So many questions are all checked. Of later ones, and inside searches, one position in `SPACING` is.
const FIRST_QUESTIONS: usize = 128;
const SPACING: u64 = 64;
/// A position with more options is passed over, when it is asked about and when a search meets it.
const WIDEST_QUESTION: usize = 50_000;
const WIDEST_IN_SEARCH: usize = 2_000;

const HELP: &str = "`canonical` must give one and the same position for all that are symmetric, and \
    one that plays exactly as they do. If it is meant for something else, rename it";

/// What a move earns, and what it leaves.
type Move = (Points, SmallVec<[Position; 1]>);

/// What has been checked so far.
#[derive(Default)]
pub(super) struct Samples {
    checked: Mutex<Checked>,
    /// The searches keep values that may rest on a wrong form, so a refusal is for good.
    refusal: OnceLock<Stop>,
}

#[derive(Default)]
struct Checked {
    positions: HashSet<Position>,
    questions: usize,
}

impl Samples {
    /// Fails if any check has.
    pub fn standing(&self) -> Result<(), Stop> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    /// Checks a position that is asked about, and random play from it.
    pub fn check_question(
        &self,
        rules: &Source,
        root: &Position,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.standing()?;
        let checked = &mut *locked(&self.checked);
        if checked.questions >= FIRST_QUESTIONS {
            return if is_drawn(root) { self.check(rules, root, budget) } else { Ok(()) };
        } else if checked.positions.contains(root) {
            return Ok(());
        }
        let moves = FIRST_MOVES / (checked.questions + 1).pow(2);
        self.within_ration(budget, &mut |budget| {
            walk(rules, vec![root.clone()], &mut checked.positions, moves, budget).map(drop)
        })?;
        checked.positions.insert(root.clone());
        checked.questions += 1;
        Ok(())
    }

    /// Now and then checks one option of a position that a search expands. Which is decided by the
    /// position alone, so threads make no difference.
    pub fn check_in_search(
        &self,
        rules: &Source,
        position: &Position,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if is_drawn(position)
            && let Ok(Some(turn)) = Turn::at(rules, position, WIDEST_IN_SEARCH, budget)?
            && let Some(part) = drawn(&mut turn.into_parts(), &mut Rng::with_seed(digest(position)))
        {
            self.check(rules, &part, budget)?;
        }
        Ok(())
    }

    pub fn check(&self, rules: &Source, position: &Position, budget: &Budget) -> Result<(), Stop> {
        self.within_ration(budget, &mut |budget| {
            compare(rules, position, WIDEST_IN_SEARCH, budget).map(drop)
        })
    }

    /// Checks every position that play from `roots` can reach. True proves `canonical` right on them.
    pub fn check_all(
        &self,
        rules: &Source,
        roots: Vec<Position>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        walk(rules, roots, &mut HashSet::new(), usize::MAX, budget).map_err(|stop| self.kept(stop))
    }

    /// A fault is kept as the refusal.
    fn kept(&self, stop: Stop) -> Stop {
        if let Stop::Fault(_) = stop { self.refusal.get_or_init(|| stop).clone() } else { stop }
    }

    /// A check cannot go on later, so it has a ration of its own in place of the caller's.
    fn within_ration(
        &self,
        budget: &Budget,
        check: &mut dyn FnMut(&Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        match budget.unrationed().ration(STEPS_PER_CHECK, check) {
            Ok(_) | Err(Stop::Memory) => Ok(()),
            Err(stop) => Err(self.kept(stop)),
        }
    }
}

/// Plays random games until about `moves` have been compared. True if that was all of play.
fn walk(
    rules: &Source,
    mut waiting: Vec<Position>,
    checked: &mut HashSet<Position>,
    mut moves: usize,
    budget: &Budget,
) -> Result<bool, Stop> {
    let (random, mut lease) = (&mut Rng::with_seed(1939), budget.lease());
    let (mut next, mut is_complete) = (None, true);
    while let Some(position) = next.take().or_else(|| drawn(&mut waiting, random)) {
        if checked.contains(&position) {
            continue;
        }
        let compared = compare(rules, &position, WIDEST_QUESTION, budget)?;
        is_complete &= compared.is_some();
        checked.insert(position);
        let mut parts = compared.unwrap_or_default();
        budget.spend(1 + parts.len() as u64)?;
        let Some(left) = moves.checked_sub(1 + parts.len()) else { return Ok(false) };
        parts.retain(|part| !checked.contains(part));
        lease.grow(parts.iter().map(|part| 2 * size_of::<Position>() + part.bytes()).sum())?;
        (moves, next) = (left, drawn(&mut parts, random));
        waiting.append(&mut parts);
    }
    Ok(is_complete)
}

fn drawn(from: &mut Vec<Position>, random: &mut Rng) -> Option<Position> {
    // A random `usize` would differ between 32-bit and 64-bit machines.
    (!from.is_empty()).then(|| from.swap_remove(random.u64(..from.len() as u64) as usize))
}

fn digest(position: &Position) -> u64 {
    let mix = |hash: u64, &byte: &u8| {
        (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23)
    };
    position.encoding().iter().fold(1, mix)
}

fn is_drawn(position: &Position) -> bool {
    digest(position).is_multiple_of(SPACING)
}

/// What the rules say of one position.
#[derive(Default)]
struct Turn {
    is_legal: bool,
    verdict: Option<Outcome>,
    options: Vec<Move>,
}

impl Turn {
    /// `None` if it has more than `widest` options. A fault in the rules is the inner error.
    fn at(
        rules: &Source,
        position: &Position,
        widest: usize,
        budget: &Budget,
    ) -> Result<Result<Option<Self>, Stop>, Stop> {
        let ask = || {
            if !rules.is_legal(position, budget)? {
                return Ok(Some(Self::default()));
            }
            let (verdict, mut options) = (rules.verdict(position, budget)?, Vec::new());
            let has_all =
                finished(rules.scored_options(position, budget, &mut |points, parts| {
                    options.push((points.clone(), parts.into()));
                    if options.len() > widest { Err(Halt::Enough) } else { Ok(()) }
                }))?;
            Ok(has_all.then_some(Self { is_legal: true, verdict, options }))
        };
        match ask() {
            Err(fault @ Stop::Fault(_)) => Ok(Err(fault)),
            other => other.map(Ok),
        }
    }

    fn into_parts(self) -> Vec<Position> {
        self.options.into_iter().flat_map(|(_, parts)| parts).collect()
    }

    /// One option for each canonical form among them.
    fn forms(&self, rules: &Source, budget: &Budget) -> Result<BTreeMap<Form, &Move>, Stop> {
        let mut forms = BTreeMap::new();
        for option @ (points, parts) in &self.options {
            let bytes = |part| Ok(rules.canonical(part, budget)?.encoding().to_vec());
            let mut form = parts.iter().map(bytes).collect::<Result<Vec<_>, Stop>>()?;
            form.sort();
            forms.entry((points.clone(), form)).or_insert(option);
        }
        Ok(forms)
    }
}

/// A move's points, and the canonical forms of its parts in a fixed order.
type Form = (Points, Vec<Vec<u8>>);

/// Fails if `canonical` is wrong at the position. Gives the parts of its options and of those of
/// its canonical form, or `None` if they cannot be listed.
fn compare(
    rules: &Source,
    position: &Position,
    widest: usize,
    budget: &Budget,
) -> Result<Option<Vec<Position>>, Stop> {
    // A fault here is not one of `canonical`, and a search reports it if it matters.
    let Ok(Some(own)) = Turn::at(rules, position, widest, budget)? else { return Ok(None) };
    if !own.is_legal {
        return Ok(Some(Vec::new()));
    }
    let form = rules.canonical(position, budget)?;
    if form == *position {
        return Ok(Some(own.into_parts()));
    }
    let wrong = |why: &str, evidence: String| {
        let (position, form) = (shown(position), shown(&form));
        let message = format!("`canonical` gives {form} for {position}, {why}");
        Err(rules.fault_in_canonical(message, evidence, HELP))
    };
    let other = match Turn::at(rules, &form, widest, budget)? {
        Ok(Some(other)) => other,
        Ok(None) => return Ok(None),
        Err(fault) => {
            let first_line = fault.to_string().lines().next().unwrap_or_default().to_owned();
            return wrong("and the rules fail there", first_line);
        }
    };
    if !other.is_legal {
        return wrong("which is no position", format!("`legal` rejects {}", shown(&form)));
    } else if own.verdict != other.verdict {
        let [own, other] = [&own, &other].map(|it| it.verdict.map_or("None", |it| it.as_str()));
        let evidence = format!("it says {own} at {}, and {other} at the other", shown(position));
        return wrong("but `terminal` tells them apart", evidence);
    }
    let again = rules.canonical(&form, budget)?;
    if again != form {
        let evidence = format!("for {} it gives {}", shown(&form), shown(&again));
        return wrong("which is not its own canonical form", evidence);
    }
    let (ours, theirs) = (own.forms(rules, budget)?, other.forms(rules, budget)?);
    for (from, forms, others) in [(position, &ours, &theirs), (&form, &theirs, &ours)] {
        if let Some((_, (points, parts))) =
            forms.iter().find(|(form, _)| !others.contains_key(*form))
        {
            let (earning, same) = match rules.is_scored() {
                true => (format!("score {points} and "), "points and canonical form"),
                false => (String::new(), "canonical form"),
            };
            let evidence = format!(
                "{} can {earning}move to {}, and the other to nothing with the same {same}",
                shown(from),
                shown_sum(parts)
            );
            return wrong("but their moves differ", evidence);
        }
    }
    Ok(Some([own, other].into_iter().flat_map(Turn::into_parts).collect()))
}

fn shown(position: &Position) -> String {
    let text = match &position.arguments()[..] {
        [only] => only.to_string(),
        arguments => Datum::Tuple(arguments.to_vec()).to_string(),
    };
    clipped(&text, 200)
}

fn shown_sum(parts: &[Position]) -> String {
    match parts {
        [only] => shown(only),
        _ => format!("Sum({})", parts.iter().map(shown).collect::<Vec<_>>().join(", ")),
    }
}
