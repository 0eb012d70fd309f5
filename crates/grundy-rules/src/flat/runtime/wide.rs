//! Integers of several words, with the operations that masks need.
//!
//! Their limbs come in blocks, so that the usual sizes take loops of a fixed length.

use std::cell::Cell;
use std::cmp::Ordering;

use super::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;

/// Limbs in a block.
const BLOCK: usize = 4;
/// Longer integers are left to the interpreter.
const MOST_LIMBS: usize = 1 << 10;

/// Any integer, as limbs without end.
#[derive(Clone, Copy)]
struct Limbs<'a> {
    stored: &'a [Cell<Word>],
    /// What lies beyond them: all zeros or all ones.
    fill: u64,
}

impl Limbs<'_> {
    #[inline(always)]
    fn at(self, index: usize) -> u64 {
        self.stored.get(index).map_or(self.fill, |limb| limb.get().0)
    }
}

#[inline(always)]
fn fill_after(limb: u64) -> u64 {
    (limb as i64 >> 63) as u64
}

/// Whether the limbs after the first say nothing but its sign.
#[inline(always)]
fn repeat_sign(limbs: &[u64]) -> bool {
    limbs[1..].iter().fold(0, |rest, limb| rest | limb ^ fill_after(limbs[0])) == 0
}

#[inline(always)]
fn limb_at<const N: usize>(limbs: &[u64; N], index: usize) -> u64 {
    if index < N { limbs[index] } else { fill_after(limbs[N - 1]) }
}

/// As `std::array::from_fn`, but surely inlined.
#[inline(always)]
fn array<const N: usize>(mut limb: impl FnMut(usize) -> u64) -> [u64; N] {
    let mut limbs = [0; N];
    for (index, place) in limbs.iter_mut().enumerate() {
        *place = limb(index);
    }
    limbs
}

/// The 64 bits of two limbs that start `bits` into the lower one.
#[inline(always)]
fn window(low: u64, high: u64, bits: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (bits % 64)) as u64
}

/// The high limb of two, after a shift to the left.
#[inline(always)]
fn carried(low: u64, high: u64, bits: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) << (bits % 64) >> 64) as u64
}

/// Gives each limb of the result from those of the operands, from the lowest up.
#[inline(always)]
fn by_limbs(operator: Operator) -> impl FnMut(u64, u64) -> u64 {
    let mut carry = operator == Operator::Subtract;
    move |a, b| match operator {
        Operator::And => a & b,
        Operator::Or => a | b,
        Operator::Xor => a ^ b,
        _ => {
            let sum;
            (sum, carry) = a.carrying_add(if operator == Operator::Add { b } else { !b }, carry);
            sum
        }
    }
}

impl Runtime {
    /// `spare` holds the limb of a small integer.
    #[inline(always)]
    fn limbs<'a>(&'a self, word: Word, spare: &'a Cell<Word>) -> Flat<Limbs<'a>> {
        let stored = if word.0 as u8 == tag::WIDE {
            self.cells(word)
        } else {
            spare.set(Word(word.small().ok_or(Bail)? as u64));
            std::slice::from_ref(spare)
        };
        Ok(Limbs { stored, fill: stored.last().map_or(0, |limb| fill_after(limb.get().0)) })
    }

    /// The integer with `count` limbs, which are asked for from the lowest up.
    pub fn of_limbs(&self, count: usize, limb: impl FnMut(usize) -> u64) -> Flat {
        require(count <= MOST_LIMBS)?;
        let mut limbs: smallvec::SmallVec<[u64; 16]> = (0..count).map(limb).collect();
        limbs.resize(count.next_multiple_of(BLOCK), fill_after(limbs[count - 1]));
        while limbs.len() > BLOCK && repeat_sign(&limbs[limbs.len() - BLOCK - 1..]) {
            limbs.truncate(limbs.len() - BLOCK);
        }
        match limbs[..] {
            [a, b, c, d] => self.of_blocks([a, b, c, d]),
            _ => self.build(tag::WIDE, limbs.into_iter().map(Word)),
        }
    }

    /// For up to three blocks. Every index is a constant, so that the limbs stay in registers.
    #[inline(always)]
    fn of_blocks<const N: usize>(&self, limbs: [u64; N]) -> Flat {
        if N > 2 * BLOCK && !repeat_sign(&limbs[2 * BLOCK - 1..]) {
            self.stored::<N>(&limbs)
        } else if N > BLOCK && !repeat_sign(&limbs[BLOCK - 1..2 * BLOCK]) {
            self.stored::<{ 2 * BLOCK }>(&limbs)
        } else {
            match Word::checked_int(limbs[0] as i64) {
                Some(small) if repeat_sign(&limbs[..BLOCK]) => Ok(small),
                _ => self.stored::<BLOCK>(&limbs),
            }
        }
    }

    #[inline(always)]
    fn stored<const N: usize>(&self, limbs: &[u64]) -> Flat {
        let wide = self.allocate(tag::WIDE, N)?;
        let cells = self.fields::<N>(wide);
        (0..N).for_each(|index| cells[index].set(Word(limbs[index])));
        Ok(wide)
    }

    /// The first `N` limbs of an integer that has no more, where `N` is one block or two.
    #[inline(always)]
    fn first_limbs<const N: usize>(&self, word: Word) -> [u64; N] {
        if word.is_int() {
            let low = word.number() as u64;
            array(|index| if index == 0 { low } else { fill_after(low) })
        } else if N == BLOCK || word.length() == N {
            let cells = self.fields::<N>(word);
            array(|index| cells[index].get().0)
        } else {
            let cells = self.fields::<BLOCK>(word);
            let block = array::<BLOCK>(|index| cells[index].get().0);
            array(|index| limb_at(&block, index))
        }
    }

    #[inline]
    pub fn integer(&self, number: i64) -> Flat {
        Word::checked_int(number).map_or_else(|| self.of_limbs(1, |_| number as u64), Ok)
    }

    /// For two words that are `INT` or `WIDE`, and an operator that neither multiplies nor divides.
    #[inline(always)]
    pub fn wide(&self, operator: Operator, left: Word, right: Word) -> Flat {
        let length = |word: Word| if word.is_int() { 0 } else { word.length() };
        let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        if is_shift && !(right.is_int() && right.count() < 64 * BLOCK) {
            return self.of_any_length(operator, left, right);
        }
        match length(left).max(length(right)) {
            ..=BLOCK => self.of_length::<BLOCK, { 2 * BLOCK }>(operator, left, right),
            length if length == 2 * BLOCK => {
                self.of_length::<{ 2 * BLOCK }, { 3 * BLOCK }>(operator, left, right)
            }
            _ => self.of_any_length(operator, left, right),
        }
    }

    /// The operands have up to `N` limbs, a shift is by less than a block, and `LONGER` is one
    /// block more than `N`.
    #[inline(always)]
    fn of_length<const N: usize, const LONGER: usize>(
        &self,
        operator: Operator,
        left: Word,
        right: Word,
    ) -> Flat {
        let a = self.first_limbs::<N>(left);
        let (whole, bits) = (right.count() / 64, right.count() % 64);
        match operator {
            Operator::ShiftLeft => {
                let below = |index: usize| if index == 0 { 0 } else { limb_at(&a, index - 1) };
                let mut shifted =
                    array::<LONGER>(|index| carried(below(index), limb_at(&a, index), bits));
                for _ in 0..whole {
                    shifted = array(|index| if index == 0 { 0 } else { shifted[index - 1] });
                }
                self.of_blocks(shifted)
            }
            Operator::ShiftRight => {
                let mut shifted =
                    array::<N>(|index| window(a[index], limb_at(&a, index + 1), bits));
                for _ in 0..whole {
                    shifted = array(|index| limb_at(&shifted, index + 1));
                }
                self.of_blocks(shifted)
            }
            Operator::Add | Operator::Subtract => {
                let (b, mut limb) = (self.first_limbs::<N>(right), by_limbs(operator));
                self.of_blocks(array::<LONGER>(|index| {
                    limb(limb_at(&a, index), limb_at(&b, index))
                }))
            }
            _ => {
                let (b, mut limb) = (self.first_limbs::<N>(right), by_limbs(operator));
                self.of_blocks(array::<N>(|index| limb(a[index], b[index])))
            }
        }
    }

    #[inline(never)]
    fn of_any_length(&self, operator: Operator, left: Word, right: Word) -> Flat {
        let spares = [Cell::new(Word(0)), Cell::new(Word(0))];
        let (a, b) = (self.limbs(left, &spares[0])?, self.limbs(right, &spares[1])?);
        let places = right.small().and_then(|it| usize::try_from(it).ok()).ok_or(Bail);
        let (length, whole) = (a.stored.len(), places.map(|places| places / 64));
        match operator {
            Operator::ShiftLeft => {
                let (whole, bits) = (whole?, places?);
                let moved = |index: usize, down| index.checked_sub(down).map_or(0, |it| a.at(it));
                self.of_limbs(length + whole + 1, |index| {
                    carried(moved(index, whole + 1), moved(index, whole), bits)
                })
            }
            Operator::ShiftRight => {
                let (whole, bits) = (whole?, places?);
                self.of_limbs(length, |index| {
                    window(a.at(index + whole), a.at(index + whole + 1), bits)
                })
            }
            _ => {
                let mut limb = by_limbs(operator);
                self.of_limbs(length.max(b.stored.len()) + 1, |index| {
                    limb(a.at(index), b.at(index))
                })
            }
        }
    }

    pub fn order_integers(&self, left: Word, right: Word) -> Flat<Ordering> {
        let spares = [Cell::new(Word(0)), Cell::new(Word(0))];
        let (a, b) = (self.limbs(left, &spares[0])?, self.limbs(right, &spares[1])?);
        let from_the_top = (0..a.stored.len().max(b.stored.len())).rev();
        let limbs = from_the_top.map(|index| a.at(index).cmp(&b.at(index))).find(|it| it.is_ne());
        Ok(b.fill.cmp(&a.fill).then(limbs.unwrap_or(Ordering::Equal)))
    }

    /// Folds the limbs of an integer that is not negative, from the highest down.
    #[inline]
    pub fn fold_limbs(&self, word: Word, step: impl Fn(u64, u64) -> u64) -> Flat<u64> {
        let spare = Cell::new(Word(0));
        let limbs = self.limbs(word, &spare)?;
        require(limbs.fill == 0)?;
        Ok(limbs.stored.iter().rev().fold(0, |all, limb| step(all, limb.get().0)))
    }
}
