//! Shows that the moves which the formula promises are there, in tuples of any length.
//!
//! Suppose that a tuple breaks the promise, and move a window along it. At each place the window's
//! items have no good move, whatever the summaries before and after them. So collect, for each
//! summary of the whole tuple, those of all the beginnings that can be passed in this way. If none
//! of them can be completed, there is no such tuple. For Nim, this is Bouton's argument: heaps that
//! all lack the top bit of the xor cannot add up to it.

use std::ops::{Range, RangeInclusive};

use grundy_formula::Expr;
use grundy_logic::Set;

use super::existence::{Promise, kept_at_length};
use super::frame::{Frame, State};
use super::setting::Setting;
use super::summaries::Growth;
use crate::algebra::terms::{self, equal};
use crate::description::{Fold, Slot};
use crate::refusal::{Refusal, Result};

/// A move that reads more items is left out, as is one whose items are not side by side.
const WIDEST: usize = 3;

/// The folds that sum up a whole tuple.
fn totals(setting: &Setting) -> Result<Vec<Fold>> {
    let claim = setting.claim;
    let mut asked: Vec<_> =
        claim.functions().into_iter().flat_map(|it| &it.folds).map(|it| it.1.clone()).collect();
    for one in &claim.rules.moves {
        let whole = one.folds.iter().filter(|it| it.2.len() == one.pattern.len());
        asked.extend(whole.map(|it| it.1.clone()));
    }
    let mut totals = Vec::new();
    for fold in asked.iter().flat_map(|fold| [fold.companion(), Some(fold.clone())]).flatten() {
        let fold = setting.standard(&fold)?;
        totals.extend(fold.filter(|it| it.term != 0.into() && !totals.contains(it)));
    }
    Ok(totals)
}

impl Frame<'_> {
    /// The equations that give each of some variables the value of a fold on a state.
    fn summed_up(
        &mut self,
        state: &State,
        totals: &[Fold],
        variables: &[usize],
    ) -> Result<Vec<Expr>> {
        let equation =
            |(fold, &at): (_, &usize)| Ok(equal(&Expr::Number(at), &self.fold(fold, state)?));
        totals.iter().zip(variables).map(equation).collect()
    }

    /// A set with the equations, and without the folds of the runs that are `hidden`.
    fn with_totals(
        &self,
        set: &Set,
        equations: &[Expr],
        hidden: impl Fn(usize) -> bool,
    ) -> Result<Set> {
        let automata = &self.setting.automata;
        let is_in_set = |at: &usize| set.mentions(automata.tracks(&[*at])[0]);
        let mut variables = terms::variables(equations);
        variables.extend(self.folds.iter().map(|it| it.0).filter(is_in_set));
        let mut set = automata.logic.and(set, &self.possible(&variables)?)?;
        for next in 0..=equations.len() {
            // Each goes as soon as it can, since every variable doubles the size of an automaton.
            let is_done = |at: &usize| equations[next..].iter().all(|it| !it.uses(*at));
            let done = self.folds.iter().filter(|it| hidden(it.2)).map(|it| it.0).filter(is_done);
            set = automata
                .narrowed(automata.exists(&Vec::from_iter(done), &set)?, equations.get(next))?;
        }
        Ok(set)
    }
}

/// The totals at which there may be a move.
fn with_a_move(setting: &Setting, totals: &[Fold], variables: &[usize]) -> Result<Set> {
    let (automata, mut all) = (&setting.automata, Set::from(false));
    for (index, one) in setting.claim.rules.moves.iter().enumerate() {
        let mut frame = Frame::new(setting, &one.pattern);
        let own: Vec<_> = totals.iter().map(|_| frame.fresh()).collect();
        let equations = frame.summed_up(&frame.state(frame.all()), totals, &own)?;
        for step in frame.placed(one, &frame.all().map(|at| at..at + 1).collect())? {
            let goal = frame.goal(Promise::AnyMove, index, step)?;
            let moves = automata.exists(&goal.counters, &frame.unmet(&[goal.condition], &[])?)?;
            let moves = frame.with_totals(&moves, &equations, |_| true)?;
            let moves =
                automata.keeping(&Vec::from_iter(frame.inputs().chain(own.clone())), &moves)?;
            all = automata.logic.or(&all, &automata.renamed(&moves, &own, variables)?)?;
        }
    }
    Ok(all)
}

/// Fewer kinds of move make smaller automata, so those on one item are tried by themselves first.
pub(super) fn kept_at_every_length(setting: &Setting, promise: Promise) -> Result<()> {
    let widths =
        || setting.claim.rules.moves.iter().map(|one| one.width()).filter(|&it| it <= WIDEST);
    let all = widths().min().unwrap_or(1)..=widths().max().unwrap_or(1).max(1);
    if all != (1..=1) && widths().any(|width| width == 1) {
        match kept_by(setting, promise, &(1..=1)) {
            Err(Refusal::Weak(_)) => {}
            ended => return ended,
        }
    }
    kept_by(setting, promise, &all)
}

/// By the moves that read so many items.
fn kept_by(setting: &Setting, promise: Promise, widths: &RangeInclusive<usize>) -> Result<()> {
    let width = *widths.end();
    for length in 0..=width {
        kept_at_length(setting, promise, length)?;
    }
    let slots = [vec![Slot::Run], vec![Slot::Item(0); width], vec![Slot::Run]].concat();
    let (mut frame, after, logic) =
        (Frame::new(setting, &slots), width + 1, &setting.automata.logic);
    let places: [Range<usize>; 3] = [1..after + 1, 0..after, 0..after + 1];
    let mut stuck = Vec::new();
    for slots in &places {
        let given = frame.promises(promise, &frame.state(slots.clone()))?;
        let goals = frame.goals(promise, slots.clone(), widths)?;
        stuck.push(frame.unmet(&given, &goals)?);
        // In a game that is played at one end, this is all that there is to show.
        if stuck.len() < places.len() && stuck.iter().any(Set::is_empty) {
            return Ok(());
        }
    }
    let totals = totals(setting)?;
    let variables: Vec<_> = totals.iter().map(|_| frame.fresh()).collect();
    for (set, slots) in stuck.iter_mut().zip(places) {
        let equations = frame.summed_up(&frame.state(slots), &totals, &variables)?;
        *set = frame.with_totals(set, &equations, |run| run == after)?;
    }
    let growth = Growth::new(&mut frame)?;
    let mut first = logic.and(&stuck[0], &growth.start(&frame)?)?;
    if promise.needs_a_move(setting) {
        first = logic.and(&first, &with_a_move(setting, &totals, &variables)?)?;
    }
    let passed = growth.closure(&frame, growth.next(&frame, &first)?, &stuck[2])?;
    if logic.and(&passed, &stuck[1])?.is_empty() { Ok(()) } else { Err(promise.broken(setting)) }
}
