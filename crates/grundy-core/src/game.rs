//! The one trait that engines know.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr};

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

/// How many [removals](Game::removals) are made at once.
pub const GROUP: usize = 8;

/// A move that is legal while the cells that it `needs` are there, and that `takes` some away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Removal<P> {
    /// What must be there.
    pub needs: P,
    /// What is gone afterwards.
    pub takes: P,
}

impl<P: Copy + Default + Eq + BitAnd<Output = P> + BitOr<Output = P>> Removal<P> {
    /// Whether this move can be made on these cells.
    #[inline(always)]
    pub(crate) fn is_legal(&self, cells: P) -> bool {
        cells & self.needs == self.needs
    }

    /// See [`Game::pair`].
    #[inline(always)]
    pub(crate) fn with(&self, other: &Self) -> (P, bool) {
        let clashes = self.needs & other.takes | self.takes & other.needs;
        (self.takes | other.takes, clashes == P::default())
    }
}

/// What a game's [difficulties](Game::difficulty) mean.
#[derive(Clone, Copy, Debug)]
pub struct DifficultyScale {
    /// A position that is this much harder takes two or three times as long.
    pub step: u32,
    /// From here on a position takes far longer to solve than twenty take to list.
    pub hard: u32,
}

/// The rules of an impartial game.
pub trait Game: Sync {
    /// Everything that decides which moves are left.
    type Position: Clone + Eq + Hash;

    /// Whether it has [`removals`](Self::removals), and the five methods after that.
    const HAS_REMOVALS: bool = false;

    /// Visits the result of each move, given as its independent components.
    fn options(
        &self,
        position: &Self::Position,
        budget: &Budget,
        visit: &mut impl FnMut(&[Self::Position]) -> Flow,
    ) -> Flow;

    /// For a game whose moves take cells away: adds the legal moves, those that leave little first.
    fn removals(&self, _position: &Self::Position, _moves: &mut Vec<Removal<Self::Position>>) {}

    /// What two such moves take together, and whether they can be made in either order.
    fn pair(
        first: &Removal<Self::Position>,
        _second: &Removal<Self::Position>,
    ) -> (Self::Position, bool) {
        (first.takes.clone(), false)
    }

    /// Splits what is left of the position without each set in `taken`, which has at most [`GROUP`].
    /// To the empty `rows` it adds one with the first component for each set, one with the second,
    /// and so on. Places with no component get the empty position.
    fn split_rests(
        &self,
        _position: &Self::Position,
        _taken: &[Self::Position],
        _rows: &mut Vec<[Self::Position; GROUP]>,
    ) {
    }

    /// Whether a position has no cells, like those that fill up the rows of components.
    fn is_empty(_position: &Self::Position) -> bool {
        false
    }

    /// Whether splitting a whole group of this position's rests costs little more than one does.
    fn splits_at_once(&self, _position: &Self::Position) -> bool {
        false
    }

    /// Writes to `forms` the position that stands, in normal play, for each of the first `count`
    /// such components. Both slices have a [`GROUP`] more, which it may read and write.
    fn standardise(&self, _parts: &[Self::Position], _forms: &mut [Self::Position], _count: usize) {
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

    /// If it is given, the nimber search looks a move further before it chooses among hard options.
    fn difficulty_scale(&self) -> Option<DifficultyScale> {
        None
    }

    /// Adds the [`difficulty`](Self::difficulty) of each position.
    #[inline(always)]
    fn difficulties(&self, positions: &[Self::Position], difficulties: &mut Vec<u32>) {
        difficulties.extend(positions.iter().map(|position| self.difficulty(position)));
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
