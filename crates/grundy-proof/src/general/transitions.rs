//! What must hold of every position and every move.

use grundy_formula::{Binary, Expr};

use super::frame::{Frame, State};
use super::setting::Setting;
use crate::algebra::terms::{self, equal, less, not};
use crate::description::{FIRST_INPUT, Fold, ITEM, Move, Order, Part, Slot};
use crate::refusal::{Refusal, Result};

pub(super) const LEAVES: &str = "play may leave the positions that the theorem would be about";
const FAILS: &str = "the rules may raise an error or give a draw at some position";

/// One move, from any position that it fits.
pub(super) struct Transition<'a> {
    pub frame: Frame<'a>,
    /// The conditions under which it is made.
    pub given: Vec<Expr>,
    pub source: State,
    pub target: State,
}

fn require(is_shown: bool, otherwise: &'static str) -> Result<()> {
    if is_shown { Ok(()) } else { Err(Refusal::Weak(otherwise)) }
}

/// That a term has a value, and is not negative. It is not simplified, lest that hide a fault.
pub(super) fn is_natural(term: &Expr) -> Expr {
    Expr::from(0).with(Binary::LessOrEqual, term.clone())
}

/// Shows that the formula and the rules have values everywhere, and agree where play is over.
pub(super) fn check_positions(setting: &Setting) -> Result<()> {
    let (mut frame, claim) = (Frame::whole(setting), setting.claim);
    let state = frame.state(frame.all());
    let given = [frame.is_long_enough(&state)?, frame.is_legal(&state)?];
    let (value, verdict) = (frame.value(&state)?, frame.function(&claim.rules.terminal, &state)?);
    require(frame.shows(&given[..1], is_natural(&given[1]))?, FAILS)?;
    require(frame.shows(&given, is_natural(&verdict))?, FAILS)?;
    require(
        frame.shows(&given, is_natural(&value))?,
        "the formula may be negative or undefined at some position",
    )?;
    let agrees = match claim.outcome_under {
        Some(_) => {
            terms::choose(&verdict, &equal(&terms::add(&verdict, &value), &2.into()), &1.into())
        }
        None => not(&verdict),
    };
    require(
        frame.shows(&given, agrees)?,
        "the formula may differ from `terminal` at some position",
    )?;
    for fault in &claim.rules.faults {
        let Transition { frame, given, .. } = Transition::new(setting, fault, &fault.pattern)?;
        require(frame.shows(&given, 0.into())?, FAILS)?;
    }
    Ok(())
}

impl<'a> Transition<'a> {
    /// The slots are those of the move's pattern, or else its items alone.
    fn new(setting: &'a Setting<'a>, one: &Move, slots: &[Slot]) -> Result<Self> {
        let (mut frame, mut next) = (Frame::new(setting, slots), 0);
        let place = |slot: &Slot| {
            let start = next;
            next += usize::from(*slot != Slot::Run || slots.len() == one.pattern.len());
            start..next
        };
        let placing = one.pattern.iter().map(place).collect();
        // No view meets an item, so there is one step.
        let step = frame.placed(one, &placing)?.pop().ok_or(Refusal::Weak(FAILS))?;
        let source = frame.state(frame.all());
        let given = [frame.is_in_play(&source)?, step.guard].concat();
        Ok(Self { frame, given, source, target: step.target })
    }

    /// A move of one item, with no others beside it.
    pub fn alone(setting: &'a Setting<'a>, one: &Move) -> Result<Self> {
        Self::new(setting, one, &[Slot::Item(0)])
    }

    /// A move to a legal position, once it is shown to stay within the domain.
    pub fn within_domain(setting: &'a Setting<'a>, one: &Move) -> Result<Self> {
        let (mut this, claim) = (Self::new(setting, one, &one.pattern)?, setting.claim);
        let Self { frame, given, source, target } = &mut this;
        let terms = claim.functions().into_iter().flat_map(|it| &it.folds).map(|it| &it.1.term);
        let is_kept = |index: usize| target.numbers.get(index) == source.numbers.get(index);
        require(
            terms::variables(terms)
                .iter()
                .all(|at| at.checked_sub(FIRST_INPUT).is_none_or(is_kept)),
            "a fold depends on an argument that a move changes",
        )?;
        // `legal` was read for tuples of the domain, so it cannot be what keeps play there.
        let is_short = matches!(target.list[..], [] | [Part::Item(_)]);
        require(claim.order == Order::Kept || claim.order == target.order || is_short, LEAVES)?;
        let too_small = Fold::any(&less(&Expr::Number(ITEM), &claim.least_item()));
        let too_small = too_small
            .over((&target.list, target.order), &mut |fold, run| frame.of_run(&fold, run))?;
        let is_long_enough = frame.is_long_enough(target)?;
        require(
            frame.shows(given, not(&too_small))? && frame.shows(given, is_long_enough)?,
            LEAVES,
        )?;
        let is_legal = frame.is_legal(target)?;
        require(frame.shows(given, is_natural(&is_legal))?, FAILS)?;
        given.push(is_legal);
        for condition in &claim.conditions {
            let moved =
                terms::substituted(condition, &|at| target.numbers.get(at - FIRST_INPUT).cloned());
            require(moved == *condition || frame.shows(given, moved)?, LEAVES)?;
        }
        Ok(this)
    }

    /// Shows that it changes the Grundy value, or does not join two losses.
    pub fn check_change(&mut self) -> Result<()> {
        let (before, after) = (self.frame.value(&self.source)?, self.frame.value(&self.target)?);
        let (goal, otherwise) = match self.frame.setting.claim.outcome_under {
            None => (not(&equal(&before, &after)), "some move may keep the formula's value"),
            Some(_) => {
                (before.or(after), "some move may join two positions that the formula calls lost")
            }
        };
        require(self.frame.shows(&self.given, goal)?, otherwise)
    }
}
