//! Small undirected graphs.

use super::{Bits, MOST_CELLS, ones};

/// A graph of at most [`MOST_CELLS`] vertices, numbered from 0.
///
/// ```
/// use grundy_core::boards::Network;
///
/// let path = Network::new(3, |a, b| a + 1 == b).unwrap();
/// assert_eq!(path.reach(1), 0b111);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    reach: Vec<u128>,
}

impl Network {
    /// Joins two vertices if `is_edge` holds of them in either order. `None` if there are too many.
    pub fn new(count: usize, is_edge: impl Fn(usize, usize) -> bool) -> Option<Self> {
        let reach = |one: usize| {
            let near = |&other: &usize| one == other || is_edge(one, other) || is_edge(other, one);
            (0..count).filter(near).map(u128::only).sum()
        };
        (count <= MOST_CELLS).then(|| Self { reach: (0..count).map(reach).collect() })
    }

    /// How many vertices it has.
    pub fn count(&self) -> usize {
        self.reach.len()
    }

    /// A vertex and its neighbours.
    pub fn reach(&self, vertex: usize) -> u128 {
        self.reach[vertex]
    }

    /// Visits the connected pieces of a set of vertices.
    pub fn each_piece(&self, vertices: u128, visit: impl FnMut(u128)) {
        split(vertices, &self.reach, visit);
    }

    /// The [`reach`](Self::reach) of each vertex, in a word that holds them all.
    pub(super) fn narrowed<B: Bits>(&self) -> Vec<B> {
        self.reach.iter().copied().map(B::narrow).collect()
    }
}

/// Visits the connected pieces of `set`, given the neighbours of each vertex.
#[inline]
pub(super) fn split<B: Bits>(mut set: B, neighbours: &[B], mut visit: impl FnMut(B)) {
    while !set.is_zero() {
        let (mut piece, mut frontier) = (set.least(), set.least());
        while !frontier.is_zero() && piece != set {
            let near = ones(frontier).fold(B::zero(), |all, vertex| all | neighbours[vertex]);
            frontier = near & set & !piece;
            piece = piece | frontier;
        }
        visit(piece);
        set = set ^ piece;
    }
}
