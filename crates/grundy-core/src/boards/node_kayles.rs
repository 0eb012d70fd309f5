//! Node Kayles: take a vertex, with its neighbours (T. J. Schaefer, 1978).

use smallvec::SmallVec;

use super::network::split;
use super::symmetries::symmetries;
use super::{Bits, BoardGame, Network, ones};
use crate::{Budget, Flow, Game};

type Images<B> = SmallVec<[B; 16]>;

/// The game on the connected subsets of one graph, up to its symmetries.
#[derive(Clone, Debug)]
pub(super) struct NodeKayles<B> {
    reach: Vec<B>,
    /// For each vertex, its image under each symmetry.
    images: Vec<Vec<B>>,
    symmetry_count: usize,
}

impl<B: Bits> NodeKayles<B> {
    /// For a graph whose vertices fit `B`.
    pub fn new(network: &Network) -> Self {
        let symmetries = symmetries(network);
        let images = |vertex| symmetries.iter().map(|map: &Vec<_>| B::only(map[vertex])).collect();
        Self {
            reach: network.narrowed(),
            images: (0..network.count()).map(images).collect(),
            symmetry_count: symmetries.len(),
        }
    }

    /// Adds vertices to each image of a set, or takes them out.
    #[inline]
    fn toggle(&self, images: &mut [B], vertices: B) {
        for vertex in ones(vertices) {
            images.iter_mut().zip(&self.images[vertex]).for_each(|(all, &one)| *all = *all ^ one);
        }
    }

    /// Visits the pieces of `rest`. A large one takes its images from those of `whole`.
    #[inline]
    fn each_piece(&self, rest: B, whole: (B, &[B]), images: &mut [B], mut visit: impl FnMut(B)) {
        split(rest, &self.reach, |piece| {
            if self.symmetry_count == 1 {
                return visit(piece);
            } else if 2 * piece.count_ones() > whole.0.count_ones() {
                images.copy_from_slice(whole.1);
                self.toggle(images, whole.0 ^ piece);
            } else {
                images.fill(B::zero());
                self.toggle(images, piece);
            }
            visit(images.iter().copied().fold(piece, B::min));
        });
    }

    fn images_of(&self, set: B) -> Images<B> {
        let mut images = Images::from_elem(B::zero(), self.symmetry_count);
        self.toggle(&mut images, set);
        images
    }
}

impl<B: Bits> Game for NodeKayles<B> {
    type Position = B;

    #[inline(always)]
    fn ends(&self) -> bool {
        true
    }

    #[inline]
    fn options(&self, &piece: &B, _: &Budget, visit: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        let whole = self.images_of(piece);
        let (mut images, mut parts) = (whole.clone(), SmallVec::<[B; 8]>::new());
        for vertex in ones(piece) {
            parts.clear();
            let rest = piece & !self.reach[vertex];
            self.each_piece(rest, (piece, &whole), &mut images, |part| parts.push(part));
            visit(&parts)?;
        }
        Ok(())
    }

    #[inline]
    fn difficulty(&self, piece: &B) -> u32 {
        piece.count_ones()
    }
}

impl<B: Bits> BoardGame for NodeKayles<B> {
    fn pieces(&self, cells: u128) -> Vec<B> {
        let (set, mut pieces) = (B::narrow(cells), Vec::new());
        let whole = self.images_of(set);
        self.each_piece(set, (set, &whole), &mut whole.clone(), |piece| pieces.push(piece));
        pieces
    }
}
