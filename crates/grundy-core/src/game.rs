//! The one trait that engines know.

use std::hash::Hash;

use crate::{Budget, Nimber, Outcome, Points, Stop};

/// Why a visit to a position's options ended before the last one.
#[derive(Clone, Debug)]
pub enum Halt {
    /// The visitor has seen what it needs.
    Enough,
    /// The work cannot go on.
    Stop(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

/// What a visitor returns, so that `?` both stops early and passes failures on.
pub type Flow = Result<(), Halt>;

/// Whether a visit ran to its end.
pub fn finished(flow: Flow) -> Result<bool, Stop> {
    match flow {
        Ok(()) => Ok(true),
        Err(Halt::Enough) => Ok(false),
        Err(Halt::Stop(stop)) => Err(stop),
    }
}

/// Options, one after another.
#[derive(Clone, Debug)]
pub struct Listing<P> {
    /// The components of them all.
    pub parts: Vec<P>,
    /// Where each option's components end.
    pub ends: Vec<usize>,
}

impl<P> Default for Listing<P> {
    fn default() -> Self {
        Self { parts: Vec::new(), ends: Vec::new() }
    }
}

impl<P> Listing<P> {
    /// Removes every option.
    #[inline]
    pub fn clear(&mut self) {
        self.parts.clear();
        self.ends.clear();
    }
}

/// The rules of an impartial game.
pub trait Game: Sync {
    /// Everything that decides which moves are left.
    type Position: Clone + Eq + Hash;

    /// Whether it has [`list_few`](Self::list_few).
    const LISTS_FEW: bool = false;

    /// Visits the result of each move, given as its independent components.
    fn options(
        &self,
        position: &Self::Position,
        budget: &Budget,
        visit: &mut impl FnMut(&[Self::Position]) -> Flow,
    ) -> Flow;

    /// For a game that is quicker at making several options at once: adds the next few to `listing`,
    /// moves `cursor` on from 0, and says whether more may follow. The nimber search then waits
    /// for memory once for them all.
    fn list_few(
        &self,
        _position: &Self::Position,
        _cursor: &mut usize,
        _listing: &mut Listing<Self::Position>,
    ) -> bool {
        false
    }

    /// The outcome, if the rules end the game here by decree, whatever the convention. Such a
    /// position has no options, and a game that has any joins no sum.
    fn verdict(
        &self,
        _position: &Self::Position,
        _budget: &Budget,
    ) -> Result<Option<Outcome>, Stop> {
        Ok(None)
    }

    /// Whether play is known to end from every position. Only then do two equal components cancel:
    /// copying each move of a game that goes on for ever is a draw, and no win.
    fn ends(&self) -> bool {
        false
    }

    /// For rules that may never end: how many moves from `root` a search may go.
    fn depth_limit(&self, _root: &Self::Position, _budget: &Budget) -> Option<usize> {
        None
    }

    /// The position as text, to show a chain that passes the depth limit.
    fn describe(&self, _position: &Self::Position) -> String {
        String::new()
    }

    /// A guess at how hard the position is to solve. The nimber search tries easy options first.
    fn difficulty(&self, _position: &Self::Position) -> u32 {
        0
    }

    /// Asked whether a position has a value above this, the nimber search finds the whole value instead.
    /// That is quicker in a game of large values, where it would be asked about many.
    fn largest_target(&self) -> u32 {
        u32::MAX
    }

    /// The bytes that a position holds outside itself, for the memory limit.
    fn footprint(&self, _position: &Self::Position) -> usize {
        0
    }
}

/// A game in which moves earn points, and whoever has more at the end wins.
pub trait ScoredGame: Game {
    /// Visits what each move earns, and the one position that it leaves.
    fn scored_options(
        &self,
        position: &Self::Position,
        budget: &Budget,
        visit: &mut impl FnMut(&Points, &Self::Position) -> Flow,
    ) -> Flow;
}

/// A game whose Grundy values a theorem gives, at any size.
pub trait ClosedForm: Game {
    /// The position's Grundy value.
    fn value(&self, position: &Self::Position) -> Nimber;

    /// Visits every option of value `target`, which may be above the position's own.
    fn moves_to(
        &self,
        position: &Self::Position,
        target: &Nimber,
        visit: &mut impl FnMut(&[Self::Position]) -> Flow,
    ) -> Flow;
}
