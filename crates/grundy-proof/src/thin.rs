//! Learns the losing positions of a game that has few, such as Wythoff's, from ever larger boxes.
//!
//! A box shows few digits of a system that has many, so an automaton that fits one is often wrong
//! in a transition or two. So the last box is one that only the losses' rays are followed into. A
//! failed proof gives a position where an automaton is still wrong, and it is learned again.

use std::cmp::Reverse;

use grundy_core::Budget;
use grundy_logic::{Automaton, Logic, Numeration, Sample};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::claim::Counterexample;
use crate::induction::Solved;
use crate::refusal::{Result, rationed};
use crate::sieve::Sieve;
use crate::strips::Strip;
use crate::systems;

/// The binary digits of the first box's side. A sieved box's positions have at most `MOST_DIGITS` in all.
const FIRST_DIGITS: usize = 7;
const MOST_DIGITS: usize = 28;
/// Where no slope is seen to be irrational, larger boxes than this seldom help.
const MOST_DIGITS_WITHOUT_RAYS: usize = 22;
/// How many more digits the rays are followed for.
const FOLLOWED_DIGITS: usize = 4;
const MOST_FOLLOWED_LEADS: usize = 3;
/// A set is thin if it has no more members than this many lines would.
const MOST_LINES: usize = 8;
/// With this many losses for each state, an automaton has caught much of their pattern.
const LOSSES_PER_STATE_OF_A_LEAD: usize = 64;
/// A correction costs a failed proof, and mends about one transition.
const MOST_CORRECTIONS: usize = 12;
/// A proof of a wrong automaton can be very costly. So while a larger box is to come, a proof may
/// take only as many steps as that box would: one for this many of its positions.
const POSITIONS_PER_STEP: u64 = 16;
/// However small the next box is.
const LEAST_STEPS_FOR_A_PROOF: u64 = 6_000_000;

/// The values that an automaton of losses claims, and the first position at which they are wrong.
pub(crate) type Tested = (Solved, Option<Counterexample>);

/// The search so far. After a stop, it can go on.
pub(crate) struct ThinLearning {
    sieve: Sieve,
    /// The numerations to try whatever the losses look like.
    usual: Vec<Numeration>,
    /// Of the next box, if one is to come.
    digits: Option<usize>,
    /// A box that is not yet learned from.
    sample: Option<Sample>,
    /// The last box that has been learned from, and what fitted it.
    learned_from: Option<Sample>,
    fitted: Vec<Automaton>,
    /// What is worth a proof, the likeliest last.
    offers: Vec<Automaton>,
    rejected: Vec<Automaton>,
    /// The points at which offers were wrong, and whether each is lost.
    corrections: Vec<(Vec<i64>, bool)>,
}

fn is_lead(automaton: &Automaton, sample: &Sample) -> bool {
    LOSSES_PER_STATE_OF_A_LEAD * automaton.states() < sample.members.len()
}

impl ThinLearning {
    pub fn new(sieve: Sieve, usual: Vec<Numeration>) -> Self {
        let (sample, learned_from, fitted, offers, rejected, corrections) = Default::default();
        let digits = Some(FIRST_DIGITS);
        Self { sieve, usual, digits, sample, learned_from, fitted, offers, rejected, corrections }
    }

    /// The first values that pass `test`.
    pub fn solve(
        &mut self,
        budget: &Budget,
        mut test: impl FnMut(&Automaton, &Budget) -> Result<Tested>,
    ) -> Result<Option<Solved>> {
        loop {
            let Some(offer) = self.offers.last().cloned() else {
                let Some(digits) = self.digits else { return Ok(None) };
                match &self.learned_from {
                    Some(last) if digits * last.arity > MOST_DIGITS => {
                        self.follow(digits, budget)?
                    }
                    _ => self.learn(digits, budget)?,
                }
                continue;
            };
            let mended = match rationed(self.steps_for_a_proof(), budget, |it| test(&offer, it))? {
                Some(Ok((solved, None))) => return Ok(Some(solved)),
                Some(Ok((solved, Some(wrong)))) => self.mended(&solved, &wrong, budget)?,
                Some(Err(_)) => None,
                None => {
                    self.offers.pop();
                    continue;
                }
            };
            self.offers.retain(|it| *it != offer);
            self.fitted.retain(|it| *it != offer);
            self.rejected.push(offer);
            if let Some(mended) = mended.filter(|it| !self.rejected.contains(it)) {
                self.fitted.push(mended.clone());
                self.offers.push(mended);
            }
        }
    }

    /// Whether the search is not over, and an automaton seems to be nearly right.
    pub fn has_lead(&self) -> bool {
        let leads = if self.digits.is_some() { &self.fitted } else { &self.offers };
        self.learned_from.iter().any(|sample| leads.iter().any(|it| is_lead(it, sample)))
    }

    fn steps_for_a_proof(&self) -> u64 {
        let Some((digits, last)) = self.digits.zip(self.learned_from.as_ref()) else {
            return u64::MAX;
        };
        let sieved = if digits * last.arity > MOST_DIGITS { 0 } else { 1 << (digits * last.arity) };
        (sieved / POSITIONS_PER_STEP).max(LEAST_STEPS_FOR_A_PROOF)
    }

    /// Offers the automata that foretold the losses of the next box, or fit it if it is the last.
    fn learn(&mut self, digits: usize, budget: &Budget) -> Result<()> {
        if self.sample.is_none() {
            self.sample = self.sieve.losses(digits, MOST_LINES << digits, budget)?;
        }
        let Some(sample) = &self.sample else {
            self.digits = None;
            return Ok(());
        };
        let along_rays = systems::along_rays(sample);
        let is_aimless = along_rays.is_empty() && self.fitted.is_empty();
        let most = if is_aimless { MOST_DIGITS_WITHOUT_RAYS } else { MOST_DIGITS };
        let is_last = (digits + 1) * sample.arity > most;
        let (mut offers, mut fitted, mut tried) = (Vec::new(), Vec::new(), Vec::new());
        for automaton in &self.fitted {
            if sample.fits(&Logic::new(automaton.numeration(), budget), automaton)? {
                offers.push(automaton.clone());
            }
        }
        let earlier = self.fitted.iter().map(Automaton::numeration);
        for system in self.usual.iter().chain(&along_rays).copied().chain(earlier) {
            if !tried.contains(&system) {
                tried.push(system);
                fitted.extend(sample.learn(&Logic::new(system, budget), &self.corrections)?);
            }
        }
        // With nearly a state for each loss, an automaton is only their list.
        fitted.retain(|it| !self.rejected.contains(it) && 4 * it.states() < sample.members.len());
        let has_rays_to_follow = is_last
            && !is_aimless
            && fitted.iter().any(|it| is_lead(it, sample))
            && Strip::all_of(sample).is_some();
        let is_final = is_last && !has_rays_to_follow;
        let is_short = |it: &&Automaton| is_final && 8 * it.states() < sample.members.len();
        offers.extend(fitted.iter().filter(is_short).cloned());
        offers
            .sort_by_key(|it| Reverse((it.numeration().rules().len(), it.states() * it.letters())));
        (self.offers, self.fitted, self.learned_from) = (offers, fitted, self.sample.take());
        self.digits = (!is_final).then_some(digits + if is_last { FOLLOWED_DIGITS } else { 1 });
        Ok(())
    }

    /// Learns the leads again, from a far longer stretch of the rays, and offers them.
    fn follow(&mut self, digits: usize, budget: &Budget) -> Result<()> {
        let Some(sieved) = &self.learned_from else { return Ok(()) };
        if self.sample.is_none() {
            self.sample = self.sieve.followed(sieved, digits, budget)?;
        }
        let sample = self.sample.as_ref().unwrap_or(sieved);
        let mut offers = Vec::new();
        self.fitted.sort_by_key(Automaton::states);
        for lead in self.fitted.iter().filter(|it| is_lead(it, sieved)).take(MOST_FOLLOWED_LEADS) {
            offers.extend(sample.learn(&Logic::new(lead.numeration(), budget), &self.corrections)?);
        }
        offers.retain(|it| !self.rejected.contains(it));
        // These proofs have no ration, and their cost grows steeply with the states.
        offers.sort_by_key(|it| Reverse(it.states()));
        (self.offers, self.digits) = (offers, None);
        self.learned_from = self.sample.take().or(self.learned_from.take());
        Ok(())
    }

    /// An automaton in the same system that is right at one more point.
    fn mended(
        &mut self,
        solved: &Solved,
        wrong: &Counterexample,
        budget: &Budget,
    ) -> Result<Option<Automaton>> {
        let small =
            |point: Vec<BigUint>| point.iter().map(|at| at.to_u32().map(i64::from)).collect();
        let point = solved.arena.moves.axes.naturals(&wrong.point).and_then(small);
        let sample =
            self.learned_from.as_ref().filter(|_| self.corrections.len() < MOST_CORRECTIONS);
        let Some((point, sample)) = point.zip(sample) else { return Ok(None) };
        let corrections = [&self.corrections[..], &[(point, wrong.truth.is_zero())]].concat();
        let mended = sample.learn(&Logic::new(solved.numeration, budget), &corrections)?;
        self.corrections = corrections;
        Ok(mended)
    }
}
