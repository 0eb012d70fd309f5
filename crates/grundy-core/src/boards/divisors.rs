//! The game of divisors on the subsets of some numbers. Those that no chain of divisibility joins
//! are independent games.
//!
//! Among 1 to 100, exchanging 37 and 74 for 41 and 82 changes nothing. Such blocks of multiples lie
//! side by side in the mask, and the canonical form has them sorted.

use num_bigint::BigUint;
use num_traits::Zero;
use smallvec::SmallVec;

use super::network::split;
use super::{Bits, BoardGame, ones};
use crate::{Budget, Flow, Game};

#[derive(Clone, Debug)]
pub(super) struct DivisorBoard<B> {
    /// The number of the board that each bit stands for.
    order: Vec<usize>,
    divisors: Vec<B>,
    related: Vec<B>,
    runs: Vec<Run>,
}

/// Blocks of bits that can be exchanged.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: usize,
    length: usize,
    count: usize,
}

/// Classes of disjoint sets of multiples, of which any two in a class can be exchanged.
fn exchangeable(divides: &[Vec<bool>]) -> Vec<Vec<Vec<usize>>> {
    let all = 0..divides.len();
    let can_exchange = |one: &[usize], other: &[usize]| {
        let mut image: Vec<_> = all.clone().collect();
        one.iter().zip(other).for_each(|(&one, &other)| image.swap(one, other));
        let is_kept = |a: usize, b: usize| divides[a][b] == divides[image[a]][image[b]];
        one.len() == other.len()
            && one.iter().all(|member| !other.contains(member))
            && one.iter().all(|&a| all.clone().all(|b| is_kept(a, b) && is_kept(b, a)))
    };
    let multiples = |a: usize| all.clone().filter(|&b| divides[a][b]).collect::<Vec<_>>();
    let (mut classes, mut used) = (Vec::new(), vec![false; divides.len()]);
    for first in all.clone() {
        let (mut class, mut taken) = (Vec::<Vec<usize>>::new(), used.clone());
        for block in (first..divides.len()).map(multiples) {
            let fits = class.first().map_or(block[0] == first, |model| can_exchange(model, &block));
            if fits && block.iter().all(|&member| !taken[member]) {
                block.iter().for_each(|&member| taken[member] = true);
                class.push(block);
            }
        }
        if class.len() > 1 {
            classes.push(class);
            used = taken;
        }
    }
    classes
}

impl<B: Bits> DivisorBoard<B> {
    /// For ascending positive numbers that are few enough for `B`.
    pub fn new(numbers: &[BigUint]) -> Self {
        let row = |a: &BigUint| numbers.iter().map(|b: &BigUint| (b % a).is_zero()).collect();
        let divides: Vec<Vec<bool>> = numbers.iter().map(row).collect();
        let (mut order, mut runs) = (Vec::new(), Vec::new());
        for class in exchangeable(&divides) {
            runs.push(Run { start: order.len(), length: class[0].len(), count: class.len() });
            order.extend(class.concat());
        }
        let others: Vec<_> = (0..numbers.len()).filter(|index| !order.contains(index)).collect();
        order.extend(others);
        let masks = |joined: &dyn Fn(usize, usize) -> bool| {
            let mask =
                |&a| (0..order.len()).filter(|&bit| joined(a, order[bit])).map(u128::only).sum();
            order.iter().map(mask).map(B::narrow).collect()
        };
        let divisors = masks(&|a, b| divides[b][a]);
        let related = masks(&|a, b| divides[a][b] || divides[b][a]);
        Self { order, divisors, related, runs }
    }

    #[inline]
    fn canonical(&self, mut piece: B) -> B {
        for &Run { start, length, count } in &self.runs {
            let block =
                |piece: B, index: usize| piece >> (start + index * length) & B::below(length);
            for unsorted in 1..count {
                for index in (0..unsorted).rev() {
                    let (low, high) = (block(piece, index), block(piece, index + 1));
                    if low >= high {
                        break;
                    }
                    piece =
                        piece ^ ((low ^ high) << length | low ^ high) << (start + index * length);
                }
            }
        }
        piece
    }
}

impl<B: Bits> Game for DivisorBoard<B> {
    type Position = B;

    #[inline(always)]
    fn ends(&self) -> bool {
        true
    }

    #[inline]
    fn options(&self, &piece: &B, _: &Budget, visit: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        let mut parts = SmallVec::<[B; 8]>::new();
        for rest in ones(piece).map(|taken| piece & !self.divisors[taken]) {
            parts.clear();
            split(rest, &self.related, |part| parts.push(self.canonical(part)));
            visit(&parts)?;
        }
        Ok(())
    }

    #[inline]
    fn difficulty(&self, piece: &B) -> u32 {
        piece.count_ones()
    }

    fn largest_target(&self) -> u32 {
        3
    }
}

impl<B: Bits> BoardGame for DivisorBoard<B> {
    fn pieces(&self, cells: u128) -> Vec<B> {
        let bits = (0..self.order.len()).filter(|&bit| cells >> self.order[bit] & 1 == 1);
        let (set, mut pieces) = (B::narrow(bits.map(u128::only).sum()), Vec::new());
        split(set, &self.related, |piece| pieces.push(self.canonical(piece)));
        pieces
    }
}
