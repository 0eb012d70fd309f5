//! Follows a sample's rays out of its box, on two axes.
//!
//! Only the positions in the rays' strips are looked at, and each asks the known losses whether it
//! can move to one. So the work grows with the side of a box, where marking grows with its area.

use grundy_core::Budget;
use grundy_logic::Sample;

use super::{Marker, Sieve, VISITS_PER_STEP};
use crate::refusal::Result;
use crate::strips::Strip;

/// For a position in a strip, should it be a loss.
const BYTES_PER_POINT: usize = 100;

/// Points of a box, by their pairs of binary digits.
struct Tree {
    /// For each block that holds a point: the same for its quarters, or 0. The first is the box.
    blocks: Vec<[u32; 4]>,
    digits: usize,
    visits: u64,
}

fn quarter(point: [i64; 2], digit: usize) -> usize {
    let [first, second] = point.map(|at| (at >> digit) as usize & 1);
    second << 1 | first
}

impl Tree {
    fn of(points: impl IntoIterator<Item = [i64; 2]>, side: i64) -> Self {
        let mut tree = Self { blocks: vec![[0; 4]], digits: side.ilog2() as usize, visits: 0 };
        points.into_iter().for_each(|point| tree.add(point));
        tree
    }

    fn add(&mut self, point: [i64; 2]) {
        let mut block = 0;
        for digit in (0..self.digits).rev() {
            let part = quarter(point, digit);
            if self.blocks[block][part] == 0 {
                self.blocks[block][part] = self.blocks.len() as u32;
                self.blocks.push([0; 4]);
            }
            block = self.blocks[block][part] as usize;
        }
    }

    /// Whether one of the points, as a loss, marks a position.
    fn marks(&mut self, marker: &Marker, position: [i64; 2]) -> bool {
        self.marks_from(marker, position, (self.digits, 0), 0)
    }

    fn marks_from(
        &mut self,
        marker: &Marker,
        position: [i64; 2],
        (digits, block): (usize, usize),
        state: u32,
    ) -> bool {
        self.visits += 1;
        let Some(digit) = digits.checked_sub(1) else { return marker.automaton.output(state) != 0 };
        let (parts, own) = (self.blocks[block], quarter(position, digit));
        (0..4).filter(|&part| parts[part] != 0).any(|part| {
            let to = marker.automaton.step(state, part << 2 | own);
            Some(to) != marker.sinks[0]
                && (Some(to) == marker.sinks[1]
                    || self.marks_from(marker, position, (digit, parts[part] as usize), to))
        })
    }
}

impl Sieve {
    /// The losses of at most `digits` binary digits, supposing that those beyond a smaller sample
    /// keep to its strips. `None` if it has none.
    pub fn followed(
        &self,
        known: &Sample,
        digits: usize,
        budget: &Budget,
    ) -> Result<Option<Sample>> {
        let mut sample = Sample { members: known.members.clone(), ..*known };
        while sample.side < 1 << digits {
            // A strip's direction is known too roughly to go further at once.
            let Some(strips) = Strip::all_of(&sample) else { return Ok(None) };
            self.double(&mut sample, &strips, budget)?;
        }
        Ok(Some(sample))
    }

    fn double(&self, sample: &mut Sample, strips: &[Strip], budget: &Budget) -> Result<()> {
        let (side, mut lease) = (2 * sample.side, budget.lease());
        let points = || strips.iter().flat_map(|strip| strip.points(side));
        lease.resize(BYTES_PER_POINT * points().count())?;
        let mut open: Vec<_> = points().filter(|it| it[0].max(it[1]) >= sample.side).collect();
        // No move raises a coordinate, so none leads to a later position.
        open.sort_unstable();
        let mut losses = Tree::of(sample.members.iter().map(|it| [it[0], it[1]]), side);
        let ([at_once, by_a_loss], mut origin) = (&self.markers, Tree::of([[0, 0]], side));
        for position in open {
            budget.spend(2 + std::mem::take(&mut losses.visits) / VISITS_PER_STEP)?;
            if !origin.marks(at_once, position) && !losses.marks(by_a_loss, position) {
                losses.add(position);
                sample.members.push(position.into());
            }
        }
        sample.side = side;
        Ok(())
    }
}
