//! A game's positions as numbered heaps, for the engines that solve one heap after another.

use std::sync::Arc;

use grundy_core::misere::{HeapGame, Reach};
use grundy_core::{Budget, Flow, Halt, Stop, finished};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use crate::game::{Component, Game, HeapCoding, Step};

/// Where no period can come, every heap on the way must be solved and kept.
pub(super) const MOST_HEAPS: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("a quotient needs moves that leave smaller heaps, and {0} can move to {1}")]
struct NotSmaller(String, String);

pub(crate) struct Numbered(Game, HeapCoding);

impl Numbered {
    pub fn new(game: &Game) -> Option<Self> {
        Some(Self(game.clone(), game.facts().heaps.as_ref()?.coding))
    }

    /// Lets an engine that lists the heaps left in component `index` feed a visitor of steps.
    pub(super) fn steps<'a>(
        &self,
        index: usize,
        visit: &'a mut dyn FnMut(Step) -> Flow,
    ) -> impl FnMut(&[BigUint]) -> Flow + use<'a> {
        let coding = self.1;
        move |heaps| visit(Step::new(index, heaps.iter().map(|it| coding.state(it)).collect()))
    }
}

impl HeapGame for Numbered {
    fn moves(&self, heap: u64, budget: &Budget, visit: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        let Self(game, coding) = self;
        let state = coding.state(&heap.into());
        if !game.rules().is_legal(&state, budget)? {
            return Ok(());
        }
        let size = |part: &_| {
            let size = coding.size(part).and_then(|size| size.to_u64());
            size.filter(|&size| size < heap).ok_or_else(|| {
                let fault = NotSmaller(format!("{game} {heap}"), game.notation().write(part));
                Stop::Fault(Arc::new(fault))
            })
        };
        game.rules().options(&state, budget, &mut |parts| {
            visit(&parts.iter().map(size).collect::<Result<SmallVec<[u64; 2]>, _>>()?)
        })
    }

    fn reach(&self) -> Option<Reach> {
        self.0.facts().heaps.as_ref()?.kind.as_ref()?.reach()
    }
}

/// A component as a heap. Unless its game is a known one, the engines find out on their way up to it
/// whether moves leave smaller heaps.
pub(super) fn heap_of(component: &Component) -> Option<(Numbered, BigUint)> {
    let heaps = component.game.facts().heaps.as_ref()?;
    let size = heaps.coding.size(&component.state)?;
    let is_in_reach = heaps.kind.is_some() || size <= MOST_HEAPS.into();
    is_in_reach.then(|| (Numbered(component.game.clone(), heaps.coding), size))
}

/// `None` if the rules failed on the way up. They need not hold at heaps that play never reaches,
/// and a search meets the faults that matter.
pub(super) fn unless_faulty<T>(found: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match found {
        Err(Stop::Fault(_) | Stop::Endless(_)) => Ok(None),
        found => found.map(Some),
    }
}

/// Runs a visit to each component, and passes on at the end that any of them may have missed a move.
pub(super) fn each_component(
    count: usize,
    visit: &mut dyn FnMut(Step) -> Flow,
    mut visit_component: impl FnMut(usize, &mut dyn FnMut(Step) -> Flow) -> Flow,
) -> Flow {
    let mut ending = Ok(());
    for index in 0..count {
        let mut wish = Ok(());
        let flow = visit_component(index, &mut |step| {
            visit(step).inspect_err(|halt| wish = Err(halt.clone()))
        });
        wish?;
        if !finished(flow)? {
            ending = Err(Halt::Enough);
        }
    }
    ending
}
