//! All games as one, with each position taken apart as far as its game can.

use grundy_core::{Budget, Flow, Game, Stop};
use smallvec::SmallVec;

use crate::game::{AnyGame, Component};

pub(super) struct InPieces;

type Pieces = SmallVec<[Component; 4]>;

impl InPieces {
    /// The pieces from which a search of this sum starts.
    pub fn of(components: &[Component], budget: &Budget) -> Result<Pieces, Stop> {
        let reduced = components.iter().map(|component| component.reduced(budget));
        Ok(Self::split(&reduced.collect::<Result<Pieces, _>>()?))
    }

    fn split(components: &[Component]) -> Pieces {
        let mut pieces = SmallVec::new();
        for Component { game, state } in components {
            game.rules()
                .pieces(state, &mut |state| pieces.push(Component { game: game.clone(), state }));
        }
        pieces
    }
}

impl Game for InPieces {
    type Position = Component;

    fn options(
        &self,
        piece: &Component,
        budget: &Budget,
        visit: &mut impl FnMut(&[Component]) -> Flow,
    ) -> Flow {
        AnyGame.options(piece, budget, &mut |parts| visit(&Self::split(parts)))
    }

    fn depth_limit(&self, root: &Component, budget: &Budget) -> Option<usize> {
        AnyGame.depth_limit(root, budget)
    }

    fn describe(&self, piece: &Component) -> String {
        AnyGame.describe(piece)
    }

    fn footprint(&self, piece: &Component) -> usize {
        AnyGame.footprint(piece)
    }
}
